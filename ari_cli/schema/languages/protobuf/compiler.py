"""Running protoc on copies of a file and its imports, so that it can read nothing else."""

import os
import re
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

import grpc_tools
from google.protobuf.descriptor_pb2 import (
    FileDescriptorProto,
    FileDescriptorSet,
)

from ari_cli.records.utf8 import decoded, printable
from ari_cli.schema.languages.json_schema.documents import MAX_FILE_BYTES
from ari_cli.schema.languages.json_schema.reachable_files import Neighbourhood
from ari_cli.schema.languages.protobuf.outline import Outline
from ari_cli.schema.languages.protocol import SchemaFile
from ari_cli.support.errors import AriError
from ari_cli.support.files import open_input, refuse_binary, relative_name

_BUNDLED = Path(grpc_tools.__file__).parent / "_proto"  # the well-known types
_MOST_FILES = 2000
_COMPLAINT = re.compile(
    r"^(?P<number>\d+)\.proto:(?P<line>\d+):\d+: (?!warning)(?P<cause>.*?)\.?$", re.MULTILINE
)


class Compiled(NamedTuple):
    files: list[FileDescriptorProto]  # the named one comes last
    imports: list[Path]


class _Source(NamedTuple):
    name: str  # for messages
    path: Path | None
    outline: Outline


def compiled(file: SchemaFile) -> Compiled:
    copies = _Copies(file)
    with TemporaryDirectory() as folder:
        for name, text in copies.texts():
            Path(folder, name).write_text(text, "utf-8")
        options = ["-I.", "--include_imports", "--include_source_info", "--descriptor_set_out=set"]
        command = [sys.executable, "-m", "grpc_tools.protoc", *options, "0.proto"]
        done = subprocess.run(command, cwd=folder, capture_output=True, check=False)
        if done.returncode:
            raise copies.refusal(done.stderr.decode(errors="replace"))
        descriptors = FileDescriptorSet.FromString(Path(folder, "set").read_bytes())
    return Compiled(list(descriptors.file), [source.path for source in copies.sources if source.path])


class _Copies:
    """Each is named by its number."""

    def __init__(self, file: SchemaFile) -> None:
        self._file = file
        self._folder = file.path.parent if file.path else Path.cwd()
        self._neighbourhood = Neighbourhood(self._folder, file.ref_dirs)
        self._numbers = {file.path: 0}
        self._missing: dict[str, None] = {}
        self.sources = [_Source(file.name, file.path, _outline(file.content, file.name))]

    def texts(self) -> Iterator[tuple[str, str]]:
        for number, source in enumerate(self.sources):  # which grows
            new_names = {}
            for name, _, _ in source.outline.imports:
                if name.startswith("google/protobuf/") and ".." not in name and _is_file(_BUNDLED / name):
                    new_names[name] = name
                elif path := self._found(name, source):
                    new_names[name] = f"{self._number(path)}.proto"
                else:
                    self._missing[name] = None
            yield f"{number}.proto", source.outline.rewritten(new_names)

    def _found(self, name: str, importer: _Source) -> Path | None:
        """The import root is the nearest folder from which the name leads to a file."""
        folder = importer.path.parent if importer.path else self._folder
        roots = [
            *map(Path, self._file.ref_dirs),
            folder,
            *folder.parents,
            self._folder,
            *self._folder.parents,
        ]
        for root in roots:
            if (path := self._allowed(root / name)) and path != importer.path:
                return path
        # Files that were copied out of their folders.
        beside = self._allowed(folder / Path(name).name)
        if beside and beside != importer.path:
            package = _read(beside).outline.package
            return beside if name.startswith(package.replace(".", "/") + "/") else None
        return None

    def _allowed(self, path: Path) -> Path | None:
        if path.suffix != ".proto" or not _is_file(path):
            return None
        real = path.resolve()
        return real if self._neighbourhood.is_inside(real) or self._neighbourhood.is_near(real) else None

    def _number(self, path: Path) -> int:
        if path not in self._numbers:
            if len(self.sources) >= _MOST_FILES:
                raise AriError(
                    f"{self._file.name}: imports more than {_MOST_FILES:,} files; name a smaller one"
                )
            self._numbers[path] = len(self.sources)
            self.sources.append(_read(path))
        return self._numbers[path]

    def refusal(self, complaints: str) -> AriError:
        place, cause = self._file.name, complaints.strip().rpartition("\n")[2] or "protoc cannot compile it"
        if found := _COMPLAINT.search(complaints):
            place, cause = f"{self.sources[int(found['number'])].name}, line {found['line']}", found["cause"]
        cause = re.sub(r"\b(\d+)\.proto", lambda copy: self.sources[int(copy[1])].name, cause)
        advice = "correct it"
        if self._missing:
            advice += f", or pass --ref-dir with the import root of {', '.join(list(self._missing)[:5])}"
        return AriError(f"{place}: {cause}; {advice}")


def _is_file(path: Path) -> bool:
    return os.path.isfile(path)  # noqa: PTH113 - never raises


def _read(path: Path) -> _Source:
    name = relative_name(path)
    with open_input(path) as stream:
        return _Source(name, path, _outline(stream.read(MAX_FILE_BYTES + 1), name))


def _outline(content: bytes, name: str) -> Outline:
    """Like protoc, this lets a comment hold any bytes."""
    if len(content) > MAX_FILE_BYTES:
        raise AriError(f"{name}: is larger than {MAX_FILE_BYTES >> 20} MB; split it")
    refuse_binary(content, name)
    return Outline(printable(decoded(content)).removeprefix("\ufeff"))
