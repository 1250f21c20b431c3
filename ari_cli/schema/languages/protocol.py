"""What a language of schemas provides."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from ari_cli.schema.languages.json_schema.documents import MAX_FILE_BYTES, Document, Place
from ari_cli.support.files import FileName


class SchemaFile(NamedTuple):
    """Already read, since standard input can be read only once."""

    content: bytes
    name: str  # for messages
    suffix: str
    path: Path | None  # None for a pipe
    ref_dirs: Sequence[FileName] = ()  # further folders with the files that it imports
    encoding: str | None = None  # as --encoding says


class Translation(Document):
    """The JSON Schema of a file in another language, with what JSON Schema has no place for."""

    def __init__(
        self,
        content: dict[str, Any],
        file: SchemaFile,
        *,
        imports: Sequence[Path] = (),
        warnings: Sequence[str] = (),
        original: Any = None,
    ) -> None:
        """`original` is for the writer of that language's own records, and can be pickled."""
        super().__init__(content, file.name, file.path)
        self.imports, self.warnings, self.original = imports, warnings, original


class SchemaLanguage(NamedTuple):
    suffixes: tuple[str, ...]
    # Takes a file and what follows its #. Gives that schema's place in a JSON Schema document, as
    # `Translation(content, file).root` does, or None if the file holds records.
    read: Callable[[SchemaFile, str], Place | None]
    max_bytes: int | None = MAX_FILE_BYTES  # None: it opens the file itself, and gets no content
