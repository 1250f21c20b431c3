"""A table as the JSON Schema of the rows that can be loaded into it."""

from collections.abc import Collection
from dataclasses import replace
from decimal import Decimal
from typing import Any

from ari_cli.schema.languages.json_schema.dialects import DRAFT_2020
from ari_cli.schema.languages.json_schema.numbers import parse_real
from ari_cli.schema.languages.sql.catalog import Catalog, Column, ColumnType, Keywords, Sort, Table
from ari_cli.schema.languages.sql.checks import number_from
from ari_cli.schema.languages.sql.dialects import Dialect
from ari_cli.schema.languages.sql.scalar_types import SERIALS, integer_schema, is_built_in, scalar_schema
from ari_cli.support.references import reference_to
from ari_cli.values.scalars import to_boolean

_TYPES = "x-types"
_LOWER = ("minimum", "exclusiveMinimum", "minLength")
_RULES_OF_TEXT = ("minLength", "maxLength", "format")
_MAX_DEPTH = 30  # of an array in an array
_MOST_BASES = 20  # of a domain over a domain


class Translator:
    def __init__(self, catalog: Catalog) -> None:
        self._dialect, self._catalog = catalog.dialect, catalog
        self._composites: list[Table] = []
        self._depth = 0

    def document(self, tables: dict[str, Table]) -> Keywords:
        """Composite types stand apart from the tables, since they are no roots to choose."""
        definitions = {
            name: self._row(table.columns.values(), table.comment) for name, table in tables.items()
        }
        types = {}
        for composite in self._composites:  # which grows
            types[".".join(composite.name)] = self._row(composite.columns.values(), composite.comment)
        return {"$schema": DRAFT_2020, "$defs": definitions, _TYPES: types}

    def _row(self, columns: Collection[Column], comment: str = "") -> Keywords:
        keys = [column for column in columns if column.is_primary_key]
        properties, required = {}, []
        for column in map(self._with_domains, columns):
            schema = properties[column.name] = self._column(column)
            is_filled = column.has_default or schema.get("readOnly") or self._counts_rows(column, len(keys))
            if is_filled and not schema.keys() & {"default", "readOnly"}:
                schema["x-default"] = True  # one that the database computes
            if not (_is_nullable(column) or is_filled):
                required.append(column.name)
        row = {"type": "object", "description": comment, "properties": properties, "required": required}
        return {key: value for key, value in row.items() if value} | {"additionalProperties": False}

    def _counts_rows(self, column: Column, keys: int) -> bool:
        name = "".join(column.type.name[-1:]).lower()
        is_row_id = self._dialect is Dialect.SQLITE and name == "integer" and column.is_primary_key
        return name in SERIALS or (is_row_id and keys == 1)

    def _declared(self, declared: ColumnType) -> Table | None:
        """In Postgres a table is also a type, unless it is called `date` or the like."""
        found = self._catalog.types.find(declared.name)
        if not found and declared.name and not is_built_in(declared.name[-1]):
            found = self._catalog.tables.find(declared.name) if self._dialect is Dialect.POSTGRES else None
        return None if found is None or found.problem else found

    def _with_domains(self, column: Column) -> Column:
        """The column as it would be written without enum types, domains and aliases."""
        for _ in range(_MOST_BASES):
            domain = self._declared(column.type)
            if domain is None or domain.sort is not Sort.DOMAIN or "VALUE" not in domain.columns:
                break
            base = domain.columns["VALUE"]
            column = replace(
                column,
                type=base.type,
                type_name=column.type_name or domain.name[-1],
                comment=column.comment or domain.comment,
                is_nullable=column.is_nullable and (base.is_nullable or self._dialect is Dialect.SQL_SERVER),
                has_default=column.has_default or base.has_default,
                default=column.default if column.has_default else base.default,
                checks=base.checks + column.checks,
            )
        return column

    def _column(self, column: Column) -> Keywords:
        schema = self._values(column)
        for _, keywords in column.checks:
            _restrict(schema, keywords)
        if (default := _typed(column.default, schema)) is not None:
            schema["default"] = default
        if _is_nullable(column):
            schema = _or_null(schema)
        if column.is_computed:
            schema["readOnly"] = True
        words = {"title": column.type_name, "description": _description(column)}
        return {key: text for key, text in words.items() if text} | schema

    def _values(self, column: Column) -> Keywords:
        declared = column.type
        if declared.element:
            items = self._items(declared.element)
            is_postgres = self._dialect in (Dialect.POSTGRES, Dialect.STANDARD)
            return {"type": "array", "items": items} | ({"x-cell": "postgres-array"} if is_postgres else {})
        if declared.members:
            return self._row(declared.members)
        if (composite := self._declared(declared)) and composite.sort is not Sort.DOMAIN:
            if composite not in self._composites:
                self._composites.append(composite)
            return reference_to(".".join(composite.name), _TYPES)
        if not declared.name:
            return {}
        is_count = declared.name[-1].lower() == "tinyint" and str(column.default) not in ("None", "0", "1")
        if is_count and not isinstance(column.default, bool):  # people also keep small codes in a tinyint(1)
            return integer_schema(declared, self._dialect)
        return scalar_schema(declared, self._dialect)

    def _items(self, element: Column) -> Keywords:
        self._depth += 1  # a domain may be an array of itself
        items = self._column(self._with_domains(element)) if self._depth <= _MAX_DEPTH else {}
        self._depth -= 1
        return items


