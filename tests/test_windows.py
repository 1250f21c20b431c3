"""What differs on Windows, simulated."""

import ntpath
import os
import subprocess
import sys
from types import SimpleNamespace

import ari_cli
from ari_cli.support import files
from tests.support import object_schema, rows_of, write_json


def test_a_file_on_another_drive_is_named_in_full(monkeypatch):
    monkeypatch.setattr(files, "os", SimpleNamespace(path=ntpath, curdir="."))
    assert files.relative_name(r"C:\work\a.json", r"C:\work\out") == r"..\a.json"
    assert files.relative_name(r"C:\work\a.json", r"D:\out") == r"C:\work\a.json"


def test_a_mapping_on_another_drive_finds_its_schemas(tmp_path, monkeypatch):
    def no_way(path, start=None):
        raise ValueError("path is on mount 'C:', start on mount 'D:'")

    write_json(tmp_path / "place.json", object_schema(city="string"))
    schema = write_json(tmp_path / "s.json", object_schema(home={"$ref": "place.json"}))
    output = tmp_path / "out" / "m.jsonl"
    with monkeypatch.context() as patch:
        patch.setattr(os.path, "relpath", no_way)
        ari_cli.map_schemas(schema, schema, output)
        assert ari_cli.read_mapping(output).header.source_schema == str(schema)
    assert rows_of(output.read_text("utf-8"))[0]["source_schema"] == str(schema)


def test_the_bundled_cbc_is_found_with_its_suffix():
    script = """
import importlib, os
from unittest.mock import patch
import pulp
from pulp.apis import coin_api, core
from ari_cli.solving import cbc

patch("ctypes.windll", create=True).start()
with patch.object(os, "name", "nt"), patch.object(core, "operating_system", "win"):
    pulp.PULP_CBC_CMD = importlib.reload(coin_api).PULP_CBC_CMD
with patch.object(os, "access", return_value=True):  # Windows has no bit for "executable"
    print(cbc._executable())
"""
    found = subprocess.check_output([sys.executable, "-c", script], text=True).strip()
    assert found.endswith("win/i64/cbc.exe")
