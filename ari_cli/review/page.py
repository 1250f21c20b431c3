"""A mapping as one self-contained page. Users' text reaches it only as JSON, and is set as text."""

import base64
import hashlib
import json
from importlib.resources import files
from pathlib import PurePath
from string import Template

from ari_cli.artifacts.mapping import Mapping
from ari_cli.review.explanation import Explainer
from ari_cli.review.preview import Preview
from ari_cli.review.report_page.fields import field_data
from ari_cli.review.report_page.items import Items
from ari_cli.review.report_page.wording import regrouping_in_words
from ari_cli.review.seen_rows import digest
from ari_cli.schema.fields import SIDES
from ari_cli.schema.tree import FieldTree, Trees

_ASSETS = files("ari_cli.review.report_page")
_STYLES = "page", "list", "trees", "details", "narrow", "print"
# They become one script. Each may run code of those before it as it loads.
_SCRIPTS = (
    *("elements", "mapping", "storage", "answers", "download", "wording", "search", "view"),
    *(
        "header",
        "list",
        "trees",
        "lines",
        "reasons",
        "details",
        "chooser",
        "deciding",
        "print",
        "keys",
        "start",
    ),
)


def render_report(
    mapping: Mapping,
    sources: FieldTree,
    targets: FieldTree,
    explainer: Explainer | None = None,
    preview: Preview | None = None,
) -> str:
    """Only with `preview` does the page hold values of records."""
    trees: Trees = {"source": sources, "target": targets}
    names = [_short_name(getattr(mapping.header, f"{side}_schema") or side) for side in SIDES]
    items = Items(mapping, trees, explainer, preview)
    data = {
        "names": names,
        "file": _short_name(mapping.name) if mapping.lines else "mapping",
        "storageKey": digest([*names, *(field.path for field in (*sources, *targets))]),
        "regrouping": regrouping_in_words(mapping.header),
        "hasValues": preview is not None,
        "trees": [field_data(side, trees, explainer, preview) for side in SIDES],
        "items": items.listed,
        "stray": items.stray,
    }
    style = "".join((_ASSETS / "style" / f"{name}.css").read_text("utf-8") for name in _STYLES)
    script = '"use strict";\n'
    script += "".join((_ASSETS / "script" / f"{name}.js").read_text("utf-8") for name in _SCRIPTS)
    return Template((_ASSETS / "page.html").read_text("utf-8")).substitute(
        style=style,
        script=script,
        style_hash=_hash(style),
        script_hash=_hash(script),
        # With no <, no text can close its element.
        data=json.dumps(data, separators=(",", ":")).replace("<", "\\u003c"),
    )


def _hash(text: str) -> str:
    return base64.b64encode(hashlib.sha256(text.encode()).digest()).decode()


def _short_name(argument: str) -> str:
    """The page is passed around, so it names no folder."""
    file, mark, pointer = argument.partition("#")
    return PurePath(file).name + mark + pointer.rpartition("/")[2]
