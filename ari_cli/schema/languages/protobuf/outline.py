"""The imports of a .proto file, and its parts that say nothing about records.

Services, extensions and custom options are blanked before the file is compiled. Their imports, such as
google/api/annotations.proto, are then not needed.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

_TOKEN = re.compile(r"""//.*|/\*[\s\S]*?(?:\*/|\Z)|"(?:[^"\\\n]|\\.)*+"?|'(?:[^'\\\n]|\\.)*+'?|[\w.]+|\S""")
_DEPTH_CHANGES = {"{": 1, "[": 1, "}": -1, "]": -1}


class Span(NamedTuple):
    start: int
    end: int


class Import(NamedTuple):
    name: str
    is_public: bool
    span: Span


class Outline:
    def __init__(self, text: str) -> None:
        self._text = text
        self._tokens = [found for found in _TOKEN.finditer(text) if not found[0].startswith(("//", "/*"))]
        self.package = ""
        self.imports: list[Import] = []
        self._unneeded: list[Span] = []
        position = 0
        while position < len(self._tokens):
            position = self._read_from(position) + 1

    def rewritten(self, new_names: dict[str, str]) -> str:
        """With each import renamed, or blanked if it has no new name. Every line keeps its number."""
        edits = dict.fromkeys(self._unneeded, "")
        written = set()
        for name, is_public, span in self.imports:
            new_name = new_names.get(name)
            is_kept = new_name and new_name not in written
            keywords = "import public" if is_public else "import"
            edits[span] = f'{keywords} "{new_name}";' if is_kept else ""
            written.add(new_name)
        pieces, position = [], 0
        for (start, end), replacement in sorted(edits.items()):
            pieces += [self._text[position:start], replacement, "\n" * self._text.count("\n", start, end)]
            position = end
        return "".join([*pieces, self._text[position:]])

    def _read_from(self, first: int) -> int:
        """Gives the position of the last token that it has dealt with."""
        word, following = self._word(first), self._word(first + 1)
        last = first
        if word == "[":
            last = self._next(first + 1, "]")
            self._unneeded += self._custom_options(first, last)
        elif first and self._word(first - 1) not in (";", "{", "}"):
            pass  # no statement starts here
        elif word == "package" and self._word(first + 2) == ";":
            self.package = following
        elif word == "import":
            last = self._next(first, ";")
            if (quoted := self._word(last - 1))[:1] in ("'", '"'):
                self.imports.append(Import(quoted[1:-1], following == "public", self._span(first, last)))
        elif word == "option" and following == "(":
            last = self._next(first, ";")
            self._unneeded.append(self._span(first, last))
        elif word in ("service", "extend") and self._word(first + 2) == "{":
            last = self._next(first + 3, "}")
            self._unneeded.append(self._span(first, last))
        return last

    def _custom_options(self, opening: int, closing: int) -> Iterator[Span]:
        """Among those in the brackets after a field, each with a comma."""
        custom, has_plain, first = [], False, opening + 1
        while first < closing:
            end = self._next(first, ",", "]")
            if self._word(first) != "(":
                has_plain = True
            else:
                custom.append(self._span(first - 1, end - 1) if has_plain else self._span(first, end))
            first = end + 1
        yield from custom if has_plain else [self._span(opening, closing)]

    def _next(self, position: int, *ends: str) -> int:
        """The position of the first of `ends` that lies in no further brackets."""
        depth = 0
        while position < len(self._tokens) - 1 and (depth or self._word(position) not in ends):
            depth += _DEPTH_CHANGES.get(self._word(position), 0)
            position += 1
        return min(position, len(self._tokens) - 1)

    def _word(self, position: int) -> str:
        return self._tokens[position][0] if position < len(self._tokens) else ""

    def _span(self, first: int, last: int) -> Span:
        return Span(self._tokens[first].start(), self._tokens[last].end())
