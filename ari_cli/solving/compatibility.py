"""The type constraint. It is hard only where no conversion can bridge; other differences are evidence."""

from collections.abc import Sequence

import numpy as np

from ari_cli.schema.fields import Field
from ari_cli.support.arrays import Flags, Indexes


def incompatible(sources: Sequence[Field], targets: Sequence[Field], pairs: Indexes) -> Flags:
    """Which pairs join a boolean to an object."""
    source, target = pairs.T
    barred = np.zeros(len(pairs), dtype=bool)
    for source_type, target_type in ("boolean", "object"), ("object", "boolean"):
        barred |= _only(sources, source_type)[source] & _only(targets, target_type)[target]
    return barred


def _only(fields: Sequence[Field], json_type: str) -> Flags:
    return np.array([set(field.types) - {"null"} == {json_type} for field in fields], dtype=bool)
