"""A parsed schema file, and the places in it that a reference can name."""

import json
import re
from collections import defaultdict
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import unquote, urljoin

from ari_cli.schema.languages.json_schema.dialects import DRAFT_4, dialect_of
from ari_cli.schema.languages.json_schema.numbers import parse_real
from ari_cli.schema.recognition import holds_schemas
from ari_cli.support.errors import AriError
from ari_cli.support.files import decode, refuse_binary
from ari_cli.values.repeated_keys import RepeatedKey

MAX_FILE_BYTES = 64 << 20
MAX_NESTING = 200
YAML_SUFFIXES = (".yaml", ".yml")
_DATA_KEYWORDS = frozenset({"const", "default", "enum", "example", "examples"})
_NAMING_KEYWORDS = frozenset({"properties", "$defs", "definitions", "schemas"})
_SURROGATE_ESCAPE = re.compile(r"\\u[dD][89a-fA-F]")
_INDEX = re.compile(r"[0-9]{1,9}")
_JSON_START = re.compile(r"\s*(?:[{\[]|/[/*])")


class Place(NamedTuple):
    document: "Document"
    pointer: str
    value: Any
    base: str  # what its references are relative to

    def __str__(self) -> str:
        return f"{self.document.name}#{self.pointer}" if self.pointer else self.document.name

    @property
    def keys(self) -> list[str]:
        return _keys(self.pointer)

    def below(self, key: str | int) -> "Place":
        value = self.value[key]
        step = str(key).replace("~", "~0").replace("/", "~1")
        identifier = self.document.identifier(value)
        base = join_uri(self.base, identifier).partition("#")[0] if identifier else self.base
        return Place(self.document, f"{self.pointer}/{step}", value, base)

    def at(self, pointer: str) -> "Place | None":
        """People also write a pointer without its percent-encoding."""
        return self._follow(unquote(pointer)) or self._follow(pointer)

    def _follow(self, pointer: str) -> "Place | None":
        place = self
        for key in _keys(pointer):
            if isinstance(place.value, dict) and key in place.value:
                place = place.below(key)
            elif isinstance(place.value, list) and _INDEX.fullmatch(key) and int(key) < len(place.value):
                place = place.below(int(key))
            else:
                return self if pointer == "/" else None
        return place


class Document:
    def __init__(self, content: Any, name: str, path: Path | None = None, dialect: str | None = None) -> None:
        """`dialect` holds where the content names none."""
        self.name, self.path = name, path
        self.dialect = dialect_of(content) or dialect
        self.uri = (path or Path.cwd() / "-").as_uri()
        self.root = Place(self, "", content, join_uri(self.uri, self.identifier(content)).partition("#")[0])
        self.resources = {self.uri: self.root, self.root.base: self.root}
        self.anchors: dict[tuple[str, str], Place] = {}
        self.dynamic_anchors: dict[str, dict[str, Place]] = defaultdict(dict)
        if isinstance(content, dict):
            self._index(self.root, 1, in_data=False, holds_names=False)

    @cached_property
    def holds_schemas(self) -> bool:
        return holds_schemas(self.root.value)

    def identifier(self, value: Any) -> str:
        if type(value) is not dict:
            return ""
        found = value.get("$id", value.get("id") if self.dialect == DRAFT_4 else None)
        return found if isinstance(found, str) else ""

    def _index(self, place: Place, depth: int, *, in_data: bool, holds_names: bool) -> None:
        if depth > MAX_NESTING:
            raise _too_deep(self.name)
        value = place.value
        if type(value) is dict and not in_data:
            self._note_names(place)
        members = value.items() if isinstance(value, dict) else enumerate(value)
        for key, inner in members:
            if isinstance(inner, (dict, list)):
                self._index(
                    place.below(key),
                    depth + 1,
                    in_data=in_data or (key in _DATA_KEYWORDS and not holds_names),
                    holds_names=key in _NAMING_KEYWORDS and not holds_names,
                )

    def _note_names(self, place: Place) -> None:
        identifier, _, fragment = self.identifier(place.value).partition("#")
        if identifier:
            self.resources.setdefault(place.base, place)
        dynamic = "" if place.value.get("$recursiveAnchor") is True else place.value.get("$dynamicAnchor")
        if isinstance(dynamic, str):
            self.dynamic_anchors[place.base].setdefault(dynamic, place)
        for anchor in fragment, place.value.get("$anchor"), dynamic:
            if anchor and isinstance(anchor, str):
                self.anchors.setdefault((place.base, anchor), place)


def join_uri(base: str, reference: str) -> str:
    if not reference or reference.startswith("#"):  # urljoin would drop a base such as urn:shop:order
        return base + reference
    try:
        return urljoin(base, reference)
    except ValueError:
        return reference


def parse(content: bytes, name: str, suffix: str) -> Any:
    if len(content) > MAX_FILE_BYTES:
        raise AriError(
            f"{name}: is larger than {MAX_FILE_BYTES >> 20} MB; split it into files joined by $ref"
        )
    refuse_binary(content, name)
    text = decode(content, name)
    if suffix == ".json" or (suffix not in YAML_SUFFIXES and _JSON_START.match(text)):
        return _parse_json(text, name)
    from ari_cli.schema.languages.json_schema.yaml_text import parse_yaml

    return parse_yaml(text, name, MAX_NESTING)


def _parse_json(text: str, name: str) -> Any:
    try:
        value = json.loads(text, object_pairs_hook=_agreeing_keys, parse_float=parse_real, strict=False)
        if _SURROGATE_ESCAPE.search(text):
            json.dumps(value, ensure_ascii=False, default=str).encode()
    except json.JSONDecodeError as error:
        cause = error.msg
        if text.startswith(("//", "/*"), error.pos):
            cause = "JSON has no comments"
        elif text[: error.pos].rstrip().endswith(",") and text.startswith(("}", "]"), error.pos):
            cause = "a comma follows the last item"
        place = f"{name}, line {error.lineno}, column {error.colno}"
        raise AriError(f"{place}: not JSON ({cause}); correct it and run again") from None
    except RecursionError:
        raise _too_deep(name) from None
    except RepeatedKey as error:
        raise AriError(f"{name}: {error}") from None
    except UnicodeEncodeError:
        raise AriError(
            f"{name}: a \\u escape is half of a surrogate pair; write the whole character"
        ) from None
    except (ValueError, ArithmeticError):
        raise AriError(f"{name}: a number has thousands of digits; shorten it") from None
    return value


def _agreeing_keys(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    """A repeated key is harmless until it hides a different subschema."""
    members = dict(pairs)
    if len(members) < len(pairs):
        for key, value in pairs:
            if isinstance(value, dict | list) and value != members[key]:
                raise RepeatedKey(key)
    return members


def _keys(pointer: str) -> list[str]:
    return [key.replace("~1", "/").replace("~0", "~") for key in pointer.split("/")[1:]]


def _too_deep(name: str) -> AriError:
    return AriError(f"{name}: nested more than {MAX_NESTING} levels deep; move inner parts to $defs")
