// The counts, the filters, and what to say when nothing passes them.

const ALWAYS_COUNTED = ["sure", "review", "dropped", "unfilled"];
const groupButtons = new Map();
const itemsIn = (group) => items.filter((item) => group === "all" || item.group === group);

function setUpHeader() {
  document.title = legible(mapping.names.join(" → "));
  fill(byId("title"), document.title);
  const others = Object.keys(GROUPS).filter(
    (group) => !ALWAYS_COUNTED.includes(group) && itemsIn(group).length,
  );
  for (const group of [...ALWAYS_COUNTED, ...others, "all"]) {
    const toggle = button("", () => changeView({ group: view.group === group ? "all" : group }));
    groupButtons.set(group, setAttributes(toggle, { class: group, "data-group": group }));
  }
  fill(byId("groups"), [...groupButtons.values()]);
  if (!groupButtons.has(view.group)) view.group = "all";
}

function renderHeader() {
  groupButtons.forEach(renderGroupButton);
  if (byId("search").value !== view.query) byId("search").value = view.query;
  byId("standing").value = view.standing;
  for (const toggle of byId("layouts").children) {
    toggle.setAttribute("aria-pressed", toggle.dataset.layout === view.layout);
  }
  byId("collapse").hidden = byId("expand").hidden = !showsTrees();
  const acceptable = shown.filter(isOpen).filter(canAccept).length;
  fill(byId("accept-shown"), `Accept ${counted(acceptable, "open row")} shown`).hidden = !acceptable;
  byId("undo").hidden = !undoSteps.length;
  renderProgress();
  fill(byId("nothing"), !shown.length && nothingShown());
}

function renderGroupButton(toggle, group) {
  const members = itemsIn(group),
    required = members.filter((item) => item.isRequired).length;
  const open = `${figure(members.filter(isOpen).length)} open`;
  const remark = group === "unfilled" ? `${figure(required)} required, ${open}` : open;
  const label = GROUPS[group]?.[members.length === 1 ? "one" : "many"] ?? "in all";
  fill(toggle, element("b", "", figure(members.length)), ` ${label} `, element("small", "", remark));
  toggle.setAttribute("aria-pressed", view.group === group);
}

function renderProgress() {
  const open = items.filter(isOpen).length,
    given = items.filter(isAnswered).length;
  fill(
    byId("progress"),
    `${counted(given, "answer")}, ${open ? `${counted(open, "row")} open` : "nothing open"}`,
  );
  const { stray } = mapping;
  fill(
    byId("notices"),
    !areAnswersKept && "This browser does not keep your answers. Download them before you close the page. ",
    mapping.regrouping && `${mapping.regrouping} `,
    mapping.hasValues && "This page holds values of real records. Share it as you would share those. ",
    stray.length && `Not shown, since the schemas lack their fields: ${stray.slice(0, 5).join("; ")}`,
    stray.length > 5 && `; and ${figure(stray.length - 5)} more`,
  );
}

function nothingShown() {
  const elsewhere = itemsPassing({ ...NO_FILTER, query: view.query }).length;
  const widen = (label, query) =>
    button(label, () => {
      changeView({ ...NO_FILTER, query });
      focusWork();
    });
  if (!view.query.trim())
    return [element("p", "", "No row passes these filters."), widen("Show all rows", "")];
  if (!elsewhere) return [element("p", "", `No row mentions “${view.query}”.`), widen("Show all rows", "")];
  return [
    element("p", "", `The filters hide all rows that mention “${view.query}”.`),
    widen(`Show ${counted(elsewhere, "row")}`, view.query),
  ];
}
