"""A text whose samples look like lists, as in `vip;b2b`, against a list."""

from ari_cli.artifacts.conversions import Conversion, Split
from ari_cli.migration.suggest.suggestion import Suggestion
from ari_cli.schema.fields import Field, is_list, own_types


def suggest_split(source: Field, target: Field) -> Suggestion | None:
    separator = source.profile.separator if source.profile else None
    if separator is None or own_types(source) != {"string"} or not is_list(target):
        return None
    if "object" in target.item_types:
        return None
    doubt = f"its samples hold {separator!r}, so each is taken for a list; without the split it is one item"
    return Suggestion(Conversion(split=Split(separator=separator)), doubt, is_guess=True)
