"""What the examples have shown, as `featurize` hands it on. It holds rows and paths, and no record."""

from ari_cli.artifacts.common import PathPair
from ari_cli.artifacts.jsonl import Record
from ari_cli.artifacts.mapping_rows import Computed, Match, Unmatched

OfferedRow = Match | Computed | Unmatched

SURE = 40.0  # a weight that outdoes all that names can say against a pair
BY_NAME = 2.0  # that of a copy which a constant explains as well


class Offer(Record, frozen=True):
    """A row that reproduces examples. Of the offers for one target, the solver chooses one."""

    row: OfferedRow
    pair: PathPair | None = None  # the fields that stand for it in the solver; a constant has none
    weight: float = 0.0  # what it adds to that pair's score

    @property
    def is_strong(self) -> bool:
        """Whether its pair counts whatever the names say."""
        return self.weight > BY_NAME


class ExampleEvidence(Record, frozen=True):
    offers: tuple[Offer, ...] = ()  # those of one target stand together, the best first
    unexplained: tuple[Unmatched, ...] = ()
    # The fields in which some example has a value.
    shown_sources: tuple[str, ...] = ()
    shown_targets: tuple[str, ...] = ()

    @property
    def pairs(self) -> list[PathPair]:
        return [offer.pair for offer in self.offers if offer.pair]
