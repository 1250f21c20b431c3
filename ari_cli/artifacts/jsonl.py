"""The JSONL frame that every artifact shares: a header, typed rows, and an end mark."""

import json
import re
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from typing import Any, Literal, TypeVar

import pydantic
from pydantic_core import PydanticSerializationError

from ari_cli.support.deferred import Deferred
from ari_cli.support.errors import AriError
from ari_cli.support.files import FileName, display_name, numbered_lines, open_output

# The format that ari writes. It reads every earlier one too.
VERSIONS = {"mapping": 2, "features": 1, "scores": 1, "model": 1, "encoder": 1, "advice": 1}
_WRITTEN_BY = {
    "features": "ari featurize",
    "encoder": "ari train-encoder",
    "model": "ari train",
    "scores": "ari score",
    "mapping": "ari map",
    "advice": "ari advise",
}
_SLIPS = {
    r"^(<{7}|={7}|>{7})": "a merge conflict",
    r"^\s*(#|//|/\*)": "JSON has no comments",
    r"^\s*```": "a Markdown fence",
    r"^\s*\[": "a JSON array, which `jq -c '.[]'` turns into lines",
    r"^\s*\{\s*$": "an object spread over lines, which `jq -c .` joins",
    r",\s*\}?\s*$": "a comma follows the last item",
}
_SURROGATE = re.compile(r"\\u[dD]")


class Record(Deferred, frozen=True, extra="forbid", allow_inf_nan=False):
    """A typed part of an artifact. Unknown keys are refused, since they are typos more often than not."""


class Row(Record, frozen=True):
    """One line of an artifact."""

    kind: str

    def line(self, without: Collection[str] = ()) -> str:
        """`kind` first, and defaults left out."""
        try:
            rest = self.model_dump_json(by_alias=True, exclude_defaults=True, exclude={"kind", *without})
        except PydanticSerializationError:  # rows hold plain data, so only a lone surrogate can cause this
            raise AriError(
                "a file name or option is not UTF-8 text, so it cannot be recorded; rename it"
            ) from None
        if rest == "{}":
            return f'{{"kind":"{self.kind}"}}\n'
        return f'{{"kind":"{self.kind}",{rest[1:]}\n'


class Header(Row, frozen=True):
    kind: Literal["header"] = "header"
    artifact: str
    version: int


class End(Row, frozen=True):
    kind: Literal["end"] = "end"


Parsed = TypeVar("Parsed", bound=pydantic.BaseModel)


def place_of(name: str, line: int) -> str:
    return f"{name}, line {line}"


def json_lines(file: FileName) -> Iterator[tuple[str, dict[str, Any]]]:
    """Each object of a JSONL file, with its place for messages."""
    name = display_name(file)
    return ((place_of(name, number), row) for number, row in numbered_objects(file))


def numbered_objects(
    file: FileName, parse_float: Callable[[str], Any] = float, *, is_edited_by_hand: bool = False
) -> Iterator[tuple[int, dict[str, Any]]]:
    """Each object of a JSONL file, with its line. Blank lines are skipped."""
    name = display_name(file)
    make_object = _without_repeats if is_edited_by_hand else None
    empty, decode = True, json.JSONDecoder(parse_float=parse_float, object_pairs_hook=make_object).decode
    for number, line in numbered_lines(file):
        if not line.strip():
            continue
        empty, place = False, place_of(name, number)
        try:
            row = decode(line)
            if "\\" in line and _SURROGATE.search(line):
                json.dumps(row, ensure_ascii=False, default=str).encode()
        except _RepeatedKey as error:
            raise AriError(f"{place}: the key {error} stands twice in one object; keep one") from None
        except UnicodeEncodeError:
            raise AriError(
                f"{place}: a \\u escape is half of a surrogate pair; write the whole character"
            ) from None
        except (ValueError, RecursionError, ArithmeticError) as error:
            slips = (cause for pattern, cause in _SLIPS.items() if re.search(pattern, line))
            cause = next(slips, getattr(error, "msg", "a value is too large or too deep"))
            raise AriError(f"{place}: not JSON ({cause}); each line must hold one whole object") from None
        if not isinstance(row, dict):
            raise AriError(f"{place}: not a JSON object; each line must hold one whole object")
        yield number, row
    if empty:
        raise AriError(f"{name}: is empty; check the command that wrote it")


class _RepeatedKey(Exception):
    pass


def _without_repeats(members: list[tuple[str, Any]]) -> dict[str, Any]:
    made = dict(members)
    if len(made) < len(members):
        ((key, _),) = Counter(key for key, _ in members).most_common(1)
        raise _RepeatedKey(json.dumps(key))
    return made


def validate(model: type[Parsed], row: Any, place: str) -> Parsed:
    try:
        return model.model_validate(row)
    except pydantic.ValidationError as error:
        first = error.errors()[0]
        key = ".".join(map(str, first["loc"]))
        cause = first["msg"].removeprefix("Value error, ")
        if key:
            place = f"{place}: {key}"
        raise AriError(f"{place}: {cause}; correct it and run again") from None


def check_header(row: dict[str, Any], artifact: str, place: str) -> None:
    found, version = row.get("artifact"), row.get("version")
    if row.get("kind") != "header" or found != artifact:
        seen = f"{_a(found)} file" if isinstance(found, str) and found in _WRITTEN_BY else "no header"
        raise AriError(
            f"{place}: expected {_a(artifact)} file, found {seen}; `{_WRITTEN_BY[artifact]}` writes one"
        )
    if isinstance(version, int) and version > VERSIONS[artifact]:
        raise AriError(f"{place}: format version {version} is newer than this ari reads; upgrade ari")


def _a(noun: str) -> str:
    return f"an {noun}" if noun[0] in "aeiou" else f"a {noun}"


def typed_row(row: dict[str, Any], kinds: Mapping[str, type[Parsed]], place: str) -> Parsed:
    kind = row.get("kind")
    if not isinstance(kind, str) or kind not in kinds:
        raise AriError(f"{place}: unexpected kind {kind!r}; use one of {', '.join(kinds)}")
    return validate(kinds[kind], row, place)


def read_artifact(
    file: FileName, artifact: str, header: type[Parsed], kinds: Mapping[str, type[Row]]
) -> tuple[Parsed, Iterator[tuple[str, Row]]]:
    """The header, and the rows up to the end mark with their places."""
    lines = json_lines(file)
    place, first = next(lines)
    check_header(first, artifact, place)

    def rows() -> Iterator[tuple[str, Row]]:
        for place, row in lines:
            if row.get("kind") == "end":
                if extra := next(lines, None):
                    raise AriError(f"{extra[0]}: rows follow the end mark; give each artifact its own file")
                return
            yield place, typed_row(row, kinds, place)
        raise AriError(f"{display_name(file)}: is cut off (no end row); run `{_WRITTEN_BY[artifact]}` again")

    return validate(header, first, place), rows()


def write_rows(rows: Iterable[Row], file: FileName | None) -> None:
    with open_output(file) as stream:
        stream.writelines(row.line().encode() for row in rows)
