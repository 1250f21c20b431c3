"""What one row makes of the sample records, by the plan that `apply` would run."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import Any, NamedTuple

from ari_cli.artifacts.mapping import Mapping
from ari_cli.artifacts.mapping_rows import Computed, Match
from ari_cli.migration.plan.draft import Draft
from ari_cli.migration.run.navigation import filter_test
from ari_cli.migration.run.transform import maker
from ari_cli.review.list_rows import ListRows
from ari_cli.schema.field_rules import broken_keyword
from ari_cli.schema.paths import Filter, Steps, Wildcard, parse_path
from ari_cli.schema.reader import Schema
from ari_cli.schema.tree import FieldTree
from ari_cli.values.absence import ABSENT
from ari_cli.values.scalars import Rejection, shown

_TRIED, _SHOWN = 200, 3
NO_SAMPLE = "no sample to try it on; give records with --samples FILE"


class _Found(NamedTuple):
    """The values at a path."""

    name: str
    values: list[Any]
    is_list: bool

    def element(self, position: int) -> "_Found":
        return _Found(self.name, [self.values[position]], False) if self.is_list else self

    def __str__(self) -> str:
        is_one = len(self.values) == 1 and not self.is_list
        text = shown(self.values[0] if is_one else self.values) if self.values else "absent"
        return f"{self.name} = {text}" if self.name else text


class BeforeAndAfter(NamedTuple):
    before: str
    after: str

    def __str__(self) -> str:
        return f"{self.before} -> {self.after}"


class Tried(NamedTuple):
    refusal: str | None = None  # what `apply` would have against the row
    results: Sequence[BeforeAndAfter] = ()  # a few
    failure: str | None = None  # the first, with the count of all


class Preview:
    def __init__(self, source: Schema, targets: FieldTree) -> None:
        self._sources, self._targets = source.fields, targets
        self._lists: ListRows | None = None  # of the mapping that was tried last
        self._records = [
            [record] if source.fields.is_list and type(record) is dict else record
            for record in source.sampled_records()[:_TRIED]
        ]

    def lines(self, mapping: Mapping, row: Match | Computed) -> list[str]:
        tried = self.tried(mapping, row)
        if tried.refusal:
            return [f"`ari apply` would refuse this row: {tried.refusal}"]
        if not self._records:
            return [NO_SAMPLE]
        return [*map(str, tried.results), *filter(None, [tried.failure])]

    def values(self, source: str) -> list[str]:
        """A few different ones."""
        steps, found = parse_path(source), dict[str, None]()
        for record in self._records:
            found |= dict.fromkeys(map(shown, _values_at(record, steps)))
            if len(found) >= _SHOWN:
                break
        return list(found)[:_SHOWN]

    def tried(self, mapping: Mapping, row: Match | Computed) -> Tried:
        if self._lists is None or self._lists.mapping is not mapping:
            self._lists = ListRows(mapping)
        rows = row, *self._lists.around(row)
        draft = Draft(Mapping(mapping.header, rows), self._sources, self._targets, trust="all")
        for problem in draft.problems:
            if problem.row in (0, None) and problem.rule != "required-unfilled":
                return Tried(refusal=problem.advice)
        make, target = maker(draft.layout.root), self._targets.get(row.target)
        broken = broken_keyword(target) if target else lambda _: None
        steps = parse_path(row.target)
        if draft.regrouping.each:  # a record gives a list of records
            steps = (Wildcard.ITEMS, *steps)
        samples = self._records
        members: Steps = ()
        if draft.regrouping.into:
            samples, members = self._groups(mapping.header.group_by), (Wildcard.ITEMS,)
        inputs = [(name, (*members, *parse_path(path))) for name, path in _inputs(row)]
        filled: dict[BeforeAndAfter, None] = {}
        absent: dict[BeforeAndAfter, None] = {}
        failures = []
        for sample in samples:
            given = [_read(name, sample, place) for name, place in inputs]
            try:
                made = _read("", make([sample]), steps)
            except Rejection as rejection:
                failures.append(f"{_in_words(given)}: {rejection.reason}")
                continue
            if keyword := next(filter(None, map(broken, made.values)), None):
                result = BeforeAndAfter(_in_words(given), str(made))
                failures.append(f'{result}, which breaks the target\'s "{keyword}"')
            elif len(filled) < _SHOWN:
                (filled if made.values else absent).update(dict.fromkeys(_results(given, made)))
        results = [*filled, *absent][:_SHOWN]
        if not failures:
            return Tried(results=results)
        failure = f"{len(failures)} of {len(samples)} samples would be rejected, as {failures[0]}"
        return Tried(results=results, failure=failure)

    def _groups(self, group_by: Sequence[str]) -> list[list[Any]]:
        """Consecutive records with one key, as `apply` gathers them."""
        keys = [parse_path(path) for path in group_by]
        runs = groupby(self._records, lambda record: [list(_values_at(record, steps)) for steps in keys])
        return [list(members) for _, members in runs]


def _inputs(row: Match | Computed) -> list[tuple[str, str]]:
    return [("", row.source)] if isinstance(row, Match) else list(row.inputs.items())


def _read(name: str, record: Any, steps: Steps) -> _Found:
    is_list = any(isinstance(step, Wildcard) for step in steps)
    return _Found(name, list(_values_at(record, steps)), is_list)


def _results(given: list[_Found], made: _Found) -> list[BeforeAndAfter]:
    """One for each element, where the lists line up."""
    lists = [found for found in given if found.is_list]
    do_line_up = all(len(each.values) == len(made.values) for each in lists)
    if not (made.is_list and made.values and lists and do_line_up):
        return [BeforeAndAfter(_in_words(given), str(made))]
    return [
        BeforeAndAfter(_in_words([found.element(at) for found in given]), str(made.element(at)))
        for at in range(len(made.values))
    ]


def _in_words(given: list[_Found]) -> str:
    return ", ".join(map(str, given)) or "no input"


def _values_at(value: Any, steps: Steps) -> Iterator[Any]:
    if not steps:
        yield from () if value is ABSENT else (value,)
        return
    members = value if type(value) is dict else {}
    if type(value) is list:
        members = dict(enumerate(value))
    step = steps[0]
    if isinstance(step, Wildcard):
        inner = list(members.values())
    elif isinstance(step, Filter):
        inner = list(filter(filter_test(step), members.values()))
    else:
        inner = [members.get(step, ABSENT)]
    for each in inner:
        yield from _values_at(each, steps[1:])
