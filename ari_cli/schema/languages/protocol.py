"""What a language of schemas provides."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple

from ari_cli.schema.languages.json_schema.documents import Place
from ari_cli.support.files import FileName


class SchemaFile(NamedTuple):
    """Already read, since standard input can be read only once."""

    content: bytes
    name: str  # for messages
    suffix: str
    path: Path | None  # None for a pipe
    ref_dirs: Sequence[FileName] = ()  # further folders with the files that it imports
    encoding: str | None = None  # as --encoding says


class SchemaLanguage(NamedTuple):
    suffixes: tuple[str, ...]
    # Takes a file and what follows its #. Gives that schema's place in a JSON Schema document, as
    # `Document(translation, file.name, file.path).root` does, or None if the file holds records.
    read: Callable[[SchemaFile, str], Place | None]
