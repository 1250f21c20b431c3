import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import ari_cli
from ari_cli.cli.app import COMMANDS
from tests.support import FIXTURES, ROOT

PAGES = {page: page.read_text("utf-8") for page in [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]}
SCRIPTS = {page.name: re.findall(r"(?ms)^```sh\n(.*?)^```$", text) for page, text in PAGES.items()}


@pytest.mark.parametrize("page", [page for page, blocks in SCRIPTS.items() if blocks])
def test_the_commands_of_a_page_run_in_order(page, tmp_path):
    shutil.copytree(FIXTURES, tmp_path / "fixtures")
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    done = subprocess.run(
        ["bash", "-euxo", "pipefail", "-c", "".join(SCRIPTS[page])],
        cwd=tmp_path,
        env=os.environ | {"PATH": path},
        stdin=subprocess.DEVNULL,
        capture_output=True,
        encoding="utf-8",
        check=False,
    )
    assert done.returncode == 0, done.stderr
    assert "Traceback" not in done.stderr, done.stderr
    assert {entry.name for entry in tmp_path.iterdir()} <= {"fixtures", "out"}


def test_every_command_is_documented():
    manual, commands = "".join(PAGES.values()), [name for names in COMMANDS.values() for name in names]
    assert [name for name in commands if not re.search(rf"\bari {name}(?![\w-])", manual)] == []


def test_every_public_name_is_documented():
    assert [name for name in ari_cli.__all__ if name not in PAGES[ROOT / "docs" / "python.md"]] == []


def anchors(page):
    headings = re.findall(r"(?m)^#+ (.*)", page.read_text("utf-8"))
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for file, anchor in re.findall(r"\]\(([^):#]*)#?([\w-]*)\)", page.read_text("utf-8")):
        linked = page.parent / (file or page.name)
        assert linked.exists(), file
        assert not anchor or anchor in anchors(linked), f"{file}#{anchor}"
