"""Deciding how each column of a table spells its numbers, from all its sampled cells."""

from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from typing import NamedTuple

from ari_cli.records.protocol import ReadOptions
from ari_cli.support.errors import AriError
from ari_cli.values.cells import NULL_MARKERS, ROUNDED, ExactCell
from ari_cli.values.spellings import MARKS, Mark, SpelledNumber, Spelling, spelled_number


class ColumnNumbers(NamedTuple):
    spelling: Spelling
    is_shown: bool  # its decimal mark is no mere custom: cells show it, or the user said so
    is_ambiguous: bool  # some cells are one number with a decimal point, and another with a comma
    is_mostly_numbers: bool


def decimal_option(text: str | None) -> Mark | None:
    if text is None:
        return None
    for mark, word in zip(MARKS, ("point", "comma"), strict=True):
        if text.strip().lower() in (mark, word):
            return mark
    raise AriError(f"--decimal {text!r} is no decimal mark; give ',' or '.'")


def filled_cells(cells: Sequence[str], nulls: Collection[str]) -> list[str]:
    """Without the spaces around them."""
    markers = {*NULL_MARKERS, *nulls}
    exact = [cell for cell in cells if type(cell) is ExactCell and cell.strip()]
    bare = [cell.strip() for cell in cells if type(cell) is not ExactCell]
    return exact + [cell for cell in bare if cell and cell not in markers]


def column_numbers(
    columns: Mapping[str, Sequence[str]], delimiter: str | None, options: ReadOptions
) -> dict[str, ColumnNumbers]:
    chosen = decimal_option(options.decimal)
    tallies = {name: _Tally(filled_cells(cells, options.nulls)) for name, cells in columns.items()}
    elsewhere = {tally.shown_mark for tally in tallies.values() if tally.is_mostly_numbers} - {None}
    shared = next(iter(elsewhere)) if len(elsewhere) == 1 else None
    if shared == "." and delimiter == ";":  # such a file has points in its coordinates and versions anyway
        shared = None
    found = {}
    for name, tally in tallies.items():
        shown = chosen or tally.shown_mark
        if shown is None and not tally.votes:
            shown = shared
        is_contested = bool(tally.votes) or "," in elsewhere
        is_customary = delimiter == "," and not is_contested and not tally.seems_grouped_by_points
        mark = shown or ("." if is_customary else None)
        has_marks = bool(tally.votes) or tally.is_ambiguous
        spelling = Spelling(decimal=mark if has_marks or chosen else None, symbol=tally.symbol)
        is_shown = shown is not None and spelling.decimal is not None
        found[name] = ColumnNumbers(spelling, is_shown, mark is None and has_marks, tally.is_mostly_numbers)
    return found


class _Tally:
    def __init__(self, cells: list[str]) -> None:
        counts = Counter(cells)
        exact = {cell for cell in cells if type(cell) is ExactCell}
        self.numbers: dict[str, SpelledNumber] = {}
        self.votes: Counter[Mark] = Counter()
        symbols: Counter[str] = Counter()
        for cell, count in counts.items():
            if (number := spelled_number(cell)) is None:
                continue
            if number.symbol:
                symbols[number.symbol] += count
            if cell in exact:  # a workbook's own number says nothing of the text beside it
                number = SpelledNumber({".": 0, ",": 0}, number.symbol)
            self.numbers[cell] = number
            if number.shown_mark and not ROUNDED.fullmatch(cell):
                self.votes[number.shown_mark] += count
        count_of_numbers = sum(counts[cell] for cell in self.numbers)
        self.is_mostly_numbers: bool = 2 * count_of_numbers > len(cells)
        self.is_ambiguous = any(number.is_ambiguous for number in self.numbers.values())
        self.symbol = symbols.most_common(1)[0][0] if symbols else None

    @property
    def shown_mark(self) -> Mark | None:
        """That of most cells. The others then reject their records."""
        points, commas = self.votes["."], self.votes[","]
        if points == commas:
            return None
        return "." if points > commas else ","

    @property
    def seems_grouped_by_points(self) -> bool:
        """As in 500 and 2.000: whoever keeps the zeros of 2.000 as a fraction would write 500.000."""
        others = [number.only_value for number in self.numbers.values() if not number.is_ambiguous]
        keeps_zeros = any("." in cell and cell.endswith("0") for cell in self.numbers)
        return keeps_zeros and any(others) and all(-1000 < number < 1000 for number in others)
