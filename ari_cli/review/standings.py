"""Where each candidate stands, given the matches that a mapping has now."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cached_property

import numpy as np

from ari_cli.artifacts.common import Constraints, PathPair
from ari_cli.artifacts.mapping import SolverReport
from ari_cli.artifacts.scores import Scores
from ari_cli.review.accounts import Support
from ari_cli.schema.fields import SIDES, Side
from ari_cli.solving.compatibility import incompatible
from ari_cli.solving.confidence import confidence_inputs, confidences
from ari_cli.solving.constraints import allowed_pairs, resolve_rules
from ari_cli.solving.graphs import both_ways, locate, marked
from ari_cli.solving.hierarchy import anchor_links
from ari_cli.solving.options import SolveOptions
from ari_cli.solving.solver import Solution
from ari_cli.support.arrays import Indexes, unique_pairs

_UNSOLVED = SolverReport(optimal=False, objective=0, gap=None)


class Standings:
    """Its arrays have an entry for each candidate, which `numbers` finds."""

    def __init__(
        self, scores: Scores, options: SolveOptions, decided: Constraints, matches: Iterable[PathPair]
    ) -> None:
        self._scores = scores
        sources, targets, candidates = scores.sources, scores.targets, scores.candidates
        source_paths, target_paths = [field.path for field in sources], [field.path for field in targets]
        self._pairs = [(source_paths[source], target_paths[target]) for source, target in candidates.tolist()]
        self.numbers = {pair: number for number, pair in enumerate(self._pairs)}

        located = [(sources.positions[source], targets.positions[target]) for source, target in matches]
        matched = unique_pairs(np.array(located, np.intp).reshape(-1, 2))
        self._chosen = locate(candidates, matched) >= 0
        rules = resolve_rules(scores, options, decided)
        self.allowed = allowed_pairs(scores, options, rules, candidates)
        solution = Solution(self._chosen, self.allowed, matched, rules, _UNSOLVED)
        self.confidence = confidences(scores, solution)
        self.total = scores.unary + confidence_inputs(scores, solution)["support"]
        self.clashing = incompatible(sources, targets, candidates)
        needs_anchor, links = anchor_links(sources, targets, candidates, matched, options.hierarchy)
        self.unanchored = needs_anchor & ~marked(links[:, 0], len(needs_anchor))

    def likeliest(self, side: Side, position: int) -> Iterator[PathPair]:
        """The candidates of one field, by falling confidence."""
        order, starts = self._by_field[side]
        return (self._pairs[number] for number in order[starts[position] : starts[position + 1]].tolist())

    def support(self, number: int) -> tuple[Support, ...]:
        """What the matches around a candidate add to its score, the heaviest first."""
        parts = sorted(self._support.get(number, ()), key=lambda part: -abs(part[1]))
        return tuple(Support(pair=self._pairs[other], weight=round(weight, 2)) for other, weight in parts)

    @cached_property
    def _by_field(self) -> dict[Side, tuple[Indexes, Indexes]]:
        """For each side, the candidates by field and falling confidence, and where each field's start."""
        found = {}
        trees = self._scores.sources, self._scores.targets
        for side, fields, owners in zip(SIDES, trees, self._scores.candidates.T, strict=True):
            order = np.lexsort((-self.confidence, owners))
            found[side] = order, np.searchsorted(owners[order], np.arange(len(fields) + 1))
        return found

    @cached_property
    def _support(self) -> dict[int, list[tuple[int, float]]]:
        owners, others = both_ways(self._scores.edges)
        weights = np.tile(self._scores.pairwise, 2)
        made = self._chosen[others]
        support = defaultdict(list)
        edges = zip(owners[made].tolist(), others[made].tolist(), weights[made].tolist(), strict=True)
        for owner, other, weight in edges:
            support[owner].append((other, weight))
        return support
