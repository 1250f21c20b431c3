"""Why a field has its match, or none: evidence, support from neighbours, and what ruled out the others."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property
from typing import Literal

import numpy as np

from ari_cli.artifacts.common import Constraints, PathPair
from ari_cli.artifacts.jsonl import Record, Row
from ari_cli.artifacts.mapping import Mapping, SolverReport
from ari_cli.artifacts.mapping_rows import Match, Rejected, Status, StatusRow
from ari_cli.artifacts.scores import Scores
from ari_cli.mapping.decisions import Subject, formula_of, subjects_of
from ari_cli.review.answers import counterpart_in, subjects_in
from ari_cli.review.reasons import Reason
from ari_cli.review.summaries import Summaries
from ari_cli.schema.fields import SIDES, Field, Side
from ari_cli.schema.paths import child_path, parse_path
from ari_cli.schema.tree import Trees
from ari_cli.solving.compatibility import incompatible
from ari_cli.solving.confidence import confidence_inputs, confidences
from ari_cli.solving.constraints import allowed_pairs, resolve_rules
from ari_cli.solving.graphs import both_ways, locate, marked
from ari_cli.solving.hierarchy import anchor_links
from ari_cli.solving.options import SolveOptions
from ari_cli.solving.solver import Solution
from ari_cli.support.arrays import Indexes, unique_pairs

Weigh = Callable[[Sequence[PathPair]], dict[PathPair, tuple[Reason, ...]]]
RUNNERS_UP = 3
_SLIGHT = 0.1  # log-odds that are not worth a line


class Support(Record, frozen=True):
    """A match nearby, and the log-odds that it adds."""

    pair: PathPair
    weight: float


class Account(Record, frozen=True):
    pair: PathPair
    confidence: float | None = None
    score: float | None = None  # log-odds, with the support; None for a pair that was no candidate
    reasons: tuple[Reason, ...] = ()
    support: tuple[Support, ...] = ()
    ruled_out: str | None = None


class Explanation(Row, frozen=True):
    kind: Literal["explanation"] = "explanation"
    side: Side
    path: str
    status: Status | None
    summary: str
    matches: tuple[Account, ...]
    runners_up: tuple[Account, ...]


class Explainer:
    """Explains the rows as they stand, without solving."""

    def __init__(
        self, mapping: Mapping, scores: Scores, options: SolveOptions, decided: Constraints, weigh: Weigh
    ) -> None:
        self._scores, self._options, self._decided, self._weigh = scores, options, decided, weigh
        self.fields: Trees = {"source": scores.sources, "target": scores.targets}
        self._rows: dict[Subject, list[StatusRow]] = defaultdict(list)
        self._rejected: dict[Subject, list[PathPair]] = defaultdict(list)
        self._matches: dict[PathPair, Match] = {}
        self._read(mapping)
        self._summaries = Summaries(mapping, self.fields)
        self._pairs = [
            (scores.sources[s].path, scores.targets[t].path) for s, t in scores.candidates.tolist()
        ]
        self._numbers = {pair: number for number, pair in enumerate(self._pairs)}
        self._measure()

    @cached_property
    def _likeliest(self) -> dict[Side, tuple[Indexes, Indexes]]:
        """For each side, the candidates by field and falling confidence, and where each field's start."""
        found = {}
        for side, owners in zip(SIDES, self._scores.candidates.T, strict=True):
            order = np.lexsort((-self._confidence, owners))
            found[side] = order, np.searchsorted(owners[order], np.arange(len(self.fields[side]) + 1))
        return found

    def field(self, subject: Subject) -> Field:
        side, path = subject
        tree = self.fields[side]
        # Inside a recursion no field is listed, and that of the definition speaks for it.
        listed = (
            None
            if path in tree.positions
            else tree.at.get(tree.place_of(tree.declared(parse_path(path)) or ()))
        )
        return listed or tree[tree.require(path, side, "the mapping")]

    def explain(self, subject: Subject, runners_up: int = RUNNERS_UP) -> Explanation:
        """Without the reasons, which `reasons` finds for many pairs at once."""
        side, path = subject = subject[0], self.field(subject).path
        order, starts = self._likeliest[side]
        position = self.fields[side].positions[path]
        own = (self._pairs[number] for number in order[starts[position] : starts[position + 1]])
        copied = self._summaries.copied_pair(subject)
        others = [pair for pair in own if pair not in self._matches and pair != copied][:runners_up]
        status, summary = self._summaries.of(subject)
        return Explanation(
            side=side,
            path=path,
            status=status,
            summary=summary,
            matches=tuple(map(self.account, [copied] if copied else self._partners[subject])),
            runners_up=tuple(map(self.account, dict.fromkeys([*others, *self._rejected.get(subject, [])]))),
        )

    def reasons(self, pairs: Iterable[PathPair]) -> dict[PathPair, tuple[Reason, ...]]:
        """For the pairs that were scored."""
        return self._weigh([pair for pair in dict.fromkeys(pairs) if pair in self._numbers])

    def in_full(self, subject: Subject, runners_up: int = RUNNERS_UP) -> Explanation:
        bare = self.explain(subject, runners_up)
        reasons = self.reasons(account.pair for account in (*bare.matches, *bare.runners_up))

        def with_reasons(accounts: Sequence[Account]) -> tuple[Account, ...]:
            return tuple(each.model_copy(update={"reasons": reasons.get(each.pair, ())}) for each in accounts)

        return bare.model_copy(
            update={"matches": with_reasons(bare.matches), "runners_up": with_reasons(bare.runners_up)}
        )

    def account(self, pair: PathPair) -> Account:
        number, match = self._numbers.get(pair), self._matches.get(pair)
        is_made = match is not None or pair == self._summaries.copied_pair(("source", pair[0]))
        if number is None:
            cause = next(self._decided_against(pair), "it is not among the likeliest candidates")
            return Account(pair=pair, ruled_out=None if is_made else cause)
        chance = round(float(self._confidence[number]), 2) if self._allowed[number] else None
        support = sorted(self._support.get(number, ()), key=lambda part: -abs(part[1]))
        ruled_out = None
        if not is_made:
            ruled_out = next(self._decided_against(pair), None) or self._outdone(pair, number)
        return Account(
            pair=pair,
            confidence=match.confidence if match else chance,
            score=round(float(self._total[number]), 2),
            support=tuple(Support(pair=self._pairs[other], weight=round(part, 2)) for other, part in support),
            ruled_out=ruled_out,
        )

    def _read(self, mapping: Mapping) -> None:
        """Paths as the schemas spell them. Proposals for fields that are gone are passed over."""
        for row in mapping.rows:
            found = [self._spelled(*subject) for subject in subjects_of(row)]
            subjects = [subject for subject in found if subject is not None]
            if len(subjects) < len(found):
                continue
            paths = dict(subjects)
            for subject in subjects:
                if isinstance(row, Rejected):
                    self._rejected[subject].append((paths["source"], paths["target"]))
                else:
                    self._rows[subject].append(row)
            if isinstance(row, Match):
                self._matches[paths["source"], paths["target"]] = row
        self._partners: dict[Subject, list[PathPair]] = defaultdict(list)
        for pair in self._matches:
            for side, path in subjects_in(pair):
                self._partners[side, path].append(pair)

    def _spelled(self, side: Side, path: str) -> Subject | None:
        field = self.fields[side].get(path)
        return None if field is None else (side, field.path)

    def _measure(self) -> None:
        scores, options = self._scores, self._options
        located = [
            (scores.sources.positions[source], scores.targets.positions[target])
            for source, target in self._matches
        ]
        pairs = unique_pairs(np.array(located, np.intp).reshape(-1, 2))
        rules, chosen = resolve_rules(scores, options, self._decided), locate(scores.candidates, pairs) >= 0
        self._allowed = allowed_pairs(scores, options, rules, scores.candidates)
        unsolved = SolverReport(optimal=False, objective=0, gap=None)
        solution = Solution(chosen, self._allowed, pairs, rules, unsolved)
        self._confidence = confidences(scores, solution)
        self._total = scores.unary + confidence_inputs(scores, solution)["support"]
        self._clashing = incompatible(scores.sources, scores.targets, scores.candidates)
        needy, links = anchor_links(
            scores.sources, scores.targets, scores.candidates, pairs, options.hierarchy
        )
        self._unanchored = needy & ~marked(links[:, 0], len(needy))
        self._support: dict[int, list[tuple[int, float]]] = defaultdict(list)
        for owner, other, weight in zip(*both_ways(scores.edges), np.tile(scores.pairwise, 2), strict=True):
            if chosen[other]:
                self._support[int(owner)].append((int(other), float(weight)))
        self._banned = set(scores.header.constraints.bans)

    def _decided_against(self, pair: PathPair) -> Iterator[str]:
        stated = self._scores.header.constraints
        if self._summaries.is_left_to_same_row(pair[0]):
            yield "the source needs no match, since the same row speaks for it"
        if pair in self._rejected.get(("source", pair[0]), ()):
            yield "it was rejected in review"
        if pair in self._banned:
            yield "the hints forbid it"
        for side, path in subjects_in(pair):
            rows = self._rows.get((side, path), [])
            if formula := next(filter(None, map(formula_of, rows)), None):
                yield f"{path} is filled by {formula}"
            if any(not isinstance(row, Match) and row.status == "accepted" for row in rows):
                yield f"it was decided that {path} has no counterpart"
        for first, second in stated.exclusions:
            for one, other in (first, second), (second, first):
                if one == pair and other in self._matches:
                    yield f"the hints allow only one of this pair and {' -> '.join(other)}"

    def _outdone(self, pair: PathPair, number: int) -> str:
        options, penalties, worth = self._options, self._scores.header.penalties, self._total[number]
        if self._clashing[number]:
            return "no conversion turns a boolean into an object, or back"
        if self._unanchored[number] and options.hierarchy == "strict":
            return "their parents do not match, which --hierarchy strict requires"
        if worth <= 0:
            return f"the evidence is too weak: it scores {worth:+.1f}, and a match needs more than 0"
        sharing = (options.fans_out, penalties.fan_out), (options.fans_in, penalties.fan_in)
        causes = []
        for (side, path), (may_share, cost) in zip(subjects_in(pair), sharing, strict=True):
            if partners := self._partners[side, path]:
                held = partners[0]
                cause = f"the {side} goes with {counterpart_in(held, side)} ({self._standing(held, worth)})"
                causes.append(f"{cause}, and a further match costs {cost:.1f}" if may_share else cause)
        if causes and options.cardinality == "one-to-one":
            causes.append("each field has one match at most")
        if self._unanchored[number] and penalties.hierarchy:
            causes.append(f"nothing just above the two fields matches, which costs {penalties.hierarchy:.1f}")
        return "; ".join(causes) or "nothing rules it out today; `ari map --keep` may now propose it"

    def _standing(self, held: PathPair, worth: float) -> str:
        if self._matches[held].status == "accepted" or held not in self._numbers:
            return self._matches[held].status
        score = self._total[self._numbers[held]]
        comparison = f"{score:+.1f} against {worth:+.1f}"
        return f"{comparison}, but better for the whole" if score < worth else comparison


def figures(account: Account) -> str:
    if account.score is None:
        return "not scored"
    chance = "" if account.confidence is None else f"confidence {account.confidence:.2f}, "
    return f"{chance}score {account.score:+.1f}"


def account_lines(account: Account, reasons: Sequence[Reason], most: int) -> list[tuple[float, str]]:
    """The weightiest evidence, then the support."""
    lines = [(reason.weight, reason.text) for reason in reasons[:most]]
    lines += [
        (part.weight, f"the nearby match {' -> '.join(map(_last_step, part.pair))}")
        for part in account.support[: most // 2]
    ]
    return [(weight, text) for weight, text in lines if abs(weight) >= _SLIGHT]


def _last_step(path: str) -> str:
    return child_path("", parse_path(path)[-1]).removeprefix(".")
