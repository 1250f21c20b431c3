"""Regular expressions, by RE2: one search takes time in proportion to the text, whatever the pattern."""

from collections.abc import Iterator
from functools import lru_cache
from typing import Any

from ari_cli.compute.arguments import as_text
from ari_cli.compute.limits import MOST_PIECES, Deadline, check_length
from ari_cli.support.patterns import lazy_pattern
from ari_cli.values.scalars import Rejection, shown

_MOST_PATTERN_BYTES = 2**21
_MOST_GROUPS = 30
_MOST_WORK = 200_000_000  # characters of the text, times instructions of the pattern
_MATCHES_BEFORE_CLOCK = 2
_REFERENCE = lazy_pattern(r"\\(?:([0-9]{1,2})|g<(\w+)>|(\\))")
_UNESCAPED = lazy_pattern("[\x01-\x08]")  # what '\1' and '\b' become without the r


def matches(text: Any, pattern: Any) -> bool | None:
    compiled = _compiled(as_text(pattern))
    if text is None:
        return None
    # In bytes, RE2's wrapper need not work out where the match is.
    return compiled.search(_searchable(text, compiled).encode()) is not None


def extract(text: Any, pattern: Any, group: Any = None) -> str | None:
    compiled = _compiled(as_text(pattern))
    number = _group_number(compiled, group)
    found = None if text is None else compiled.search(_searchable(text, compiled))
    piece: str | None = None if found is None else found[number]
    return piece


def extract_all(text: Any, pattern: Any, group: Any = None) -> list[str | None] | None:
    compiled = _compiled(as_text(pattern))
    number = _group_number(compiled, group)
    return None if text is None else [found[number] for found in _all_matches(text, compiled)]


def regex_replace(text: Any, pattern: Any, new: Any) -> str | None:
    compiled = _compiled(as_text(pattern))
    template = _template(compiled, as_text(new))
    if text is None:
        return None
    whole = as_text(text)
    pieces: list[str] = []
    end = added = 0
    for found in _all_matches(whole, compiled):
        pieces.append(whole[end : found.start()])
        for part in template:
            pieces.append(part if isinstance(part, str) else found[part] or "")
            added += len(pieces[-1]) + 1
            check_length(added)
        end = found.end()
    return "".join([*pieces, whole[end:]])


@lru_cache(maxsize=128)
def _compiled(pattern: str) -> Any:
    import re2

    _refuse_lost_backslash(pattern)
    options = re2.Options()
    options.log_errors, options.max_mem = False, _MOST_PATTERN_BYTES
    try:
        compiled = re2.compile(pattern, options)
    except re2.error as error:
        cause = error.args[0].decode(errors="replace")
        raise Rejection(
            f"{shown(pattern)} is no pattern ({cause}); RE2 has no lookaround and no backreference"
        ) from None
    if compiled.groups > _MOST_GROUPS:
        raise Rejection(f"the pattern has more than {_MOST_GROUPS} groups; write (?:...) for some")
    return compiled


def _refuse_lost_backslash(text: str) -> None:
    if _UNESCAPED.search(text):
        raise Rejection(f"{shown(text)} has lost a backslash; put r before the quote, as in r'\\1'")


def _searchable(text: Any, compiled: Any) -> str:
    whole = as_text(text)
    if len(whole) * compiled.programsize > _MOST_WORK:
        raise Rejection(f"{len(whole):,} characters are too many for this pattern; simplify it")
    return whole


def _all_matches(text: Any, compiled: Any) -> Iterator[Any]:
    """Each search may read to the end of the text, so all of them together need a deadline."""
    deadline, last_span = Deadline(), None
    for count, found in enumerate(compiled.finditer(_searchable(text, compiled))):
        if count >= MOST_PIECES:
            raise Rejection(f"the pattern has more than {MOST_PIECES:,} matches")
        if count >= _MATCHES_BEFORE_CLOCK:
            deadline.check()
        if found.span() != last_span:  # the wrapper gives an empty match twice
            last_span = found.span()
            yield found


def _group_number(compiled: Any, group: Any) -> int:
    """By default the first group, or else the whole match."""
    if group is None:
        return 1 if compiled.groups else 0
    number = compiled.groupindex.get(group) if type(group) is str else group
    if type(number) is not int or not 0 <= number <= compiled.groups:
        raise Rejection(f"the pattern has no group {shown(group)}")
    return number


def _template(compiled: Any, new: str) -> list[str | int]:
    """Texts and the numbers of groups. The wrapper's own `expand` garbles all but ASCII."""
    _refuse_lost_backslash(new)
    parts: list[str | int] = []
    end = 0
    for reference in _REFERENCE.finditer(new):
        name = reference[1] or reference[2] or ""
        group = int(name) if name.isdecimal() and len(name) <= 2 else name
        parts += [new[end : reference.start()], reference[3] or _group_number(compiled, group)]
        end = reference.end()
    return [*parts, new[end:]]
