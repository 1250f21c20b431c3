"""Signs that a row mangles its samples, though the target's schema would let the results pass."""

from collections.abc import Sequence
from decimal import Decimal
from statistics import median_low
from typing import Any

from ari_cli.language.words import split_words
from ari_cli.migration.propose.cited_forms import unlike_the_cited_form
from ari_cli.schema.fields import Field
from ari_cli.values.folding import folded
from ari_cli.values.scalars import to_number

_IDENTIFIERS = frozenset({"id", "no", "nr", "num", "number", "code", "key", "ref", "sku", "port"})
_ANOTHER_UNIT = 50  # times as large; a hundredfold is the commonest slip, and samples scatter
_MOST_CODES, _FEWEST_USES = 8, 2  # of a column that holds codes, and of each on average


def unlike_the_targets(converted: Sequence[tuple[Any, Any]], target: Field) -> str | None:
    """`converted` holds each source value with its result."""
    if any(type(value) is str and "e" in value.lower() and _is_number(result) for value, result in converted):
        return "some sample values are texts with an E in them, which would be read as powers of ten"
    results = [result for _, result in converted if result is not None]
    if target.enum:
        return None
    if doubt := unlike_the_cited_form([text for text in results if type(text) is str and text], target):
        return doubt
    if not results or not target.samples:
        return None
    if all(map(_is_number, results)):
        return _other_magnitude(results, target)
    if all(type(value) is str for value in (*results, *target.samples)):
        return _other_codes(results, target.samples)
    return None


def _is_number(value: Any) -> bool:
    return type(value) in (int, Decimal)


def _other_magnitude(results: Sequence[Any], target: Field) -> str | None:
    own = [abs(Decimal(result)) for result in results if result]
    theirs = [abs(Decimal(number)) for sample in target.samples if (number := to_number(str(sample)))]
    words = [word for word in split_words(target.name) if not word.isdigit()]
    if not own or not theirs or not _IDENTIFIERS.isdisjoint(words[-1:]):
        return None
    small, large = sorted([median_low(own), median_low(theirs)])
    do_overlap = min(own) <= max(theirs) and min(theirs) <= max(own)
    if do_overlap or large < _ANOTHER_UNIT * small:
        return None
    return (
        'its samples and the target\'s differ widely in size; if their units differ, give the row a "scale"'
    )


def _other_codes(results: Sequence[str], samples: Sequence[str]) -> str | None:
    """M and F against male and female, or active against ACTIVE. DE against FR is only other data."""
    own, theirs = set(results), set(samples)
    if own & theirs or max(len(own), len(theirs)) > _MOST_CODES:
        return None
    is_respelled = not set(map(folded, own)).isdisjoint(map(folded, theirs))
    shorter, longer = sorted([list(map(len, own)), list(map(len, theirs))], key=max)
    is_abbreviated = (
        max(shorter) <= 3 and max(shorter) < min(longer) and len(results) >= _FEWEST_USES * len(own)
    )
    if is_respelled or is_abbreviated:
        return 'the target\'s samples spell their values in another way; give the row a "lookup"'
    return None
