// The keyboard. A letter presses its button, so it does nothing where that button is not offered.

const BUTTON_OF_KEY = {
  a: "accept",
  g: "accept-below",
  t: "choose-target",
  s: "choose-source",
  n: "no-counterpart",
  x: "take-back",
  u: "undo",
  "?": "open-help",
};
const STEPS_OF_KEY = { ArrowUp: -1, ArrowDown: 1, PageUp: -15, PageDown: 15, Home: -Infinity, End: Infinity };

function onKey(event) {
  if (event.ctrlKey || event.metaKey || event.altKey || event.isComposing) return;
  const action = actionOf(event.key, event.target);
  if (!action) return;
  event.preventDefault();
  action();
}

function actionOf(key, target) {
  if (byId("chooser").open) return target === byId("chooser-search") && chooserAction(key);
  if (byId("help").open) return null;
  if (target === byId("search")) return ["Enter", "ArrowDown"].includes(key) && enterResults;
  if (target === byId("comment")) return key === "Escape" && focusWork;
  if (target === byId("standing")) return null;
  return moveAction(key, target) || commandAction(key);
}

function chooserAction(key) {
  if (key === "Enter") return () => takeChoice(choosing.place);
  return (
    ["ArrowUp", "ArrowDown"].includes(key) && (() => highlightChoice(choosing.place + STEPS_OF_KEY[key]))
  );
}

function enterResults() {
  if (!shown.length) return;
  select(shown.includes(selected) ? selected : shown[0]);
  focusWork();
}

function moveAction(key, target) {
  const side = panes.indexOf(target),
    steps = STEPS_OF_KEY[key];
  if (side >= 0) {
    if (steps) return () => moveInTree(side, steps);
    const isFoldKey = ["ArrowLeft", "ArrowRight"].includes(key) && treeCursor?.side === side;
    return isFoldKey && (() => setFold(treeCursor, key === "ArrowLeft"));
  }
  if (target === byId("list") && key === "Enter") return openDetails;
  // Elsewhere in the details, and on a page that scrolls as a whole, these keys scroll.
  const scrolls = narrowScreen.matches || target.closest("#details");
  const movesOn = target === byId("list") || target.closest("#answer") || !scrolls;
  return steps && movesOn && (() => moveInList(steps));
}

function openDetails() {
  setReading(narrowScreen.matches);
  byId("details").focus();
}

function commandAction(key) {
  if (key === "Escape") return () => setReading(false);
  if (key === "/") {
    return () => {
      setReading(false);
      byId("search").focus();
    };
  }
  const letter = key.toLowerCase();
  if (!selected && letter !== "u" && letter !== "?") return null;
  if (letter === "c") {
    return () => {
      openDetails();
      byId("comment").focus();
    };
  }
  const control = byId(BUTTON_OF_KEY[letter]);
  return control && !control.hidden && (() => control.click());
}
