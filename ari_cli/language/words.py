"""From a name or a sentence to its words."""

import unicodedata
from functools import lru_cache

from ari_cli.support.patterns import lazy_pattern

Words = tuple[str, ...]

_MARKUP = lazy_pattern(r"</?\w[^<>]{0,200}>|\]\([^()\s]{0,300}\)|https?://\S+")
_ASCII_WORD = lazy_pattern(r"[A-Z]{2,}s(?![a-z])|[A-Z]+(?![a-z])|[A-Z]?[a-z]+|[0-9]+")
# Scripts written without spaces give one word a character.
_ANY_WORD = lazy_pattern(r"[\u3040-\u30ff\u3400-\u9fff]|\d+|[^\W\d_\u3040-\u30ff\u3400-\u9fff]+")
_SENTENCE_END = lazy_pattern(r"(?<=[a-z)]{2}\.)\s+(?=[A-Z])|\n\s*\n")
_LONGEST_TEXT = 400


@lru_cache(maxsize=1 << 16)
def split_words(text: str) -> Words:
    """Lower-case words without accents, split at separators, case changes and digits."""
    text = text[:_LONGEST_TEXT]
    if text.isascii():
        return tuple(map(str.lower, _ASCII_WORD.findall(text)))
    letters = [c for c in unicodedata.normalize("NFKD", text) if unicodedata.category(c)[0] != "M"]
    spaced = "".join(
        f" {letter}" if letter.isupper() and before.islower() else letter
        for before, letter in zip([" ", *letters], letters, strict=False)
    )
    return tuple(_ANY_WORD.findall(spaced.casefold()))


@lru_cache(maxsize=1 << 14)
def squashed(text: str) -> str:
    """What stays of a name under any letter case or separator."""
    return "".join(split_words(text)) or text


def singular(word: str) -> str:
    """By the regular rules alone, which is enough to compare two names."""
    if word.endswith(("sses", "xes", "ches", "shes")):
        return word[:-2]
    if len(word) < 4 or word.endswith(("ss", "us", "is")):
        return word
    return word[:-3] + "y" if word.endswith("ies") else word.removesuffix("s")


@lru_cache(maxsize=1 << 14)
def sentences(description: str) -> tuple[str, ...]:
    """The opening sentences of a description, without markup."""
    plain = _MARKUP.sub(" ", description[: 2 * _LONGEST_TEXT]).strip()
    return tuple(_SENTENCE_END.split(plain[:_LONGEST_TEXT]))
