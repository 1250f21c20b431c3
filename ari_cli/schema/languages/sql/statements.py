"""Finding the statements that shape tables in a script, and passing quickly over all else."""

import re
from collections.abc import Iterator

from ari_cli.records.utf8 import is_damaged
from ari_cli.schema.languages.sql.dialects import Dialect
from ari_cli.schema.languages.sql.quoting import WITH_BACKSLASHES, quoting_of, unquoted
from ari_cli.schema.languages.sql.tokens import Kind, Token, Unreadable

_MODIFIERS = (
    r"or\s+replace|or\s+alter|global|local|private|temp|temporary|unlogged|foreign|external|virtual|transient"
    r"|materialized|(?:non)?editionable|force|snapshot|multiset|set|immutable|blockchain|sharded|duplicated"
)
_STARTS = (
    rf"create\s+(?:(?:{_MODIFIERS})\s+)*(?:table|type|domain|view)|alter\s+(?:foreign\s+)?(?:table|type|domain)"
    r"|(?:drop|rename)\s+table|comment\s+on|sp_(?:add|update)extendedproperty|sp_rename"
)
# SQL Server needs no semicolon, and Oracle's DBMS_METADATA writes none unless it is asked to.
_NEXT_STATEMENT = (
    r"go(?:\s+\d+)?[ \t\r]*(?:--.*)?(?:\n|\Z)|/[ \t\r]*(?:\n|\Z)"
    r"|(?:create|insert|exec|execute|grant|comment\s+on|(?:alter|drop)\s+(?:table|view|procedure))\b"
)
_NEXT_IN_SQL_SERVER = r"|(?:select|update|delete|set|if|else|begin|end|commit|print|declare|use)\b"
_CLOSERS = {"(": ")", "[": "]", "<": ">"}
_GENERIC_TYPES = ("ARRAY", "STRUCT", "RANGE", "MAP")
_MAX_NESTING = 60
_LONGEST_RUN = 10_000  # pieces that one match passes over


