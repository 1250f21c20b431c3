"""What a container says of the values in it: "Dimensions in inches", or `opt_outs`."""

from ari_cli.meaning.reading import Meaning, meaning_of
from ari_cli.meaning.senses import are_opposite_names
from ari_cli.migration.suggest.inversions import inversion_for
from ari_cli.migration.suggest.scales import suggest_scale
from ari_cli.migration.suggest.suggestion import Suggestion
from ari_cli.schema.fields import Field


def suggest_by_containers(
    source: Field, target: Field, source_parent: Field | None, target_parent: Field | None
) -> Suggestion | None:
    """For two fields that need no conversion by their own words. It is always a guess."""
    if not (meaning_of(source).is_flag or meaning_of(source).is_number or meaning_of(target).is_number):
        return None
    given, wanted = Meaning(source, source_parent), Meaning(target, target_parent)
    if given.is_flag and wanted.is_flag and source_parent and target_parent:
        if not are_opposite_names(meaning_of(source_parent).sense, meaning_of(target_parent).sense):
            return None
        return Suggestion(inversion_for(target), "their containers have opposite names", is_guess=True)
    if not (given.units and wanted.units) or (given.own_units and wanted.own_units):
        return None
    return suggest_scale(given, wanted)
