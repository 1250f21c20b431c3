"""What a killed run leaves beside its output, and who clears it."""

import os
import stat
import subprocess
import sys
from contextlib import contextmanager

import pytest

from ari_cli.support import partials
from ari_cli.support.files import open_output
from tests.support import write_jsonl

WRITER = """
import sys
from ari_cli.support import files, partials

if sys.argv[1] == "named":  # as on a system without nameless files
    partials._open_nameless = lambda folder: None
with files.open_output("out") as stream:
    stream.write(b"records")
    stream.flush()
    print(flush=True)
    sys.stdin.readline()
"""
EARLIER_NAME = ".ari-0123456789ab.partial"
on_linux = pytest.mark.skipif(sys.platform != "linux", reason="nameless files and leases are Linux's")


@contextmanager
def writing(folder, way):
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-c", WRITER, way], cwd=folder, **pipes) as process:
        assert process.stdout.readline()
        yield process


@pytest.fixture
def later_run(ari, tmp_path):
    """Writes another file in the folder, and gives the hidden files that are left."""

    def run():
        ari("infer", write_jsonl(tmp_path / "r.jsonl", [{"a": 1}]), "-o", "schema.json")
        return sorted(file.name for file in tmp_path.glob(".*"))

    return run


@on_linux
def test_a_killed_run_leaves_nothing(tmp_path):
    with writing(tmp_path, "nameless") as process:
        process.kill()
    assert list(tmp_path.iterdir()) == []


def test_a_named_partial_goes_once_its_writer_is_dead(later_run, tmp_path):
    with writing(tmp_path, "named") as process:
        (name,) = later_run()
        process.kill()
    assert (tmp_path / name).read_bytes() == b"records"
    assert later_run() == []


@pytest.mark.parametrize("way", ["named", "nameless"])
def test_a_live_run_finishes_after_another_has_cleared_its_folder(later_run, tmp_path, way):
    with writing(tmp_path, way) as process:
        later_run()
        process.communicate(b"\n")
    assert (process.returncode, (tmp_path / "out").read_bytes()) == (0, b"records")
    assert list(tmp_path.glob(".*")) == []


@on_linux
def test_a_partial_of_the_first_release_goes_only_when_nobody_writes_it(later_run, tmp_path):
    with (tmp_path / EARLIER_NAME).open("xb"):
        os.utime(tmp_path / EARLIER_NAME, (0, 0))
        assert later_run() == [EARLIER_NAME]
    os.utime(tmp_path / EARLIER_NAME)
    assert later_run() == []


@pytest.mark.parametrize("platform", ["darwin", "win32"])
def test_elsewhere_such_a_partial_goes_by_its_age(tmp_path, monkeypatch, platform):
    fresh, old = tmp_path / EARLIER_NAME, tmp_path / ".ari-ba9876543210.partial"
    fresh.touch()
    old.touch()
    os.utime(old, (0, 0))
    monkeypatch.setattr(sys, "platform", platform)
    with open_output(tmp_path / "out") as stream:
        stream.write(b"whole")
    assert sorted(tmp_path.iterdir()) == [fresh, tmp_path / "out"]


def test_other_hidden_files_stay(later_run, tmp_path):
    names = [".ari-batch", ".ari-notes.partial"]
    for name in names:
        (tmp_path / name).touch()
    assert later_run() == names


@pytest.mark.parametrize("way", ["named", "nameless"])
def test_a_new_output_has_the_usual_mode_and_a_replaced_one_keeps_its_own(tmp_path, monkeypatch, way):
    if way == "named":
        monkeypatch.setattr(partials, "_open_nameless", lambda folder: None)
    (tmp_path / "usual").touch()
    (tmp_path / "private").touch(0o600)
    for name in "new", "private":
        with open_output(tmp_path / name) as stream:
            stream.write(b"x")
    assert (tmp_path / "new").stat().st_mode == (tmp_path / "usual").stat().st_mode
    assert stat.S_IMODE((tmp_path / "private").stat().st_mode) == 0o600
