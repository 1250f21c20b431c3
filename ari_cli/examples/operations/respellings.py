"""The same text in another letter case, with other separators or with padding; and hashes and JSON."""

import re
from collections import Counter
from collections.abc import Iterator

from ari_cli.examples.goals import Goal
from ari_cli.examples.operations.copies import alike_columns
from ari_cli.examples.terms import Term, call, literal, operation, pattern_literal, read
from ari_cli.values.scalars import to_number

_HASHES = {32: "md5", 40: "sha1", 64: "sha256"}  # by their hexadecimal digits
_UUID_5 = re.compile(r"[\da-f]{8}-[\da-f]{4}-5[\da-f]{3}-[\da-f]{4}-[\da-f]{12}")
_MOST_RESPELLED = 4


def in_each_case(term: Term) -> Iterator[Term]:
    for function in "lower", "upper", "title":
        yield call(f"{function}({term})", term, cost=2)


def respellings(goal: Goal) -> Iterator[Term]:
    for column in alike_columns(goal)[:_MOST_RESPELLED]:
        pairs = [(column.texts[at], goal.texts[at]) for at in goal.seeds if column.texts[at]]
        is_arithmetic = goal.is_numeric and all(
            "." in given and to_number(given) is not None for given, _ in pairs
        )
        if any(given != wanted for given, wanted in pairs) and not is_arithmetic:
            yield from respelled(read(column), pairs)


def respelled(source: Term, pairs: list[tuple[str, str]]) -> Iterator[Term]:
    """`pairs` are some of its texts, each with the wanted one."""
    changes_case = any(_letters(given) != _letters(wanted) for given, wanted in pairs)
    for term in (source, *_with_other_separators(source, pairs), *_with_other_zeros(source, pairs)):
        yield term
        if changes_case:
            yield from in_each_case(term)
            if any(" " in wanted for _, wanted in pairs):
                yield operation(f"upper({term.operand}[:1]) + lower({term.operand}[1:])", term, cost=4)
            if term is source:
                yield operation(f"upper({term}[:1]) + {term}[1:]", term, cost=4)


def _with_other_separators(source: Term, pairs: list[tuple[str, str]]) -> Iterator[Term]:
    if any(given != given.strip() and wanted == wanted.strip() for given, wanted in pairs):
        source = call(f"trim({source})", source, cost=1)
        yield source
    lost = Counter(mark for given, wanted in pairs for mark in _marks(given.strip()) - _marks(wanted))
    gained = Counter(mark for given, wanted in pairs for mark in _marks(wanted) - _marks(given))
    new = next(iter(gained), "")
    if len(lost) == 1:
        yield call(f"replace({source}, {literal(min(lost))}, {literal(new)})", source, cost=4)
    if lost:
        kept = "".join(sorted({mark for _, wanted in pairs for mark in _marks(wanted)} - {new, *lost}))
        others = pattern_literal(rf"[^\pL\pN{re.escape(kept)}]+")
        replaced = call(f"regex_replace({source}, {others}, {literal(new)})", source, cost=3.5 + bool(new))
        yield call(f"trim({replaced}, {literal(new)})", replaced, cost=0) if new else replaced
    if lost.keys() == {" "} and not new:
        yield call(f"join(split({source}), ' ')", source, cost=3)
    if new and any(re.search("[a-z][A-Z]", given) for given, _ in pairs):
        between = pattern_literal(rf"\1{new}\2")
        yield call(rf"regex_replace({source}, r'([a-z0-9])([A-Z])', {between})", source, cost=4)


def _with_other_zeros(source: Term, pairs: list[tuple[str, str]]) -> Iterator[Term]:
    if any(wanted.startswith("0") and len(wanted) > len(given) for given, wanted in pairs):
        yield call(f"pad_left({source}, {min(len(wanted) for _, wanted in pairs)}, '0')", source, cost=3)
    if any(given.startswith("0") and len(wanted) < len(given) for given, wanted in pairs):
        yield call(rf"regex_replace({source}, r'^0+(.)', r'\1')", source, cost=3)


def _letters(text: str) -> str:
    return "".join(filter(str.isalpha, text))


def _marks(text: str) -> Counter[str]:
    return Counter(character for character in text if not character.isalnum())


def _hash_that_gives(text: str) -> str | None:
    if _UUID_5.fullmatch(text):
        return "uuid5"
    return _HASHES.get(len(text)) if re.fullmatch(r"[\da-f]+", text) else None


def encodings(goal: Goal) -> Iterator[Term]:
    seed = goal.seeds[0]
    text = goal.texts.get(seed, "")
    if text.startswith(("{", "[")):
        for column in goal.scope.columns:
            if type(column.values[seed]) is (dict if text[0] == "{" else list):
                yield call(f"to_json({read(column)})", read(column), cost=2)
    if function := _hash_that_gives(text):
        for column in goal.scope.plain_columns:
            source = read(column)
            if given := column.texts[seed]:
                yield call(f"{function}({source})", source, cost=2)
            if given and "@" in given:
                yield call(f"{function}(lower(trim({source})))", source, cost=3)
