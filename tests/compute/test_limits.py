"""No expression and no record may crash ari, or take unbounded time or memory."""

from contextlib import suppress
from decimal import Decimal

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ari_cli.compute import limits
from ari_cli.compute.compiler import checked, evaluator
from ari_cli.compute.expression import ExpressionError
from ari_cli.compute.functions import FUNCTIONS
from ari_cli.values.scalars import Rejection, decode_exactly, json_text
from tests.compute.evaluating import result

WIDE = "pad_left('', 1000, 'a')"


def nested(form, times, core="a"):
    for _ in range(times):
        core = form.replace("@", core)
    return core


@pytest.mark.parametrize(
    "text",
    [
        "1" + " + 1" * 4000,
        "-" * 10_000 + "1",
        "[" * 5000,
        "'" + "a" * 20_000 + "'",
        "'x' * a",
        "[0] * a",
        "1e999999",
        "9" * 5000,
        "0x" + "f" * 5000,
        "f'{a:999999999}'",
        "f'{a:.999999999f}'",
        "pad_left(a, 999999999)",
        "round(a, 999999999)",
        "matches(a, '((a{999}){999}){999}')",
        "'\\ud800'",
        "'\0'",
    ],
    ids=lambda text: repr(text[:20]),
)
def test_an_oversized_expression_is_refused(text):
    with pytest.raises(ExpressionError):
        checked(text, ["a"])


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("9 ** 9 ** 9 ** a", 9),
        ("0.1 ** a", 10**9),
        ("str(1) * a", 10**12),
        ("[a] * a", 10**12),
        ("pad_left('', a)", 10**12),
        ("f'{1:{a}}'", 10**12),
        ("round(1, a)", 10**12),
        ("int(from_json(a))", "1e999999999"),
        ("f'{from_json(a):f}'", "1e999999999"),
        ("from_json(a) + 1", "1e999999999"),
        ("from_json(a)", "[" * 100_000),
        (nested("[x * x for x in @]", 40), [3]),
        (nested("[x + x for x in @]", 40), ["ab"]),
        (nested("[[x, x] for x in @]", 40), [1]),
        (nested("to_json(@)", 40), '"'),
        (nested(f"replace(@, 'a', {WIDE})", 3), "a"),
        (f"join(split(a, ','), replace({WIDE}, 'a', {WIDE}))", "," * 1000),
        ("regex_replace(a, '.+', r'" + r"\0" * 5000 + "')", "a" * 10_000),
        ("[1 for x in a for y in a for z in a for w in a]", list(range(1000))),
        ("f'" + "{a}" * 5000 + "'", "a" * 1_000_000),
        ("matches(a, '(a|b){999}c')", "a" * 1_000_000),
    ],
    ids=lambda value: repr(value)[:30],
)
def test_oversized_work_rejects_the_record(text, value, monkeypatch):
    monkeypatch.setattr(limits, "MOST_STEPS", 200_000)  # only so that the test is quick
    with pytest.raises(Rejection):
        result(text, a=value)


@pytest.mark.parametrize("text", ["extract_all(a, 'a*b|a')", "[matches(x, 'b') for x in [a, a]]"])
def test_searches_have_a_deadline(text, monkeypatch):
    monkeypatch.setattr(limits, "MOST_SECONDS", -1)
    with pytest.raises(Rejection) as raised:
        result(text, a="a" * 100)
    assert "seconds" in raised.value.reason


def test_a_pattern_that_backtracks_elsewhere_has_an_answer():
    assert result("matches(a, '^(a+)+$')", a="a" * 10_000 + "!") == "false"


def test_a_long_list_and_a_large_table_are_within_the_limits():
    table = {str(number): number for number in range(10_000)}
    expression = checked("sum(t[x['k']] / len(a) for x in a if x['k'] in t)", ["a"], {"t": table})
    assert evaluator(expression)([[{"k": key} for key in table]]) == Decimal("4999.5")


SCALARS = st.one_of(
    st.sampled_from(
        [None, True, 0, -1, 2, 10**150, Decimal("1E+999999"), Decimal("-0.50"), Decimal("1E-150")]
    ),
    st.sampled_from(
        ["", "a b", "12", "[1]", "2024-02-29", "9999-12-31T23:59:59Z", "DE", "*>05", ".2f", "é\0"]
    ),
    st.text(max_size=4),
)
VALUES = st.recursive(
    SCALARS,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text("ab", max_size=1), inner),
    max_leaves=4,
)
SIGNS = ["+", "-", "*", "/", "//", "%", "**", "<", "==", "in", "not in", "and", "or"]
FORMS = ["-{}", "[{}, {}]", "{{{}: {}}}", "{}[{}]", "{}[{}:{}]", "{} if {} else {}", "[{} for a in {} if {}]"]
FORMS += [
    "{{a: {} for a, b in {}}}",
    'f"{{a}}{{b:{{a}}}}"',
    "{} < {} < {}",
    *(f"{{}} {sign} {{}}" for sign in SIGNS),
]
FORMS += [f"{name}({', '.join(['{}'] * count)})" for name in FUNCTIONS for count in (1, 2, 3)]
LEAVES = [
    "a",
    "b",
    "a",
    "b",
    "None",
    "0",
    "2",
    "1.50",
    "'date'",
    "'date-time'",
    "'(a)|b*'",
    "'name'",
    "position()",
]
EXPRESSIONS = st.recursive(
    st.sampled_from(LEAVES),
    lambda inner: st.builds(
        lambda form, *parts: f"({form.format(*parts)})", st.sampled_from(FORMS), inner, inner, inner
    ),
    max_leaves=6,
)


def assert_gives_json_or_says_why(text, a, b):
    with suppress(ExpressionError, Rejection):
        expression = checked(text, ["a", "b"])
        value = evaluator(expression)([a, b, 0] if expression.uses_position else [a, b])
        assert decode_exactly(json_text(value)) == value


@settings(max_examples=300)
@given(EXPRESSIONS, VALUES, VALUES)
def test_any_expression_gives_json_or_says_why(text, a, b):
    assert_gives_json_or_says_why(text, a, b)


@settings(max_examples=300)
@given(
    st.lists(st.sampled_from([*LEAVES, *SIGNS, *"()[]{}:,.'\"\\\né=!", "f'", "for", "if", "lambda", "await"]))
)
def test_any_text_is_checked_without_a_crash(tokens):
    assert_gives_json_or_says_why(" ".join(tokens), "x", [1])
