"""What the codes of a field stand for, by their titles or by its description."""

import re
from functools import lru_cache

from ari_cli.meaning.date_formats import without_formats
from ari_cli.schema.fields import Field
from ari_cli.support.patterns import lazy_pattern
from ari_cli.values.scalars import to_text

_LONGEST_TEXT, _LONGEST_MEANING = 4000, 200
_CODE = r"[`'\"*]{0,2}(?P<code>-?\d{1,4}|[A-Z][A-Z0-9]{0,2}|(?<=[`'\"])[a-z])[`'\"*]{0,2}"
_START = r"(?<![\w.=/+-])"
_WORDS = r"(?P<meaning>[^\W\d][\w /-]{0,24}?)"
_SPAN = r"\d+(?:-\d|\+| [a-z])"  # a meaning that starts with a digit: 18-24, 65+ or 30 days
# Each form is tried alone, since a description keeps to one.
_CODE_FIRST = (
    lazy_pattern(rf"{_START}{_CODE}(?: ?(?:=>?|->|:) ?| [-\u2013\u2014] | \| )(?=\s*[`'\"*]*[^\W\d])"),
    lazy_pattern(rf"{_START}{_CODE} ?= ?(?=[^\W\d]|{_SPAN})"),
    lazy_pattern(rf"{_START}{_CODE} (?:for|means|is|if|indicates) (?=[^\W\d])"),
    lazy_pattern(rf"{_START}{_CODE} ?\((?=[^\W\d])"),
    lazy_pattern(r"(?<![\w.=/+-])(?P<code>\d{1,2})-(?=[A-Z])"),
)
_MEANING_FIRST = (
    lazy_pattern(rf"(?:^|[,;:.(\n]|\bor\b|\band\b) *(?:or |and )?{_WORDS} ?= ?{_CODE}(?![\w.]\w)"),
    lazy_pattern(rf"(?:^|[,;:.\n]|\bor\b|\band\b) *(?:or |and )?{_WORDS} ?\({_CODE}\)"),
)
_EXAMPLES = lazy_pattern(r"[Ff]or example:|[Ee]xamples?:")
_END_OF_MEANING = lazy_pattern(r"[,;()|\n<]|\.(?:\s|$)")
_END_OF_ENTRY = lazy_pattern(r"[;|\n]|\.(?:\s|$)")
_LAST_JOINER = lazy_pattern(r"(?:\s+(?:and|or|to|through))?[\s*`'\",/-]*$")


def explained_codes(field: Field) -> dict[str, str]:
    """Meanings by the text of their codes."""
    if field.enum_titles:
        titled = zip(field.enum, field.enum_titles, strict=False)
        return {text: title for value, title in titled if title and (text := to_text(value)) is not None}
    # One code alone, such as "0 = no limit", is no table.
    tables = described_codes(field.description), described_codes(field.title)
    described = next((table for table in tables if len(table) > 1), {})
    if not described or not field.enum:
        return described
    listed = set(map(to_text, field.enum))
    return {code: meaning for code, meaning in described.items() if code in listed}


@lru_cache(maxsize=1 << 14)
def described_codes(text: str) -> dict[str, str]:
    """By the form that explains the most."""
    if not text:
        return {}
    text = _EXAMPLES.split(without_formats(text[:_LONGEST_TEXT]), maxsplit=1)[0]
    tables = [_after_codes(form, text) for form in _CODE_FIRST]
    if "=" in text or "(" in text:
        for form in _MEANING_FIRST:
            tables.append({found["code"]: found["meaning"].strip() for found in form.finditer(text)})
    return max(tables, key=len)


def _after_codes(form: re.Pattern[str], text: str) -> dict[str, str]:
    """The meanings end at a comma or a bracket, unless they only differ after that."""
    _, *pieces = form.split(text)  # each code, then the text up to the next one
    entries = dict(zip(pieces[::2], pieces[1::2], strict=True))
    brief = {code: _up_to(_END_OF_MEANING, entry) for code, entry in entries.items()}
    if len(set(brief.values())) == len(brief):
        return brief
    return {code: _up_to(_END_OF_ENTRY, entry) for code, entry in entries.items()}


def _up_to(end: re.Pattern[str], entry: str) -> str:
    meaning = end.split(entry.lstrip(" *`'\"")[:_LONGEST_MEANING], maxsplit=1)[0]
    return _LAST_JOINER.sub("", meaning)
