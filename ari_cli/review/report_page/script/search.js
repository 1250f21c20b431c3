// `date_of_birth`, `birth date` and `dateofbirth` all find `DateOfBirth`, and the other way round.

const folded = (text) => text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();
const squashed = (text) => folded(text).replace(/[^\p{L}\p{N}]/gu, "");

// A query of signs alone is looked for as it is.
function searchWords(query) {
  const words = folded(query.replace(/(\p{Ll})(\p{Lu})/gu, "$1 $2")).match(/[\p{L}\p{N}]+/gu);
  return words ?? query.split(/\s+/).filter(Boolean);
}

function textOfField(field) {
  field.searchText ??= `${squashed(field.path)} ${folded(`${field.path} ${field.name} ${field.text ?? ""}`)}`;
  return field.searchText;
}

function textOfItem(item) {
  const own = [...pathsOf(item), item.formula, answerTo(item).comment].join(" ");
  return [folded(own), ...item.fields.flat().map(textOfField)].join(" ");
}

const holdsAll = (text, words) => words.every((word) => text.includes(word));

// Those with the words in their own name come first, then those with them in their path.
function fieldsFound(fields, query) {
  const words = searchWords(query);
  const rank = (field) => [field.name, field.path].filter((text) => !holdsAll(squashed(text), words)).length;
  const found = fields.filter((field) => holdsAll(textOfField(field), words));
  const ranks = new Map(found.map((field) => [field, rank(field)]));
  return found.sort((one, other) => ranks.get(one) - ranks.get(other) || one.depth - other.depth);
}
