"""The `ari` command: its table of subcommands, and how a run ends."""

import atexit
import os
import signal
import sys
from contextlib import suppress
from importlib import import_module
from typing import Annotated, NoReturn

import typer

from ari_cli.cli.options.groups import with_groups_spread
from ari_cli.cli.terminal import say
from ari_cli.support.errors import AriError
from ari_cli.support.garbage import collect_seldom

_COULD_NOT_RUN, _INTERRUPTED, _PIPE_CLOSED = 2, 130, 141

# Each command is the `run` function of the module that bears its name.
COMMANDS = {
    "Match": ["map", "advise", "batch", "fields", "infer", "evaluate"],
    "Keep a mapping": ["review", "explain", "check"],
    "Migrate": ["apply", "export"],
    "Stages and training": ["featurize", "score", "solve", "synth", "train", "train-encoder"],
}


def _show_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        print(f"ari {version('ari-schema-mapper')}")
        raise typer.Exit


def _options(
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, is_eager=True, help="Show the version.")
    ] = False,
) -> None:
    """Find which fields of two JSON Schemas correspond, then migrate records with that mapping."""


def build_app(wanted: str | None = None) -> typer.Typer:
    """When `wanted` names a command, only that one is loaded."""
    app = typer.Typer(callback=_options, no_args_is_help=True, pretty_exceptions_enable=False)
    panels = {name: panel for panel, names in COMMANDS.items() for name in names}
    names = [name for name in panels if name == wanted] or list(panels)
    for name in names:
        module = import_module(f"ari_cli.cli.commands.{name.replace('-', '_')}")
        app.command(name, rich_help_panel=panels[name])(with_groups_spread(module.run))
    return app


def _save_idle_work() -> None:
    """Together, about a quarter of a small `ari map`."""
    collect_seldom()
    os.environ.setdefault("OPENBLAS_THREAD_TIMEOUT", "18")  # idle threads soon stop spinning
    os.environ.setdefault("PYDANTIC_DISABLE_PLUGINS", "__all__")  # or every installed package is searched


def main() -> None:
    _save_idle_work()
    statuses: list[int] = []
    atexit.register(_leave_at_once, statuses)  # the first to be registered runs last
    try:
        _run_and_report()
    except SystemExit as ending:
        if isinstance(ending.code, int):
            statuses.append(ending.code)
        raise


def _leave_at_once(statuses: list[int]) -> None:
    """Every clean-up has run by now. Taking the modules apart as well would cost a tenth of a short run."""
    if statuses:
        for stream in filter(None, (sys.stdout, sys.stderr)):
            stream.flush()
        os._exit(statuses[0])


def _run_and_report() -> None:
    for name in "SIGTERM", "SIGHUP":
        # As exceptions, so that partial files and CBC are cleaned up. A signal that nohup ignores stays so.
        if (number := getattr(signal, name, None)) and signal.getsignal(number) != signal.SIG_IGN:
            signal.signal(number, lambda received, _: sys.exit(128 + received))
    try:
        _run_command()
    except KeyboardInterrupt:
        _stop(_INTERRUPTED, "interrupted")
    except BrokenPipeError:
        _stop(_PIPE_CLOSED)
    except AriError as error:
        _stop(_COULD_NOT_RUN, str(error))
    except MemoryError:
        _stop(_COULD_NOT_RUN, "out of memory; map a part of each schema, as in FILE#/json/pointer")
    except OSError as error:
        # Named files report their own failures, so this is most likely standard output.
        failed = error.filename or "the result cannot be written"
        _stop(
            _COULD_NOT_RUN, f"{failed}: {error.strerror or error}; check the free space and the permissions"
        )


def _run_command() -> None:
    if sys.stdout is None:
        raise AriError("standard output is closed; send it to a file or to /dev/null instead")
    try:
        build_app(sys.argv[1] if len(sys.argv) > 1 else None)(prog_name="ari")
    except SystemExit as ending:
        # typer and rich answer a closed pipe with exit 1, which here means findings.
        if isinstance(ending.__context__, BrokenPipeError):
            raise BrokenPipeError from None
        if ending.code == _INTERRUPTED:
            raise KeyboardInterrupt from None
        sys.stdout.flush()  # now, while a failure can still be reported
        raise


def _stop(status: int, message: str | None = None) -> NoReturn:
    with suppress(OSError):
        if message is not None:
            say(f"ari: {message}")
    for stream in filter(None, (sys.stdout, sys.stderr)):
        try:
            stream.flush()
        except OSError:  # Python would try again as it exits, complain, and change the status
            os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
    sys.exit(status)
