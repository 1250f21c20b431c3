"""How each dialect writes strings, names and comments."""

import re
from typing import NamedTuple

from ari_cli.schema.languages.sql.dialects import Dialect

WITH_BACKSLASHES = (Dialect.MYSQL, Dialect.BIGQUERY)
_ESCAPES = {"n": "\n", "r": "\r", "t": "\t", "0": "\0", "b": "\b", "Z": "\x1a"}


class Quoting(NamedTuple):
    """Regular expressions."""

    text: str
    name: str
    comment: str


def _between(quote: str) -> str:
    return rf"{quote}[^{quote}]*+(?:{quote}{quote}[^{quote}]*+)*+{quote}"


def _escaped_between(quote: str) -> str:
    return rf"{quote}[^{quote}\\]*+(?:(?:\\[\s\S]|{quote}{quote})[^{quote}\\]*+)*+{quote}"


def quoting_of(dialect: Dialect) -> Quoting:
    comment = r"--[^\n]*+|/\*[\s\S]*?(?:\*/|\Z)"
    if dialect in WITH_BACKSLASHES:
        texts = [r'"""[\s\S]*?"""', r"'''[\s\S]*?'''"] if dialect is Dialect.BIGQUERY else []
        texts += [_escaped_between("'"), _escaped_between('"')]
        return Quoting("|".join(texts), _between("`"), rf"{comment}|#[^\n]*+")
    texts = [r"(?<=\W[Ee])" + _escaped_between("'")]
    names = [_between('"'), _between("`")]
    if dialect is Dialect.ORACLE:
        texts.append(r"(?<=\W[Qq])'(?:\[[\s\S]*?\]|\{[\s\S]*?\}|\([\s\S]*?\)|![\s\S]*?!)'")
    if dialect is not Dialect.POSTGRES:
        names.append(r"(?<!ARRAY)(?<!array)\[(?:[^\]\[\n]|\]\])++\]")
    return Quoting("|".join([*texts, _between("'")]), "|".join(names), comment)


def unquoted(written: str, *, has_escapes: bool = False) -> str:
    quote = written[-1]
    is_triple = has_escapes and len(written) >= 6 and written[:3] == written[-3:] == quote * 3
    inner = written[3:-3] if is_triple else written[1:-1]
    if not has_escapes:
        return inner.replace(quote * 2, quote)
    return re.sub(rf"(?s)\\u[0-9a-cefA-CEF][0-9a-fA-F]{{3}}|\\.|{quote}{quote}", _unescaped, inner)


def _unescaped(found: re.Match[str]) -> str:
    escape = found[0][1:]
    return chr(int(escape[1:], 16)) if len(escape) > 1 else _ESCAPES.get(escape, escape)
