import pytest

from ari_cli import AriError
from tests.mapping.proposing.job import TEXT, Job, one_of, record
from tests.support import object_schema, rows_of, write_json, write_jsonl


def constants(job):
    return {row["target"]: (row["constant"], row["status"]) for row in job.rows if "constant" in row}


def test_the_one_allowed_value_takes_the_place_of_the_old_one(tmp_path):
    source = record(specVersion={"const": "1.0"})
    target = record(["specVersion", "object"], specVersion={"const": "2.0"}, object=one_of("order"))
    job = Job(tmp_path, source, target).map()
    migrated = job.migrate({"specVersion": "1.0"}, trust="confident")
    assert migrated == [{"specVersion": "2.0", "object": "order"}]


def test_a_constant_that_hides_a_value_or_may_be_left_out_needs_review(tmp_path):
    source = record(type=one_of("invoice", "refund"))
    job = Job(tmp_path, source, record(["type"], type=one_of("invoice"), currency=one_of("EUR"))).map()
    assert constants(job) == {"$.type": ("invoice", "needs-review"), "$.currency": ("EUR", "needs-review")}
    assert "$.type" in [row["source"] for row in job.doubted]


@pytest.mark.parametrize(
    "target",
    [
        record(deleted={"const": True}, subscribe=one_of("Yes, please")),
        record(gift=object_schema(object=one_of("gift")) | {"required": ["object"]}),
        record() | {"oneOf": [object_schema(method={"const": "card"}), object_schema(iban="string")]},
    ],
)
def test_a_value_that_tells_something_by_being_there_is_not_invented(tmp_path, target):
    assert constants(Job(tmp_path, record(), target).map()) == {}


def test_a_proposed_constant_follows_the_schema_and_an_accepted_one_stays(tmp_path):
    def mapped(version):
        return Job(tmp_path, record(), record(["version"], version={"enum": version})).map()

    assert constants(mapped([1])) == {"$.version": (1, "confident")}
    job = mapped([2])
    assert constants(job) == {"$.version": (2, "confident")}
    job.accept(constant=2)
    assert constants(mapped([2, 3])) == {"$.version": (2, "accepted")}


def test_examples_tell_the_new_version_of_a_format(tmp_path):
    address = "https://example.org/bom-{}.json"

    def schema(version, **more):
        examples = TEXT | {"examples": [version]}
        return record(specVersion=examples, app_version=examples, **more)

    source = schema("1.4", **{"$schema": one_of(address.format("1.4"))})
    job = Job(tmp_path, source, schema("1.6", **{"$schema": TEXT})).map()
    migrated = job.migrate({"$schema": address.format("1.4"), "specVersion": "1.4", "app_version": "7"})
    assert migrated == [{"$schema": address.format("1.6"), "specVersion": "1.6", "app_version": "7"}]


@pytest.mark.parametrize(
    ("given", "wanted", "value", "result"),
    [
        ("Celsius", "Fahrenheit", 20, 68),
        ("Fahrenheit", "Celsius", 100, 37.78),
        ("Celsius", "kelvin", -273.15, 0),
        ("kelvin", "Celsius", 300, 26.85),
        ("kelvin", "Fahrenheit", 373.15, 212),
        ("Fahrenheit", "kelvin", 32, 273.15),
    ],
)
def test_a_temperature_is_computed(tmp_path, given, wanted, value, result):
    schemas = (
        record(heat={"type": "number", "description": f"In degrees {unit}"}) for unit in (given, wanted)
    )
    job = Job(tmp_path, *schemas).map()
    assert len(job.doubted) == 1
    assert job.migrate({"heat": value}) == [{"heat": result}]


@pytest.mark.parametrize(("given", "status"), [("USD", "needs-review"), ("eur", "confident")])
def test_a_constant_that_contradicts_its_source_needs_review(tmp_path, given, status):
    source, target = (record(["currency"], currency={"const": code}) for code in (given, "EUR"))
    assert constants(Job(tmp_path, source, target).map()) == {"$.currency": ("EUR", status)}


@pytest.mark.parametrize(
    ("edit", "is_applied"),
    [
        ({"constant": "CHF"}, True),
        ({"note": "comment: is this right?"}, False),
        ({"constant": "CHF", "stale": [{"id": "field-moved", "message": "the target was $.unit"}]}, False),
    ],
)
def test_only_a_constant_that_a_person_wrote_and_that_still_holds_needs_no_accepting(
    tmp_path, edit, is_applied
):
    job = Job(tmp_path, record(), record(currency=one_of("EUR"))).map().accept(source="$.id")
    rows = rows_of(job.file.read_text("utf-8"))
    write_jsonl(job.file, [row | edit if "constant" in row else row for row in rows])
    write_json(job.schemas[1], record(currency=TEXT))
    if is_applied:
        assert job.migrate({"id": "1"}, trust="accepted") == [{"id": "1", "currency": "CHF"}]
    else:
        with pytest.raises(AriError, match="not accepted yet: 1 constant"):
            job.migrate({"id": "1"}, trust="accepted")
