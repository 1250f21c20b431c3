import pickle
import re

import pytest

from ari_cli.compute.compiler import checked, evaluator
from ari_cli.compute.corrections import usage
from ari_cli.compute.expression import ExpressionError
from ari_cli.compute.functions import FUNCTIONS
from ari_cli.values.scalars import Rejection
from tests.compute.evaluating import result
from tests.support import ROOT

PAGE = (ROOT / "docs" / "computing.md").read_text("utf-8")
SYNTAX = re.findall(r"(?m)^\| `(.+?)` \| `(.+?)` \|", PAGE.split("## Syntax")[1].split("## Functions")[0])
CALLS = re.findall(r"(?m)^\| `(\w+\(.*?\))` \| `(.+?)` \| `(.+?)` \|", PAGE)


def test_every_function_is_documented_with_its_parameters():
    assert [signature for signature, _, _ in CALLS] == [usage(name) for name in FUNCTIONS]


@pytest.mark.parametrize(("text", "expected"), [*SYNTAX, *(call[1:] for call in CALLS)])
def test_the_examples_of_the_reference(text, expected):
    assert result(text) == expected


@pytest.mark.parametrize(
    ("text", "inputs", "expected"),
    [
        ("a / 100", {"a": 5000}, "50"),
        ("a / 0.1", {"a": 1000}, "10000"),
        ("a * 9 / 5 + 32", {"a": 20}, "68"),
        ("a + 0.12345678901234567890123", {"a": 10**30}, "1" + "0" * 30 + ".12345678901234567890123"),
        ("f'{a + 0.10} é {1.50}'", {"a": 1}, '"1.10 é 1.50"'),
        ("[a // 2, a % 2, 7.5 % -2]", {"a": -7}, "[-4,1,-0.5]"),
        ("[round(a), round(-a), round(a * 100, -2), round(-0.001, 2)]", {"a": 2.5}, "[3,-3,300,0.00]"),
        ("[a * 0, -0.0, 10 ** -2, 9 ** 0.5, 1e3]", {"a": -1.5}, "[0.0,0.0,0.01,3,1000]"),
        ("f'{a:.{b}f}|{b:03d}|{a:>7}|{a:+.1%}'", {"a": 2.665, "b": 2}, '"2.67|002|  2.665|+266.5%"'),
        ("f'{a}'", {"a": True}, '"true"'),
        (
            "[a == 'n/a', a in ['n/a'], a == None, [a] == None, a == 1.0]",
            {"a": 1},
            "[false,false,false,false,true]",
        ),
        ("a or 'none'", {"a": ""}, '"none"'),
        ("a is None or a > 1", {"a": None}, "true"),
        ("a in {'x', 'y'}", {"a": "x"}, "true"),
        ("f'{a}%'", {"a": None}, "null"),
        ("b - sum(x['n'] for x in a)", {"a": None, "b": 3}, "3"),
        ("a['x']['y']", {"a": {}}, "null"),
        ("join([a, b], ' ')", {"a": None, "b": None}, "null"),
        ("[[a for a in a] for b in a] + [a]", {"a": [1]}, "[[1],[1]]"),
        ("[y for x in a for y in x['ys']]", {"a": [{"ys": [1, 2]}, {}, {"ys": [3]}]}, "[1,2,3]"),
        ("{p['k']: p['v'] for p in a}", {"a": []}, "{}"),
        ("date(date, '%d.%m.%Y')", {"date": "01.02.2024"}, '"2024-02-01"'),
        ("unique([1, True, '1', {'a': 1, 'b': 2}, {'b': 2.0, 'a': 1}])", {}, '[1,true,"1",{"a":1,"b":2}]'),
        (r"regex_replace(a, '$', 'é')", {"a": "äb"}, '"äbé"'),
        (r"regex_replace(a, r'(?P<n>\d)', r'\g<n>\\')", {"a": "ä1"}, r'"ä1\\"'),
        (r"extract(a, '\d+')", {"a": "none"}, "null"),
        (
            "[country(4), country('South Korea', 'alpha_3'), country('?', otherwise=None)]",
            {},
            '["AF","KOR",null]',
        ),
        ("[country(n) for n in ['Österreich', 'pays-bas', 'Svizzera']]", {}, '["AT","NL","CH"]'),
        ("[language('ger'), currency('JPY', 'minor_units'), currency(48, 'minor_units')]", {}, '["de",0,3]'),
        (
            "[{1: 'x'}[a], get({1: 'x'}, a, 'y'), a in {1: 'x'}, get({1: 'x'}, str(a))]",
            {"a": 1.0},
            '["x","x",true,null]',
        ),
        ("{1: 'x', 1.0: 'y'}[a]", {"a": 1.0}, '"y"'),
        ("  (a +\n 1.10)", {"a": 1}, "2.10"),
    ],
)
def test_results(text, inputs, expected):
    assert result(text, **inputs) == expected


