"""Where rules are sought: in the records, or in the elements of a list that a target list follows."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property, lru_cache
from typing import Any, NamedTuple, TypeVar

from ari_cli.compute.closures import Evaluate
from ari_cli.compute.compiler import checked, evaluator
from ari_cli.compute.expression import ExpressionError
from ari_cli.examples.columns import FAILED, Column, Instance
from ari_cli.examples.places import PlaceFinder, SourcePlace
from ari_cli.examples.terms import Term, placeholder, runnable
from ari_cli.language.words import squashed
from ari_cli.schema.paths import Steps
from ari_cli.values.absence import ABSENT
from ari_cli.values.scalars import Rejection

_LONGEST_INDEXED = 200
_Made = TypeVar("_Made")


class Instances(NamedTuple):
    values: list[Instance]
    records: list[int]  # the position of each one's example, or of its record in the sample
    positions: list[int]  # of each one's element in its list


class Scope:
    """`shown` are in the examples, and `others` in the source's records that have no answer.

    `bases` are the paths of what an instance holds: the record, then the element of each walked list.
    """

    def __init__(
        self, finder: PlaceFinder, bases: tuple[Steps, ...], shown: Instances, others: Instances
    ) -> None:
        self._finder, self.bases, self.shown, self.others = finder, bases, shown, others
        self.size = len(shown.values)
        self._indexes: dict[int, dict[str, list[Column]]] = {}
        self._made: dict[Callable[[Scope], Any], Any] = {}

    @property
    def is_in_list(self) -> bool:
        return len(self.bases) > 1

    @cached_property
    def columns(self) -> list[Column]:
        """The innermost first."""
        found: dict[tuple[Steps, bool], Column] = {}
        for level, base in reversed(list(enumerate(self.bases))):
            for steps, is_gathered in self._places(level, base):
                if (field := self._finder.field_at(steps)) and (steps, is_gathered) not in found:
                    found[steps, is_gathered] = Column(
                        steps,
                        field,
                        level=level,
                        start=len(base),
                        is_gathered=is_gathered,
                        shown=self.shown.values,
                        others=self.others.values,
                    )
        return [column for column in found.values() if column.types]

    def _places(self, level: int, base: Steps) -> Iterator[SourcePlace]:
        if base:
            yield SourcePlace(base, is_gathered=False)
        values = {id(instance[level]): instance[level] for instance in self.shown.values}
        walked = [inner[:-1] for inner in self.bases[level + 1 :] if inner]
        for place in self._finder.below(list(values.values()), base):
            if not any(place.steps[: len(each)] == each for each in walked):
                yield place

    @cached_property
    def plain_columns(self) -> list[Column]:
        return [column for column in self.columns if column.types - {list, dict}]

    @cached_property
    def sorts(self) -> Counter[object]:
        return Counter(column.sort for column in self.columns)

    def examples_among(self, instances: Iterable[int]) -> int:
        """The elements of one example's list count once."""
        return len({self.shown.records[at] for at in instances})

    def with_columns(self, further: Sequence[Column]) -> "Scope":
        wider = Scope(self._finder, self.bases, self.shown, self.others)
        wider.columns = [*self.columns, *further]
        return wider

    def shared(self, make: Callable[["Scope"], _Made]) -> _Made:
        """What an operation works out about the scope serves all targets."""
        if make not in self._made:
            self._made[make] = make(self)
        found: _Made = self._made[make]
        return found

    def columns_like(self, text: str, instance: int) -> list[Column]:
        """Those that hold this text there, but for letter case, separators and leading zeros."""
        if instance not in self._indexes:
            index = self._indexes[instance] = defaultdict(list)
            for column in self.plain_columns:
                if own := column.texts[instance]:
                    index[_gist(own)].append(column)
        return self._indexes[instance].get(_gist(text), [])

    def results(self, term: Term, instances: Sequence[int], *, of_others: bool = False) -> list[Any]:
        """None where it gives no value, and FAILED where it would reject the record."""
        inputs = [column.other_values if of_others else column.values for column in term.columns]
        if term.is_copy:
            return [None if (value := inputs[0][at]) is ABSENT else value for at in instances]
        if term.constant is not ABSENT:
            return [term.constant] * len(instances)
        try:
            evaluate, uses_position = _compiled(runnable(term), tuple(map(placeholder, term.columns)))
        except ExpressionError:  # as one that is too long
            return [FAILED] * len(instances)
        positions = (self.others if of_others else self.shown).positions
        needs_input = bool(inputs) and not term.is_total

        def result(at: int) -> Any:
            values = [column[at] for column in inputs]
            if needs_input and all(value is ABSENT for value in values):
                return None
            if any(value is FAILED for value in values):
                return FAILED
            values = [None if value is ABSENT else value for value in values]
            try:
                return evaluate([*values, positions[at]] if uses_position else values)
            except Rejection:
                return FAILED

        return list(map(result, instances))

    def walking(self, element: Steps, shown: dict[int, list[Any]], others: dict[int, list[Any]]) -> "Scope":
        """The scope of the elements that each of these instances has."""
        bases = (*self.bases, element)
        return Scope(self._finder, bases, _within(self.shown, shown), _within(self.others, others))


@lru_cache(4096)
def _compiled(text: str, names: tuple[str, ...]) -> tuple[Evaluate, bool]:
    expression = checked(text, names)
    return evaluator(expression), expression.uses_position


def _within(outer: Instances, elements: dict[int, list[Any]]) -> Instances:
    inner = Instances([], [], [])
    for at, found in elements.items():
        inner.values.extend((*outer.values[at], element) for element in found)
        inner.records.extend([outer.records[at]] * len(found))
        inner.positions.extend(range(len(found)))
    return inner


def of_records(records: Sequence[Any], numbers: Sequence[int]) -> Instances:
    return Instances([(record,) for record in records], list(numbers), [0] * len(records))


def _gist(text: str) -> str:
    return squashed(text[:_LONGEST_INDEXED]).lstrip("0")
