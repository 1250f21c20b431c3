"""What two fields state, and the row that ari makes of it."""

from decimal import Decimal
from itertools import permutations

import pytest

from ari_cli.artifacts.mapping import Mapping, MappingHeader
from ari_cli.artifacts.mapping_rows import Match
from ari_cli.meaning.date_formats import with_sampled_dates
from ari_cli.meaning.reading import Meaning
from ari_cli.meaning.stated_units import stated_units
from ari_cli.meaning.unit_factors import are_comparable, factor_between
from ari_cli.meaning.vocabulary import vocabulary
from ari_cli.migration.propose.proposals import propose_conversions
from ari_cli.migration.suggest.code_tables import word_similarity
from ari_cli.schema.fields import Field
from ari_cli.schema.tree import FieldTree

SURE, UNSURE = "confident", "needs-review"


def field(text, types="number", **more):
    """`text` is a name, or "name: description"."""
    name, _, description = text.partition(": ")
    return Field(path=f"$['{name}']", name=name, description=description, types=types.split(), **more)


def proposed(source, target):
    row = Match(source=source.path, target=target.path, status=SURE)
    mapping = Mapping(MappingHeader(artifact="mapping", version=2), (row,))
    trees = (with_sampled_dates(FieldTree([side])) for side in (source, target))
    (row,) = propose_conversions(mapping, *trees, similarity=word_similarity).rows
    assert (row.status == UNSURE) == (row.note is not None)
    return row


def outcome(source, target):
    row = proposed(source, target)
    return row.status, row.convert and row.convert.model_dump(exclude_defaults=True)


@pytest.mark.parametrize(
    ("source", "target", "scale"),
    [
        ("price_cents", "price_usd", "0.01"),
        ("amount: In minor units.", "amount: The amount in euros.", "0.01"),
        ("amount: In the smallest currency unit", "amount: Amount in JPY", None),
        ("amount_usd_cents", "amount: In dollars", "0.01"),
        ("fee: Monetary amount, as a number of cents/pence.", "fee: In pounds sterling", "0.01"),
        ("cost_micros", "cost: In major units", "0.000001"),
        ("duration_min", "duration_s", "60"),
        ("ttl_hours", "ttlSeconds", "3600"),
        ("latency: How long the call took (ms)", "latency: Measured in seconds.", "0.001"),
        ("delay: Milliseconds to wait before the next attempt", "delay_ns", "1000000"),
        ("age_years", "age_months", "12"),
        ("sizeMiB", "size_in_bytes", "1048576"),
        ("height_in", "height_cm", "2.54"),
        ("distance: Length of the route, in miles", "distance_km", "1.609344"),
        ("weight_g", "Weight (kg)", "0.001"),
        ("weight: Net weight in pounds", "weight: Unit: kilograms", "0.45359237"),
        ("speed_mph", "speed: Ground speed in km/h", "1.609344"),
        ("wind_speed: In m/s", "wind_speed: In kilometres per hour", "3.6"),
        ("Tax (%)", "tax: The rate as a decimal, e.g. 0.2 for 20%", "0.01"),
        ("spread_bps", "spread_pct", "0.01"),
        ("price_per_kg", "price_per_g", "0.001"),
        ("requests_per_second", "requests_per_minute", "60"),
        ("timeoutms", "TIMEOUTINSECONDS", "0.001"),
        ("wait: How many minutes to wait", "wait_seconds", "60"),
        ("price: In dollars, not cents", "price_cents", "100"),
        ("price: The price in USD, cents are dropped", "price_cents", "100"),
        ("fee: As in 0.5 for 0.5%", "fee: 15% is stored as 0.15", "0.01"),
        ("rate: Throughput in Mb/s", "rate_kbps", "1000"),
        ("length_m", "length_cm", "100"),
        ("energy_kwh", "energy_wh", "1000"),
        ("sku: The SKU (stock keeping unit)", "sku: The SKU (if any)", None),
        ("holidays", "public_holidays", None),
        ("weight_kg", "weight: In kilograms", None),
        ("amount: In minor units", "amount_cents", None),
        ("speed_kph", "speed: in kilometers per hour", None),
        ("sales_last_30_days", "sales", None),
        ("price_min", "minimum_price", None),
        ("expiry: The link expires in 30 days, or after two hours of use.", "expiry", None),
        ("currency: A code (EUR, USD)", "currency", None),
    ],
)
def test_two_stated_units_give_the_exact_scale(source, target, scale):
    assert outcome(field(source), field(target)) == (SURE, scale and {"scale": Decimal(scale)})


