"""An XML element with attributes is an object, and a plain value belongs with its text."""

import numpy as np

from ari_cli.features.schema_views import SchemaViews
from ari_cli.schema.fields import value_types
from ari_cli.schema.tree import TOP, FieldTree
from ari_cli.support.arrays import Indexes


def with_texts_for_holders(pairs: Indexes, source: SchemaViews, target: SchemaViews) -> Indexes:
    """`price` and `<price currency="EUR">` share a name, but only `price.value` can take the number."""
    sources, targets = pairs.T
    source_texts, target_texts = _texts(source)[sources], _texts(target)[targets]
    if (source_texts == sources).all() and (target_texts == targets).all():
        return pairs
    return np.column_stack(
        [
            np.where(_are_plain(target)[targets], source_texts, sources),
            np.where(_are_plain(source)[sources], target_texts, targets),
        ]
    )


def _texts(side: SchemaViews) -> Indexes:
    """For each field, the position of its text, or else its own."""
    positions = np.arange(len(side.fields))
    for text, holder in _holders(side.fields).items():
        positions[holder] = text
    return positions


def _are_plain(side: SchemaViews) -> np.ndarray:
    return np.array([bool(types := value_types(field)) and "object" not in types for field in side.fields])


def with_texts_named(fields: FieldTree) -> FieldTree:
    """To the matcher `value` says nothing, so a text goes by the name of its element."""
    texts = set(_holders(fields))
    if not texts:
        return fields
    return FieldTree(
        field.model_copy(update={"name": field.title}) if position in texts else field
        for position, field in enumerate(fields)
    )


def _holders(fields: FieldTree) -> dict[int, int]:
    """By the position of each text, that of its element, whose name it has as its title."""
    return {
        position: parent
        for position, (field, parent) in enumerate(zip(fields, fields.parents, strict=True))
        if parent != TOP and field.title == fields[parent].name and field.path.endswith(".value")
    }
