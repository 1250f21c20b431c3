"""Forms of text that a description asks for, as in "E.164" or "two-letter", and that no keyword enforces."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from ari_cli.schema.fields import Field


class _Form(NamedTuple):
    name: str
    cited_as: str  # a pattern for the description
    values: str  # a pattern, loose enough for all that the standard allows


_STANDARDS = (
    _Form(
        "ISO 8601",
        r"iso[- ]?8601|rfc[- ]?3339",
        r"-?P[-\d.,:A-Z]+|\d{4}([-\dWT][-\dTWZ:.,+/P]*)?|\d\d:[-\d:.,+Z]+",
    ),
    _Form("E.164", r"\be\.?164\b", r"\+?[1-9]\d{1,14}"),
    _Form("ISO 3166", r"iso[- ]?3166(?!-2|.*numeric)", r"(?i)[a-z]{2,3}"),
    _Form("ISO 4217", r"iso[- ]?4217", r"(?i)[a-z]{3}|\d{3}"),
    _Form("ISO 639", r"iso[- ]?639", r"(?i)[a-z]{2,3}([-_][a-z\d]{1,8})*"),
    _Form("BCP 47", r"bcp[- ]?47|rfc[- ]?5646", r"(?i)[a-z]{2,3}(-[a-z\d]{1,8})*"),
    _Form(
        "an IANA time zone",
        r"(iana|olson|tz database).{0,12}time ?zone",
        r"[A-Za-z_]+(/[-+\w]+)+|[A-Z][-+A-Z\d]+",
    ),
)
_COUNTS = {"two": 2, "three": 3, "four": 4, "five": 5, "six": 6}
# Only at the start, since "the last 4 digits" or "followed by a two-letter code" is about a part.
_COUNTED = r"(?:the |an? )?(two|three|four|five|six|[2-9])-(letter|digit)\b"


def unlike_the_cited_form(texts: Sequence[str], target: Field) -> str | None:
    form = _form_in(target.description.lower()) if texts else None
    if form is None:
        return None
    misfits = sum(not re.fullmatch(form.values, text) for text in texts)
    if not misfits:
        return None
    return (
        f"the target's description asks for {form.name}, which {misfits} of {len(texts)} sample values "
        "are not; give the row a conversion or an expression"
    )


def _form_in(description: str) -> _Form | None:
    """A description that cites several standards is about a value that is made of them."""
    if cited := [form for form in _STANDARDS if re.search(form.cited_as, description)]:
        return cited[0] if len(cited) == 1 else None
    if counted := re.match(_COUNTED, description):
        word, unit = counted.groups()
        count, character = _COUNTS.get(word) or int(word), r"\d" if unit == "digit" else "[A-Za-z]"
        return _Form(f"{count} {unit}s", _COUNTED, f"{character}{{{count}}}")
    return None
