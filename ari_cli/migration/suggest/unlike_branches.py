"""A field that the branches of a union describe in different ways, as in cents here and in dollars there."""

from typing import Any

from ari_cli.meaning.reading import Meaning
from ari_cli.schema.fields import SIDES, Field


def branch_doubt(source: Field, target: Field) -> str | None:
    """One conversion serves all branches, and it goes by the description of the first."""
    if (source.description, source.other_descriptions) == (target.description, target.other_descriptions):
        return None
    for side, field in zip(SIDES, (source, target), strict=True):
        for other in field.other_descriptions:
            if _stated_by(other, field) != _stated_by(field.description, field):
                return f"the branches of the {side}'s union describe its values in different ways"
    return None


def _stated_by(description: str, field: Field) -> tuple[Any, ...]:
    meaning = Meaning(field.model_copy(update={"description": description}))
    return meaning.own_units, meaning.codes, meaning.stated_dates, meaning.zone, meaning.conventions
