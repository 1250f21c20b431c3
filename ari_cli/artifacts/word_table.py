"""The encoder file: a table of word vectors, one signed byte a dimension."""

import binascii
import hashlib
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

import msgspec
import numpy as np
from numpy.typing import NDArray

from ari_cli.artifacts.jsonl import VERSIONS, End, Header, Row, read_artifact, write_rows
from ari_cli.support.errors import AriError
from ari_cli.support.files import FileName

_TOKENS_A_ROW = 2048


class EncoderHeader(Header, frozen=True):
    artifact: Literal["encoder"]
    dimensions: int
    origin: str


class Tokens(Row, frozen=True):
    kind: Literal["tokens"] = "tokens"
    tokens: list[str]  # `##` marks the continuation of a word
    weights: list[float]  # how much each counts in a phrase
    costs: list[float]  # minus the log of its frequency
    vectors: str  # base64 of int8; only their direction counts


@dataclass(frozen=True)
class WordTable:
    origin: str
    tokens: list[str]
    weights: NDArray[np.float32]
    costs: list[float]
    vectors: NDArray[np.int8]

    @cached_property
    def digest(self) -> str:
        content = hashlib.sha256(self.vectors.data)
        content.update(self.weights.tobytes() + " ".join(self.tokens).encode())
        return content.hexdigest()[:16]


def read_word_table(file: FileName) -> WordTable:
    header, placed = read_artifact(file, "encoder", EncoderHeader, {"tokens": Tokens})
    tokens: list[str] = []
    weights: list[float] = []
    costs: list[float] = []
    content = bytearray()
    try:
        for _, row in placed:
            assert isinstance(row, Tokens)
            tokens += row.tokens
            weights += row.weights
            costs += row.costs
            content += msgspec.convert(row.vectors, bytes)  # several times as quick as binascii
        vectors = np.frombuffer(content, np.int8).reshape(len(tokens), header.dimensions)
        if not 0 < len(tokens) == len(weights) == len(costs):
            raise ValueError
    except ValueError:
        raise AriError(f"{file}: its vectors do not fit its tokens; run `ari train-encoder` again") from None
    return WordTable(header.origin, tokens, np.array(weights, np.float32), costs, vectors)


def write_word_table(table: WordTable, file: FileName | None) -> None:
    header = EncoderHeader(
        artifact="encoder",
        version=VERSIONS["encoder"],
        dimensions=table.vectors.shape[1],
        origin=table.origin,
    )
    parts = [slice(start, start + _TOKENS_A_ROW) for start in range(0, len(table.tokens), _TOKENS_A_ROW)]
    rows = [
        Tokens(
            tokens=table.tokens[part],
            weights=[round(weight, 3) for weight in table.weights[part].tolist()],
            costs=[round(cost, 1) for cost in table.costs[part]],
            vectors=binascii.b2a_base64(table.vectors[part].tobytes(), newline=False).decode(),
        )
        for part in parts
    ]
    write_rows([header, *rows, End()], file)
