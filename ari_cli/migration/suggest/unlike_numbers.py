"""Signs that two numbers are counted in different ways, where ari knows no conversion."""

from ari_cli.language.words import split_words
from ari_cli.meaning.reading import Meaning
from ari_cli.meaning.vocabulary import context_words
from ari_cli.schema.fields import Field
from ari_cli.values.folding import folded

_STORAGE_SPANS = frozenset(2**bits - 1 for bits in (8, 16, 24, 32))  # of a signed type and its unsigned one


def numbering_doubt(source: Meaning, target: Meaning) -> str | None:
    if not (source.is_number or target.is_number):
        return None
    return (
        _other_convention(source, target) or _other_landmarks(source, target) or _other_range(source, target)
    )


def _other_convention(source: Meaning, target: Meaning) -> str | None:
    for topic, given in source.conventions.items():
        wanted = target.conventions.get(topic, given)
        if wanted != given:
            return f"the source is {given} and the target is {wanted}"
    return None


def _other_landmarks(source: Meaning, target: Meaning) -> str | None:
    """As in "0 = Sunday" against "0 = Monday", or against "1 = Sunday"."""
    given, wanted = source.landmarks, target.landmarks
    for code, meaning in given.items():
        if folded(wanted.get(code, "")) == folded(meaning):
            continue
        for other_code, other_meaning in wanted.items():
            if code == other_code or folded(meaning) == folded(other_meaning):
                return (
                    f"the source says {code} = {meaning} and the target {other_code} = {other_meaning}; "
                    'if their codes differ, give the row a "lookup"'
                )
    return None


def _other_range(source: Meaning, target: Meaning) -> str | None:
    """Months from 0 to 11 and from 1 to 12, or a rating out of 5 and one out of 10."""
    given, wanted = _range(source.field), _range(target.field)
    if given is None or wanted is None or given == wanted:
        return None
    span = given[1] - given[0]
    is_shifted = span == wanted[1] - wanted[0] and not (span in _STORAGE_SPANS and min(given + wanted) < 0)
    is_mark = not context_words("marks").isdisjoint(split_words(source.field.name))
    if not (is_shifted or (is_mark and given[1] != wanted[1])):
        return None
    return f"the source runs {_in_words(given)} and the target {_in_words(wanted)}"


def _in_words(bounds: tuple[float, float]) -> str:
    return f"from {bounds[0]:g} to {bounds[1]:g}"


def _range(field: Field) -> tuple[float, float] | None:
    """A bound that no float holds is that of a storage type, and of no scale."""
    if isinstance(field.minimum, float) and isinstance(field.maximum, float):
        return field.minimum, field.maximum
    return None
