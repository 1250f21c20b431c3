// The lines between the two trees.

function drawLines() {
  const svg = byId("lines"),
    { width, height } = svg.getBoundingClientRect();
  const tops = panes.map((pane) => pane.scrollTop);
  const heightOf = (field) => (field.line + 0.5) * ROW_HEIGHT - tops[field.side];
  const lines = new Map(); // by their ends, since folded fields share one
  for (const item of shown) {
    const [sources, [target]] = item.fields;
    for (const source of target ? sources : []) {
      const ends = [heightOf(source), heightOf(target)];
      if (ends.every((y) => y < 0 || y > height)) continue;
      // An end out of view is drawn at the edge, where the line can still be seen and hit.
      const [from, to] = ends.map((y) => Math.max(-ROW_HEIGHT, Math.min(height + ROW_HEIGHT, y)));
      const key = item === selected ? `selected ${from}` : `${from} ${to} ${item.group}`;
      lines.set(key, { item, curve: `M0 ${from}C${width / 2} ${from} ${width / 2} ${to} ${width} ${to}` });
    }
  }
  const selectedLast = [...lines.values()].sort(
    (one, other) => (one.item === selected) - (other.item === selected),
  );
  fill(svg, selectedLast.map(lineElement));
}

function lineColour(item) {
  if (decisionOn(item) === "accept") return "accepted";
  return decisionOn(item) || overruledBy(item) ? "withdrawn" : item.group;
}

// A wide, unseen path over the thin one takes the clicks.
function lineElement({ item, curve }) {
  const shape = (tag, attributes) =>
    setAttributes(document.createElementNS(byId("lines").namespaceURI, tag), attributes);
  const colour = lineColour(item);
  const line = shape("g", { class: item === selected ? `${colour} chosen` : colour });
  line.onclick = () => select(item);
  return fill(
    line,
    fill(shape("title", {}), itemName(item)),
    shape("path", { d: curve, class: "stroke" }),
    shape("path", { d: curve, class: "reach" }),
  );
}
