"""How jq and JSONata spell the few constructs that an exported program is made of.

Both pass a value along a chain of functions, which `helpers.jq` and `helpers.jsonata` define under the
same names. A value that is absent is `empty` in jq, and undefined in JSONata.
"""

import re
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from ari_cli.values.scalars import json_text

_NOTICE = "Written by `ari export`. Unlike `ari apply`, it neither validates nor looks for unmapped values."
_TEXTS = re.compile(r'"(?:[^"\\]|\\.)*"')


@dataclass(frozen=True)
class Language:
    name: str
    pipe: str
    call: Callable[[str, list[str]], str]
    function: str  # with a {variable} and a {body}
    member: str  # with a {key} and a {value}
    members: str
    pattern: Callable[[str], str]
    frame: str  # with a {notice}, {helpers} and a {body}
    reserved_prefix: str | None = None  # of keys

    def program(self, body: str) -> str:
        """The body, after the helpers that it needs."""
        blocks = (
            Path(__file__).with_name(f"helpers.{self.name.lower()}").read_text("utf-8").strip().split("\n\n")
        )
        defined = {re.findall(r"(?:def )?(\w+)", block)[0]: block for block in blocks}
        needed: dict[str, str] = {}

        def add_used_by(code: str, seen: frozenset[str]) -> None:
            for name in re.findall(r"\w+", code):
                if name in defined and name not in needed and name not in seen:
                    add_used_by(defined[name], seen | {name})
                    needed[name] = defined[name]  # jq wants a definition before its use

        add_used_by(_TEXTS.sub("", body), frozenset())
        return self.frame.format(notice=_NOTICE, helpers="\n".join(needed.values()), body=body)


JQ = Language(
    name="jq",
    pipe=" | ",
    call=lambda name, arguments: f"{name}({'; '.join(arguments)})" if arguments else name,
    function=". as {variable} | {body}",
    member="{{{key}: ({value})}}",
    members="members({})",
    pattern=json_text,
    frame="# {notice}\n{helpers}\n\n{body}\n",
)
JSONATA = Language(
    name="JSONata",
    pipe=" ~> ",
    call=lambda name, arguments: f"${name}({', '.join(arguments)})",
    function="function({variable}) {{ {body} }}",
    member="{key}: {value}",
    members="{{{}}}",
    pattern=lambda pattern: "/" + pattern.replace("/", r"\/") + "/",
    frame="/* {notice} */\n(\n{helpers}\n\n$ ~> {body}\n)\n",
    reserved_prefix="_jsonata_",
)
