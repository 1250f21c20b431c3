"""Field names in German, French, Spanish, Portuguese, Italian or Dutch, read as English ones."""

import unicodedata
from collections.abc import Collection
from functools import cache, cached_property, lru_cache

from Stemmer import Stemmer

from ari_cli.language.encoder import bundled_encoder
from ari_cli.language.lexicon import DATA, PhraseTable, built_in_lexicon
from ari_cli.language.words import Words

_LANGUAGES = "german", "french", "spanish", "portuguese", "italian", "dutch"  # the columns of the table
_HEAD_FIRST = frozenset({"french", "spanish", "portuguese", "italian"})  # "nom client" is "customer name"
_UMLAUTS = str.maketrans({"ä": "ae", "ö": "oe", "ü": "ue"})
_LINKS = "", "s", "n", "en", "es", "e"  # between the parts of a compound, as in Zahlung-s-art
_FOREIGN_SHARE = 0.15  # of a schema's names
_FEWEST_FOREIGN = 3
_RARE = 11.5  # the cost of a word that the English dictionary has only as a loan
_LONGEST_NAME, _LONGEST_COMPOUND = 5, 40  # in terms, and in letters
_SHORTEST_PART, _SHORTEST_UNKNOWN_PART = 2, 4
_REMEMBERED_WORDS = 1 << 14


class Glossary:
    """One language's terms, each with its English words. A stop word has none."""

    def __init__(self, language: str, terms: dict[Words, Words]) -> None:
        self._language = language
        self.terms = PhraseTable(terms)
        self._word = cache(self._translated_word)
        self.knows = lru_cache(_REMEMBERED_WORDS)(self._knows)

    def english(self, words: Words) -> Words:
        """Words that the glossary lacks stay as they are."""
        parts = tuple(part for word in words for part in self._word(word))
        terms = [piece if found is None else found for piece, found in self.terms.scan(parts)]
        terms = [term for term in terms if term]
        if self._language in _HEAD_FIRST and len(terms) <= _LONGEST_NAME:
            numbers = [term for term in terms if term[0].isdigit()]
            terms = [term for term in reversed(terms) if term not in numbers] + numbers
        return tuple(word for term in terms for word in term) or words

    def _translated_word(self, word: str) -> Words:
        """The word as the glossary spells it: itself, another form of it, or the parts of a compound."""
        if (word,) in self.terms.entries or not _may_be_foreign(word):
            return (word,)
        if listed := self._by_stem.get(self._stemmer.stemWord(word)):
            return (listed,)
        return self._parts(word)

    @cached_property
    def _stemmer(self) -> Stemmer:
        return Stemmer(self._language)

    @cached_property
    def _by_stem(self) -> dict[str, str]:
        words = [term[0] for term, english in self.terms.entries.items() if len(term) == 1 and english]
        return dict(zip(self._stemmer.stemWords(words[::-1]), words[::-1], strict=True))

    @cached_property
    def _words(self) -> frozenset[str]:
        return frozenset(word for term in self.terms.entries for word in term if len(word) >= _SHORTEST_PART)

    def _parts(self, word: str) -> Words:
        """The fewest known words that spell it, or else an unknown part and a known last one."""
        if len(word) > _LONGEST_COMPOUND:
            return (word,)
        cuts: dict[int, Words] = {0: ()}  # for each prefix that known words spell, the fewest that do
        for start in range(len(word)):
            for end in range(start + 1, len(word) + 1):
                if start in cuts and word[start:end] in self._words:
                    cut = *cuts[start], word[start:end]
                    for link in filter(lambda link: word.startswith(link, end), _LINKS):
                        cuts[end + len(link)] = min(cuts.get(end + len(link), cut), cut, key=len)
        whole = cuts.get(len(word))
        if whole and len(word) >= 3 * len(whole):  # or it is a chance run of small words
            return whole
        for start in range(_SHORTEST_UNKNOWN_PART, len(word) - _SHORTEST_UNKNOWN_PART + 1):
            if self.terms.entries.get((word[start:],)):
                return word[:start], word[start:]
        return (word,)

    def _knows(self, word: str) -> bool:
        """Whether the word is plainly of this language: listed, or a compound of listed words."""
        if len(word) < 3 or not _may_be_foreign(word):
            return False
        is_listed = any(self.terms.entries.get((form,)) for form in (word, word.removesuffix("s")))
        return is_listed or (len(word) > 7 and self._is_compound(word))

    def _is_compound(self, word: str) -> bool:
        starts = any(word[:end] in self._words for end in range(3, len(word) - 1))
        return starts and len(parts := self._parts(word)) > 1 and self._words.issuperset(parts)


@lru_cache(_REMEMBERED_WORDS)
def _may_be_foreign(word: str) -> bool:
    dictionary = bundled_encoder()
    position = dictionary.positions.get(word)
    is_english = position is not None and dictionary.table.costs[position] < _RARE
    return word.isalpha() and not is_english and word not in built_in_lexicon().known_words


@cache
def _table() -> str:
    return (DATA / "languages.txt").read_text("utf-8").casefold()


@cache
def _glossaries() -> list[Glossary]:
    terms: list[dict[Words, Words]] = [{} for _ in _LANGUAGES]
    lines = _table().splitlines()
    respelled = [line.translate(_UMLAUTS) for line in lines if any(umlaut in line for umlaut in "äöü")]
    for line in map(_unaccented, lines + respelled):
        if not line.startswith("#"):
            english, *cells = line.split("|")
            words = tuple(english.strip("- ").split())
            for known, cell in zip(terms, cells, strict=True):
                for form in filter(str.strip, cell.split(",")):
                    known.setdefault(tuple(form.split()), words)
    return [Glossary(language, known) for language, known in zip(_LANGUAGES, terms, strict=True)]


def _unaccented(text: str) -> str:
    return unicodedata.normalize("NFKD", text).encode("ascii", "ignore").decode()


def foreign_names(names: Collection[Words]) -> tuple[Glossary | None, Collection[Words]]:
    """The glossary for these names, if they need one, and the names that it is for.

    Where many names are plainly of one language, so are the rest: `data` is then a date. Where only a few
    are, the rest are English.
    """
    many = _FOREIGN_SHARE * len(names)
    enough = min(many, _FEWEST_FOREIGN)
    doubtful = [name for name in names if any(len(word) > 2 and _may_be_foreign(word) for word in name)]
    if not doubtful or len(doubtful) < enough:
        return None, ()
    known = {each: [name for name in doubtful if any(map(each.knows, name))] for each in _glossaries()}
    glossary = max(known, key=lambda each: len(known[each]))
    if len(known[glossary]) < enough:
        return None, ()
    return glossary, names if len(known[glossary]) >= many else set(known[glossary])
