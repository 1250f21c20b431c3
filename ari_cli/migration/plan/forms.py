"""Small questions about nodes, which the layouts of objects and of lists share."""

from collections.abc import Sequence
from typing import Any

from ari_cli.migration.plan import nodes
from ari_cli.migration.plan.nodes import Node
from ari_cli.schema.paths import Steps, format_path
from ari_cli.values.absence import ABSENT


def blank(node: Node) -> Any:
    """What a required target is when nothing goes into it: an object or a list of kinds, or else ABSENT."""
    match node:
        case nodes.Members():
            return node.blanks
        case nodes.Concatenated():
            return []
        case nodes.Defined():
            return next(iter(node.bodies.values())).blank
        case nodes.Otherwise(inner, _) | nodes.Guarded(_, inner):
            return blank(inner)
        case nodes.Merged(forms):
            return next((made for made in map(blank, forms) if made is not ABSENT), ABSENT)
    return ABSENT


def merged(forms: Sequence[Node | None], target: Steps, *, by_position: bool = False) -> Node | None:
    present = tuple(form for form in forms if form is not None)
    return (
        nodes.Merged(present, format_path(target), by_position) if present[1:] else next(iter(present), None)
    )
