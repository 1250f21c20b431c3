"""The values that each built-in type of a column holds, as JSON Schema."""

from ari_cli.schema.languages.json_schema.numbers import parse_real
from ari_cli.schema.languages.sql.catalog import ColumnType, Keywords
from ari_cli.schema.languages.sql.dialects import Dialect
from ari_cli.values.timestamps import SQL_TIMESTAMP

SERIALS = {"smallserial": 16, "serial2": 16, "serial": 32, "serial4": 32, "bigserial": 64, "serial8": 64}
_INTEGER_BITS = SERIALS | {
    **{"tinyint": 8, "byteint": 8, "int1": 8, "smallint": 16, "int2": 16, "mediumint": 24},
    **{"int": 32, "integer": 32, "int4": 32, "bigint": 64, "int8": 64, "int64": 64},
}
_DECIMALS = ("numeric", "decimal", "dec", "fixed", "number", "bignumeric", "bigdecimal")
_MONEY = ("money", "smallmoney")
_FLOATS = ("real", "float", "float4", "float8", "float64", "double", "binary_float", "binary_double")
_SIZED_TEXTS = (
    *("char", "character", "nchar", "bpchar", "varchar", "nvarchar", "varchar2", "nvarchar2", "string"),
)
_TIMESTAMPS = ("timestamp", "datetime", "datetime2", "smalldatetime")
_BYTES = ("bytea", "blob", "tinyblob", "mediumblob", "longblob", "binary", "varbinary", "image", "raw")
_OTHER_TEXTS = (
    *("text", "tinytext", "mediumtext", "longtext", "ntext", "citext", "clob", "nclob", "long", "sysname"),
    *("xml", "xmltype", "interval", "inet", "cidr", "macaddr", "tsvector", "varbit", "rowid", "rowversion"),
    *("geography", "geometry", "hierarchyid", "set", "timetz", "range", *_BYTES),
)
_PLAIN: dict[str, Keywords] = {
    **{name: {"type": "string"} for name in _OTHER_TEXTS},
    **{name: {"type": "number"} for name in _FLOATS},
    **{name: {"type": "string", "format": "date-time"} for name in ("timestamptz", "datetimeoffset")},
    **{name: {"type": "string", "format": "uuid"} for name in ("uuid", "uniqueidentifier")},
    **{name: {"format": "json"} for name in ("json", "jsonb")},
    "bytes": {"type": "string", "format": "byte"},
    "date": {"type": "string", "format": "date"},
    "year": {"type": "integer", "minimum": 0, "maximum": 2155},
}
_OTHERS = ("bool", "boolean", "bit", "enum", "time")
_BUILT_IN = frozenset({*_INTEGER_BITS, *_DECIMALS, *_MONEY, *_SIZED_TEXTS, *_TIMESTAMPS, *_PLAIN, *_OTHERS})
_DIGIT = {"type": "boolean", "x-cell": "digit"}  # a loader wants 1 or 0
_MOST_DIGITS = 1000
_DAY, _CLOCK = "[0-9]{4}-[0-9]{2}-[0-9]{2}", "[0-9]{2}:[0-9]{2}(:[0-9]{2}%s)?"


def is_built_in(name: str) -> bool:
    return name.lower() in _BUILT_IN


def scalar_schema(declared: ColumnType, dialect: Dialect) -> Keywords:
    """Empty for a type that is not known."""
    name, sizes = declared.name[-1].lower(), declared.sizes
    if name == "enum":
        return {"type": "string", "enum": list(declared.labels)} if declared.labels else {"type": "string"}
    if name in ("bool", "boolean"):
        return dict(_DIGIT) if dialect in (Dialect.MYSQL, Dialect.SQLITE) else {"type": "boolean"}
    if name in ("bit", "tinyint") and sizes == [1]:
        return dict(_DIGIT)
    if name == "bit":
        return {} if sizes or declared.modifiers else dict(_DIGIT)
    if name in _INTEGER_BITS:
        return integer_schema(declared, dialect)
    if name in _DECIMALS:
        return _decimal(declared, dialect)
    if name in _MONEY:
        return {"type": "number", "multipleOf": 0.01 if dialect is Dialect.POSTGRES else 0.0001}
    if name in _SIZED_TEXTS:
        return {"type": "string", "maxLength": sizes[0]} if sizes and sizes[0] > 0 else {"type": "string"}
    if name in (*_TIMESTAMPS, "time") or (name == "date" and dialect is Dialect.ORACLE):
        return _temporal(name, declared, dialect)
    return dict(_PLAIN.get(name, {}))


