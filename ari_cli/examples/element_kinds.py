"""The kinds of a list's elements, as `type` tells a mobile phone from a work phone."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

from ari_cli.examples.codes import are_codes
from ari_cli.examples.comparing import is_blank
from ari_cli.language.words import split_words
from ari_cli.meaning.vocabulary import context_words
from ari_cli.migration.run.navigation import filter_test
from ari_cli.schema.paths import Filter

_MOST_KINDS = 40


def kinds_in(lists: Sequence[list[Any]]) -> list[Filter]:
    """A filter for each code of each member that tells the elements apart."""
    elements = [element for each in lists for element in each if type(element) is dict]
    kinds: list[Filter] = []
    for key in dict.fromkeys(key for element in elements for key in element):
        found = [element[key] for element in elements if not is_blank(element.get(key))]
        if not found or {type(value) for value in found} not in ({str}, {bool}):
            continue
        counts, words = Counter(found), split_words(key)
        says_a_kind = not (context_words("kinds") | context_words("keys")).isdisjoint(words[-1:])
        is_closed_set = 2 * len(counts) <= len(found) or (says_a_kind and len(counts) < len(found))
        if (
            1 < len(counts) <= _MOST_KINDS
            and is_closed_set
            and are_codes(counts, ("type",) if says_a_kind and _has_value_beside(elements) else words)
        ):
            kinds += [Filter.of([((key,), code)]) for code in counts]
    return kinds


def _has_value_beside(elements: list[dict[str, Any]]) -> bool:
    """Beside a `value`, a `name` is the name of a field."""
    return any(not context_words("values").isdisjoint(split_words(key)) for key in elements[0])


def kinds_in_order(lists: list[list[Any]]) -> list[Filter]:
    """Those of the first member that tells all elements of each list apart."""
    by_member: dict[Any, list[Filter]] = {}
    for kind in kinds_in(lists):
        by_member.setdefault(kind.conditions[0][0], []).append(kind)
    for kinds in by_member.values():
        orders = [
            [kind for element in each for kind in kinds if filter_test(kind)(element)] for each in lists
        ]
        if all(len(set(order)) == len(each) for order, each in zip(orders, lists, strict=True)):
            return _in_order(kinds, orders)
    return []


def _in_order(kinds: list[Filter], orders: list[list[Filter]]) -> list[Filter]:
    """Next comes always the kind that the fewest lists have after another of those left."""
    ordered: list[Filter] = []
    while left := [kind for kind in kinds if kind not in ordered]:
        rests = [[kind for kind in order if kind in left] for order in orders]
        ordered.append(min(left, key=lambda kind: sum(kind in rest[1:] for rest in rests)))
    return ordered
