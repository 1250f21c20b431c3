"""The terminal session of `ari review`: what it shows, and which keys it reads."""

import asyncio
import json
import signal
import sys
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from textwrap import fill

from prompt_toolkit.application import Application, get_app
from prompt_toolkit.filters import Condition
from prompt_toolkit.formatted_text import StyleAndTextTuples
from prompt_toolkit.key_binding import KeyBindings, KeyPressEvent
from prompt_toolkit.keys import Keys
from prompt_toolkit.layout import FormattedTextControl, HSplit, Layout, Window
from prompt_toolkit.output import create_output

from ari_cli.artifacts.common import PathPair
from ari_cli.artifacts.mapping_rows import Match
from ari_cli.cli.terminal import printable
from ari_cli.mapping.decisions import Subject, ends, path_on
from ari_cli.review.answers import other_end, rows_about
from ari_cli.review.explanation import account_lines, figures
from ari_cli.review.session import Question, Session
from ari_cli.schema.fields import OTHER_SIDE, type_in_words

_Line = tuple[str, str]  # style and text
_KEYS = {
    "asking": "Enter accept   1-9 ↑↓ choose   / search   n no counterpart   r reject   g group\n"
    "d dropped sources   Tab other end   + further counterpart   s skip   u undo   q quit",
    "searching": "Type to search   ↑↓ choose   Enter accept   Esc back",
    "grouping": "Enter accept all of these   ↑↓ choose   Tab ask about this one   Esc back",
    "done": "q quit   u undo   + further counterpart",
}
_MOMENT = 0.05  # seconds
_SELECTED = "reverse"
_LONGEST_TEXT, _REASONS, _NARROWEST = 150, 4, 20


def run_session(session: Session, title: str) -> None:
    def window(lines: Callable[[], Iterator[_Line]], style: str = "", grows: bool = False) -> Window:
        control = FormattedTextControl(lambda: _fragments(lines()), focusable=grows, show_cursor=False)
        return Window(control, style=style, wrap_lines=True, dont_extend_height=not grows)

    async def add_reasons() -> None:
        """They take a moment, so they wait until a question has stood for one."""
        while True:
            question = session.question
            await asyncio.sleep(_MOMENT)
            if session.question is question and session.weigh():
                application.invalidate()

    def start() -> None:
        application.create_background_task(add_reasons())
        # Through the loop, since an exception in the middle of drawing would leave the terminal raw.
        with suppress(NotImplementedError):  # Windows
            end = partial(application.exit, exception=SystemExit(128 + signal.SIGTERM))
            asyncio.get_running_loop().add_signal_handler(signal.SIGTERM, end)

    heading = window(lambda: iter([("", _progress(session, title))]), "bold")
    footer = window(lambda: _footer(session))
    application: Application[None] = Application(
        Layout(HSplit([heading, window(lambda: _body(session), grows=True), footer])),
        key_bindings=_bindings(session),
        full_screen=True,
        output=create_output(sys.stderr),
    )
    application.ttimeoutlen = 0.05  # how long Esc waits to become an arrow key
    try:
        application.run(start, set_exception_handler=False)
    except EOFError:  # the terminal has gone, and every answer is saved
        return


def _mode(session: Session) -> str:
    if (question := session.question) is None:
        return "done"
    if question.group:
        return "grouping"
    return "asking" if question.query is None else "searching"


def _bindings(session: Session) -> KeyBindings:
    bindings = KeyBindings()

    def bind(modes: str, keys: str, action: Callable[[KeyPressEvent], object]) -> None:
        def handle(event: KeyPressEvent) -> None:
            session.message, session.has_failed = "", False
            action(event)

        for key in keys.split():
            bindings.add(key, filter=Condition(lambda: _mode(session) in modes.split()), eager=True)(handle)

    def on_question(action: Callable[[Question], None]) -> Callable[[KeyPressEvent], None]:
        return lambda _: action(session.question) if session.question else None

    def typed(change: Callable[[str, str], str]) -> Callable[[KeyPressEvent], None]:
        def search(event: KeyPressEvent) -> None:
            if question := session.question:
                session.search(question, change(question.query or "", event.data))

        return search

    def appended(query: str, key: str) -> str:
        return query if key.startswith("\x1b") else query + "".join(filter(str.isprintable, key))

    choosing = "asking searching grouping"
    bind("searching", f"{Keys.Any.value} {Keys.BracketedPaste.value}", typed(appended))
    bind("searching", "backspace", typed(lambda query, _: query[:-1]))
    bind("asking", "/", typed(lambda *_: ""))
    bind(choosing, "enter", on_question(session.accept))
    bind(choosing, "up", lambda _: session.move(-1))
    bind(choosing, "down", lambda _: session.move(1))
    bind(choosing, "escape", on_question(session.back))
    bind("asking", " ".join("123456789"), lambda event: session.select(int(event.data) - 1))
    actions = {"a": session.accept, "n": session.no_counterpart, "r": session.reject, "s": session.skip}
    for key, action in (actions | {"g": session.show_group, "d": session.show_drops}).items():
        bind("asking", key, on_question(action))
    bind("asking grouping", "tab", on_question(session.turn))
    bind("asking done", "+", lambda _: session.ask_again())
    bind("asking done", "u", lambda _: session.undo())
    bind("asking grouping done", "q", lambda event: event.app.exit())
    bind(f"{choosing} done", "c-c c-d <sigint>", lambda event: event.app.exit())
    return bindings