@pytest.mark.parametrize(
    ("source", "target", "scale", "why"),
    [
        ("price_cents", "price", None, "only the source"),
        ("timeout", "timeout_ms", None, "only the target"),
        ("amount: In minor units", "amount: In major units", None, "depends on the currency"),
        ("amount_cents", "amount: In major units", "0.01", "depends on the currency"),
        ("amount_cents", "amount_jpy", "0.01", "depends on the currency"),
        ("price_usd", "price_eur", None, "exchange rate"),
        ("temp_c", "temp_f", None, "zeros differ"),
        ("amount: In cents", "amount: In minor units of JPY", "0.01", "depends on the currency"),
        ("duration_seconds", "duration_minutes", None, '"scale":"0.01666666667"'),
        ("weight_kg", "weight_lb", None, "no scale is exact"),
        ("term_months", "term_days", None, "vary in length"),
        ("size_kb", "size_bytes", "1000", "1024"),
        ("length_seconds", "length_cm", None, "second and the target's is centimeter"),
        ("weight_kg: The weight in grams", "weight_g", None, "gram or kilogram"),
        ("height: In feet or meters", "height_m", None, "foot or meter"),
        ("revenue: In thousands of dollars", "revenue_usd", None, "thousand"),
        ("rate: In MB/s", "rate: In Mb/s", "8", "1024"),
        ("speedMBps", "speedMbps", "8", "1024"),
        ("pay: In dollars per hour", "pay: In dollars per day", "24", "24 hours"),
        ("vacation_days", "vacation_hours", "24", "24 hours"),
        ("delay_min", "min_delay_ms", None, "minimum"),
        ("latitudeE7", "latitude", None, "times 10000000"),
        ("amount: The amount multiplied by 100", "amount", None, "times 100"),
        ("monthly_salary", "salary: Annual", None, "monthly and the target is yearly"),
        ("page: Zero-based", "page: The page, starting at 1", None, "counted from 0"),
        ("price_incl_vat", "price: Excluding tax", None, "with tax"),
        ("angle: In radians", "angle_deg", None, "radians"),
        ("weekday: 0 = Sunday", "weekday: 0 = Monday", None, "0 = Monday"),
        ("weekday: 0 = Monday", "weekday: 1 = Monday", None, "1 = Monday"),
        ("wait_seconds: 0 = at once, -1 = never", "wait_ms", "1000", "codes"),
    ],
)
def test_any_other_difference_in_units_needs_review(source, target, scale, why):
    row = proposed(field(source), field(target))
    assert (row.status, row.convert and row.convert.scale) == (UNSURE, scale and Decimal(scale))
    assert why in row.note


def test_a_condition_on_another_field_states_no_unit():
    assert stated_units("amount", "", "Fixed amount to take off (calculated if percent present)") == ()


def test_bounds_and_parents_and_whole_numbers():
    share, score = field("share", minimum=0, maximum=1), field("share", minimum=0, maximum=100)
    assert outcome(share, score) == outcome(share, field("share_pct")) == (UNSURE, {"scale": 100})
    assert outcome(score, field("share")) == (SURE, None)
    assert outcome(field("width", parent="$.size_cm"), field("width_mm"))[1] == {"scale": 10}
    assert outcome(field("wait_ms"), field("wait_seconds", "integer")) == (
        UNSURE,
        {"scale": Decimal("0.001")},
    )
    assert outcome(field("term_hours", enum=[1, 2]), field("term_minutes", enum=[60, 120]))[1] == {
        "scale": 60
    }


