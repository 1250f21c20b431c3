"""The text of an expression: its tree, its literals, and places in it. Python only parses it."""

import ast
import keyword
import unicodedata
import warnings
from decimal import Decimal, DecimalException
from typing import Any

from ari_cli.compute.corrections import for_syntax
from ari_cli.compute.expression import ExpressionError
from ari_cli.compute.limits import DEEPEST_EXPRESSION, LONGEST_EXPRESSION, MOST_DIGITS
from ari_cli.compute.numbers import as_decimal
from ari_cli.values.scalars import Rejection

_LONGEST_EXCERPT = 40
_TOO_DEEP = f"it is nested more than {DEEPEST_EXPRESSION} deep; use sum([...]), join([...]) or a table"


def check_name(name: str) -> None:
    is_name = name.isidentifier() and unicodedata.normalize("NFKC", name) == name
    if not is_name or keyword.iskeyword(name):
        raise ExpressionError(f"{name!r} cannot stand in an expression; choose a name like unit_price")


def free_names(text: str) -> list[str]:
    """The names that can only be inputs or tables, in the order of the text."""
    nodes = list(ast.walk(ParsedText(text).tree))
    called = {node.func for node in nodes if isinstance(node, ast.Call)}
    names = [node for node in nodes if isinstance(node, ast.Name) and node not in called]
    variables = {node.id for node in names if isinstance(node.ctx, ast.Store)}
    names.sort(key=lambda node: (node.lineno, node.col_offset))
    return list(dict.fromkeys(node.id for node in names if node.id not in variables))


def quoted_keys(tree: ast.expr) -> tuple[str, ...]:
    """Of `x['key']`. There are none if the expression may make objects of its own with any key."""
    read: list[str] = []
    made: set[str] = set()
    for node in ast.walk(tree):
        match node:
            case ast.Subscript(_, ast.Constant(str(key))):
                read.append(key)
            case ast.Dict(keys) if all(isinstance(key, ast.Constant) for key in keys):
                made.update(str(key.value) for key in keys if isinstance(key, ast.Constant))
            case ast.Dict() | ast.DictComp() | ast.Call(ast.Name("from_json")):
                return ()
    return tuple(sorted(set(read) - made))


class ParsedText:
    def __init__(self, text: str) -> None:
        if len(text) > LONGEST_EXPRESSION:
            raise ExpressionError(
                f"the expression has more than {LONGEST_EXPRESSION:,} characters; put tables in CSV files"
            )
        self._text = text.lstrip()
        self._indent = len(text) - len(self._text)
        self.tree = self._parsed()
        self._bytes = self._text.encode()  # Python's tree counts columns in bytes
        self._line_starts = [0]
        for line in self._bytes.splitlines(keepends=True):
            self._line_starts.append(self._line_starts[-1] + len(line))
        self._check_depth()

    def _parsed(self) -> ast.expr:
        if not self._text:
            raise ExpressionError("the expression is empty")
        try:
            with warnings.catch_warnings(action="ignore"):  # '\d' means a backslash and a d
                return ast.parse(self._text, mode="eval").body
        except SyntaxError as error:
            earlier_lines = self._text.split("\n")[: (error.lineno or 1) - 1]
            column = sum(len(line) + 1 for line in earlier_lines) + (error.offset or len(self._text))
            column = min(max(column, 1), len(self._text))
            excerpt = _shortened(self._text[column - 1 :])
            raise ExpressionError(for_syntax(self._text, error.msg), self._indent + column, excerpt) from None
        except (RecursionError, MemoryError):
            raise ExpressionError(_TOO_DEEP, 1) from None
        except ValueError:
            raise ExpressionError("it holds a character that is no text", 1) from None

    def _check_depth(self) -> None:
        level: list[ast.AST] = [self.tree]
        for _ in range(DEEPEST_EXPRESSION):
            level = [child for node in level for child in ast.iter_child_nodes(node)]
        if level:
            raise ExpressionError(_TOO_DEEP, 1)

    def _offset(self, line: int | None, column: int | None) -> int:
        return self._line_starts[min(line or 1, len(self._line_starts)) - 1] + (column or 0)

    def _written(self, node: ast.expr) -> str:
        start = self._offset(node.lineno, node.col_offset)
        return self._bytes[start : self._offset(node.end_lineno, node.end_col_offset)].decode(
            errors="replace"
        )

    def excerpt(self, node: ast.expr) -> str:
        return _shortened(self._written(node))

    def error(self, node: ast.expr, reason: str) -> ExpressionError:
        before = self._bytes[: self._offset(node.lineno, node.col_offset)].decode(errors="replace")
        return ExpressionError(reason, self._indent + len(before) + 1, self.excerpt(node))

    def value_of(self, node: ast.Constant) -> Any:
        value = node.value
        if isinstance(value, str) and any("\ud800" <= character <= "\udfff" for character in value):
            raise self.error(node, "an escape is half of a surrogate pair; write the whole character")
        if value is None or isinstance(value, str | bool):
            return value
        if not isinstance(value, int | float):
            raise self.error(node, "this is no JSON value; write text, a number, True, False or None")
        try:
            # Not from the float, which has lost the last zero of 1.50, and maybe more.
            number = as_decimal(value if isinstance(value, int) else Decimal(self._written(node)))
        except (Rejection, DecimalException):
            raise self.error(node, f"a number has at most {MOST_DIGITS} digits") from None
        has_fraction = int(number.as_tuple().exponent) < 0
        return number if has_fraction else int(number)


def _shortened(text: str) -> str:
    line = "".join(
        character if character.isprintable() else " " for character in text[: _LONGEST_EXCERPT + 1]
    )
    return line if len(line) <= _LONGEST_EXCERPT else line[: _LONGEST_EXCERPT - 3] + "..."
