"""The question that the terminal session of `ari review` shows."""

import json
from collections.abc import Iterator

from ari_cli.artifacts.common import PathPair
from ari_cli.artifacts.mapping_rows import Computed, Match, pairs_in
from ari_cli.mapping.decisions import Subject, ends, formula_of, path_on
from ari_cli.review.accounts import account_lines, figures
from ari_cli.review.answers import group_rows, other_end, rows_about
from ari_cli.review.editor import Edit
from ari_cli.review.priorities import WHOLE_RECORD
from ari_cli.review.question import Question
from ari_cli.review.session import Session
from ari_cli.schema.fields import OTHER_SIDE, type_in_words
from ari_cli.support.wording import counted

Line = tuple[str, str]  # style and text
SELECTED = "reverse"
_LONGEST_TEXT, _REASONS = 150, 4


def body(session: Session) -> Iterator[Line]:
    yield "", ""
    if (question := session.question) is None:
        yield "", "Only skipped rows are left." if session.left else "Every row is decided."
    elif question.edit:
        yield from _edit(session, question.edit)
    elif question.subject == WHOLE_RECORD:
        yield "bold", "Copy every field that no other row names to the same place?"
        yield from (("ansiyellow", f"Note: {row.note}") for row in question.entries[0].rows if row.note)
    elif question.entries:
        yield from _list(question)
    else:
        yield from _field(session, question.subject)
        yield from _below(session, question.subject)
        yield "", ""
        yield from _choices(session, question)
        yield "", ""
        if pair := question.choice:
            yield from _counterpart(session, question, pair)
        elif question.query is None:
            yield "", session.explainer.explain(question.subject).summary
            yield from (("", f"  {result}") for result in question.results)


def _edit(session: Session, edit: Edit) -> Iterator[Line]:
    if edit.match:
        yield from _field(session, ("source", edit.match.source))
    yield from _field(session, ("target", edit.target))
    yield "", ""
    if edit.kind == "Conversion":
        yield "bold", 'Type the conversion below, as in {"scale":100}'
    else:
        yield "bold", "Type the expression below; a name stands for the source field of that name"
    if isinstance(edit.row, Computed):
        yield from (("", f"  {name} is {path}") for name, path in edit.row.inputs.items())
    yield from (("ansigreen" if edit.row else "ansired", f"  {remark}") for remark in edit.remarks)


def _list(question: Question) -> Iterator[Line]:
    rows = [row for entry in question.entries for row in entry.rows]
    if question.is_overview:
        yield "bold", "Can any of these subtrees be left out as a whole? Most questions are about them."
    elif all(row.source and not row.target for row in rows):
        yield "bold", f"Drop the values of these {counted(len(rows), 'source')}?"
    else:
        yield "bold", f"Accept these {counted(len(rows), 'row')}?"
    for number, entry in enumerate(question.entries):
        is_in_doubt = any(row.status == "needs-review" and (row.note or pairs_in(row)) for row in entry.rows)
        style = SELECTED if number == question.selected else "ansiyellow" if is_in_doubt else ""
        mark = "*" if entry.subject in question.unread else " "
        yield style, f"{mark}{'+' if entry.is_folded else ' '}{entry.text}"


def _below(session: Session, subject: Subject) -> Iterator[Line]:
    """What `x` would decide."""
    side, path = subject
    if session.review.fields[side].children(path):
        rows = group_rows(session.review.mapping, session.review.fields, subject)
        if below := [row for row in rows if path_on(row, side) != path]:
            matches = counted(sum(bool(pairs_in(row)) for row in below), "proposed match")
            yield "", f"  Below it: {counted(len(below), 'open row')}, with {matches}"


def _field(session: Session, subject: Subject) -> Iterator[Line]:
    side, path = subject
    field = session.explainer.field(subject)
    required = ", required" if field.required else ""
    yield "bold", f"{side.capitalize()}  {path}  {type_in_words(field)}{required}"
    if field.title or field.description:
        yield "", _shortened(": ".join(filter(None, (field.title, field.description))))
    if field.enum:
        yield (
            "",
            _shortened("One of " + ", ".join(json.dumps(each, ensure_ascii=False) for each in field.enum)),
        )


def _shortened(text: str) -> str:
    ending = "…" if len(text) > _LONGEST_TEXT else ""
    return f"  {' '.join(text[:_LONGEST_TEXT].split())}{ending}"


def _choices(session: Session, question: Question) -> Iterator[Line]:
    side = question.side
    if question.query is not None:
        outcome = "" if question.choices else "  nothing found"
        yield "bold", f"Search the {OTHER_SIDE[side]}: {question.query}_{outcome}"
    statuses = {ends(row): row.status for row in rows_about(session.review.mapping, question.subject)}
    for number, pair in enumerate(question.choices):
        text = (question.filler and formula_of(question.filler)) or "no counterpart"
        if pair:
            _, text = other_end(pair, side)
            chance = session.explainer.account(pair).confidence
            if chance is not None:
                text += f"  {chance:.2f}"
            if pair in statuses:
                text += f"  {statuses[pair]}"
        label = number + 1 if question.query is None else " "
        if number == question.selected:
            yield SELECTED, f"> {label}  {text}"
        else:
            yield "", f"  {label}  {text}"


def _counterpart(session: Session, question: Question, pair: PathPair) -> Iterator[Line]:
    side = question.side
    yield from _field(session, other_end(pair, side))
    for row in session.review.proposals(pair):
        if row.convert:
            yield "", f"Convert: {row.convert.as_written()}"
        if row.note:
            yield "ansiyellow", f"Note: {row.note}"
    for held in rows_about(session.review.mapping, other_end(pair, side)):
        if held.status == "accepted" and ends(held) != pair:
            outcome = "both matches would stand" if isinstance(held, Match) else "this would replace that"
            partner = path_on(held, side) or formula_of(held) or "no counterpart"
            yield "ansiyellow", f"Already settled with {partner}; {outcome}."
    account = session.explainer.account(pair)
    yield "bold", f"Why ({figures(account)})"
    if account.ruled_out:
        yield "", f"  Ruled out: {account.ruled_out}"
    for weight, text in account_lines(account, question.reasons.get(pair, ()), _REASONS):
        yield "ansigreen" if weight > 0 else "ansired", f"  {weight:+5.1f}  {text}"
