import pytest

from tests.mapping.proposing.job import TEXT, Job, formatted, record
from tests.support import object_schema

NAMES, FULL = record(first_name="string", last_name="string"), record(full_name="string")
MOMENT = record(starts_at=formatted("date-time"))
LINES = record(address_line1="string", address_line2="string")

# The parts and the whole, each with the same record.
FORMS = {
    "name": (NAMES, FULL, {"first_name": "Ada", "last_name": "de Byron"}, {"full_name": "Ada de Byron"}),
    "owner": (
        record(customer=object_schema(name=object_schema(given="string", family="string"))),
        record(customerName="string"),
        {"customer": {"name": {"given": "Ada", "family": "Byron"}}},
        {"customerName": "Ada Byron"},
    ),
    "two people": (
        record(BILL_FNAME="string", BILL_LNAME="string", SHIP_FNAME="string", SHIP_LNAME="string"),
        record(ship_name="string", bill_name="string"),
        {"BILL_FNAME": "A", "BILL_LNAME": "B", "SHIP_FNAME": "C", "SHIP_LNAME": "D"},
        {"bill_name": "A B", "ship_name": "C D"},
    ),
    "moment": (
        record(start_date=formatted("date"), start_time=formatted("time")),
        MOMENT,
        {"start_date": "2024-03-18", "start_time": "23:30:00-05:00"},
        {"starts_at": "2024-03-18T23:30:00-05:00"},
    ),
    "moment in other words": (
        record(event_date=formatted("date"), event_time="string"),
        record(occurred_at=formatted("date-time")),
        {"event_date": "2024-03-18", "event_time": "10:00:00Z"},
        {"occurred_at": "2024-03-18T10:00:00Z"},
    ),
    "local moment": (
        record(
            start_date=TEXT | {"description": "DD/MM/YYYY"},
            start_time=TEXT | {"description": "HH:MM, in Europe/Paris"},
        ),
        MOMENT,
        {"start_date": "18/03/2024", "start_time": "00:30"},
        {"starts_at": "2024-03-18T00:30:00+01:00"},
    ),
    "unix time": (
        record(date="string", time="string"),
        record(timestamp={"type": "integer", "description": "Unix time in seconds"}),
        {"date": "2023-11-14", "time": "22:13:20"},
        {"timestamp": 1700000000},
    ),
    "lines": (
        LINES,
        record(street_address="string"),
        {"address_line1": "1 Main St", "address_line2": "Flat 2, rear"},
        {"street_address": "1 Main St, Flat 2, rear"},
    ),
    "list of lines": (
        record(address="string", address2="string"),
        record(address_lines={"type": "array", "items": TEXT}),
        {"address": "1 Main St", "address2": "Flat 2"},
        {"address_lines": ["1 Main St", "Flat 2"]},
    ),
}


@pytest.mark.parametrize("is_split", [False, True])
@pytest.mark.parametrize("form", FORMS)
def test_parts_are_joined_and_split_for_review(tmp_path, form, is_split):
    source, target, before, after = FORMS[form]
    if is_split:
        source, target, before, after = target, source, after, before
    job = Job(tmp_path, source, target).map()
    carrying = [row for row in job.rows if row["kind"] != "unmatched" and row["target"] != "$.id"]
    assert carrying == job.doubted
    assert job.migrate(before) == [after]
    # Each of the rows may be accepted alone.
    first = {key: carrying[0][key] for key in ("source", "target") if key in carrying[0]}
    assert len(job.accept(**first).map().doubted) == len(carrying) - 1
    assert job.migrate(before) == [after]


def test_an_empty_part_leaves_no_separator(tmp_path):
    source = record(
        first_name="string", middle_name="string", surname="string", street1="string", street2="string"
    )
    job = Job(tmp_path, source, record(name="string", street="string")).map()
    given = {
        "first_name": "Ada",
        "middle_name": "",
        "surname": "Byron",
        "street1": "1 Main St",
        "street2": "",
    }
    assert job.migrate(given, {}) == [{"name": "Ada Byron", "street": "1 Main St"}, {}]


def test_stray_spaces_and_empty_names_do_no_harm(tmp_path):
    joined = Job(tmp_path, NAMES, FULL).map().migrate({"first_name": "", "last_name": "Byron"})
    assert joined == [{"full_name": "Byron"}]
    split = Job(tmp_path, FULL, NAMES).map().migrate({"full_name": " Ada  Byron "}, {"full_name": "Ada"})
    assert split == [{"first_name": "Ada", "last_name": "Byron"}, {"first_name": "Ada"}]


def test_a_computed_row_keeps_its_line_once_it_is_accepted(tmp_path):
    source = record(address1="string", address2="string", city="string")
    job = Job(tmp_path, source, record(country="string", street_address="string", city="string")).map()
    order = [row["target"] for row in job.rows]
    assert [row["target"] for row in job.accept(kind="computed").map().rows] == order


def test_a_time_of_unknown_form_may_lack_seconds_and_offset(tmp_path):
    job = Job(tmp_path, record(start_date="string", start_time="string"), MOMENT).map()
    times = "09:30", "09:30:00", "09:30:00Z", "09:30+01:00", "09:30:00.5+01:00"
    moments = job.migrate(*({"start_date": "2024-03-18", "start_time": time} for time in times))
    assert [moment["starts_at"][11:] for moment in moments] == [
        *["09:30:00Z"] * 3,
        "09:30:00+01:00",
        "09:30:00.5+01:00",
    ]


def test_samples_tell_the_separator_of_address_lines(tmp_path):
    job, sample = Job(tmp_path, record(address="string"), LINES), {"address": "1, Main St\nFlat 2"}
    assert job.map(samples=[sample]).migrate(sample) == [
        {"address_line1": "1, Main St", "address_line2": "Flat 2"}
    ]


@pytest.mark.parametrize(
    ("source", "target"),
    [
        (NAMES, record(company_name="string")),
        (NAMES, record(attachment=object_schema(name="string", size="integer"))),
        (NAMES, record(user_name="string")),
        (NAMES, record(given_name="string", surname="string", full_name="string")),
        (record(first="string", last="string"), record(name="string")),
        (LINES, record(ip_address="string", wallet_address="string")),
        (LINES, record(address="string", address2="string")),
        (record(start_date=formatted("date"), start_time=formatted("date-time")), MOMENT),
        (record(start_date=formatted("date"), end_time=formatted("time")), MOMENT),
    ],
)
def test_what_only_looks_like_parts_is_not_joined(tmp_path, source, target):
    rows = Job(tmp_path, source, target).map().rows
    assert [row for row in rows if row["kind"] == "computed" or "join" in row.get("convert", {})] == []


def test_a_rejected_part_or_a_pinned_whole_ends_the_proposal(tmp_path):
    job = Job(tmp_path, NAMES, FULL).map().add({"kind": "rejected", "pair": ["$.first_name", "$.full_name"]})
    assert "computed" not in [row["kind"] for row in job.map().rows]
    job.file.unlink()
    pin = {"source": "$.last_name", "target": "$.full_name"}
    assert job.map(hints={"pin": [pin]}).pairs == {tuple(pin.values())}
