"""The rows that the examples have shown, in place of the solver's plain pairs."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence

from ari_cli.artifacts.common import PathPair
from ari_cli.artifacts.mapping_rows import (
    Computed,
    MappingRow,
    Match,
    Rejected,
    Same,
    Status,
    Unmatched,
    pairs_in,
)
from ari_cli.artifacts.offers import ExampleEvidence, Offer, OfferedRow
from ari_cli.mapping.decisions import Ends, Subject, ends
from ari_cli.mapping.proposing.revision import used_by
from ari_cli.schema.fields import Side
from ari_cli.schema.paths import parse_path, prefixes
from ari_cli.schema.tree import Trees


class Offered:
    """`decided` are the ends of decisions and pins, and `banned` the pairs that a person has ruled out."""

    def __init__(
        self,
        evidence: ExampleEvidence,
        solved: Sequence[MappingRow],
        trees: Trees,
        decided: Collection[Ends],
        banned: Collection[PathPair],
    ) -> None:
        self._evidence, self._trees, self._banned = evidence, trees, banned
        self._shown = {"source": set(evidence.shown_sources), "target": set(evidence.shown_targets)}
        decisions = [row for row in solved if ends(row) in decided]
        self._closed = {row.source for row in decisions if isinstance(row, Unmatched)}
        self._written = {
            parse_path(_target_of(row)) for row in decisions if _target_of(row) and not self._aligns(row)
        }
        self._above_written = prefixes(self._written)
        self._decided = decided
        self._chosen = {self._fields_of(row) for row in solved if isinstance(row, Match)}
        standing = [self._converted(row) for row in solved if ends(row) in decided or not self._is_shown(row)]
        self._by_name = {row.target for row in standing if isinstance(row, Match)}
        self.learned = list(self._learned())
        self.rows = self._in_schema_order([*self._without_idle(standing), *self.learned], solved)

    @property
    def taken(self) -> set[Subject]:
        """No other proposal may use these. A constant that no example has is refuted too."""
        optional = (field for field in self._trees["target"] if len(field.enum) == 1 and not field.required)
        taken: set[Subject] = {("target", field.path) for field in optional}
        for side in self._trees:
            taken |= {(side, path) for path in self._shown[side]}
        return taken | {subject for row in self.learned for subject in used_by(row)}

    def _converted(self, row: MappingRow) -> MappingRow:
        """A pin of the hints names two fields, and the examples show what happens between them."""
        if not isinstance(row, Match) or row.by is None or row.convert:
            return row
        for offer in self._evidence.offers:
            if isinstance(offer.row, Match) and ends(offer.row) == ends(row):
                return row.model_copy(update={"convert": offer.row.convert, "examples": offer.row.examples})
        return row

    def _aligns(self, row: MappingRow) -> bool:
        return isinstance(row, Match) and bool(self._trees["target"].children(row.target))

    def _path(self, side: Side, path: str) -> str:
        field = self._trees[side].get(path)
        return field.path if field else path

    def _fields_of(self, row: Match) -> PathPair:
        return self._path("source", row.source), self._path("target", row.target)

    def _is_shown(self, row: MappingRow) -> bool:
        return any(self._path(side, path) in self._shown[side] for side, path in used_by(row))

    def _learned(self) -> Iterator[OfferedRow]:
        by_target = defaultdict(list)
        for offer in filter(self._is_allowed, self._evidence.offers):
            by_target[offer.row.target].append(offer)
        for offers in by_target.values():
            if _are_joined(offers):
                yield from (offer.row for offer in offers)
                continue
            chosen = [offer for offer in offers if offer.pair in self._chosen]
            without_pair = [offer for offer in offers if offer.pair is None]
            yield (chosen or without_pair or offers)[0].row
        yield from (row for row in self._evidence.unexplained if self._is_open(row))

    def _is_allowed(self, offer: Offer) -> bool:
        row = offer.row
        pairs = [*pairs_in(row), *filter(None, [offer.pair])]
        if any(pair in self._banned or pair[0] in self._closed for pair in pairs):
            return False
        if isinstance(row, Match) and row.examples is None:  # it aligns two lists
            return ends(row) not in self._decided and parse_path(row.target) not in self._written
        return self._is_open(row) and row.target not in self._by_name - self._shown["target"]

    def _is_open(self, row: OfferedRow) -> bool:
        """Whether no decision writes its target, or above or inside it."""
        own = parse_path(row.target or "")
        general = self._trees["target"].declared(own) or own
        is_written = not self._written.isdisjoint({own, general, *prefixes([own, general])})
        return not is_written and own not in self._above_written

    def _without_idle(self, standing: Sequence[MappingRow]) -> list[MappingRow]:
        """What lies in a value that is made whole needs no row of its own."""
        whole = {parse_path(row.target or "") for row in self.learned if row.examples}

        def is_idle(row: MappingRow) -> bool:
            target = _target_of(row)
            return isinstance(row, Unmatched) or bool(target and whole & prefixes([parse_path(target)]))

        return [row for row in standing if ends(row) in self._decided or not is_idle(row)]

    def _in_schema_order(self, rows: list[MappingRow], solved: Sequence[MappingRow]) -> list[MappingRow]:
        """With a row for each field that is left over."""
        earlier = {ends(row): row for row in solved if isinstance(row, Unmatched)}
        for side in self._trees:
            rows = [*rows, *self._left_over(side, rows, earlier)]

        def place(row: MappingRow) -> tuple[int, int]:
            if isinstance(row, Same | Rejected):
                return (-1 if isinstance(row, Same) else 2), 0
            side: Side = "source" if row.source else "target"
            return int(side == "target"), self._trees[side].find(row.source or row.target or "") or 0

        return sorted(rows, key=place)

    def _left_over(
        self, side: Side, rows: Sequence[MappingRow], earlier: dict[Ends, Unmatched]
    ) -> Iterator[Unmatched]:
        fields = self._trees[side]
        paths = [path for row in rows for own, path in used_by(row) if own == side]
        # The other elements of a source list are dropped, so its field keeps a row.
        used = set(paths) if side == "source" else {self._path(side, path) for path in paths}
        above = fields.above(paths)
        carrying = (
            row for row in rows if isinstance(row, Computed) or (isinstance(row, Match) and row.examples)
        )
        whole = {path for row in carrying for own, path in used_by(row) if own == side}
        # Where a match reaches inside an input, the rest of it needs rows.
        whole -= fields.above(row.source for row in rows if isinstance(row, Match) and side == "source")
        for field in fields:
            if field.path in used or any(holder.path in whole for holder in fields.ancestors(field.path)):
                continue
            source, target = (field.path, None) if side == "source" else (None, field.path)
            if field.path in above or field.path in self._shown[side]:
                is_sure = field.path in above or side == "target" or not self._evidence.unexplained
                yield Unmatched(
                    source=source, target=target, status="confident" if is_sure else "needs-review"
                )
            else:
                status: Status = "needs-review" if source else "confident"
                yield earlier.get((source, target)) or Unmatched(source=source, target=target, status=status)


def _target_of(row: MappingRow) -> str:
    return "" if isinstance(row, Rejected) else row.target or ""


def _are_joined(offers: Sequence[Offer]) -> bool:
    return all(isinstance(offer.row, Match) and offer.pair is None for offer in offers)
