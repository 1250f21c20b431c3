"""The mappings whose decisions a run keeps."""

import os

from ari_cli.artifacts.folders import holds_mapping
from ari_cli.artifacts.mapping import Mapping, read_mapping
from ari_cli.support.errors import AriError
from ari_cli.support.files import FileName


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
