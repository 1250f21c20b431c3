// The selected item: its fields, what it does, and the controls to answer it.

const FILTER_MEANINGS = [
  "It is read only from the element that fits the condition in brackets.",
  "The list gets an element that fits the condition in brackets.",
];

function renderDetails() {
  const item = selected;
  byId("details").hidden = !item;
  if (!item) return;
  fill(byId("jump-back"), jumpedFrom && `Back to ${itemName(jumpedFrom)}`).hidden = !jumpedFrom;
  fill(
    byId("about"),
    !shown.includes(item) && element("p", "faint", "The filters hide this row."),
    element("h2", "", tagOf(item), " ", verdictOn(item)),
    answerInWords(item) && element("p", "said", sentence(answerInWords(item))),
    [SOURCE, TARGET].map((side) => fieldsOn(item, side)),
    whatItDoes(item),
    valuesOf(item),
  );
  renderControls(item);
  fill(byId("reasons"), reasonsOf(item));
}

// The controls stay in the document, so that they keep the focus from one row to the next.
function renderControls(item) {
  const below = openBelow(item).filter(canAccept).length;
  byId("accept").hidden = !canAccept(item);
  byId("choose-target").hidden = !canChoose(item, TARGET);
  byId("choose-source").hidden = !canChoose(item, SOURCE);
  byId("no-counterpart").hidden = !canTurnDown(item);
  byId("accept-below").hidden = !below;
  fill(byId("accept-below").firstChild, `Accept with ${counted(below, "open row")} below`);
  byId("take-back").hidden = !decisionOn(item);
  const comment = answerTo(item).comment ?? "";
  if (byId("comment").value !== comment) byId("comment").value = comment;
}

function verdictOn(item) {
  const chance = item.confidence && item.status !== "accepted" ? ` (${percent(item.confidence)} likely)` : "";
  if (item.kind === "same") return "Every field that no other row names is copied to the same place";
  if (item.kind === "copied") return "Copied to the same place, with all other fields";
  if (item.kind === "constant") return "The target always gets the same value";
  if (item.kind === "computed") return `The target is computed${chance}`;
  if (item.kind === "match") return `The source goes to the target${chance}`;
  if (item.group === "covered") {
    return subjectOf(item).hasValuesMovedBelow
      ? "The fields below it have their own rows"
      : "Another row deals with it";
  }
  if (item.group === "dropped")
    return item.status ? "Its values will be lost" : "The mapping gives it no place yet";
  return item.isRequired ? "Records are invalid until something fills it" : "It will stay empty";
}

function fieldsOn(item, side) {
  return item.fields[side].map((field) => {
    const path = pathsOf(item)[side] ?? field.path;
    return element(
      "div",
      "field",
      heading(item.kind === "computed" && side === SOURCE ? "Input" : capitalized(SIDE_NAMES[side])),
      element("p", "", pathElement(path), element("span", "faint", ` ${typeInWords(field)}`)),
      path.includes("[?") && element("p", "", FILTER_MEANINGS[side]),
      field.text && element("p", "", field.text),
      field.codes && element("p", "faint", `One of ${field.codes}`),
      field.hasChildren && element("p", "", sentence(belowInWords(field))),
    );
  });
}

function isCopiedWhole(item) {
  const fields = item.fields.flat();
  return (
    item.kind === "match" && subjectOf(item).hasChildren && !fields.some((field) => field.hasValuesMovedBelow)
  );
}

function whatItDoes(item) {
  const inputs = item.inputs?.map(([name, path]) => [element("code", "", name), " is ", pathElement(path)]);
  const { examples } = item;
  return [
    item.note && element("p", "warning", sentence(item.note)),
    item.kind === "same" &&
      element(
        "p",
        "",
        `It copies ${counted(itemsIn("copied").length, "listed field")}, and any that the schemas do not list.`,
      ),
    (item.steps || item.formula) && heading("The value"),
    item.steps && bullets(item.steps),
    item.formula && element("p", "", element("code", "", item.formula)),
    inputs && bullets(inputs),
    examples &&
      element(
        "p",
        "",
        `It gives the right value in ${examples.reproduced} of ${counted(examples.of, "example")}.`,
      ),
    isCopiedWhole(item) && element("p", "", "It is copied whole, so the fields in it keep their names."),
    item.remark && element("p", "", item.remark),
  ];
}

function valuesOf(item) {
  const values = !item.results && item.source && subjectOf(item).values;
  const results = item.results?.map((result) =>
    tableRow(
      "td",
      result.map((text) => element("code", "", text)),
    ),
  );
  return [
    (results || values || item.failure) && heading("Values in your records"),
    results && element("table", "values", tableRow("th", ["Before", "After"]), results),
    values && element("p", "", element("code", "", values.join(", "))),
    item.failure && element("p", "warning", sentence(item.failure)),
  ];
}
