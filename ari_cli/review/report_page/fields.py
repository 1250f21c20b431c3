"""What the page knows of each field."""

from typing import Any

from ari_cli.review.answers import counterpart_in
from ari_cli.review.explanation import Explainer
from ari_cli.review.preview import Preview
from ari_cli.review.report_page.wording import type_in_plain_words
from ari_cli.schema.fields import OTHER_SIDE, Field, Side
from ari_cli.schema.tree import FieldTree, Trees
from ari_cli.values.scalars import json_text

Data = dict[str, Any]
_SHOWN_CODES = 30


def present(**values: Any) -> Data:
    """A page of thousands of fields is much smaller without the empty values."""
    return {key: value for key, value in values.items() if value}


def field_data(side: Side, trees: Trees, explainer: Explainer | None, preview: Preview | None) -> list[Data]:
    tree, listed = trees[side], []
    for field, parent in zip(tree, tree.parents, strict=True):
        has_values = side == "source" and not tree.children(field.path)
        data = present(
            name=field.name or field.path.removeprefix(field.parent).removeprefix("."),
            type=type_in_plain_words(field),
            required=field.required,
            text=": ".join(filter(None, (field.title, field.description))),
            codes=_codes(field),
            values=preview.values(field.path) if preview and has_values else None,
            runnersUp=explainer and _runners_up(explainer, side, field, trees[OTHER_SIDE[side]]),
        )
        listed.append({"path": field.path, "parent": parent} | data)
    return listed


def _codes(field: Field) -> str:
    more = ["…"] if len(field.enum) > _SHOWN_CODES else []
    return ", ".join([*map(json_text, field.enum[:_SHOWN_CODES]), *more])


def _runners_up(explainer: Explainer, side: Side, field: Field, others: FieldTree) -> list[Data]:
    listed = []
    for pair in explainer.runners_up((side, field.path)):
        path = counterpart_in(pair, side)
        if (position := others.find(path)) is not None:
            data = present(
                path=path != others[position].path and path,  # with its filter
                confidence=explainer.confidence(pair),
                whyNot="; ".join(cause.words for cause in explainer.causes(pair)),
            )
            listed.append({"field": position} | data)
    return listed
