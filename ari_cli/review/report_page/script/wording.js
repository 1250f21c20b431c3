// Items and answers in words, for the list, the details and the printout alike.

const WORTH_A_LOOK = 0.1; // the confidence from which the list names a field that came close

const figure = (number) => number.toLocaleString("en");
const counted = (number, noun) => `${figure(number)} ${noun}${number === 1 ? "" : "s"}`;
const capitalized = (text) => text[0].toUpperCase() + text.slice(1);
const sentence = (text) => capitalized(text) + (/[.?!]$/.test(text) ? "" : ".");

// `$.phones[?@.type=='home'].number` reads `phones[where type is 'home'].number`.
function shortPath(path) {
  return path.replace(/^\$\.?/, "").replace(/\[\?@\.([\w.]+)==('[^'\\]*'|[\w.-]+)\]/g, "[where $1 is $2]");
}

// No estimate is a certainty.
const percent = (confidence) => `${Math.min(99, Math.max(1, Math.round(confidence * 100)))}%`;

function itemName(item) {
  return pathsOf(item).filter(Boolean).map(shortPath).join(" → ") || "All other fields";
}

// The way to the field is faint, so that its own name stands out. Lines break after the dots.
function pathElement(path) {
  const steps = shortPath(path).split(/(?<=\w\.|\]\.)(?![^[]*\])|(?=\[')/);
  const way = steps.slice(0, -1).map((step) => [step, element("wbr")]);
  return element("span", "path", way.length && element("span", "faint", way), element("b", "", steps.at(-1)));
}

function typeInWords(field) {
  if (!field.required) return field.type;
  const condition = field.side === TARGET && !isNeeded(field) ? ` if ${field.above.name} is filled` : "";
  return `${field.type}, required${condition}`;
}

function belowInWords(field) {
  const count = (test) => field.itemsBelow.filter(test).length;
  const parts = [
    [count(movesValues), field.side === SOURCE ? "carried over" : "filled"],
    [count((item) => item.group === "dropped"), "dropped"],
    [count((item) => item.group === "unfilled"), "unfilled"],
  ];
  const listed = parts.filter(([number]) => number).map(([number, word]) => `${figure(number)} ${word}`);
  return `Below it: ${listed.join(", ") || counted(field.itemsBelow.length, "field")}; ${figure(count(isOpen))} open`;
}

// What stands for one end of an item: a path, or else what happens instead.
function endOf(item, side) {
  const path = pathsOf(item)[side];
  if (path) return pathElement(path);
  if (item.kind === "same") return side === SOURCE ? "All fields that no other row names" : "The same place";
  if (item.kind === "constant") return ["Always ", element("code", "", item.formula)];
  if (item.kind === "computed") {
    const inputs = item.inputs.map(([, input], number) => [number && ", ", pathElement(input)]);
    return ["Computed", inputs.length && " from ", inputs];
  }
  const field = subjectOf(item);
  if (field.hasChildren) return element("span", "faint", belowInWords(field));
  if (item.group === "covered") return element("span", "faint", "another row deals with it");
  const close = candidatesFor(item, side).find(({ confidence }) => confidence >= WORTH_A_LOOK);
  const hint = close && ` (closest: ${shortPath(close.path)}, ${percent(close.confidence)})`;
  return element("span", "faint", side === SOURCE ? "nothing fills it" : "goes nowhere", hint);
}

function tagOf(item) {
  if (item.isRequired) return element("span", "tag required", "Required");
  const isContainer = item.group === "covered" && subjectOf(item).hasChildren;
  return element("span", `tag ${item.group}`, isContainer ? "Container" : GROUPS[item.group].tag);
}

function answerInWords(item) {
  const chosenPair = (chooser) => answerTo(chooser).pair.map(shortPath).join(" → ");
  if (overruledBy(item)) return `Replaced by your choice of ${chosenPair(overruledBy(item))}`;
  const decision = decisionOn(item);
  if (decision === "choose") return `You chose ${chosenPair(item)}`;
  if (decision) return decision === "accept" ? "You accepted this" : "You said: no counterpart";
  return item.status === "accepted" && item.group !== "accepted" ? "Accepted earlier" : "";
}
