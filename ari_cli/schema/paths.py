"""Field paths: the part of RFC 9535 JSONPath that names a field."""

import json
import re
from collections.abc import Iterable
from dataclasses import dataclass
from decimal import Decimal
from enum import Enum
from functools import lru_cache
from typing import Any, Self

from ari_cli.support.errors import AriError

ROOT = "$"


class Wildcard(Enum):
    ITEMS = "[*]"
    VALUES = ".*"

    __hash__ = object.__hash__  # Enum's own is written in Python, and steps are keys everywhere


Place = tuple[str | int, ...]  # of one value in an element of a list


@dataclass(frozen=True)
class Filter:
    """The elements of a list that hold all these values, as in `[?@.type=='mobile']`."""

    text: str  # in the one spelling that `of` gives, so that equal filters are equal steps

    @classmethod
    def of(cls, conditions: Iterable[tuple[Place, Any]]) -> Self:
        """Each value is a text, a number, a boolean or null."""
        spelled = {f"@{format_path(place)[1:]}=={_literal_text(value)}" for place, value in conditions}
        return cls(f"[?{'&&'.join(sorted(spelled))}]")

    @property
    def conditions(self) -> list[tuple[Place, Any]]:
        return _conditions(self.text)


Step = str | int | Wildcard | Filter
Steps = tuple[Step, ...]

_PLAIN_NAME = re.compile(r"[A-Za-z_][A-Za-z0-9_]*")
# Nearly every path is of this kind, which is spelled in one way only and is quick to split.
_PLAIN_PATH = re.compile(r"\$(?:\.[A-Za-z_][A-Za-z0-9_]*|\[\*\])*")
_ESCAPES = {code: json.dumps(chr(code))[1:-1] for code in range(32)} | {ord("\\"): "\\\\", ord("'"): "\\'"}
_SPACE = r"[ \t\r\n]*"
_NAME = r"(?:[A-Za-z_]|[^\x00-\x7f])(?:[A-Za-z0-9_]|[^\x00-\x7f])*"
_INDEX = "0|[1-9][0-9]{0,14}"
_TEXT = r"""'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*\""""
_LITERAL = rf"{_TEXT}|true|false|null|-?(?:0|[1-9][0-9]{{0,99}})(?:\.[0-9]+)?(?:[eE][-+]?[0-9]{{1,2}})?"
_PLACE = rf"@(?:\.{_NAME}|\[{_SPACE}(?:{_INDEX}|{_TEXT}){_SPACE}\])*"
_EQUALITY = rf"({_PLACE}){_SPACE}=={_SPACE}({_LITERAL})|({_LITERAL}){_SPACE}=={_SPACE}({_PLACE})"
_EQUALITIES = rf"(?:{_EQUALITY})(?:{_SPACE}&&{_SPACE}(?:{_EQUALITY}))*"
_SEGMENT = re.compile(
    rf"""{_SPACE}(?:
        \.(?P<name>{_NAME})
      | (?P<values>\.\*)
      | \[{_SPACE}(?:(?P<items>\*) | (?P<index>{_INDEX}) | (?P<text>{_TEXT})){_SPACE}\]
    )""",
    re.VERBOSE,
)
# Few paths have a filter, so `re` compiles this one on first use.
_FILTER = (
    rf"{_SPACE}\[{_SPACE}\?{_SPACE}(?P<filter>{_EQUALITIES}|\({_SPACE}{_EQUALITIES}{_SPACE}\)){_SPACE}\]"
)


def child_path(parent: str, step: Step) -> str:
    if isinstance(step, Wildcard):
        return parent + step.value
    if isinstance(step, Filter):
        return parent + step.text
    if isinstance(step, int):
        return f"{parent}[{step}]"
    if _PLAIN_NAME.fullmatch(step):
        return f"{parent}.{step}"
    return f"{parent}[{_literal_text(step)}]"


def _literal_text(value: Any) -> str:
    if isinstance(value, str):
        return f"'{value.translate(_ESCAPES)}'"
    if value is None or isinstance(value, bool):
        return json.dumps(value)
    digits = format(Decimal(str(value)), "f")
    return digits.rstrip("0").removesuffix(".") if "." in digits else digits


def format_path(steps: Iterable[Step]) -> str:
    return ROOT + "".join(map(_step_text, steps))


@lru_cache(4096)
def _step_text(step: Step) -> str:
    return child_path("", step)


def prefixes(paths: Iterable[Steps]) -> set[Steps]:
    """Every place on the way to one of these, from the root on, whether or not it is a field."""
    return {steps[:depth] for steps in paths for depth in range(len(steps))}


def parse_path(path: str) -> tuple[Step, ...]:
    """The steps of a path in any RFC spelling."""
    if _PLAIN_PATH.fullmatch(path):
        names = path.replace("[*]", ".*").split(".")[1:]
        return tuple([Wildcard.ITEMS if name == "*" else name for name in names])
    if not path.startswith(ROOT):
        raise AriError(f"{path!r} is not a field path; paths start with $, as in $.order.id")
    steps: list[Step] = []
    position = len(ROOT)
    while position < len(path):
        segment = _SEGMENT.match(path, position) or re.compile(_FILTER).match(path, position)
        if segment is None or (step := _step(segment)) is None:
            raise AriError(
                f"{path!r} is not a field path from character {position + 1} on; "
                "write steps as .name, ['other-name'], [*], .*, [0] or [?@.name=='text']"
            )
        steps.append(step)
        position = segment.end()
    return tuple(steps)


def _step(segment: re.Match[str]) -> Step | None:
    """None for a text with an escape that does not exist."""
    kind = segment.lastgroup or ""
    text = segment[kind]
    try:
        match kind:
            case "name":
                return text
            case "index":
                return int(text)
            case "text":
                return str(_literal(text))
            case "filter":
                return Filter.of(_conditions(text))
    except ValueError:
        return None
    return Wildcard[kind.upper()]


def _conditions(text: str) -> list[tuple[Place, Any]]:
    conditions = []
    for left_place, right_value, left_value, right_place in re.findall(_EQUALITY, text):
        steps = parse_path(ROOT + (left_place or right_place)[1:])
        place = tuple(step for step in steps if isinstance(step, str | int))
        conditions.append((place, _literal(right_value or left_value)))
    return conditions


def _literal(text: str) -> Any:
    if text.startswith("'"):
        swapped = {"\\'": "'", '"': '\\"'}
        text = '"' + re.sub(r"""\\.|\"""", lambda found: swapped.get(found[0], found[0]), text[1:-1]) + '"'
    return json.loads(text, strict=False, parse_float=Decimal)


def canonical_path(path: str) -> str:
    return path if _PLAIN_PATH.fullmatch(path) else format_path(parse_path(path))