class Script:
    def __init__(self, text: str, dialect: Dialect) -> None:
        self._text, self._dialect = text, dialect
        quoting = quoting_of(dialect)
        # In MySQL, $$ is a usual DELIMITER.
        before_dollar_quote = r"(?<![\w$])" if dialect is Dialect.POSTGRES else r"(?i:as)\s*+"
        further = _NEXT_IN_SQL_SERVER if dialect is Dialect.SQL_SERVER else ""
        self._next_statement = re.compile(_NEXT_STATEMENT + further, re.IGNORECASE)
        passed = [
            quoting.text,
            quoting.name,
            quoting.comment,
            # Lines for psql and SQL*Plus, in which an apostrophe opens no string.
            r"(?:\A|\n)[ \t]*+(?:\\|(?i:rem|remark|prompt)[ \t])[^\n]*+",
            r"(?i:copy\s[^;]{1,20000}?\sfrom\s+stdin\b[^;]*+;)[\s\S]*?(?:\n\\\.|\Z)",
            # A DO block is read, since it runs. Other text in dollar quotes is not.
            r"(?i:do(?:\s+language\s+\w+)?|end\s*+;?)\s*+\$\w*+\$",
            before_dollar_quote + r"(?P<tag>\$\w*+\$)[\s\S]*?(?:(?P=tag)|\Z)",
            r"(?i:grant|revoke|audit)\s[\w ,]*+",  # as in GRANT CREATE TABLE TO
            rf"(?!(?i:{_STARTS})\b)\w++",
            r"[^\w'\"`\[/#\n-][^A-Za-z_'\"`\[/#$\n-]*+|[\[/#\n\"`-]",
        ]
        self._passed = re.compile(rf"(?:{'|'.join(passed)}){{1,{_LONGEST_RUN}}}")
        self._token = re.compile(
            rf"(?P<space>\s*+)(?:(?P<comment>{quoting.comment})"
            rf"|(?P<prefix>[NnEeQqRrBb]|_[a-z0-9]+)?(?P<text>{quoting.text})|(?P<name>{quoting.name})"
            r"|(?P<tag>\$\w*\$)(?P<dollar_text>(?<=\$)[^$]*+)(?P=tag)"
            r"|(?P<number>(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][-+]?[0-9]{1,3})?(?!\w))"
            r"|(?P<word>(?:[$#]?\{\w+\}|[\w@#$&])+)|(?P<mark>::|<=|>=|<>|!=|\|\||\S))"
        )

    def statements(self) -> Iterator[list[Token]]:
        position = 0
        while position < len(self._text):
            if passed := self._passed.match(self._text, position):
                position = passed.end()
            else:
                tokens, position = self._statement(position)
                yield tokens

    def _statement(self, start: int) -> tuple[list[Token], int]:
        """Its tokens, and where it ends."""
        statement = Token(Kind.GROUP, "")
        open_groups, position = [statement], start
        last: Token | None = None  # which a comment on the same line is about
        above = self._remarks_above(start)
        while found := self._token.match(self._text, position):
            starts_line = "\n" in found["space"]
            may_end = starts_line and len(open_groups) == 1
            if may_end and self._next_statement.match(self._text, found.end("space")):
                break
            position = found.end()
            if is_damaged(found[0]):
                raise Unreadable(position, "not UTF-8 text; save it as UTF-8, or pass --encoding")
            if starts_line:
                last = None
            if found["comment"]:
                (last.remarks if last else above).append(found["comment"])
                continue
            token = self._made(found, starts_line)
            if token.key == ";":
                break
            if token.key == _CLOSERS.get(open_groups[-1].text):
                last = open_groups.pop()
                continue
            opens = self._opens_group(token, open_groups[-1].items)
            open_groups[-1].items.append(token)
            if token.key != ",":
                token.remarks, above, last = above, [], token
            if opens:
                token.kind = Kind.GROUP
                open_groups.append(token)
            if len(open_groups) > _MAX_NESTING:
                raise Unreadable(position, f"brackets nest more than {_MAX_NESTING} deep; simplify this")
        if len(open_groups) > 1:
            raise Unreadable(
                open_groups[-1].start, "this bracket is never closed; check that the file is whole"
            )
        return statement.items, position

    def _made(self, found: re.Match[str], starts_line: bool) -> Token:
        start, prefix = found.end("space"), (found["prefix"] or "").upper()
        if found["mark"] == "'":
            raise Unreadable(start, "this quote is never closed; check that the file is whole")
        if found["text"]:
            has_escapes = prefix == "E" or (self._dialect in WITH_BACKSLASHES and prefix != "R")
            text = found["text"][2:-2] if prefix == "Q" else unquoted(found["text"], has_escapes=has_escapes)
            return Token(Kind.TEXT, text, start, starts_line)
        if found["tag"]:
            return Token(Kind.TEXT, found["dollar_text"], start, starts_line)
        if found["name"]:
            return Token(Kind.QUOTED_NAME, unquoted(found["name"]), start, starts_line)
        kind = Kind.WORD if found["word"] else Kind.NUMBER if found["number"] else Kind.MARK
        return Token(kind, self._text[start : found.end()], start, starts_line)

    def _opens_group(self, token: Token, before: list[Token]) -> bool:
        if token.key == "<":
            return self._dialect is Dialect.BIGQUERY and bool(before) and before[-1].key in _GENERIC_TYPES
        return token.key in _CLOSERS

    def _remarks_above(self, start: int) -> list[str]:
        """The comment lines that lead up to a statement, with no empty line between."""
        *lines, _ = self._text[max(start - 2000, 0) : start].split("\n")
        remarks: list[str] = []
        while lines and lines[-1].lstrip().startswith("--") and not is_damaged(lines[-1]):
            remarks.insert(0, lines.pop().strip())
        return remarks
