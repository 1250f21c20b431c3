// On paper: one table of all rows that pass the filters.

function fillPrintout() {
  const filters = [
    GROUPS[view.group]?.many,
    view.standing !== "any" && byId("standing").selectedOptions[0].text.toLowerCase(),
    view.query.trim() && `mentioning “${view.query}”`,
  ].filter(Boolean);
  fill(
    byId("printout"),
    element(
      "caption",
      "",
      `${figure(shown.length)} of ${counted(items.length, "row")}`,
      filters.length && `: ${filters.join(", ")}`,
    ),
    element("thead", "", tableRow("th", ["Status", "Source", "Target", "Value and notes", "Answer"])),
    element("tbody", "", shown.map(printedRow)),
  );
}

function printedRow(item) {
  const paragraphs = (...texts) =>
    texts
      .flat()
      .filter(Boolean)
      .map((text) => element("p", "", text));
  const chance = item.status !== "accepted" && item.confidence && percent(item.confidence);
  const results = item.results?.map((result) => result.join(" → "));
  return tableRow("td", [
    [tagOf(item), paragraphs(chance)],
    endOf(item, SOURCE),
    endOf(item, TARGET),
    paragraphs(
      item.kind === "computed" && item.formula,
      item.steps,
      results,
      item.failure,
      item.note && sentence(item.note),
    ),
    paragraphs(answerInWords(item), answerTo(item).comment),
  ]);
}
