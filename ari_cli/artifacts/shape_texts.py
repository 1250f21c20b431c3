"""Shapes as a mapping file spells them: plain ones in words, and long ones once, in the header."""

import hashlib
import json
from functools import cache
from typing import Any

from ari_cli.artifacts.mapping_rows import Computed, MappingRow, Match, Shape, Unmatched
from ari_cli.support.errors import AriError
from ari_cli.support.memo import by_identity

_KEYS = frozenset({"shape", "source_shape", "target_shape"})
_LONGEST_INLINE = 200  # characters
_REQUIRED = "required "


class ShapeWriter:
    def __init__(self, *, has_header: bool = True) -> None:
        self._has_header = has_header
        self.long_shapes: dict[str, Shape] = {}  # for the header

    def line(self, row: MappingRow) -> str:
        """The shapes come last. A match whose two fields have the same shape states it once."""
        texts = {}
        if isinstance(row, Match):
            texts = {
                "source_shape": self._text(row.source_shape),
                "target_shape": self._text(row.target_shape),
            }
            if texts["source_shape"] == texts["target_shape"]:
                texts = {"shape": texts["source_shape"]}
        elif isinstance(row, Unmatched):
            texts = {"shape": self._text(row.shape)}
        elif isinstance(row, Computed):
            inputs = ",".join(
                f"{json.dumps(name, ensure_ascii=False)}:{self._text(shape)}"
                for name, shape in row.input_shapes.items()
            )
            texts = {
                "input_shapes": "{" + inputs + "}" if inputs else None,
                "target_shape": self._text(row.target_shape),
            }
        shapes = "".join(f',"{key}":{text}' for key, text in texts.items() if text is not None)
        if isinstance(row, Match) and row.convert and row.convert.lookup_from:
            row = row.model_copy(update={"convert": row.convert.model_copy(update={"lookup": None})})
        return row.line(without={*_KEYS, "input_shapes", "cells"}).removesuffix("}\n") + shapes + "}\n"

    def _text(self, shape: Shape | None) -> str | None:
        if shape is None:
            return None
        text = _as_json(shape)
        if self._has_header and len(text) > _LONGEST_INLINE:
            name = "#" + hashlib.sha256(text.encode()).hexdigest()[:8]
            self.long_shapes[name] = shape
            return f'"{name}"'
        return _in_words().get(text, text)


@by_identity
def _as_json(shape: Shape) -> str:
    return shape.model_dump_json(exclude_defaults=True)


@cache
def _in_words() -> dict[str, str]:
    """The JSON of each plain shape, and the JSON of its words."""
    return {_as_json(shape): f'"{words}"' for words, shape in _plain_shapes().items()}


@cache
def _plain_shapes() -> dict[str, Shape]:
    """As in "string", "required integer or null" and "array of object"."""
    kinds = "string", "integer", "number", "boolean", "object"
    plain: dict[str, dict[str, Any]] = {kind: {"types": (kind,)} for kind in kinds}
    plain |= {f"{kind} or null": {"types": (kind, "null")} for kind in kinds}
    plain |= {f"array of {kind}": {"types": ("array",), "item_types": (kind,)} for kind in kinds}
    shapes = {words: Shape(**facts) for words, facts in plain.items()}
    return shapes | {_REQUIRED + words: Shape(**facts, required=True) for words, facts in plain.items()}


def with_shapes_spelled_out(row: dict[str, Any], long_shapes: dict[str, Shape], place: str) -> dict[str, Any]:
    if row["kind"] == "match" and "shape" in row:
        shared = row.pop("shape")
        row = {"source_shape": shared, "target_shape": shared} | row

    def spelled_out(written: Any) -> Any:
        if not isinstance(written, str):
            return written
        shape = long_shapes.get(written) or _plain_shapes().get(written)
        if shape is None:
            raise AriError(f"{place}: {written!r} is no shape that the header lists; remove the row's shapes")
        return shape

    for key in _KEYS & row.keys():
        row[key] = spelled_out(row[key])
    if isinstance(row.get("input_shapes"), dict):
        row["input_shapes"] = {name: spelled_out(shape) for name, shape in row["input_shapes"].items()}
    return row
