"""Value evidence, from samples and from a schema's own enums, examples and defaults."""

import re
import zlib
from collections.abc import Callable, Iterable, Sequence

import numpy as np

from ari_cli.features.pairs import Columns, Pairs
from ari_cli.features.schema_views import SchemaViews
from ari_cli.language.words import squashed
from ari_cli.schema.fields import Field
from ari_cli.support.arrays import Floats, unit_rows

_MOST_VALUES = 60
_NUMBER = re.compile(r"-?\d{1,30}(\.\d+)?")
_RUNS = (re.compile(r"[^\W\d_A-Z]+"), "a"), (re.compile(r"[A-Z]+"), "A"), (re.compile(r"\d+"), "9")


def value_columns(pairs: Pairs) -> Columns:
    """Samples get columns of their own too, since sharing them says far more than sharing an enum."""
    known = _compared(pairs, "value", lambda field: (*field.samples, *field.enum, *field.examples))
    sampled = _compared(pairs, "sample", lambda field: field.samples)
    return known | sampled | pairs.margins("sample_shapes", sampled["sample_shapes"])


def _compared(pairs: Pairs, name: str, read: Callable[[Field], Sequence[object]]) -> Columns:
    values = {
        id(side): [_texts(read(field)) for field in side.fields] for side in (pairs.source, pairs.target)
    }

    def overlap(key: Callable[[str], str], buckets: int) -> Floats:
        left, right = (_hashed([map(key, texts) for texts in side], buckets) for side in values.values())
        return pairs.inner(left, right)

    def gap(measure: Callable[[list[str]], float]) -> Floats:
        def measured(side: SchemaViews) -> list[float]:
            return [measure(texts) if texts else np.nan for texts in values[id(side)]]

        return np.abs(np.subtract(*pairs.each(measured)))

    columns = {
        f"{name}_overlap": overlap(squashed, 512),
        f"{name}_shapes": overlap(_shape, 64),
        f"{name}_length_gap": gap(lambda texts: np.log1p(sum(map(len, texts)) / len(texts))),
        f"{name}_range_gap": gap(_magnitude),
    }
    return columns | pairs.margins(f"{name}_overlap", columns[f"{name}_overlap"])


def _texts(values: Sequence[object]) -> list[str]:
    """True and false say nothing that the type does not."""
    scalars = (value for value in values[:_MOST_VALUES] if not isinstance(value, bool | dict | list | None))
    return [text[:80] for text in dict.fromkeys(map(str, scalars)) if text]


def _shape(text: str) -> str:
    for run, mark in _RUNS:
        text = run.sub(mark, text)
    return text[:10]


def _magnitude(texts: list[str]) -> float:
    numbers = sorted(float(text) for text in texts if _NUMBER.fullmatch(text))
    return float(np.arcsinh(numbers[len(numbers) // 2])) if 2 * len(numbers) > len(texts) else np.nan


def _hashed(bags: list[Iterable[str]], buckets: int) -> Floats:
    """Signed hashing, so that the inner product of two bags estimates their cosine."""
    found = [(row, zlib.crc32(key.encode(errors="replace"))) for row, bag in enumerate(bags) for key in bag]
    rows, hashes = np.array(found, np.intp).reshape(-1, 2).T
    vectors = np.zeros((len(bags), buckets if found else 1), np.float32)
    np.add.at(vectors, (rows, hashes % buckets), np.where(hashes >> 16 & 1, 1, -1))
    return unit_rows(vectors)
