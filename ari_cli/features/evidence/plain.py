"""Plain evidence: two fields are called the same, in some way of reading them, and no other field is."""

from collections.abc import Callable, Hashable, Sequence
from functools import cache, lru_cache

import numpy as np
from Stemmer import Stemmer

from ari_cli.artifacts.columns import Column, Columns, Topic
from ari_cli.features.evidence.ontology import field_concepts
from ari_cli.features.pairs import Pairs
from ari_cli.features.schema_views import SchemaViews
from ari_cli.language.words import Words
from ari_cli.schema.tree import TOP

Terms = frozenset[str]
_Keys = Callable[[SchemaViews], Sequence[Hashable]]

# Words that say what sort of value a field holds, or nothing at all, and not what it is about.
_FILLERS = frozenset({"name", "id", "code", "number", "value", "text", "time", "amount", "flag", "type"})
_TIMES = dict.fromkeys(("date", "time", "timestamp"), "time")


def plain_columns(pairs: Pairs) -> Columns:
    terms = _term_reader(tuple(map(tuple, pairs.lexicon.roles)))

    def of_view(view: str) -> Callable[[SchemaViews], list[Terms]]:
        return cache(lambda side: list(map(terms, side.words[view])))

    label, near = of_view("label"), of_view("near")

    @cache
    def subject(side: SchemaViews) -> list[Terms]:
        """`country` for `countryCode`, and for `country.name`."""
        own = [each - _FILLERS for each in label(side)]
        return [
            each or (own[parent] if parent != TOP else each)
            for each, parent in zip(own, side.fields.parents, strict=True)
        ]

    readings: list[tuple[str, Topic, _Keys]] = [
        ("spelling", "names", lambda side: [field.path for field in side.fields]),
        ("caseless", "names", lambda side: [field.path.casefold() for field in side.fields]),
        ("name", "names", lambda side: side.plain_names),
        ("label", "names", label),
        ("near", "paths", near),
        ("path", "paths", of_view("path")),
        ("subject", "names", subject),
        ("gloss", "descriptions", of_view("gloss")),
        ("concept", "concepts", cache(lambda side: field_concepts(side, pairs.lexicon))),
    ]
    columns = {Column(name, topic, "raises"): pairs.sole(keys) for name, topic, keys in readings}
    flattened = np.fmax(pairs.sole(label, near), pairs.sole(near, label))
    columns[Column("flattened", "paths", "raises")] = flattened
    by_name = [
        values for column, values in columns.items() if column.name in ("label", "near", "path", "flattened")
    ]
    best = Column("best", "names", "raises")
    columns[best] = np.fmax.reduce(by_name)
    # A field that plainly has another counterpart is not free for this one.
    for column in [column for column in columns if column.name in ("best", "caseless")]:
        columns |= pairs.leads(column, columns[column])
    return columns


@lru_cache(maxsize=1)
def _term_reader(roles: Sequence[Sequence[Words]]) -> Callable[[Words], Terms]:
    """Reads `TerminationDate` and `ends_at` alike: a role stands for its words, and a stem for its forms."""
    stemmer = Stemmer("english")
    standard = {word: role[0] for rivals in roles for role in rivals for word in role} | _TIMES
    by_stem = {stemmer.stemWord(word): term for word, term in standard.items()}
    by_stem |= {stemmer.stemWord(word): word for word in _FILLERS}

    @lru_cache(maxsize=1 << 14)
    def terms(phrase: Words) -> Terms:
        found = frozenset([by_stem.get(stem, stem) for stem in stemmer.stemWords(phrase)])
        # `created` is `created_at`, but `created_by` is neither.
        return found - {"time"} if found & {"created", "updated"} else found

    return terms
