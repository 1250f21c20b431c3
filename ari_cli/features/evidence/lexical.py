"""Lexical evidence: spelling and shared words in names, titles, paths and descriptions."""

from collections.abc import Callable, Sequence

import numpy as np
from rapidfuzz import fuzz, process

from ari_cli.features.candidates import gram_vectors
from ari_cli.features.pairs import Columns, Pairs, low_and_high
from ari_cli.features.schema_views import SchemaViews
from ari_cli.features.word_alignment import Aligner
from ari_cli.support.arrays import Floats

_VIEWS = "label", "near", "path", "gloss", "text", "parent", "context", "children", "values", "kind"
_CONTESTED = "near", "path", "gloss", "text", "context"  # where the lead over rivals tells more
# How much of one field's first view is found in the other's second.
_CROSSINGS = (
    ("label", "path"),
    ("label", "gloss"),
    ("label", "children"),
    ("head", "label"),
    ("parent", "path"),
    *((part, "all") for part in ("label", "near", "path", "context", "gloss")),
)


def lexical_columns(pairs: Pairs) -> Columns:
    columns = _spelling_columns(pairs) | _word_columns(pairs)
    columns |= low_and_high("legibility", *pairs.each(lambda side: side.legibility))
    columns |= low_and_high("label_size", *pairs.each(lambda side: list(map(len, side.words["label"]))))
    return columns | low_and_high("gloss_size", *pairs.each(lambda side: list(map(len, side.words["gloss"]))))


def _spelling_columns(pairs: Pairs) -> Columns:
    def ratio(text: Callable[[SchemaViews], Sequence[str]]) -> Floats:
        left, right = (np.array(text(side), object) for side in (pairs.source, pairs.target))
        scores: Floats = process.cpdist(left[pairs.sources], right[pairs.targets], scorer=fuzz.ratio) / 100
        return scores

    grams = (gram_vectors(list(map("".join, side.words["label"]))) for side in (pairs.source, pairs.target))
    columns = {
        "same_name": pairs.equal(lambda side: side.plain_names),
        "same_path": pairs.equal(lambda side: side.plain_paths),
        "same_text": pairs.equal(lambda side: side.words["text"]),
        "name_ratio": ratio(lambda side: side.plain_names),
        "path_ratio": ratio(lambda side: [path[-64:] for path in side.plain_paths]),
        "label_grams": pairs.inner(*grams),
    }
    for name in ("name_ratio", "path_ratio"):
        columns |= pairs.margins(name, columns[name])
    return columns


def _word_columns(pairs: Pairs) -> Columns:
    aligner = Aligner(pairs)
    columns: Columns = {"head_words": aligner.align("head", "head")[0].found}
    mutual = {}
    for view in _VIEWS:
        one, other = aligner.align(view, view)
        columns |= low_and_high(f"{view}_words", one.found, other.found)
        mutual[view] = (one.found + other.found) / 2
    for view in _CONTESTED:
        columns |= pairs.margins(f"{view}_words", mutual[view])
    for part, whole in _CROSSINGS:
        name = f"{part}_in_{whole}"
        (one, back), (forth, other) = aligner.align(part, whole), aligner.align(whole, part)
        columns |= low_and_high(name, one.found, other.found)
        if whole == "all" and part in ("label", "near", "path"):
            columns |= low_and_high(f"{name}_miss", one.missed, other.missed)
            columns |= pairs.margins(name, (one.found + other.found) / 2)
        if whole == "gloss":
            columns["label_is_gloss"] = np.fmax(one.found + back.found, other.found + forth.found) / 2
    written = np.mean([cover.found for cover in aligner.align("name", "name")], axis=0)
    columns["best_words"] = np.fmax.reduce(
        [written, mutual["label"], mutual["gloss"], columns["label_is_gloss"]]
    )
    for name in ("label_is_gloss", "best_words"):
        columns |= pairs.margins(name, columns[name])
    return columns
