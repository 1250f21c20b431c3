"""Lexical evidence: spelling and shared words in names, titles, paths and descriptions."""

from collections.abc import Callable, Sequence

import numpy as np
from rapidfuzz import fuzz, process

from ari_cli.artifacts.columns import Column, Columns, Topic, low_and_high
from ari_cli.features.hashing import gram_vectors
from ari_cli.features.pairs import Pairs
from ari_cli.features.schema_views import SchemaViews
from ari_cli.features.word_alignment import Aligner
from ari_cli.support.arrays import Floats

# By view: how much of each field's phrase is found in the other's.
_SHARED_WORDS = {
    "label": Column("label_words", "names", "raises"),
    "near": Column("near_words", "names", "raises"),
    "path": Column("path_words", "paths", "raises"),
    "gloss": Column("gloss_words", "descriptions", "raises"),
    "text": Column("text_words", "descriptions", "raises"),
    "parent": Column("parent_words", "paths", "raises"),
    "context": Column("context_words", "paths", "raises"),
    "children": Column("children_words", "children", "raises"),
    "values": Column("values_words", "values", "raises"),
    "kind": Column("kind_words", "names", "raises"),
}
_CONTESTED = "near", "path", "gloss", "text", "context"  # where the lead over rivals tells more
# How much of one field's first view is found in the other's second.
_CROSSINGS: list[tuple[str, str, Topic]] = [
    ("label", "path", "paths"),
    ("label", "gloss", "descriptions"),
    ("label", "children", "children"),
    ("head", "label", "names"),
    ("parent", "path", "paths"),
    ("label", "all", "names"),
    ("near", "all", "names"),
    ("path", "all", "paths"),
    ("context", "all", "paths"),
    ("gloss", "all", "descriptions"),
]
_LABEL_IS_GLOSS = Column("label_is_gloss", "descriptions", "raises")
_BEST_WORDS = Column("best_words", "names", "raises")


def lexical_columns(pairs: Pairs) -> Columns:
    def sizes(view: str) -> tuple[Floats, Floats]:
        return pairs.each(lambda side: [len(phrase) for phrase in side.words[view]])

    return {
        **_spelling_columns(pairs),
        **_word_columns(pairs),
        **low_and_high(Column("legibility", "names", "either"), *pairs.each(lambda side: side.legibility)),
        **low_and_high(Column("label_size", "names", "either"), *sizes("label")),
        **low_and_high(Column("gloss_size", "descriptions", "either"), *sizes("gloss")),
    }


def _spelling_columns(pairs: Pairs) -> Columns:
    def ratio(text: Callable[[SchemaViews], Sequence[str]]) -> Floats:
        left, right = np.array(text(pairs.source), object), np.array(text(pairs.target), object)
        scores: Floats = process.cpdist(left[pairs.sources], right[pairs.targets], scorer=fuzz.ratio) / 100
        return scores

    def grams(side: SchemaViews) -> Floats:
        return gram_vectors(["".join(label) for label in side.words["label"]])

    name_ratio, path_ratio = Column("name_ratio", "names", "raises"), Column("path_ratio", "paths", "raises")
    columns = {
        Column("same_name", "names", "raises"): pairs.equal(lambda side: side.plain_names),
        Column("same_path", "paths", "raises"): pairs.equal(lambda side: side.plain_paths),
        Column("same_text", "descriptions", "raises"): pairs.equal(lambda side: side.words["text"]),
        name_ratio: ratio(lambda side: side.plain_names),
        path_ratio: ratio(lambda side: [path[-64:] for path in side.plain_paths]),
        Column("label_grams", "names", "raises"): pairs.inner(grams(pairs.source), grams(pairs.target)),
    }
    for column in name_ratio, path_ratio:
        columns |= pairs.leads(column, columns[column])
    return columns


def _word_columns(pairs: Pairs) -> Columns:
    aligner = Aligner(pairs)
    head, _ = aligner.align("head", "head")
    columns = {Column("head_words", "names", "raises"): head.found}
    mutual = {}
    for view, column in _SHARED_WORDS.items():
        one, other = aligner.align(view, view)
        columns |= low_and_high(column, one.found, other.found)
        mutual[view] = (one.found + other.found) / 2
    for view in _CONTESTED:
        columns |= pairs.leads(_SHARED_WORDS[view], mutual[view])
    for part, whole, topic in _CROSSINGS:
        columns |= _crossing_columns(pairs, aligner, part, whole, topic)
    one, other = aligner.align("name", "name")
    mutual["name"] = (one.found + other.found) / 2
    columns[_BEST_WORDS] = np.fmax.reduce(
        [mutual["name"], mutual["label"], mutual["gloss"], columns[_LABEL_IS_GLOSS]]
    )
    for column in _LABEL_IS_GLOSS, _BEST_WORDS:
        columns |= pairs.leads(column, columns[column])
    return columns


def _crossing_columns(pairs: Pairs, aligner: Aligner, part: str, whole: str, topic: Topic) -> Columns:
    source_part, target_whole = aligner.align(part, whole)
    source_whole, target_part = aligner.align(whole, part)
    found = Column(f"{part}_in_{whole}", topic, "raises")
    columns = low_and_high(found, source_part.found, target_part.found)
    if whole == "all" and part in ("label", "near", "path"):
        missed = Column(f"{part}_in_{whole}_miss", topic, "lowers")
        columns |= low_and_high(missed, source_part.missed, target_part.missed)
        columns |= pairs.leads(found, (source_part.found + target_part.found) / 2)
    if whole == "gloss":
        both_ways = source_part.found + target_whole.found, target_part.found + source_whole.found
        columns[_LABEL_IS_GLOSS] = np.fmax(*both_ways) / 2
    return columns
