"""What commands share in talking to a person: tables, messages and progress."""

import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING

from ari_cli.support.files import STANDARD_STREAM
from ari_cli.support.progress import Progress, no_progress

if TYPE_CHECKING:
    from rich.text import Text

_CONTROL_CHARACTERS = {code: f"\\x{code:02x}" for code in (*range(32), *range(127, 160)) if code != ord("\n")}


def printable(text: str) -> str:
    """Users' text with terminal control characters spelled out."""
    return text.translate(_CONTROL_CHARACTERS)


def say(message: str) -> None:
    print(printable(message), file=sys.stderr)


def warn(message: str) -> None:
    say(f"ari: warning: {message}")


def wants_table(output: object = None) -> bool:
    return output is None and sys.stdout.isatty()


def destination(output: str | None) -> str:
    return STANDARD_STREAM if output is None else output


def destination_unless_table(output: str | None) -> str | None:
    """None when a person is watching, who gets a table and no JSONL."""
    return None if wants_table(output) else destination(output)


def cell(text: str, style: str = "") -> "Text":
    """Text that rich will not read as markup."""
    from rich.text import Text

    return Text(printable(text), style=style)


def print_table(title: str, columns: Sequence[str], rows: Iterable[Sequence["str | Text"]]) -> None:
    from rich import box
    from rich.console import Console
    from rich.table import Column, Table

    headers = [Column(name, overflow="fold") for name in columns]
    table = Table(*headers, title=cell(title, "bold"), title_justify="left", box=box.SIMPLE_HEAD)
    for row in rows:
        table.add_row(*(cell(value) if isinstance(value, str) else value for value in row))
    Console().print(table)


@contextmanager
def showing_progress(unless: bool = False) -> Iterator[Progress]:
    """A progress bar on standard error, when that is a terminal. It would garble a result written there."""
    if unless or not sys.stderr.isatty():
        yield no_progress
        return
    from rich import progress
    from rich.console import Console

    columns = progress.TextColumn("{task.description}", markup=False), progress.BarColumn()
    with progress.Progress(
        *columns,
        progress.TimeElapsedColumn(),
        console=Console(stderr=True),
        transient=True,
        redirect_stdout=False,
    ) as bar:
        task = bar.add_task("", total=None)
        yield lambda step, done, total: bar.update(
            task, description=printable(step), completed=done, total=total
        )
