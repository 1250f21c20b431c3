"""What samples show beyond shared values: what a field holds, how it varies, and whether it is used."""

import re
from collections.abc import Callable, Sequence
from functools import cache
from math import log

import numpy as np

from ari_cli.artifacts.columns import Column, Columns, low_and_high
from ari_cli.features.evidence.ontology import FORMAT_CONCEPTS, field_concepts
from ari_cli.features.hashing import hashed_vectors
from ari_cli.features.pairs import Pairs
from ari_cli.features.schema_views import SchemaViews
from ari_cli.features.value_kinds import concept_of_samples, value_texts
from ari_cli.language.encoder import bundled_encoder
from ari_cli.language.words import Words, split_words
from ari_cli.schema.fields import Field
from ari_cli.schema.tree import TOP
from ari_cli.support.arrays import Floats
from ari_cli.support.patterns import lazy_pattern

_QUANTITY = lazy_pattern(r"[$€£]?\s?(-?\d[\d,]{0,24}(?:\.\d+)?)\s?[^\d\s/:-]{0,6}(?:\s.*)?", re.DOTALL)
_QUANTILES = 0.1, 0.3, 0.5, 0.7, 0.9
_MOST_WORDS = 60
_FEWEST_TO_VARY = 4  # values, below which every column looks like a key

_Texts = Callable[[SchemaViews], list[list[str]]]


def sample_columns(pairs: Pairs) -> Columns:
    texts = cache(lambda side: [value_texts(field.samples) for field in side.fields])
    return {
        **_concept_columns(pairs),
        **_word_columns(pairs, texts),
        **_spread_columns(pairs, texts),
        **low_and_high(Column("never_filled", "values", "lowers"), *pairs.each(_never_filled)),
        Column("fill_gap", "values", "lowers"): pairs.gap(lambda side: list(map(_filled_share, side.fields))),
        Column("variety_gap", "values", "lowers"): pairs.gap(lambda side: list(map(_variety, side.fields))),
    }


def _concept_columns(pairs: Pairs) -> Columns:
    """A column of addresses fits `format: email` and the name `e_mail`, and one of dates no `last_name`."""
    lexicon = pairs.lexicon

    @cache
    def shown(side: SchemaViews) -> list[str]:
        return [
            FORMAT_CONCEPTS.get(field.format or "") or concept_of_samples(field.samples)
            for field in side.fields
        ]

    @cache
    def held(side: SchemaViews) -> list[str]:
        return [seen or named for seen, named in zip(shown(side), field_concepts(side, lexicon), strict=True)]

    def broader(side: SchemaViews) -> list[str]:
        return [lexicon.broader.get(concept, concept) for concept in held(side)]

    is_shown = pairs.total(lambda side: list(map(bool, shown(side))))
    fit = np.where(is_shown > 0, (pairs.equal(held) + pairs.equal(broader)) / 2, np.nan)
    return {
        Column("concepts_shown", "values", "either"): is_shown,
        Column("same_shown_concept", "values", "raises"): pairs.equal(shown),
        Column("shown_concept_fits", "values", "raises"): fit,
        Column("sole_shown_concept", "values", "raises"): np.where(is_shown > 0, pairs.sole(held), np.nan),
    }


def _word_columns(pairs: Pairs, texts: _Texts) -> Columns:
    """Two lists of cities share few values, but their words mean alike, and like the word "city"."""
    source, target = pairs.source, pairs.target
    words = cache(lambda side: [_words(values) if values else () for values in texts(side)])
    meaning = cache(lambda side: bundled_encoder().embed(words(side)))
    names = cache(lambda side: bundled_encoder().embed(side.words["label"]))
    missing = np.full(len(pairs.sources), np.nan, np.float32)
    shared, alike, named = missing, missing, missing
    if any(words(source)) and any(words(target)):
        shared = pairs.inner(hashed_vectors(words(source), 512), hashed_vectors(words(target), 512))
        alike = pairs.inner(meaning(source), meaning(target))
    if any(words(source)) or any(words(target)):
        named = np.fmax(
            pairs.inner(meaning(source), names(target)), pairs.inner(names(source), meaning(target))
        )
    columns = {
        Column("sample_words", "values", "raises"): shared,
        Column("sample_cosine", "values", "raises"): alike,
        Column("sample_label_cosine", "values", "raises"): named,
    }
    for column in list(columns):
        columns |= pairs.leads(column, columns[column])
    return columns


def _words(texts: Sequence[str]) -> Words:
    words = dict.fromkeys(word for text in texts for word in split_words(text) if word.isalpha())
    return tuple(words)[:_MOST_WORDS]


def _spread_columns(pairs: Pairs, texts: _Texts) -> Columns:
    columns: Columns = {}
    for name, measure in ("numbers", _numbers), ("lengths", _lengths), ("characters", _characters):
        rows = [
            [measure(values) if values else None for values in texts(side)]
            for side in (pairs.source, pairs.target)
        ]
        left, right = (_table(side) for side in rows)
        distance = np.abs(left.take(pairs.sources, 0) - right.take(pairs.targets, 0)).mean(axis=1)
        column = Column(f"{name}_alike", "values", "raises")
        columns[column] = np.exp(-3 * distance)
        columns |= pairs.leads(column, columns[column])
    return columns


def _table(rows: Sequence[Floats | None]) -> Floats:
    """(fields, measures), with NaN for a field that has none."""
    table = np.full((len(rows), len(_QUANTILES)), np.nan, np.float32)
    for position, row in enumerate(rows):
        if row is not None:
            table[position] = row
    return table


def _quantiles(numbers: Sequence[float]) -> Floats:
    ordered = sorted(numbers)
    return np.array([ordered[int(share * len(ordered))] for share in _QUANTILES])


def _numbers(texts: Sequence[str]) -> Floats | None:
    """Where most of the texts are numbers, also ones like `$1,200` or `8,848 m`."""
    numbers = [float(found[1].replace(",", "")) for found in map(_QUANTITY.fullmatch, texts) if found]
    return np.arcsinh(_quantiles(numbers)) / 3 if 2 * len(numbers) > len(texts) else None


def _lengths(texts: Sequence[str]) -> Floats:
    return _quantiles([log(len(text)) for text in texts])


def _characters(texts: Sequence[str]) -> Floats:
    joined = "".join(texts[:20])
    digits, letters, spaces = (sum(map(test, joined)) for test in (str.isdigit, str.isalpha, str.isspace))
    counts = digits, letters, spaces, sum(map(str.isupper, joined)), len(joined) - digits - letters - spaces
    return np.array([2 * (count / len(joined)) ** 0.5 for count in counts])


def _never_filled(side: SchemaViews) -> Floats:
    """1 where no sample has a value in the field or below it, and 2 where that goes for its parent too."""
    filled = np.zeros(len(side.fields) + 1, bool)  # the last is for the record, since TOP is -1
    for position, field in reversed(list(enumerate(side.fields))):
        if filled[position] or (field.samples and any(value != "" for value in field.samples)):
            filled[position] = filled[side.parents[position]] = True
    if not filled[TOP]:
        return np.full(len(side.fields), np.nan)
    return 2.0 - filled[:-1] - filled[side.parents]


def _filled_share(field: Field) -> float:
    return 1 - field.profile.nulls / field.profile.count if field.profile and field.profile.count else np.nan


def _variety(field: Field) -> float:
    """1 for a key, and near 0 for a column that repeats a few values."""
    profile = field.profile
    if profile is None or profile.count - profile.nulls < _FEWEST_TO_VARY:
        return np.nan
    return float(np.log(profile.distinct) / np.log(profile.count - profile.nulls))
