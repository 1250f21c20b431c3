"""What a writer of records provides."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass
from typing import Any, BinaryIO, Literal

from ari_cli.schema.paths import Step, child_path
from ari_cli.schema.tree import FieldTree
from ari_cli.values.scalars import Rejection

Formulas = Literal["reject", "keep", "escape"]
WriteBatch = Callable[[Any], None]


@dataclass(frozen=True)
class Output:
    """A file of records to write. It is sent to worker processes, so it holds only data."""

    name: str  # for messages
    suffix: str  # without that of a compression
    fields: FieldTree  # of the target schema
    document: dict[str, Any]  # the target schema, standalone
    schema_name: str = ""
    formulas: Formulas = "reject"
    original: Any = None  # the target schema in its own language, where a writer validates against that
    unfilled: frozenset[str] = frozenset()  # the paths of the outermost target fields that no row writes into


class RecordWriter(ABC):
    """Each process has its own. Workers `encode` and `pack`; the main process alone calls `open`."""

    def __init__(self, output: Output) -> None:
        """Raises AriError if the format cannot hold the target schema at all."""
        self.output = output

    @abstractmethod
    def encode(self, record: Any) -> Any:
        """Takes a valid record, with Decimals for fractions. Raises Rejection if it cannot be held."""

    def pack(self, encoded: list[Any]) -> Any:
        """One batch, which may be empty, as something that can be pickled."""
        return encoded

    def pack_all(self, records: Sequence[Any]) -> Any:
        """Both steps for a whole batch. Raises Rejection if any record cannot be held."""
        return self.pack(list(map(self.encode, records)))

    @abstractmethod
    def open(self, stream: BinaryIO) -> AbstractContextManager[WriteBatch]:
        """Leaving the context completes the file. The stream may be a pipe, and is not ours to close."""


def rejection_below(step: Step, rejection: Rejection) -> Rejection:
    """Inside a writer, the path of a Rejection starts at the value in hand, and grows on its way up."""
    return Rejection(rejection.reason, child_path("", step) + rejection.path)
