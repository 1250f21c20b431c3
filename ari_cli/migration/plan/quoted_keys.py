"""A key in quotes that no input has. It would read as absent in every record, and lose a value in silence."""

from collections.abc import Sequence
from difflib import get_close_matches

from ari_cli.compute.expression import Expression
from ari_cli.schema.fields import Field, value_types
from ari_cli.schema.paths import Steps, Wildcard, parse_path
from ari_cli.schema.tree import FieldTree


def check_quoted_keys(expression: Expression, inputs: Sequence[Steps], sources: FieldTree) -> None:
    """Raises ValueError."""
    if not expression.keys:
        return
    outer = [field for steps in inputs if (field := sources.field_at(steps))]
    inner = [field for each in outer for field in sources.descendants(each.path)]
    if any(_takes_any_key(field, sources) for field in (*outer, *inner)):
        return
    names = [field.name for field in inner]
    for key in expression.keys:
        if key not in names:
            close = get_close_matches(key, names, 1)
            advice = (
                f"did you mean {close[0]!r}?" if close else f"for an undeclared key, write get(x, {key!r})"
            )
            raise ValueError(f"the expression reads [{key!r}], and no input has such a field; {advice}")


def _takes_any_key(field: Field, sources: FieldTree) -> bool:
    children = sources.children(field.path)
    if not children:
        return not value_types(field) or bool({"object", "array"} & value_types(field))
    depth = len(parse_path(field.path))
    return bool(field.unexpanded) or any(
        Wildcard.VALUES in parse_path(each.path)[depth:] for each in children
    )
