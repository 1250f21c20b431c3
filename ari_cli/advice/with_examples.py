"""A consultation with examples: it asks about what they leave unexplained, and keeps what reproduces them."""

from collections.abc import Collection, Mapping

from ari_cli.advice.answers import AnsweredRows
from ari_cli.advice.consultation import Consultation
from ari_cli.advice.listing import Listing
from ari_cli.advice.options import MOST_FIELDS
from ari_cli.advice.questions import Question, Questioner
from ari_cli.advice.verifier import Verifier
from ari_cli.artifacts.advice import Advice
from ari_cli.artifacts.advice_rows import Advised
from ari_cli.examples.replay import Outcome, outside_lists
from ari_cli.mapping.advised_pairs import declared_path
from ari_cli.mapping.decisions import Subject
from ari_cli.schema.fields import Side


class ConsultationWithExamples(Consultation):
    """A target whose row fails is asked about again, up to `rounds` times in all."""

    def __init__(
        self,
        earlier: Advice,
        listings: Mapping[Side, Listing],
        questioner: Questioner,
        decided: Collection[Subject],
        verifier: Verifier,
        rounds: int,
    ) -> None:
        super().__init__(earlier, listings, questioner, decided)
        self._verifier, self._rounds = verifier, rounds
        if self._pending("source"):  # a new source may fill a target that had none
            filled = {outside_lists(row.target) for row in self._rows}
            self._asked = {
                key: row
                for key, row in self._asked.items()
                if row.side == "target" and outside_lists(row.path) in filled
            }

    def questions(self, most: int = MOST_FIELDS) -> list[Question]:
        """A list is asked about as a whole, since it may have to be built in another way."""
        complaints = self._complaints()
        fresh = [path for path in self._verifier.unproven() if not self._tries(path)]
        again = [path for path in complaints if self._tries(path) < self._rounds]
        places = {outside_lists(path) for path in (*fresh, *again) if ("target", path) not in self._decided}
        inside = {field.path for path in again for field in self._targets.descendants(path)}
        positions = [
            position
            for position, field in enumerate(self._targets)
            if (outside_lists(field.path) in places or field.path in inside)
            and ("target", field.path) not in self._decided
        ]
        return list(self._questioner.questions("target", positions, most, complaints))

    def _add(self, question: Question, answer: AnsweredRows) -> None:
        """A row that reproduces most of the examples is kept until there is a better one."""
        kept = self._holding(answer.rows)
        earlier = [old for old in self._holding(self._rows) if not any(_overlap(old, new) for new in kept)]
        self._rows = [*earlier, *kept]
        self.dropped.failing += len(answer.rows) - len(kept)

        failed: dict[str, list[Advised]] = {path: [] for path in question.paths}
        for row in answer.rows:
            of_target = failed.setdefault(declared_path(self._targets, row.target), [])
            if row not in kept:
                of_target.append(row.model_copy(update={"reason": None}))
        errors = {target: error for target, error in answer.invalid if target in self._targets.positions}
        self._record("source", (field.path for field in self._sources))
        for path in failed.keys() | errors.keys():
            self._count_try(path, tuple(failed.get(path, ())), errors.get(path))

    def _holding(self, rows: list[Advised]) -> list[Advised]:
        outcomes = self._verifier.outcomes(rows)
        return [row for row, outcome in zip(rows, outcomes, strict=True) if _holds(outcome)]

    def _count_try(self, target: str, failed: tuple[Advised, ...], error: str | None) -> None:
        self._record("target", [target])
        changes = {"tries": self._tries(target) + 1, "failed": failed, "error": error}
        self._asked["target", target] = self._asked["target", target].model_copy(update=changes)

    def _complaints(self) -> dict[str, str]:
        """By target. Examples may have been added since a row was kept, so all rows are run again."""
        asked = [row for row in self._asked.values() if row.side == "target"]
        failed = (row.spelled_as_in(self._sources, self._targets) for each in asked for row in each.failed)
        rows = [*self._rows, *filter(None, failed)]
        complaints = {
            each.path: f"Your row for it was not valid: {each.error}" for each in asked if each.error
        }
        for row, outcome in zip(rows, self._verifier.outcomes(rows), strict=True):
            if outcome is None or outcome.failures:
                complaints[declared_path(self._targets, row.target)] = self._verifier.complaint(row, outcome)
        return complaints

    def _tries(self, target: str) -> int:
        asked = self._asked.get(("target", target))
        return asked.tries if asked else 0


def _holds(outcome: Outcome | None) -> bool:
    """Also where no example has a value for it."""
    return outcome is not None and (not outcome.failures or outcome.reproduced > len(outcome.failures))


def _overlap(one: Advised, other: Advised) -> bool:
    """Whether the place of one lies within that of the other."""
    shorter, longer = sorted((outside_lists(one.target), outside_lists(other.target)), key=len)
    return longer[: len(shorter)] == shorter
