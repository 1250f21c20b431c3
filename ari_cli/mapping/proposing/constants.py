"""A target that allows one value gets it as a constant, and so does the version of a format."""

from typing import Any

from ari_cli.artifacts.conversions import Conversion
from ari_cli.artifacts.mapping_rows import Status, Unmatched
from ari_cli.language.words import split_words
from ari_cli.mapping.proposing.revision import Proposal, Revision, used_by
from ari_cli.meaning.vocabulary import context_words
from ari_cli.schema.fields import Field
from ari_cli.schema.paths import ROOT, parse_path, prefixes
from ari_cli.values.folding import folded


def propose_constants(revision: Revision) -> None:
    _propose_new_version(revision)
    fixed = [target for target in revision.targets if _has_one_value(target)]
    if not fixed:
        return
    writers = (row for row in revision.rows if not isinstance(row, Unmatched))
    written = {path for row in writers for side, path in used_by(row) if side == "target"}
    opened = prefixes(map(parse_path, written))

    def has_a_place(field: Field) -> bool:
        """A constant alone must not make an optional object appear, nor break into one that is copied."""
        steps = parse_path(field.path)
        if len(steps) == 1 or steps[:-1] in opened:
            return True
        parent = revision.targets.at.get(steps[:-1])
        if parent is None or parent.path in written or not (field.required and parent.required):
            return False
        return has_a_place(parent)

    for target in fixed:
        if revision.is_open("target", target.path) and has_a_place(target):
            _propose_constant(revision, target)


def _has_one_value(field: Field) -> bool:
    """An optional `deleted: true` tells something by being there, and so does the tag of one branch."""
    if len(field.enum) != 1 or "array" in field.types or field.in_branch:
        return False
    (value,) = field.enum
    if value is None or isinstance(value, list | dict):
        return False
    is_a_tick = not {"yes", "y", "on", "true"}.isdisjoint(split_words(str(value))[:1])
    return field.required or not (is_a_tick or isinstance(value, bool))


def _propose_constant(revision: Revision, target: Field) -> None:
    sources = _sources_of(revision, target)
    is_same_value = any(source.enum == target.enum for source in sources)
    if is_same_value and (not target.required or all(source.required for source in sources)):
        return
    doubt = None
    if varying := [source.path for source in sources if len(source.enum) != 1]:
        doubt = f"the target allows only this value, so it is written whatever {varying[0]} holds"
    elif others := [source.path for source in sources if _says_otherwise(source, target)]:
        doubt = f"{others[0]} has another value, so check that the rest of the record holds for this one"
    elif not any(field.required for field in (target, *sources)):
        doubt = "the target allows only this value, but may also be left out"
    _replace_by_constant(revision, target, target.enum[0], doubt)


def _says_otherwise(source: Field, target: Field) -> bool:
    """As USD against EUR. Only of a version, or of the address of a schema, is that expected."""
    names_a_version = not {"version", "schema"}.isdisjoint(split_words(target.name))
    return not names_a_version and folded(str(source.enum[0])) != folded(str(target.enum[0]))


def _replace_by_constant(revision: Revision, target: Field, value: Any, doubt: str | None) -> None:
    status: Status = "needs-review" if doubt else "confident"
    rows: list[Proposal] = [
        Unmatched(source=None, target=target.path, status=status, constant=value, note=doubt)
    ]
    for match in revision.matches_of("target", target.path):
        source = revision.sources.get(match.source)
        if source and len(revision.matches_of("source", match.source)) == 1:
            loses_nothing = len(source.enum) == 1 and match.status == "confident"
            status = "confident" if loses_nothing else "needs-review"
            rows.append(Unmatched(source=match.source, target=None, status=status))
    revision.propose(rows)


def _sources_of(revision: Revision, target: Field) -> list[Field]:
    found = (revision.sources.get(match.source) for match in revision.matches_of("target", target.path))
    return [source for source in found if source]


def _propose_new_version(revision: Revision) -> None:
    """Many a `specVersion` allows any text, and tells its one right value only by an example."""
    for target in filter(_is_format_version, revision.targets.children(ROOT)):
        for source in filter(_is_format_version, _sources_of(revision, target)):
            old, new = source.enum or source.examples, target.enum or target.examples
            if len(old) == len(new) == 1 and old != new and revision.is_open("target", target.path):
                if not target.enum:
                    doubt = "going by the examples, this is the version of the target's format"
                    _replace_by_constant(revision, target, new[0], doubt)
                _propose_new_addresses(revision, str(old[0]), str(new[0]))


def _is_format_version(field: Field) -> bool:
    words = split_words(field.name)
    return "version" in words and not context_words("formats").isdisjoint(words)


def _propose_new_addresses(revision: Revision, old: str, new: str) -> None:
    """A `$schema` that can only be the old version's address must not be copied as it is."""
    for source in revision.sources.children(ROOT):
        address = source.enum[0] if len(source.enum) == 1 else None
        if not isinstance(address, str) or "/" not in address or address.count(old) != 1:
            continue
        for match in revision.matches_of("source", source.path):
            target = revision.targets.get(match.target)
            if target and not target.enum and revision.is_open("source", source.path):
                convert = Conversion(lookup={address: address.replace(old, new)})
                note = "it names the old version, and the new address is a guess"
                changes = {"status": "needs-review", "convert": convert, "note": note}
                revision.propose([match.model_copy(update=changes)])
