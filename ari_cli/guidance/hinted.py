"""Hints applied to two schemas: as evidence for the features, and as constraints for the solver."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import cache
from itertools import combinations

from ari_cli.artifacts.advice import read_opinions
from ari_cli.artifacts.advice_rows import Opinion
from ari_cli.artifacts.common import Constraints, Inputs, PathPair
from ari_cli.artifacts.earlier_mappings import read_memory
from ari_cli.artifacts.features import Features
from ari_cli.artifacts.hints import Hints, Pair, read_hints
from ari_cli.artifacts.kept_rows import KeptRows
from ari_cli.artifacts.offers import ExampleEvidence
from ari_cli.features.featurize import describe_pairs
from ari_cli.guidance.concepts import Ontology, tagged
from ari_cli.guidance.patterns import covered_by
from ari_cli.language.encoder import load_encoder
from ari_cli.language.lexicon import built_in_lexicon
from ari_cli.language.words import split_words
from ari_cli.mapping.carry_over import PresentRun
from ari_cli.mapping.decisions import constraints_of
from ari_cli.schema.fields import Side, end_on
from ari_cli.schema.reader import Schema
from ari_cli.schema.slots import slots_of, with_slots_of
from ari_cli.schema.tree import FieldTree
from ari_cli.support.errors import AriError, Warn
from ari_cli.support.files import display_name


class Guidance:
    def __init__(self, inputs: Inputs, source: Schema, target: Schema, warn: Warn) -> None:
        self._inputs, self._warn = inputs, warn
        hints, self._name = Hints(), ""
        if inputs.hints is not None:
            hints, self._name = read_hints(inputs.hints), display_name(inputs.hints)
        self._declared = source.fields, target.fields  # their indexes outlast this run in a batch
        self.source = replace(source, fields=tagged(source.fields, "source", hints.concepts, self._name))
        self.target = replace(target, fields=tagged(target.fields, "target", hints.concepts, self._name))

        spelled_out = ([long, short] for short, long in hints.abbreviations.items())
        synonyms = (sorted(group, key=_is_unknown) for group in hints.synonyms)
        lexicon = built_in_lexicon().with_equivalents(synonyms).with_equivalents(spelled_out)
        self._ontology = Ontology(hints.concepts, lexicon, self._name)
        self.lexicon = self._ontology.lexicon

        self.constraints = self._constraints(hints)
        self.codes = hints.codes
        for code in hints.codes:
            if code.source is not None:
                source.fields.require(code.source, "source", f"{self._name}: codes")
            if code.target is not None:
                target.fields.require(code.target, "target", f"{self._name}: codes")
        hinted = None if inputs.hints is None else self.constraints
        self.present = PresentRun(source.fields, target.fields, hinted, self.codes)

    def _constraints(self, hints: Hints) -> Constraints:
        sources, targets = self._declared
        groups = (self._pairs(group, "exclusive") for group in hints.exclusive)
        pins = self._pairs(hints.pin, "pin")
        constraints = Constraints(
            pins=pins,
            bans=self._pairs(hints.forbid, "forbid"),
            exclusions=tuple(pairs for group in groups for pairs in combinations(group, 2)),
            closed_sources=self._ignored(hints.ignore.source, sources, "source", pins),
            closed_targets=self._ignored(hints.ignore.target, targets, "target", pins),
        )
        if contradicted := set(pins) & set(constraints.bans):
            raise AriError(
                f"{self._name}: {' -> '.join(min(contradicted))} is both pinned and forbidden; "
                "remove one of them"
            )
        return constraints

    def features(
        self, carried: KeptRows, *, wanted: Sequence[PathPair] = (), family: str | None = None
    ) -> Features:
        """Pinned, advised and `wanted` pairs become candidates. The header gets what later stages need."""
        inputs = self._inputs
        source, target = self._as_compared()
        pins = (self.constraints + constraints_of(carried.decisions)).pins
        encoder, memory = load_encoder(inputs.encoder), read_memory(inputs.memory, self._warn)
        advice = read_opinions(inputs.advice, *self._declared, self._warn)
        examples = self._learned(advice) if inputs.examples else None
        carried = carried.model_copy(update={"advice": advice, "examples": examples})
        wanted = [*wanted, *pins, *(pair for opinion in advice for pair in opinion.pairs)]
        wanted += examples.pairs if examples else []
        features = describe_pairs(source, target, encoder, self.lexicon, wanted, memory)
        features = replace(
            features,
            sources=with_slots_of(features.sources, self.source.fields),
            targets=with_slots_of(features.targets, self.target.fields),
        )
        ruled_out = {*self._disjoint_pairs(features), *self._pairs_of_ignored_slots(features)}
        implied = Constraints(bans=tuple(sorted(ruled_out - set(pins))))
        passed_on = {"inputs": inputs, "constraints": self.constraints + implied, "carried": carried}
        header = features.header.model_copy(update=passed_on | {"family": family})
        return replace(features, header=header)

    def _learned(self, advice: Sequence[Opinion]) -> ExampleEvidence:
        from ari_cli.examples.learning import learn  # most runs have no examples
        from ari_cli.examples.pairs import read_examples
        from ari_cli.examples.report import remarks

        examples = read_examples(self._inputs, self.source, self.target, self._warn)
        lesson = learn(examples, [row.as_proposal() for opinion in advice for row in opinion.rows])
        for remark in remarks(lesson, examples):
            self._warn(remark)
        return lesson.evidence

    def _as_compared(self) -> tuple[Schema, Schema]:
        """The schemas for the features to compare."""
        named = self._ontology.named_by_tags
        return (
            replace(self.source, fields=named(self.source.fields, self.target.fields)),
            replace(self.target, fields=named(self.target.fields, self.source.fields)),
        )

    def _disjoint_pairs(self, features: Features) -> list[PathPair]:
        if not any(field.concept for field in features.sources):
            return []
        are_disjoint = cache(self._ontology.are_disjoint)
        fields = (
            (features.sources[one], features.targets[other]) for one, other in features.candidates.tolist()
        )
        return [
            (one.path, other.path)
            for one, other in fields
            if one.concept and other.concept and are_disjoint(one.concept, other.concept)
        ]

    def _pairs_of_ignored_slots(self, features: Features) -> list[PathPair]:
        """To close a slot would give it a row of its own."""
        sources = set(slots_of(self.constraints.closed_sources, features.sources))
        targets = set(slots_of(self.constraints.closed_targets, features.targets))
        if not sources and not targets:
            return []
        pairs = (
            (features.sources[s].path, features.targets[t].path) for s, t in features.candidates.tolist()
        )
        return [(source, target) for source, target in pairs if source in sources or target in targets]

    def _ignored(
        self, patterns: Sequence[str], fields: FieldTree, side: Side, pins: Sequence[PathPair]
    ) -> tuple[str, ...]:
        """A pin is an exception to a pattern, for its field and for those that hold it."""
        place = f"{self._name}: ignore"
        pinned = [end_on(pin, side) for pin in pins]
        spared = {*pinned, *fields.above(pinned)}
        ignored = []
        for pattern in patterns:
            if not (covered := covered_by(pattern, fields, place)):
                self._warn(f"{place}: {fields.no_such_field(pattern, side)}")
            ignored += [path for path in covered if path not in spared]
        return tuple(dict.fromkeys(ignored))

    def _pairs(self, pairs: Iterable[Pair], key: str) -> tuple[PathPair, ...]:
        place = f"{self._name}: {key}"
        sources, targets = self._declared

        def spelled(fields: FieldTree, path: str, side: Side) -> str:
            """With its filters and positions."""
            position = fields.require(path, side, place)
            return fields.spelled(path) or fields[position].path

        found = (
            (spelled(sources, pair.source, "source"), spelled(targets, pair.target, "target"))
            for pair in pairs
        )
        return tuple(dict.fromkeys(found))


def _is_unknown(term: str) -> bool:
    """The first term of a group stands for all, and a known one brings its concept along."""
    return not built_in_lexicon().known_words.issuperset(split_words(term))
