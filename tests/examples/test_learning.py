"""What is learned, what is refused, and what a person is told."""

import random
from decimal import Decimal

import pytest

from ari_cli import AriError, RecordRejected, check
from ari_cli.artifacts.mapping_rows import Match, Unmatched
from tests.examples.drawing import word
from tests.examples.support import Learned, write
from tests.support import write_json

DRAW = random.Random(1)
NAMES = [word(DRAW, 4).title() for _ in range(40)]


def person(n):
    return {"no": 7 * n * n + 3, "first": NAMES[n], "last": NAMES[-n - 1], "kind": "ABC"[n % 3]}


def order(n):
    lines = [
        {"sku": NAMES[n + k], "qty": 1 + (n * k + n) % 5, "price": Decimal(137 * n + 211 * k + 50) / 100}
        | {"type": "service" if (n + k) % 3 == 0 else "goods"}
        for k in range(1 + n % 4)
    ]
    return {
        "id": NAMES[n],
        "lines": lines,
        "at": 1_700_000_000 + 2_345_677 * n,
        "tel": NAMES[n + 2] if n % 3 else None,
    }


MIGRATIONS = {
    "initials": (person, lambda p: {"mail": f"{p['first'][0]}{p['last']}@x.org".lower()}),
    "padded id": (person, lambda p: {"id": f"C-{p['no']:06}"}),
    "threshold": (lambda n: {"n": [3, 250, 99, 100, 7, 180][n % 6]}, lambda p: {"big": p["n"] >= 100}),
    "flag for a missing field": (
        lambda n: person(n) | ({"vat": NAMES[n]} if n % 2 else {}),
        lambda p: {"name": p["first"], "has_vat": "vat" in p},
    ),
    "country": (
        lambda n: {"land": ["Germany", "France", "Japan", "Peru"][n % 4] if n < 10 else "Chile"},
        lambda p: {"iso": {"G": "DE", "F": "FR", "J": "JP", "P": "PE", "C": "CL"}[p["land"][0]]},
    ),
    "street": (
        lambda n: {"a": f"{n + 1} {NAMES[n]} St" + ["", " Apt 4", " Suite 12"][n % (2 if n < 10 else 3)]},
        lambda p: {"street": " ".join(p["a"].split()[1:3])},
    ),
    "elements": (
        order,
        lambda o: {
            "rows": [
                {"n": k + 1, "sum": e["qty"] * e["price"], "of": o["id"]} for k, e in enumerate(o["lines"])
            ]
        },
    ),
    "elements of a kind": (
        order,
        lambda o: {"id": o["id"], "goods": [{"code": e["sku"]} for e in o["lines"] if e["type"] == "goods"]},
    ),
    "aggregates": (
        order,
        lambda o: {
            "n": len(o["lines"]),
            "all": "|".join(e["sku"] for e in o["lines"]),
            "sum": sum(e["qty"] * e["price"] for e in o["lines"]),
        },
    ),
    "a list of kinds": (
        order,
        lambda o: {"ids": [{"type": t, "value": v} for t, v in (("tel", o["tel"]), ("own", o["id"])) if v]},
    ),
    "keys and values": (
        lambda n: {"attrs": [{"key": k, "value": NAMES[n] + k} for k in "abc"[: 1 + n % 2 + (n > 9)]]},
        lambda p: {"attrs": {e["key"]: e["value"] for e in p["attrs"]}},
    ),
    "the rest of an object": (
        lambda n: {"data": person(n) | ({"new": 1} if n > 9 else {})},
        lambda p: {"rest": {k: v for k, v in p["data"].items() if k != "no"}},
    ),
}


def without_blanks(records):
    return [{key: value for key, value in record.items() if value not in (None, [])} for record in records]


@pytest.mark.parametrize("name", MIGRATIONS)
def test_a_migration_holds_for_other_records(name, tmp_path):
    make, migrate = MIGRATIONS[name]
    before, fresh = [make(n) for n in range(10)], [make(n) for n in range(10, 20)]
    learned = Learned(tmp_path, before, list(map(migrate, before)), others=fresh)
    assert without_blanks(learned.migrate(fresh)) == without_blanks(map(migrate, fresh))
    assert not [finding for finding in check(learned.file) if finding.id != "unreviewed"]


