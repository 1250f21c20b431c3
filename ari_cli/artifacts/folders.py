"""Telling mappings from records, manifests and other artifacts, and finding those in a folder."""

import json
import os
import re
from collections.abc import Iterator
from difflib import get_close_matches
from pathlib import Path
from typing import Any

from ari_cli.support.files import STANDARD_STREAM, FileName, ascii_of, open_input

_SUFFIXES = (".jsonl", ".ndjson")
_HEAD_BYTES = 1 << 16
_LONGEST_LINE = 1 << 22
_ROW_KINDS = "match", "unmatched", "computed", "same", "rejected"
# What people write on a bare row. The last few are no keys of ours, but a row that has one is still work.
_OUR_KEYS = "source", "target", "status", "confidence", "convert", "constant", "note"
_ROW_KEYS = *_OUR_KEYS, "from", "tables", "compute", "comment", "reason", "why"
_PATH = re.compile(r"\$[.\[]")
_OBJECT_START = re.compile(r"^[ \t,\[]*(?=\{)", re.MULTILINE)
_TEXT_MEMBER = re.compile(r'"(kind|artifact|source|target)"\s*:\s*"([^"]*)"')


def artifact_of(file: FileName) -> str | None:
    """What the file's header says that it is."""
    return _artifact(_head(file))


def holds_mapping(file: FileName, *, needs_header: bool = False) -> bool:
    """By its opening, so that a damaged mapping is still known as one."""
    head = _head(file)
    if artifact := _artifact(head):
        return artifact == "mapping"
    if needs_header or ('"$' not in head and '"same"' not in head):
        return False
    return any(map(_is_mapping_row, _objects(head)))


def mappings_in(folder: FileName, *, needs_header: bool = False) -> Iterator[Path]:
    """At any depth, in a fixed order, and not in hidden folders."""
    for parent, folders, names in os.walk(folder):
        folders[:] = sorted(name for name in folders if not name.startswith(".") and name != "node_modules")
        for file in (Path(parent, name) for name in sorted(names) if name.lower().endswith(_SUFFIXES)):
            if holds_mapping(file, needs_header=needs_header):
                yield file


def _head(file: FileName) -> str:
    """The ASCII of the first lines, which is all that counts here, in whatever encoding they were saved."""
    if file == STANDARD_STREAM or not os.path.isfile(file):  # noqa: PTH113 - Path raises on an impossible name
        return ""
    with open_input(file) as stream:
        head = stream.read(_HEAD_BYTES) + stream.readline(_LONGEST_LINE)
    return ascii_of(head).replace("\r", "\n")


def _objects(head: str) -> Iterator[dict[str, Any]]:
    """Each object that starts a line. Of a broken one, the members that can be made out on that line."""
    decoder, position = json.JSONDecoder(), 0
    while start := _OBJECT_START.search(head, position):
        try:
            found, position = decoder.raw_decode(head, start.end())
        except (ValueError, RecursionError):
            line = head[start.end() :].partition("\n")[0]
            found, position = dict(reversed(_TEXT_MEMBER.findall(line))), start.end() + len(line)
        yield found


def _artifact(head: str) -> str | None:
    if '"artifact"' not in head:
        return None
    headers = (found for found in _objects(head) if found.get("kind") == "header" and "artifact" in found)
    return next((str(header["artifact"]) for header in headers), None)


def _is_mapping_row(found: dict[str, Any]) -> bool:
    """A record may have a "source" too, but hardly one that is a field path, and then not only our keys."""
    if found.get("kind") == "same":  # it names no field
        return found.keys() <= {"kind", "status", "note"}
    ends = (
        found["pair"] if isinstance(found.get("pair"), list) else [found.get("source"), found.get("target")]
    )
    if not any(isinstance(end, str) and _PATH.match(end) for end in ends):
        return False
    if "kind" in found:
        return found["kind"] in _ROW_KINDS
    if found.get("status") in ("accepted", "confident", "needs-review"):
        return True
    return all(get_close_matches(key, _ROW_KEYS, cutoff=0.8) for key in found)
