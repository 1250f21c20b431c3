"""What a batch reports about each pair."""

from collections import Counter
from typing import Literal, Self

from ari_cli.artifacts.jsonl import Row
from ari_cli.artifacts.mapping import Mapping

PairStatus = Literal["mapped", "unchanged", "failed"]


class PairSummary(Row, frozen=True):
    """The counts are of matches, in the mapping as it now stands."""

    kind: Literal["pair"] = "pair"
    id: str
    status: PairStatus
    matches: int | None = None
    confident: int | None = None
    needs_review: int | None = None
    accepted: int | None = None
    optimal: bool | None = None
    error: str | None = None
    warnings: tuple[str, ...] = ()

    @classmethod
    def of(cls, name: str, status: PairStatus, mapping: Mapping, warnings: tuple[str, ...]) -> Self:
        counts = Counter(match.status for match in mapping.matches)
        return cls(
            id=name,
            status=status,
            matches=counts.total(),
            confident=counts["confident"],
            needs_review=counts["needs-review"],
            accepted=counts["accepted"],
            optimal=mapping.header.solver.optimal if mapping.header.solver else None,
            warnings=warnings,
        )
