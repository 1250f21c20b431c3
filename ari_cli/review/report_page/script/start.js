// Ties each control to what it does, and draws the page.

function foldTrees(isCollapsed) {
  foldAll(isCollapsed);
  layOutTrees();
  drawTrees();
}

const CLICKS = {
  download: downloadAnswers,
  print: () => window.print(),
  "open-help": () => byId("help").showModal(),
  "close-help": () => byId("help").close(),
  clear: () => {
    byId("help").close();
    clearAnswers();
  },
  collapse: () => foldTrees(true),
  expand: () => foldTrees(false),
  "accept-shown": () => accept(shown.filter(isOpen)),
  "previous-page": () => turnPage(-1),
  "next-page": () => turnPage(1),
  "close-details": () => setReading(false),
  "jump-back": () => {
    select(jumpedFrom);
    focusWork();
  },
  accept: () => accept([selected]),
  "accept-below": () => accept([selected, ...openBelow(selected)].filter((item) => !decisionOn(item))),
  "choose-target": () => openChooser(selected, TARGET),
  "choose-source": () => openChooser(selected, SOURCE),
  "no-counterpart": () => turnDown(selected),
  "take-back": () => takeBack(selected),
  undo,
  "close-chooser": () => byId("chooser").close(),
};
for (const [id, onclick] of Object.entries(CLICKS)) byId(id).onclick = onclick;
for (const toggle of byId("layouts").children)
  toggle.onclick = () => changeView({ layout: toggle.dataset.layout });

byId("search").oninput = (event) => changeView({ query: event.target.value });
byId("standing").onchange = (event) => changeView({ standing: event.target.value });
byId("comment").oninput = (event) => setComment(selected, event.target.value);
byId("chooser-search").oninput = listChoices;
panes.forEach((pane) => {
  pane.onscroll = drawTrees;
});
document.onkeydown = onKey;
narrowScreen.onchange = () => changeView({});
window.onresize = drawTrees;
window.onbeforeprint = fillPrintout;
window.onafterprint = () => fill(byId("printout"));
window.onbeforeunload = (event) => {
  if (!areAnswersKept) event.preventDefault();
};

// Another tab may have answered meanwhile, and after Back the browser refills controls as it likes.
window.onstorage = window.onpageshow = () => {
  if (areAnswersKept) setAnswers(stored("localStorage"));
  changeView({});
};

document.body.classList.remove("loading");
setUpHeader();
changeView({});
if (!narrowScreen.matches) {
  focusWork();
  announce("Select a row, and answer it. Help lists the keys.");
}