def _fragments(lines: Iterator[_Line]) -> StyleAndTextTuples:
    fragments: StyleAndTextTuples = []
    width = max(get_app().output.get_size().columns, _NARROWEST)
    for style, text in lines:
        if style == _SELECTED:
            fragments.append(("[SetCursorPosition]", ""))  # keeps it in view
        fragments += [(style, fill(printable(text), width, subsequent_indent="    ")), ("", "\n")]
    return fragments[:-1]


def _progress(session: Session, title: str) -> str:
    return f"{title}: {session.left} to review, {session.review.answers} answered"


def _footer(session: Session) -> Iterator[_Line]:
    yield "ansired" if session.has_failed else "ansigreen", session.message
    yield from (("ansicyan", line) for line in _KEYS[_mode(session)].split("\n"))


def _body(session: Session) -> Iterator[_Line]:
    yield "", ""
    if (question := session.question) is None:
        yield "", "Only skipped rows are left." if session.left else "Every row is decided."
    elif question.group:
        yield from _group(question)
    else:
        yield from _field(session, question.subject)
        yield "", ""
        yield from _choices(session, question)
        yield "", ""
        if pair := question.choice:
            yield from _counterpart(session, question, pair)
        elif question.query is None:
            yield "", session.explainer.explain(question.subject).summary


def _group(question: Question) -> Iterator[_Line]:
    if question.remarks:
        yield (
            "bold",
            f"Drop the values of these {len(question.group)} sources? The likeliest mistakes come first.",
        )
    else:
        yield "bold", f"Accept these {len(question.group)} rows?"
    for number, row in enumerate(question.group):
        if question.remarks:
            text, remark = str(row.source), question.remarks[number]
        else:
            text = " -> ".join(path or "no counterpart" for path in ends(row))
            remark = (row.note or row.status) if row.status == "needs-review" else ""
        yield (
            _SELECTED if number == question.selected else "",
            f"  {text}  ({remark})" if remark else f"  {text}",
        )


def _field(session: Session, subject: Subject) -> Iterator[_Line]:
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


def _choices(session: Session, question: Question) -> Iterator[_Line]:
    side = question.side
    if question.query is not None:
        outcome = "" if question.choices else "  nothing found"
        yield "bold", f"Search the {OTHER_SIDE[side]}: {question.query}_{outcome}"
    statuses = {ends(row): row.status for row in rows_about(session.review.mapping, question.subject)}
    for number, pair in enumerate(question.choices):
        text = "no counterpart"
        if pair:
            _, text = other_end(pair, side)
            chance = session.explainer.account(pair).confidence
            if chance is not None:
                text += f"  {chance:.2f}"
            if pair in statuses:
                text += f"  {statuses[pair]}"
        label = number + 1 if question.query is None else " "
        if number == question.selected:
            yield _SELECTED, f"> {label}  {text}"
        else:
            yield "", f"  {label}  {text}"


def _counterpart(session: Session, question: Question, pair: PathPair) -> Iterator[_Line]:
    side = question.side
    yield from _field(session, other_end(pair, side))
    for row in session.review.proposals(pair):
        if row.convert:
            yield "", f"Convert: {row.convert.model_dump_json(exclude_defaults=True)}"
        if row.note:
            yield "ansiyellow", f"Note: {row.note}"
    for held in rows_about(session.review.mapping, other_end(pair, side)):
        if held.status == "accepted" and ends(held) != pair:
            outcome = "both matches would stand" if isinstance(held, Match) else "this would replace that"
            yield (
                "ansiyellow",
                f"Already settled with {path_on(held, side) or 'no counterpart'}; {outcome}.",
            )
    account = session.explainer.account(pair)
    yield "bold", f"Why ({figures(account)})"
    if account.ruled_out:
        yield "", f"  Ruled out: {account.ruled_out}"
    for weight, text in account_lines(account, question.reasons.get(pair, ()), _REASONS):
        yield "ansigreen" if weight > 0 else "ansired", f"  {weight:+5.1f}  {text}"
