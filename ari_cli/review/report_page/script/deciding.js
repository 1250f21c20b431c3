// What each answer does. After one, the next open row is selected.

const NO_DECISION = { decision: undefined, pair: undefined };

const canChoose = (item, side) => Boolean(pathsOf(item)[1 - side]);

// For a field that has no counterpart already, it is the same as accepting.
const canTurnDown = (item) => item.kind !== "same" && (movesValues(item) || canAccept(item));

function openBelow(item) {
  return item.kind === "same" ? [] : subjectOf(item).itemsBelow.filter(isOpen);
}

function accept(accepted) {
  const changes = accepted.filter(canAccept).map((item) => [item, { ...NO_DECISION, decision: "accept" }]);
  decide(
    changes,
    `Accepted ${changes.length === 1 ? itemName(changes[0][0]) : counted(changes.length, "row")}.`,
  );
}

function turnDown(item) {
  const isOnItsSide = (other) => (item.source ? other.source : !other.source);
  const changes = [item, ...openBelow(item).filter(isOnItsSide)].map((each) => {
    return [each, { ...NO_DECISION, decision: movesValues(each) ? "no-counterpart" : "accept" }];
  });
  const others = changes.length > 1 ? `, nor have ${counted(changes.length - 1, "field")} below it` : "";
  decide(changes, `${shortPath(item.source ?? item.target)} has no counterpart${others}.`);
}

// A target is filled once, so an earlier choice of it is taken back.
function choose(item, side, path) {
  const pair = pathsOf(item);
  pair[side] = path;
  const changes = [[item, { decision: "choose", pair }]];
  const rival = choosers[TARGET].get(pair[TARGET]);
  if (rival && rival !== item) changes.push([rival, NO_DECISION]);
  const reopened = changes.length > 1 ? ` ${itemName(rival)} is without an answer again.` : "";
  decide(changes, `Chose ${pair.map(shortPath).join(" → ")}.${reopened}`);
}

function decide(changes, message) {
  const place = shown.indexOf(selected),
    following = [...shown.slice(place + 1), ...shown.slice(0, place + 1)];
  record(changes, message, () => following.find(isOpen) ?? selected);
}

function takeBack(item) {
  record([[item, NO_DECISION]], `Took back the answer to ${itemName(item)}.`, () => item);
}

function clearAnswers() {
  const changes = items.map((item) => [item, { ...NO_DECISION, comment: undefined }]);
  record(changes, "Cleared all your answers.", () => selected);
}

function record(changes, message, nextItem) {
  undoSteps.push({ changes: changeAnswers(changes), item: selected });
  showAfterChange(nextItem(), message);
}

function undo() {
  const { changes, item } = undoSteps.pop();
  changeAnswers(changes);
  showAfterChange(item, "Undone.");
}

function showAfterChange(item, message) {
  filterItems();
  if (item) select(item, item === selected ? treeCursor : null);
  else changeView({});
  announce(message);
  const focused = document.activeElement;
  if (focused === document.body || !focused.offsetParent) focusWork(); // the control has gone
}

function setComment(item, comment) {
  changeAnswers([[item, { comment: comment.trim() ? comment : undefined }]]);
  renderProgress();
  renderList();
}