def test_names_break_a_tie_and_the_row_needs_review(tmp_path):
    flags = [True, False, False, True, True, False, True, False]
    before = [{"paid": flag, "shipped": flag} for flag in flags]
    learned = Learned(tmp_path, before, [{"dispatched": flag, "is_paid": flag} for flag in flags])
    assert learned.migrate([{"paid": True, "shipped": False}]) == [{"dispatched": False, "is_paid": True}]
    assert learned.row("$.dispatched").status == "needs-review"


def test_a_source_serves_several_targets_and_a_constant_by_chance_is_copied(tmp_path):
    before = [person(n) | {"ort": "Bremen"} for n in range(5)]
    learned = Learned(
        tmp_path, before, [{"a": p["first"], "b": p["first"], "city": "Bremen"} for p in before]
    )
    assert learned.migrate([person(9) | {"ort": "Kiel"}]) == [{"a": NAMES[9], "b": NAMES[9], "city": "Kiel"}]
    assert learned.row("$.a").examples.reproduced == 5
    assert "Bremen" not in learned.text


def test_ids_and_names_are_not_memorized(tmp_path):
    before = [{"customer_id": n % 3, "ref": NAMES[n]} for n in range(12)]
    after = [{"ref": NAMES[n], "customer_name": NAMES[20 + n % 3], "token": NAMES[n + 25]} for n in range(12)]
    learned = Learned(tmp_path, before, after)
    assert not any(name in learned.text for name in NAMES)
    assert learned.migrate(before[:1]) == [{"ref": NAMES[0]}]
    assert f'$.token, which is "{NAMES[25]}" in' in learned.said[0]
    assert isinstance(learned.row("$.customer_name"), Unmatched)


def test_a_mistyped_example_is_reported_and_fails_the_check(tmp_path):
    before = [person(n) for n in range(8)]
    after = [{"name": f"{p['first']} {p['last']}"} for p in before]
    after[3] = {"name": "Tpyo Here"}
    learned = Learned(tmp_path, before, after)
    assert learned.migrate([person(9)]) == [{"name": f"{NAMES[9]} {NAMES[-10]}"}]
    row = learned.row("$.name")
    assert (row.status, row.examples.reproduced, row.examples.of) == ("needs-review", 7, 8)
    report = f'line 4: $.name: expected "Tpyo Here", got "{NAMES[3]} {NAMES[-4]}"'
    assert report in learned.said[0]
    assert "Tpyo" not in learned.text
    assert [each.target for each in check(learned.file) if each.id == "example-mismatch"] == ["$.name"]


def test_a_new_code_is_rejected_or_asked_about(tmp_path):
    before = [person(n) for n in range(9)]
    after = [
        {"name": p["first"], "state": {"A": "open", "B": "shut", "C": "late"}[p["kind"]]} for p in before
    ]
    new = person(12) | {"kind": "D"}
    with pytest.raises(RecordRejected, match='"D" has no counterpart'):
        Learned(tmp_path, before, after).migrate([new])
    learned = Learned(tmp_path, before, after, others=[person(10), new, person(11)])
    assert learned.row("$.state").status == "needs-review"
    assert learned.said[0].endswith("would settle the most:\n  record 11, for $.state")


@pytest.mark.parametrize(
    ("shown", "others", "note"),
    [
        ([], [["bug", "docs"]], "no example has as long a list as 1 of the source's other records"),
        ([], [], "no example has a list of several elements"),
        ([], [["bug"], ["docs"]], None),
        ([["slow", "docs"]], [["bug", "docs"]], None),
    ],
)
def test_a_first_element_is_sure_only_if_no_further_one_is_a_surprise(shown, others, note, tmp_path):
    def issues(lists):
        return [{"labels": [{"name": name} for name in names]} for names in lists]

    lists = [["crash"], ["typo"], ["login"], ["export"], ["leak"], *shown]
    after = [{"label": names[0]} for names in lists]
    row = Learned(tmp_path, issues(lists), after, others=issues(others)).row("$.label")
    assert (row.source, row.note) == ("$.labels[0].name", note)
    assert row.status == ("needs-review" if note else "confident")


def test_an_inferred_target_takes_what_few_examples_do_not_show(tmp_path):
    before = [{"price": 5 * n + 1, "mail": f"{NAMES[n]}@x.org"} for n in range(5)]
    learned = Learned(tmp_path, before, [{"cost": p["price"], "email": p["mail"]} for p in before])
    fresh = [{"price": Decimal("1.5"), "mail": "none"}, {"price": 2}, {"price": None, "mail": "a@b.cd"}]
    assert learned.migrate(fresh) == [
        {"cost": Decimal("1.5"), "email": "none"},
        {"cost": 2},
        {"cost": None, "email": "a@b.cd"},
    ]


