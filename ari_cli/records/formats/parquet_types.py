"""The stored type of an Arrow type. Parquet files are read through Arrow."""

import pyarrow as pa

from ari_cli.records.stored.types import (
    JSON_TEXT,
    NULL,
    STRING,
    ListOf,
    MapOf,
    Member,
    Record,
    Scalar,
    StoredType,
    or_null,
)

DESCRIPTION_KEY = b"description"
TIME_UNITS = {"ms": "millis", "us": "micros", "ns": "nanos"}
_DURATION_UNITS = {"s": "seconds", "ms": "milliseconds", "us": "microseconds", "ns": "nanoseconds"}
_EXTENSIONS = {"arrow.json": JSON_TEXT, "arrow.uuid": Scalar("uuid", 16)}
_SCALARS = {
    "null": NULL,
    "bool": Scalar("boolean"),
    **dict.fromkeys(("halffloat", "float"), Scalar("float")),
    "double": Scalar("double"),
    **dict.fromkeys(("string", "large_string", "string_view"), STRING),
    **dict.fromkeys(("binary", "large_binary", "binary_view"), Scalar("bytes")),
    "date32[day]": Scalar("date"),
}


def record_type(fields: list[pa.Field], descriptions: dict[str, str] | None = None) -> Record:
    """Raises ValueError for what JSON cannot hold."""
    members: dict[str, Member] = {}
    for field in fields:
        if field.name in members:
            raise ValueError(f"two columns are named {field.name!r}")
        notes = field.metadata or {}
        own = (notes.get(DESCRIPTION_KEY) or notes.get(b"comment") or b"").decode(errors="replace")
        members[field.name] = Member(
            field.name, _field_type(field), own or (descriptions or {}).get(field.name, "")
        )
    return Record(members=list(members.values()))


def _field_type(field: pa.Field) -> StoredType:
    stored = stored_type(field.type)
    return or_null(stored) if field.nullable else stored


def stored_type(arrow: pa.DataType) -> StoredType:
    if isinstance(arrow, pa.BaseExtensionType):
        return _EXTENSIONS.get(arrow.extension_name) or stored_type(arrow.storage_type)
    if pa.types.is_dictionary(arrow):
        return stored_type(arrow.value_type)
    if pa.types.is_struct(arrow):
        return record_type(list(arrow))
    if pa.types.is_map(arrow):
        return MapOf(_field_type(arrow.item_field))
    if hasattr(arrow, "value_field"):  # any kind of list
        return ListOf(_field_type(arrow.value_field))
    return _scalar(arrow)


def _scalar(arrow: pa.DataType) -> Scalar:
    """Parquet has no counts of whole seconds, nor dates in milliseconds, so none are read from it."""
    if pa.types.is_integer(arrow):
        return Scalar(str(arrow))
    if pa.types.is_decimal(arrow):
        return Scalar("decimal", precision=arrow.precision, scale=arrow.scale)
    if pa.types.is_fixed_size_binary(arrow):
        return Scalar("bytes", arrow.byte_width)
    if pa.types.is_duration(arrow):
        return Scalar("int64", unit=_DURATION_UNITS[arrow.unit])
    if pa.types.is_time(arrow) and arrow.unit in TIME_UNITS:
        return Scalar(f"time-{TIME_UNITS[arrow.unit]}")
    if pa.types.is_timestamp(arrow) and arrow.unit in TIME_UNITS:
        return Scalar(f"{'' if arrow.tz else 'local-'}timestamp-{TIME_UNITS[arrow.unit]}")
    if str(arrow) not in _SCALARS:
        raise ValueError(f"a column has the type {arrow}")
    return _SCALARS[str(arrow)]
