"""What a person sees on a terminal."""

import os
import re
import sys

import pexpect

from tests.support import FIXTURES, write_jsonl


def on_terminal(*arguments):
    command, plain = ["-m", "ari_cli", *map(str, arguments)], os.environ | {"TERM": "dumb"}
    with pexpect.spawn(sys.executable, command, env=plain, encoding="utf-8", timeout=120) as child:
        return re.sub(" +", " ", child.read())


def test_a_mapping_lists_matches_then_required_targets_first(tmp_path):
    text = (FIXTURES / "solver" / "scores.jsonl").read_text("utf-8")
    required = (
        """{"kind":"field","side":"target","path":"$['[red]\\\\u001b']","required":true}\n{"kind":"end"}"""
    )
    (tmp_path / "scores.jsonl").write_text(text.replace('{"kind":"end"}', required), "utf-8")
    shown = on_terminal("solve", tmp_path / "scores.jsonl")
    parts = (
        "$.name $.customer 0.95 confident",
        r"$['[red]\u001b'] (required)",
        "$.contact $.name",
        "$.bill.city",
    )
    places = [shown.index(part) for part in parts]
    assert places == sorted(places)


def test_an_evaluation_lists_errors_and_figures(tmp_path):
    mapping = write_jsonl(tmp_path / "mapping.jsonl", [{"source": "$.a", "target": "$.x"}])
    gold = write_jsonl(tmp_path / "gold.jsonl", [{"source": "$.a", "target": "$.y"}])
    shown = on_terminal("evaluate", mapping, gold)
    assert re.search(
        r"Wrong matches.*\$\.a \$\.x.*Missed pairs.*\$\.a \$\.y.*0 right, 1 wrong", shown, re.DOTALL
    )
