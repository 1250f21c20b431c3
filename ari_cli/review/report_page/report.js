"use strict";
// Only the rows and lines in view are in the document, so size costs nothing.
const ROW = 24, INDENT = 12, DEEPEST = 10;
const SIDES = ["Source", "Target"];
const STATUSES = { "needs-review": "needs review", confident: "confident", accepted: "accepted", unlisted: "no row" };
const byId = (id) => document.getElementById(id);
const { names, trees, links, stray } = JSON.parse(byId("data").textContent);
const panes = [...document.querySelectorAll(".tree")];
const hiddenStatuses = new Set();
const shown = [[], []];
let selected = null;

trees.forEach((tree, side) => tree.forEach((field) => {
  const above = tree[field.parent];
  const words = `${field.path} ${field.name} ${field.text ?? ""}`.toLowerCase();
  Object.assign(field, { side, above, words, depth: above ? above.depth + 1 : 0, links: [] });
  if (above) above.hasChildren = true;
}));
for (const link of links) {
  link.ends = link.ends.map((position, side) => trees[side][position]);
  link.ends.forEach((field) => field.links.push(link));
}
for (const field of trees.flat()) {
  const own = field.links.length ? field.links.map((link) => link.status) : [field.status];
  field.status = Object.keys(STATUSES).find((status) => own.includes(status)) ?? "unlisted";
}

