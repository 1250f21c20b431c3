"""What the examples prove, and what they only fit."""

from decimal import Decimal

import pytest

from tests.examples.support import Learned, write

WORDS = [
    "amber",
    "basil",
    "cedar",
    "dune",
    "ember",
    "fjord",
    "grove",
    "heath",
    "iris",
    "jade",
    "kelp",
    "lark",
]
AMOUNTS = 12, 25, 31, 18, 44, 9, 510, 730, 905, 640, 820, 575


def advised_row(folder, before, after, row, others=()):
    advice = write(folder / "advice.jsonl", [{"target": "$.to"} | row])
    before, after = [{"of": value} for value in before], [{"to": value} for value in after]
    return Learned(folder, before, after, others=[{"of": value} for value in others], advice=advice).row(
        "$.to"
    )


@pytest.mark.parametrize(
    ("compute", "status"),
    [
        ("x[::-1]", "confident"),
        ("extract(x[::-1], '(.+)')", "needs-review"),
        ("{'amber': 'rebma', 'basil': 'lisab', 'cedar': 'radec'} [x]", "needs-review"),
        ("get ({'amber': 'rebma', 'basil': 'lisab'}, x, 'radec')", "needs-review"),
        ("x == 'amber' and 'rebma' or x == 'basil' and 'lisab' or 'radec'", "needs-review"),
        (
            "replace(replace(replace(x, 'amber', 'rebma'), 'basil', 'lisab'), 'cedar', 'radec')",
            "needs-review",
        ),
    ],
)
def test_advice_that_may_be_fitted_to_the_examples_is_not_proven(compute, status, tmp_path):
    words = WORDS[:3]
    row = advised_row(
        tmp_path, words, [word[::-1] for word in words], {"from": {"x": "$.of"}, "compute": compute}
    )
    assert (row.compute, row.status) == (compute, status)


def test_advice_does_not_settle_a_date_format_that_the_examples_leave_open(tmp_path):
    before, after = [f"0{n}/0{n}/2024" for n in (1, 2, 3)], [f"2024-0{n}-0{n}" for n in (1, 2, 3)]
    advice = {"source": "$.of", "convert": {"date": {"read": "%d/%m/%Y", "write": "date"}}}
    row = advised_row(tmp_path, before, after, advice, others=["04/05/2024"])
    assert (row.convert.date.read, row.status) == ("%d/%m/%Y", "needs-review")


@pytest.mark.parametrize(("other", "status"), [(120, "needs-review"), (20, "confident")])
def test_a_threshold_is_a_guess_for_records_between_the_examples(other, status, tmp_path):
    before = [{"amount": amount} for amount in AMOUNTS]
    after = [{"is_large_amount": amount >= 100} for amount in AMOUNTS]
    learned = Learned(tmp_path, before, after, others=[{"amount": 999}, {"amount": other}])
    assert learned.row("$.is_large_amount").status == status
    assert any("record 14, for $.is_large_amount" in line for line in learned.said) == (other == 120)


@pytest.mark.parametrize(("other", "status"), [("D", "needs-review"), ("B", "confident")])
def test_a_condition_on_codes_is_a_guess_for_a_new_code(other, status, tmp_path):
    before = [{"status": "ABAC"[n % 4], "net": amount} for n, amount in enumerate(AMOUNTS)]
    after = [
        {"status": each["status"], "net": each["net"] if each["status"] == "A" else None} for each in before
    ]
    learned = Learned(tmp_path, before, after, others=[{"status": other, "net": 5}])
    assert learned.row("$.net").status == status


def test_a_rule_is_tried_on_the_last_of_the_other_records_too(tmp_path):
    before = [{"name": f"{one}-{other}"} for one, other in zip(WORDS[:6], WORDS[6:], strict=True)]
    others = [{"name": f"a{n}-b{n}"} for n in range(400)] + [{"name": "solo"}]
    row = Learned(tmp_path, before, [{"last": word.upper()} for word in WORDS[6:]], others=others).row(
        "$.last"
    )
    assert row.status == "needs-review"
    assert "gives no value for 1 of the source's other records" in row.note


def test_dates_at_the_ends_of_the_calendar(tmp_path):
    moments = "9999-12-31T23:59:59-05:00", "2024-03-01T10:00:00-05:00", "0001-01-01T00:00:00+05:00"
    after = [
        {"day": each[:10], "clock": f"{each[8:10]}.{each[5:7]}.{each[:4]} {each[11:16]}"} for each in moments
    ]
    learned = Learned(tmp_path, [{"until": each} for each in moments], after)
    assert learned.migrate([{"until": "2025-06-07T08:09:00-05:00"}])[0]["day"] == "2025-06-07"


@pytest.mark.parametrize(
    "odd", [5, True, "text", [1], {"k": 1}, Decimal("1e9999999"), Decimal("1e-9999999")], ids=repr
)
def test_an_odd_value_in_one_example_leaves_the_other_targets_alone(odd, tmp_path):
    def record(n):
        pair = {"a": WORDS[n], "b": WORDS[n + 1]}
        values = {
            "n": n * n,
            "flag": n > 2,
            "day": f"2024-01-1{n}",
            "object": pair,
            "list": list(pair.values()),
        }
        values["pairs"] = [{"key": key, "value": value} for key, value in pair.items()]
        return values if n else dict.fromkeys(values, odd)

    before = [record(n) | {"id": WORDS[n]} for n in range(6)]
    after = [
        {f"new_{key}": value for key, value in record(n).items()} | {"key": WORDS[n].upper()}
        for n in range(6)
    ]
    for each in after[1:]:
        each["new_n"], each["new_list"] = each["new_n"] * 3, each["new_list"][::-1]
    assert Learned(tmp_path, before, after).row("$.key").compute == "upper(id)"


def test_only_a_negative_example_tells_cutting_off_from_rounding_down(tmp_path):
    def learned(amounts):
        before, after = [{"exact": each} for each in amounts], [{"whole": int(each)} for each in amounts]
        return Learned(tmp_path, before, after, others=[{"exact": Decimal("-1.5")}]).row("$.whole")

    amounts = [Decimal(amount) / 4 for amount in AMOUNTS]
    assert learned(amounts).status == "needs-review"
    (tmp_path / "mapping.jsonl").unlink()
    row = learned([*amounts, Decimal("-7.75")])
    assert (row.compute, row.status) == ("int(exact)", "confident")
