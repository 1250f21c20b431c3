"""The rows that join parts into a whole, or split a whole into parts. All of them are guesses."""

from collections.abc import Iterable, Sequence

from ari_cli.artifacts.conversions import Conversion, Split
from ari_cli.artifacts.mapping_rows import Computed, Match
from ari_cli.mapping.proposing.moment_rows import joined_moment, split_moment
from ari_cli.mapping.proposing.revision import Proposal
from ari_cli.meaning.parts import Piece, terms_of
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
    return [_computed(whole.field, inputs, formula, note)]


def _joined_name(pieces: Sequence[Piece], name: Field) -> Sequence[Proposal]:
    inputs = {_NAMES[piece.position]: piece.field.path for piece in pieces}
    *given, last = inputs
    formula = f"join({_filled(inputs)}, ' ')"
    if _is_inverted(name):
        given_names = f"join({_filled(given)}, ' ')" if len(given) > 1 else given[0]
        formula = f"join({_filled([last, given_names])}, ', ')"
    return [_computed(name, inputs, formula, "the parts of a name are joined; check their order")]


def _filled(parts: Iterable[str]) -> str:
    """A second line or a part of a name is often an empty text, to which `join` would give a separator."""
    return f"[part for part in [{', '.join(parts)}] if part]"


def splitting_rows(whole: Piece, pieces: Sequence[Piece]) -> Sequence[Proposal]:
    if whole.topic == "moment":
        return split_moment(whole.field, pieces[0].field, pieces[1].field)
    if is_list(whole.field):
        note = "each element is taken for one address line"
        return [_guess(child_path(whole.field.path, p.position), p.field.path, None, note) for p in pieces]
    if whole.topic == "name":
        return _split_name(whole.field, pieces[0].field, pieces[-1].field)
    separator, note = _line_separator(whole.field), "the address is split into lines; check the separator"
    if separator is None:
        return []
    rows = []
    for position, piece in enumerate(pieces):
        split = Split(separator=separator, position=position, rest=piece is pieces[-1])
        rows.append(_guess(whole.field.path, piece.field.path, Conversion(split=split), note))
    return rows


def _split_name(name: Field, first: Field, last: Field) -> Sequence[Proposal]:
    """No rule tells a middle name from the start of a last one."""
    parts, pieces = (first, last), "split(trim(name), limit=1)[{}]"
    note = "the name is split at its first space, which is wrong for some names"
    if _is_inverted(name):
        parts, pieces = (last, first), "trim(split(name, ',', 1)[{}])"
        note = "the name is split at its comma, as in Byron, Ada"
    return [_computed(part, {"name": name.path}, pieces.format(at), note) for at, part in enumerate(parts)]


def _computed(target: Field, inputs: dict[str, str], formula: str, note: str) -> Computed:
    return Computed(target=target.path, inputs=inputs, compute=formula, status="needs-review", note=note)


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
