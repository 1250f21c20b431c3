// The reviewer's answers: { decision, pair, comment }, by item. An item's key changes when its row does.

let answers = {};
let areAnswersKept = true;
let choosers = [new Map(), new Map()]; // by side and path, the item whose answer chose that field
const undoSteps = [];

const answerTo = (item) => answers[item.key] ?? {};

function setAnswers(fresh) {
  answers = fresh;
  choosers = [new Map(), new Map()];
  for (const item of items) {
    answerTo(item).pair?.forEach((path, side) => choosers[side].set(path, item));
  }
}

// Each change is an item and the keys of its answer to set. Returns what undoes them.
function changeAnswers(changes) {
  const fresh = { ...answers },
    earlier = [];
  for (const [item, change] of changes) {
    const before = answerTo(item),
      after = { ...before, ...change };
    earlier.push([item, Object.fromEntries(Object.keys(change).map((key) => [key, before[key]]))]);
    if (after.decision || after.comment) fresh[item.key] = after;
    else delete fresh[item.key];
  }
  setAnswers(fresh);
  areAnswersKept = store("localStorage", answers);
  return earlier;
}

// The other item whose answer takes this one's target, or finds its unmatched source a place.
function overruledBy(item) {
  const { decision } = answerTo(item);
  if (decision === "choose" || (decision === "no-counterpart" && item.source && item.target))
    return undefined;
  return item.target ? choosers[TARGET].get(item.target) : choosers[SOURCE].get(item.source);
}

const decisionOn = (item) => (overruledBy(item) ? undefined : answerTo(item).decision);
const isAnswered = (item) => Boolean(decisionOn(item) || answerTo(item).comment);

// A source that loses its target to another answer still has to go somewhere, or be dropped.
function isOpen(item) {
  if (overruledBy(item)) return Boolean(item.source && item.target) && !choosers[SOURCE].has(item.source);
  return item.needsAnswer && !decisionOn(item);
}

function canAccept(item) {
  return (
    item.status !== "accepted" && item.kind !== "copied" && item.kind !== "covered" && !overruledBy(item)
  );
}

setAnswers(stored("localStorage"));
