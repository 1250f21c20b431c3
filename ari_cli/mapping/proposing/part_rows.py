"""The rows that join parts into a whole, or split a whole into parts. All of them are guesses."""

from collections.abc import Iterable, Sequence

from ari_cli.artifacts.conversions import Conversion, Join, Split
from ari_cli.artifacts.mapping_rows import Computed, Match
from ari_cli.mapping.proposing.moment_rows import joined_moment, split_moment
from ari_cli.mapping.proposing.revision import Proposal
from ari_cli.meaning.parts import MIDDLE_NAME, Piece, terms_of
from ari_cli.schema.fields import Field, is_list
from ari_cli.schema.paths import child_path

_NAMES = "first_name", "middle_name", "last_name"


def joining_rows(pieces: Sequence[Piece], whole: Piece) -> Sequence[Proposal]:
    if whole.topic == "moment":
        return joined_moment(pieces[0].field, pieces[1].field, whole.field)
    if whole.topic == "name":
        return _joined_name(pieces, whole.field)
    inputs = {f"line{piece.position + 1}": piece.field.path for piece in pieces}
    formula, note = _filled(inputs), "each address line becomes an element"
    if not is_list(whole.field):
        formula = f"join({formula}, {_line_separator(whole.field) or ', '!r})"
        note = "the address lines are joined; check the separator"
    return [
        Computed(target=whole.field.path, inputs=inputs, compute=formula, status="needs-review", note=note)
    ]


def _joined_name(pieces: Sequence[Piece], name: Field) -> Sequence[Proposal]:
    note, is_inverted = "the parts of a name are joined; check their order", _is_inverted(name)
    if len(pieces) == 2 and not any("" in piece.field.samples for piece in pieces):
        separator = ", " if is_inverted else " "
        rows = []
        for position, piece in enumerate(reversed(pieces) if is_inverted else pieces):
            join = Join(separator=separator, position=position)
            convert = Conversion(omit_null="null" in piece.field.types, join=join)
            rows.append(_guess(piece.field.path, name.path, convert, note))
        return rows
    inputs = {_NAMES[piece.position]: piece.field.path for piece in pieces}
    *given, last = inputs
    formula = f"join({_filled(inputs)}, ' ')"
    if is_inverted:
        given_names = f"join({_filled(given)}, ' ')"
        formula = f"join({_filled([last, given_names])}, ', ')"
    return [Computed(target=name.path, inputs=inputs, compute=formula, status="needs-review", note=note)]


def _filled(parts: Iterable[str]) -> str:
    """A second line or a middle name is often an empty text, to which `join` would give a separator."""
    return f"[part for part in [{', '.join(parts)}] if part]"


def splitting_rows(whole: Piece, pieces: Sequence[Piece]) -> Sequence[Proposal]:
    if whole.topic == "moment":
        return split_moment(whole.field, pieces[0].field, pieces[1].field)
    if is_list(whole.field):
        note = "each element is taken for one address line"
        return [_guess(child_path(whole.field.path, p.position), p.field.path, None, note) for p in pieces]
    separator: str | None
    if whole.topic == "street":
        separator, note = _line_separator(whole.field), "the address is split into lines; check the separator"
    else:
        # No rule tells a middle name from the start of a last one.
        pieces = [piece for piece in pieces if piece.position != MIDDLE_NAME]
        separator, note = " ", "the name is split at its first space, which is wrong for some names"
        if _is_inverted(whole.field):
            pieces, separator, note = pieces[::-1], ", ", "the name is split at its comma, as in Byron, Ada"
    if separator is None:
        return []
    rows = []
    for position, piece in enumerate(pieces):
        split = Split(separator=separator, position=position, rest=piece is pieces[-1])
        rows.append(_guess(whole.field.path, piece.field.path, Conversion(split=split), note))
    return rows


def _guess(source: str, target: str, convert: Conversion | None, note: str) -> Match:
    return Match(source=source, target=target, status="needs-review", convert=convert, note=note)


def _texts(field: Field) -> list[str]:
    return [value for value in field.samples or field.examples if isinstance(value, str) and value]


def _is_inverted(name: Field) -> bool:
    """Whether most of its values are like "Byron, Ada"."""
    texts = _texts(name)
    return 2 * sum(", " in text for text in texts) > len(texts)


def _line_separator(address: Field) -> str | None:
    """None if it seems to hold one line, by its samples or as a mere `street`."""
    texts = _texts(address)
    for separator in ("\r\n", "\n", ", "):
        if any(separator in text for text in texts):
            return separator
    if any(
        words in address.description.lower() for words in ("newline", "new line", "line break", "multi-line")
    ):
        return "\n"
    return None if address.samples or terms_of(address.name).isdisjoint(("address", "line")) else ", "
