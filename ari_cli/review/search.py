"""Finding a field by a few typed words."""

from collections.abc import Sequence

from rapidfuzz import fuzz, process

from ari_cli.language.words import split_words
from ari_cli.schema.fields import Field
from ari_cli.schema.tree import FieldTree

_FOUND = 7


def search(fields: FieldTree, query: str) -> list[str]:
    """The paths, the closest first."""
    words = query.casefold().split()
    holders = [each for each in fields if _mentions_all(each, words)]
    near = process.extract(
        query,
        [each.path for each in holders or fields],
        scorer=fuzz.WRatio,
        processor=str.casefold,
        limit=_FOUND,
        score_cutoff=0 if holders else 70,
    )
    exact = [query] if query in fields.positions else []
    return list(dict.fromkeys([*exact, *(path for path, _, _ in near)]))


def _mentions_all(field: Field, words: Sequence[str]) -> bool:
    text = f"{field.path} {' '.join(split_words(field.name))} {field.title} {field.description}".casefold()
    return all(word in text for word in words)
