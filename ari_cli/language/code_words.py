"""How likely two enum values are to mean the same, from their lower-case words alone."""

from collections.abc import Sequence
from functools import cache

from ari_cli.language.lexicon import built_in_lexicon

MIN_SIMILARITY = 0.8
_MAX_ABBREVIATION = 5
_NEGATIONS = ("un", "in", "non", "not", "no", "dis", "de")


@cache
def _synonym_groups() -> dict[str, int]:
    return {word: number for number, group in enumerate(built_in_lexicon().code_synonyms) for word in group}


def spelling_similarities(sources: Sequence[str], targets: Sequence[str]) -> list[list[float]]:
    from rapidfuzz import fuzz

    return [[max(_kinship(one, other), fuzz.ratio(one, other) / 100) for other in targets] for one in sources]


def _kinship(first: str, second: str) -> float:
    short, long = sorted((first, second), key=len)
    if not short:
        return 0
    if short == "".join(word[0] for word in long.split()):
        return 0.9
    group = _synonym_groups().get(short.replace(" ", ""))
    if group is not None and group == _synonym_groups().get(long.replace(" ", "")):
        return 0.87
    if long.startswith(short) or f" {short} " in f" {long} ":
        return 0.85
    letters = iter(long)
    abbreviates = (
        len(short) <= _MAX_ABBREVIATION and short[0] == long[0] and all(letter in letters for letter in short)
    )
    return MIN_SIMILARITY if abbreviates else 0


def opposed(first: str, second: str) -> bool:
    """Both spelling and word vectors put `active` close to `inactive`."""
    short, long = sorted((first.replace(" ", ""), second.replace(" ", "")), key=len)
    return any(long == negation + short for negation in _NEGATIONS)
