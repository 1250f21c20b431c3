"""The things that a reviewer can answer in the page: each row, and each field that lacks one."""

from collections.abc import Iterator, Sequence
from typing import Literal

from ari_cli.artifacts.common import PathPair
from ari_cli.artifacts.mapping import Mapping
from ari_cli.artifacts.mapping_rows import Computed, MappingRow, Match, Same, StatusRow, constant_of
from ari_cli.mapping.coverage import without_covered
from ari_cli.mapping.decisions import Subject, is_decision, needs_no_match, paths_in, paths_in_words
from ari_cli.mapping.elements import qualifiers, unfiltered
from ari_cli.mapping.same_row import copied_pairs
from ari_cli.review.accounts import account_lines, remainder_line
from ari_cli.review.explanation import Explainer
from ari_cli.review.preview import Preview
from ari_cli.review.report_page.fields import Data, present
from ari_cli.review.report_page.wording import conversion_steps, without_instructions
from ari_cli.review.seen_rows import rows_by_ends, seen_digest
from ari_cli.review.summaries import Summaries
from ari_cli.schema.fields import OTHER_SIDE, SIDES, Side
from ari_cli.schema.tree import Trees
from ari_cli.values.scalars import json_text

Kind = Literal["match", "computed", "constant", "same", "copied", "unmatched", "covered"]
_REASONS = 6
_MOST_OPEN_FIRST = "needs-review", "confident", "accepted"


