"""The table of schema languages."""

from ari_cli.records.known_formats import SQLITE
from ari_cli.schema.languages.json_schema.language import JSON_SCHEMA
from ari_cli.schema.languages.protocol import SchemaLanguage
from ari_cli.support.extras import on_first_use

LANGUAGES = (
    JSON_SCHEMA,
    SchemaLanguage((".xsd", ".wsdl"), on_first_use("schema.languages.xsd.language", "read", "xml")),
    SchemaLanguage((".avsc",), on_first_use("schema.languages.avro", "read", "avro")),
    SchemaLanguage((".sql", ".ddl"), on_first_use("schema.languages.sql.language", "read"), 1 << 30),
    SchemaLanguage(SQLITE.suffixes, on_first_use("schema.languages.sql.language", "read_database"), None),
    SchemaLanguage((".proto",), on_first_use("schema.languages.protobuf.language", "read", "protobuf")),
)
DEFAULT_LANGUAGE = JSON_SCHEMA  # for a pipe, or a suffix that says nothing


def language_by_suffix(suffix: str) -> SchemaLanguage | None:
    return next((language for language in LANGUAGES if suffix in language.suffixes), None)