def test_a_unit_by_its_definition_and_against_its_examples():
    seconds, millis = field("wait", definition="Seconds"), field("wait", definition="DurationMillis")
    assert outcome(seconds, millis) == (SURE, {"scale": 1000})
    assert outcome(field("ltv_ratio", examples=[0.8]), field("ltv_pct")) == (SURE, {"scale": 100})
    assert outcome(field("ltv_ratio", examples=[80]), field("ltv_pct")) == (UNSURE, {"scale": 100})
    assert outcome(field("tax_pct", examples=[0.2]), field("tax_ratio"))[0] == UNSURE
    assert outcome(field("ltv_ratio", minimum=0, maximum=100), field("ltv_pct")) == (UNSURE, None)
    assert outcome(field("n", parent="$.latency_ms"), field("n", parent="$.latency_secs"))[0] == UNSURE
    assert outcome(field("waits_ms", "object"), field("waits_secs", "object")) == (UNSURE, None)
    assert outcome(field("opening_hours", "object"), field("hours", "object")) == (SURE, None)


@pytest.mark.parametrize(
    ("name", "source", "target", "status"),
    [
        ("month", (0, 11), (1, 12), UNSURE),
        ("rating", (1, 5), (1, 10), UNSURE),
        ("rating", (1, 5), (0, 5), SURE),
        ("quantity", (1, 10), (1, 99), SURE),
    ],
)
def test_ranges_that_count_in_another_way(name, source, target, status):
    fields = (field(name, "integer", minimum=least, maximum=most) for least, most in (source, target))
    assert outcome(*fields) == (status, None)


def test_every_unit_converts_to_its_kin_and_back():
    tables = vocabulary()["units"].values()
    words = [entry["words"].split()[0] for table in tables for entry in table.values() if "words" in entry]
    units = [stated_units(f"x {word.replace('-', ' ')}", "", "") for word in words]
    assert [word for word, found in zip(words, units, strict=True) if len(found) != 1] == []
    for (one,), (other,) in permutations(units, 2):
        if are_comparable(one, other):
            there, back = factor_between(one, other).value, factor_between(other, one).value
            assert (there is None and back is None) or there * back == 1


@pytest.mark.parametrize(
    ("source", "target", "status", "inverts"),
    [
        ("email_opt_out", "emailOptIn", SURE, True),
        ("opted_in", "has_opted_out", SURE, True),
        ("is_hidden", "visible", SURE, True),
        ("hide_price", "show_price", SURE, True),
        ("unsubscribed", "is_subscribed", SURE, True),
        ("no_marketing", "accepts_marketing", SURE, True),
        ("do_not_track", "tracking_enabled", SURE, True),
        ("exclude_tax", "includes_tax", SURE, True),
        ("disabled", "enabled", SURE, True),
        ("inactive", "isActive", SURE, True),
        ("nonrefundable", "refundable", SURE, True),
        ("out_of_stock", "in_stock", SURE, True),
        ("marketing_opt_out", "accepts_marketing", UNSURE, True),
        ("is_private", "is_public", UNSURE, True),
        ("deleted", "active", UNSURE, True),
        ("incorrect", "correct", UNSURE, True),
        ("flag: True if the item is hidden.", "flag: Whether or not to show the item", UNSURE, True),
        ("billed: False if it was billed", "billed: True if it was billed", UNSURE, True),
        ("card_declined", "card_accepted", SURE, True),
        ("has_opted_out_of_mail", "mail_opt_in", SURE, True),
        ("exclude_inactive", "include_inactive", SURE, True),
        ("has_no_children", "has_children", SURE, True),
        ("card_declined", "has_card", UNSURE, True),
        ("user_blocked", "user_flagged", UNSURE, True),
        ("tax_exempt", "tax_included", UNSURE, True),
        ("hidden: Whether it is shown", "visible: Whether it is shown", UNSURE, True),
        ("state: true = inactive", "state: true = active", UNSURE, True),
        ("can_unsubscribe", "can_subscribe", UNSURE, False),
        ("include_inactive", "include_active", UNSURE, False),
        ("hide_inactive", "show_active", UNSURE, False),
        ("has_unread_mail", "has_read_mail", UNSURE, False),
        ("allow_opt_out", "allow_opt_in", UNSURE, False),
        ("unpaid", "outstanding", UNSURE, False),
        ("unsubscribed", "opted_out", SURE, False),
        ("not_hidden", "visible", SURE, False),
        ("do_not_call", "no_calls", SURE, False),
        ("inactive", "deleted", SURE, False),
        ("is_private", "confidential", SURE, False),
        ("unique", "is_distinct", SURE, False),
        ("has_discount", "counts", SURE, False),
        ("active: True if active, false if not", "active: Whether or not it is active", SURE, False),
    ],
)
def test_the_sense_of_two_flags(source, target, status, inverts):
    expected = status, {"invert": True} if inverts else None
    assert outcome(field(source, "boolean"), field(target, "boolean")) == expected


