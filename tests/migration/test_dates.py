"""Dates through `apply`: what is carried, and the reason for each rejection."""

import json
import random

import pytest

from ari_cli.values.date_rules import Dates
from tests.migration.harness import REJECTED, Migration, exact_rows, row, text
from tests.support import object_schema as obj

LOCAL = "%Y-%m-%d %H:%M:%S"
LEAP = "2016-12-31T23:59:60Z"
NEW_YORK = "America/New_York"
DROP = {"drop_time": True}

CARRIED = [
    ("epoch-days", "date", {}, 19800, "2024-03-18"),
    ("epoch-days", "date", {}, "-1", "1969-12-31"),
    ("%d.%m.%Y", "epoch-days", {}, "18.03.2024", 19800),
    ("epoch-days", "date-time", {"zone": NEW_YORK}, 19800, "2024-03-18T00:00:00-04:00"),
    ("date-time", "epoch-days", DROP, "2024-03-18T23:30:00-05:00", 19800),
    ("epoch-nanoseconds", "date-time", {}, 1700000000123456789, "2023-11-14T22:13:20.123456789Z"),
    ("epoch-nanoseconds", "date-time", {}, -10, "1969-12-31T23:59:59.999999990Z"),
    ("date-time", "epoch-nanoseconds", {}, "2023-11-14T23:13:20.123456789+01:00", 1700000000123456789),
    ("epoch-seconds", "date-time", {}, "-0.0000000000015", "1969-12-31T23:59:59.9999999999985Z"),
    ("epoch-nanoseconds", "epoch-milliseconds", DROP, 1700000000123456789, 1700000000123),
    ("date-time", "date-time", {"zone": "UTC"}, "2016-12-31T18:59:60.5-05:00", "2016-12-31T23:59:60.500Z"),
    ("date-time", "date", DROP, LEAP, "2016-12-31"),
    ("date-time", "date", DROP, "2024-03-18T23:59:59.9999999999Z", "2024-03-18"),
    ("date-time", "epoch-seconds", DROP, LEAP, 1483228799),
    ("date-time", LOCAL, {}, LEAP, "2016-12-31 23:59:60"),
    (LOCAL, "date-time", {"zone": NEW_YORK}, "2016-12-31 18:59:60", "2016-12-31T18:59:60-05:00"),
    (f"{LOCAL}.%f%z", "epoch-nanoseconds", {}, "2023-11-14 23:13:20.123456789+0100", 1700000000123456789),
    (LOCAL, LOCAL, {"zone": NEW_YORK, "to_zone": "UTC"}, "2024-07-01 09:00:00", "2024-07-01 13:00:00"),
    ("date", "%d.%m.%Y", {"zone": "Asia/Tokyo", "to_zone": "UTC", **DROP}, "2024-03-18", "18.03.2024"),
    ("epoch-seconds", "date", {"zone": "Europe/Paris"}, 1710716400, "2024-03-18"),
    ("date", "date-time", {"zone": "Europe/Paris"}, "1900-01-02", "1900-01-01T23:50:39Z"),
    ("date", "microsoft-json", {"zone": "Europe/Paris", **DROP}, "1900-01-01", "/Date(-2208989361000+0000)/"),
    ("%d/%m/%y", "date", {}, "01/02/55", "2055-02-01"),
    ("%d/%m/%y", "date", {"century": 1950}, "01/02/50", "1950-02-01"),
    ("%d/%m/%y", "date", {"century": 1950}, "01/02/49", "2049-02-01"),
    ("date", "%d/%m/%y", {"century": 1900}, "1931-02-01", "01/02/31"),
    ("date", "%d/%m/%Y", {}, "0987-02-01", "01/02/0987"),
]
# The last two are a part of the reason, and whether `drop_time` is the right advice.
REFUSED = [
    ("epoch-days", "date", {}, 19800.5, "a whole count of days", False),
    ("epoch-seconds", "date-time", {}, 1700000000000, "within the years 1 to 9999", False),
    ("epoch-seconds", "date-time", {}, "1e-999999999", "is not a date", False),
    ("date-time", "epoch-seconds", {}, "2024-03-18T12:00:00+01:75", "is not a date", False),
    ("date-time", "epoch-seconds", {}, "2024-03-18T12:00:00+24:00", "is not a date", False),
    (f"{LOCAL}%z", "date-time", {}, "2024-03-18 12:00:00+0175", "is not a date", False),
    ("microsoft-json", "date-time", {}, "/Date(1700000000000+0175)/", "is not a date", False),
    ("date-time", "date", DROP, "2016-12-31T23:59:60+01:00", "is not a date", False),
    (LOCAL, "date-time", {"zone": NEW_YORK}, "2016-12-31 23:59:60", "no leap second in America", False),
    ("date-time", "epoch-seconds", {}, LEAP, "is a leap second", True),
    ("date-time", "microsoft-json", {}, LEAP, "is a leap second", True),
    ("date-time", f"{LOCAL}.%f", {}, "2024-03-18T12:00:00.123456789Z", "does not fit", True),
    ("date-time", "date", {}, "2024-03-18T23:30:00-05:00", "does not fit", True),
    ("epoch-seconds", "date", {}, 1700000000, "does not fit", True),
    ("epoch-seconds", "date", {}, 19800, "as epoch-days it is 2024-03-18", False),
    ("epoch-milliseconds", "date", {}, 1700000000, "as epoch-seconds it is 2023-11-14", False),
    ("epoch-seconds", "date", {}, 1710716400, 'the "zone" in which it is meant', False),
    ("date-time", "date", {"zone": "UTC"}, "2024-03-18T00:00:00+02:00", "another day, 2024-03-17", False),
    ("date", "%d/%m/%y", {}, "1931-02-01", "would lose its century", False),
    ("date", "%d/%m/%y", DROP, "1931-02-01", "would lose its century", False),
    ("%d/%m/%y", "date", {"century": 1900}, "29/02/00", "is not a date", False),
    ("date-time", LOCAL, DROP, "2024-03-18T12:00:00+02:00", "would lose its offset", False),
    ("date-time", "%Y-%m-%d %I:%M", DROP, "2024-03-18T14:00:00Z", "before noon", False),
    ("date-time", LOCAL, {"zone": NEW_YORK}, "2024-11-03T06:30:00Z", "an hour that America", True),
    ("date", "%Y-%m-%d%z", {"zone": "Europe/Paris"}, "1900-01-02", "the offset +000921", False),
    ("date-time", "date-time", {"zone": "UTC"}, "9999-12-31T23:00:00-05:00", "outside the years", False),
]


