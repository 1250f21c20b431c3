"""Undoing the ways in which names are shortened: run together, abbreviated, initials only."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from functools import cache
from itertools import chain, filterfalse, pairwise

from Stemmer import Stemmer

from ari_cli.language.encoder import StaticEncoder
from ari_cli.language.lexicon import Lexicon
from ari_cli.language.words import Words

_SHORT_WORDS = frozenset({"id", "no", "to", "of", "in", "at", "on", "by", "is", "ip", "up", "dt", "cd", "nr"})
_ENDINGS = {"at": "time", "on": "date", "no": "number"}
_NO_ENDINGS = {
    ("log", "on"),
    ("sign", "on"),
    ("add", "on"),
    ("depends", "on"),
    ("based", "on"),
    ("yes", "no"),
}
_USUAL_ENDINGS = "", "e", "y", "s", "ed", "ing", "ion", "ation", "ment"
_INFLECTIONS = "s", "ed", "ing"
_LOCAL_COST = 7.0  # of a word that the two schemas use
_LEXICON_COST = 9.0
_UNKNOWN_LETTER_COST = 5.5
_UNKNOWN_COST = 8.0
_COMMON_COST = 12.5
_LONGEST_WORD = 18


def shortens(short: str, word: str) -> bool:
    """Whether `short` is the start of `word`, or its first letter and some of its consonants."""
    if len(short) >= len(word) or short[0] != word[0]:
        return False
    if word.startswith(short):
        return True
    rest = iter(word[1:])
    return len(re.findall("[aeiou]", short[2:])) <= len(short) // 5 and all(c in rest for c in short[1:])


class Speller:
    """Spells names out, with a dictionary and with the words that the schemas at hand use."""

    def __init__(
        self, lexicon: Lexicon, dictionary: StaticEncoder, names: Iterable[Words], texts: Iterable[Words]
    ) -> None:
        self._lexicon, self._dictionary = lexicon, dictionary
        self._stemmer = Stemmer("english")
        distinct_names = sorted(set(names))
        self._uses = Counter(chain(*distinct_names, *set(texts)))
        self._joined: dict[str, Words] = {}
        for words in distinct_names:
            for run in (*pairwise(words), words):
                if len(run) > 1 and min(map(len, run)) > 1:
                    self._joined.setdefault("".join(run), run)
        self._by_letter: dict[str, list[str]] = defaultdict(list)
        for word in sorted(self._uses, key=lambda word: (-self._uses[word], word)):
            if len(word) > 3 and word in dictionary.positions:
                self._by_letter[word[0]].append(word)
        self._split = cache(self._split_word)
        self._expand = cache(self._expand_word)
        self._piece_cost = cache(self._cost_of_piece)
        self.is_word = cache(self._is_word)
        self._is_common = cache(self._is_common_word)

    def text(self, words: Words) -> Words:
        rewritten = self._lexicon.rewritten(self._parts(words))
        return tuple(filterfalse(self._lexicon.stop_words.__contains__, rewritten)) or rewritten

    def _parts(self, words: Words) -> Words:
        return tuple(chain.from_iterable(map(self._split, words)))

    def name(self, words: Words, explanation: Words = ()) -> Words:
        """`explanation` is the field's own title and description, the best guide to its abbreviations."""
        spelled: list[str] = []
        words = self._lexicon.rewritten(_plainly(self._parts(words)))
        for word in self.text(words):
            if self._is_common(word) or word in explanation or not 1 < len(word) < 9:
                spelled.append(word)
            else:
                spelled += _explained(word, explanation) or self._expand(word)
        if _names_an_agent(words) and "by" not in spelled:
            spelled.append("by")
        return self._lexicon.rewritten(tuple(spelled))

    def _is_word(self, word: str) -> bool:
        return (len(word) > 2 and self._dictionary_cost(word) is not None) or word in _SHORT_WORDS

    def _is_common_word(self, word: str) -> bool:
        cost = self._dictionary_cost(word)
        return not word.isalpha() or (cost is not None and (cost < _COMMON_COST or len(word) > 4))

    def _dictionary_cost(self, word: str) -> float | None:
        if word in self._lexicon.known_words and word not in self._lexicon.stop_words:
            return _LEXICON_COST
        position = self._dictionary.positions.get(word)
        return None if position is None else self._dictionary.table.costs[position]

    def _cost_of_piece(self, piece: str) -> float:
        cost = self._dictionary_cost(piece) if len(piece) > 2 or piece in _SHORT_WORDS else None
        if cost is None:
            return _UNKNOWN_COST + _UNKNOWN_LETTER_COST * len(piece)
        if piece in self._uses:
            return min(cost, _LOCAL_COST)
        return cost * (1.0 if len(piece) > 3 or cost < _COMMON_COST else 2.0)

    def _split_word(self, word: str) -> Words:
        if word in self._lexicon.known_words:
            return (word,)
        if word in self._joined:
            return tuple(part for piece in self._joined[word] for part in self._split(piece))
        if not 4 < len(word) < 50 or not word.isalpha() or word in self._dictionary.positions:
            return (word,)
        if relative := self._listed_relative(word):
            return (relative if word.endswith(_INFLECTIONS) else word,)
        # For each prefix of the word, its cheapest cut into pieces and what that costs.
        best: list[tuple[float, Words]] = [(0.0, ())]
        for end in range(1, len(word) + 1):
            starts = range(max(0, end - _LONGEST_WORD), end)
            cost, start = min([(best[at][0] + self._piece_cost(word[at:end]), at) for at in starts])
            best.append((cost, (*best[start][1], word[start:end])))
        pieces = best[-1][1]
        return pieces if self._is_sound(pieces) else (word,)

    def _listed_relative(self, word: str) -> str | None:
        """The dictionary lacks many forms of its words, and `invoiced` is not "in voiced"."""
        stem = self._stemmer.stemWord(word)
        forms = [word.removesuffix("s"), *(stem + ending for ending in _USUAL_ENDINGS)]
        for form in forms:
            if len(form) > 3 and form in self._dictionary.positions and self._stemmer.stemWord(form) == stem:
                return form
        return None

    def _is_sound(self, pieces: Words) -> bool:
        """Letters may be left over at an end, beside a usual word: "p code", but not "r emit"."""
        letters, words = sum(map(len, pieces)), list(filter(self.is_word, pieces))
        if sum(map(len, words)) < 0.7 * letters or letters < 2.8 * len(pieces) - 0.7:
            return False
        if len(words) == len(pieces):
            return True
        has_usual_word = any(self._piece_cost(word) < _COMMON_COST for word in words)
        return has_usual_word and (letters > _LONGEST_WORD or all(map(self.is_word, pieces[1:-1])))

    def _expand_word(self, short: str) -> Words:
        """The schemas' most used word that an unknown one may be short for, or better, the start of."""
        if len(short) < 3 or short in self._dictionary.positions:
            return (short,)
        fits = [w for w in self._by_letter[short[0]] if len(w) <= 3 * len(short) and shortens(short, w)]
        return (max(fits, key=lambda word: word.startswith(short), default=short),)


def _plainly(name: Words) -> Words:
    """The last word of a name says what it holds, even a small one: `created_at`, `order_no`."""
    if len(name) > 1 and name[-1] in _ENDINGS and name[-2:] not in _NO_ENDINGS:
        return *name[:-1], _ENDINGS[name[-1]]
    return name


def _names_an_agent(name: Words) -> bool:
    """`by` is a stop word, but it tells `created_by` and `created_by_user` from `created`."""
    return "by" in name[1:] and (name[-1] == "by" or name[name.index("by", 1) - 1].endswith("ed"))


def _explained(short: str, explanation: Sequence[str]) -> Words:
    for start, word in enumerate(explanation):
        if word[0] == short[0]:
            run = tuple(explanation[start : start + len(short)])
            if "".join(part[0] for part in run) == short:
                return run
            if shortens(short, word):
                return (word,)
    return ()