def test_flags_that_are_spelled_otherwise():
    letters = field("opt_in", "string", enum=["Y", "N"])
    assert outcome(field("opt_out", "boolean"), letters) == (
        SURE,
        {"invert": True, "lookup": {"true": "Y", "false": "N"}},
    )
    assert outcome(field("hidden", "integer"), field("visible", "boolean")) == (SURE, {"invert": True})
    assert outcome(field("opt_out", "string"), field("opt_in", "string")) == (UNSURE, None)
    assert outcome(field("state: 0 = active, 1 = inactive", "integer"), field("active", "boolean")) == (
        SURE,
        {"lookup": {"0": True, "1": False}},
    )
    assert outcome(field("order_no", "string"), field("order", "string")) == (SURE, None)


@pytest.mark.parametrize(
    "description",
    [
        "1 = high, 2 = low",
        "The priority (1=high; 2=low).",
        "One of:\n* `1` - high\n* `2` - low",
        "1: high 2: low",
        "Use 1 for high and 2 for low.",
        "1 (high) or 2 (low)",
        "Either: high = 1, low = 2",
        "high (1), low (2)",
        "1-High, 2-Low",
        "1 = high (the default), 2 = low, or slow",
    ],
)
def test_the_ways_in_which_a_description_explains_codes(description):
    codes = Meaning(field(f"a: {description}", "integer")).codes
    assert {code: meaning.lower() for code, meaning in codes.items()} == {"1": "high", "2": "low"}


@pytest.mark.parametrize(
    "description",
    [
        "0 = no limit",
        "The time, as HH:MM:SS, in the office",
        "A 9- to 17-digit number with a 3-digit branch",
        "Month. For example: 03 = March, 11 = May",
    ],
)
def test_descriptions_that_explain_no_codes(description):
    assert Meaning(field(f"a: {description}", "integer")).codes == {}


def titled(**titles):
    return field("a", "string", enum=list(titles), enum_titles=list(titles.values()))


@pytest.mark.parametrize(
    ("source", "target", "status", "lookup"),
    [
        (field("a: 1 = open, 2 = done"), field("a: 1 = Open, 2 = Done, 3 = Lost"), SURE, None),
        (
            field("a: 1 = open, 2 = done"),
            field("a", "string", enum=["DONE", "OPEN"]),
            SURE,
            {"1": "OPEN", "2": "DONE"},
        ),
        (field("a: 1 = best, 5 = worst"), field("a: 1 = worst, 5 = best"), UNSURE, {"1": 5, "5": 1}),
        (field("a: 1 = 18-24, 2 = 25+"), field("a: 1 = 25+, 2 = 18-24"), SURE, {"1": 2, "2": 1}),
        (
            field("a: 1 = paid (part), 2 = paid (full)"),
            field("a: 1 = paid (full), 2 = paid (part)"),
            SURE,
            {"1": 2, "2": 1},
        ),
        (titled(P="Paid", R="Refunded"), titled(P="Pending", R="Refunded"), UNSURE, {"R": "R"}),
        (titled(A="Apple", B="Refunded"), titled(A="Monday", B="Fraud"), UNSURE, {}),
        (titled(open="Open", shut="Shut"), titled(open="Awaiting work", shut="No work left"), SURE, None),
    ],
)
def test_meanings_outrank_equal_codes(source, target, status, lookup):
    assert outcome(source, target) == (status, None if lookup is None else {"lookup": lookup})


DAY, INSTANT = field("a", "string", format="date"), field("a", "string", format="date-time")
CLOCK = "%Y-%m-%d %H:%M"


def clock(remark):
    return field(f"a: YYYY-MM-DD HH:MM, {remark}", "string")


