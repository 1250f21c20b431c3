"""Which database a script is for. That decides how text is quoted, and what a few type names mean."""

import re
from enum import Enum, auto
from itertools import islice


class Dialect(Enum):
    STANDARD = auto()  # nothing tells
    BIGQUERY = auto()
    POSTGRES = auto()
    SQL_SERVER = auto()
    SQLITE = auto()
    ORACLE = auto()
    MYSQL = auto()


# The dialect that shows the most of its marks wins, and in a tie the first.
_MARKS = {
    Dialect.BIGQUERY: (
        r"\b(?:int64|float64|bignumeric)\b",
        r"\b(?:array|struct)\s*<",
        r"\boptions\s*\(\s*\w+\s*=",
        r"`[\w-]+\.\w+(?:\.\w+)?`",
    ),
    Dialect.POSTGRES: (
        r"-- postgresql database",
        r"['\w)]::[a-z]",
        r"\w (?:big|small)?serial\b",
        r"\w (?:bytea|jsonb|timestamptz|tsvector|citext)\b",
        r"\bwithout time zone|\bcharacter varying",
        r"\bpublic\"?\.|\bowner to\b",
        r"\w\[\]",
        r"\bplpgsql\b|\bdo \$",
    ),
    Dialect.SQL_SERVER: (
        r"^\s*go\s*$",
        r"\bdbo\]?\.",
        r"\b(?:non)?clustered\b",
        r"\b(?:datetime2|datetimeoffset|uniqueidentifier|smalldatetime|ntext|rowversion)\b",
        r"\(max\)",
        r"\bgetdate\(|(?<!as )\bidentity\s*\(",
    ),
    Dialect.SQLITE: (
        r"\bautoincrement\b",
        r"\bsqlite_\w+|\bwithout rowid\b|\)\s*strict\b",
        r"^pragma ",
        r"\bdatetime\('now'|\bcollate nocase\b",
    ),
    Dialect.ORACLE: (
        r"\bn?varchar2\b",
        r"[\w\"]\s+number\s*(?:\(|,|not\b|default\b)",
        r"\bsys(?:date|timestamp)\b",
        r"\bpctfree\b|\bnull enable\b",
    ),
    Dialect.MYSQL: (
        r"-- (?:mysql|mariadb|phpmyadmin)",
        r"/\*m?!\d",
        r"\bengine\s*=",
        r"\bauto_increment\b",
        r"\bunsigned\b",
        r"\b(?:tiny|medium|long)(?:text|blob)\b|\b(?:tiny|big)?int\(\d|(?<!as )\benum\s*\(",
        r"\bcomment\s*=?\s*'",
        r"`\w+`",
    ),
}
_TABLE = re.compile(r"(?:CREATE|create|Create)\s[\w\s]{0,30}?(?i:table)\b[^;]{0,3000}")
_REMARK = re.compile(r"--.*|/\*(?s:.*?)\*/")
_MOST_TABLES = 50
_HEAD = 1500  # characters, in which a tool names itself


def dialect_of(script: str) -> Dialect:
    """By the head of the script and its first tables, since rows of data can hold any words."""
    tables = (_REMARK.sub("", found[0]) for found in islice(_TABLE.finditer(script), _MOST_TABLES))
    shown = "\n".join([script[:_HEAD], *tables]).lower()
    counts = {
        dialect: sum(re.search(mark, shown, re.MULTILINE) is not None for mark in marks)
        for dialect, marks in _MARKS.items()
    }
    likeliest = max(counts, key=lambda dialect: counts[dialect])
    return likeliest if counts[likeliest] else Dialect.STANDARD
