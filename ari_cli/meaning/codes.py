"""What the codes of a field stand for, by their titles or by its description."""

import re
from functools import lru_cache
from itertools import pairwise

from ari_cli.schema.fields import Field
from ari_cli.values.scalars import to_text

_LONGEST_TEXT = 4000
_CODE = r"[`'\"*]{0,2}(?P<code>-?\d{1,4}|[A-Z][A-Z0-9]{0,2}|(?<=[`'\"])[a-z])[`'\"*]{0,2}"
_START = r"(?<![\w.=/+-])"
_WORDS = r"(?P<meaning>[^\W\d][\w /-]{0,24}?)"
# Each form is tried alone, since a description keeps to one.
_CODE_FIRST = (
    re.compile(rf"{_START}{_CODE}(?: ?(?:=>?|->|:) ?| [-\u2013\u2014] | \| )(?=\s*[`'\"*]*[^\W\d])"),
    re.compile(rf"{_START}{_CODE} (?:for|means|is|if|indicates) (?=[^\W\d])"),
    re.compile(rf"{_START}{_CODE} ?\((?=[^\W\d])"),
    re.compile(r"(?<![\w.=/+-])(?P<code>\d{1,2})-(?=[A-Z])"),
)
_MEANING_FIRST = (
    re.compile(rf"(?:^|[,;:.(\n]|\bor\b|\band\b) *(?:or |and )?{_WORDS} ?= ?{_CODE}(?![\w.]\w)"),
    re.compile(rf"(?:^|[,;:.\n]|\bor\b|\band\b) *(?:or |and )?{_WORDS} ?\({_CODE}\)"),
)
_EXAMPLES = re.compile(r"[Ff]or example:|[Ee]xamples?:")
_END_OF_MEANING = re.compile(r"[,;()|\n<]|\.(?:\s|$)")
_LAST_JOINER = re.compile(r"(?:\s+(?:and|or|to|through))?[\s*`'\"/-]*$")


def explained_codes(field: Field) -> dict[str, str]:
    """Meanings by the text of their codes."""
    if field.enum_titles:
        titled = zip(field.enum, field.enum_titles, strict=False)
        return {text: title for value, title in titled if title and (text := to_text(value)) is not None}
    described = _described(field.description) or _described(field.title)
    if not described or not field.enum:
        return described
    listed = set(map(to_text, field.enum))
    return {code: meaning for code, meaning in described.items() if code in listed}


@lru_cache(maxsize=1 << 14)
def _described(text: str) -> dict[str, str]:
    """The form that explains the most codes. One code alone, such as "0 = no limit", is no table."""
    text = _EXAMPLES.split(text[:_LONGEST_TEXT], maxsplit=1)[0]
    tables = [_after_codes(form, text) for form in _CODE_FIRST]
    for form in _MEANING_FIRST if "=" in text or "(" in text else ():
        tables.append({found["code"]: found["meaning"].strip() for found in form.finditer(text)})
    best = max(tables, key=len)
    return best if len(best) > 1 else {}


def _after_codes(form: re.Pattern[str], text: str) -> dict[str, str]:
    table = {}
    for code, following in pairwise([*form.finditer(text), None]):
        if code is not None:
            rest = text[code.end() : following.start() if following else None].lstrip(" *`'\"")
            table[code["code"]] = _LAST_JOINER.sub("", _END_OF_MEANING.split(rest, maxsplit=1)[0][:200])
    return table
