"""Each case of fixtures/cases writes files and runs commands. The last one must exit and write as stated."""

import json
from decimal import Decimal

import pytest

from tests.support import FIXTURES, rows_of, write_json, write_jsonl

CASES = [case for file in sorted(FIXTURES.glob("cases/*.jsonl")) for case in rows_of(file.read_text("utf-8"))]


def exact(line):
    """Numbers compare by value, and never equal a boolean."""
    return json.loads(
        line, parse_float=lambda text: (Decimal(text),), parse_int=lambda text: (Decimal(text),)
    )


def write(file, content):
    if isinstance(content, str):
        file.write_text(content, "utf-8")
    elif isinstance(content, list):
        write_jsonl(file, content)
    else:
        write_json(file, content)


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["name"])
def test_case(case, ari, tmp_path):
    *steps, last = case["steps"]
    for step in steps:
        if isinstance(step, list):
            ari(*step)
        else:
            for name, content in step.items():
                write(tmp_path / name, content)
    if case.get("may_refuse"):  # none of these can be carried out unread
        refused = ari(*last, status=2)
        assert refused.stdout == "" and "needs-review" in refused.stderr
        return
    done = ari(*last, status=case.get("exit", 0))
    if "out" in case:
        assert list(map(exact, done.stdout.splitlines())) == list(map(exact, case["out"]))
