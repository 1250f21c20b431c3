"""Field paths: the part of RFC 9535 JSONPath that names a field."""

import json
import re
from collections.abc import Iterable
from enum import Enum

from ari_cli.support.errors import AriError

ROOT = "$"


class Wildcard(Enum):
    ITEMS = "[*]"
    VALUES = ".*"

    __hash__ = object.__hash__  # Enum's own is written in Python, and steps are keys everywhere


Step = str | int | Wildcard
Steps = tuple[Step, ...]

_PLAIN_NAME = re.compile(r"[A-Za-z_][A-Za-z0-9_]*")
# Nearly every path is of this kind, which is spelled in one way only and is quick to split.
_PLAIN_PATH = re.compile(r"\$(?:\.[A-Za-z_][A-Za-z0-9_]*|\[\*\])*")
_ESCAPES = {code: json.dumps(chr(code))[1:-1] for code in range(32)} | {ord("\\"): "\\\\", ord("'"): "\\'"}
_SEGMENT = re.compile(
    r"""[ \t\r\n]*(?:
        \.(?P<name>(?:[A-Za-z_]|[^\x00-\x7f])(?:[A-Za-z0-9_]|[^\x00-\x7f])*)
      | (?P<values>\.\*)
      | \[[ \t\r\n]*(?:
            (?P<items>\*) | (?P<index>0|[1-9][0-9]{0,14})
          | '(?P<single>(?:[^'\\]|\\.)*)' | "(?P<double>(?:[^"\\]|\\.)*)"
        )[ \t\r\n]*\]
    )""",
    re.VERBOSE,
)


def child_path(parent: str, step: Step) -> str:
    if isinstance(step, Wildcard):
        return parent + step.value
    if isinstance(step, int):
        return f"{parent}[{step}]"
    if _PLAIN_NAME.fullmatch(step):
        return f"{parent}.{step}"
    return f"{parent}['{step.translate(_ESCAPES)}']"


def format_path(steps: Iterable[Step]) -> str:
    return ROOT + "".join(child_path("", step) for step in steps)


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
        segment = _SEGMENT.match(path, position)
        if segment is None or (step := _step(segment)) is None:
            raise AriError(
                f"{path!r} is not a field path from character {position + 1} on; "
                "write steps as .name, ['other-name'], [*], .* or [0]"
            )
        steps.append(step)
        position = segment.end()
    return tuple(steps)


def _step(segment: re.Match[str]) -> Step | None:
    kind = segment.lastgroup or ""
    text = segment[kind]
    match kind:
        case "name":
            return text
        case "index":
            return int(text)
        case "items" | "values":
            return Wildcard[kind.upper()]
        case "single":
            text = re.sub(r"""\\.|\"""", lambda found: {"\\'": "'", '"': '\\"'}.get(found[0], found[0]), text)
    try:
        return str(json.loads(f'"{text}"', strict=False))
    except ValueError:
        return None


def canonical_path(path: str) -> str:
    return path if _PLAIN_PATH.fullmatch(path) else format_path(parse_path(path))
