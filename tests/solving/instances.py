"""Scores built from paths, and random problems with a brute-force reference."""

from collections import Counter
from itertools import combinations
from math import inf

import numpy as np

from ari_cli.artifacts.common import Constraints
from ari_cli.artifacts.scores import Penalties, Scores, ScoresHeader
from ari_cli.schema.fields import Field
from ari_cli.schema.tree import FieldTree


def parent_of(path):
    return path.rpartition(".")[0] or "$"


def fields_of(paths):
    """The fields at these dotted paths, each after its ancestors. A Field is taken as it is."""
    fields = {}
    for entry in paths:
        field = entry if isinstance(entry, Field) else Field(path=entry, parent=parent_of(entry))
        steps = field.path.split(".")
        for path in (".".join(steps[:end]) for end in range(2, len(steps))):
            fields.setdefault(path, Field(path=path, parent=parent_of(path)))
        fields.setdefault(field.path, field)
    return FieldTree(fields.values())


def scores_of(unary, pairwise=(), exclusions=(), sources=(), targets=(), **header):
    """`unary` and `pairwise` are dictionaries, keyed by path pairs and by pairs of those."""
    sources = fields_of([*sources, *(source for source, _ in unary)])
    targets = fields_of([*targets, *(target for _, target in unary)])
    source_at, target_at = ({field.path: at for at, field in enumerate(side)} for side in (sources, targets))
    pairs = sorted(unary, key=lambda pair: (source_at[pair[0]], target_at[pair[1]]))
    position = {pair: at for at, pair in enumerate(pairs)}

    def array(rows):
        return np.array(rows, dtype=np.intp).reshape(-1, 2)

    return Scores(
        ScoresHeader(artifact="scores", version=1, **header),
        sources,
        targets,
        candidates=array([(source_at[source], target_at[target]) for source, target in pairs]),
        unary=np.array([unary[pair] for pair in pairs], dtype=float),
        edges=array([(position[first], position[second]) for first, second in pairwise]),
        pairwise=np.array([pairwise[edge] for edge in pairwise], dtype=float),
        exclusions=array([(position[first], position[second]) for first, second in exclusions]),
    )


def matched_paths(scores, solution):
    return {(scores.sources[source].path, scores.targets[target].path) for source, target in solution.pairs}


class RandomProblem:
    """A few candidates between two small trees, valued straight from the definition."""

    def __init__(self, random):
        self.sources, self.targets = self._tree(random, "s"), self._tree(random, "t")
        every = [(source, target) for source in self.sources for target in self.targets]
        pairs = {}
        while len(pairs) < 8:
            pair = random.choice(every)
            while "$" not in pair and len(pairs) < 9:
                pairs[pair] = None
                pair = self._above(pair) if random.random() < 0.7 else ("$", "$")
        whole = random.random() < 0.3  # whole numbers bring ties and zeros

        def draw(mean, spread):
            return round(random.gauss(mean, spread), 0 if whole else 3)

        couples = list(combinations(pairs, 2))
        self.unary = {pair: draw(1, 2) for pair in pairs}
        self.pairwise = {couple: draw(0, 1.5) for couple in random.sample(couples, random.randint(0, 16))}
        self.exclusions = random.sample(couples, random.randint(0, 3))
        self.penalties = Penalties(**{name: abs(draw(1, 1)) for name in Penalties.model_fields})

        def sometimes(choices, most):
            return random.sample(choices, random.randint(1, most)) if random.random() < 0.25 else []

        self.constraints = Constraints(
            pins=sometimes(list(pairs), 2) + sometimes(every, 1),
            bans=sometimes(list(pairs), 1),
            exclusions=sometimes(couples, 1),
            closed_sources=sometimes(self.sources, 1),
            closed_targets=sometimes(self.targets, 1),
        )
        self.scores = scores_of(
            self.unary,
            self.pairwise,
            self.exclusions,
            self.sources,
            self.targets,
            penalties=self.penalties,
            constraints=self.constraints,
        )

    @staticmethod
    def _tree(random, letter):
        paths = ["$"]
        for number in range(6):
            paths.append(f"{random.choice(paths[-2:])}.{letter}{number}")
        return paths[1:]

    @staticmethod
    def _above(pair):
        return parent_of(pair[0]), parent_of(pair[1])

    def best_value(self, options):
        pins = set(self.constraints.pins)
        needed = set(pins)
        for pair in pins if options.hierarchy == "strict" else ():
            while "$" not in (pair := self._above(pair)):
                needed.add(pair)
        free = sorted(set(self.unary) - needed)
        subsets = (subset for size in range(len(free) + 1) for subset in combinations(free, size))
        return max(self.value(needed | set(subset), options) for subset in subsets)

    def value(self, matches, options):
        stated, pins = self.constraints, set(self.constraints.pins)
        if not pins <= matches or matches & set(stated.bans):
            return -inf
        if any(set(couple) <= matches for couple in (*self.exclusions, *stated.exclusions)):
            return -inf
        total = sum(self.unary.get(pair, 0) for pair in matches)
        for side, closed, may_share, cost in (
            (0, stated.closed_sources, options.fans_out, self.penalties.fan_out),
            (1, stated.closed_targets, options.fans_in, self.penalties.fan_in),
        ):
            uses = Counter(pair[side] for pair in matches)
            if any(
                pair[side] in closed or (uses[pair[side]] > 1 and not may_share) for pair in matches - pins
            ):
                return -inf
            total -= cost * (len(matches) - len(uses)) if may_share else 0
        rooted = matches | {("$", "$")}
        for pair in matches:
            parents = self._above(pair)
            if options.hierarchy == "strict" and parents not in rooted:
                return -inf
            sources, targets = zip(parents, self._above(parents), strict=True)
            if options.hierarchy == "anchored" and not any(
                (s, t) in rooted for s in sources for t in targets
            ):
                total -= self.penalties.hierarchy
        return total + sum(term for couple, term in self.pairwise.items() if set(couple) <= matches)
