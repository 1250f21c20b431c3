"""Memory: the pairs that people accepted in earlier mappings."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from ari_cli.artifacts.common import PathPair
from ari_cli.artifacts.folders import mappings_in
from ari_cli.artifacts.mapping import read_mapping
from ari_cli.support.errors import Warn
from ari_cli.support.files import FileName, display_name


def read_memory(names: Sequence[FileName], warn: Warn) -> list[tuple[PathPair, ...]]:
    """The accepted pairs of each mapping. Neither the order of the files nor a second copy counts."""
    remembered = set()
    for name in names:
        if not (found := set(filter(None, _accepted(name)))):
            warn(f"{display_name(name)}: holds no accepted match to remember; review it first")
        remembered |= found
    return sorted(remembered)


def _accepted(name: FileName) -> Iterator[tuple[PathPair, ...]]:
    for file in mappings_in(name) if Path(name).is_dir() else [name]:
        matches = read_mapping(file).matches
        yield tuple(sorted({(row.source, row.target) for row in matches if row.status == "accepted"}))
