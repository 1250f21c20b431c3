"""The words of data/meaning.toml."""

import tomllib
from functools import cache
from typing import Any

from ari_cli.language.lexicon import DATA
from ari_cli.language.words import Words


@cache
def vocabulary() -> dict[str, Any]:
    return tomllib.loads((DATA / "meaning.toml").read_text("utf-8"))


@cache
def context_words(key: str) -> frozenset[str]:
    return frozenset(vocabulary()["context"][key].split())


def phrases(text: str) -> list[Words]:
    """Spaces separate the phrases, and hyphens the words of one."""
    return [tuple(phrase.split("-")) for phrase in text.split()]
