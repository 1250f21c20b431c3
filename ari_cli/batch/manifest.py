"""The manifest: a row for each pair, in JSONL, JSON or a spreadsheet's CSV."""

import os
import re
import unicodedata
from collections.abc import Iterator
from dataclasses import asdict, dataclass, replace
from pathlib import Path, PureWindowsPath
from typing import Annotated, Any

import pydantic
from rapidfuzz.distance import OSA

from ari_cli.artifacts.common import Inputs
from ari_cli.artifacts.jsonl import Record, validate
from ari_cli.records.record_files import read_records
from ari_cli.solving.options import Cardinality, Hierarchy, SameChoice, SolveOptions
from ari_cli.support.errors import AriError, Warn
from ari_cli.support.files import STANDARD_STREAM, FileName, display_name

_EXAMPLE = '{"id":"orders","source":"a.json","target":"b.json"}'
_BETWEEN_WORDS = re.compile(r"[\s_-]+|(?<=[a-z])(?=[A-Z])")
_OTHER_SPELLINGS = {
    "source_schema": "source",
    "target_schema": "target",
    "ref_dir": "ref_dirs",
    "null": "nulls",
}
_NO_FILE_NAMES = (
    "each",
    "group_by",
    "into",
    "delimiter",
    "encoding",
    "decimal",
    "nulls",
    "hierarchy",
    "cardinality",
    "same",
)


@dataclass(frozen=True)
class Request:
    """The arguments of one `ari map`. File names are relative to the working directory."""

    inputs: Inputs
    options: SolveOptions
    model: str | None
    top_k: int
    keep: str | None = None


Manifest = dict[str, Request | AriError]  # by id; an error says why that row cannot be run


def _names_a_file(name: str) -> str:
    if name in ("", STANDARD_STREAM) or "\0" in name:
        raise ValueError("must name a file")
    return name


def _beside(folder: Path, name: str) -> str:
    if re.match("hub:|https?://", name):
        return name
    file, mark, fragment = name.partition("#")
    # Path.expanduser would raise on a file such as ~draft.json.
    return str(folder / os.path.expanduser(file.replace("\\", "/"))) + mark + fragment  # noqa: PTH111


def _as_list(value: Any) -> Any:
    """One cell holds several names as a;b, or as a JSON array."""
    if not isinstance(value, str):
        return value
    if value.startswith("["):
        return pydantic.TypeAdapter(list[str]).validate_json(value)
    return [name.strip() for name in value.split(";") if name.strip()]


_Name = Annotated[str, pydantic.AfterValidator(_names_a_file)]
_Names = Annotated[tuple[_Name, ...], pydantic.BeforeValidator(_as_list)]
_AnyCase = pydantic.BeforeValidator(lambda value: str(value).lower())


class _ManifestRow(Record, frozen=True):
    source: _Name
    target: _Name
    source_samples: _Name | None = None
    target_samples: _Name | None = None
    ref_dirs: _Names = ()
    max_fields: pydantic.PositiveInt | None = None
    delimiter: str | None = None
    encoding: str | None = None
    decimal: str | None = None
    nulls: Annotated[tuple[str, ...], pydantic.BeforeValidator(_as_list)] = ()
    hints: _Name | None = None
    memory: _Names = ()
    examples: Annotated[_Names, pydantic.Field(min_length=2, max_length=2)] = ()
    advice: _Names = ()
    each: str | None = None
    group_by: Annotated[tuple[str, ...], pydantic.BeforeValidator(_as_list)] = ()
    into: str | None = None
    keep: _Name | None = None
    encoder: _Name | None = None
    model: _Name | None = None
    top_k: pydantic.PositiveInt | None = None
    hierarchy: Annotated[Hierarchy | None, _AnyCase] = None
    cardinality: Annotated[Cardinality | None, _AnyCase] = None
    same: Annotated[SameChoice | None, _AnyCase] = None
    time_limit: pydantic.NonNegativeFloat | None = None
    node_limit: pydantic.NonNegativeInt | None = None

    def over(self, shared: Request, folder: Path) -> Request:
        given = self.model_dump(exclude_unset=True)
        for key, value in given.items():
            if key in _NO_FILE_NAMES:
                continue
            if isinstance(value, tuple):
                given[key] = tuple(_beside(folder, name) for name in value)
            elif isinstance(value, str):
                given[key] = _beside(folder, value)
        given |= {f"{side}_schema": given.pop(side) for side in ("source", "target")}
        inputs = {key: given.pop(key) for key in Inputs.model_fields if key in given}
        options = {key: given.pop(key) for key in asdict(shared.options) if key in given}
        return replace(
            shared,
            inputs=shared.inputs.model_copy(update=inputs),
            options=replace(shared.options, **options),
            **given,
        )


