"""From a record to the values that a library stores as they are."""

from typing import Any

from ari_cli.outputs.stored.scalars import Store, scalar_storer
from ari_cli.outputs.writer import rejection_below
from ari_cli.records.stored.types import (
    NO_DEFAULT,
    ListOf,
    MapOf,
    Member,
    Record,
    Scalar,
    StoredType,
    Union,
    is_nullable,
    without_null,
)
from ari_cli.schema.paths import ROOT, child_path
from ari_cli.values.scalars import Rejection, shown

_STORED_AS_THEY_ARE: dict[StoredType, type] = {Scalar("string"): str, Scalar("boolean"): bool}


class Storer:
    def __init__(self, root: StoredType) -> None:
        self._of_records: dict[Record, Store] = {}
        self._store_root = self.of(root)
        self._is_record = isinstance(root, Record)

    def store(self, record: Any) -> Any:
        if self._is_record and type(record) is list and len(record) == 1:
            record = record[0]  # the target describes all the records as one array
        try:
            return self._store_root(record)
        except Rejection as rejection:
            raise Rejection(rejection.reason, ROOT + rejection.path) from None

    def of(self, stored: StoredType) -> Store:
        match stored:
            case Record():
                return self._of_records.get(stored) or self._record(stored)
            case ListOf(items):
                return self._list(self.of(items))
            case MapOf(values):
                return self._map(self.of(values))
            case Union():
                store = self.union(stored)
                if not is_nullable(stored):
                    return store
                return lambda value: None if value is None else store(value)
        return self._rejecting(stored)

    def scalar(self, scalar: Scalar) -> Store:
        return scalar_storer(scalar)

    def union(self, union: Union) -> Store:
        """For its values other than null."""
        return self.of(without_null(union))

    def _rejecting(self, scalar: Scalar) -> Store:
        store_scalar = self.scalar(scalar)
        name = f"decimal({scalar.precision}, {scalar.scale})" if scalar.kind == "decimal" else scalar.kind

        def store(value: Any) -> Any:
            try:
                return store_scalar(value)
            except ValueError as error:
                raise _misfit(value, f"{name}: {error}") from None

        return store

    def _record(self, record: Record) -> Store:
        has_only_members = frozenset(member.name for member in record.members).issuperset
        members: list[tuple[str, Any, type | None, Store]] = []

        def store(value: Any) -> dict[str, Any]:
            if type(value) is not dict:
                raise _misfit(value, "a record")
            if not has_only_members(value):
                name = next(key for key in value if not has_only_members([key]))
                reason = "the output has no field for this value; declare it in the target"
                raise Rejection(reason, child_path("", name))
            stored = {}
            try:
                for name, absent, plain, store_member in members:
                    member = value.get(name, absent)
                    stored[name] = member if type(member) is plain else store_member(member)
            except Rejection as rejection:
                raise rejection_below(name, rejection) from None
            return stored

        self._of_records[record] = store
        members += map(self._member, record.members)
        return store

    def _member(self, member: Member) -> tuple[str, Any, type | None, Store]:
        absent = None if member.default is NO_DEFAULT else member.default
        return member.name, absent, _STORED_AS_THEY_ARE.get(without_null(member.type)), self.of(member.type)

    def _list(self, store_item: Store) -> Store:
        def store(value: Any) -> list[Any]:
            if type(value) is not list:
                raise _misfit(value, "a list")
            stored: list[Any] = []
            try:
                for item in value:
                    stored.append(store_item(item))
            except Rejection as rejection:
                raise rejection_below(len(stored), rejection) from None
            return stored

        return store

    def _map(self, store_value: Store) -> Store:
        def store(value: Any) -> dict[str, Any]:
            if type(value) is not dict:
                raise _misfit(value, "a map")
            stored = {}
            try:
                for key, inner in value.items():
                    stored[key] = store_value(inner)
            except Rejection as rejection:
                raise rejection_below(key, rejection) from None
            return stored

        return store


def _misfit(value: Any, wanted: str) -> Rejection:
    return Rejection(f"{shown(value)} cannot be stored as {wanted}; correct it, or change the target's type")
