"""Patterns that name whole subtrees of a schema, such as `$.lines[*].tax_*` and `$..metadata`."""

import re
from fnmatch import fnmatchcase

from ari_cli.schema.paths import ROOT, Wildcard, parse_path
from ari_cli.schema.tree import FieldTree
from ari_cli.support.errors import AriError

_ANY_DEPTH = "**"  # what `..` becomes among the names of a pattern
_PART = re.compile(
    r"""(?P<depth>\.\.(?=\[)|\.(?=\.))
      | \.(?P<name>[^.\[\]]+)
      | (?P<quoted>\[(?:'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*"|\d+)\])
      | \[\*\]""",
    re.VERBOSE,
)


def covered_by(pattern: str, fields: FieldTree, place: str) -> list[str]:
    """The paths of the fields that fit the pattern, and of all below them."""
    wanted = _names_in(pattern, place)
    return [field.path for field in fields if _starts_with(_names_along(field.path), wanted)]


def _names_in(pattern: str, place: str) -> list[str]:
    """As `fnmatch` reads them. A list's `[*]` is no name, so it may be left out."""
    rest = pattern.removeprefix(ROOT) if pattern.startswith((ROOT, ".", "[")) else f".{pattern}"
    names = []
    while rest:
        if not (part := _PART.match(rest)):
            raise AriError(
                f"{place}: {pattern!r} is no pattern from {rest!r} on; "
                "write steps as .name, ['other name'] or [*], with * in a name and .. for any depth"
            )
        if part["depth"]:
            names.append(_ANY_DEPTH)
        elif name := part["name"] or (part["quoted"] and _names_along(ROOT + part["quoted"])[0]):
            names.append(name.replace("[", "[[]").replace("?", "[?]"))
        rest = rest[part.end() :]
    return names


def _names_along(path: str) -> list[str]:
    steps = (step for step in parse_path(path) if step is not Wildcard.ITEMS)
    return ["*" if step is Wildcard.VALUES else str(step) for step in steps]


def _starts_with(names: list[str], wanted: list[str]) -> bool:
    ends = {0}  # how many of the names the pattern so far may stand for
    for part in wanted:
        if part == _ANY_DEPTH:
            ends = set(range(min(ends), len(names) + 1))
        else:
            ends = {end + 1 for end in ends if end < len(names) and fnmatchcase(names[end], part)}
        if not ends:
            return False
    return True
