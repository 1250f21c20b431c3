"""A review in progress: the decisions so far, the proposals that follow from them, and what to ask next."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from ari_cli.artifacts.common import PathPair
from ari_cli.artifacts.mapping import Mapping, MappingRow, Match
from ari_cli.artifacts.scores import Scores
from ari_cli.curation.answers import FieldRow, open_rows, with_answer
from ari_cli.curation.decisions import ends, with_earlier_lines
from ari_cli.curation.edits import word_similarity
from ari_cli.curation.questions import by_worth
from ari_cli.migration.proposals import propose_conversions

Save = Callable[[Mapping], None]


def unsaved(mapping: Mapping) -> None:
    pass


@dataclass(frozen=True)
class _State:
    decisions: tuple[MappingRow, ...]
    mapping: Mapping


class Review:
    """`solve` turns a mapping of decisions into a whole one. `save` gets the mapping after each change."""

    def __init__(
        self,
        mapping: Mapping,
        decisions: Sequence[MappingRow],
        scores: Scores,
        solve: Callable[[Mapping], Mapping],
        save: Save = unsaved,
    ) -> None:
        self.fields = scores.sources, scores.targets
        self._original, self._codes = mapping, scores.header.carried.codes
        self._solve, self._save = solve, save
        self._states = [self._solved(tuple(decisions))]

    @property
    def mapping(self) -> Mapping:
        return self._states[-1].mapping

    @property
    def decisions(self) -> tuple[MappingRow, ...]:
        return self._states[-1].decisions

    @property
    def answers(self) -> int:
        return len(self._states) - 1

    def questions(self) -> list[FieldRow]:
        return by_worth(self.mapping, self._states[0].mapping)

    def answer(self, rows: Sequence[MappingRow]) -> None:
        self.decide(with_answer(self.decisions, rows))

    def decide(self, decisions: tuple[MappingRow, ...]) -> None:
        """Nothing changes if they contradict the hints, or cannot be saved."""
        state = self._solved(decisions)
        self._save(self._lines(state))
        self._states.append(state)

    def undo(self) -> None:
        self._save(self._lines(self._states[-2]) if self.answers > 1 else self._original)
        self._states.pop()

    def for_saving(self) -> Mapping:
        return self._lines(self._states[-1])

    def proposals(self, pair: PathPair) -> list[Match]:
        """The rows that this pair has or would get, with their conversions and any doubt about those."""
        if present := [row for row in self.mapping.matches if ends(row) == pair]:
            return present
        alone = Mapping(self.mapping.header, (Match(source=pair[0], target=pair[1], status="confident"),))
        converted = propose_conversions(alone, *self.fields, similarity=word_similarity, codes=self._codes)
        return converted.matches

    def _lines(self, state: _State) -> Mapping:
        return with_earlier_lines(state.mapping, open_rows(self._original))

    def _solved(self, decisions: tuple[MappingRow, ...]) -> _State:
        return _State(decisions, self._solve(Mapping(self._original.header, decisions)))
