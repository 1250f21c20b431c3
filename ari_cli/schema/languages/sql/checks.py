"""What a CHECK says of single columns: lists of values, ranges and lengths. Any other rule is passed over."""

from collections.abc import Iterator, Sequence
from decimal import Decimal
from typing import Any

from ari_cli.schema.languages.sql.catalog import Keywords
from ari_cli.schema.languages.sql.tokens import Cursor, Kind, Token, split

Rule = tuple[str, Keywords]  # a column's name, and what holds of it
_BOUNDS = {">=": "minimum", ">": "exclusiveMinimum", "<=": "maximum", "<": "exclusiveMaximum"}
_MIRRORED = {">=": "<=", ">": "<", "<=": ">=", "<": ">", "=": "="}
_LENGTHS = ("LENGTH", "CHAR_LENGTH", "CHARACTER_LENGTH", "LEN")
_CAST_WORDS = ("VARYING", "PRECISION", "[")
_LONGEST_NUMBER = 100


def rules_of(condition: Sequence[Token]) -> Iterator[Rule]:
    tokens = _bare(condition)
    branches = [_bare(branch) for branch in split(tokens, "OR")]
    if len(branches) > 1:
        yield from _either(branches)
    elif len(terms := _terms(tokens)) > 1:
        for term in terms:
            yield from rules_of(term)
    elif tokens:
        yield from _comparison(tokens)


def literal(written: Sequence[Token]) -> Any:
    """None unless the tokens are one string, number or truth value."""
    cursor = Cursor(_bare(written))
    sign = cursor.take().text if cursor.peek().key in ("-", "+") else ""
    cursor = Cursor(_bare(cursor.rest()))  # MySQL writes -(5)
    token = cursor.take()
    if cursor:
        return None
    if token.kind is Kind.NUMBER:
        return number_from(sign + token.text)
    return token.text if token.kind is Kind.TEXT else {"TRUE": True, "FALSE": False}.get(token.key)


def number_from(text: str) -> int | Decimal | None:
    try:
        number = Decimal(text)
    except ArithmeticError:
        return None
    if not number.is_finite() or abs(number.adjusted()) > _LONGEST_NUMBER:
        return None
    return int(number) if number == number.to_integral_value() else number


def _bare(tokens: Sequence[Token]) -> list[Token]:
    """Without the casts and the parentheses that a server adds, as in `((status)::text)`."""
    cursor, kept = Cursor(tokens), []
    while cursor:
        if cursor.accept("::"):
            cursor.name()
            while cursor.peek().key in (*_CAST_WORDS, "("):
                cursor.take()
        else:
            kept.append(cursor.take())
    return _bare(kept[0].items) if len(kept) == 1 and kept[0].key == "(" else kept


def _terms(tokens: Sequence[Token]) -> list[list[Token]]:
    """Split at each AND but that of a BETWEEN."""
    if any(token.key == "CASE" for token in tokens):
        return [list(tokens)]
    terms: list[list[Token]] = []
    awaits_end = False
    for part in split(tokens, "AND"):
        if awaits_end:
            terms[-1] += [Token(Kind.WORD, "AND"), *part]
        else:
            terms.append(part)
        awaits_end = any(token.key == "BETWEEN" for token in part)
    return terms


def _either(branches: list[list[Token]]) -> Iterator[Rule]:
    """SQL Server writes a list as `a = 1 OR a = 2`. And `a IS NULL OR` adds nothing, since null passes."""
    columns: set[str] = set()
    found: list[list[Rule]] = []
    for branch in branches:
        if [token.key for token in branch[1:]] == ["IS", "NULL"]:
            columns.add(branch[0].text.lower())
        else:
            found.append(list(rules_of(branch)))
    rules = [rule for of_branch in found for rule in of_branch]
    if len(columns | {name.lower() for name, _ in rules}) != 1:
        return
    if len(found) == 1:
        yield from (rule for rule in rules if "nullable" not in rule[1])
    elif found and all(len(of_branch) == 1 and "enum" in of_branch[0][1] for of_branch in found):
        yield rules[0][0], {"enum": [value for _, keywords in rules for value in keywords["enum"]]}


def _comparison(tokens: list[Token]) -> Iterator[Rule]:
    if len(tokens) == 3 and tokens[1].key in _MIRRORED and literal(tokens[:1]) is not None:
        tokens = [tokens[2], Token(Kind.MARK, _MIRRORED[tokens[1].key]), tokens[0]]
    cursor = Cursor(tokens)
    function = cursor.take().key if cursor.peek().is_name and cursor.peek(1).key == "(" else ""
    subject = _bare([cursor.take()])
    if len(subject) != 1 or not subject[0].is_name:
        return
    if function in ("JSON_VALID", "ISJSON"):
        yield subject[0].text, {"format": "json"}
    elif function in _LENGTHS:
        yield subject[0].text, _of_length(_predicate(cursor))
    elif not function and (keywords := _predicate(cursor)):
        yield subject[0].text, keywords


def _predicate(cursor: Cursor) -> Keywords:
    if cursor.accept("IS NOT NULL"):
        return {} if cursor else {"nullable": False}
    if cursor.accept("IS JSON"):
        return {"format": "json"}
    if cursor.accept("IN"):
        return _listed(split(cursor.group())) if len(cursor.rest()) == 1 else {}
    if cursor.accept("= ANY"):
        array = _bare(cursor.rest())
        return _listed(split(array[1].items)) if [token.key for token in array] == ["ARRAY", "["] else {}
    if cursor.accept("="):
        return _listed([cursor.rest()])
    if cursor.accept("BETWEEN"):
        ends = split(cursor.rest(), "AND")
        return _bound("minimum", ends[0]) | _bound("maximum", ends[1]) if len(ends) == 2 else {}
    if cursor.accept("<>", "!="):
        return {"minLength": 1} if literal(cursor.rest()) == "" else {}
    if keyword := _BOUNDS.get(cursor.take().key):
        return _bound(keyword, cursor.rest())
    return {}


def _listed(items: Sequence[Sequence[Token]]) -> Keywords:
    values = [literal(item) for item in items]
    return {"enum": values} if values and None not in values else {}


def _bound(keyword: str, written: Sequence[Token]) -> Keywords:
    """Postgres quotes a negative number."""
    number = number_from(str(literal(written)))
    return {} if number is None else {keyword: number}


def _of_length(keywords: Keywords) -> Keywords:
    lengths: dict[str, int] = {}
    for keyword, value in keywords.items():
        if keyword == "enum" and all(type(length) is int for length in value):
            lengths |= {"minLength": min(value), "maxLength": max(value)}
        elif keyword in ("minimum", "exclusiveMinimum"):
            lengths["minLength"] = int(value) if keyword == "minimum" else int(value) + 1
        elif keyword in ("maximum", "exclusiveMaximum"):
            lengths["maxLength"] = int(value) if keyword == "maximum" else int(value) - 1
    return {keyword: max(length, 0) for keyword, length in lengths.items()}
