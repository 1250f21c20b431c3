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
from ari_cli.artifacts.mapping_rows import Computed, Match, Rejected, Same, StatusRow, constant_of
from ari_cli.mapping.decisions import formula_of, paths_in, paths_in_words
from ari_cli.mapping.same_row import copied_pairs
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
        placed = [(side, at) for side, path in paths_in(row) if (at := fields[side].find(path)) is not None]
        if len(placed) < len(paths_in(row)):
            stray.append(paths_in_words(row))
        elif isinstance(row, Rejected):
            for (side, at), (_, partner) in zip(placed, reversed(placed), strict=True):
                trees[side][at]["others"].append([partner, "rejected in review", ""])
        elif not isinstance(row, Same):
            said = _said(row, [trees[side][at]["path"] for side, at in placed])
            side, at = placed[0]
            if len(placed) == 1:
                trees[side][at] |= said
            else:
                links += (said | {"ends": [source, placed[-1][1]]} for _, source in placed[:-1])
            for other in row.alternatives:
                if (position := fields[OTHER_SIDE[side]].find(other.path)) is not None:
                    trees[side][at]["others"].append([position, f"confidence {other.confidence:.2f}", ""])
    if explainer:
        _add_reasons(explainer, fields, trees, [link for link in links if "compute" not in link])
    links += _same_links(mapping, fields)
    names = (getattr(mapping.header, f"{side}_schema") or side for side in SIDES)
    return {
        "names": [*map(_short_name, names)],
        "trees": list(trees.values()),
        "links": links,
        "stray": stray,
    }


def _said(row: StatusRow, field_paths: list[str]) -> _Data:
    said = _present(status=row.status, note=row.note)
    if [path for _, path in paths_in(row)] != field_paths:
        said["narrowed"] = paths_in_words(row)
    if isinstance(row, Match):
        figure = None if row.confidence is None else f"confidence {row.confidence:.2f}"
        return said | _present(convert=row.convert and row.convert.as_written(), figures=figure)
    if isinstance(row, Computed):
        return said | _present(compute=formula_of(row))
    if constant_of(row) is not ABSENT:
        said["constant"] = json.dumps(constant_of(row), ensure_ascii=False)
    return said


def _same_links(mapping: Mapping, fields: Trees) -> list[_Data]:
    same = next((row for row in mapping.rows if isinstance(row, Same)), None)
    if same is None:
        return []
    said = {"status": same.status, "figures": "copied by the same row"}
    sources, targets = fields["source"], fields["target"]
    pairs = copied_pairs(mapping, sources, targets)
    return [
        said | {"ends": [sources.find(source.path), targets.find(target.path)]} for source, target in pairs
    ]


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


def _add_reasons(
    explainer: Explainer, fields: Trees, trees: dict[Side, list[_Data]], links: Sequence[_Data]
) -> None:
    positions = (link["ends"] for link in links)
    pairs = [
        (trees["source"][source]["path"], trees["target"][target]["path"]) for source, target in positions
    ]
    reasons = explainer.reasons(pairs)
    for link, pair in zip(links, pairs, strict=True):
        account = explainer.account(pair)
        link |= {"figures": figures(account), "why": account_lines(account, reasons.get(pair, ()), _REASONS)}
    for side, tree in trees.items():
        others = fields[OTHER_SIDE[side]]
        for field in tree:
            field["others"] = [
                [others.find(counterpart_in(account.pair, side)), figures(account), account.ruled_out]
                for account in explainer.explain((side, field["path"])).runners_up
            ]
