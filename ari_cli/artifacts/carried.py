"""What `featurize` hands through to `solve` for the rows of the mapping."""

from ari_cli.artifacts.conversions import CodeCrosswalk
from ari_cli.artifacts.jsonl import Record
from ari_cli.artifacts.mapping import MappingRow


class Carried(Record, frozen=True):
    """Paths name fields of the present schemas."""

    decisions: tuple[MappingRow, ...] = ()  # the solver obeys them, and they are written as they are
    proposals: tuple[MappingRow, ...] = ()  # earlier ones, whose lines stay while the answer is the same
    codes: tuple[CodeCrosswalk, ...] = ()
