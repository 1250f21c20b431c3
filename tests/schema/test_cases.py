"""The folders of fixtures/reader, through the command."""

import json

import jsonschema_rs
import pytest

from ari_cli.schema.reader import read_schema
from tests.support import FIXTURES, rows_of


@pytest.mark.parametrize("case", sorted((FIXTURES / "reader").iterdir()), ids=lambda case: case.name)
def test_case(ari, case):
    expected = json.loads((case / "expected.json").read_text("utf-8"))
    schema = next(case.glob("schema.*"))
    if "error" in expected:
        assert expected["error"] in ari("fields", schema, status=2).stderr
        return
    assert sorted(row["path"] for row in rows_of(ari("fields", schema).stdout)) == expected["paths"]
    jsonschema_rs.validator_for(read_schema(schema).standalone(), offline=True)
