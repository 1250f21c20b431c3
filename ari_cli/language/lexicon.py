"""What ari knows about words before it sees a schema: equivalents, roles and concepts."""

import tomllib
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache, cached_property, lru_cache
from pathlib import Path
from typing import Generic, Self, TypeVar

from ari_cli.language.words import Words, singular, split_words

DATA = Path(__file__).parent.parent / "data"
Listed = TypeVar("Listed")
_REMEMBERED_PHRASES = 1 << 14


class PhraseTable(Generic[Listed]):
    """Finds known phrases in a run of words, longest first."""

    def __init__(self, entries: Mapping[Words, Listed]) -> None:
        self.entries = entries
        self._longest: dict[str, int] = {}
        for phrase in filter(None, entries):
            self._longest[phrase[0]] = max(len(phrase), self._longest.get(phrase[0], 0))
        self.entries_in = lru_cache(_REMEMBERED_PHRASES)(self._entries_in)

    def scan(self, words: Words) -> list[tuple[Words, Listed | None]]:
        """`words` in pieces, each with its entry, if it has one."""
        pieces: list[tuple[Words, Listed | None]] = []
        end = 0
        for start, word in enumerate(words):
            if start < end:
                continue
            if word not in self._longest:
                pieces.append(((word,), None))
                continue
            end = start + self._longest[word]
            while end > start + 1 and words[start:end] not in self.entries:
                end -= 1
            piece = words[start:end]
            pieces.append((piece, self.entries.get(piece)))
        return pieces

    def _entries_in(self, words: Words) -> tuple[Listed, ...]:
        """Those that a scan finds, in order."""
        return tuple([entry for _, entry in self.scan(words) if entry])


@dataclass(frozen=True)
class Lexicon:
    stop_words: frozenset[str]
    negations: frozenset[str]
    equivalents: Sequence[Sequence[Words]]  # the first of each group stands for all
    related: Sequence[Words]
    roles: Sequence[Sequence[Words]]  # groups of rival roles
    concepts: PhraseTable[str]
    broader: Mapping[str, str]
    disjoint: Sequence[Sequence[str]]
    code_synonyms: Sequence[Words]  # values of enums that mean the same
    own_words: frozenset[str] = frozenset()  # of the terms that a user added

    @cached_property
    def rewrites(self) -> PhraseTable[Words]:
        return PhraseTable({phrase: group[0] for group in self.equivalents for phrase in group})

    @cached_property
    def known_words(self) -> frozenset[str]:
        return frozenset(word for phrase in self.rewrites.entries for word in phrase)

    @cached_property
    def rewritten(self) -> Callable[[Words], Words]:
        """From a phrase to the same one in standard words."""
        rewrites = self.rewrites

        @lru_cache(_REMEMBERED_PHRASES)
        def rewritten(words: Words) -> Words:
            return tuple([word for piece, standard in rewrites.scan(words) for word in standard or piece])

        return rewritten

    def terms(self, name: Words) -> frozenset[str]:
        """The words of a name that tell something, each in its standard form and in the singular."""
        words = self.rewritten(tuple(map(singular, self.rewritten(name))))
        return frozenset(words) - self.stop_words - {"to"}

    def with_equivalents(self, groups: Iterable[Sequence[str]]) -> Self:
        """Later groups win, so a user's terms override the built-in ones."""
        added = [[split_words(term) for term in group] for group in groups if group]
        if not added:
            return self  # with all that it remembers
        standards = dict(self.rewrites.entries)
        for first, *others in added:
            standard = standards.setdefault(first, self.rewritten(first))
            for phrase in others:
                if standards.get(phrase) == phrase:  # it stood for a whole group, which comes along
                    standards |= {member: standard for member, old in standards.items() if old == phrase}
                standards[phrase] = standard
        equivalents = [[standard, phrase] for phrase, standard in standards.items()]
        own_words = self.own_words.union(*(phrase for group in added for phrase in group))
        return replace(self, equivalents=equivalents, own_words=own_words)

    def with_concepts(self, terms: Mapping[str, str], broader: Mapping[str, str]) -> Self:
        """`terms` name concepts, and `broader` lists every concept with the broadest one above it."""
        if not terms and broader == self.broader:
            return self
        phrases = {self.rewritten(split_words(term)): concept for term, concept in terms.items()}
        return replace(self, concepts=PhraseTable({**self.concepts.entries, **phrases}), broader=broader)


def _lines(text: str, separator: str) -> list[list[Words]]:
    return [[tuple(part.split()) for part in line.split(separator)] for line in text.strip().splitlines()]


def _word_lines(text: str) -> list[Words]:
    return [tuple(line.split()) for line in text.strip().splitlines()]


@cache
def built_in_lexicon() -> Lexicon:
    data = tomllib.loads((DATA / "lexicon.toml").read_text("utf-8"))
    named = {concept: text for group in data["concepts"].values() for concept, text in group.items()}
    return Lexicon(
        stop_words=frozenset(data["stop_words"].split()),
        negations=frozenset(data["negations"].split()),
        equivalents=_lines(data["equivalents"], ","),
        related=_word_lines(data["related"]),
        roles=_lines(data["roles"], "|"),
        concepts=PhraseTable(
            {phrase: concept for concept, text in named.items() for phrase in _lines(text, ",")[0]}
        ),
        broader={concept: broader for broader, group in data["concepts"].items() for concept in group},
        disjoint=[[name for (name,) in line] for line in _lines(data["disjoint"], ",")],
        code_synonyms=_word_lines(data["codes"]["synonyms"]),
    )
