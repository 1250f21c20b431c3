"""How jq and JSONata spell the few constructs that an exported program is made of.

Both pass a value along a chain of functions, which the `.jq` and `.jsonata` files here define under the
same names. A value that is absent is `empty` in jq, and undefined in JSONata.
"""

import re
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from ari_cli.values.scalars import json_text

_NOTICE = "Written by `ari export`. Unlike `ari apply`, it neither validates nor looks for unmapped values."
_TEXTS = re.compile(r'"(?:[^"\\]|\\.)*"')
_COMMENTS = re.compile(r"^ *(?:#|/\*).*", re.MULTILINE)


@dataclass(frozen=True)
class Language:
    name: str
    pipe: str
    call: Callable[[str, list[str]], str]
    function: str  # with a {variable} and a {body}
    definition: str  # gives a {function} a {name}, which it and the {body} may call
    member: str  # with a {key} and a {value}
    members: str
    pattern: Callable[[str], str]
    main: str  # with the {body} that migrates one record
    frame: str  # with a {notice}, {helpers} and {main}
    reserved_prefix: str | None = None  # of keys

    def program(self, body: str) -> str:
        """The body, after the helpers that it needs."""
        defined = self._helpers()
        needed: dict[str, str] = {}

        def add_used_by(code: str, seen: frozenset[str]) -> None:
            for name in re.findall(r"\w+", _COMMENTS.sub("", code)):
                if name in defined and name not in needed and name not in seen:
                    add_used_by(defined[name], seen | {name})
                    needed[name] = defined[name]  # jq wants a definition before its use

        main = self.main.format(body=body)
        add_used_by(_TEXTS.sub("", main), frozenset())
        return self.frame.format(notice=_NOTICE, helpers="\n".join(needed.values()), main=main)

    def _helpers(self) -> dict[str, str]:
        """Each definition by its name. Empty lines part them."""
        definitions = {}
        for stem in ("helpers", "date_helpers"):
            text = Path(__file__).with_name(f"{stem}.{self.name.lower()}").read_text("utf-8")
            for definition in text.strip().split("\n\n"):
                name = re.findall(r"\w+", definition.removeprefix("def "))[0]
                definitions[name] = definition
        return definitions


JQ = Language(
    name="jq",
    pipe=" | ",
    call=lambda name, arguments: f"{name}({'; '.join(arguments)})" if arguments else name,
    function=". as {variable} | {body}",
    definition="(def {name}: {function}; {body})",
    member="{{{key}: ({value})}}",
    members="members({})",
    pattern=json_text,
    main="each_record({body})",
    frame="# {notice}\n{helpers}\n\n{main}\n",
)
JSONATA = Language(
    name="JSONata",
    pipe=" ~> ",
    call=lambda name, arguments: f"${name}({', '.join(arguments)})",
    function="function({variable}) {{ {body} }}",
    definition="(${name} := {function}; {body})",
    member="{key}: {value}",
    members="{{{}}}",
    pattern=lambda pattern: "/" + pattern.replace("/", r"\/") + "/",
    main="$ ~> {body}",
    frame="/* {notice} */\n(\n{helpers}\n\n{main}\n)\n",
    reserved_prefix="_jsonata_",
)
