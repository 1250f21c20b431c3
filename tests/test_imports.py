import ast
import subprocess
import sys
from collections import defaultdict
from graphlib import TopologicalSorter

from tests.support import ROOT

PACKAGE = ROOT / "ari_cli"
# A part may import those of its own layer and of the layers below.
LAYERS = [
    "__init__ __main__",
    "cli",
    "api",
    "batch",
    "pipeline review checking export training",
    "features guidance mapping migration scoring solving",
    "meaning",
    "language",
    "artifacts",
    "schema",
    "records",
    "values",
    "support",
]
DEPTHS = {part: depth for depth, layer in enumerate(LAYERS) for part in layer.split()}


def imports_by_part():
    """Also those inside functions, and those for types alone."""
    found = defaultdict(set)
    for file in PACKAGE.rglob("*.py"):
        part, names = file.relative_to(PACKAGE).parts[0].removesuffix(".py"), []
        for node in ast.walk(ast.parse(file.read_text("utf-8"))):
            if isinstance(node, ast.ImportFrom):
                assert not node.level, f"{file}: a relative import"
                names += [f"{node.module}.{alias.name}" for alias in node.names]
            elif isinstance(node, ast.Import):
                names += [alias.name for alias in node.names]
        found[part] |= {name.split(".")[1] for name in names if name.startswith("ari_cli.")} - {part}
    return found


def test_imports_run_one_way():
    imports = imports_by_part()
    assert imports.keys() == DEPTHS.keys()
    assert [(one, other) for one in imports for other in imports[one] if DEPTHS[other] < DEPTHS[one]] == []
    TopologicalSorter(imports).prepare()  # raises on a cycle


def test_help_and_check_load_no_numerical_library():
    script = (
        "import sys, ari_cli.cli.app, ari_cli.api.checking; ari_cli.cli.app.build_app();"
        "print(*{'numpy', 'scipy', 'lightgbm', 'pulp'} & sys.modules.keys())"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True).split() == []


def test_every_public_name_loads():
    subprocess.run([sys.executable, "-c", "from ari_cli import *"], check=True)
