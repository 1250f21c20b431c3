"""What `check` reports after a schema changed, and that `--keep` reopens just those rows."""

import pytest

from tests.mapping.project import Project, choice, pair
from tests.support import object_schema


def text(**keywords):
    return {"type": "string", **keywords}


def number(description="", **keywords):
    return {"type": "number", "description": description, **keywords}


def texts(**keywords):
    return {"type": "array", "items": text(), **keywords}


def table(values=True, **keywords):
    return {"type": "object", "additionalProperties": values, **keywords}


def flag(description):
    return {"type": "boolean", "description": description}


def findings_after(folder, before, after, *rows):
    project = Project(folder, *before).decide(*rows)
    assert project.findings() == []
    project.write(*after)
    found = project.findings()
    reopened = [row for row in project.map().rows if row.get("stale")]
    assert [
        (change["id"], row["source"] or row["target"]) for row in reopened for change in row["stale"]
    ] == found
    assert all(
        row["status"] == "needs-review" and row["stale"][0]["message"] in row["note"] for row in reopened
    )
    return [rule for rule, _ in found]


LIMIT, MEANING, REQUIRED = ["limit-mismatch"], ["meaning-mismatch"], ["required-mismatch"]
CLOCK = "YYYY-MM-DD HH:MM"
CENTS = {"scale": "0.01"}


# A change is a field before and after. A field that stays is given alone.
@pytest.mark.parametrize(
    ("source", "target", "convert", "findings"),
    [
        (text(), (text(), text(maxLength=5)), None, LIMIT),
        ({"type": "integer"}, (number(), number(multipleOf=1e-30)), None, []),
        (text(maxLength=5), (text(maxLength=9), text(maxLength=5)), None, []),
        ((text(maxLength=5), text(maxLength=9)), text(maxLength=5), None, LIMIT),
        ((text(maxLength=5), text()), text(), None, []),
        (text(), (text(maxLength=5), text(maxLength=6)), None, []),
        (text(), (text(), text(minLength=1)), None, LIMIT),
        (text(), (text(), text(minLength=0)), None, []),
        (text(format="uuid"), (text(), text(maxLength=36)), None, []),
        (choice("ab", "cd"), (text(), text(maxLength=2, pattern="^[a-z]+$")), None, []),
        (choice("ab", "cd"), (text(), text(pattern="^a")), None, LIMIT),
        ((text(pattern="^a"), text()), text(pattern="^a"), None, LIMIT),
        (text(pattern="^a"), (text(), text(pattern="^a")), None, []),
        (text(), (text(pattern="^a"), text()), None, []),
        (number(), (number(), number(maximum=10)), None, LIMIT),
        (number(minimum=0), (number(minimum=0), number(exclusiveMinimum=0)), None, LIMIT),
        ({"type": "integer", "exclusiveMinimum": 0}, (number(), number(minimum=1)), None, []),
        (number(maximum=900), (number(), number(maximum=9)), CENTS, []),
        (number(maximum=901), (number(), number(maximum=9)), CENTS, LIMIT),
        (number(), (number(), number(multipleOf=0.01)), None, LIMIT),
        ({"type": "integer"}, (number(), number(multipleOf=0.01)), CENTS, []),
        (texts(), (texts(), texts(maxItems=3)), None, LIMIT),
        (texts(), (texts(), texts(minItems=1)), None, LIMIT),
        (texts(), (texts(), texts(uniqueItems=True)), None, LIMIT),
        (text(), (texts(), texts(maxItems=3)), None, []),
        ((number("In cents"), number("In dollars")), number("In dollars"), CENTS, MEANING),
        ((number(), number("In cents")), number("In dollars"), CENTS, []),
        ((number(), number("In cents")), number("In dollars"), None, MEANING),
        ((number(), number("In dollars")), number("In dollars"), None, []),
        ((number("In dollars"), number("The price")), number("In dollars"), None, []),
        ((number("In seconds"), number("In minutes")), number(), None, MEANING),
        ((number("In kg"), number("In grams")), (number("In kg"), number("In grams")), None, []),
        (number(maximum=1), (number(maximum=1), number(maximum=100)), None, MEANING),
        (number(format="int32"), (number(format="int32"), number(format="int64")), None, []),
        ((number(format="int32"), number(format="int64")), number(format="int32"), None, ["type-mismatch"]),
        (table(text()), (table(text()), table(text(maxLength=2))), None, LIMIT),
        (table(text()), (table(text(maxLength=2)), table(text(maxLength=5))), None, []),
        (table(text()), (table(text()), table(number())), None, ["type-mismatch"]),
        ((table(number("In kg")), table(number("In grams"))), table(number("In kg")), None, MEANING),
        (table(), (table(), table(False)), None, LIMIT),
        (table(), (table(), table(required=["id"])), None, LIMIT),
        (table(), (table(maxProperties=5), table(maxProperties=2)), None, LIMIT),
        (table(), (table(maxProperties=2), table(maxProperties=5)), None, []),
        ((table(minProperties=1), table()), table(minProperties=1), None, LIMIT),
        (texts(), (texts(), texts(contains={"const": "a"})), None, LIMIT),
        (texts(), (texts(contains={"const": "a"}), texts()), None, []),
        (number("In grams"), (number("In grams"), number("In kilograms")), None, MEANING),
        ((number("1 = on, 2 = off"), number("1 = off, 2 = on")), number("1 = on, 2 = off"), None, MEANING),
        (number("1 = on, 2 = off"), (number("1 = on, 2 = off"), number("1: On; 2: Off; 3: Lost")), None, []),
        (
            (number("1 = on, 2 = off"), number("1 = on, 2 = off, 3 = lost")),
            choice("on", "off"),
            {"lookup": {"1": "on", "2": "off"}},
            MEANING,
        ),
        ((flag("True if shown"), flag("True if hidden")), flag("Whether it is visible"), None, MEANING),
        ((flag("True if hidden"), flag("Whether it is not shown")), flag("True if hidden"), None, []),
        (
            (text(description="DD/MM/YYYY"), text(description="MM/DD/YYYY")),
            text(description="DD/MM/YYYY"),
            None,
            MEANING,
        ),
        (
            (text(description=f"{CLOCK}, UTC"), text(description=f"{CLOCK}, Europe/Paris")),
            text(format="date-time"),
            {"date": {"read": "%Y-%m-%d %H:%M", "write": "date-time", "zone": "UTC"}},
            MEANING,
        ),
        (
            (text(description=CLOCK), text(description=f"{CLOCK}, UTC")),
            text(format="date-time"),
            {"date": {"read": "%Y-%m-%d %H:%M", "write": "date-time", "zone": "UTC"}},
            [],
        ),
        (
            (number("Unix time in seconds"), number("Unix time in milliseconds")),
            text(format="date-time"),
            {"date": {"read": "epoch-seconds", "write": "date-time"}},
            MEANING,
        ),
    ],
)
def test_a_change_to_one_pair(tmp_path, source, target, convert, findings):
    states = [side if isinstance(side, tuple) else (side, side) for side in (source, target)]
    before, after = ([{"a": state[when]} for state in states] for when in (0, 1))
    assert findings_after(tmp_path, before, after, pair("a", "a", convert=convert)) == findings


