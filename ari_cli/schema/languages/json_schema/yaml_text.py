"""YAML 1.2 as JSON values. Built from libyaml's events, so keys keep their spelling and limits act early."""

import re
from dataclasses import dataclass, field
from typing import Any

import yaml

from ari_cli.schema.languages.json_schema.numbers import parse_real
from ari_cli.schema.languages.json_schema.syntax_errors import NotYaml
from ari_cli.support.errors import AriError

MAX_ALIASED_VALUES = 250_000
_WORDS = {
    spelling: value
    for word, value in {"null": None, "true": True, "false": False, "~": None, "": None}.items()
    for spelling in (word, word.title(), word.upper())
}
_NUMBER = re.compile(
    r"(?P<whole>[-+]?[0-9]{1,4000})|(?P<based>0o[0-7]{1,999}|0x[0-9a-fA-F]{1,999})"
    r"|(?P<real>[-+]?(?:\.[0-9]+|[0-9]+(?:\.[0-9]*)?)(?:[eE][-+]?[0-9]{1,9})?)"
    r"|(?P<special>[-+]?\.(?:inf|Inf|INF)|\.(?:nan|NaN|NAN))"
)
_TYPED_TAGS = {f"tag:yaml.org,2002:{name}" for name in ("null", "bool", "int", "float")}
_MERGE = object()


@dataclass(slots=True)
class _Open:
    """A list or a mapping that has not ended yet."""

    value: Any
    anchor: str | None
    values_before: int
    key: Any = None
    merged: list[Any] = field(default_factory=list)


class _Fault(Exception):
    pass


def parse_yaml(text: str, name: str, max_depth: int) -> Any:
    builder, line = _Builder(max_depth), 0
    try:
        for event in yaml.parse(text, yaml.CSafeLoader):
            line = event.start_mark.line if event.start_mark else line
            builder.take(event)
    except yaml.YAMLError as error:
        line = mark.line if (mark := getattr(error, "problem_mark", None)) else line
        cause = getattr(error, "problem", "it holds a control character")
        raise NotYaml(f"{name}, line {line + 1}: not YAML ({cause}); correct it and run again") from None
    except _Fault as fault:
        raise AriError(f"{name}, line {line + 1}: {fault}") from None
    documents = [document for document in builder.documents if document is not None]
    if len(documents) > 1:
        raise AriError(f"{name}: holds {len(documents)} YAML documents; give the schema its own file")
    return documents[0] if documents else None


class _Builder:
    def __init__(self, max_depth: int) -> None:
        self.documents: list[Any] = []
        self._max_depth = max_depth
        self._open = [_Open(self.documents, None, 0)]
        self._anchors: dict[str | None, tuple[Any, int]] = {}  # each value, and how many values it holds
        self._values = self._aliased = 0

    def take(self, event: Any) -> None:
        kind = type(event)
        if kind is yaml.ScalarEvent:
            self._values += 1
            holder = self._open[-1]
            if holder.key is None and type(holder.value) is dict:
                value = _MERGE if event.value == "<<" and not event.style else event.value
            else:
                is_typed = event.tag in _TYPED_TAGS if event.tag else not event.style
                value = _plain(event.value) if is_typed else event.value
            self._add(value, event.anchor, 1)
        elif kind in (yaml.MappingStartEvent, yaml.SequenceStartEvent):
            if len(self._open) > self._max_depth:
                raise _Fault(f"nested more than {self._max_depth} levels deep; move inner parts to $defs")
            self._open.append(_Open({} if kind is yaml.MappingStartEvent else [], event.anchor, self._values))
            self._values += 1
        elif kind in (yaml.MappingEndEvent, yaml.SequenceEndEvent):
            ended = self._open.pop()
            self._add(self._with_merged(ended), ended.anchor, self._values - ended.values_before)
        elif kind is yaml.AliasEvent:
            if event.anchor not in self._anchors:
                raise _Fault("an alias names no finished anchor; write recursion with $ref")
            value, size = self._anchors[event.anchor]
            self._values += size
            self._aliased += size
            if self._aliased > MAX_ALIASED_VALUES:
                raise _Fault(f"aliases expand to more than {MAX_ALIASED_VALUES:,} values; use $ref instead")
            self._add(value, None, size)

    def _add(self, value: Any, anchor: str | None, size: int) -> None:
        if anchor and value is not _MERGE:
            self._anchors[anchor] = value, size
        holder = self._open[-1]
        if type(holder.value) is list:
            holder.value.append(value)
        elif holder.key is None:
            if value is not _MERGE and type(value) is not str:
                raise _Fault("a key is not text; put it in quotes")
            if value in holder.value:
                raise _Fault(f"the key {value!r} appears twice in one mapping; keep one")
            holder.key = value
        else:
            if holder.key is _MERGE:
                holder.merged += value if type(value) is list else [value]
            else:
                holder.value[holder.key] = value
            holder.key = None

    @staticmethod
    def _with_merged(ended: _Open) -> Any:
        if not ended.merged:
            return ended.value
        if any(type(part) is not dict for part in ended.merged):
            raise _Fault("<< merges something that is not a mapping; name a mapping's anchor")
        merged: dict[str, Any] = {}
        for part in ended.merged:
            merged |= {key: value for key, value in part.items() if key not in merged}
        return merged | ended.value


def _plain(text: str) -> Any:
    """The core schema: NO, 12:30 and 2024-01-01 are text."""
    if text in _WORDS:
        return _WORDS[text]
    if not (number := _NUMBER.fullmatch(text)):
        return text
    if number["whole"] or number["based"]:
        return int(text, 0 if number["based"] else 10)
    return float(text.replace(".", "")) if number["special"] else parse_real(text)