def integer_schema(declared: ColumnType, dialect: Dialect) -> Keywords:
    name = declared.name[-1].lower()
    if dialect is Dialect.ORACLE:  # each is NUMBER(38)
        return {"type": "integer"}
    bits = _INTEGER_BITS[name]
    may_be_sqlite = dialect is Dialect.STANDARD and name == "integer"
    if (
        may_be_sqlite
        or dialect in (Dialect.SQLITE, Dialect.BIGQUERY)
        or (dialect, name) == (Dialect.MYSQL, "serial")
    ):
        bits = 64
    is_unsigned = "UNSIGNED" in declared.modifiers or "ZEROFILL" in declared.modifiers
    if is_unsigned or (dialect is Dialect.SQL_SERVER and name == "tinyint"):
        return {"type": "integer", "minimum": 0, "maximum": 2**bits - 1}
    if dialect is Dialect.STANDARD and name == "tinyint":  # MySQL's or SQL Server's
        return {"type": "integer", "minimum": -128, "maximum": 255}
    return {"type": "integer", "minimum": -(2 ** (bits - 1)), "maximum": 2 ** (bits - 1) - 1}


def _decimal(declared: ColumnType, dialect: Dialect) -> Keywords:
    is_big = declared.name[-1].lower().startswith("big")
    unstated = {
        Dialect.MYSQL: [10],
        Dialect.SQL_SERVER: [18],
        Dialect.BIGQUERY: [77, 38] if is_big else [38, 9],
    }
    sizes = declared.sizes or unstated.get(dialect)
    if not sizes or max(map(abs, sizes)) > _MOST_DIGITS:
        return {"type": "number"}
    precision, scale = sizes[0], sizes[1] if len(sizes) > 1 else 0
    if scale <= 0:
        largest = (10**precision - 1) * 10**-scale
        schema = {"type": "integer", "minimum": -largest, "maximum": largest}
        schema |= {"multipleOf": 10**-scale} if scale else {}
    else:
        bound = 10 ** (precision - scale) if precision >= scale else parse_real(f"1e{precision - scale}")
        step = parse_real(f"1e-{scale}")
        schema = {"type": "number", "exclusiveMinimum": -bound, "exclusiveMaximum": bound, "multipleOf": step}
    return schema | {"minimum": 0} if "UNSIGNED" in declared.modifiers else schema


def _temporal(name: str, declared: ColumnType, dialect: Dialect) -> Keywords:
    has_zone = "WITH" in declared.modifiers
    if name == "time":  # in MySQL also a duration
        clock = _CLOCK % _fraction(name, declared, dialect)
        is_free = has_zone or dialect in (Dialect.MYSQL, Dialect.SQLITE)
        return {"type": "string"} if is_free else {"type": "string", "pattern": f"^{clock}$"}
    if name == "timestamp" and dialect is Dialect.SQL_SERVER:  # a row's version
        return {"type": "string", "readOnly": True}
    if has_zone or (name == "timestamp" and dialect is Dialect.BIGQUERY):
        return {"type": "string", "format": "date-time"}
    clock = _CLOCK % _fraction(name, declared, dialect)
    return {"type": "string", "format": SQL_TIMESTAMP, "pattern": f"^{_DAY}([ T]{clock})?$"}


def _fraction(name: str, declared: ColumnType, dialect: Dialect) -> str:
    """A pattern for the fractions of a second that the database would not round."""
    if declared.sizes:
        digits = declared.sizes[0]
    elif dialect is Dialect.MYSQL or name in ("date", "smalldatetime"):
        digits = 0
    elif dialect is Dialect.SQL_SERVER:
        digits = 3 if name == "datetime" else 7
    else:
        digits = 9 if dialect is Dialect.SQLITE else 6
    return rf"(\.[0-9]{{1,{min(digits, 12)}}}0*)?" if digits > 0 else r"(\.0+)?"
