"""The `ari` command: its table of subcommands, and how a run ends."""

import os
import signal
import sys
from importlib import import_module
from importlib.util import find_spec
from typing import Annotated

import typer

from ari_cli.errors import AriError

# Each command is the `run` function of the module that bears its name.
COMMANDS = {
    "Match": ["map", "batch", "fields", "infer", "evaluate"],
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
    for name in [wanted] if wanted is not None and wanted in panels else panels:
        module = f"ari_cli.cli.{name.replace('-', '_')}"
        if find_spec(module):
            app.command(name, rich_help_panel=panels[name])(import_module(module).run)
    return app


def main() -> None:
    # As an exception, so that partial files and CBC are cleaned up.
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(128 + signal.SIGTERM))
    try:
        build_app(sys.argv[1] if len(sys.argv) > 1 else None)(prog_name="ari")
    except AriError as error:
        print(f"ari: {error}", file=sys.stderr)
        sys.exit(2)
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        sys.exit(141)
