// The two schemas side by side. Only the fields in view are in the document, so size costs nothing.

const ROW_HEIGHT = 26,
  INDENT = 12,
  DEEPEST_INDENT = 8,
  SPARE_ROWS = 5;
const panes = [...document.querySelectorAll(".tree")];
const visibleFields = [[], []];
let treeCursor = null; // of the selected item's fields, the one that the arrow keys move from

function renderTrees() {
  const chosen = selected.fields.map((fields) => (fields.includes(treeCursor) ? treeCursor : fields[0]));
  treeCursor ??= chosen.find(Boolean);
  chosen
    .filter(Boolean)
    .flatMap(ancestorsOf)
    .forEach((above) => {
      above.isCollapsed = false;
    });
  layOutTrees();
  if (treeCursor && shown.includes(selected)) bringIntoView(treeCursor, chosen[1 - treeCursor.side]);
  drawTrees();
}

// A field inside a collapsed one takes that one's line.
function layOutTrees() {
  const wanted = new Set(shown.flatMap((item) => item.fields.flat()));
  const kept = new Set([...wanted, ...[...wanted].flatMap(ancestorsOf)]);
  trees.forEach((tree, side) => {
    const visible = (visibleFields[side] = []);
    for (const field of tree) {
      field.isContext = !wanted.has(field);
      field.isFoldedAway = Boolean(field.above?.isCollapsed || field.above?.isFoldedAway);
      if (kept.has(field)) field.line = field.isFoldedAway ? field.above.line : visible.push(field) - 1;
    }
    panes[side].firstChild.style.height = `${visible.length * ROW_HEIGHT}px`;
    const count = tree.filter((field) => !field.isContext).length;
    const share = count < tree.length ? `${figure(count)} of ` : "";
    fill(
      byId("trees").querySelectorAll("h2")[side],
      mapping.names[side],
      element("span", "faint", ` ${share}${counted(tree.length, "field")}`),
    );
  });
}

// A counterpart that is out of view comes to stand beside the field.
function bringIntoView(field, counterpart) {
  const pane = panes[field.side],
    top = field.line * ROW_HEIGHT;
  pane.scrollTop = Math.min(top, Math.max(pane.scrollTop, top + ROW_HEIGHT - pane.clientHeight));
  if (!counterpart) return;
  const other = panes[counterpart.side],
    offset = counterpart.line * ROW_HEIGHT - other.scrollTop;
  if (offset < 0 || offset > other.clientHeight - ROW_HEIGHT)
    other.scrollTop += offset - (top - pane.scrollTop);
}

function drawTrees() {
  if (byId("trees").hidden) return;
  panes.forEach((pane, side) => {
    const first = Math.max(0, Math.floor(pane.scrollTop / ROW_HEIGHT) - SPARE_ROWS);
    const count = Math.ceil(pane.clientHeight / ROW_HEIGHT) + 2 * SPARE_ROWS;
    fill(pane.firstChild, visibleFields[side].slice(first, first + count).map(treeRow));
    const rows = [...pane.querySelectorAll("[aria-selected=true]")];
    setAttributes(pane, { "aria-activedescendant": rows[0]?.id });
  });
  drawLines();
}

// Its most pressing item speaks for a field.
function itemOfField(field) {
  return field.items.find(isOpen) ?? field.items[0];
}

function treeRow(field) {
  const item = itemOfField(field);
  const fold = element("span", "fold", field.hasChildren && (field.isCollapsed ? "▸" : "▾"));
  fold.style.marginLeft = `${Math.min(field.depth, DEEPEST_INDENT) * INDENT}px`;
  const row = element(
    "div",
    field.isContext ? "row context" : "row",
    setAttributes(fold, { "aria-hidden": true }),
    element("span", "name", field.name),
    element("span", "fate", fateOf(field, item)),
    element("span", `dot ${dotColour(field, item)}${movesValues(item) ? " full" : ""}`),
  );
  row.style.top = `${field.line * ROW_HEIGHT}px`;
  row.onclick = (event) => {
    if (event.target === fold && field.hasChildren) setFold(field, !field.isCollapsed);
    else select(item, field);
  };
  return setAttributes(row, {
    id: `field-${field.side}-${field.position}`,
    title: legible(field.path),
    role: "treeitem",
    "aria-level": field.depth + 1,
    "aria-selected": selected.fields[field.side].includes(field),
    "aria-expanded": field.hasChildren && !field.isCollapsed,
  });
}

function dotColour(field, item) {
  if (decisionOn(item) && !field.itemsBelow.some(isOpen)) return "accepted";
  return item.isRequired && !overruledBy(item) ? "required" : item.group;
}

// Naming the counterpart saves following a line whose other end is far away.
function fateOf(field, item) {
  if (field.hasChildren) {
    return `${figure(field.itemsBelow.length)} below, ${figure(field.itemsBelow.filter(isOpen).length)} open`;
  }
  if (answerInWords(item)) return answerInWords(item);
  if (item.kind === "constant") return `always ${item.formula}`;
  const others = item.fields[1 - field.side].map((other) => other.name).join(", ");
  return others ? `${field.side === SOURCE ? "→" : "←"} ${others}` : tagOf(item).textContent.toLowerCase();
}

function setFold(field, isCollapsed) {
  field.isCollapsed = isCollapsed;
  layOutTrees();
  drawTrees();
}

function foldAll(isCollapsed) {
  trees.flat().forEach((field) => {
    field.isCollapsed = isCollapsed;
  });
}

function moveInTree(side, steps) {
  const visible = visibleFields[side];
  const from = [treeCursor, ...selected.fields[side]].find((field) => visible.includes(field));
  const field = visible[from ? Math.max(0, Math.min(visible.length - 1, from.line + steps)) : 0];
  if (field) select(itemOfField(field), field);
}
