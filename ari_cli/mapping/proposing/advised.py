"""Advice beyond pairs: conversions, computed rows and constants, for fields that the solver has chosen."""

from collections import defaultdict
from collections.abc import Sequence

from ari_cli.artifacts.advice_rows import Advised, Opinion
from ari_cli.artifacts.kept_rows import KeptRows
from ari_cli.artifacts.mapping import Mapping, MappingHeader
from ari_cli.artifacts.mapping_rows import Computed, MappingRow, Match, Unmatched
from ari_cli.mapping.advised_pairs import AdvisedPairs, declared_path
from ari_cli.mapping.decisions import needs_no_match
from ari_cli.mapping.proposing.revision import Proposal, Revision
from ari_cli.migration.plan.draft import Draft
from ari_cli.migration.plan.problems import Problem
from ari_cli.migration.propose.proposals import hinted_codes
from ari_cli.migration.suggest.conversions import suggest
from ari_cli.migration.suggest.suggestion import doubted


class AdviceProposer:
    """All that rests on the adviser's word alone needs review."""

    def __init__(self, revision: Revision, header: MappingHeader, carried: KeptRows) -> None:
        self._revision, self._header, self._codes = revision, header, carried.codes
        self._sources, self._targets = revision.sources, revision.targets
        self._pairs = AdvisedPairs(carried.advice, revision.rows, self._sources, self._targets)

    def propose_rows(self) -> None:
        """Where `apply` would refuse an advised row, the solver's match stays."""
        matches: dict[str, list[Match]] = defaultdict(list)
        for match in self._revision.matches:
            matches[declared_path(self._targets, match.target)].append(match)
        groups: dict[str, list[Proposal]] = {}
        for opinion in self._pairs.followed:
            for target, rows in self._backed(opinion, matches).items():
                proposals = [self._proposal(row, matches[target]) for row in rows]
                if any(row not in matches[target] for row in proposals):
                    groups.setdefault(target, proposals)  # of two advisers, the first one counts
        if not groups:
            return
        covered = {target: self._covered(target, rows) for target, rows in groups.items()}
        replaced = {path for paths in covered.values() for path in paths}
        tried = [(target, row) for target, proposals in groups.items() for row in proposals]
        tried += [(path, row) for path, kept in matches.items() if path not in replaced for row in kept]
        refused = {tried[number][0] for number in self._refused([row for _, row in tried])}
        for target, proposals in groups.items():
            if target not in refused and self._revision.is_open("target", target):
                slots = (match.target for path in covered[target] for match in matches[path])
                self._revision.fill(proposals, [*covered[target], *slots])

    def join_rival_sources(self) -> None:
        """Firm advice may give one target several sources, and not say how they combine."""
        matches = self._revision.matches
        clashes = (each.row for each in self._problems(matches) if each.rule == "two-writers")
        for target in dict.fromkeys(matches[row].target for row in clashes if row is not None):
            rivals = sorted(
                self._revision.matches_of("target", target), key=lambda row: -(row.confidence or 0)
            )
            is_advised = all(self._pairs.is_advised(row) for row in rivals)
            if len(rivals) > 1 and is_advised and self._revision.is_open("target", target):
                inputs = {f"value{number}": row.source for number, row in enumerate(rivals, 1)}
                note = "the adviser names several sources; this keeps only the first that has a value"
                compute = f"first({', '.join(inputs)})"
                row = Computed(
                    target=target, inputs=inputs, compute=compute, status="needs-review", note=note
                )
                self._revision.fill([row])

    def mark_disputes(self) -> None:
        for match in self._revision.matches:
            if not self._revision.is_settled(match) and (dispute := self._pairs.dispute(match)):
                self._revision.replace(match, doubted(match, dispute))

    def _backed(self, opinion: Opinion, matches: dict[str, list[Match]]) -> dict[str, list[Advised]]:
        """By target field: rows of which the solver chose a pair, and constants for what it left empty."""
        backed = defaultdict(list)
        for row in opinion.rows:
            target = declared_path(self._targets, row.target)
            inside = self._with_descendants(target)
            if row.pairs:
                is_backed = self._pairs.has_made_any(row.pairs)
            else:
                is_backed = row.is_firm and not any(matches.get(path) for path in inside)
            if is_backed and self._is_open(row, inside):
                backed[target].append(row)
        return backed

    def _is_open(self, row: Advised, inside: Sequence[str]) -> bool:
        """Whether no decision or example stands against it, or fills its target from above."""
        revision = self._revision
        about_sources = (each for path in row.sources for each in revision.rows_of("source", path))
        above = (
            each for path in self._targets.above([row.target]) for each in revision.rows_of("target", path)
        )
        return (
            not any(map(needs_no_match, above))
            and all(revision.is_open("target", path) for path in (row.target, *inside))
            and not any(pair in revision.banned for pair in row.pairs)
            and not any(isinstance(each, Unmatched) and revision.is_settled(each) for each in about_sources)
        )

    def _proposal(self, row: Advised, matches: Sequence[Match]) -> Proposal:
        if row.source is None:
            return doubted(
                row.as_proposal(), f"the {'expression' if row.compute else 'constant'} is the adviser's"
            )
        pair = row.source, row.target
        declared = self._pairs.declared(pair)
        match = next(each for each in matches if self._pairs.declared((each.source, each.target)) == declared)
        if pair not in (declared, (match.source, match.target)):
            match = match.model_copy(update={"source": row.source, "target": row.target})
            match = doubted(match, "the choice of the list's element is the adviser's")
        return self._converted(match, row)

    def _converted(self, match: Match, row: Advised) -> Match:
        """What the schemas or the hints state of the values outweighs the adviser."""
        source, target = self._sources.get(match.source), self._targets.get(match.target)
        if row.convert is None or source is None or target is None:
            return match
        own = suggest(source, target, guess=False)
        if own.conversion == row.convert or hinted_codes(
            self._codes, source, target, self._sources, self._targets
        ):
            return match
        if own.conversion and own.conversion.says_what_values_mean and not own.doubt:
            return doubted(match, f"the adviser would convert it by {row.convert.as_written()}")
        return doubted(match.model_copy(update={"convert": row.convert}), "the conversion is the adviser's")

    def _covered(self, target: str, rows: Sequence[Proposal]) -> list[str]:
        """An expression or a constant fills all that lies inside its target."""
        return [target] if all(isinstance(row, Match) for row in rows) else self._with_descendants(target)

    def _with_descendants(self, target: str) -> list[str]:
        return [target, *(field.path for field in self._targets.descendants(target))]

    def _refused(self, rows: Sequence[MappingRow]) -> set[int]:
        problems = (each for each in self._problems(rows) if each.rule != "required-unfilled")
        return {problem.row for problem in problems if problem.row is not None}

    def _problems(self, rows: Sequence[MappingRow]) -> list[Problem]:
        return Draft(Mapping(self._header, tuple(rows)), self._sources, self._targets, trust="all").problems
