"""Each case of fixtures/cases writes files and runs commands. The last one must exit and write as stated."""

import gzip
import json
from decimal import Decimal

import pytest

from tests.support import FIXTURES, rows_of

CASES = [case for file in sorted(FIXTURES.glob("cases/*.jsonl")) for case in rows_of(file.read_text("utf-8"))]
# Of the cases that may be refused, those with another cause than a review. None: it must be carried out.
REFUSALS = {
    "recursion-never-half-renamed": None,
    "dots-may-group": "--decimal",
    "quotes-in-tsv": None,
    "unknown-format-is-no-success": None,
}


def exact(line):
    """Numbers compare by value, and never equal a boolean."""
    return json.loads(
        line, parse_float=lambda text: (Decimal(text),), parse_int=lambda text: (Decimal(text),)
    )


def write(file, content):
    """NAME@ENCODING is encoded so, and NAME.gz is compressed."""
    if not isinstance(content, str):
        content = "".join(
            json.dumps(row) + "\n" for row in (content if isinstance(content, list) else [content])
        )
    name, _, encoding = file.name.partition("@")
    data = content.encode(encoding or "utf-8")
    file.with_name(name).write_bytes(gzip.compress(data) if name.endswith(".gz") else data)


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["name"])
def test_case(case, ari, tmp_path):
    *steps, last = case["steps"]
    for step in steps:
        if isinstance(step, list):
            ari(*step)
        else:
            for name, content in step.items():
                write(tmp_path / name, content)
    status = case.get("exit", 0)
    if case.get("may_refuse"):  # none of these can be carried out unread
        cause = REFUSALS.get(case["name"], "needs-review")
        if cause is not None:
            refused = ari(*last, status=2)
            assert refused.stdout == "" and cause in refused.stderr
            return
    done = ari(*last, status=max(status) if isinstance(status, list) else status)
    assert case.get("says", "") in done.stdout + done.stderr
    if "out" in case:
        assert list(map(exact, done.stdout.splitlines())) == list(map(exact, case["out"]))
    if "text" in case:
        assert ((tmp_path / case["file"]).read_text("utf-8") if "file" in case else done.stdout) == case[
            "text"
        ]
