"""Tables of codes: those that the examples show, and those of ISO."""

import re
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator
from dataclasses import replace
from typing import Any

from ari_cli.artifacts.conversions import Conversion
from ari_cli.compute.iso_codes import country, currency, language
from ari_cli.examples.codes import are_labels, names_codes
from ari_cli.examples.columns import Column
from ari_cli.examples.comparing import essence
from ari_cli.examples.goals import Goal
from ari_cli.examples.operations.copies import likeliest
from ari_cli.examples.scopes import Scope
from ari_cli.examples.terms import Term, as_written, call, literal, read
from ari_cli.language.words import split_words, squashed
from ari_cli.migration.suggest.code_tables import word_similarity
from ari_cli.migration.suggest.conversions import suggest
from ari_cli.values.scalars import exact, to_text

_MOST_TABLES = 4
_FIRST_LOOK = 60  # instances
_MOST_STANDARD_COLUMNS = 6
_PARTS = {  # what each looks like
    "[A-Z]{2}": [("country", "alpha_2")],
    "[A-Z]{3}": [("country", "alpha_3"), ("currency", "code")],
    "[a-z]{2}": [("language", "alpha_2")],
    "[a-z]{3}": [("language", "alpha_3")],
    r"\d{3}": [("country", "numeric"), ("currency", "numeric")],
    r"[A-Z][^\d@]{3,50}": [("country", "name"), ("language", "name"), ("currency", "name")],
}


