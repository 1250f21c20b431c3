"""A source that holds an id, or else the object with that id. Each of the two forms needs a row."""

from ari_cli.artifacts.mapping_rows import Match, Unmatched
from ari_cli.language.words import split_words
from ari_cli.mapping.proposing.revision import Revision
from ari_cli.schema.fields import own_types

_NOTE = "the source may be an id or an object with that id, and this row takes the other form"


def propose_both_forms(revision: Revision) -> None:
    sources = revision.sources
    for field in sources:
        if "object" not in field.types or own_types(field).isdisjoint(("string", "integer")):
            continue
        for child in sources.children(field.path):
            if split_words(child.name) == ("id",):
                _complete(revision, matched=child.path, other=field.path)
                _complete(revision, matched=field.path, other=child.path)


def _complete(revision: Revision, matched: str, other: str) -> None:
    drops = [row for row in revision.rows_of("source", other) if isinstance(row, Unmatched)]
    if not drops or revision.is_settled(drops[0]):
        return
    for match in revision.matches_of("source", matched)[:1]:
        target = revision.targets.get(match.target)
        is_plain = target is not None and own_types(target).isdisjoint(("object", "array"))
        if is_plain and (other, match.target) not in revision.banned:
            revision.replace(
                drops[0], Match(source=other, target=match.target, status="needs-review", note=_NOTE)
            )
