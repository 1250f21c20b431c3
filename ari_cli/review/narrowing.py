"""The part of a script that is about one mapping of a folder."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from ari_cli.artifacts.mapping import Mapping
from ari_cli.artifacts.mapping_rows import Same
from ari_cli.review.answers import field_typed
from ari_cli.review.option_texts import two_parts
from ari_cli.review.script import Script
from ari_cli.schema.fields import SIDES, Side
from ari_cli.schema.paths import ROOT
from ari_cli.schema.tree import Trees
from ari_cli.support.errors import AriError

_SOURCE: tuple[Side, ...] = ("source",)
_TARGET: tuple[Side, ...] = ("target",)
# For each option, where its fields are looked for: the first, and the one after the `=`.
_ONE_PATH = {"no_target": _SOURCE, "drop_group": _SOURCE, "no_source": _TARGET, "leave_out": _TARGET}
_ONE_PATH |= dict.fromkeys(["accept", "accept_group", "reopen"], SIDES)
_PATH_AND_TEXT = {"constant": _TARGET, "compute": _TARGET, "convert": SIDES}
_PAIRS = "match", "reject"


def narrowed(script: Script, mapping: Mapping, listed: Trees, fields: Trees) -> Script:
    """Without the options that name a field which the mapping lacks. Accepting looks only in `listed`."""
    has_same = any(isinstance(row, Same) for row in mapping.rows)

    def applies(key: str, text: str) -> bool:
        trees = listed if key.startswith("accept") else fields

        def has(path: str, sides: Sequence[Side]) -> bool:
            return any(field_typed(trees[side], path) for side in sides)

        if key in _ONE_PATH:
            return (key != "accept" or has_same) if text == ROOT else has(text, _ONE_PATH[key])
        left, right = two_parts(text, _option(key), "has no =; see `ari review --help`")
        return has(left, _SOURCE) and has(right, _TARGET) if key in _PAIRS else has(left, _PATH_AND_TEXT[key])

    kept: dict[str, Any] = {
        key: [text for text in getattr(script, key) if applies(key, text)]
        for key in (*_ONE_PATH, *_PATH_AND_TEXT, *_PAIRS)
    }
    if not kept["compute"]:
        kept |= {"inputs": (), "tables": ()}
    return replace(script, **kept)


def refuse_unused(script: Script, parts: Sequence[Script], folder: str) -> None:
    for key in *_ONE_PATH, *_PATH_AND_TEXT, *_PAIRS:
        used = {text for part in parts for text in getattr(part, key)}
        for text in getattr(script, key):
            if text not in used:
                raise AriError(
                    f"{_option(key)} {text}: no mapping in {folder} has its fields; check the paths"
                )


def _option(key: str) -> str:
    return f"--{key.replace('_', '-')}"
