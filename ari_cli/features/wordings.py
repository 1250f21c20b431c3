"""The words of each field as its author wrote them, put into English where they are not."""

import re
from functools import lru_cache
from typing import NamedTuple

from ari_cli.language.lexicon import Lexicon
from ari_cli.language.translation import foreign_names
from ari_cli.language.words import Words, sentences, split_words
from ari_cli.schema.tree import FieldTree

_NAMESPACE = re.compile(r"^[a-z]{2,4}:(?=\w)")
_NAME, _FIRST_NAME, _LAST_NAME = ("name",), ("first", "name"), ("last", "name")


class Wording(NamedTuple):
    name: Words
    prose: tuple[Words, ...]  # the title, the first sentence of the description, and the rest

    @property
    def heading(self) -> Words:
        """With the title, which is all that can be read where the name is a code."""
        return self.name + self.prose[0]


def wordings_of(fields: FieldTree, lexicon: Lexicon) -> list[Wording]:
    wordings = [_written(field.name, field.title, field.description) for field in fields]
    glossary, foreign = foreign_names({wording.heading for wording in wordings})
    if glossary is None:
        return wordings
    for position, wording in enumerate(wordings):
        # A user's own terms outrank the glossary.
        if wording.heading in foreign and lexicon.own_words.isdisjoint(wording.name):
            prose = tuple(map(glossary.english, wording.prose))
            wordings[position] = Wording(glossary.english(wording.name), prose)
    siblings = {(parent, wording.name) for parent, wording in zip(fields.parents, wordings, strict=True)}
    return [
        wording._replace(name=_part_of_name(parent, siblings)) if wording.name == _NAME else wording
        for parent, wording in zip(fields.parents, wordings, strict=True)
    ]


@lru_cache(maxsize=1 << 14)
def _written(name: str, title: str, description: str) -> Wording:
    first, *rest = sentences(description)
    prose = split_words(title), split_words(first), split_words(" ".join(rest))
    return Wording(split_words(_NAMESPACE.sub("", name)), prose)


def _part_of_name(parent: int, siblings: set[tuple[int, Words]]) -> Words:
    """`nom` beside `prénom` is the last name, and `nombre` beside `apellido` the first."""
    has_first, has_last = (parent, _FIRST_NAME) in siblings, (parent, _LAST_NAME) in siblings
    if has_first == has_last:
        return _NAME
    return _LAST_NAME if has_first else _FIRST_NAME
