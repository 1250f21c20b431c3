"""Finding the mappings in a folder, among records, manifests and other artifacts."""

import os
import re
from collections.abc import Iterator
from pathlib import Path

from ari_cli.support.errors import AriError
from ari_cli.support.files import STANDARD_STREAM, FileName, open_input

_SUFFIXES = (".jsonl", ".ndjson")
_HEAD_BYTES = 1 << 16
_ARTIFACT = re.compile(rb'"artifact"\s*:\s*"(\w+)"')
_OTHER_ROW = re.compile(rb'"kind"\s*:\s*"(?!match"|unmatched"|rejected")')
_ROW = re.compile(rb'"(?:source|target)"\s*:\s*"\$[.\[]|"pair"\s*:\s*\[\s*"\$')


def _head(file: FileName) -> bytes:
    if file == STANDARD_STREAM or not os.path.isfile(file):  # noqa: PTH113 - Path raises on an impossible name
        return b""
    with open_input(file) as stream:
        return stream.read(_HEAD_BYTES).replace(b"\0", b"")  # one saved as UTF-16 is damaged, not foreign


def artifact_of(file: FileName) -> str | None:
    header = _ARTIFACT.search(_head(file))
    return header[1].decode() if header else None


def holds_mapping(file: FileName, *, needs_header: bool = False) -> bool:
    """By its opening, so that a damaged mapping is still known as one."""
    if header := _ARTIFACT.search(head := _head(file)):
        return header[1] == b"mapping"
    is_other_file = _OTHER_ROW.search(head.lstrip().partition(b"\n")[0])
    return not (needs_header or is_other_file) and _ROW.search(head) is not None


def refuse_replacing_mapping(output: FileName | None) -> None:
    if output is not None and holds_mapping(output):
        raise AriError(f"{output}: is a mapping, and may hold decisions; write to another file")


def mappings_in(folder: FileName, *, needs_header: bool = False) -> Iterator[Path]:
    """At any depth, in a fixed order, and not in hidden folders."""
    for parent, folders, names in os.walk(folder):
        folders[:] = sorted(name for name in folders if not name.startswith(".") and name != "node_modules")
        for file in (Path(parent, name) for name in sorted(names) if name.lower().endswith(_SUFFIXES)):
            if holds_mapping(file, needs_header=needs_header):
                yield file
