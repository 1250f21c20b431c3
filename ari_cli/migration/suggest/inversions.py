"""Whether a flag must be turned round."""

from ari_cli.artifacts.conversions import Conversion
from ari_cli.meaning.reading import Meaning
from ari_cli.meaning.senses import are_opposite_names, relation
from ari_cli.migration.suggest.suggestion import Suggestion
from ari_cli.schema.fields import Field
from ari_cli.values.scalars import TRUTHS, to_text


def suggest_inversion(source: Meaning, target: Meaning) -> Suggestion | None:
    """None unless the two are worded in opposite senses."""
    may_be_flags = source.may_be_flag and target.may_be_flag
    if not (may_be_flags and (source.is_flag or target.is_flag)):
        if not are_opposite_names(source.sense, target.sense):
            return None
        advice = '; if they hold flags, add "invert":true' if may_be_flags else ""
        return Suggestion(doubt=f"the two names are opposite{advice}")
    if _has_wordy_codes(source) or _has_wordy_codes(target):
        return None  # the meanings of the codes decide
    found = relation(source.sense, target.sense)
    if found == "same":
        return None
    if found == "unclear":
        return Suggestion(
            doubt='only one of the two flags is a negation; if they are opposite, add "invert":true'
        )
    conversion = inversion_for(target.field)
    if found == "likely-opposite":
        return Suggestion(conversion, "that the two flags are opposite is a guess", is_guess=True)
    return Suggestion(conversion)


def inversion_for(target: Field) -> Conversion:
    """With the target's own spelling of true and false, such as Y and N."""
    spelled = {text: value for value in target.enum if (text := _truth_text(value))}
    lookup = None if all(isinstance(value, bool) for value in spelled.values()) else spelled
    return Conversion(invert=True, lookup=lookup)


def _has_wordy_codes(meaning: Meaning) -> bool:
    return any(title.lower() not in TRUTHS for title in meaning.codes.values())


def _truth_text(value: object) -> str | None:
    return to_text(TRUTHS.get((to_text(value) or "").lower()))
