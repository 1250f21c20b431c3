// Making elements. Users' text enters the document only here, and only as text.

const byId = (id) => document.getElementById(id);

// Control and direction characters are spelled out, so that no name can pass for another.
function legible(text) {
  const spelled = (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`;
  return text.replace(/[\0-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]/g, spelled);
}

// Children may come in arrays, and empty ones are left out.
function fill(node, ...children) {
  const content = document.createDocumentFragment();
  for (const child of children.flat(Infinity).filter(Boolean)) {
    content.append(typeof child === "string" ? legible(child) : child);
  }
  node.replaceChildren(content);
  return node;
}

function element(tag, className, ...children) {
  const node = document.createElement(tag);
  if (className) node.className = className;
  return fill(node, children);
}

function button(label, onclick) {
  return Object.assign(element("button", "", label), { onclick });
}

function setAttributes(node, attributes) {
  for (const [name, value] of Object.entries(attributes)) {
    if (value === undefined) node.removeAttribute(name);
    else node.setAttribute(name, value);
  }
  return node;
}

function tableRow(cellTag, cells) {
  return element(
    "tr",
    "",
    cells.map((cell) => element(cellTag, "", cell)),
  );
}

function announce(text) {
  fill(byId("status"), text);
}
