"""The mappings whose decisions a run keeps, or remembers."""

import os
from collections.abc import Iterator, Sequence
from pathlib import Path

from ari_cli.artifacts.common import PathPair
from ari_cli.artifacts.folders import holds_mapping, mappings_in
from ari_cli.artifacts.mapping import Mapping, read_carrying_rows, read_mapping
from ari_cli.artifacts.mapping_rows import Computed, Match, pairs_in
from ari_cli.support.errors import AriError, Warn
from ari_cli.support.files import FileName, display_name


def read_kept(keep: FileName | None) -> Mapping | None:
    return None if keep is None else read_mapping(keep)


def read_replaced(output: FileName | None, keep: FileName | None = None) -> Mapping | None:
    """The mapping that `output` holds, unless `--keep` names that very file."""
    if output is None or not holds_mapping(output):
        return None
    if keep is not None and os.path.realpath(keep) == os.path.realpath(output):
        return None
    try:
        return read_mapping(output)
    except AriError as error:
        raise AriError(f"{error} ({output} may hold decisions, so it was not written over)") from None


def read_memory(names: Sequence[FileName], warn: Warn) -> list[tuple[PathPair, ...]]:
    """The accepted pairs of each mapping. Neither the order of the files nor a second copy counts."""
    remembered = set()
    for name in names:
        if not (found := set(filter(None, _accepted_pairs(name)))):
            warn(f"{display_name(name)}: holds no accepted match to remember; review it first")
        remembered |= found
    return sorted(remembered)


def _accepted_pairs(name: FileName) -> Iterator[tuple[PathPair, ...]]:
    files = mappings_in(name) if Path(name).is_dir() else [name]
    for file in files:
        rows = (row for row in read_carrying_rows(file).rows if isinstance(row, Match | Computed))
        yield tuple(sorted({pair for row in rows if row.status == "accepted" for pair in pairs_in(row)}))
