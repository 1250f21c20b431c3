"""The model file: passes that add up to a pair's score, pairwise weights, penalties and calibration."""

import hashlib
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

from ari_cli.artifacts.jsonl import End, Header, Row, read_artifact, write_rows
from ari_cli.artifacts.scores import Calibration, Penalties
from ari_cli.support.errors import AriError
from ari_cli.support.files import FileName, display_name

# first: each pair alone. second: with the first pass's view of its neighbours. memory: with earlier mappings.
# advice: with what a language model says.
Stage = Literal["first", "second", "memory", "advice"]
Weights = dict[str, list[list[float]]]

# What a potentials row reads unless it says otherwise. Stored models depend on these, so they never change.
DEFAULT_NODE_COLUMNS = (
    "lexical.best_words",
    "lexical.path_ratio",
    "embedding.label_cosine",
    "embedding.whole_cosine",
    "embedding.context_cosine",
    "ontology.same_type",
    "structural.containers",
)
DEFAULT_RELATIONS = (
    "parent",
    "grandparent",
    "siblings",
    "same_order",
    "reversed_order",
    "top_level",
    "first_word_both",
    "first_word_one",
    "last_word_both",
    "last_word_one",
    "concept_both",
    "concept_one",
)


class ModelHeader(Header, frozen=True):
    artifact: Literal["model"]
    feature_set: str  # of the features that it learned from; it scores others too
    encoder: str  # digest
    # Weights on how alike two schemas are as a whole. One sum is added to every score, one to its confidence.
    offset: dict[str, float] = {}  # noqa: RUF012 - pydantic copies defaults
    assurance: dict[str, float] = {}  # noqa: RUF012
    penalties: Penalties = Penalties()
    calibration: Calibration = Calibration()
    checksum: str = ""  # of the rows below


class TreesRow(Row, frozen=True):
    kind: Literal["trees"] = "trees"
    stage: Stage
    columns: tuple[str, ...]
    bias: float = 0.0
    text: str  # LightGBM's own format


class NetworkRow(Row, frozen=True):
    kind: Literal["network"] = "network"
    stage: Stage
    columns: tuple[str, ...]
    bias: float = 0.0
    weights: Weights


class PotentialsRow(Row, frozen=True):
    kind: Literal["potentials"] = "potentials"
    model: Literal["crf", "cross-encoder", "gnn"]
    columns: tuple[str, ...] = DEFAULT_NODE_COLUMNS  # what it reads of each candidate, after its score
    relations: tuple[str, ...] = DEFAULT_RELATIONS  # what it reads of each edge
    weights: Weights


PassRow = TreesRow | NetworkRow
ROW_KINDS: dict[str, type[Row]] = {"trees": TreesRow, "network": NetworkRow, "potentials": PotentialsRow}


@dataclass(frozen=True)
class Model:
    header: ModelHeader
    passes: tuple[PassRow, ...]
    potentials: PotentialsRow | None = None

    @property
    def rows(self) -> tuple[Row, ...]:
        return self.passes if self.potentials is None else (*self.passes, self.potentials)

    @cached_property
    def checksum(self) -> str:
        return _digest(self.rows)

    @cached_property
    def digest(self) -> str:
        return _digest([self.header.model_copy(update={"checksum": self.checksum})])


def _digest(rows: Iterable[Row]) -> str:
    return hashlib.sha256("".join(row.line() for row in rows).encode()).hexdigest()[:16]


def read_model(file: FileName) -> Model:
    header, placed = read_artifact(file, "model", ModelHeader, ROW_KINDS)
    rows = [row for _, row in placed]
    model = Model(
        header,
        tuple(row for row in rows if isinstance(row, PassRow)),
        next((row for row in rows if isinstance(row, PotentialsRow)), None),
    )
    # LightGBM ends the process on a damaged model, so it must never see one.
    if model.checksum != header.checksum:
        raise AriError(f"{display_name(file)}: its weights are damaged; restore it, or run `ari train` again")
    return model


def write_model(model: Model, file: FileName | None) -> None:
    write_rows([model.header.model_copy(update={"checksum": model.checksum}), *model.rows, End()], file)
