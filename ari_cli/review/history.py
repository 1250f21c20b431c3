"""A review in progress: the decisions so far, the proposals that follow from them, and what to ask next."""

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Protocol

from ari_cli.artifacts.common import PathPair
from ari_cli.artifacts.mapping import Mapping
from ari_cli.artifacts.mapping_rows import MappingRow, Match, Rejected, Same, StatusRow
from ari_cli.mapping.advised_pairs import AdvisedPairs
from ari_cli.mapping.decisions import ends, is_stale, path_on
from ari_cli.mapping.edits import with_earlier_lines
from ari_cli.mapping.elements import has_filter
from ari_cli.migration.propose.proposals import propose_conversions
from ari_cli.migration.suggest.code_tables import word_similarity
from ari_cli.review.answers import open_rows, with_accepted, with_answer
from ari_cli.review.list_rows import ListRows
from ari_cli.review.priorities import by_worth
from ari_cli.schema.slots import without_slots
from ari_cli.schema.tree import Trees

if TYPE_CHECKING:  # merely to accept rows needs no NumPy
    from ari_cli.artifacts.scores import Scores

Decisions = tuple[MappingRow, ...]
Save = Callable[[Mapping], None]


class Matcher(Protocol):
    @property
    def scores(self) -> "Scores": ...

    @property
    def rescores(self) -> bool:
        """Whether decisions change the scores. If not, accepting a proposal changes no other."""

    def solve(self, decided: Mapping) -> Mapping:
        """The decisions, with proposals for all other fields."""


def unsaved(mapping: Mapping) -> None:
    pass


class Review:
    """`save` gets the mapping after each change. If it or the solver refuses, nothing changes."""

    def __init__(
        self, mapping: Mapping, decisions: Decisions, matcher: Matcher, save: Save = unsaved
    ) -> None:
        self.fields: Trees = {
            "source": without_slots(matcher.scores.sources),
            "target": without_slots(matcher.scores.targets),
        }
        self._original, self._matcher, self._save = mapping, matcher, save
        self._history = [decisions]
        self._places = {
            ends(row): place
            for place, row in enumerate(mapping.rows)
            if has_filter(path_on(row, "target")) and not isinstance(row, Rejected)
        }
        self.mapping = self._solved(decisions)
        self._first = self.mapping

    @property
    def decisions(self) -> Decisions:
        return self._history[-1]

    @property
    def answers(self) -> int:
        return len(self._history) - 1

    @property
    def outdated(self) -> list[StatusRow]:
        """The open rows of the file that ari had stopped proposing before any answer was given."""
        proposed = set(map(ends, self._first.rows))
        return [row for row in open_rows(self._original) if ends(row) not in proposed]

    @property
    def scored_fields(self) -> Trees:
        """With the slots."""
        return {"source": self._matcher.scores.sources, "target": self._matcher.scores.targets}

    def answered(self) -> Mapping:
        """The rows that this review has decided."""
        earlier = set(map(id, self._history[0]))
        said = {ends(row) for row in self.decisions if id(row) not in earlier}
        return Mapping(self.mapping.header, tuple(row for row in self.mapping.rows if ends(row) in said))

    def urgent(self) -> list[StatusRow]:
        """The same row, the decisions that have gone stale, and the matches that an adviser disputes."""
        rows = open_rows(self.mapping)
        advice = self._matcher.scores.header.carried.advice
        disputed = []
        if advice:
            advised = AdvisedPairs(advice, self.mapping.rows, self.fields["source"], self.fields["target"])
            disputed = [row for row in rows if isinstance(row, Match) and advised.dispute(row)]
        same = [row for row in rows if isinstance(row, Same)]
        return [*same, *filter(is_stale, rows), *disputed]

    def questions(self) -> list[StatusRow]:
        return by_worth(self.mapping, self._first)

    def answer(self, rows: Sequence[MappingRow]) -> None:
        decisions = with_answer(self.decisions, rows)
        agreed = with_accepted(self.mapping, set(map(ends, rows)))
        standing = {ends(row): row for row in agreed.rows}
        if self._matcher.rescores or any(standing.get(ends(row)) != row for row in rows):
            self.decide(decisions)
        else:
            self._advance(decisions, agreed)

    def decide(self, decisions: Decisions) -> None:
        self._advance(decisions, self._solved(decisions))

    def undo(self) -> None:
        earlier = self._solved(self._history[-2])
        self._save(self.for_saving(earlier) if self.answers > 1 else self._original)
        self.mapping = earlier
        self._history.pop()

    def for_saving(self, mapping: Mapping) -> Mapping:
        """Proposals that still say the same keep their lines."""
        return with_earlier_lines(mapping, open_rows(self._original))

    def proposals(self, pair: PathPair, chosen_too: Sequence[PathPair] = ()) -> list[Match]:
        """The rows that this pair has or would get, with their conversions and any doubt about those."""
        if present := [row for row in self.mapping.matches if ends(row) == pair]:
            return present
        header, row = self.mapping.header, Match(source=pair[0], target=pair[1], status="confident")
        others = [Match(source=source, target=target, status="accepted") for source, target in chosen_too]
        # The rows of the lists around it tell which element it reads.
        around = ListRows(Mapping(header, (*self.mapping.matches, *others))).around(row)
        in_its_lists = Mapping(header, (row, *{ends(other): other for other in around}.values()))
        scores = self._matcher.scores
        codes = scores.header.carried.codes
        proposed = propose_conversions(
            in_its_lists,
            self.fields["source"],
            self.fields["target"],
            similarity=word_similarity,
            codes=codes,
        )
        return [match for match in proposed.matches if ends(match) == pair]

    def _advance(self, decisions: Decisions, mapping: Mapping) -> None:
        self._save(self.for_saving(mapping))
        self.mapping = mapping
        self._history.append(decisions)

    def _solved(self, decisions: Decisions) -> Mapping:
        """The order of the answers must not become that of the elements which filters build."""
        in_order = sorted(decisions, key=lambda row: self._places.get(ends(row), len(self._original.rows)))
        return self._matcher.solve(Mapping(self._original.header, tuple(in_order)))
