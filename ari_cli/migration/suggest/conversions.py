"""From two fields to the conversion between them."""

from dataclasses import dataclass
from typing import Any

from ari_cli.artifacts.conversions import Conversion
from ari_cli.migration.suggest.code_tables import Similarity, crosswalk
from ari_cli.migration.suggest.date_formats import suggest_dates
from ari_cli.schema.fields import Field, value_types
from ari_cli.support.wording import some
from ari_cli.values.scalars import SCALAR_TYPES, all_admitted


@dataclass(frozen=True)
class Suggestion:
    conversion: Conversion | None = None
    doubt: str | None = None  # what a person should check


def suggest(
    source: Field,
    target: Field,
    *,
    guess: bool,
    hinted: dict[str, Any] | None = None,
    similarity: Similarity | None = None,
) -> Suggestion:
    """Without `guess`, the conversion holds only what is certain, and the doubt tells what is missing."""
    if found := crosswalk(source, target, hinted or {}, guess=guess, similarity=similarity):
        doubts = [f"the lookup guesses at {some(found.guessed)}"] * bool(found.guessed)
        doubts += [f'no target value for {some(found.open)}; add to "lookup"'] * bool(found.open)
        needless = not found.table or (found.changes_nothing and not found.open)
        return Suggestion(None if needless else Conversion(lookup=found.table), "; ".join(doubts) or None)
    if hinted:
        return Suggestion(Conversion(lookup=hinted))
    dates, doubt, guessed = suggest_dates(source, target)
    if dates and guessed and not guess:
        stated = dates.model_dump_json(exclude_defaults=True)
        return Suggestion(None, f'{doubt}; if this is right, add "convert":{{"date":{stated}}}')
    if dates:
        return Suggestion(Conversion(date=dates), doubt)
    given, wanted = value_types(source), value_types(target)
    if given and len(wanted) == 1 and given | wanted <= set(SCALAR_TYPES) and not all_admitted(given, wanted):
        return Suggestion(Conversion.model_validate({"cast": wanted.pop()}))
    return Suggestion()
