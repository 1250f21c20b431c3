"""Pair the codes of two fields: by hint, meaning and spelling for certain, and by likeness as a guess."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from ari_cli.artifacts.conversions import Conversion
from ari_cli.language.code_words import MIN_SIMILARITY, opposed, spelling_similarities
from ari_cli.language.words import split_words
from ari_cli.meaning.reading import Meaning
from ari_cli.meaning.senses import relation, sense_of
from ari_cli.migration.suggest.suggestion import Suggestion
from ari_cli.schema.fields import value_types
from ari_cli.support.wording import some
from ari_cli.values.folding import folded
from ari_cli.values.scalars import TRUTHS, to_integer, to_text

if TYPE_CHECKING:
    from numpy.typing import NDArray

Similarity = Callable[[Sequence[str], Sequence[str]], "NDArray[Any]"]

_MIN_COSINE = 0.45
_MAX_VALUES_BY_MEANING = 25  # in a longer list, such as one of countries, all values mean much the same
_MAX_GUESSED_PAIRS = 40_000  # beyond this the lists are code tables, where likeness means little


@dataclass(frozen=True, eq=False)
class _Code:
    value: Any
    text: str
    title: str

    @property
    def words(self) -> str:
        return " ".join(split_words(self.title or self.text))

    @property
    def is_opaque(self) -> bool:
        """Whether its title says more than the code does."""
        return bool(self.title) and folded(self.title) != folded(self.text)


@dataclass(frozen=True)
class CodeTable:
    table: dict[str, Any]  # in the order of the source's codes
    guessed: tuple[str, ...]
    open: tuple[str, ...]
    changes_nothing: bool
    has_false_friends: bool  # an open code is also one of the target's, with another meaning


def word_similarity(sources: Sequence[str], targets: Sequence[str]) -> "NDArray[Any]":
    """The encoder loads on the first call, which few runs need."""
    from ari_cli.language.encoder import bundled_encoder

    left, right = (bundled_encoder().embed(list(map(split_words, texts))) for texts in (sources, targets))
    return left @ right.T


def suggest_lookup(
    source: Meaning, target: Meaning, hinted: dict[str, Any], *, guess: bool, similarity: Similarity | None
) -> Suggestion | None:
    """None unless both fields list their values, or the hints do."""
    found = code_table(source, target, hinted, guess=guess, similarity=similarity)
    if found is None:
        return Suggestion(Conversion(lookup=hinted)) if hinted else None
    doubts = []
    if found.guessed:
        doubts.append(f"the lookup guesses at {some(found.guessed)}")
    if found.open:
        doubts.append(f'no target value for {some(found.open)}; add to "lookup"')
    is_needed = bool(found.table) and bool(found.open or not found.changes_nothing)
    if not (is_needed or found.has_false_friends):
        return Suggestion(doubt="; ".join(doubts) or None, rejects_values=bool(found.open))
    if _has_gaps(source):
        doubts.append(
            'the description explains only some values, and any other is rejected; complete "lookup"'
        )
    return Suggestion(
        Conversion(lookup=found.table), "; ".join(doubts) or None, rejects_values=bool(found.open)
    )


def code_table(
    source: Meaning, target: Meaning, hinted: dict[str, Any], *, guess: bool, similarity: Similarity | None
) -> CodeTable | None:
    """None unless both fields list their values."""
    if not (source.field.enum or target.field.enum or source.codes or target.codes):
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
    keys = list(_SPELLINGS)
    flag = next((side for side in (source, target) if value_types(side.field) == {"boolean"}), None)
    if flag is not None:
        keys = [(lambda code: _truth(code, flag), lambda code: _truth(code, flag))]
    for source_key, target_key in keys:
        if len(pairs) < len(sources):
            unique_targets = _unique(targets, target_key)
            for key, code in _unique(sources, source_key).items():
                partner = unique_targets.get(key)
                if code not in pairs and partner is not None and not _disagree(code, partner):
                    pairs[code] = partner
    certain = set(pairs)
    if guess:
        pairs |= _guessed(sources, targets, pairs, similarity)
    open_codes = tuple(code.text for code in sources if code not in pairs)
    return CodeTable(
        {code.text: pairs[code].value for code in sources if code in pairs},
        tuple(code.text for code in sources if code in pairs and code not in certain),
        open_codes,
        all(type(code.value) is type(pair.value) and code.text == pair.text for code, pair in pairs.items()),
        has_false_friends=any(text in by_text or (flag and text.lower() in TRUTHS) for text in open_codes),
    )


def _codes(meaning: Meaning) -> list[_Code]:
    field, types = meaning.field, value_types(meaning.field)
    values: Sequence[Any] = field.enum
    if not values and types == {"boolean"}:
        values = True, False
    elif not values:
        are_numbers = bool(types) and "string" not in types
        values = [to_integer(text) if are_numbers else text for text in meaning.codes]
    if any(isinstance(value, list | dict) for value in values):
        return []
    texts = {to_text(value) or "": value for value in values if value is not None}
    return [_Code(value, text, meaning.codes.get(text, "")) for text, value in texts.items()]


def _has_gaps(meaning: Meaning) -> bool:
    """As in "1 = lowest, 5 = highest"."""
    numbers = [to_integer(text) for text in meaning.codes]
    known = [number for number in numbers if number is not None]
    return not meaning.field.enum and len(known) > 1 and max(known) - min(known) >= len(known)


def _disagree(source: _Code, target: _Code) -> bool:
    """Equal codes count for nothing where both sides explain them, and differently."""
    return source.is_opaque and target.is_opaque and folded(source.title) != folded(target.title)


def _text(code: _Code) -> str:
    return code.text


def _folded_text(code: _Code) -> str:
    return folded(code.text)


def _folded_title(code: _Code) -> str | None:
    return folded(code.title) or None


def _truth(code: _Code, flag: Meaning) -> bool | None:
    """Against the flag `active`, "0 = active, 1 = inactive" makes 0 true."""
    text = code.title or code.text
    if text.lower() in TRUTHS:
        return TRUTHS[text.lower()]
    title = sense_of(text)
    if not title.name.stems:
        return None
    found = relation(title, flag.sense)
    if found == "same" and title.name.stems <= flag.sense.name.stems:
        return True
    return False if found in ("opposite", "likely-opposite") else None


_Key = Callable[[_Code], Hashable]
# Titles go first: two systems may number the same meanings differently.
_SPELLINGS: tuple[tuple[_Key, _Key], ...] = (
    (_folded_title, _folded_title),
    (_folded_title, _folded_text),
    (_folded_text, _folded_title),
    (_text, _text),
    (_folded_text, _folded_text),
)


def _unique(codes: Sequence[_Code], key: _Key) -> dict[Hashable, _Code]:
    groups = defaultdict(list)
    for code in codes:
        groups[key(code)].append(code)
    return {name: group[0] for name, group in groups.items() if name is not None and len(group) == 1}


def _guessed(
    sources: Sequence[_Code],
    targets: Sequence[_Code],
    known: dict[_Code, _Code],
    similarity: Similarity | None,
) -> dict[_Code, _Code]:
    """By spelling and synonyms first, then by word vectors."""
    pairs: dict[_Code, _Code] = {}

    def free(codes: Sequence[_Code]) -> list[_Code]:
        taken = {*known, *known.values(), *pairs, *pairs.values()}
        return [code for code in codes if code not in taken and not code.words.isdigit()]

    left, right = free(sources), free(targets)
    if 0 < len(left) * len(right) <= _MAX_GUESSED_PAIRS:
        scores = spelling_similarities([code.words for code in left], [code.words for code in right])
        pairs |= _best_first(_above(MIN_SIMILARITY, left, right, scores))
    left, right = free(sources), free(targets)
    if similarity and left and right and max(len(sources), len(targets)) <= _MAX_VALUES_BY_MEANING:
        cosines = similarity([code.words for code in left], [code.words for code in right])
        # Word vectors put Refunded near Fraud, which is no reason to copy the code that they share.
        close = _above(_MIN_COSINE, left, right, cosines)
        pairs |= _best_first([(one, other) for one, other in close if one.text != other.text])
    return pairs


def _above(
    least: float, sources: Sequence[_Code], targets: Sequence[_Code], scores: Iterable[Iterable[float]]
) -> list[tuple[_Code, _Code]]:
    """The best first."""
    scored = [
        (score, source, target)
        for source, row in zip(sources, scores, strict=True)
        for target, score in zip(targets, row, strict=True)
        if score >= least and not opposed(source.words, target.words)
    ]
    return [(source, target) for _, source, target in sorted(scored, key=lambda entry: -entry[0])]


def _best_first(candidates: Sequence[tuple[_Code, _Code]]) -> dict[_Code, _Code]:
    pairs: dict[_Code, _Code] = {}
    for source, target in candidates:
        if source not in pairs and target not in pairs.values():
            pairs[source] = target
    return pairs
