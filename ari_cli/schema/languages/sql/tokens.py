"""The tokens of a statement, and a cursor that reads them."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from enum import Enum, auto

Name = tuple[str, ...]  # as in database.schema.table


class Kind(Enum):
    WORD = auto()
    QUOTED_NAME = auto()
    TEXT = auto()
    NUMBER = auto()
    MARK = auto()
    GROUP = auto()  # all between two brackets; its text is the first of them


@dataclass(slots=True)
class Token:
    kind: Kind
    text: str  # without quotes and escapes
    start: int = 0  # in the script
    starts_line: bool = False
    items: list["Token"] = field(default_factory=list)  # of a group
    remarks: list[str] = field(default_factory=list)  # the comments above it and beside it
    key: str = field(init=False)  # what keywords and marks are compared with; nothing quoted is one

    def __post_init__(self) -> None:
        self.key = self.text.upper() if self.kind in (Kind.WORD, Kind.MARK) else ""

    @property
    def is_name(self) -> bool:
        return self.kind in (Kind.WORD, Kind.QUOTED_NAME)


END = Token(Kind.MARK, "")


class Unreadable(Exception):
    def __init__(self, start: int, reason: str) -> None:
        self.start, self.reason = start, reason


def split(tokens: Sequence[Token], separator: str = ",") -> list[list[Token]]:
    parts: list[list[Token]] = [[]]
    for token in tokens:
        if token.key == separator:
            parts.append([])
        else:
            parts[-1].append(token)
    return [part for part in parts if part]


def first_names(tokens: Sequence[Token]) -> list[str]:
    """Of a list such as `a ASC, b(10)`."""
    return [part[0].text for part in split(tokens)]


class Cursor:
    def __init__(self, tokens: Sequence[Token]) -> None:
        self._tokens, self._position = tokens, 0

    def __bool__(self) -> bool:
        return self._position < len(self._tokens)

    def peek(self, ahead: int = 0) -> Token:
        position = self._position + ahead
        return self._tokens[position] if position < len(self._tokens) else END

    def take(self) -> Token:
        token = self.peek()
        self._position += 1
        return token

    def rest(self) -> Sequence[Token]:
        return self._tokens[self._position :]

    def accept(self, *phrases: str) -> bool:
        """Moves past the first of the phrases that comes next."""
        key = self.peek().key
        for phrase in phrases:
            if not phrase.startswith(key):
                continue
            keys = phrase.split()
            if all(self.peek(ahead).key == wanted for ahead, wanted in enumerate(keys)):
                self._position += len(keys)
                return True
        return False

    def skip_past(self, phrase: str) -> bool:
        while self:
            if self.accept(phrase):
                return True
            self.take()
        return False

    def group(self) -> list[Token]:
        """What is in the parentheses that come next, if any do."""
        return self.take().items if self.peek().key == "(" else []

    def name(self) -> Name:
        """BigQuery puts a whole dotted name between one pair of backticks."""
        parts = self.take().text.split(".") if self.peek(1).key != "." else [self.take().text]
        while self.accept(".", "-"):
            if self.peek().key != ".":  # database..table
                parts.append(self.take().text)
        return tuple(parts)

    def text(self) -> str:
        """The string that comes next, with those that continue it."""
        pieces = []
        while self.peek().kind is Kind.TEXT:
            pieces.append(self.take().text)
            self.accept("||")
        return "".join(pieces)
