"""From two fields to the conversion between them."""

from dataclasses import replace
from typing import Any

from ari_cli.artifacts.conversions import Conversion
from ari_cli.meaning.reading import meaning_of
from ari_cli.migration.suggest.code_tables import Similarity, suggest_lookup
from ari_cli.migration.suggest.date_pairs import suggest_dates
from ari_cli.migration.suggest.inversions import suggest_inversion
from ari_cli.migration.suggest.listed_text import suggest_split
from ari_cli.migration.suggest.scales import suggest_scale
from ari_cli.migration.suggest.suggestion import Suggestion
from ari_cli.migration.suggest.unlike_branches import branch_doubt
from ari_cli.migration.suggest.unlike_numbers import numbering_doubt
from ari_cli.schema.fields import Field, value_types
from ari_cli.support.memo import by_identity
from ari_cli.values.scalars import SCALAR_TYPES, all_admitted


def suggest(
    source: Field,
    target: Field,
    *,
    guess: bool,
    hinted: dict[str, Any] | None = None,
    similarity: Similarity | None = None,
) -> Suggestion:
    """`guess` lets a lookup pair values that only resemble each other. `hinted` are codes from the hints."""
    lists_values = source.enum or target.enum or meaning_of(source).codes or meaning_of(target).codes
    if hinted or (guess and lists_values):
        return _suggestion(source, target, guess, hinted, similarity)
    return _without_guessing_codes(source, target)


@by_identity
def _without_guessing_codes(source: Field, target: Field) -> Suggestion:
    return _suggestion(source, target, guess=False, hinted=None, similarity=None)


def _suggestion(
    source: Field, target: Field, guess: bool, hinted: dict[str, Any] | None, similarity: Similarity | None
) -> Suggestion:
    found = _by_meanings(source, target, guess, hinted, similarity)
    if not hinted and (doubt := branch_doubt(source, target)):
        changes_values = found.conversion is not None and found.conversion.says_what_values_mean
        return Suggestion(
            found.conversion, doubt, is_guess=True, forbids_copy=found.forbids_copy or changes_values
        )
    return found


def _by_meanings(
    source: Field, target: Field, guess: bool, hinted: dict[str, Any] | None, similarity: Similarity | None
) -> Suggestion:
    given, wanted = meaning_of(source), meaning_of(target)
    inversion = None if hinted else suggest_inversion(given, wanted)
    if inversion and inversion.conversion:
        return inversion
    # Listed numbers, such as 30, 60 and 90 days, are quantities all the same.
    scale = suggest_scale(given, wanted)
    is_scaled = scale is not None and bool(scale.conversion or scale.forbids_copy)
    lookup = None
    if hinted or not is_scaled:
        lookup = suggest_lookup(given, wanted, hinted or {}, guess=guess, similarity=similarity)
    found = lookup or suggest_split(source, target) or suggest_dates(given, wanted) or scale or Suggestion()
    if found.doubt is None and inversion:
        found = replace(found, doubt=inversion.doubt)
    if found.doubt is None and scale and lookup and not hinted:
        found = replace(found, doubt=scale.doubt)
    if found.doubt is None and found.conversion is None and not hinted:
        found = replace(found, doubt=numbering_doubt(given, wanted))
    if found.conversion is None and lookup is None:
        return replace(found, conversion=_cast(source, target))
    return found


def _cast(source: Field, target: Field) -> Conversion | None:
    given, wanted = value_types(source), value_types(target)
    if given and len(wanted) == 1 and given | wanted <= set(SCALAR_TYPES) and not all_admitted(given, wanted):
        return Conversion.model_validate({"cast": wanted.pop()})
    return None
