"""Lexical evidence: spelling and shared words in names, titles, paths and descriptions."""

from collections.abc import Callable, Sequence

import numpy as np
from rapidfuzz import fuzz, process
from rapidfuzz.distance import JaroWinkler

from ari_cli.arrays import Floats
from ari_cli.features.alignment import Aligner
from ari_cli.features.candidates import gram_vectors
from ari_cli.features.pairs import Columns, Pairs, both_ways
from ari_cli.features.profile import Profile


def lexical_columns(pairs: Pairs) -> Columns:
    columns = _spelling_columns(pairs) | _word_columns(pairs)
    columns |= both_ways("legibility", *pairs.each(lambda side: side.legibility))
    for view in ("label", "gloss"):
        sizes = pairs.each(lambda side: [len(words) for words in side.views[view]])  # noqa: B023
        columns |= both_ways(f"{view}_size", *sizes)
    return columns


def _spelling_columns(pairs: Pairs) -> Columns:
    def compared(text: Callable[[Profile], Sequence[str]], scorer: Callable[..., float], top: int) -> Floats:
        left, right = (np.array(text(side), object) for side in (pairs.source, pairs.target))
        scores: Floats = process.cpdist(left[pairs.sources], right[pairs.targets], scorer=scorer) / top
        return scores

    def labels(side: Profile) -> list[str]:
        return ["".join(words) for words in side.views["label"]]

    columns = {
        "same_name": pairs.equal(lambda side: side.plain_names),
        "same_path": pairs.equal(lambda side: side.plain_paths),
        "same_text": pairs.equal(lambda side: side.views["text"]),
        "name_ratio": compared(lambda side: side.plain_names, fuzz.ratio, 100),
        "name_jaro": compared(lambda side: side.plain_names, JaroWinkler.similarity, 1),
        "label_ratio": compared(labels, fuzz.ratio, 100),
        "path_ratio": compared(lambda side: [p[-64:] for p in side.plain_paths], fuzz.ratio, 100),
        "label_grams": pairs.inner(gram_vectors(labels(pairs.source)), gram_vectors(labels(pairs.target))),
    }
    for name in ("name_ratio", "path_ratio", "label_grams"):
        columns |= pairs.margins(name, columns[name])
    return columns


def _word_columns(pairs: Pairs) -> Columns:
    aligner = Aligner(pairs)
    columns: Columns = {}
    for view in (
        "name",
        "label",
        "near",
        "path",
        "gloss",
        "text",
        "parent",
        "context",
        "children",
        "values",
        "kind",
    ):
        one, other = aligner.align(view, view)
        columns |= both_ways(f"{view}_words", one.soft, other.soft)
        if view in ("label", "path", "text"):
            columns |= both_ways(f"{view}_exact", one.exact, other.exact)
        if view in ("label", "near", "path", "gloss", "text", "context"):
            columns |= pairs.margins(f"{view}_words", (one.soft + other.soft) / 2)
    columns["head_words"] = aligner.align("head", "head")[0].soft
    crossings = "label path", "label gloss", "label all", "path all", "context all", "gloss all", "head label"
    for part, whole in map(
        str.split, (*crossings, "label children", "parent path", "label values", "near all", "label near")
    ):
        name = f"{part}_in_{whole}"
        (one, back), (forth, other) = aligner.align(part, whole), aligner.align(whole, part)
        columns |= both_ways(name, one.soft, other.soft)
        if name in ("label_in_path", "label_in_all", "path_in_all", "near_in_all"):
            columns |= both_ways(f"{name}_miss", one.worst, other.worst)
            columns |= pairs.margins(name, (one.soft + other.soft) / 2)
        if name == "label_in_gloss":
            columns["label_is_gloss"] = np.fmax(one.soft + back.soft, other.soft + forth.soft) / 2
            columns |= pairs.margins("label_is_gloss", columns["label_is_gloss"])
    wordings = [
        columns[f"{view}_words_low"] + columns[f"{view}_words_high"] for view in ("name", "label", "gloss")
    ]
    columns["best_words"] = np.fmax.reduce([*wordings, 2 * columns["label_is_gloss"]]) / 2
    columns |= pairs.margins("best_words", columns["best_words"])
    return columns
