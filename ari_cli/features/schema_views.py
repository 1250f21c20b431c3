"""A schema as the features see it: each field's words under several views, and its place in the tree."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from itertools import chain, filterfalse
from math import log
from typing import NamedTuple

import numpy as np

from ari_cli.features.value_kinds import words_for_samples
from ari_cli.features.wordings import Wording, wordings_of
from ari_cli.language.encoder import Encoder, bundled_encoder
from ari_cli.language.lexicon import Lexicon
from ari_cli.language.spelling import Speller
from ari_cli.language.words import Words, split_words, squashed
from ari_cli.schema.fields import Field
from ari_cli.schema.reader import Schema
from ari_cli.schema.tree import TOP, FieldTree
from ari_cli.support.arrays import Floats, Indexes, unit_rows

_EMBEDDED_VIEWS = ("label", "gloss", "text", "parent", "context", "path", "children")


@dataclass(frozen=True, eq=False)  # hashed by identity, so that what is derived from one can be cached
class SchemaViews:
    """The views of a field:

    name      its name, spelled out          label     its name, or its title where the name is a code
    gloss     its title or first sentence    text      its title and description
    parent    its parent's label             context   the labels of all its ancestors
    path      context and label              all       path, name, text and the schema's own name
    children  its children's labels          values    the words of its enum
    head      the last word of its label     kind      the name of its definition
    near      its parent's label and its own
    """

    fields: FieldTree
    parents: Indexes  # those of `fields`, as an array
    words: dict[str, list[Words]]  # by view, a phrase for each field
    vectors: dict[str, Floats]  # by view, (fields, dimensions)
    rarity: dict[str, float]  # low for a word that many of this schema's fields have
    plain_names: list[str]
    plain_paths: list[str]
    legibility: Floats  # the share of the name's letters that lie in real words


def views_of(
    source: Schema, target: Schema, lexicon: Lexicon, encoder: Encoder
) -> tuple[SchemaViews, SchemaViews]:
    """Both at once, since each schema's words help to spell out the other's names."""
    wordings = wordings_of(source.fields, lexicon), wordings_of(target.fields, lexicon)
    names = (wording.name for side in wordings for wording in side)
    texts = (words for side in wordings for wording in side for words in wording.prose)
    reader = _Reader(Speller(lexicon, bundled_encoder(), names, texts))
    return (
        _schema_views(source, wordings[0], reader, lexicon, encoder),
        _schema_views(target, wordings[1], reader, lexicon, encoder),
    )


def _distinct(words: Words, most: int) -> Words:
    """The first ones, each once."""
    return tuple(dict.fromkeys(words))[:most]


class _Reading(NamedTuple):
    """The views of a field that do not depend on its place."""

    name: Words
    label: Words
    head: Words
    gloss: Words
    text: Words
    legibility: float


class _Reader:
    """Many fields of a large schema have the same wording, and each is read once."""

    def __init__(self, speller: Speller) -> None:
        self._speller = speller
        self.spelled = cache(speller.text)
        self._readings: dict[Wording, _Reading] = {}

    def reading(self, wording: Wording) -> _Reading:
        if wording not in self._readings:
            self._readings[wording] = self._read(wording)
        return self._readings[wording]

    def _read(self, wording: Wording) -> _Reading:
        title, sentence, rest = map(self.spelled, wording.prose)
        name = self._speller.name(wording.name, (title or sentence)[:12])[-12:]
        title_says_more = bool(title) and title != name
        gloss = _distinct(title if title_says_more else (sentence or title), most=14)
        legibility = _legibility(self.spelled(wording.name), self._speller)
        caption = title or (sentence if len(sentence) <= 8 else ())
        label = _distinct(caption if caption and legibility < 0.5 else name, most=12)
        text = _distinct(title + sentence + rest, most=24)
        return _Reading(name, label, _head(label), gloss, text, legibility)

    def values(self, field: Field) -> Words:
        listed = (*field.enum_titles, *field.enum)[:12]
        return _distinct(sum((self.spelled(split_words(str(value))) for value in listed), ()), most=12)


def _head(label: Words) -> Words:
    return tuple(filterfalse(str.isdigit, label))[-1:]


def _schema_views(
    schema: Schema, wordings: Sequence[Wording], reader: _Reader, lexicon: Lexicon, encoder: Encoder
) -> SchemaViews:
    fields, parents = schema.fields, schema.fields.parents
    schema_name = reader.spelled(split_words(schema.name))[:6]
    rows: list[dict[str, Words]] = []
    plain_names = [squashed(field.name) for field in fields]
    plain_paths: list[str] = []
    legibility: list[float] = []
    labels_below: dict[int, list[str]] = defaultdict(list)
    for field, wording, parent, plain_name in zip(fields, wordings, parents, plain_names, strict=True):
        name, label, head, gloss, text, legible_share = reader.reading(wording)
        legibility.append(legible_share)
        if field.samples and not lexicon.concepts.entries_in(label):
            label = _distinct(label + words_for_samples(field.samples), most=12)
            head = _head(label)
        above = rows[parent] if parent != TOP else {"label": (), "path": ()}
        # From the end, so that a long path keeps its nearest words.
        path = _distinct((above["path"] + label)[::-1], most=16)[::-1]
        kind = reader.spelled(split_words(field.definition))[-4:]
        rows.append(
            {
                "name": name,
                "label": label,
                "head": head,
                "gloss": gloss,
                "text": text,
                "parent": above["label"],
                "near": _distinct(above["label"] + label, most=16),
                "context": above["path"],
                "path": path,
                "kind": kind,
                "all": _distinct(path + name + kind + schema_name + text, most=36),
                "values": reader.values(field) if field.enum else (),
            }
        )
        labels_below[parent] += label
        parent_path = "" if parent == TOP else plain_paths[parent]
        plain_paths.append(f"{parent_path}/{plain_name}")
    views = {view: [row[view] for row in rows] for view in rows[0]}
    views["children"] = [()] * len(fields)
    for parent in labels_below.keys() - {TOP}:
        views["children"][parent] = _distinct(tuple(labels_below[parent]), most=20)
    rarity = _rarity(views["all"])
    vectors = _embedded({view: views[view] for view in _EMBEDDED_VIEWS}, rarity, encoder)
    vectors["meaning"] = unit_rows(vectors["label"] + 0.5 * vectors["gloss"] + 0.5 * vectors["text"])
    vectors["lineage"] = _lineage(vectors["meaning"], parents)
    return SchemaViews(
        fields, np.array(parents), views, vectors, rarity, plain_names, plain_paths, np.array(legibility)
    )


def _legibility(words: Words, speller: Speller) -> float:
    letters = sum(map(len, words))
    return sum(map(len, filter(speller.is_word, words))) / letters if letters else 0.0


def _rarity(phrases: Sequence[Words]) -> dict[str, float]:
    uses, size = Counter(chain.from_iterable(phrases)), len(phrases) + 5
    return {word: 0.1 + log(size / count) / log(size) for word, count in uses.items()}


def _lineage(own: Floats, parents: Sequence[int]) -> Floats:
    """Each field with its ancestors, which count less the further up they are."""
    summed = own.copy()
    for position, parent in enumerate(parents):
        if parent != TOP:
            summed[position] += 0.6 * summed[parent]
    return unit_rows(summed)


def _embedded(views: dict[str, list[Words]], rarity: dict[str, float], encoder: Encoder) -> dict[str, Floats]:
    """Many fields and views share a phrase, so each is embedded once."""
    distinct = dict.fromkeys(chain(*views.values()))
    numbers = {phrase: number for number, phrase in enumerate(distinct)}
    vectors = encoder.embed(list(numbers), {word: share**0.5 for word, share in rarity.items()})
    return {view: vectors[[numbers[phrase] for phrase in phrases]] for view, phrases in views.items()}