@pytest.mark.parametrize(
    ("text", "inputs", "reason"),
    [
        ("1 + a / b", {"a": 1, "b": 0}, "in `a / b`: division by zero"),
        ("a * b", {"a": 1, "b": None}, "in `a * b`: a value is absent where a number is needed"),
        ("f'{a} {b}'", {"a": "x", "b": None}, "a value is absent where text is needed"),
        ("a + b", {"a": "x", "b": None}, "a value is absent where text is needed"),
        ("a == 'x'", {"a": ["x"]}, "a list is compared with one value"),
        ("a in ['x']", {"a": ["x"]}, "a list is compared with one value"),
        ("a != '1'", {"a": 1}, '1 is compared with "1"'),
        ("a in [1, 2]", {"a": "2"}, '"2" is compared with 2'),
        ("a == 'true'", {"a": True}, 'true is compared with "true"'),
        ("a * 2", {"a": "12"}, '"12" is not a number; read it with number()'),
        ("a + 1", {"a": True}, "true is not a number"),
        ("a < 1", {"a": "0"}, "is not a number"),
        ("{'x': 1}[a]", {"a": "y"}, '"y" has no counterpart'),
        ("{k: v for k, v in a}", {"a": [["k", 1], ["k", 2]]}, "two values"),
        ("zip(a, [1])", {"a": [1, 2]}, "differ in length"),
        ("country(a)", {"a": "Atlantis"}, "is no country"),
        ("date(a, 'date-time')", {"a": "2024-01-01T10:00:00Z"}, "does not fit date without loss"),
    ],
)
def test_a_value_with_no_result_is_rejected(text, inputs, reason):
    with pytest.raises(Rejection) as raised:
        result(text, **inputs)
    assert reason in raised.value.reason


@pytest.mark.parametrize(
    ("text", "column", "advice"),
    [
        ("'é' + name.upper()", 7, "write upper(text)"),
        ("name.strip()", 1, "write trim(x)"),
        ("' '.join(name)", 1, "write join(items, ', ')"),
        ("name.city", 1, "write x['city']"),
        ("name.__class__", 1, "__class__"),
        ("__import__('os')", 1, "there is no function __import__"),
        ("length(name)", 1, "write len(x)"),
        ("ROUND(name)", 1, "write round"),
        ("now()", 1, "cannot read the clock"),
        ("1 + nme", 5, "write name"),
        ("name == null", 9, "write None"),
        ("name is 'a'", 1, "write =="),
        ("name ? 1 : 2", 6, "a if condition else b"),
        ("name && 1", 7, "write `and`"),
        ("$.name", 1, '"from"'),
        ("sorted(name, key=lambda x: x)", 18, "no lambda"),
        ("round(name, 1, 2)", 1, "write round(value, [digits])"),
        ("'%s' % name", 1, "write a template"),
        ("name ^ 2", 1, "** for a power"),
        ("matches(name, name)", 1, "must be written out"),
        ("matches(name, '(?<=a)b')", 1, "no lookaround"),
        (r"regex_replace(name, '(a)', '\1')", 1, "has lost a backslash"),
        (r"regex_replace(name, '(a)', r'\2')", 1, "has no group 2"),
        ("date(name, 'iso')", 1, "is no date format"),
        ("country(name, 'iso2')", 1, "not one of alpha_2"),
        ("{'a': 1, 'a': 2}[name]", 1, "two values"),
        ("(1 +\n b'x')", 7, "no JSON value"),
    ],
)
def test_an_error_names_its_place_and_what_to_write(text, column, advice):
    with pytest.raises(ExpressionError) as raised:
        checked(text, ["name"])
    assert (raised.value.column, advice in raised.value.reason) == (column, True), raised.value.reason


@pytest.mark.parametrize("name", ["from", "unit price", "ﬁ", ""])
def test_an_input_needs_a_name_that_an_expression_can_hold(name):
    with pytest.raises(ExpressionError, match="cannot stand in an expression"):
        checked("1", [name])


def test_a_pickled_expression_keeps_its_position_and_tables():
    expression = checked("[f'{position() + 1}{t[x]}' for x in a]", ["a"], {"t": {"k": "v"}})
    assert expression.uses_position
    assert evaluator(pickle.loads(pickle.dumps(expression)))([["k"], 4]) == ["5v"]


def test_it_is_known_which_inputs_are_meant_as_lists():
    text = "[sum(a), min(b), min(c, 1), [sum(d) for d in e], d, zip(f, g), join(h, i), first(j)]"
    assert "".join(checked(text, list("abcdefghij")).listed) == "abefghj"


def test_it_is_known_which_keys_an_input_must_have():
    assert checked("[a['x']['y'], {'z': 1}['z']]", ["a"]).keys == ("x", "y")
    assert checked("from_json(a)['x']", ["a"]).keys == ()
