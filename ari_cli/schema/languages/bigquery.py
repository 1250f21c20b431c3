"""A BigQuery schema in JSON: the list that `bq show --schema` prints, or a table resource that holds it."""

from typing import Any

from ari_cli.schema.languages.in_json import BIGQUERY_MODES
from ari_cli.schema.languages.json_schema.documents import Place
from ari_cli.schema.languages.protocol import SchemaFile, Translation
from ari_cli.schema.languages.sql.catalog import Catalog, Column, ColumnType, Table
from ari_cli.schema.languages.sql.dialects import Dialect
from ari_cli.schema.languages.sql.scalar_types import is_built_in
from ari_cli.schema.languages.sql.translation import Translator
from ari_cli.support.errors import AriError

_STRUCTS = ("RECORD", "STRUCT")
_MAX_DEPTH = 30  # twice what BigQuery allows


def read(parsed: Any, fields: list[Any], file: SchemaFile, fragment: str) -> Place:
    resource = parsed if isinstance(parsed, dict) else {}
    reference = resource.get("tableReference")
    stated = reference.get("tableId") if isinstance(reference, dict) else None
    name = str(stated or (file.path.name.partition(".")[0] if file.path else "") or "table")
    if fragment and fragment.rpartition(".")[2].lower() != name.lower():
        raise AriError(f"{file.name}: describes one table, {name}; leave out #{fragment}")
    table = Table((name,), comment=str(resource.get("description") or ""))
    table.add(*_columns(fields, (), file.name))
    document = Translator(Catalog(Dialect.BIGQUERY)).document({name: table})
    return Translation(document, file).root.below("$defs").below(name)


def _columns(fields: Any, above: tuple[str, ...], file_name: str) -> list[Column]:
    has_names = isinstance(fields, list) and all(
        isinstance(field, dict) and "name" in field for field in fields
    )
    if not (fields and has_names) or len(above) > _MAX_DEPTH:
        place = f"{file_name}, field {'.'.join(above)}"
        raise AriError(f"{place}: a RECORD needs named fields, at most {_MAX_DEPTH} levels deep; correct it")
    return [_column(field, (*above, str(field["name"])), file_name) for field in fields]


def _column(field: dict[str, Any], path: tuple[str, ...], file_name: str) -> Column:
    place = f"{file_name}, field {'.'.join(path)}"
    type_name, mode = str(field.get("type")).upper(), str(field.get("mode") or "NULLABLE").upper()
    if mode not in BIGQUERY_MODES:
        raise AriError(f"{place}: {mode} is no mode; write one of {', '.join(BIGQUERY_MODES)}")
    if type_name in _STRUCTS:
        declared = ColumnType(("STRUCT",), members=_columns(field.get("fields"), path, file_name))
    elif is_built_in(type_name):
        stated = (str(field.get(key)) for key in ("maxLength", "precision", "scale"))
        declared = ColumnType((type_name,), sizes=[int(size[:12]) for size in stated if size.isdecimal()])
    else:
        raise AriError(f"{place}: {type_name} is no type of BigQuery; correct it")
    if mode == "REPEATED":
        declared = ColumnType(("ARRAY",), element=Column("", declared, is_nullable=False))
    return Column(
        path[-1],
        declared,
        str(field.get("description") or ""),
        is_nullable=mode == "NULLABLE",
        has_default=mode == "REPEATED" or bool(field.get("defaultValueExpression")),  # absent is empty
    )
