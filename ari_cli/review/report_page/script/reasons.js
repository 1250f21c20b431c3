// What speaks for the selected item and against it, and which other fields came close.

const STRONG = 1.5,
  SLIGHT = 0.5; // in log-odds

const heading = (text) => element("h3", "", text);
const bullets = (lines) =>
  element(
    "ul",
    "",
    lines.map((line) => element("li", "", line)),
  );

function reasonsOf(item) {
  return [evidenceOf(item), runnersUpOf(item), relatedTo(item), figuresOf(item)];
}

function strength(weight) {
  if (weight >= STRONG) return "Strongly";
  return weight >= SLIGHT ? "Somewhat" : "A little";
}

function evidenceOf(item) {
  const speaking = (title, sign) => {
    const lines = (item.why ?? [])
      .filter(([weight]) => weight * sign > 0)
      .sort(([one], [other]) => sign * (other - one));
    const worded = lines.map(([weight, text]) => [element("b", "", `${strength(weight * sign)}: `), text]);
    return lines.length && [heading(title), bullets(worded)];
  };
  return [speaking("For this match", 1), speaking("Against it", -1)];
}

// The fields of one side that came close for the item's field on the other.
function candidatesFor(item, side) {
  const own = pathsOf(item)[1 - side] && item.fields[1 - side][0];
  if (!own) return [];
  const fromTheRow = own === subjectOf(item) ? item.alternatives : undefined;
  const listed = own.runnersUp ?? fromTheRow ?? [];
  return listed
    .map((other) => {
      const field = trees[side][other.field];
      return { ...other, field, path: other.path ?? field.path };
    })
    .filter(({ path }) => path !== pathsOf(item)[side]);
}

// They are described in place, so that looking at one does not take the reviewer away.
function runnersUpOf(item) {
  return [TARGET, SOURCE].map((side) => {
    const candidates = canChoose(item, side) ? candidatesFor(item, side) : [];
    return (
      candidates.length && [
        heading(`Other ${SIDE_NAMES[side]}s that came closest`),
        candidates.map((candidate) => {
          const use = button("Choose", () => choose(item, side, candidate.path));
          use.setAttribute("aria-label", `Choose ${legible(shortPath(candidate.path))}`);
          return element("div", "candidate", element("div", "", candidateParts(candidate)), use);
        }),
      ]
    );
  });
}

function candidateParts({ field, path, confidence, whyNot }) {
  return [
    element("p", "", pathElement(path), element("span", "faint", ` ${typeInWords(field)}`)),
    field.text && element("p", "clipped", field.text),
    field.values && element("p", "", element("code", "", field.values.join(", "))),
    element(
      "p",
      "faint",
      confidence && `Chance: ${percent(confidence)}. `,
      whyNot && `Not proposed: ${whyNot}.`,
    ),
  ];
}

function relatedTo(item) {
  const sameRow = item.kind === "copied" && items.find((other) => other.kind === "same");
  const fields = [...item.fields.flat(), ...(item.group === "covered" ? ancestorsOf(subjectOf(item)) : [])];
  const related = new Set([
    sameRow,
    overruledBy(item),
    ...fields.flatMap((field) => field.items).filter(movesValues),
  ]);
  const others = [...related].filter((other) => other && other !== item);
  return (
    others.length && [
      heading("Related rows"),
      bullets(
        others.map((other) => {
          return setAttributes(
            button(itemName(other), () => jumpTo(other)),
            { class: "link" },
          );
        }),
      ),
    ]
  );
}

function figuresOf(item) {
  if (!item.why && !item.wholeNote) return null;
  const signed = (weight) => (weight > 0 ? "+" : "") + weight.toFixed(1);
  const lines = item.why && [...item.why, item.rest];
  const total = lines?.reduce((sum, [weight]) => sum + weight, 0);
  return element(
    "details",
    "",
    element("summary", "", item.why ? "The figures" : "For whoever edits the mapping"),
    lines &&
      element(
        "table",
        "figures",
        tableRow("th", ["Weight", "Evidence"]),
        lines.map(([weight, text]) => tableRow("td", [signed(weight), text])),
        tableRow("td", [
          element("b", "", signed(total)),
          "in all. Weights are log-odds, and a match needs more than 0",
        ]),
      ),
    item.wholeNote && element("p", "", `The whole note: ${item.wholeNote}`),
  );
}
