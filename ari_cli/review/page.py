"""A mapping as one self-contained page. Users' text reaches it only as JSON, and is set as text."""

import base64
import hashlib
import json
from collections.abc import Sequence
from importlib.resources import files
from pathlib import PurePath
from string import Template
from typing import Any

from ari_cli.artifacts.conversions import ABSENT
from ari_cli.artifacts.mapping import Mapping
from ari_cli.artifacts.mapping_rows import Match, Rejected, constant_of
from ari_cli.mapping.decisions import paths_in_words, subjects_of
from ari_cli.review.answers import counterpart_in
from ari_cli.review.explanation import Explainer, account_lines, figures
from ari_cli.schema.fields import OTHER_SIDE, SIDES, Field, Side, type_in_words
from ari_cli.schema.tree import FieldTree, Trees

_Data = dict[str, Any]
_REASONS, _SHOWN_VALUES = 6, 30


def render_report(
    mapping: Mapping, sources: FieldTree, targets: FieldTree, explainer: Explainer | None = None
) -> str:
    assets = files(__package__) / "report_page"
    page, style, script = ((assets / f"report.{kind}").read_text("utf-8") for kind in ("html", "css", "js"))
    data = json.dumps(
        _data(mapping, {"source": sources, "target": targets}, explainer), separators=(",", ":")
    )
    return Template(page).substitute(
        style=style,
        script=script,
        style_hash=_hash(style),
        script_hash=_hash(script),
        data=data.replace("<", "\\u003c"),  # so that no text can close its element
    )


def _hash(text: str) -> str:
    return base64.b64encode(hashlib.sha256(text.encode()).digest()).decode()


def _data(mapping: Mapping, fields: Trees, explainer: Explainer | None) -> _Data:
    trees = {side: [*map(_field, fields[side], fields[side].parents)] for side in SIDES}
    links: list[_Data] = []
    stray = []
    for row in mapping.rows:
        found = {side: fields[side].find(path) for side, path in subjects_of(row)}
        placed = [(side, at) for side, at in found.items() if at is not None]
        if len(placed) < len(found):
            stray.append(paths_in_words(row))
        elif isinstance(row, Rejected):
            for side, at in placed:
                trees[side][at]["others"].append([found[OTHER_SIDE[side]], "rejected in review", ""])
        else:
            said = _present(status=row.status, note=row.note)
            side, at = placed[0]
            if isinstance(row, Match):
                convert = row.convert and row.convert.model_dump_json(exclude_defaults=True)
                figure = None if row.confidence is None else f"confidence {row.confidence:.2f}"
                links.append(said | _present(ends=list(found.values()), convert=convert, figures=figure))
            else:
                constant = (
                    None if constant_of(row) is ABSENT else json.dumps(constant_of(row), ensure_ascii=False)
                )
                trees[side][at] |= said | _present(constant=constant)
            for other in row.alternatives:
                if (position := fields[OTHER_SIDE[side]].find(other.path)) is not None:
                    trees[side][at]["others"].append([position, f"confidence {other.confidence:.2f}", ""])
    if explainer:
        _add_reasons(explainer, trees, links)
    names = (getattr(mapping.header, f"{side}_schema") or side for side in SIDES)
    return {
        "names": [*map(_short_name, names)],
        "trees": list(trees.values()),
        "links": links,
        "stray": stray,
    }


def _short_name(argument: str) -> str:
    """The page is passed around, so it names no folder."""
    file, mark, pointer = argument.partition("#")
    return PurePath(file).name + mark + pointer


def _present(**values: Any) -> _Data:
    return {key: value for key, value in values.items() if value}


def _field(field: Field, parent: int) -> _Data:
    values = [json.dumps(value, ensure_ascii=False) for value in field.enum[:_SHOWN_VALUES]]
    if len(field.enum) > _SHOWN_VALUES:
        values.append("…")
    return {"path": field.path, "parent": parent, "others": []} | _present(
        name=field.name or field.path.removeprefix(field.parent),
        type=type_in_words(field),
        required=field.required,
        text=": ".join(filter(None, (field.title, field.description))),
        values=", ".join(values),
    )


def _add_reasons(explainer: Explainer, trees: dict[Side, list[_Data]], links: Sequence[_Data]) -> None:
    positions = (link["ends"] for link in links)
    pairs = [
        (trees["source"][source]["path"], trees["target"][target]["path"]) for source, target in positions
    ]
    reasons = explainer.reasons(pairs)
    for link, pair in zip(links, pairs, strict=True):
        account = explainer.account(pair)
        link |= {"figures": figures(account), "why": account_lines(account, reasons.get(pair, ()), _REASONS)}
    for side, tree in trees.items():
        others = explainer.fields[OTHER_SIDE[side]].positions
        for field in tree:
            field["others"] = [
                [others[counterpart_in(account.pair, side)], figures(account), account.ruled_out]
                for account in explainer.explain((side, field["path"])).runners_up
            ]
