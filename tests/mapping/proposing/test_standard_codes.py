import pytest

from tests.mapping.proposing.job import TEXT, Job, record


@pytest.mark.parametrize(
    ("name", "target", "given", "wanted"),
    [
        ("country", {"description": "Two-letter code (ISO 3166-1 alpha-2)"}, ["Brazil", "US"], ["BR", "US"]),
        ("country", {"description": "ISO 3166-1 alpha-3"}, ["BR", "DE"], ["BRA", "DEU"]),
        ("country", {"maxLength": 2}, ["Österreich", "Italien"], ["AT", "IT"]),
        ("language", {"description": "ISO 639-1"}, ["Portuguese", "German"], ["pt", "de"]),
        ("currency", {"description": "ISO currency code, in lowercase"}, ["Euro", "Yen"], ["eur", "jpy"]),
    ],
)
def test_a_name_becomes_the_code_that_the_target_asks_for(tmp_path, name, target, given, wanted):
    samples = [{name: value} for value in given]
    job = Job(tmp_path, record(**{name: TEXT}), record(**{name: TEXT | target})).map(samples)
    assert [row["target"] for row in job.doubted] == [f"$.{name}"]
    assert job.migrate(*samples) == [{name: code} for code in wanted]


@pytest.mark.parametrize(
    ("description", "values"), [("ISO 3166-1 alpha-2", ["BR", "XK"]), ("Where they live", ["Brazil", "Peru"])]
)
def test_values_that_fit_stay_a_plain_match(tmp_path, description, values):
    target = record(country=TEXT | {"description": description})
    job = Job(tmp_path, record(country=TEXT), target).map([{"country": value} for value in values])
    assert job.pairs == {("$.country", "$.country")} and not job.doubted