@pytest.mark.parametrize(
    ("source", "target", "status", "date"),
    [
        (clock("in UTC"), INSTANT, SURE, (CLOCK, "date-time", "UTC")),
        (
            field("a: DD/MM/YYYY hh:mm AM/PM, UTC", "string"),
            INSTANT,
            SURE,
            ("%d/%m/%Y %I:%M %p", "date-time", "UTC"),
        ),
        (clock("Europe/Paris"), INSTANT, SURE, (CLOCK, "date-time", "Europe/Paris")),
        (clock("UTC+5:30"), INSTANT, SURE, (CLOCK, "date-time", "+05:30")),
        (clock("Pacific Time"), INSTANT, UNSURE, (CLOCK, "date-time", "America/Los_Angeles")),
        (clock("local time"), INSTANT, UNSURE, (CLOCK, "date-time", "UTC")),
        (INSTANT, clock("Tokyo time"), SURE, ("date-time", CLOCK, "Asia/Tokyo")),
        (clock("local time in New York"), clock("GMT"), SURE, (CLOCK, CLOCK, "America/New_York", "UTC")),
        (clock("UTC \u2212 5"), INSTANT, SURE, (CLOCK, "date-time", "-05:00")),
        (clock("UTC+1, or UTC+2 in summer"), INSTANT, UNSURE, (CLOCK, "date-time", "+01:00")),
        (clock("Eastern Time (UTC-5)"), INSTANT, UNSURE, (CLOCK, "date-time", "-05:00")),
        (clock("with no offset from UTC given"), INSTANT, UNSURE, (CLOCK, "date-time", "UTC")),
        (
            field("a: YYYY-MM-DD HH:MM:SS, Europe/Paris", "string"),
            field("a: YYYY-MM-DD HH:MM:SS, UTC", "string"),
            SURE,
            (f"{CLOCK}:%S", f"{CLOCK}:%S", "Europe/Paris", "UTC"),
        ),
        (field("start_local", "string"), field("start_utc", "string"), UNSURE, None),
        (field("tz: Such as Europe/Paris", "string"), field("tz: Such as Asia/Tokyo", "string"), SURE, None),
        (INSTANT, field("a: Unix seconds, not milliseconds"), SURE, ("date-time", "epoch-seconds")),
        (INSTANT, field("a: Epoch seconds, to millisecond precision"), SURE, ("date-time", "epoch-seconds")),
        (INSTANT, field("a: Unix time, 30 days after the sale"), UNSURE, ("date-time", "epoch-seconds")),
        (INSTANT, field("a: Unix time at Microsoft"), UNSURE, ("date-time", "epoch-seconds")),
        (INSTANT, field("a: Unix seconds or milliseconds"), UNSURE, ("date-time", "epoch-milliseconds")),
        (field("a: Seconds since the GPS epoch"), INSTANT, UNSURE, None),
        (clock("in UTC"), clock("as UTC"), SURE, None),
        (clock("Berlin time"), clock("when it starts"), UNSURE, None),
        (field("start_local_time", "string"), field("start_time_utc", "string"), UNSURE, None),
        (field("a: Days since 1970-01-01", "integer"), DAY, SURE, ("epoch-days", "date")),
        (field("a", "integer", samples=[19000, 19800]), DAY, UNSURE, ("epoch-days", "date")),
        (field("a: Unix time in nanoseconds", "integer"), INSTANT, SURE, ("epoch-nanoseconds", "date-time")),
        (field("a", "integer", samples=[0, 1700000000]), INSTANT, SURE, ("epoch-seconds", "date-time")),
        (
            field("a: Unix ms", "integer", samples=[1700000000]),
            INSTANT,
            UNSURE,
            ("epoch-seconds", "date-time"),
        ),
        (field("a", "integer", samples=[3, 2024]), INSTANT, UNSURE, None),
        (field("a", "integer", samples=[45000]), DAY, UNSURE, ("spreadsheet-days", "date")),
        (field("a", "integer", maximum=9999), DAY, UNSURE, None),
        (field("a: Unix time in seconds", "integer", examples=[86400]), INSTANT, UNSURE, None),
        (field("a: Seconds since 2001-01-01", "integer"), INSTANT, UNSURE, None),
    ],
)
def test_zones_and_epochs(source, target, status, date):
    row = proposed(source, target)
    found = row.convert and row.convert.date
    assert (row.status, found and tuple(found.model_dump(exclude_defaults=True).values())) == (status, date)
    assert "drop_time" not in (row.note or "")


def test_a_spelled_format_needs_a_year_a_month_and_a_day():
    assert Meaning(field("a: MM/MM/YYYY", "string")).dates is None
