"""The terminal session of `ari review`: what it shows, and which keys it reads."""

import asyncio
import signal
import sys
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from textwrap import fill

from prompt_toolkit.application import Application, get_app
from prompt_toolkit.buffer import Buffer
from prompt_toolkit.document import Document
from prompt_toolkit.filters import Condition
from prompt_toolkit.formatted_text import StyleAndTextTuples
from prompt_toolkit.key_binding import KeyBindings, KeyPressEvent
from prompt_toolkit.keys import Keys
from prompt_toolkit.layout import (
    BufferControl,
    ConditionalContainer,
    FormattedTextControl,
    HSplit,
    Layout,
    Window,
)
from prompt_toolkit.output import create_output

from ari_cli.cli.terminal import printable
from ari_cli.cli.views.review_body import SELECTED, Line, body
from ari_cli.review.entries import Room
from ari_cli.review.question import Question
from ari_cli.review.session import Session
from ari_cli.support.wording import counted

_KEYS = {
    "asking": "Enter accept   1-9 ↑↓ choose   / search   n no counterpart   x nor below it\n"
    "r reject   g group   d dropped sources   Tab other end   + further counterpart\n"
    "c conversion   e expression   s skip   Esc back   u undo   q quit",
    "editing": "Enter accept   Esc back",
    "searching": "Type to search   ↑↓ choose   Enter accept   Esc back",
    "grouping": "Enter accept all of these   ↑↓ choose   Tab open this one   s skip all\n"
    "n no counterpart   x nor below it   u undo   q quit   (+ a subtree, * new)",
    "surveying": "x nothing in it has a counterpart   ↑↓ choose   Tab look inside\n"
    "Enter go on to the fields   u undo   q quit",
    "done": "q quit   u undo   + further counterpart",
}
_MOMENT = 0.05  # seconds
_NARROWEST, _WIDTH_OF_KEYS = 20, 80
_AROUND_LIST, _INDENT = 8, 6  # lines above and below a list, with two to spare; columns before its text


def run_session(session: Session, title: str, has_next: bool = False) -> bool:
    """Returns whether the reviewer went on to the next mapping of a folder."""

    def window(lines: Callable[[], Iterator[Line]], style: str = "", grows: bool = False) -> Window:
        control = FormattedTextControl(lambda: _fragments(lines()), focusable=grows, show_cursor=False)
        return Window(control, style=style, wrap_lines=True, dont_extend_height=not grows)

    async def add_reasons() -> None:
        """They take a moment, so they wait until a question has stood for one."""
        while True:
            asked = session.question
            await asyncio.sleep(_MOMENT)
            if session.question is asked and session.weigh():
                application.invalidate()

    def start() -> None:
        application.create_background_task(add_reasons())
        # Through the loop, since an exception in the middle of drawing would leave the terminal raw.
        with suppress(NotImplementedError):  # Windows
            end = partial(application.exit, exception=SystemExit(128 + signal.SIGTERM))
            asyncio.get_running_loop().add_signal_handler(signal.SIGTERM, end)

    heading = window(lambda: iter([("", _progress(session, title))]), "bold")
    footer = window(lambda: _footer(session, has_next))
    typing = Buffer(multiline=False, on_text_changed=lambda buffer: _on_typing(session, buffer.text))
    line = Window(BufferControl(typing), style="bold", wrap_lines=True, dont_extend_height=True)
    editing = ConditionalContainer(line, Condition(lambda: _mode(session) == "editing"))
    question = window(lambda: body(session), grows=True)

    def focus() -> None:
        """Keys that have no binding here go to the line that is being typed."""
        edit = session.question and session.question.edit
        if edit and not application.layout.has_focus(line):
            typing.reset(Document(edit.text))
        application.layout.focus(line if edit else question)

    application: Application[bool] = Application(
        Layout(HSplit([heading, question, editing, footer])),
        key_bindings=_bindings(session, focus, has_next),
        before_render=lambda _: session.resize(_room()),
        full_screen=True,
        output=create_output(sys.stderr),
    )
    application.ttimeoutlen = 0.05  # how long Esc waits to become an arrow key
    try:
        return bool(application.run(start, set_exception_handler=False))
    except EOFError:  # the terminal has gone, and every answer is saved
        return False


