"""Conventions of a number that no unit covers: monthly or yearly, net or gross, counted from 0 or from 1."""

from functools import cache, lru_cache

from ari_cli.language.lexicon import PhraseTable
from ari_cli.language.words import sentences, split_words
from ari_cli.meaning.vocabulary import phrases, vocabulary


@lru_cache(maxsize=1 << 14)
def stated_conventions(name: str, title: str, description: str) -> dict[str, str]:
    """By their topics. The first statement counts, so the name outranks the description."""
    stated: dict[str, str] = {}
    for text in name, title, " ".join(sentences(description)):
        for _, entry in _conventions().scan(split_words(text)):
            if entry is not None:
                topic, convention = entry
                stated.setdefault(topic, convention)
    return stated


@cache
def _conventions() -> PhraseTable[tuple[str, str]]:
    return PhraseTable(
        {
            phrase: (topic, convention)
            for topic, table in vocabulary()["conventions"].items()
            for convention, spellings in table.items()
            for phrase in phrases(spellings)
        }
    )
