// The mapping as ari wrote it: two trees of fields, and the items that a reviewer can answer.

const SOURCE = 0,
  TARGET = 1;
const SIDE_NAMES = ["source", "target"];
const mapping = JSON.parse(byId("data").textContent);
const { trees, items } = mapping;

const GROUPS = {
  review: { one: "match to review", many: "matches to review", tag: "To review" },
  sure: { one: "sure match", many: "sure matches", tag: "Sure" },
  unfilled: { one: "target unfilled", many: "targets unfilled", tag: "Unfilled" },
  dropped: { one: "source dropped", many: "sources dropped", tag: "Dropped" },
  accepted: { one: "accepted match", many: "accepted matches", tag: "Accepted" },
  copied: { one: "copied as it is", many: "copied as they are", tag: "Copied" },
  covered: { one: "left to other rows", many: "left to other rows", tag: "See others" },
};

const movesValues = (item) => item.kind !== "unmatched" && item.kind !== "covered";
const pathsOf = (item) => [item.source, item.target];

// The field that an item is asked about. The same row has none.
const subjectOf = (item) => item.fields[item.source ? SOURCE : TARGET][0];

function ancestorsOf(field) {
  const ancestors = [];
  for (let above = field.above; above; above = above.above) ancestors.push(above);
  return ancestors;
}

function groupOf(item) {
  if (item.kind === "copied" || item.kind === "covered") return item.kind;
  if (movesValues(item))
    return { "needs-review": "review", confident: "sure", accepted: "accepted" }[item.status];
  if (item.isCovered || subjectOf(item).hasValuesMovedBelow) return "covered";
  return item.source ? "dropped" : "unfilled";
}

// A required field inside an optional object is needed only if something makes that object appear.
function isNeeded(field) {
  const appears = (above) => above.hasValuesMovedBelow || isNeeded(above);
  return Boolean(field.required) && (!field.above || appears(field.above));
}

// A target that is surely left empty loses no data, so it can wait.
function needsAnswer(item) {
  if (item.status === "accepted" || item.kind === "copied" || item.kind === "covered") return false;
  if (!item.status) return item.group === "dropped" || item.isRequired;
  return item.status === "needs-review" || item.isRequired || Boolean(item.source) || movesValues(item);
}

trees.forEach((tree, side) =>
  tree.forEach((field, position) => {
    const above = tree[field.parent];
    Object.assign(field, {
      side,
      position,
      above,
      depth: above ? above.depth + 1 : 0,
      items: [],
      itemsBelow: [],
    });
    if (above) above.hasChildren = true;
  }),
);

items.forEach((item, number) => {
  item.number = number;
  item.key = JSON.stringify([item.source, item.target, item.seen]);
  item.fields = item.fields.map((positions, side) => [...new Set(positions)].map((at) => trees[side][at]));
  item.fields.flat().forEach((field) => field.items.push(item));
  for (const above of new Set(item.fields.flat().flatMap(ancestorsOf))) {
    above.itemsBelow.push(item);
    above.hasValuesMovedBelow ||= movesValues(item);
  }
});

for (const item of items) {
  item.group = groupOf(item);
  item.isRequired = item.group === "unfilled" && isNeeded(subjectOf(item));
  item.needsAnswer = needsAnswer(item);
}