def requiring(*names, **properties):
    return object_schema(**(properties or {"a": "string", "b": "string"})) | {"required": list(names)}


def rows(item, **keywords):
    return {"type": "array", "items": item, **keywords}


@pytest.mark.parametrize(
    ("source", "target", "paths", "findings"),
    [
        ((requiring("a"),) * 2, (requiring(), requiring("a")), "a>a b>b", []),
        ((requiring("a"), requiring()), (requiring(),) * 2, "a>a b>b", []),
        (
            (requiring("p", p=requiring("a")), requiring(p=requiring("a"))),
            (requiring("a"),) * 2,
            "p.a>a p.b>b",
            REQUIRED,
        ),
        (
            (requiring(),) * 2,
            (requiring(q=requiring()), requiring(q=requiring("a"))),
            "a>q.a b>q.b",
            REQUIRED,
        ),
        ((requiring(),) * 2, (requiring(q=requiring()), requiring(q=requiring("a"))), "a>q.a b>", []),
        (
            (requiring(p=requiring("a")),) * 2,
            (requiring(q=requiring()), requiring(q=requiring("a"))),
            "p.a>q.a p.b>q.b",
            [],
        ),
        (
            (requiring(p=requiring("a")),) * 2,
            (requiring(q=requiring("a")), requiring("q", q=requiring("a"))),
            "p>q p.a>q.a p.b>q.b",
            REQUIRED,
        ),
        (
            (requiring(p=rows(requiring("a"))), requiring(p=rows(requiring()))),
            (requiring(q=rows(requiring("a"))),) * 2,
            "p[*].a>q[*].a p[*].b>",
            REQUIRED,
        ),
        (
            (requiring(p=rows(requiring())),) * 2,
            (requiring(q=rows(requiring())), requiring(q=rows(requiring(), maxItems=2))),
            "p[*].a>q[*].a p[*].b>q[*].b p> >q",
            LIMIT,
        ),
    ],
)
def test_requiredness_and_lists_count_along_the_whole_path(tmp_path, source, target, paths, findings):
    decisions = [pair(*(end or None for end in each.split(">"))) for each in paths.split()]
    before, after = zip(source, target, strict=True)
    assert findings_after(tmp_path, before, after, *decisions) == findings


def test_each_value_of_a_map_must_meet_a_new_requirement(tmp_path):
    loose, strict = (
        {"m": {"type": "object", "additionalProperties": each}} for each in (requiring(), requiring("a"))
    )
    decisions = pair("m", "m"), pair("m.*.a", "m.*.a"), pair("m.*.b", None)
    assert findings_after(tmp_path, (loose, loose), (loose, strict), *decisions) == REQUIRED


def test_a_container_states_the_unit_of_its_numbers(tmp_path):
    inches, metric = (
        {"box": object_schema(w="number") | {"description": f"In {unit}"}} for unit in ("inches", "cm")
    )
    decisions = pair("box", "box"), pair("box.w", "box.w")
    assert findings_after(tmp_path, (inches, inches), (metric, inches), *decisions) == MEANING


def test_a_default_meets_a_new_requirement_and_a_constant_must_still_fit(tmp_path):
    decisions = pair("a", "a", convert={"default": "none"}), pair(None, "b", constant="shop")
    after = {"a": "string"}, requiring("a", a="string", b=text(maxLength=2))
    assert findings_after(tmp_path, ({"a": "string"}, requiring()), after, *decisions) == LIMIT
