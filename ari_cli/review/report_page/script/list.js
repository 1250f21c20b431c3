// The rows as a list, a page at a time. The page is the one that holds the selected row.

const PAGE_SIZE = 200;

const pageStart = () => Math.floor(Math.max(0, shown.indexOf(selected)) / PAGE_SIZE) * PAGE_SIZE;

let listed = { shown: null, answers: null, start: 0 }; // what the list was last drawn from

function renderList() {
  const list = byId("list"),
    start = pageStart(),
    end = Math.min(start + PAGE_SIZE, shown.length);
  byId("pager").hidden = list.hidden || shown.length <= PAGE_SIZE;
  if (list.hidden) return;
  if (listed.shown !== shown || listed.answers !== answers || listed.start !== start) {
    listed = { shown, answers, start };
    fill(list, shown.slice(start, end).map(listRow));
  }
  fill(byId("page"), `${figure(start + 1)} to ${figure(end)} of ${figure(shown.length)}`);
  byId("previous-page").disabled = start === 0;
  byId("next-page").disabled = end === shown.length;

  list.querySelector("[aria-selected=true]")?.setAttribute("aria-selected", false);
  const row = byId(`item-${selected.number}`);
  row?.setAttribute("aria-selected", true);
  setAttributes(list, { "aria-activedescendant": row?.id });
  // Where the whole page scrolls, that would pull the filters away from whoever uses them.
  if (!narrowScreen.matches || document.activeElement === list) row?.scrollIntoView({ block: "nearest" });
}

function listRow(item) {
  const { comment } = answerTo(item);
  const said = [answerInWords(item), comment && `“${comment}”`].filter(Boolean).join(" · ");
  const row = element(
    "div",
    isOpen(item) ? "item open" : "item",
    tagOf(item),
    element("span", "end source", endOf(item, SOURCE)),
    element("span", "arrow", "→"),
    element("span", "end target", endOf(item, TARGET)),
    said && element("span", "said", said),
  );
  row.onclick = () => {
    select(item);
    setReading(narrowScreen.matches);
  };
  return setAttributes(row, { id: `item-${item.number}`, role: "option", "aria-selected": false });
}

function moveInList(steps) {
  const place = shown.includes(selected) ? shown.indexOf(selected) + steps : 0;
  if (shown.length) select(shown[Math.max(0, Math.min(shown.length - 1, place))]);
}

function turnPage(pages) {
  byId("list").focus({ preventScroll: true });
  select(shown[pageStart() + pages * PAGE_SIZE]);
}
