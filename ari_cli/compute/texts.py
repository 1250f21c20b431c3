"""Functions on text. Each looks at its settings first, so that a call with None checks them."""

import re
from collections.abc import Callable
from functools import lru_cache
from typing import Any

from ari_cli.compute.arguments import as_count, as_integer, as_text
from ari_cli.compute.limits import WIDEST_PADDING, check_length
from ari_cli.compute.numbers import as_decimal, rounded
from ari_cli.support.patterns import lazy_pattern
from ari_cli.values.scalars import Rejection, shown

_MOST_TRIMMED = 100  # each end of the text is compared with each of the characters
_SPEC = lazy_pattern(
    r"(?P<align>.?[<>^])?(?P<sign>[-+ ])?(?P<zero>0)?(?:[1-9][0-9]{0,2})?(?P<groups>,)?"
    r"(?:\.(?P<digits>[0-9]{1,2}))?(?P<kind>[dfs%])?",
    re.DOTALL,
)


def text_of(value: Any) -> str | None:
    return None if value is None else as_text(value)


def lower(text: Any) -> str | None:
    return None if text is None else as_text(text).lower()


def upper(text: Any) -> str | None:
    return None if text is None else as_text(text).upper()


def title(text: Any) -> str | None:
    return None if text is None else as_text(text).title()


def _trimmer(strip: Callable[[str, str | None], str]) -> Callable[..., str | None]:
    def trimmed(text: Any, characters: Any = None) -> str | None:
        if characters is not None and len(characters := as_text(characters)) > _MOST_TRIMMED:
            raise Rejection(f"at most {_MOST_TRIMMED} different characters can be trimmed")
        return None if text is None else strip(as_text(text), characters)

    return trimmed


trim, trim_left, trim_right = map(_trimmer, (str.strip, str.lstrip, str.rstrip))


def _padder(justify: Callable[[str, int, str], str]) -> Callable[..., str | None]:
    def padded(text: Any, width: Any, fill: Any = " ") -> str | None:
        width, fill = as_count(width, WIDEST_PADDING), as_text(fill)
        if len(fill) != 1:
            raise Rejection(f"the fill is one character, not {shown(fill)}")
        return None if text is None else justify(as_text(text), width, fill)

    return padded


pad_left, pad_right = map(_padder, (str.rjust, str.ljust))


def starts_with(text: Any, start: Any) -> bool | None:
    return None if text is None else as_text(text).startswith(as_text(start))


def ends_with(text: Any, end: Any) -> bool | None:
    return None if text is None else as_text(text).endswith(as_text(end))


def replace(text: Any, old: Any, new: Any) -> str | None:
    if text is None:
        return None
    whole, old, new = as_text(text), as_text(old), as_text(new)
    if len(new) > len(old):
        check_length(len(whole) + whole.count(old) * (len(new) - len(old)))
    return whole.replace(old, new)


def formatted(value: Any, spec: Any) -> str | None:
    """As Python's `format`, but that half is rounded up."""
    spec = as_text(spec)
    kind, digits = _parsed_spec(spec)
    if value is None:
        return None
    if kind == "s" or (kind is None and type(value) in (str, bool)):
        return format(as_text(value), spec)
    if kind == "d":
        return format(as_integer(as_decimal(value)), spec)
    if digits is not None:
        value = rounded(value, digits + 2 if kind == "%" else digits)
    # A plain spec would let a small or a large decimal keep an exponent.
    return format(as_decimal(value), spec if kind in ("f", "%") else spec + "f")


@lru_cache(maxsize=256)
def _parsed_spec(spec: str) -> tuple[str | None, int | None]:
    """The letter of the format, "n" if it has none but is for numbers, and its digits."""
    parts = _SPEC.fullmatch(spec)
    if parts is not None:
        kind, digits = parts["kind"], parts["digits"]
        is_for_numbers = any(parts.group("sign", "zero", "groups"))
        clashes = (
            digits and kind not in ("f", "%"),
            kind == "s" and is_for_numbers,
            parts["align"] and parts["zero"],
        )
        if not any(clashes):
            return kind or ("n" if is_for_numbers else None), int(digits) if digits else None
    raise Rejection(f"{shown(spec)} is no format; write one like .2f, ,.2f, 05d, .1% or >8, up to 999 wide")