def read_manifest(file: FileName, shared: Request, warn: Warn) -> Manifest:
    """A row's keys override `shared`. A row with no sound id stops the run: no pair owns the fault."""
    folder = Path() if file == STANDARD_STREAM else Path(file).parent
    manifest: Manifest = {}
    places: dict[str, str] = {}
    ignored: dict[str, None] = {}
    for place, row in _rows(file):
        name = _id(row.pop("id", None), place)
        # Some file systems tell neither letter case nor the spelling of accents apart.
        if (folded := unicodedata.normalize("NFC", name.casefold())) in places:
            raise AriError(f"{place}: the id {name!r} is taken at {places[folded]}; give each pair its own")
        places[folded] = place
        try:
            for key in [key for key in row if key not in _ManifestRow.model_fields]:
                _refuse_typo(key, row, place)
                ignored[key] = None
                del row[key]
            manifest[name] = validate(_ManifestRow, row, place).over(shared, folder)
        except AriError as error:
            manifest[name] = error
    if not manifest:
        raise AriError(f"{display_name(file)}: lists no pairs; give it rows like {_EXAMPLE}")
    if ignored:
        warn(f"{display_name(file)}: these keys are no options, and are ignored: {', '.join(ignored)}")
    return manifest


def _rows(file: FileName) -> Iterator[tuple[str, dict[str, Any]]]:
    """With keys in one spelling, and without empty cells."""
    for record in read_records(file):
        place = f"{display_name(file)}, line {record.line}"
        if record.problem or not isinstance(record.value, dict):
            raise AriError(f"{place}: {record.problem or 'not an object'}; a row looks like {_EXAMPLE}")
        row = {}
        for written, value in record.value.items():
            key = _option_name(written)
            if key in row:
                raise AriError(f"{place}: {key} is given twice; keep one")
            if isinstance(value, str):
                value = value.strip(" \xa0\r\n")
            if value not in ("", None):
                row[key] = value
        if row:
            yield place, row


def _option_name(written: str) -> str:
    """`--top-k`, `Top K` and `topK` are all top_k.

    Not `split_words`, which drops signs: a sheet's own columns `Source #` or `Cost %` must stay apart.
    """
    key = _BETWEEN_WORDS.sub("_", written.strip().lstrip("-")).lower()
    return _OTHER_SPELLINGS.get(key, key)


def _id(value: Any, place: str) -> str:
    if type(value) not in (str, int):
        raise AriError(f"{place}: needs an id, as text; a row looks like {_EXAMPLE}")
    name = str(value).replace("\\", "/")
    if {"", ".", ".."} & {*name.split("/")} or PureWindowsPath(name).drive or re.search("[\0-\x1f]", name):
        raise AriError(f"{place}: the id {value!r} names no file inside --out-dir; write one like crm/orders")
    return name


def _refuse_typo(key: str, row: dict[str, Any], place: str) -> None:
    for meant in _ManifestRow.model_fields:
        if meant not in row and OSA.distance(key, meant) <= 1 + len(meant) // 10:
            raise AriError(f"{place}: unknown key {key}; did you mean {meant}?")
