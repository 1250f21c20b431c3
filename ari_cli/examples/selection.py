"""Of many examples, those that the search looks at. All are replayed."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from typing import Any, NamedTuple

from ari_cli.examples.comparing import LeafPlace, leaves
from ari_cli.examples.pairs import Examples
from ari_cli.schema.tree import FieldTree

_SPREAD, _MOST = 40, 400  # examples
_MOST_CODES = 300
_FEW_NUMBERS = 20  # so few in one place are codes
_EACH_PLACE, _EACH_CODE = 8, 2  # examples that have it


class Survey(NamedTuple):
    # For each place, the examples that have each value there. Only a few of each are kept.
    holders: dict[LeafPlace, dict[Any, list[int]]]
    counts: Counter[LeafPlace]

    def filled(self, fields: FieldTree) -> dict[str, None]:
        """The paths of the fields in which some record has a value, in schema order."""
        ways = {place[: end + 1] for place in self.holders for end in range(len(place))}
        found = {field.path for way in ways if (field := fields.field_at(way))}
        return dict.fromkeys(sorted(found, key=fields.positions.__getitem__))


def survey(records: Iterable[tuple[int, Any]]) -> Survey:
    """Each record comes with the number of its example."""
    holders: dict[LeafPlace, dict[Any, list[int]]] = defaultdict(dict)
    counts: Counter[LeafPlace] = Counter()
    for number, record in records:
        for place, value in leaves(record):
            counts[place] += 1
            own = holders[place]
            if len(own) <= _MOST_CODES and len(numbers := own.setdefault(value, [])) < _EACH_PLACE:
                numbers.append(number)
    return Survey(holders, counts)


def selected(examples: Examples, before: Survey, after: Survey) -> list[int]:
    """Some from all over, some for each rare target, and two for each code."""
    count = len(examples.pairs)
    chosen = dict.fromkeys(range(0, count, max(1, count // _SPREAD)))

    def have(numbers: list[int], fewest: int) -> None:
        lacking = max(0, fewest - sum(number in chosen for number in numbers))
        chosen.update(dict.fromkeys([number for number in numbers if number not in chosen][:lacking]))

    for holders in after.holders.values():
        have(sorted(number for numbers in holders.values() for number in numbers), _EACH_PLACE)
    for each in after, before:
        for place, holders in each.holders.items():
            if 3 * len(holders) <= each.counts[place] and len(holders) <= _MOST_CODES:
                for value, numbers in holders.items():
                    if type(value) in (str, bool) or len(holders) < _FEW_NUMBERS:
                        have(numbers, _EACH_CODE)
    return sorted(list(chosen)[:_MOST])
