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

// 0 if one of the fields has the words in its name, 1 if in its path, and otherwise 2.
function searchRank(fields, words) {
  if (!words.length) return 0;
  const isIn = (key) => fields.some((field) => holdsAll(squashed(field[key]), words));
  if (isIn("name")) return 0;
  return isIn("path") ? 1 : 2;
}

// Each key is a list of numbers or booleans, the weightiest first.
function sortedBy(things, keyOf) {
  const keyed = things.map((thing) => ({ thing, key: keyOf(thing) }));
  const compare = (one, other) => one.key.map((number, at) => number - other.key[at]).find(Boolean) ?? 0;
  return keyed.sort(compare).map(({ thing }) => thing);
}

function fieldsFound(fields, query) {
  const words = searchWords(query);
  const found = fields.filter((field) => holdsAll(textOfField(field), words));
  return sortedBy(found, (field) => [searchRank([field], words), field.depth]);
}
