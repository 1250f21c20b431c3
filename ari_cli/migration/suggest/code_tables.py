"""Pair the values of two enums: by hint and spelling for certain, by likeness and meaning as a guess."""

import re
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from ari_cli.language.code_words import MIN_LIKENESS, likenesses, opposed
from ari_cli.schema.fields import Field, value_types
from ari_cli.values.folding import folded
from ari_cli.values.scalars import TRUTHS, to_text

if TYPE_CHECKING:
    from numpy.typing import NDArray

Similarity = Callable[[Sequence[str], Sequence[str]], "NDArray[Any]"]

_MIN_COSINE = 0.45
_MAX_VALUES_BY_MEANING = 25  # in a longer list, such as one of countries, all values mean much the same
_MAX_GUESSED_PAIRS = 40_000  # beyond this the lists are code tables, where likeness means little
_WORDS = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[^\W\dA-Z_]+|\d+")


@dataclass(frozen=True, eq=False)
class _Code:
    value: Any
    text: str
    title: str

    @property
    def words(self) -> str:
        return " ".join(_WORDS.findall(self.title or self.text)).lower()


@dataclass(frozen=True)
class Crosswalk:
    table: dict[str, Any]  # in the order of the source enum
    guessed: tuple[str, ...]
    open: tuple[str, ...]
    changes_nothing: bool


def crosswalk(
    source: Field, target: Field, hinted: dict[str, Any], *, guess: bool, similarity: Similarity | None
) -> Crosswalk | None:
    """None unless both fields list their values."""
    if not source.enum and not target.enum:
        return None
    sources, targets = _codes(source), _codes(target)
    if not sources or not targets:
        return None
    by_text = {code.text: code for code in targets}
    pairs = {
        code: by_text[text]
        for code in sources
        if code.text in hinted and (text := to_text(hinted[code.text])) in by_text
    }
    one_is_boolean = any(all(type(code.value) is bool for code in codes) for codes in (sources, targets))
    for source_key, target_key in (*_SPELLINGS, *[(_truth, _truth)] * one_is_boolean):
        left = [code for code in sources if code not in pairs]
        if left:
            unique_targets = _unique(targets, target_key)
            pairs |= {
                code: unique_targets[key]
                for key, code in _unique(sources, source_key).items()
                if code not in pairs and key in unique_targets
            }
    certain = set(pairs)
    meaning = similarity if max(len(sources), len(targets)) <= _MAX_VALUES_BY_MEANING else None
    for measure, least in ((likenesses, MIN_LIKENESS), (meaning, _MIN_COSINE)) if guess else ():
        taken = set(pairs.values())
        left = [code for code in sources if code not in pairs and not code.words.isdigit()]
        free = [code for code in targets if code not in taken and not code.words.isdigit()]
        if measure is not None and 0 < len(left) * len(free) <= _MAX_GUESSED_PAIRS:
            scores = measure([code.words for code in left], [code.words for code in free])
            pairs |= _best_first(left, free, scores, least)
    return Crosswalk(
        {code.text: pairs[code].value for code in sources if code in pairs},
        tuple(code.text for code in sources if code in pairs and code not in certain),
        tuple(code.text for code in sources if code not in pairs),
        all(type(code.value) is type(pair.value) and code.text == pair.text for code, pair in pairs.items()),
    )


def _codes(field: Field) -> list[_Code]:
    values = field.enum or ((True, False) if value_types(field) == {"boolean"} else ())
    if any(isinstance(value, list | dict) for value in values):
        return []
    titles = field.enum_titles if len(field.enum_titles) == len(values) else ("",) * len(values)
    codes = (_Code(value, to_text(value) or "", title) for value, title in zip(values, titles, strict=True))
    return list({code.text: code for code in codes if code.value is not None}.values())


def _text(code: _Code) -> str:
    return code.text


def _folded_text(code: _Code) -> str:
    return folded(code.text)


def _folded_title(code: _Code) -> str | None:
    return folded(code.title) or None


def _truth(code: _Code) -> bool | None:
    return TRUTHS.get(code.text.lower())


_Key = Callable[[_Code], Hashable]
# Titles go first: two systems may number the same meanings differently.
_SPELLINGS: tuple[tuple[_Key, _Key], ...] = (
    (_folded_title, _folded_title),
    (_text, _text),
    (_folded_text, _folded_text),
    (_folded_title, _folded_text),
    (_folded_text, _folded_title),
)


def _unique(codes: Sequence[_Code], key: _Key) -> dict[Hashable, _Code]:
    groups = defaultdict(list)
    for code in codes:
        groups[key(code)].append(code)
    return {name: group[0] for name, group in groups.items() if name is not None and len(group) == 1}


def _best_first(
    sources: Sequence[_Code], targets: Sequence[_Code], scores: Iterable[Iterable[float]], least: float
) -> dict[_Code, _Code]:
    candidates = [
        (score, source, target)
        for source, row in zip(sources, scores, strict=True)
        for target, score in zip(targets, row, strict=True)
        if score >= least and not opposed(source.words, target.words)
    ]
    pairs: dict[_Code, _Code] = {}
    for _, source, target in sorted(candidates, key=lambda candidate: -candidate[0]):
        if source not in pairs and target not in pairs.values():
            pairs[source] = target
    return pairs