def _room() -> Room:
    size = get_app().output.get_size()
    around = _AROUND_LIST if size.columns >= _WIDTH_OF_KEYS else 2 * _AROUND_LIST
    return Room(size.rows - around, max(size.columns, _NARROWEST) - _INDENT)


def _on_typing(session: Session, text: str) -> None:
    if session.question and session.question.edit:
        session.editor.change(session.question.edit, text)


def _mode(session: Session) -> str:
    if (question := session.question) is None:
        return "done"
    if question.edit:
        return "editing"
    if question.entries:
        return "surveying" if question.is_overview else "grouping"
    return "asking" if question.query is None else "searching"


def _bindings(session: Session, after_each: Callable[[], None], has_next: bool) -> KeyBindings:
    bindings = KeyBindings()

    def bind(modes: str, keys: str, action: Callable[[KeyPressEvent], object]) -> None:
        def handle(event: KeyPressEvent) -> None:
            session.message, session.has_failed = "", False
            action(event)
            after_each()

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

    choosing = "asking searching grouping surveying"
    bind("searching", f"{Keys.Any.value} {Keys.BracketedPaste.value}", typed(appended))
    bind("searching", "backspace", typed(lambda query, _: query[:-1]))
    bind("asking", "/", typed(lambda *_: ""))
    bind(f"{choosing} editing", "enter", on_question(session.accept))
    bind(choosing, "up", lambda _: session.move(-1))
    bind(choosing, "down", lambda _: session.move(1))
    bind(f"{choosing} editing", "escape", on_question(session.back))
    bind("asking", " ".join("123456789"), lambda event: session.select(int(event.data) - 1))
    actions = {"a": session.accept, "r": session.reject}
    actions |= {"g": session.show_group, "d": session.show_drops}
    actions |= {"c": session.edit_conversion, "e": session.edit_expression}
    for key, action in actions.items():
        bind("asking", key, on_question(action))
    anywhere = {
        "n": session.no_counterpart,
        "x": session.nothing_below,
        "s": session.skip,
        "tab": session.turn,
    }
    for key, action in anywhere.items():
        bind("asking grouping surveying", key, on_question(action))
    bind("asking grouping done", "+", lambda _: session.ask_again())
    bind("asking grouping surveying done", "u", lambda _: session.undo())
    bind("asking grouping surveying done", "q", lambda event: event.app.exit())
    bind(f"{choosing} editing done", "c-c c-d <sigint>", lambda event: event.app.exit())
    if has_next:
        bind("done", "enter", lambda event: event.app.exit(result=True))
    return bindings


def _fragments(lines: Iterator[Line]) -> StyleAndTextTuples:
    fragments: StyleAndTextTuples = []
    width = max(get_app().output.get_size().columns, _NARROWEST)
    for style, text in lines:
        if style == SELECTED:
            fragments.append(("[SetCursorPosition]", ""))  # keeps it in view
        fragments += [(style, fill(printable(text), width, subsequent_indent="    ")), ("", "\n")]
    return fragments[:-1]


def _progress(session: Session, title: str) -> str:
    turns = session.asker.turns
    questions = f" in about {counted(len(turns), 'question')}" if turns else ""
    return f"{title}: {session.left} to review{questions}, {session.review.answers} answered"


def _footer(session: Session, has_next: bool) -> Iterator[Line]:
    yield "ansired" if session.has_failed else "ansigreen", session.message
    if has_next and session.question is None:
        yield "ansicyan", "Enter next mapping"
    yield from (("ansicyan", line) for line in _KEYS[_mode(session)].split("\n"))
