import os
import tomllib

import pytest

from ari_cli.cli.app import build_app
from tests.support import ROOT


def test_the_version_is_the_projects(ari):
    project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
    assert ari("--version").stdout == f"ari {project['version']}\n"


def test_every_command_has_an_example():
    commands = build_app().registered_commands
    assert len(commands) > 10
    assert [one.name for one in commands if f"Example: ari {one.name} " not in one.callback.__doc__] == []


@pytest.mark.parametrize(
    ("typed", "offered"),
    [("ari ba", ["batch"]), ("ari map --cardinality one", ["one-to-one", "one-to-many"])],
)
def test_the_shell_completes_commands_and_choices(ari, typed, offered):
    asking = {"_ARI_COMPLETE": "complete_bash", "COMP_WORDS": typed, "COMP_CWORD": str(typed.count(" "))}
    assert ari(env=os.environ | asking).stdout.split() == offered
