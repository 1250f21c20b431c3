"""Why a field has its match, or none: evidence, support from neighbours, and what ruled out the others."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import filterfalse, islice

from ari_cli.artifacts.common import Constraints, PathPair
from ari_cli.artifacts.mapping import Mapping
from ari_cli.artifacts.mapping_rows import Match, Rejected, StatusRow
from ari_cli.artifacts.scores import Scores
from ari_cli.mapping.decisions import Subject, formula_of, subjects_of
from ari_cli.review.accounts import Account, Cause, Explanation
from ari_cli.review.answers import counterpart_in, subjects_in
from ari_cli.review.reasons import Reason
from ari_cli.review.standings import Standings
from ari_cli.review.summaries import Summaries
from ari_cli.schema.fields import Field, Side
from ari_cli.schema.paths import parse_path
from ari_cli.schema.tree import Trees
from ari_cli.solving.options import SolveOptions

Weigh = Callable[[Sequence[PathPair]], dict[PathPair, tuple[Reason, ...]]]
RUNNERS_UP = 3


class Explainer:
    """Explains the rows as they stand, without solving."""

    def __init__(
        self, mapping: Mapping, scores: Scores, options: SolveOptions, decided: Constraints, weigh: Weigh
    ) -> None:
        self._scores, self._options, self._weigh = scores, options, weigh
        self.fields: Trees = {"source": scores.sources, "target": scores.targets}
        self._rows: dict[Subject, list[StatusRow]] = defaultdict(list)
        self._rejected: dict[Subject, list[PathPair]] = defaultdict(list)
        self._matches: dict[PathPair, Match] = {}
        self._read(mapping)
        self._summaries = Summaries(mapping, self.fields)
        self._standings = Standings(scores, options, decided, self._matches)
        self._banned = set(scores.header.constraints.bans)

    def field(self, subject: Subject) -> Field:
        side, path = subject
        tree = self.fields[side]
        # Inside a recursion no field is listed, and that of the definition speaks for it.
        listed = None
        if path not in tree.positions:
            listed = tree.at.get(tree.place_of(tree.declared(parse_path(path)) or ()))
        return listed or tree[tree.require(path, side, "the mapping")]

    def explain(self, subject: Subject, runners_up: int = RUNNERS_UP) -> Explanation:
        """Without the reasons, which `reasons` finds for many pairs at once."""
        side, path = subject[0], self.field(subject).path
        subject = side, path
        copied = self._summaries.copied_pair(subject)
        status, summary = self._summaries.of(subject)
        return Explanation(
            side=side,
            path=path,
            status=status,
            summary=summary,
            matches=tuple(map(self.account, [copied] if copied else self._partners[subject])),
            runners_up=tuple(map(self.account, self.runners_up(subject, runners_up))),
        )

    def runners_up(self, subject: Subject, most: int = RUNNERS_UP) -> list[PathPair]:
        """The likeliest pairs that are not made, and then the rejected ones."""
        side, path = subject
        own = self._standings.likeliest(side, self.fields[side].positions[path])
        others = islice(filterfalse(self._is_made, own), most)
        return list(dict.fromkeys([*others, *self._rejected.get(subject, [])]))

    def reasons(self, pairs: Iterable[PathPair]) -> dict[PathPair, tuple[Reason, ...]]:
        """For the pairs that were scored."""
        return self._weigh([pair for pair in dict.fromkeys(pairs) if pair in self._standings.numbers])

    def in_full(self, subject: Subject, runners_up: int = RUNNERS_UP) -> Explanation:
        bare = self.explain(subject, runners_up)
        reasons = self.reasons(account.pair for account in (*bare.matches, *bare.runners_up))

        def with_reasons(accounts: Sequence[Account]) -> tuple[Account, ...]:
            return tuple(each.model_copy(update={"reasons": reasons.get(each.pair, ())}) for each in accounts)

        return bare.model_copy(
            update={"matches": with_reasons(bare.matches), "runners_up": with_reasons(bare.runners_up)}
        )

    def account(self, pair: PathPair) -> Account:
        number = self._standings.numbers.get(pair)
        ruled_out = "; ".join(cause.in_full for cause in self.causes(pair)) or None
        if number is None:
            return Account(pair=pair, ruled_out=ruled_out)
        return Account(
            pair=pair,
            confidence=self.confidence(pair),
            score=round(float(self._standings.total[number]), 2),
            support=self._standings.support(number),
            ruled_out=ruled_out,
        )

    def confidence(self, pair: PathPair) -> float | None:
        if match := self._matches.get(pair):
            return match.confidence
        number = self._standings.numbers.get(pair)
        if number is None or not self._standings.allowed[number]:
            return None
        return round(float(self._standings.confidence[number]), 2)

    def causes(self, pair: PathPair) -> list[Cause]:
        """What keeps the pair out of the mapping."""
        if self._is_made(pair):
            return []
        if decision := next(self._decided_against(pair), None):
            return [Cause(decision)]
        if pair not in self._standings.numbers:
            return [Cause("it is not among the likeliest candidates")]
        return self._outdone(pair, self._standings.numbers[pair])

    def _is_made(self, pair: PathPair) -> bool:
        return pair in self._matches or pair == self._summaries.copied_pair(("source", pair[0]))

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

    def _outdone(self, pair: PathPair, number: int) -> list[Cause]:
        options, penalties = self._options, self._scores.header.penalties
        worth = self._standings.total[number]
        if self._standings.clashing[number]:
            return [Cause("no conversion turns a boolean into an object, or back")]
        if self._standings.unanchored[number] and options.hierarchy == "strict":
            return [Cause("their parents do not match", ", which --hierarchy strict requires")]
        if worth <= 0:
            return [
                Cause("the evidence is too weak", f": it scores {worth:+.1f}, and a match needs more than 0")
            ]
        sharing = (options.fans_out, penalties.fan_out), (options.fans_in, penalties.fan_in)
        causes = []
        for (side, path), (may_share, cost) in zip(subjects_in(pair), sharing, strict=True):
            if partners := self._partners[side, path]:
                held = partners[0]
                price = f", and a further match costs {cost:.1f}" if may_share else ""
                detail = f" ({self._comparison(held, worth)}){price}"
                causes.append(Cause(f"the {side} goes with {counterpart_in(held, side)}", detail))
        if causes and options.cardinality == "one-to-one":
            causes.append(Cause("each field has one match at most"))
        if self._standings.unanchored[number] and penalties.hierarchy:
            detail = f", which costs {penalties.hierarchy:.1f}"
            causes.append(Cause("nothing just above the two fields matches", detail))
        return causes or [Cause("nothing rules it out today", "; `ari map --keep` may now propose it")]

    def _comparison(self, held: PathPair, worth: float) -> str:
        if self._matches[held].status == "accepted" or held not in self._standings.numbers:
            return self._matches[held].status
        score = self._standings.total[self._standings.numbers[held]]
        comparison = f"{score:+.1f} against {worth:+.1f}"
        return f"{comparison}, but better for the whole" if score < worth else comparison
