"""What a user may choose about the solve. Commands import this for their help, so it stays light."""

from dataclasses import dataclass
from math import inf
from typing import Literal, get_args

from ari_cli.support.errors import AriError

Hierarchy = Literal["anchored", "strict", "off"]
Cardinality = Literal["one-to-one", "one-to-many", "many-to-one", "many-to-many"]
SameChoice = Literal["auto", "always", "never"]


@dataclass(frozen=True)
class SolveOptions:
    hierarchy: Hierarchy = "anchored"
    cardinality: Cardinality = "one-to-one"
    time_limit: float | None = None  # seconds of search
    node_limit: int = 2000  # unlike the clock, it stops every run at the same place
    same: SameChoice = "auto"  # whether one row stands for all that the two schemas share

    def __post_init__(self) -> None:
        listed = {"hierarchy": Hierarchy, "cardinality": Cardinality, "same": SameChoice}
        for name, allowed in listed.items():
            choices = get_args(allowed)
            if getattr(self, name) not in choices:
                raise AriError(f"unknown {name} {getattr(self, name)!r}; use one of {', '.join(choices)}")
        if self.time_limit is not None and not 0 <= self.time_limit < inf:
            raise AriError(f"{self.time_limit} is no time limit; give --time-limit in seconds, as in 30")
        if self.node_limit < 0:
            raise AriError(f"{self.node_limit} is no node limit; give --node-limit a count, as in 5000")

    @property
    def fans_out(self) -> bool:
        """Whether one source may feed several targets."""
        return self.cardinality.endswith("many")

    @property
    def fans_in(self) -> bool:
        """Whether several sources may feed one target."""
        return self.cardinality.startswith("many")
