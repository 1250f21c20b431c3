// What the reviewer looks at. The controls are drawn from this, so they cannot show another filter.

const narrowScreen = matchMedia("(max-width: 860px), (max-height: 480px)");
const NO_FILTER = { group: "all", query: "", standing: "any" };
const view = { ...NO_FILTER, layout: "list", selectedKey: null, ...stored("sessionStorage") };

let shown = []; // the items that pass the filters
let selected;
const visited = new Set(items.filter((item) => item.key === view.selectedKey)); // the latest last
let jumpedFrom = null;
let isReading = false; // on a narrow screen, whether the details stand in place of the list

const showsTrees = () => view.layout === "trees" && !narrowScreen.matches;

function listOrder(item) {
  const canWait = !item.needsAnswer && !item.isRequired;
  return [item.kind !== "same", canWait, Object.keys(GROUPS).indexOf(item.group), !item.isRequired];
}

function treeOrder(item) {
  const [field] = item.fields.flat();
  return field ? field.side * trees[SOURCE].length + field.position : -1;
}

function itemsPassing({ group, query, standing }) {
  const words = searchWords(query);
  const hasStanding = { any: () => true, open: isOpen, answered: isAnswered }[standing];
  return items.filter(
    (item) =>
      (group === "all" || item.group === group) &&
      hasStanding(item) &&
      (!words.length || holdsAll(textOfItem(item), words)),
  );
}

function filterItems() {
  const words = searchWords(view.query);
  const placeInList = (item) => [searchRank(item.fields.flat(), words), ...listOrder(item), treeOrder(item)];
  shown = sortedBy(itemsPassing(view), showsTrees() ? (item) => [treeOrder(item)] : placeInList);
}

// Under any filter, the reviewer is back at the row that they visited last.
function changeView(change) {
  Object.assign(view, change);
  filterItems();
  if (Object.keys(change).some((key) => key in NO_FILTER)) {
    foldAll(false);
    announce(`${counted(shown.length, "row")} shown.`);
  }
  const passing = new Set(shown);
  showItem([...visited].findLast((item) => passing.has(item)) ?? shown[0]);
}

function select(item, field = null) {
  visited.delete(item);
  visited.add(item);
  view.selectedKey = item.key;
  showItem(item, field);
}

function showItem(item, field = null) {
  if (item !== selected) byId("details").scrollTop = 0;
  selected = item;
  treeCursor = field;
  jumpedFrom = null;
  render();
}

function jumpTo(item) {
  const origin = selected;
  select(item);
  jumpedFrom = origin;
  render();
  byId("jump-back").focus();
}

function setReading(wanted) {
  isReading = wanted;
  render();
  focusWork();
  if (isReading) window.scrollTo(0, 0);
  else renderList();
}

function focusWork() {
  const rows = showsTrees() ? panes[treeCursor?.side ?? SOURCE] : byId("list");
  (isReading && narrowScreen.matches ? byId("details") : rows).focus({ preventScroll: true });
}

function render() {
  store("sessionStorage", view);
  document.body.classList.toggle("reading", isReading && Boolean(selected));
  renderHeader();
  byId("list").hidden = showsTrees() || !shown.length;
  byId("trees").hidden = !showsTrees() || !shown.length;
  renderList();
  if (!byId("trees").hidden) renderTrees();
  renderDetails();
}