def lookups(goal: Goal) -> Iterator[Term]:
    if len(goal.counts) < 2 or dict in goal.types:
        return
    has_labels = not goal.whole and are_labels(goal.distinct.values(), goal.words)
    if not (goal.has_codes or (has_labels and 2 * len(goal.counts) <= len(goal.wanted))):
        return
    instances = [*goal.wanted, *goal.blank]
    first_look = instances[:: 1 + len(instances) // _FIRST_LOOK]
    columns = [column for column in goal.scope.shared(_code_columns) if _table(goal, column, first_look)]
    tables = {column: table for column in columns if (table := _table(goal, column, instances))}
    terms = [
        _lookup(goal, column, table) for column, table in tables.items() if _is_of_codes(goal, column, table)
    ]
    yield from sorted(terms, key=goal.cost_of)[:_MOST_TABLES]


def _code_columns(scope: Scope) -> list[Column]:
    return [column for column in scope.plain_columns if column.varies and column.holds_codes]


def _table(goal: Goal, column: Column, instances: list[int]) -> dict[str, Any] | None:
    """None unless nearly each code stands for one value. The empty code is for where the column has none."""
    answers: dict[str, Counter[Hashable]] = defaultdict(Counter)
    for at in instances:
        answers[column.texts[at]][goal.essences.get(at)] += 1
    if len(answers.get("", ())) > 1 or None in answers.get("", ()):
        del answers[""]
    commonest = {code: found.most_common(1)[0] for code, found in answers.items()}
    total = sum(found.total() for found in answers.values())
    if 8 * (total - sum(count for _, count in commonest.values())) > total:
        return None
    table = {code: goal.distinct.get(commonest[code][0]) for code in sorted(commonest)}
    return table if len({own for own, _ in commonest.values()} - {None}) > 1 else None


def _is_of_codes(goal: Goal, column: Column, table: dict[str, Any]) -> bool:
    """A table of values that each came once, or that leaves out most of the others, would only memorize."""
    if not goal.has_codes and any(character.isdigit() for code in table for character in code):
        return False  # ids, and what they stand for
    if column.field.enum or ((names_codes(column.words) or names_codes(goal.words)) and not goal.whole):
        return True
    uses = sum(column.texts[at] in table for at in (*goal.wanted, *goal.blank))
    covered = sum(to_text(value) in table for value in column.known_values)
    return 3 * len(table) <= 2 * uses and (bool(goal.whole) or 3 * covered >= 2 * len(column.known_values))


def _lookup(goal: Goal, column: Column, table: dict[str, Any]) -> Term:
    cost: float = (0 if names_codes(column.words) else 2) + (4 if goal.is_part else 0)
    cost += sum(_cost_of_entry(goal, code, value) for code, value in table.items())
    # A value that several codes stand for is stated once.
    stated = {essence(value): value for value in table.values()}
    cost += sum(goal.content(value) for value in stated.values() if value is not None)
    table = table | _stated_by_the_schemas(goal, column, table)
    source, known = read(column), [*column.known_values, *column.field.enum]
    is_whole = all(to_text(code) in table for code in known if code is not None)
    default = table.pop("", None)
    if is_whole:
        term = call(f"{literal(table)}[{source}]", source, cost=cost).having("lookup")
    else:
        term = call(f"get({literal(table)}, {source})", source, cost=cost).having("partial-lookup")
    if is_whole and not any(value is None or type(value) is list for value in table.values()):
        steps = {} if default is None else {"omit_null": True, "default": as_written(default)}
        written = {code: as_written(value) for code, value in table.items()}
        term = replace(term, convert=Conversion(lookup=written).model_copy(update=steps))
    if default is None:
        return term
    return replace(
        term, text=f"{literal(default)} if {source} is None else {term}", is_loose=True, is_total=True
    )


def _cost_of_entry(goal: Goal, code: str, value: Any) -> float:
    """That `M` stands for `male` is less of a coincidence than that `7` does."""
    if value is None:
        return 1.0
    cost = goal.cost_of_stating(value) - goal.content(value)
    one, other = squashed(code), squashed(to_text(value) or "")
    shares_a_word = not set(split_words(code)).isdisjoint(split_words(to_text(value) or ""))
    return 0.0 if shares_a_word or (one[:1] == other[:1] and one[:1].isalpha()) else cost


def _stated_by_the_schemas(goal: Goal, column: Column, table: dict[str, Any]) -> dict[str, Any]:
    """The codes that no example shows, where the two enums pair them as the examples pair the others."""
    if not (column.field.enum and goal.field.enum) or goal.is_part:
        return {}
    conversion = suggest(column.field, goal.field, guess=False, similarity=word_similarity).conversion
    listed: dict[str, Any] = exact(conversion.lookup) if conversion and conversion.lookup else {}
    agrees = all(listed.get(code, value) == value for code, value in table.items())
    return listed if agrees else {}


def standard_codes(goal: Goal) -> Iterator[Term]:
    """Countries, languages and currencies, in another of their ISO spellings."""
    texts = [goal.texts.get(at, "") for at in goal.seeds]
    for looks, parts in _PARTS.items():
        if goal.is_most(sum(bool(re.fullmatch(looks, text)) for text in texts)):
            for function, part in parts:
                if _may_be_of(goal, function):
                    yield from _standard(goal, function, part)


def _may_be_of(goal: Goal, function: str) -> bool:
    """The tables are slow to load, so a name or a short code must speak for them."""
    names = [goal.words, *(column.words for column in goal.scope.shared(_short_columns))]
    has_codes = any(len(goal.texts.get(at, "")) <= 3 for at in goal.seeds)
    return (has_codes and len(goal.counts) > 1) or any(function in words for words in names)


def _short_columns(scope: Scope) -> list[Column]:
    return [
        column
        for column in scope.plain_columns
        if all(re.fullmatch(r"\d{0,3}|[^\d@]{2,50}", text) for text in column.texts[:_FIRST_LOOK])
    ]


def _standard(goal: Goal, function: str, part: str) -> Iterator[Term]:
    convert = {"country": country, "language": language, "currency": currency}[function]
    seeds = [at for at in goal.seeds if convert(goal.texts.get(at), part, None) is not None]
    if not goal.is_most(len(seeds)):
        return
    hits = {
        column: sum(
            column.texts[at] != goal.texts[at] == convert(column.texts[at], part, None) for at in seeds
        )
        for column in goal.scope.shared(_short_columns)
    }
    for column in likeliest(goal, hits, _MOST_STANDARD_COLUMNS):
        source = read(column)
        is_known = all(convert(value, part, None) is not None for value in column.known_values)
        settings = literal(part) if is_known else f"{literal(part)}, None"
        term = call(f"{function}({source}, {settings})", source, cost=3)
        yield term if is_known else term.having("partial-lookup")
