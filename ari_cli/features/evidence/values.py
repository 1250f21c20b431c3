"""Value evidence, from samples and from a schema's own enums, examples and defaults."""

import re
from collections.abc import Callable, Sequence

import numpy as np

from ari_cli.artifacts.columns import Column, Columns
from ari_cli.features.hashing import hashed_vectors
from ari_cli.features.pairs import Pairs
from ari_cli.features.value_kinds import value_texts
from ari_cli.language.words import squashed
from ari_cli.schema.fields import Field
from ari_cli.support.arrays import Floats

_NUMBER = re.compile(r"-?\d{1,30}(\.\d+)?")
_RUNS = (re.compile(r"[^\W\d_A-Z]+"), "a"), (re.compile(r"[A-Z]+"), "A"), (re.compile(r"\d+"), "9")


def value_columns(pairs: Pairs) -> Columns:
    """Samples get columns of their own too, since sharing them says far more than sharing an enum."""
    columns = _compared(pairs, "value", lambda field: (*field.samples, *field.enum, *field.examples))
    columns |= _compared(pairs, "sample", lambda field: field.samples)
    return columns | pairs.leads(_shapes_column("sample"), columns[_shapes_column("sample")])


def _shapes_column(name: str) -> Column:
    return Column(f"{name}_shapes", "values", "raises")


def _compared(pairs: Pairs, name: str, read: Callable[[Field], Sequence[object]]) -> Columns:
    left = [value_texts(read(field)) for field in pairs.source.fields]
    right = [value_texts(read(field)) for field in pairs.target.fields]

    def overlap(key: Callable[[str], str], dimensions: int) -> Floats:
        if not any(left) or not any(right):
            return np.full(len(pairs.sources), np.nan, np.float32)
        ones = hashed_vectors([[key(text) for text in texts] for texts in left], dimensions)
        others = hashed_vectors([[key(text) for text in texts] for texts in right], dimensions)
        return pairs.inner(ones, others)

    def gap(measure: Callable[[list[str]], float]) -> Floats:
        ones = np.array([measure(texts) if texts else np.nan for texts in left], np.float32)
        others = np.array([measure(texts) if texts else np.nan for texts in right], np.float32)
        gaps: Floats = np.abs(ones[pairs.sources] - others[pairs.targets])
        return gaps

    shared = Column(f"{name}_overlap", "values", "raises")
    columns = {
        shared: overlap(squashed, 512),
        _shapes_column(name): overlap(_shape, 64),
        Column(f"{name}_length_gap", "values", "lowers"): gap(_length),
        Column(f"{name}_range_gap", "values", "lowers"): gap(_magnitude),
    }
    return columns | pairs.leads(shared, columns[shared])


def _shape(text: str) -> str:
    """`INV-2041` has the shape `A-9`."""
    for run, mark in _RUNS:
        text = run.sub(mark, text)
    return text[:10]


def _length(texts: list[str]) -> float:
    return float(np.log1p(sum(map(len, texts)) / len(texts)))


def _magnitude(texts: list[str]) -> float:
    """Of the median, where most of the texts are numbers."""
    numbers = sorted(float(text) for text in texts if _NUMBER.fullmatch(text))
    return float(np.arcsinh(numbers[len(numbers) // 2])) if 2 * len(numbers) > len(texts) else np.nan
