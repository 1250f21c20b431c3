"""Whole lists and objects."""

from collections.abc import Iterator

from ari_cli.artifacts.conversions import Conversion, Split
from ari_cli.examples.codes import are_codes, is_code
from ari_cli.examples.columns import Column, folded_texts, items_of
from ari_cli.examples.comparing import essence, is_blank
from ari_cli.examples.goals import Goal, content
from ari_cli.examples.operations.aggregates import listed, plain_lists
from ari_cli.examples.operations.respellings import in_each_case
from ari_cli.examples.terms import Term, call, constant, literal, read
from ari_cli.values.scalars import to_text

_SEPARATORS = ", ", ",", "; ", ";", " | ", "|", " / ", "/", "\n", " > ", " ", ":", "-", "."


def containers(goal: Goal) -> Iterator[Term]:
    wanted = {at: folded_texts(goal.wanted[at]) for at in goal.seeds}
    for column in goal.scope.columns:
        if column.is_plain:
            holds = sum(_is_inside(texts, column.texts[at]) for at, texts in wanted.items())
            if column.types == {str} and goal.is_most(holds):
                yield from _from_text(goal, column)
        elif goal.is_most(sum(_is_mostly_in(texts, column.contents[at]) for at, texts in wanted.items())):
            yield from _from_container(goal, column)
    if goal.types == {list} and goal.item_types.isdisjoint({list, dict}):
        yield from _collected(goal)


def _is_inside(texts: set[str], whole: str) -> bool:
    return bool(whole) and all(text in whole.casefold() for text in texts)


def _is_mostly_in(texts: set[str], contents: set[str]) -> bool:
    return 2 * len(texts & contents) >= len(texts)


def _from_text(goal: Goal, column: Column) -> Iterator[Term]:
    source = read(column)
    texts = [column.texts[at] for at in goal.seeds]
    if any(text.startswith(("[", "{")) for text in texts):
        yield call(f"from_json({source})", source, cost=2)
    for separator in _SEPARATORS if goal.types == {list} else ():
        if any(separator in text for text in texts):
            convert = Conversion(split=Split(separator=separator))
            split = call(f"split({source}, {literal(separator)})", source, cost=3, convert=convert)
            yield split
            trimmed = call("trim(v)", cost=1)
            for item in (trimmed, *in_each_case(trimmed)):
                yield call(f"[{item} for v in {split} if trim(v)]", split, item, cost=0)
    for between, inside in ("&", "="), (";", "="), (",", "="), (",", ":"), (";", ":"):
        if goal.types == {dict} and any(between in text and inside in text for text in texts):
            parts = f"[split(p, '{inside}', 1) for p in split({source}, '{between}') if '{inside}' in p]"
            yield call(f"{{trim(k): trim(v) for k, v in {parts}}}", source, cost=6)


def _from_container(goal: Goal, column: Column) -> Iterator[Term]:
    source = listed(column)
    if goal.types <= column.types and not column.path.endswith("[*]"):
        yield source
    if goal.types == {list} and column in goal.scope.shared(plain_lists):
        yield call(f"compact({source})", source, cost=0.5) if column.is_gathered else source
        for inner in f"unique(compact({source}))", f"sorted({source})", f"sorted(unique({source}))":
            yield call(inner, source, cost=2 + inner.count("sorted("))
    elif goal.types == {list} and column.types == {dict}:
        yield from _from_map(goal, source)
    elif goal.types == {list}:
        yield call(f"flatten({source})", source, cost=2)
    elif goal.types == {dict} and column.types == {dict}:
        yield from _all_but_some(goal, column)
    elif goal.types == {dict} and not column.is_gathered:
        yield from _from_pairs(goal, column)


def _from_map(goal: Goal, source: Term) -> Iterator[Term]:
    yield from (call(f"{function}({source})", source, cost=2) for function in ("keys", "values"))
    yield call(f"[k for k, v in items({source}) if v]", source, cost=3)
    element = goal.wanted[goal.seeds[0]][0]
    if type(element) is dict and len(element) == 2:
        for key, value in tuple(element), tuple(element)[::-1]:
            made = f"{{{literal(key)}: k, {literal(value)}: v}}"
            yield call(f"[{made} for k, v in items({source})]", source, cost=3)


def _from_pairs(goal: Goal, column: Column) -> Iterator[Term]:
    source, seed = read(column), goal.seeds[0]
    element = next(iter(items_of(column.values[seed])), None)
    if type(element) is not dict:
        return
    for key, name in element.items():
        if type(name) is str and name in goal.wanted[seed]:
            for value in sorted(element.keys() - {key}):
                if essence(element[value]) == essence(goal.wanted[seed][name]):
                    yield call(
                        f"{{p[{literal(key)}]: p[{literal(value)}] for p in {source}}}", source, cost=3
                    )


def _all_but_some(goal: Goal, column: Column) -> Iterator[Term]:
    """An object whose members are passed on, whatever they are, but for a few."""
    pairs = [
        (column.values[at], wanted) for at, wanted in goal.wanted.items() if type(column.values[at]) is dict
    ]
    kept = {key for _, wanted in pairs for key in wanted}
    left = sorted({key for given, _ in pairs for key in given if not is_blank(given[key])} - kept)
    if 0 < len(left) <= len(kept) / 2 and all(map(is_code, left)):
        source = read(column)
        yield call(
            f"{{k: v for k, v in items({source}) if k not in {literal(left)}}}", source, cost=2 + len(left)
        )


def _collected(goal: Goal) -> Iterator[Term]:
    """A list of those among several fields that have a value."""
    lists = {at: [to_text(item) for item in each] for at, each in goal.wanted.items()}
    left = {at: list(each) for at, each in lists.items()}
    places: list[tuple[float, Term]] = []

    def take(term: Term, texts: dict[int, str]) -> None:
        found = {at: text for at, text in texts.items() if text in left[at]}
        if found and 5 * len(found) >= 4 * len(texts):
            ranks = [(lists[at].index(text) + 0.5) / len(lists[at]) for at, text in found.items()]
            places.append((sum(ranks) / len(ranks), term))
            for at, text in found.items():
                left[at].remove(text)

    for column in sorted(goal.scope.plain_columns, key=lambda column: goal.cost_of(read(column))):
        if any(column.texts[at] in left[at] for at in goal.seeds):
            take(read(column), {at: column.texts[at] for at in lists if column.texts[at]})
    for item in goal.wanted[goal.seeds[0]] if len(lists) > 1 else ():
        if are_codes([item], goal.words):
            take(constant(item, content(item) + 2), dict.fromkeys(lists, to_text(item) or ""))
    if places:
        parts = [term for _, term in sorted(places, key=lambda place: place[0])]
        text = f"[{', '.join(part.text for part in parts)}]"
        yield call(f"compact({text})" if any(part.columns for part in parts) else text, *parts, cost=1)
