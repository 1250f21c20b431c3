"""Avro's .avsc files as a schema language."""

import os
import re
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice, takewhile
from pathlib import Path
from typing import Any

from ari_cli.records.formats.avro_schemas import RECORDS, AvroSchema, Definition, definitions_in
from ari_cli.schema.languages.json_schema.documents import MAX_FILE_BYTES, Place, parse
from ari_cli.schema.languages.json_schema.reachable_files import Neighbourhood
from ari_cli.schema.languages.json_schema.roots import advice_to_choose
from ari_cli.schema.languages.protocol import SchemaFile, Translation
from ari_cli.schema.languages.translating import names_ending_in
from ari_cli.support.errors import AriError

# Avro's own parser takes comments and these numbers. Texts are matched too, so that they are passed over.
_BEYOND_JSON = re.compile(rb'("(?:[^"\\]|\\.)*+")|(NaN|-?Infinity)|//[^\n]*|/\*.*?(?:\*/|\Z)', re.DOTALL)
_MOST_SEARCHED_BYTES, _MOST_SEARCHED_FOLDERS = 64 << 20, 5000


def read(file: SchemaFile, fragment: str) -> Place:
    written = _parsed(file.content, file.name)
    types = _NamedTypes(written, file)
    if isinstance(written, dict) and "type" not in written:
        raise AriError(f'{file.name}: is no Avro schema; give one with "type": "record", and its fields')
    records = {each.name: each for each in definitions_in(written) if each.written["type"] in RECORDS}
    if fragment or (records and isinstance(written, list)):
        written = _chosen(records, file.name, fragment).standing_alone()
    schema = AvroSchema(written, file.name, types.find)
    if not any(each.written.get("fields") for each in definitions_in(schema.whole)):
        raise AriError(f"{file.name}: declares no fields; give the schema of a record that has some")
    return Translation(schema.json_schema(), file, imports=types.imports).root


def _parsed(content: bytes, name: str) -> Any:
    def as_json(found: re.Match[bytes]) -> bytes:
        return found[1] or (b'"%b"' % found[2] if found[2] else re.sub(rb"[^\n]", b" ", found[0]))

    return parse(_BEYOND_JSON.sub(as_json, content), name, ".json")


def _chosen(records: dict[str, Definition], name: str, fragment: str) -> Definition:
    if not records:
        raise AriError(f"{name}: defines no record; leave out #{fragment}")
    if fragment in records:
        return records[fragment]
    found = names_ending_in(records, fragment) if fragment else _outermost(records)
    if len(found) == 1:
        return records[found[0]]
    cause = f"has no record {fragment}" if fragment and not found else "defines several records"
    raise AriError(f"{name}: {cause}; {advice_to_choose(name, 'one', found or list(records), fragment)}")


def _outermost(records: dict[str, Definition]) -> list[str]:
    """Those that no other record uses."""
    used = {
        inner
        for name, record in records.items()
        for inner in _names_in(record.written.get("fields"), record.namespace)
        if inner != name
    }
    return [name for name in records if name not in used]


def _names_in(written: Any, namespace: str) -> Iterator[str]:
    yield from (definition.name for definition in definitions_in(written, namespace))
    pending = [written]
    for part in pending:  # which grows
        if isinstance(part, str):
            yield from (part, f"{namespace}.{part}")
        elif isinstance(part, list):
            pending += part
        elif isinstance(part, dict):
            pending += [part.get(key) for key in ("type", "items", "values")]


def _files_by_folder(file: SchemaFile) -> Iterator[list[Path]]:
    """Those below each folder that a $ref could reach, the nearest folder first."""
    own = file.path.parent if file.path else Path.cwd()
    around = Neighbourhood(own, file.ref_dirs)
    named = [Path(folder).resolve() for folder in file.ref_dirs]
    for folder in *named, own, *takewhile(around.is_near, own.parents):
        found = (Path(os.path.realpath(path)) for path in _avsc_files(folder))
        yield [path for path in found if path.is_file() and (around.is_inside(path) or around.is_near(path))]


def _avsc_files(top: Path) -> Iterator[Path]:
    for folder, inner, files in islice(os.walk(top), _MOST_SEARCHED_FOLDERS):
        inner[:] = sorted(name for name in inner if not name.startswith(".") and name != "node_modules")
        yield from (Path(folder, name) for name in sorted(files) if name.lower().endswith(".avsc"))


class _NamedTypes:
    """Avro has no imports. A type is looked for in the file itself, then in the .avsc files around it."""

    def __init__(self, written: Any, file: SchemaFile) -> None:
        self._file = file
        self._own = {definition.name: definition for definition in definitions_in(written)}
        self._searches = _files_by_folder(file)
        self._searched: list[dict[str, list[tuple[Path, Definition]]]] = []
        self._budget = _MOST_SEARCHED_BYTES
        self.imports: list[Path] = []

    def find(self, name: str) -> Definition | None:
        if name in self._own:
            return self._own[name]
        for table in self._tables():
            if name in table:
                path, definition = self._nearest(table[name])
                if path not in self.imports:
                    self.imports.append(path)
                return definition
        return None

    def _tables(self) -> Iterator[dict[str, list[tuple[Path, Definition]]]]:
        """One for each folder. A folder is read only when those before it lack a type."""
        yield from self._searched
        for paths in self._searches:
            table = defaultdict(list)
            for path in paths:
                for definition in self._definitions_in(path):
                    table[definition.name].append((path, definition))
            self._searched.append(table)
            yield table

    def _definitions_in(self, path: Path) -> list[Definition]:
        with suppress(OSError, AriError, RecursionError):  # a broken file that nobody named stops nothing
            if (size := path.stat().st_size) <= min(self._budget, MAX_FILE_BYTES):
                self._budget -= size
                return list(definitions_in(_parsed(path.read_bytes(), path.name)))
        return []

    def _nearest(self, found: list[tuple[Path, Definition]]) -> tuple[Path, Definition]:
        """A file that is named after the type comes before one that holds a copy of it."""

        def distance(path: Path, definition: Definition) -> tuple[int, bool]:
            return len(path.parts), path.stem not in (definition.name, definition.name.rpartition(".")[2])

        path, definition = min(found, key=lambda each: distance(*each))
        for other_path, other in found:
            is_as_near = distance(other_path, other) == distance(path, definition)
            if is_as_near and other.standing_alone() != definition.standing_alone():
                raise AriError(
                    f"{self._file.name}: {path} and {other_path} define {definition.name} differently; "
                    "name the folder of the right one with --ref-dir"
                )
        return path, definition
