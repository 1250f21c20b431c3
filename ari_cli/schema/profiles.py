"""What a sample shows of a field's values. It holds no value, so artifacts may carry it."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

from ari_cli.support.deferred import Deferred
from ari_cli.values.scalars import json_type
from ari_cli.values.spellings import Spelling
from ari_cli.values.text_kinds import kind_of


class ValueProfile(Deferred, frozen=True, extra="forbid"):
    """For a list, it describes the items. A count of 0 means that the counts were not recorded."""

    count: int = 0  # with the nulls
    nulls: int = 0  # also the empty cells of a table
    distinct: int = 0  # without null
    kinds: tuple[str, ...] = ()  # of the field's `samples`: what each is or, if it is text, what it spells
    date_formats: tuple[str, ...] = ()  # those that most of its sampled values have
    other_date_formats: tuple[str, ...] = ()  # those of the rest
    spelling: Spelling | None = None  # of a table's column of numbers
    separator: str | None = None  # where its texts look like lists


def profile_of(occurrences: Counter[Any], samples: Sequence[Any], spelling: Spelling | None) -> ValueProfile:
    kinds = {kind_of(value) if isinstance(value, str) else json_type(value) for value in samples}
    return ValueProfile(
        count=occurrences.total(),
        nulls=occurrences[None],
        distinct=len(occurrences) - 1 if None in occurrences else len(occurrences),
        kinds=tuple(sorted(kinds)),
        spelling=spelling,
        separator=_list_separator([value for value in samples if type(value) is str]),
    )


def _list_separator(texts: list[str]) -> str | None:
    joined = "\0".join(texts)
    for mark in "|;\n,":
        if count := joined.count(mark):
            return f"{mark} " if joined.count(f"{mark} ") == count else mark
    return None
