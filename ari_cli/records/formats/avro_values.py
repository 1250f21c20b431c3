"""From what a bare Avro schema decodes to exact JSON values."""

import io
from functools import partial
from typing import Any

import fastavro

from ari_cli.records.formats.avro_encoding import BIG_DECIMAL, branch_key, has_keyed_branches
from ari_cli.records.stored.loading import Load, ScalarLoader, decimal_of
from ari_cli.records.stored.types import ListOf, MapOf, Record, Scalar, StoredType, Union, without_null


def value_loader(root: StoredType, scalars: ScalarLoader) -> Load:
    return _Loaders(scalars).of(root) or _same


def _same(value: Any) -> Any:
    return value


class _Loaders:
    """A loader is None where the decoded value is already right."""

    def __init__(self, scalars: ScalarLoader) -> None:
        self._scalars = scalars
        self._of_records: dict[Record, Load] = {}

    def of(self, stored: StoredType) -> Load | None:
        match stored:
            case Record():
                return self._of_records.get(stored) or self._record(stored)
            case ListOf(items):
                load_item = self.of(items) or _same
                return lambda values: list(map(load_item, values))
            case MapOf(inner):
                load_value = self.of(inner) or _same
                return lambda values: {key: load_value(value) for key, value in values.items()}
            case Union() if has_keyed_branches(stored):
                return self._union(stored)
            case Union() if load := self.of(without_null(stored)):
                return lambda value: None if value is None else load(value)
            case Scalar(kind="enum"):
                return partial(self._symbol, stored.symbols)
            case Scalar(kind="big-decimal"):
                return _big_decimal
            case Scalar():
                return self._scalars.of(stored)
        return None

    def _record(self, record: Record) -> Load:
        members: list[tuple[str, Load]] = []

        def load(value: dict[str, Any]) -> Any:
            for name, load_member in members:
                value[name] = load_member(value[name])
            return value

        self._of_records[record] = load
        members += [(member.name, found) for member in record.members if (found := self.of(member.type))]
        return load

    def _union(self, union: Union) -> Load:
        branches = {branch_key(at): self.of(branch) or _same for at, branch in enumerate(union.branches)}

        def load(keyed: dict[str, Any] | None) -> Any:
            if keyed is None:
                return None
            key, value = keyed.popitem()
            return branches[key](value)

        return load

    def _symbol(self, symbols: tuple[str, ...], position: int) -> Any:
        if 0 <= position < len(symbols):
            return symbols[position]
        return self._scalars.unreadable(f"symbol({position})", "is not in its enum")


def _big_decimal(content: bytes) -> Any:
    parts: Any = fastavro.schemaless_reader(io.BytesIO(content), BIG_DECIMAL)
    return decimal_of(parts["unscaled"], parts["scale"])
