"""The model's contributions to a pair's score, summed by topic and put in plain words."""

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from math import isnan

import numpy as np

from ari_cli.artifacts.columns import Columns, Topic
from ari_cli.artifacts.common import PathPair
from ari_cli.artifacts.features import Readings
from ari_cli.artifacts.jsonl import Record
from ari_cli.schema.fields import Field, type_in_words
from ari_cli.schema.paths import ROOT
from ari_cli.schema.tree import FieldTree
from ari_cli.scoring.contributions import contributions
from ari_cli.scoring.passes import PassRun


class Reason(Record, frozen=True):
    topic: str
    text: str
    weight: float  # log-odds; above 0 speaks for the match


@dataclass(frozen=True)
class _ComparedField:
    field: Field
    label: str
    concept: str
    has_children: bool


def weigh(
    runs: Sequence[PassRun],
    pairs: Sequence[PathPair],
    said: Callable[[PathPair], str] = lambda _: "the advice",
) -> dict[PathPair, tuple[Reason, ...]]:
    """Each pair's reasons, the heaviest first. With a start that all pairs share, they sum to its score."""
    features = runs[0].scored.features
    sources, targets = features.sources, features.targets
    source_readings, target_readings = features.readings
    positions = [(sources.positions[source], targets.positions[target]) for source, target in pairs]
    by_topic = _by_topic(contributions(runs, np.array(positions, np.intp).reshape(-1, 2)))
    return {
        pair: _reasons(
            _compared(sources, source_readings, source),
            _compared(targets, target_readings, target),
            {topic: parts[number] for topic, parts in by_topic.items() if not isnan(parts[number])},
            said(pair),
        )
        for number, (pair, (source, target)) in enumerate(zip(pairs, positions, strict=True))
    }


def _by_topic(columns: Columns) -> dict[Topic, list[float]]:
    """For each pair, the sum of a topic's columns. NaN where all of them are."""
    grouped = defaultdict(list)
    for column, parts in columns.items():
        grouped[column.topic].append(parts)
    return {
        topic: np.where(np.isnan(parts).all(axis=0), np.nan, np.nansum(parts, axis=0)).tolist()
        for topic, parts in grouped.items()
    }


def _compared(fields: FieldTree, readings: Readings, position: int) -> _ComparedField:
    has_children = fields.child_counts[position] > 0
    return _ComparedField(
        fields[position], readings.labels[position], readings.concepts[position], has_children
    )


def _reasons(
    source: _ComparedField, target: _ComparedField, parts: Mapping[Topic, float], advice: str
) -> tuple[Reason, ...]:
    stand_ins, texts = _stand_ins(source, target), _texts(source, target)
    texts["advice"] = advice
    weights: dict[Topic, float] = defaultdict(float)
    for topic, part in parts.items():
        weights[stand_ins.get(topic, topic)] += part
    heaviest_first = sorted(weights, key=lambda topic: -abs(weights[topic]))
    return tuple(
        Reason(topic=topic, text=texts[topic], weight=round(weights[topic], 2)) for topic in heaviest_first
    )


def _stand_ins(*ends: _ComparedField) -> dict[Topic, Topic]:
    """Where neither field has a thing to compare, its columns speak of something else."""
    stand_ins: dict[Topic, Topic] = {}
    if not any(end.field.description or end.field.title for end in ends):
        stand_ins["descriptions"] = "meaning"
    if all(end.field.parent == ROOT for end in ends):
        stand_ins["paths"] = "names"
    if not any(end.has_children for end in ends):
        stand_ins["children"] = "types"
    if not any(end.concept for end in ends):
        stand_ins["concepts"] = "types"
    if not any(end.field.enum or end.field.examples or end.field.samples for end in ends):
        stand_ins["values"] = "types"
    return stand_ins


def _texts(source: _ComparedField, target: _ComparedField) -> dict[Topic, str]:
    """What each topic compares. The weight tells how it came out, so no wording can contradict it."""

    def both(read: Callable[[_ComparedField], str]) -> str:
        one, other = read(source), read(target)
        return f"both {one}" if one == other else f"{one} and {other}"

    def parent(end: _ComparedField) -> str:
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
        "other": "evidence that the model was trained with and this version of ari does not measure",
    }