def test_fields_that_no_example_fills_are_matched_by_name_unless_refuted(tmp_path):
    def schema(*names):
        return write_json(
            tmp_path / f"{names[0]}.json", {"properties": {name: {"type": "string"} for name in names}}
        )

    before = [{"first": name, "email": f"{name}@x.org"} for name in NAMES[:4]]
    after = [{"given": name} for name in NAMES[:4]]
    learned = Learned(
        tmp_path,
        before,
        after,
        source=schema("first", "email", "phone"),
        target=schema("given", "email", "phone"),
    )
    assert [(row.source, row.target) for row in learned.mapping.matches] == [
        ("$.first", "$.given"),
        ("$.phone", "$.phone"),
    ]


def test_examples_outrank_the_units_in_names(tmp_path):
    before = [{"wait_seconds": 7 * n + 2} for n in range(4)]
    learned = Learned(tmp_path, before, [{"wait_ms": p["wait_seconds"]} for p in before])
    assert learned.migrate([{"wait_seconds": 5}]) == [{"wait_ms": 5}]


def test_records_are_paired_by_a_key_where_the_orders_differ(tmp_path):
    before = [person(n) for n in range(9)]
    after = [{"id": f"K{p['no']}", "name": p["last"][:3] + p["kind"]} for p in before[7:1:-1]]
    learned = Learned(tmp_path, before, after)
    assert learned.said[0] == "paired 6 examples by their key, $.no = $.id"
    with pytest.raises(AriError, match="share no key"):
        Learned(tmp_path, before, [{"x": "same"}] * 3)


def test_a_rare_code_among_many_examples_is_learned(tmp_path):
    before = [{"id": n, "status": "Z" if n == 333 else "XY"[n % 2]} for n in range(400)]
    after = [{"key": p["id"], "state": {"X": "on", "Y": "off", "Z": "odd"}[p["status"]]} for p in before]
    row = Learned(tmp_path, before, after).row("$.state")
    assert (row.convert.lookup["Z"], row.examples.reproduced) == ("odd", 400)


def test_each_and_group_by(tmp_path):
    orders = [
        {"id": NAMES[n], "lines": [{"sku": NAMES[n + k + 9]} for k in range(1 + n % 3)]} for n in range(5)
    ]
    rows = [{"order": o["id"], "code": line["sku"].upper()} for o in orders for line in o["lines"]]
    assert Learned(tmp_path, orders, rows, each="$.lines").migrate(orders[2:3]) == [rows[3:6]]
    (tmp_path / "mapping.jsonl").unlink()
    assert Learned(tmp_path, rows, orders, group_by="$.order").migrate([rows[3:6]]) == orders[2:3]


def test_a_group_is_learned_into_a_list_in_a_list(tmp_path):
    groups = [[{"run": NAMES[n], "to": NAMES[n + k + 9]} for k in range(1 + n % 3)] for n in range(6)]
    after = [
        {"batches": [{"id": rows[0]["run"], "payments": [{"payee": row["to"].upper()} for row in rows]}]}
        for rows in groups
    ]
    before = [row for rows in groups[:5] for row in rows]
    learned = Learned(tmp_path, before, after[:5], group_by="$.run", into="$.batches[*].payments")
    assert learned.migrate(groups[5:]) == after[5:]


def test_a_decision_outranks_the_examples(tmp_path):
    before = [person(n) for n in range(5)]
    keep = write(tmp_path / "keep.jsonl", [{"source": "$.last", "target": "$.name"}])
    learned = Learned(tmp_path, before, [{"name": p["first"], "n": p["no"]} for p in before], keep=keep)
    assert learned.migrate([person(7)]) == [{"name": NAMES[-8], "n": 346}]


def test_advice_counts_only_if_it_reproduces_the_examples(tmp_path):
    before = [person(n) for n in range(6)]
    after = [{"code": p["first"][::-1], "name": p["last"]} for p in before]
    advice = [
        {"target": "$.code", "from": {"x": "$.first"}, "compute": "x[::-1]"},
        {"source": "$.first", "target": "$.name", "confidence": 0.99},
    ]
    learned = Learned(tmp_path, before, after, advice=write(tmp_path / "advice.jsonl", advice))
    assert learned.migrate([person(8)]) == [{"code": NAMES[8][::-1], "name": NAMES[-9]}]
    assert isinstance(learned.row("$.name"), Match)