def migration_of(folder, read, write, more):
    rows = [row("$.a", "$.b", date={"read": read, "write": write, **more})]
    return Migration(folder, obj(a={}), obj(b={}), rows)


@pytest.mark.parametrize(("read", "write", "more", "before", "after"), CARRIED)
def test_a_value_that_the_written_format_can_hold_is_carried(read, write, more, before, after, tmp_path):
    assert migration_of(tmp_path, read, write, more).apply([json.dumps({"a": before})]) == [{"b": after}]


@pytest.mark.parametrize(("read", "write", "more", "before", "reason", "advises_drop_time"), REFUSED)
def test_a_rejection_gives_the_true_reason(read, write, more, before, reason, advises_drop_time, tmp_path):
    migration = migration_of(tmp_path, read, write, more)
    lines = [json.dumps({"a": before})]
    assert migration.apply(lines) == [REJECTED]
    assert reason in migration.rejects[1]["reason"]
    assert ("drop_time" in migration.rejects[1]["reason"]) == advises_drop_time
    if advises_drop_time:
        assert migration_of(tmp_path, read, write, more | DROP).apply(lines) != [REJECTED]


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"read": "epoch-days", "write": "date-time"}, 'add "zone"'),
        ({"read": LOCAL, "write": LOCAL, "to_zone": "UTC"}, 'add "zone"'),
        ({"read": LOCAL, "write": LOCAL, "zone": "+01:75"}, "is no time zone"),
        ({"read": LOCAL, "write": LOCAL, "zone": "UTC", "to_zone": "Mars"}, "is no time zone"),
        ({"read": LOCAL, "write": "date", "century": 1950}, "neither format has %y"),
        ({"read": "%d/%m/%y", "write": "date", "century": 20}, "1000"),
    ],
)
def test_a_row_that_cannot_work_is_refused(keys, message):
    with pytest.raises(ValueError, match=message):
        Dates(**keys)


def test_the_target_schema_admits_a_leap_second_and_a_long_fraction(ari, tmp_path):
    rows = [row("$.a", "$.b", date={"read": "date-time", "write": "date-time", "zone": "+01:00"})]
    migration = Migration(tmp_path, obj(a="string"), obj(b=text(format="date-time")), rows)
    done = ari("apply", *migration.arguments, stdin='{"a":"2016-12-31T23:59:60.123456789012Z"}\n')
    assert exact_rows(done.stdout) == [{"b": "2017-01-01T00:59:60.123456789012+01:00"}]


@pytest.mark.parametrize("unit", ["epoch-seconds", "epoch-milliseconds", "epoch-nanoseconds"])
def test_any_fraction_comes_back_from_a_count(unit, tmp_path):
    rng = random.Random(0)
    texts = [
        f"{rng.randint(1, 9999):04}-03-18T12:34:56.{rng.randrange(10 ** rng.randint(1, 40)):08}7Z"
        for _ in range(200)
    ]
    there = migration_of(tmp_path, "date-time", unit, {}).apply([json.dumps({"a": each}) for each in texts])
    back = migration_of(tmp_path, unit, "date-time", {}).apply([f'{{"a":{made["b"]}}}' for made in there])
    assert back == [{"b": each} for each in texts]