// Control and direction characters are spelled out, so that no name can pass for another.
const legible = (text) => text.replace(/[\0-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]/g,
  (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`);

function element(tag, className, ...children) {
  const node = Object.assign(document.createElement(tag), { className });
  node.append(...children.filter(Boolean).map((child) => typeof child === "string" ? legible(child) : child));
  return node;
}

function filter() {
  const words = byId("search").value.toLowerCase().split(/\s+/).filter(Boolean), kind = byId("kind").value;
  const fields = trees.flat();
  for (const field of fields) {
    field.isHit = !hiddenStatuses.has(field.status) && words.every((word) => field.words.includes(word))
      && (kind === "all" || (kind === "matched") === field.links.length > 0);
    field.isKept = false;
  }
  for (const link of links) {
    link.isKept = !hiddenStatuses.has(link.status) && link.ends.some((field) => field.isHit);
  }
  for (const field of fields) {
    field.isWanted = field.isHit || field.links.some((link) => link.isKept);
    for (let next = field; field.isWanted && next && !next.isKept; next = next.above) next.isKept = true;
  }
  layOut();
}

// A field inside a collapsed one takes that one's line.
function layOut() {
  trees.forEach((tree, side) => {
    shown[side] = [];
    for (const field of tree) {
      field.isFoldedAway = Boolean(field.above?.isCollapsed || field.above?.isFoldedAway);
      if (field.isKept) field.line = field.isFoldedAway ? field.above.line : shown[side].push(field) - 1;
    }
    panes[side].firstChild.style.height = `${shown[side].length * ROW}px`;
    const kept = tree.filter((field) => field.isWanted).length;
    const count = kept < tree.length ? `${kept} of ${tree.length}` : tree.length;
    panes[side].previousSibling.replaceChildren(
      legible(names[side]), element("span", "faint", ` ${count} fields`));
  });
  draw();
}

function draw() {
  const chosen = new Set(selected ? [selected, ...selected.links.flatMap((link) => link.ends)] : []);
  panes.forEach((pane, side) => {
    const first = Math.max(0, Math.floor(pane.scrollTop / ROW) - 5);
    const inView = shown[side].slice(first, first + Math.ceil(pane.clientHeight / ROW) + 10);
    pane.firstChild.replaceChildren(...inView.map((field) => rowOf(field, chosen.has(field))));
  });
  drawLines();
}

function rowOf(field, isChosen) {
  const fold = element("span", "fold", field.hasChildren && (field.isCollapsed ? "▸" : "▾"));
  const classes = ["row", field.status, field.links.length && "matched", !field.isWanted && "context"];
  const row = element("div", classes.filter(Boolean).join(" "), fold, element("span", "name", field.name),
    element("span", "type", field.type + (field.required ? ", required" : "")));
  row[field.side ? "prepend" : "append"](element("span", "dot"));
  Object.assign(row, { title: field.path, role: "treeitem", ariaLevel: field.depth + 1, ariaSelected: isChosen });
  if (field.hasChildren) row.ariaExpanded = !field.isCollapsed;
  row.style.top = `${field.line * ROW}px`;
  fold.style.marginLeft = `${8 + Math.min(field.depth, DEEPEST) * INDENT}px`;
  row.onclick = (event) => event.target === fold && field.hasChildren ? setFold(field, !field.isCollapsed) : select(field);
  return row;
}

function drawLines() {
  const svg = byId("lines"), { width, height } = svg.getBoundingClientRect(), paths = new Map();
  const tops = panes.map((pane) => pane.scrollTop);
  for (const link of links) {
    if (!link.isKept) continue;
    const [from, to] = link.ends.map((field) => field.line * ROW + ROW / 2 - tops[field.side]);
    const inView = [from, to].filter((y) => y >= 0 && y <= height).length;
    const key = `${from} ${to} ${link.status}`, isChosen = link.ends.includes(selected);
    if (!inView || (paths.has(key) && !isChosen)) continue;
    // An end far out of view is drawn nearer: dashing a very long curve is slow.
    const [start, end] = [from, to].map((y) => Math.max(-height, Math.min(2 * height, y)));
    const path = document.createElementNS(svg.namespaceURI, "path");
    path.setAttribute("d", `M0 ${start}C${width / 2} ${start} ${width / 2} ${end} ${width} ${end}`);
    path.setAttribute("class", `${link.status} ${isChosen ? "chosen" : inView < 2 ? "far" : ""}`);
    path.onclick = () => select(link.ends[0]);
    paths.set(key, path);
  }
  svg.replaceChildren(...paths.values());
}

function setFold(field, isCollapsed) {
  field.isCollapsed = isCollapsed;
  layOut();
}

function foldAll(isCollapsed) {
  trees.flat().forEach((field) => { field.isCollapsed = isCollapsed; });
}

// Brings the field into view, and its counterpart beside it if that is out of view.
function select(field) {
  selected = field;
  const partner = field.links.find((link) => link.isKept)?.ends[1 - field.side];
  for (const end of [field, partner]) {
    for (let above = end?.above; above; above = above.above) above.isCollapsed = false;
  }
  layOut();
  if (field.isKept) {
    const pane = panes[field.side], top = field.line * ROW;
    pane.scrollTop = Math.min(top, Math.max(pane.scrollTop, top + ROW - pane.clientHeight));
    const other = panes[1 - field.side], offset = partner ? partner.line * ROW - other.scrollTop : 0;
    if (offset < 0 || offset > other.clientHeight - ROW) other.scrollTop += offset - (top - pane.scrollTop);
  }
  draw();
  byId("details").replaceChildren(...detailsOf(field).filter(Boolean));
}

function jumpTo(field) {
  return Object.assign(element("button", "", field.path), { onclick: () => select(field) });
}

function described(field, heading) {
  return [
    element("p", "path", heading),
    element("p", "faint", field.type + (field.required ? ", required" : "")),
    field.text && element("p", "", field.text),
    field.values && element("p", "faint", `One of ${field.values}`),
  ];
}

function standing(row) {
  return [
    element("p", row.status, element("span", "status", STATUSES[row.status]), row.figures && ` · ${row.figures}`),
    row.note && element("p", "", `Note: ${row.note}`),
    row.convert && element("p", "", "Convert: ", element("code", "", row.convert)),
    row.narrowed && element("p", "", "Row: ", element("code", "", row.narrowed)),
    row.compute && element("p", "", "Computed as: ", element("code", "", row.compute)),
    row.constant && element("p", "", "Constant: ", element("code", "", row.constant)),
  ];
}

function reasonOf([weight, text]) {
  const figure = element("span", weight > 0 ? "for" : "against", (weight > 0 ? "+" : "") + weight.toFixed(1));
  return element("p", "reason", figure, element("span", "", text));
}

function detailsOf(field) {
  const other = 1 - field.side;
  return [
    element("h3", "", SIDES[field.side]),
    ...described(field, field.path),
    ...field.links.flatMap((link) => [
      element("h3", "", SIDES[other]),
      ...described(link.ends[other], jumpTo(link.ends[other])),
      ...standing(link),
      link.why?.length && element("h3", "", "Why, in log-odds"),
      ...(link.why ?? []).map(reasonOf),
    ]),
    ...(field.links.length ? [] : [element("h3", "", field.compute ? "Computed" : "No counterpart"), ...standing(field)]),
    field.others.length && element("h3", "", "Runners-up"),
    ...field.others.flatMap(([position, figures, cause]) => [
      element("p", "", jumpTo(trees[other][position]), element("span", "faint", ` ${figures}`)),
      cause && element("p", "faint", `Ruled out: ${cause}`),
    ]),
  ];
}

function onKey(event, side) {
  const own = selected?.side === side && selected.isKept ? selected : null;
  const step = { ArrowUp: -1, ArrowDown: 1 }[event.key], fold = { ArrowLeft: true, ArrowRight: false }[event.key];
  if (step === undefined && fold === undefined) return;
  event.preventDefault();
  const next = step && shown[side][own ? own.line + step : 0];
  if (next) select(next);
  else if (!step && own) setFold(own, fold);
}

function filterAfresh() {
  foldAll(false);
  panes.forEach((pane) => { pane.scrollTop = 0; });
  filter();
}

for (const [status, label] of Object.entries(STATUSES)) {
  const alone = trees.flat().filter((field) => !field.links.length);
  const count = [...links, ...alone].filter((row) => row.status === status).length;
  if (!count) continue;
  const box = Object.assign(element("input", ""), { type: "checkbox", checked: true });
  box.onchange = () => {
    hiddenStatuses[box.checked ? "delete" : "add"](status);
    filterAfresh();
  };
  byId("statuses").append(element("label", status, box, ` ${count} ${label}`));
}
byId("search").oninput = byId("kind").onchange = filterAfresh;
byId("collapse").onclick = () => { foldAll(true); layOut(); };
byId("expand").onclick = () => { foldAll(false); layOut(); };
panes.forEach((pane, side) => {
  pane.onscroll = draw;
  pane.onkeydown = (event) => onKey(event, side);
});
window.onresize = draw;
document.title = names.join(" → ");
byId("details").append(
  element("h3", "", "Mapping"),
  element("p", "", "Click a field or a line for its reasons. A filled dot is a match; a ring has no counterpart."),
  ...(stray.length ? [element("h3", "", "Rows about fields that the schemas lack")] : []),
  ...stray.map((row) => element("p", "path", row)),
);
filter();
