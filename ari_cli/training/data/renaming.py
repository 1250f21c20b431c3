"""The ways in which systems spell one name differently."""

import re
from collections import defaultdict
from collections.abc import Callable
from functools import cache
from random import Random

from ari_cli.language.lexicon import built_in_lexicon
from ari_cli.language.words import Words

CASES: dict[str, Callable[[Words], str]] = {
    "snake": "_".join,
    "kebab": "-".join,
    "upper": lambda words: "_".join(words).upper(),
    "camel": lambda words: "".join([*words[:1], *map(str.capitalize, words[1:])]),
    "pascal": lambda words: "".join(map(str.capitalize, words)),
    "spaced": lambda words: " ".join(words).title(),
    "run together": "".join,
}


@cache
def _alternatives() -> dict[str, list[Words]]:
    lexicon = built_in_lexicon()
    found: dict[str, list[Words]] = defaultdict(list)
    for group in (*lexicon.equivalents, *([(word,) for word in words] for words in lexicon.related)):
        for phrase in group:
            found[" ".join(phrase)] += [other for other in group if other != phrase]
    return found


@cache
def rival_roles() -> dict[str, list[str]]:
    """For a word such as "billing", those that it must not be taken for."""
    return {
        word: [rival[0] for rival in rivals if rival != role]
        for rivals in built_in_lexicon().roles
        for role in rivals
        for word in role
    }


class Dialect:
    """One system's way of naming. A word is always spelled the same way within it."""

    def __init__(self, random: Random) -> None:
        self._random = random
        self._synonyms = random.choice([0.1, 0.3, 0.6])
        self._shortened = random.choice([0, 0, 0.2, 0.7])
        self._shorten = random.choice([_truncated, _without_vowels])
        self._spelled = cache(self._spell)

    def words(self, name: Words) -> Words:
        return tuple(part for word in name for part in self._spelled(word))

    def _spell(self, word: str) -> Words:
        others = _alternatives().get(word)
        words = self._random.choice(others) if others and self._random.random() < self._synonyms else (word,)
        if self._random.random() < self._shortened:
            return tuple(self._shorten(word) if len(word) > 4 else word for word in words)
        return words


def _truncated(word: str) -> str:
    return word[: 3 + len(word) // 7]


def _without_vowels(word: str) -> str:
    return re.sub(r"(.)\1", r"\1", word[0] + re.sub("[aeiou]", "", word[1:]))[:5]
