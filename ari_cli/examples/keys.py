"""Which record became which: by a key that the two files share, or else by position."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from typing import Any, NamedTuple

from ari_cli.examples.comparing import LeafPlace, leaves
from ari_cli.schema.paths import format_path
from ari_cli.values.scalars import to_text

_SEARCHED = 200  # records of the smaller file, in which a key is looked for
_COMPARED = 50  # pairs, by which two ways of pairing are judged
_MOST_KEYS = 5
_CLEARLY_MORE = 1.2

_Fold = Callable[[str], str]


class Pairing(NamedTuple):
    positions: list[tuple[int, int]]  # before and after, in the order of the records after
    key: tuple[str, str] | None = None  # its path on either side


def _plain(text: str) -> str:
    return text.strip().casefold()


def _number_in(text: str) -> str:
    """So that 17 finds C-0017."""
    found = re.fullmatch(r"\D*0*(\d+)", text)
    return found[1] if found else ""


def pairing(before: Sequence[Any], after: Sequence[Any]) -> Pairing | None:
    """None if the files differ in size, and share no key."""
    by_position = Pairing([(at, at) for at in range(len(after))]) if len(before) == len(after) else None
    # If no other order of a few records gives them as much in common, the search is needless.
    if by_position and _is_plainly_in_order(before, after):
        return by_position
    keyed = [(_shared_values(found, before, after), found) for found in _keyed(before, after)]
    shared, best = max(keyed, key=lambda each: each[0], default=(0.0, None))
    if best is None or (by_position and shared <= _CLEARLY_MORE * _shared_values(by_position, before, after)):
        return by_position
    return best


def _is_plainly_in_order(before: Sequence[Any], after: Sequence[Any]) -> bool:
    """Whether each record has more in common with its counterpart than with the one after that."""
    for at in range(0, len(after), 1 + len(after) // _SEARCHED):
        texts, following = _texts(after[at]), before[(at + 1) % len(before)]
        if len(texts & _texts(before[at])) <= 1 + _CLEARLY_MORE * len(texts & _texts(following)):
            return False
    return True


def _keyed(before: Sequence[Any], after: Sequence[Any]) -> Iterator[Pairing]:
    fewer = min(len(before), len(after))
    for fold in _plain, _number_in:
        sources, targets = _unique_columns(before, fold), _unique_columns(after, fold)
        is_after_smaller = len(after) <= len(before)
        common = _common(targets, sources) if is_after_smaller else _common(sources, targets)
        for places, _ in common.most_common(_MOST_KEYS):
            target, source = places if is_after_smaller else reversed(places)
            known = sources[source]
            positions = [(known[key], at) for key, at in targets[target].items() if key in known]
            if 2 * len(positions) > fewer:
                yield Pairing(positions, (format_path(source), format_path(target)))


def _unique_columns(records: Sequence[Any], fold: _Fold) -> dict[LeafPlace, dict[str, int]]:
    """For each place at which no value comes twice, the position of each value's record."""
    columns: dict[LeafPlace, dict[str, int]] = defaultdict(dict)
    repeated: set[LeafPlace] = set()
    for position, record in enumerate(records):
        for place, value in leaves(record):
            if place in repeated or type(value) is bool:
                continue
            if (key := fold(to_text(value) or "")) and columns[place].setdefault(key, position) != position:
                repeated.add(place)
    return {place: found for place, found in columns.items() if place not in repeated}


def _common(
    smaller: dict[LeafPlace, dict[str, int]], larger: dict[LeafPlace, dict[str, int]]
) -> Counter[tuple[LeafPlace, LeafPlace]]:
    """How many values each two columns share."""
    places_of = defaultdict(list)
    for place, keys in smaller.items():
        for key in list(keys)[:_SEARCHED]:
            places_of[key].append(place)
    return Counter(
        (own, other) for other, keys in larger.items() for key in keys for own in places_of.get(key, ())[:20]
    )


def _shared_values(found: Pairing, before: Sequence[Any], after: Sequence[Any]) -> float:
    """How many different values the pairs have in common, as estimated from some of them."""
    compared = found.positions[:: 1 + len(found.positions) // _COMPARED]
    common = [_texts(before[one]) & _texts(after[other]) for one, other in compared]
    return len(set().union(*common)) * len(found.positions) / len(compared)


def _texts(record: Any) -> set[str]:
    """Its words and numbers, which outlast most conversions."""
    text = " ".join(to_text(value) or "" for _, value in leaves(record))
    return {word.lstrip("0") for word in re.findall(r"\d+|[^\W\d_]+", text.casefold())}
