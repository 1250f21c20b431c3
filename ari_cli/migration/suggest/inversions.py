"""Whether a flag must be turned round."""

from ari_cli.artifacts.conversions import Conversion
from ari_cli.meaning.reading import Meaning
from ari_cli.meaning.senses import relation
from ari_cli.migration.suggest.suggestion import Suggestion
from ari_cli.values.scalars import TRUTHS, to_text


def suggest_inversion(source: Meaning, target: Meaning) -> Suggestion | None:
    """None unless the two may be flags, and are worded in opposite senses."""
    if not (source.may_be_flag and target.may_be_flag):
        return None
    are_flags = source.is_flag or target.is_flag
    if are_flags and (_has_wordy_codes(source) or _has_wordy_codes(target)):
        return None  # the meanings of the codes decide
    found = relation(source.sense, target.sense)
    if found == "same" or (not are_flags and found != "opposite"):
        return None
    if found == "unclear":
        return Suggestion(
            doubt='only one of the two flags is a negation; if they are opposite, add "invert":true'
        )
    if not are_flags:
        return Suggestion(doubt='the two names are opposite; if they hold flags, add "invert":true')
    spelled = {text: value for value in target.field.enum if (text := _truth_text(value))}
    lookup = None if all(isinstance(value, bool) for value in spelled.values()) else spelled
    conversion = Conversion(invert=True, lookup=lookup)
    if found == "likely-opposite":
        return Suggestion(conversion, "that the two flags are opposite is a guess", is_guess=True)
    return Suggestion(conversion)


def _has_wordy_codes(meaning: Meaning) -> bool:
    return any(title.lower() not in TRUTHS for title in meaning.codes.values())


def _truth_text(value: object) -> str | None:
    return to_text(TRUTHS.get((to_text(value) or "").lower()))
