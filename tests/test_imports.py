import ast
import subprocess
import sys
from functools import cache
from graphlib import TopologicalSorter

import pytest

from tests.support import ROOT

PACKAGE = ROOT / "ari_cli"
# In each folder, a part may import only the parts that come after it.
ORDERS = {
    "": "__main__ __init__ cli api batch training advice pipeline review checking export guidance"
    " examples mapping migration scoring solving features meaning language artifacts outputs schema records"
    " compute values support",
    "cli": "app commands views options terminal",
    "migration": "propose run plan suggest",
    "training": "train encoder fit data options",
}


@cache
def imports():
    """By module, as in ("cli", "app"). Also those inside functions, and those for types alone."""
    files = {file.relative_to(PACKAGE).with_suffix("").parts: file for file in PACKAGE.rglob("*.py")}
    found = {}
    for module, file in files.items():
        names = []
        for node in ast.walk(ast.parse(file.read_text("utf-8"))):
            if isinstance(node, ast.ImportFrom):
                assert not node.level, f"{file}: a relative import"
                names += [node.module, *(f"{node.module}.{alias.name}" for alias in node.names)]
            elif isinstance(node, ast.Import):
                names += [alias.name for alias in node.names]
        own = {tuple(name.split(".")[1:]) for name in names if name.startswith("ari_cli.")}
        found[module] = own & files.keys()
    return found


@pytest.mark.parametrize("folder", ORDERS)
def test_imports_run_one_way(folder):
    order, above = ORDERS[folder].split(), tuple(folder.split())
    parts = {module: module[len(above)] for module in imports() if module[: len(above)] == above}
    assert {*parts.values(), "__init__"} == {*order, "__init__"}
    upward = [
        (module, other)
        for module, part in parts.items()
        for other in imports()[module]
        if other in parts and order.index(parts[other]) < order.index(part)
    ]
    assert upward == []


def test_no_modules_import_each_other():
    assert len(list(TopologicalSorter(imports()).static_order())) == len(imports())


def test_help_and_check_load_no_numerical_library():
    script = (
        "import sys, ari_cli.cli.app, ari_cli.api.checking; ari_cli.cli.app.build_app();"
        "print(*{'numpy', 'scipy', 'lightgbm', 'pulp'} & sys.modules.keys())"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True).split() == []


def test_every_public_name_loads():
    subprocess.run([sys.executable, "-c", "from ari_cli import *"], check=True)
