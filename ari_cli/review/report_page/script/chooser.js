// The dialog for choosing another field: the runners-up first, and all others by search.

const MOST_CHOICES = 50;
let choosing = null; // { item, side, candidates, place }

function openChooser(item, side) {
  choosing = { item, side };
  const known = shortPath(pathsOf(item)[1 - side]);
  fill(byId("chooser-title"), side === TARGET ? `Where does ${known} go?` : `What fills ${known}?`);
  byId("chooser-search").value = "";
  byId("chooser").showModal();
  byId("chooser-search").focus();
  listChoices();
}

function listChoices() {
  const { item, side } = choosing,
    query = byId("chooser-search").value;
  const closest = query.trim() ? [] : candidatesFor(item, side);
  const listed = new Set([pathsOf(item)[side], ...closest.map(({ path }) => path)]);
  const found = fieldsFound(trees[side], query).filter((field) => !listed.has(field.path));
  const all = [...closest, ...found.map((field) => ({ field, path: field.path }))];
  choosing.candidates = all.slice(0, MOST_CHOICES);
  fill(byId("choices"), choosing.candidates.map(choiceRow)).hidden = !all.length;
  const more = all.length - choosing.candidates.length;
  fill(
    byId("chooser-count"),
    !all.length && `No other ${SIDE_NAMES[side]} field mentions “${query}”.`,
    more && `Search to see the other ${figure(more)}.`,
  );
  highlightChoice(0);
}

function choiceRow(candidate, place) {
  const row = element(
    "div",
    "choice",
    candidateParts({ ...candidate, whyNot: undefined }),
    element("p", "said", presentUse(candidate)),
  );
  row.onclick = () => takeChoice(place);
  return setAttributes(row, { id: `choice-${place}`, role: "option" });
}

function presentUse({ field, path }) {
  const chooser = choosers[field.side].get(path);
  const holder = field.items.find((item) => movesValues(item) && pathsOf(item)[field.side] === path);
  if (!chooser && !holder) return "";
  const other = (chooser ? answerTo(chooser).pair : pathsOf(holder))[1 - field.side];
  if (field.side === SOURCE) return `It goes to ${shortPath(other)} now.`;
  return `This would replace ${shortPath(other ?? holder.formula)}, which fills it now.`;
}

function highlightChoice(place) {
  const rows = [...byId("choices").children];
  choosing.place = Math.max(0, Math.min(rows.length - 1, place));
  rows.forEach((row, number) => row.setAttribute("aria-selected", number === choosing.place));
  setAttributes(byId("chooser-search"), { "aria-activedescendant": rows[choosing.place]?.id });
  rows[choosing.place]?.scrollIntoView({ block: "nearest" });
}

function takeChoice(place) {
  const { item, side, candidates } = choosing;
  if (!candidates[place]) return;
  byId("chooser").close();
  choose(item, side, candidates[place].path);
}
