"""What each mapping in the output folder was made from, so that a second run can leave it alone."""

import json
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from ari_cli.support.files import open_output

JOURNAL_NAME = ".ari-batch"


class Journal:
    """Lines of [id, fingerprint]. The last for an id counts, and a lost one only costs a rerun."""

    def __init__(self, fingerprints: dict[str, str], stream: BinaryIO) -> None:
        self.fingerprints, self._stream = fingerprints, stream

    def record(self, name: str, fingerprint: str) -> None:
        self.fingerprints[name] = fingerprint
        self._stream.write(_line(name, fingerprint))


@contextmanager
def open_journal(folder: Path) -> Iterator[Journal]:
    file = folder / JOURNAL_NAME
    fingerprints: dict[str, str] = {}
    content = file.read_bytes() if file.is_file() else b""
    for line in content.splitlines():
        with suppress(ValueError, TypeError):
            name, fingerprint = json.loads(line)
            fingerprints[str(name)] = fingerprint
    _rewrite(file, fingerprints)  # a killed run may have left half a line
    with file.open("ab", buffering=0) as stream:
        yield Journal(fingerprints, stream)
    _rewrite(file, fingerprints)


def _rewrite(file: Path, fingerprints: dict[str, str]) -> None:
    """Sorted, so that its bytes do not depend on which pair finished first."""
    with open_output(file) as stream:
        stream.writelines(_line(name, fingerprints[name]) for name in sorted(fingerprints))


def _line(name: str, fingerprint: str) -> bytes:
    return json.dumps([name, fingerprint]).encode() + b"\n"
