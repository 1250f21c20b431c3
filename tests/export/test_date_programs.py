"""The exported programs convert dates as `apply` does, on seeded values at the edges of every format."""

import json
import random
from datetime import date
from decimal import Decimal
from itertools import product

import pytest

from ari_cli.values.dates import has_offset
from tests.migration.harness import ENGINES, REJECTED, Migration, row
from tests.support import object_schema as obj

LOCAL = "%Y-%m-%d %H:%M:%S"
SECONDS = ["0", "-0", "-1", "-0.25", "-1.0005", "1719835200", "1.7e9", "253402300799.9", "253402300800"]
VALUES = {
    "date-time": [
        *(
            "2024-07-01T12:00:00Z",
            "2024-07-01t00:00:00z",
            "2024-07-01T00:00:00+02:00",
            "0987-02-01 00:00:00Z",
        ),
        *("2016-12-31T23:59:60Z", "2016-12-31T18:59:60.5-05:00", "2016-12-31T23:59:60+01:00"),
        *(
            "2024-07-01T23:30:00.123456789-05:30",
            "2024-07-01T12:00:00.1234567890123Z",
            "1970-01-01T00:00:00.01Z",
        ),
        *("1969-12-31T23:59:59.9999999Z", "2024-07-01T00:00:00.000000000Z", "2024-07-01T12:00:00.123456Z"),
        *(
            "2024-07-01T12:00:00+01:75",
            "2024-07-01T12:00:00+24:00",
            "2024-07-01T24:00:00Z",
            "2024-07-01T12:00:61Z",
        ),
        *("9999-12-31T23:00:00-05:00", "0000-06-01T00:00:00Z"),
    ],
    "date": [
        "2024-07-01",
        "2000-02-29",
        "1900-02-29",
        "2024-13-01",
        "2024-00-10",
        "2024-07-00",
        "0001-01-01",
        None,
    ],
    LOCAL: ["2024-07-01 12:00:00", "2016-12-31 23:59:60", "2016-12-31 18:59:60", "2016-12-31 12:00:60"],
    "epoch-days": [19800, "19800", -1, 0, 0.5, "19800.0", 2932896, 2932897, True, "x", [1]],
    "epoch-seconds": [*SECONDS, 1719835200, -1.5, "1719835200.123456789012", "1e-999999999", "1e999", "01"],
    "epoch-nanoseconds": ["1719835200123456789", "-1", 5, "0.5", "1719792000000000000"],
}
WRITTEN = ["date-time", "date", LOCAL, "%d.%m.%Y %H:%M", "epoch-days", "epoch-seconds", "epoch-nanoseconds"]


def migration_of(folder, read, write, **more):
    rows = [row("$.a", "$.b", date={"read": read, "write": write, **more})]
    return Migration(folder, obj(a={}), obj(b={}), rows)


def needs_many_digits(result):
    number = result != REJECTED and result["b"]
    if type(number) not in (int, Decimal):
        return False
    return abs(number) >= 2**53 or len(Decimal(number).normalize().as_tuple().digits) > 15


@pytest.mark.parametrize(("read", "write"), list(product(VALUES, WRITTEN)))
def test_a_program_agrees_with_apply(read, write, tmp_path):
    lines = [json.dumps({"a": value}) for value in VALUES[read]]
    options = [{"zone": "UTC"}, {"zone": "UTC", "drop_time": True}]
    if has_offset(read) or not has_offset(write):
        options = [{}, {"drop_time": True}, {"zone": "UTC"}]
    for more in options:
        migration = migration_of(tmp_path, read, write, **more)
        wanted = migration.apply(lines)
        for engine, run in ENGINES.items():
            for line, made, right in zip(lines, run(migration, lines), wanted, strict=True):
                may_fail = engine != "jq library" and needs_many_digits(right)  # these hold doubles
                assert made == right or (may_fail and made == REJECTED), (engine, more, line)


@pytest.mark.parametrize("engine", ENGINES)
def test_a_program_counts_days_as_the_calendar_does(engine, tmp_path):
    rng = random.Random(0)
    days = [date.fromordinal(rng.randint(1, date.max.toordinal())) for _ in range(40)]
    days += [date.min, date.max, date(2000, 2, 29), date(2000, 3, 1), date(1900, 2, 28), date(1900, 3, 1)]
    values = {"date": list(map(str, days)), "epoch-days": [(day - date(1970, 1, 1)).days for day in days]}
    for read, write in (("date", "epoch-days"), ("epoch-days", "date")):
        lines = [json.dumps({"a": value}) for value in values[read]]
        made = ENGINES[engine](migration_of(tmp_path, read, write), lines)
        assert made == [{"b": value} for value in values[write]]


@pytest.mark.parametrize("engine", ENGINES)
@pytest.mark.parametrize(
    ("count", "read"),
    [("1719835200123456789", "epoch-nanoseconds"), ("1719835200.123456789", "epoch-seconds")],
)
def test_a_program_fails_rather_than_round_nanoseconds(engine, count, read, tmp_path):
    made = ENGINES[engine](migration_of(tmp_path, read, "date-time"), [f'{{"a":{count}}}'])
    assert made in ([{"b": "2024-07-01T12:00:00.123456789Z"}], [REJECTED])


@pytest.mark.parametrize("engine", ENGINES)
def test_a_program_writes_microseconds_as_a_fraction_of_seconds(engine, tmp_path):
    migration = migration_of(tmp_path, "date-time", "epoch-seconds")
    made = ENGINES[engine](migration, ['{"a":"2024-07-01T12:00:00.123456Z"}'])
    assert made == [{"b": Decimal("1719835200.123456")}]
