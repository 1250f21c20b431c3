"""The table of schema languages."""

from ari_cli.schema.languages.json_schema.language import JSON_SCHEMA
from ari_cli.schema.languages.protocol import SchemaLanguage

LANGUAGES = (JSON_SCHEMA,)
DEFAULT_LANGUAGE = JSON_SCHEMA  # for a pipe, or a suffix that says nothing
UNREAD_LANGUAGES = {".xsd": "XML Schema", ".xml": "XML", ".avsc": "Avro", ".proto": "Protobuf", ".sql": "SQL"}


def language_by_suffix(suffix: str) -> SchemaLanguage | None:
    return next((language for language in LANGUAGES if suffix in language.suffixes), None)
