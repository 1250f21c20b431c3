"""One row of advice, and all of one adviser's as the stages hand them on."""

from typing import Annotated, Literal, Self

import pydantic

from ari_cli.artifacts.common import PathPair
from ari_cli.artifacts.conversions import Conversion, JsonValue, optional_value
from ari_cli.artifacts.jsonl import Record, Row
from ari_cli.artifacts.mapping_rows import Computed, Match, Unmatched
from ari_cli.schema.tree import FieldTree
from ari_cli.support.errors import AriError
from ari_cli.values.absence import ABSENT


class Advised(Row, frozen=True, extra="ignore", populate_by_name=True):
    """A match, a computed row or a constant. It has no status, since advice decides nothing."""

    kind: Literal["advised"] = "advised"
    source: str | None = None
    target: str
    inputs: dict[str, str] = pydantic.Field(default={}, validation_alias="from", serialization_alias="from")
    compute: str | None = None
    convert: Conversion | None = None
    constant: JsonValue = optional_value()
    confidence: Annotated[float, pydantic.Field(ge=0, le=1)] = 0.8
    reason: str | None = None

    @pydantic.model_validator(mode="after")
    def _is_one_kind_of_row(self) -> Self:
        given = self.source is not None, self.compute is not None, self.constant is not ABSENT
        if sum(given) != 1:
            raise ValueError('a row of advice has exactly one of "source", "compute" and "constant"')
        if self.convert is not None and self.source is None:
            raise ValueError('"convert" needs a "source"')
        if self.inputs and self.compute is None:
            raise ValueError('"from" needs a "compute"')
        if self.convert is not None and self.convert.lookup_from is not None:
            raise ValueError('advice cannot name a file; write the table under "lookup"')
        if self.compute is not None:
            from ari_cli.compute.compiler import checked  # most advice has no use for it

            checked(self.compute, tuple(self.inputs))
        return self

    @property
    def is_firm(self) -> bool:
        """Whether its adviser takes it to be no less likely right than wrong."""
        return self.confidence >= 0.5

    @property
    def sources(self) -> list[str]:
        return [self.source] if self.source is not None else list(dict.fromkeys(self.inputs.values()))

    @property
    def pairs(self) -> list[PathPair]:
        return [(source, self.target) for source in self.sources]

    def as_proposal(self) -> Match | Computed | Unmatched:
        if self.source is not None:
            return Match(source=self.source, target=self.target, convert=self.convert, status="needs-review")
        if self.compute is not None:
            return Computed(
                target=self.target, inputs=self.inputs, compute=self.compute, status="needs-review"
            )
        return Unmatched(source=None, target=self.target, constant=self.constant, status="needs-review")

    def spelled_as_in(self, sources: FieldTree, targets: FieldTree) -> Self | None:
        """None if it names a field that the schemas lack."""
        spelled = {path: _spelled(path, sources) for path in self.sources}
        target = _spelled(self.target, targets)
        if target is None or None in spelled.values():
            return None
        source = None if self.source is None else spelled[self.source]
        inputs = {name: spelled[path] for name, path in self.inputs.items()}
        return self.model_copy(update={"source": source, "target": target, "inputs": inputs})


def _spelled(path: str, fields: FieldTree) -> str | None:
    try:
        return None if fields.find(path) is None else fields.spelled(path)
    except AriError:  # no path at all
        return None


class Opinion(Record, frozen=True):
    """What one adviser says of the present schemas. Its reasons may quote records, so they stay behind."""

    rows: tuple[Advised, ...] = ()
    # It was not asked about these, so its silence on them means nothing.
    unasked_sources: tuple[str, ...] = ()
    unasked_targets: tuple[str, ...] = ()

    @property
    def pairs(self) -> list[PathPair]:
        return [pair for row in self.rows for pair in row.pairs]
