"""What to write instead of what Python, SQL or JavaScript would allow."""

import ast
import re
from collections.abc import Collection, Iterable
from difflib import get_close_matches

from ari_cli.compute.functions import FUNCTIONS, signature_of

FOR_TEXT_IN_ARITHMETIC = "this sign takes only numbers; write a template as f'{x}', and pad with pad_left()"
_NO_CLOCK = "an expression cannot read the clock or draw lots; use a constant, or uuid5(x)"
_INSTEAD = {
    "strip": "trim(x)",
    "lstrip ltrim": "trim_left(x)",
    "rstrip rtrim": "trim_right(x)",
    "casefold lowercase tolowercase tolower": "lower(x)",
    "uppercase touppercase toupper": "upper(x)",
    "capitalize": "title(x), or upper(x[:1]) + lower(x[1:])",
    "zfill rjust lpad padstart pad": "pad_left(x, 5, '0')",
    "ljust rpad padend": "pad_right(x, 5)",
    "startswith": "starts_with(x, 'a')",
    "endswith": "ends_with(x, 'a')",
    "removeprefix removesuffix sub re_sub regexp_replace": "regex_replace(x, r'^a', '')",
    "match search fullmatch test isdigit isnumeric": "matches(x, r'^[0-9]+$'), or extract(x, r'(a+)')",
    "findall": "extract_all(x, r'[0-9]+')",
    "rsplit partition rpartition": "split(x, ' ')[-1], or extract(x, r'(.*) ')",
    "slice substring substr left right mid": "x[0:3]",
    "contains includes find indexof": "'a' in x",
    "concat": "f'{a}{b}', or join([a, b], '')",
    "join": "join(items, ', ')",
    "format": "f'{x:.2f}'",
    "length size count": "len(x)",
    "text string tostring": "str(x)",
    "decimal parsefloat tonumber": "number(x)",
    "integer parseint trunc": "int(x)",
    "bool boolean": "a comparison, such as x == 'Y'",
    "pow sqrt": "x ** 0.5",
    "avg mean average": "sum(x) / len(x)",
    "coalesce ifnull nvl default": "first(x, 'otherwise')",
    "if iif when": "a if condition else b",
    "set distinct": "unique(x)",
    "sort": "sorted(x)",
    "reversed reverse": "x[::-1]",
    "last": "x[-1]",
    "next": "first([x for x in items if x > 0])",
    "list tuple map filter": "[x for x in items if x > 0]",
    "dict": "{key: value for key, value in pairs}",
    "range index": "enumerate(items, 1), or position() + 1",
    "lookup": "table[x], or get(table, x, 'otherwise')",
    "dumps stringify json": "to_json(x)",
    "loads parse parse_json": "from_json(x)",
    "hash hexdigest": "sha256(x)",
    "minor_units": "currency(x, 'minor_units')",
    "strptime strftime fromisoformat fromtimestamp isoformat datetime parse_date format_date": (
        "date(x, '%d/%m/%Y', 'date')"
    ),
    "year month day": "int(x[:4]) for the year of an ISO date",
    "timedelta": "add_days(x, 30)",
}
_IMPURE = "now", "today", "utcnow", "time", "random", "uuid", "uuid4"
_SPELLINGS = {"true": "True", "false": "False", "null": "None", "none": "None", "nil": "None"}
_SYNTAX_SLIPS = {
    r"&&": "write `and` for &&",
    r"\|\|": "write `or` for ||, or f'{a}{b}' to join texts",
    r"\?\?": "write first(a, b) for a ?? b",
    r"\?.*:|(?i:\bthen\b)|^if\b": "write `a if condition else b`",
    r"\$[.{\[]": "name each field under \"from\", and use that name; a template is f'{name}'",
    r"[=!]==|<>": "write == or !=",
    r"!(?!=)": "write `not` for !",
    r"(?<![=!<>])=(?!=)[^()]*$|^return\b|;": "write one expression, with == to compare",
}
_CONSTRUCTS: dict[type[ast.AST], str] = {
    ast.Lambda: "there is no lambda; write a comprehension, such as [x['a'] for x in items]",
    ast.Set: "there are no sets; write a list, or unique([...])",
    ast.SetComp: "there are no sets; write unique([x for x in items])",
    ast.Starred: "there is no unpacking; add lists with +",
    ast.NamedExpr: "there is no assignment; write [y * y for y in [x + 1]][0]",
    ast.BinOp: "there are no operators on bits; write `and`, `or`, or ** for a power",
    ast.UnaryOp: "there are no operators on bits; write `not`",
}


def usage(name: str) -> str:
    """As in `round(value, [digits])`."""
    words = []
    for parameter in signature_of(name).parameters.values():
        if parameter.kind is parameter.VAR_POSITIONAL:
            words.append("a, b, ...")
        elif parameter.kind is parameter.KEYWORD_ONLY:
            words.append(f"[{parameter.name}=]")
        else:
            words.append(parameter.name if parameter.default is parameter.empty else f"[{parameter.name}]")
    return f"{name}({', '.join(words)})"


def for_syntax(text: str, cause: str) -> str:
    code = re.sub(r"'[^']*'|\"[^\"]*\"", "''", text)
    slips = (advice for pattern, advice in _SYNTAX_SLIPS.items() if re.search(pattern, code))
    return f"{cause.split('. ')[0]}; {next(slips, 'the syntax is that of a Python expression')}"


def for_construct(node: ast.expr) -> str:
    return _CONSTRUCTS.get(type(node), "this is not part of the language")


def for_attribute(name: str, *, is_called: bool) -> str:
    advice = _replacement(name) if is_called or name == "length" else None
    if is_called and advice is None and name in FUNCTIONS:
        advice = f"write {usage(name)}"
    if advice is None and not is_called and not name.startswith("_"):
        advice = f"write x[{name!r}] for a field"
    return f"there are no attributes or methods, such as .{name}" + (f"; {advice}" if advice else "")


def for_function(name: str) -> str:
    advice = _replacement(name) or _closest(name.lower(), [*FUNCTIONS, "position"])
    return f"there is no function {name}; {advice or 'these exist: ' + ', '.join(sorted(FUNCTIONS))}"


def is_misspelled_word(name: str) -> bool:
    return name.lower() in _SPELLINGS or name == "position"


def for_name(name: str, known: Collection[str]) -> str:
    if name.lower() in _SPELLINGS:
        return f"write {_SPELLINGS[name.lower()]} for {name}"
    if name == "position":
        return "write position()"
    advice = _closest(name, known) or f'add it to "from", or quote it as {name!r}'
    return f"{name} is no input; {advice}"


def _replacement(name: str) -> str | None:
    if name.lower() in _IMPURE:
        return _NO_CLOCK
    examples = (example for names, example in _INSTEAD.items() if name.lower() in names.split())
    return next((f"write {example}" for example in examples), None)


def _closest(name: str, known: Iterable[str]) -> str | None:
    close = get_close_matches(name[:100], [other[:100] for other in known], 1, 0.75)
    return f"write {close[0]}, if you mean that" if close else None