class Items:
    def __init__(
        self, mapping: Mapping, trees: Trees, explainer: Explainer | None, preview: Preview | None
    ) -> None:
        self._mapping, self._trees, self._preview = mapping, trees, preview
        self.listed: list[Data] = []
        self.stray: list[str] = []  # rows about fields that the schemas lack
        written = [subject for row in mapping.rows if _moves_values(row) for subject in paths_in(row)]
        self._containers = {
            (side, above.path) for side, path in written for above in trees[side].ancestors(path)
        }
        self._with_item: set[Subject] = set()
        self._covered: set[Subject] = set()  # by a filter, or as a part of what a row takes whole
        self._has_same_row = any(isinstance(row, Same) for row in mapping.rows)
        shown = Mapping(mapping.header, tuple(without_covered(mapping.rows, keeps=is_decision)))
        in_file = rows_by_ends(mapping)
        for ends, rows in rows_by_ends(shown).items():
            self._add_rows(rows, seen_digest(in_file[ends]))
        self._add_copies()
        self._add_rowless()
        for item in self.listed:
            if item["kind"] == "unmatched" and not self._covered.isdisjoint(_subjects(item)):
                item["isCovered"] = True
        if explainer:
            self._add_reasons(explainer)

    def _add_rows(self, rows: Sequence[StatusRow], seen: str) -> None:
        row = rows[0]
        if any(self._trees[side].find(path) is None for side, path in paths_in(row)):
            self.stray.append(paths_in_words(row))
            return
        item = self._add(_kind(row), row.source, row.target, paths_in(row))
        item |= {"seen": seen, "status": min((each.status for each in rows), key=_MOST_OPEN_FIRST.index)}
        note = "; ".join(dict.fromkeys(each.note for each in rows if each.note))
        item |= present(
            note=without_instructions(note), wholeNote=note != without_instructions(note) and note
        )
        item |= _way_of_values(rows) | present(alternatives=list(self._alternatives(row)))
        if isinstance(row, Match | Computed):
            item |= present(confidence=row.confidence, examples=row.examples and row.examples.model_dump())
            item |= self._values(row)
        if _moves_values(row):
            self._covered.update(self._covered_by(row))

    def _add(self, kind: Kind, source: str | None, target: str | None, paths: Sequence[Subject]) -> Data:
        fields: dict[Side, list[int]] = {side: [] for side in SIDES}
        for side, path in paths:
            position = self._trees[side].require(path, side, "the mapping")
            fields[side].append(position)
            self._with_item.add((side, self._trees[side][position].path))
        self.listed.append({"kind": kind, "source": source, "target": target, "fields": [*fields.values()]})
        return self.listed[-1]

    def _alternatives(self, row: StatusRow) -> Iterator[Data]:
        """They stand in for the runners-up when the schemas cannot be scored again."""
        others = self._trees[OTHER_SIDE["source" if row.source else "target"]]
        for other in row.alternatives:
            if (position := others.find(other.path)) is not None:
                yield {"field": position, "path": other.path, "confidence": other.confidence}

    def _values(self, row: Match | Computed) -> Data:
        if self._preview is None or self._only_aligns(row):
            return {}
        tried = self._preview.tried(self._mapping, row)
        refusal = tried.refusal and f"This row cannot run: {without_instructions(tried.refusal)}"
        return present(results=tried.results, failure=refusal or tried.failure)

    def _only_aligns(self, row: StatusRow) -> bool:
        """A match of containers leaves the values to the rows below it."""
        return isinstance(row, Match) and not self._containers.isdisjoint(paths_in(row))

    def _covered_by(self, row: StatusRow) -> Iterator[Subject]:
        for side, path in paths_in(row):
            yield from ((side, qualifier.path) for qualifier in qualifiers(path))
            if not self._only_aligns(row):
                yield from ((side, inner.path) for inner in self._trees[side].descendants(unfiltered(path)))

    def _add_copies(self) -> None:
        for source, target in copied_pairs(self._mapping, self._trees["source"], self._trees["target"]):
            self._add("copied", source.path, target.path, [("source", source.path), ("target", target.path)])

    def _add_rowless(self) -> None:
        summaries = Summaries(self._mapping, self._trees)
        for side in SIDES:
            for field in self._trees[side]:
                subject = side, field.path
                if subject in self._with_item:
                    continue
                source, target = (field.path, None) if side == "source" else (None, field.path)
                if subject in self._covered or self._is_left_to_same_row(subject):
                    status, summary = summaries.of(subject)
                    remark = summary if status else "It is part of a field that a row takes whole."
                    self._add("covered", source, target, [subject])["remark"] = remark
                else:
                    self._add("unmatched", source, target, [subject])

    def _is_left_to_same_row(self, subject: Subject) -> bool:
        """It keeps a source that the target lacks, and its rows hold at every depth of a recursion."""
        side, path = subject
        if not self._has_same_row:
            return False
        return side == "source" or any(above.repeats for above in self._trees[side].ancestors(path))

    def _add_reasons(self, explainer: Explainer) -> None:
        matches = [item for item in self.listed if item["kind"] == "match"]
        pairs: list[PathPair] = [
            (
                explainer.field(("source", item["source"])).path,
                explainer.field(("target", item["target"])).path,
            )
            for item in matches
        ]
        reasons = explainer.reasons(pairs)
        for item, pair in zip(matches, pairs, strict=True):
            account = explainer.account(pair)
            if account.score is not None:
                lines = account_lines(account, reasons.get(pair, ()), _REASONS)
                item |= {"why": lines, "rest": remainder_line(account.score, lines)}
        for item in self.listed:
            item.pop("alternatives", None)


def _moves_values(row: MappingRow) -> bool:
    return isinstance(row, Match) or needs_no_match(row)


def _kind(row: StatusRow) -> Kind:
    return "constant" if row.kind == "unmatched" and needs_no_match(row) else row.kind


def _subjects(item: Data) -> list[Subject]:
    return [(side, item[side]) for side in SIDES if item[side]]


def _way_of_values(rows: Sequence[StatusRow]) -> Data:
    row = rows[0]
    if isinstance(row, Computed):
        return {"formula": row.compute, "inputs": list(row.inputs.items())}
    if _kind(row) == "constant":
        return {"formula": json_text(constant_of(row))}
    conversions = [each.convert for each in rows if isinstance(each, Match) and each.convert]
    return present(steps=[step for convert in conversions for step in conversion_steps(convert)])
