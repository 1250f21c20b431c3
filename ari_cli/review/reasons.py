"""The model's contributions to a pair's score, summed by topic and put in plain words."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from ari_cli.artifacts.common import PathPair
from ari_cli.artifacts.features import Features
from ari_cli.artifacts.jsonl import Record
from ari_cli.artifacts.model import Model
from ari_cli.schema.fields import Field, type_in_words
from ari_cli.schema.paths import ROOT
from ari_cli.scoring.contributions import contributions

# For each kind of column: its topic, and other topics with the words in a column's name that point to them.
# The first that fits wins.
_WORDING = {
    "children": "children",
    "values": "values value",
    "descriptions": "text gloss",
    "paths": "path parent context",
    "neighbours": "siblings",
}
_TOPICS: dict[str, tuple[str, dict[str, str]]] = {
    "lexical": ("names", _WORDING),
    "embedding": ("meaning", _WORDING),
    "structural": ("position", {"children": "children", "types": "containers required"}),
    "ontology": (
        "types",
        {"concepts": "concept concepts time identifier", "roles": "role roles negated digits"},
    ),
    "value": ("values", {}),
    "context": (
        "habits",
        {
            "parents": "parent parents anchor",
            "children": "children",
            "neighbours": "family clan top next nearby crossed siblings",
            "habits": "all label type prefix head",
            "rivals": "first lead share rank taken belief level",
        },
    ),
    "memory": ("memory", {}),
}


class Reason(Record, frozen=True):
    topic: str
    text: str
    weight: float  # log-odds; above 0 speaks for the match


@dataclass(frozen=True)
class _End:
    field: Field
    label: str
    concept: str
    has_children: bool


def topic_of(column: str) -> str:
    kind, _, name = column.partition(".")
    fallback, topics = _TOPICS.get(kind, (kind, {}))
    words = set(name.split("_"))
    return next((topic for topic, signs in topics.items() if not words.isdisjoint(signs.split())), fallback)


def weigh(
    features: Features, model: Model, pairs: Sequence[PathPair], top_k: int
) -> dict[PathPair, tuple[Reason, ...]]:
    """Each pair's reasons, the heaviest first. With a start that all pairs share, they sum to its score."""
    sides = features.sources, features.targets
    sources, targets = sides
    positions = [(sources.positions[source], targets.positions[target]) for source, target in pairs]
    found = contributions(features, model, np.array(positions, np.intp).reshape(-1, 2), top_k)
    topics = {column: topic_of(column) for row in model.passes for column in row.columns}
    containers = [{field.parent for field in fields} for fields in sides]
    reasons = {}
    for pair, position, parts in zip(pairs, positions, found, strict=True):
        source, target = (
            _End(fields[at], readings.labels[at], readings.concepts[at], fields[at].path in parents)
            for fields, readings, parents, at in zip(
                sides, features.readings, containers, position, strict=True
            )
        )
        weights: dict[str, float] = defaultdict(float)
        stand_ins, texts = _stand_ins(source, target), _texts(source, target)
        for column, part in parts.items():
            weights[stand_ins.get(topics[column], topics[column])] += part
        reasons[pair] = tuple(
            Reason(topic=topic, text=texts.get(topic, f"{topic} evidence"), weight=round(weight, 2))
            for topic, weight in sorted(weights.items(), key=lambda item: -abs(item[1]))
        )
    return reasons


def _stand_ins(*ends: _End) -> dict[str, str]:
    """Where neither field has a thing to compare, its columns speak of something else."""
    lacking = {
        ("descriptions", "meaning"): not any(end.field.description or end.field.title for end in ends),
        ("paths", "names"): all(end.field.parent == ROOT for end in ends),
        ("children", "types"): not any(end.has_children for end in ends),
        ("concepts", "types"): not any(end.concept for end in ends),
        ("values", "types"): not any(
            end.field.enum or end.field.examples or end.field.samples for end in ends
        ),
    }
    return dict(topics for topics, lacks in lacking.items() if lacks)


def _texts(source: _End, target: _End) -> dict[str, str]:
    """What each topic compares. The weight tells how it came out, so no wording can contradict it."""

    def both(read: Callable[[_End], str]) -> str:
        one, other = read(source), read(target)
        return f"both {one}" if one == other else f"{one} and {other}"

    def parent(end: _End) -> str:
        return "the top level" if end.field.parent == ROOT else end.field.parent

    described = all(end.field.description or end.field.title for end in (source, target))
    return {
        "names": f"the names, {both(lambda end: repr(end.field.name))}",
        "meaning": f"what the words mean, {both(lambda end: repr(end.label))}",
        "descriptions": "the descriptions"
        if described
        else "the description of one and the name of the other",
        "paths": "the words along the two paths",
        "parents": f"whether the parents match, {both(parent)}",
        "children": "the fields below them",
        "position": "depth and position in the schemas",
        "types": f"the types, {both(lambda end: type_in_words(end.field))}",
        "concepts": f"the kind of thing, {both(lambda end: end.concept or 'unknown')}",
        "roles": "words that tell like fields apart, such as billing and shipping, or 1 and 2",
        "values": "listed, example and sample values",
        "neighbours": "where the fields around them go",
        "rivals": "how the pair stands among the other candidates of both fields",
        "habits": "how these two schemas name their other matches",
        "memory": "earlier mappings",
    }
