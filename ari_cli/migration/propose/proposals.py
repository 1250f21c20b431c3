"""Put conversions on the rows that the solver proposes, where a person can see and edit them."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from typing import Any

from ari_cli.artifacts.common import PathPair
from ari_cli.artifacts.conversions import CodeCrosswalk
from ari_cli.artifacts.mapping import Mapping
from ari_cli.artifacts.mapping_rows import MappingRow, Match, Rejected, Same, StatusRow
from ari_cli.language.words import split_words
from ari_cli.migration.plan.draft import Draft, Trust
from ari_cli.migration.propose.structure import StructureDoubts
from ari_cli.migration.propose.trial import SampleTrial
from ari_cli.migration.suggest.code_tables import Similarity
from ari_cli.migration.suggest.containers import suggest_by_containers
from ari_cli.migration.suggest.conversions import suggest
from ari_cli.migration.suggest.suggestion import doubted
from ari_cli.schema.fields import Field
from ari_cli.schema.tree import FieldTree


def propose_conversions(
    mapping: Mapping,
    sources: FieldTree,
    targets: FieldTree,
    *,
    similarity: Similarity | None = None,
    codes: Sequence[CodeCrosswalk] = (),
    pins: Collection[PathPair] = (),
    settled: Collection[tuple[str | None, str | None]] = (),
    trial: SampleTrial | None = None,
) -> Mapping:
    """A row that is a guess, fails on the samples or would be refused needs review, and its note says why.

    A conversion that is already on a row stays. So does a row that is accepted or `settled`, except that the
    hints' `pins` get what their `codes` say, and a new pin gets the conversion that is no guess.
    """
    rows = list(mapping.rows)
    open_rows: dict[int, StatusRow] = {}
    for index, row in enumerate(rows):
        if not isinstance(row, Match):
            continue
        if (row.source, row.target) in pins and (row.source, row.target) not in settled:
            rows[index] = _pinned(row, sources, targets, similarity, codes)
        elif row.status == "accepted" or (row.source, row.target) not in settled:
            rows[index] = converted = _with_conversion(row, sources, targets, similarity, codes, pins)
            if row.status != "accepted" and not (row.convert and row.convert.pick):
                open_rows[index] = converted
    structure = StructureDoubts([row for row in rows if isinstance(row, Match)], sources, targets)
    for index, row in open_rows.items():
        source, target = sources.get(row.source), targets.get(row.target)
        if source and target and (doubt := structure.about(source, target)):
            rows[index] = doubted(row, doubt)
    mapping = replace(mapping, rows=tuple(rows))
    return _with_problems_marked(trial.judged(mapping, settled) if trial else mapping, sources, targets)


def _with_conversion(
    row: Match,
    sources: FieldTree,
    targets: FieldTree,
    similarity: Similarity | None,
    codes: Sequence[CodeCrosswalk],
    pins: Collection[PathPair],
) -> StatusRow:
    if row.convert is not None:
        return row
    source, target = sources.get(row.source), targets.get(row.target)
    if source is None or target is None or targets.children(target.path):
        return row
    hinted = hinted_codes(codes, source, target, sources, targets)
    if row.status == "accepted":
        if hinted and (row.source, row.target) in pins:
            conversion = suggest(source, target, guess=False, hinted=hinted).conversion
            return row.model_copy(update={"convert": conversion})
        return row
    found = suggest(source, target, guess=True, hinted=hinted, similarity=similarity)
    if found.conversion is None or not found.conversion.says_what_values_mean:
        parents = next(sources.ancestors(source.path), None), next(targets.ancestors(target.path), None)
        found = suggest_by_containers(source, target, *parents) or found
    is_scaled = found.conversion is not None and found.conversion.scale is not None
    if is_scaled and (_has_max_beside(source, sources) or _has_max_beside(target, targets)):
        return doubted(row, '"min" seems to be a minimum; if it means minutes, give the row a "scale"')
    if found.conversion:
        row = row.model_copy(update={"convert": found.conversion})
    return doubted(row, found.doubt) if found.doubt else row


def _pinned(
    pin: Match,
    sources: FieldTree,
    targets: FieldTree,
    similarity: Similarity | None,
    codes: Sequence[CodeCrosswalk],
) -> StatusRow:
    """Nobody reviews a pin, so a guess stays off its row. The note spells that out instead."""
    source, target = sources.get(pin.source), targets.get(pin.target)
    if pin.convert is not None or source is None or target is None or targets.children(target.path):
        return pin
    hinted = hinted_codes(codes, source, target, sources, targets)
    found = suggest(source, target, guess=False, hinted=hinted)
    open_row = pin.model_copy(update={"status": "confident", "note": None})
    proposed = _with_conversion(open_row, sources, targets, similarity, codes, ())
    guess = proposed.convert if isinstance(proposed, Match) else None
    certain = found.conversion if hinted or (guess and not found.is_guess) else None
    notes = [pin.note, proposed.note]
    if guess and guess != certain:
        notes.append(f'ari guesses "convert":{guess.as_written()}')
    return pin.model_copy(update={"convert": certain, "note": "; ".join(filter(None, notes))})


def _has_max_beside(field: Field, fields: FieldTree) -> bool:
    """As `delay_min` has `delay_max`."""
    words = split_words(field.name)
    if words[-1:] != ("min",):
        return False
    return any(split_words(sibling.name) == (*words[:-1], "max") for sibling in fields.children(field.parent))


def _with_problems_marked(mapping: Mapping, sources: FieldTree, targets: FieldTree) -> Mapping:
    """Each proposal that `apply` would refuse needs review."""
    mapping = _marked(mapping, sources, targets, "all")
    # The confident rows must also stand alone, though a doubtful row may have told how their lists line up.
    # Marking one of them can leave another without its list, so this repeats until nothing changes.
    rows = list(mapping.rows)
    in_lists = [index for index, row in enumerate(rows) if _touches_a_collection(row, sources, targets)]
    part = Mapping(mapping.header, tuple(rows[index] for index in in_lists))
    while any(row.status == "needs-review" for row in part.matches):
        before, part = part, _marked(part, sources, targets, "confident")
        if part.rows == before.rows:
            break
    for index, row in zip(in_lists, part.rows, strict=True):
        rows[index] = row
    return replace(mapping, rows=tuple(rows))


def _touches_a_collection(row: MappingRow, sources: FieldTree, targets: FieldTree) -> bool:
    """Whether one of its fields lies in a list or a map, or may be one. A `same` row lines lists up too."""
    if not isinstance(row, Match):
        return isinstance(row, Same)
    is_container = sources.children(row.source) or targets.children(row.target)
    return bool(is_container) or "*" in row.source or "*" in row.target


def _marked(mapping: Mapping, sources: FieldTree, targets: FieldTree, trust: Trust) -> Mapping:
    rows = list(mapping.rows)
    for problem in Draft(mapping, sources, targets, trust=trust).problems:
        if problem.row is None or (problem.rule == "required-unfilled" and trust != "all"):
            continue
        row = rows[problem.row]
        if not isinstance(row, Rejected) and row.status != "accepted":
            rows[problem.row] = doubted(row, problem.advice)
    return replace(mapping, rows=tuple(rows))


def hinted_codes(
    codes: Sequence[CodeCrosswalk], source: Field, target: Field, sources: FieldTree, targets: FieldTree
) -> dict[str, Any]:
    """A crosswalk that names a field overrides one that does not."""
    hinted: dict[str, Any] = {}
    for code in sorted(codes, key=lambda code: bool(code.source) + bool(code.target)):
        if (
            (code.source or code.target or (source.enum and target.enum))
            and (code.source is None or sources.get(code.source) is source)
            and (code.target is None or targets.get(code.target) is target)
        ):
            hinted |= code.values
    return hinted
