import subprocess
import sys

import pytest
from hypothesis import settings

settings.register_profile("ari", derandomize=True, deadline=None, database=None)
settings.load_profile("ari")


@pytest.fixture
def ari(tmp_path):
    """Run the real command in a temporary folder, and check its exit status."""

    def run(*arguments, stdin="", status=0, **options):
        done = subprocess.run(
            [sys.executable, "-m", "ari_cli", *map(str, arguments)],
            input=stdin,
            capture_output=True,
            encoding="utf-8",
            check=False,
            **{"cwd": tmp_path} | options,
        )
        assert "Traceback" not in done.stderr, done.stderr
        assert done.returncode == status, done.stderr
        return done

    return run
