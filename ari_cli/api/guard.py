"""May this be written? Every function that takes an output asks here.

No output replaces an input, and only a mapping replaces a mapping.
"""

import os
import stat
import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, BinaryIO, TextIO

from ari_cli.artifacts.folders import artifact_of, holds_mapping
from ari_cli.support.errors import AriError
from ari_cli.support.files import STANDARD_STREAM, FileName, open_output

if TYPE_CHECKING:
    from ari_cli.artifacts.common import Inputs
    from ari_cli.artifacts.mapping import MappingHeader
    from ari_cli.schema.cache import SchemaCache
    from ari_cli.schema.reader import Schema

# No `$ref` leads to such a file, so replacing one is no reason to read the schemas.
_NO_SCHEMA_SUFFIXES = ".jsonl", ".ndjson", ".csv", ".tsv", ".html", ".xml", ".jq", ".jsonata"

_Identity = tuple[int, int]  # device and inode, which links and spellings share


class UnsafeOutput(AriError):
    """Writing this output would destroy something."""


class OutputGuard:
    """Make it before the work, tell it of inputs as they become known, and `confirm` just before writing.

    An output of None is not written, and `-` is standard output. Each method may raise UnsafeOutput.
    """

    def __init__(
        self, *outputs: FileName | None, reads: Iterable[FileName | None] = (), writes_mapping: bool = False
    ) -> None:
        self._outputs = [output for output in outputs if output is not None]
        self._writes_mapping = writes_mapping
        self._existing = {
            found: output for output in self._outputs if (found := _identity(output, sys.stdout))
        }
        self._refuse_sharing()
        self.protect(*reads)
        self._refuse_mappings()

    @cached_property
    def schemas(self) -> "SchemaCache[Schema]":
        """Read the run's schemas through this, and `confirm` protects every file that they refer to."""
        from ari_cli.schema.cache import schema_cache

        return schema_cache()

    def protect(self, *inputs: FileName | None) -> None:
        if not self._existing:
            return
        for name in filter(None, inputs):
            for file in _without_fragment(name):
                if (found := _identity(file, sys.stdin)) in self._existing:
                    raise _is_an_input(self._existing[found])

    def protect_whole(self, *inputs: FileName | None) -> None:
        """Also all within those that are folders, such as a corpus, but for what ari itself has put there."""
        self.protect(*inputs)
        folders = [Path(name).resolve() for name in inputs if name and os.path.isdir(name)]  # noqa: PTH112
        for output in self._replaced_files():
            is_inside = any(output.resolve().is_relative_to(folder) for folder in folders)
            if is_inside and artifact_of(output) is None:
                raise _is_an_input(output)

    def protect_named(self, inputs: "Inputs") -> None:
        """The files that options or a header name. Enough when the run reads both schemas by `schemas`."""
        self.protect(inputs.source_schema, inputs.target_schema, inputs.source_samples, inputs.target_samples)
        self.protect(inputs.hints, *inputs.memory, *inputs.examples, *inputs.advice)
        self.protect_whole(inputs.encoder)

    def protect_origins(self, inputs: "Inputs", model_digest: str | None = None) -> None:
        """All that an artifact was made from, which this run may not read but a later one will."""
        self.protect_named(inputs)
        for output in self._replaced_files():
            artifact = artifact_of(output)
            if artifact == "model" and model_digest and _digest_of_model(output) == model_digest:
                raise _is_an_input(output)
            if artifact is None and output.suffix.lower() not in _NO_SCHEMA_SUFFIXES:
                self._protect_referenced(inputs)

    def protect_header(
        self,
        header: "MappingHeader",
        source: FileName | None = None,
        target: FileName | None = None,
        ref_dirs: Sequence[FileName] = (),
    ) -> None:
        """What a mapping was made from, and the schemas and folders that options give in its place."""
        if not self._existing:
            return
        self.protect(*header.tables)
        header = header.model_copy(update={"ref_dirs": (*ref_dirs, *header.ref_dirs)})
        self.protect_origins(header, header.model)
        if source or target:
            self.protect_origins(header.model_copy(update={"source_schema": source, "target_schema": target}))

    def confirm(self) -> None:
        """By now the references are known, and a mapping may have appeared."""
        if "schemas" in vars(self):
            self.protect(*self.schemas.files)
        self._refuse_mappings()

    @contextmanager
    def open(self, output: FileName) -> Iterator[BinaryIO]:
        self.confirm()
        with open_output(output) as stream:
            yield stream
            self._refuse_mappings()  # writing records can take hours

    def write(self, output: FileName | None, texts: Iterable[str]) -> None:
        if output is not None:
            with self.open(output) as stream:
                stream.writelines(text.encode() for text in texts)

    def _replaced_files(self) -> list[Path]:
        files = (Path(output) for output in self._existing.values() if output != STANDARD_STREAM)
        return [file for file in files if file.stat().st_size]

    def _protect_referenced(self, inputs: "Inputs") -> None:
        for argument in filter(None, (inputs.source_schema, inputs.target_schema)):
            # Not a pipe, which can be read only once.
            if any(map(os.path.isfile, _without_fragment(argument))):
                with suppress(AriError):  # a command that needs this schema will say what is wrong with it
                    self.schemas.read(argument, **inputs.reading())
        self.protect(*self.schemas.files)

    def _refuse_mappings(self) -> None:
        if self._writes_mapping:
            return
        for output in self._outputs:
            if holds_mapping(output):
                raise UnsafeOutput(f"{output}: is a mapping, and may hold decisions; write to another file")

    def _refuse_sharing(self) -> None:
        places = set()
        for output in self._outputs:
            place = _identity(output, sys.stdout) or os.path.realpath(output)
            if place in places and os.fspath(output) != os.devnull:
                raise UnsafeOutput(f"{_name_of(output)}: cannot hold two outputs; give each its own file")
            places.add(place)


def _is_an_input(output: FileName) -> UnsafeOutput:
    return UnsafeOutput(f"{_name_of(output)}: is also an input; write to another file")


def _name_of(output: FileName) -> str:
    return "standard output" if output == STANDARD_STREAM else os.fspath(output)


def _without_fragment(name: FileName) -> list[str]:
    """The files that FILE#fragment may mean, since a file's own name may hold a #."""
    text = os.fspath(name)
    cuts = [index for index, character in enumerate(text) if character == "#"]
    return [text, *(text[:cut] for cut in cuts)]


def _identity(file: FileName, standard_stream: TextIO) -> _Identity | None:
    """Which regular file this is, also when the shell opened it."""
    with suppress(OSError, ValueError, AttributeError):
        status = os.fstat(standard_stream.fileno()) if file == STANDARD_STREAM else Path(file).stat()
        if stat.S_ISREG(status.st_mode):
            return status.st_dev, status.st_ino
    return None


def _digest_of_model(file: Path) -> str | None:
    from ari_cli.artifacts.model import read_model

    with suppress(AriError):
        return read_model(file).digest
    return None
