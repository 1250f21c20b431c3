"""The type constraint. It is hard only where no conversion can bridge; other differences are evidence."""

import numpy as np

from ari_cli.schema.fields import own_types
from ari_cli.schema.tree import FieldTree
from ari_cli.support.arrays import Flags, Indexes


def incompatible(sources: FieldTree, targets: FieldTree, pairs: Indexes) -> Flags:
    """Which pairs join a boolean to an object."""
    source, target = pairs.T
    barred = np.zeros(len(pairs), dtype=bool)
    for source_type, target_type in ("boolean", "object"), ("object", "boolean"):
        barred |= _only(sources, source_type)[source] & _only(targets, target_type)[target]
    return barred


def _only(fields: FieldTree, json_type: str) -> Flags:
    return np.array([own_types(field) == {json_type} for field in fields], dtype=bool)
