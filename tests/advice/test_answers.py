import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ari_cli.advice.answers import Unusable, read_answer
from ari_cli.schema.reader import schema_from_document
from tests.support import object_schema

FIELDS = schema_from_document(object_schema(a="string", b="string")).fields
ROW = '{"source":"$.a","target":"$.b","confidence":0.9}'


def read(text):
    return read_answer(text, FIELDS, FIELDS)


@pytest.mark.parametrize(
    "text",
    [
        ROW,
        f"[{ROW},]",
        f"Here it is:\n```json\n[\n  {ROW}\n]\n```\nAsk me {{anything}}!",
        f'{{"matches": [{ROW}]}}',
        f'<think>{{"source":"$.b","target":"$.a"}}</think>[{ROW}]',
        f'[{{"source":"$.b","target":null}}, {ROW}]',
        """[{"source":"$['a']","target":"$.b","convert":null,"kind":"match","status":"accepted"}]""",
    ],
)
def test_rows_are_found_in_what_models_write(text):
    answer = read(text)
    assert ([row.pairs for row in answer.rows], answer.unknown, answer.invalid) == ([[("$.a", "$.b")]], 0, [])


def test_an_empty_list_says_that_nothing_corresponds():
    assert read("```json\n[]\n```").rows == []


@pytest.mark.parametrize(
    "text", ["", "Sorry.", f"[{ROW},", f'[{ROW}, {{"source":"$.', f'{ROW}\n{{"sou', '{"a":' * 5000]
)
def test_no_answer_or_half_of_one_is_unusable(text):
    with pytest.raises(Unusable):
        read(text)


@pytest.mark.parametrize(
    "row",
    [
        {"target": "$.b", "from": {"a": "$.a"}, "compute": "a.upper()"},
        {"target": "$.b", "compute": "open('x')"},
        {"target": "$.b", "from": {"a": "$.a"}, "tables": {"t": "t.csv"}, "compute": "t[a]"},
        {"source": "$.a", "target": "$.b", "convert": {"lookup_from": "t.csv", "lookup": {}}},
        {"source": "$.a", "target": "$.b", "convert": {"scale": 0}},
        {"source": "$.a", "target": "$.b", "confidence": 90},
        {"source": "$.a", "target": "$.b", "reason": "\ud800"},
        {"target": "$.b", "constant": float("nan")},
    ],
)
def test_an_invalid_row_is_counted_and_the_others_stay(row):
    answer = read(f"[{json.dumps(row)}, {ROW}]")
    assert (len(answer.rows), len(answer.invalid)) == (1, 1)


def test_unknown_paths_are_counted():
    rows = [{"source": path, "target": "$.b"} for path in ("$.c", "$", "$[", "", "$.a")]
    answer = read(json.dumps(rows))
    assert (len(answer.rows), answer.unknown) == (1, 4)


PLAIN = st.sampled_from([None, True, 0.5, 7, "$.a", "$.b", "$.a[0]", "a", "lookup", ""])
VALUES = st.recursive(
    PLAIN, lambda inner: st.lists(inner) | st.dictionaries(PLAIN.map(str), inner), max_leaves=4
)
KEYS = st.sampled_from(["source", "from", "compute", "convert", "constant", "confidence", "reason"])


@settings(max_examples=150)
@given(st.dictionaries(KEYS, VALUES, max_size=3), VALUES)
def test_any_object_is_a_row_on_known_fields_or_is_dropped(row, target):
    for each in read(json.dumps([row | {"target": target}])).rows:
        assert None not in map(FIELDS.find, [*each.sources, each.target])
        assert each.as_proposal().status == "needs-review"