def _is_nullable(column: Column) -> bool:
    is_serial = "".join(column.type.name[-1:]).lower() in SERIALS
    is_checked = any("nullable" in keywords for _, keywords in column.checks)
    return column.is_nullable and not (column.is_primary_key or is_serial or is_checked)


def _or_null(schema: Keywords) -> Keywords:
    if "$ref" in schema:
        return {"anyOf": [schema, {"type": "null"}]}
    if "type" in schema:
        schema["type"] = [schema["type"], "null"]
    if "enum" in schema:
        schema["enum"] = [*schema["enum"], None]
    return schema


def _description(column: Column) -> str:
    """Keys are put in words, which the matcher reads."""
    keys = ["Primary key."] if column.is_primary_key else []
    keys += [f"References {column.references}."] if column.references else []
    comment = column.comment.strip()
    if keys and comment and not comment.endswith("."):
        comment += "."
    return " ".join([comment, *keys]).strip()


def _restrict(schema: Keywords, rule: Keywords) -> None:
    for keyword, value in rule.items():
        fitting_types = ("string",) if keyword in _RULES_OF_TEXT else ("integer", "number")
        if keyword == "enum":
            values = [_typed(listed, schema) for listed in value]
            allowed = [listed for listed in dict.fromkeys(values) if listed in schema.get("enum", values)]
            if allowed and None not in values and schema.get("type") != "boolean":
                schema["enum"] = allowed
        elif keyword == "nullable" or schema.get("type") not in fitting_types:
            continue
        elif keyword == "format":  # text that must be JSON
            schema.clear()
            schema["format"] = value
        else:
            bound, tighter = _plain(value), max if keyword in _LOWER else min
            schema[keyword] = tighter(bound, schema.get(keyword, bound))


def _typed(value: Any, schema: Keywords) -> Any:
    """A literal as a value of the column, or None. MySQL writes the number 0 as '0'."""
    if value is None or "format" in schema or "pattern" in schema:
        return None
    match schema.get("type"):
        case "boolean":
            return to_boolean(value)
        case "integer" | "number":
            return _plain(number_from(str(value)))
        case "string":
            return str(value)
        case None if "$ref" not in schema:
            return _plain(value)
    return None


def _plain(value: Any) -> Any:
    return parse_real(str(value)) if isinstance(value, Decimal) else value
