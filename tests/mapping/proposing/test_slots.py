import pytest

from tests.mapping.proposing.job import Job, list_of, one_of, record
from tests.support import object_schema, rows_of, write_json, write_jsonl

FLAT = record(mobile_phone="string", work_phone="string")
PHONES = record(phones=list_of(type=one_of("home", "mobile", "work"), number="string"))
MOBILE, WORK, HOME = (f"$.phones[?@.type=='{kind}'].number" for kind in ("mobile", "work", "home"))
ADDRESS = {"street": "string", "city": "string", "postal_code": "string"}

# Named fields and a list of kinds, each with the same record.
FORMS = {
    "phones": (
        FLAT,
        PHONES,
        {"mobile_phone": "1", "work_phone": "2"},
        {"phones": [{"type": "mobile", "number": "1"}, {"type": "work", "number": "2"}]},
    ),
    "synonyms": (
        record(cellPhone="string", fax="string", homephone="string"),
        record(
            Phones=list_of(PhoneType=one_of("HOME", "MOBILE", "FAX"), Number="string", Extension="string")
        ),
        {"cellPhone": "1", "fax": "2", "homephone": "3"},
        {
            "Phones": [
                {"PhoneType": kind, "Number": n} for kind, n in (("MOBILE", "1"), ("FAX", "2"), ("HOME", "3"))
            ]
        },
    ),
    "objects": (
        record(billing_address=object_schema(**ADDRESS), ship_to_street="string", ship_to_city="string"),
        record(addresses=list_of(kind=one_of("billing", "shipping"), **ADDRESS)),
        {"billing_address": {"city": "A", "postal_code": "1"}, "ship_to_city": "B"},
        {
            "addresses": [
                {"kind": "billing", "city": "A", "postal_code": "1"},
                {"kind": "shipping", "city": "B"},
            ]
        },
    ),
    "two keys": (
        record(home_phone="string", email="string"),
        record(telecom=list_of(system=one_of("phone", "email"), use=one_of("home", "work"), value="string")),
        {"home_phone": "1", "email": "e"},
        {"telecom": [{"system": "phone", "use": "home", "value": "1"}, {"system": "email", "value": "e"}]},
    ),
    "explained numbers": (
        FLAT,
        record(phones=list_of(type={"enum": [1, 2], "description": "1 = mobile, 2 = work"}, number="string")),
        {"work_phone": "2"},
        {"phones": [{"type": 2, "number": "2"}]},
    ),
    "two lists": (
        record(home_email="string", work_email="string", home_phone="string", work_phone="string"),
        record(
            emails=list_of(type=one_of("home", "work"), address="string"),
            phones=list_of(type=one_of("home", "work"), value="string"),
        ),
        {"home_email": "e", "work_phone": "1"},
        {"emails": [{"type": "home", "address": "e"}], "phones": [{"type": "work", "value": "1"}]},
    ),
    "branches": (
        record(title_en="string", title_de="string"),
        record(
            titles={
                "type": "array",
                "items": {
                    "oneOf": [object_schema(lang={"const": lang}, text="string") for lang in ("en", "de")]
                },
            }
        ),
        {"title_de": "Hallo"},
        {"titles": [{"lang": "de", "text": "Hallo"}]},
    ),
}


@pytest.mark.parametrize("is_reversed", [False, True])
@pytest.mark.parametrize("form", FORMS)
def test_named_fields_and_a_list_of_kinds_map_in_both_directions(tmp_path, form, is_reversed):
    source, target, before, after = FORMS[form]
    if is_reversed:
        source, target, before, after = target, source, after, before
    assert Job(tmp_path, source, target).map().migrate(before) == [after]


def test_only_the_kinds_that_no_row_takes_are_a_question(tmp_path):
    job = Job(tmp_path, PHONES, FLAT).map()
    assert [row["source"] for row in job.doubted] == ["$.phones[*].type", "$.phones[*].number"]
    phones = [{"type": "home", "number": "1"}, {"type": "work", "number": "2"}]
    assert job.migrate({"phones": phones}) == [{"work_phone": "2"}]
    every_kind = record(mobile_phone="string", work_phone="string", home_phone="string")
    assert Job(tmp_path, PHONES, every_kind).map().doubted == []


def test_a_slot_with_no_match_has_no_row(tmp_path):
    source = record(billing_city="string", billing_street="string")
    target = record(addresses=list_of(kind=one_of("billing", "shipping"), **ADDRESS))
    job = Job(tmp_path, source, target).map()
    unmatched = [row["target"] for row in job.rows if row["kind"] == "unmatched"]
    assert unmatched == ["$.addresses", "$.addresses[*].postal_code"]


def test_a_field_that_names_the_kind_of_something_else_gets_no_slot(tmp_path):
    job = Job(tmp_path, record(mobile_phone="string", work_email="string", company="string"), PHONES).map()
    assert job.pairs == {("$.mobile_phone", MOBILE)}


def test_a_kind_among_other_words_by_chance_gets_no_slot(tmp_path):
    method = object_schema(**dict.fromkeys(["card", "oxxo", "ideal", "sofort", "code"], "string"))
    source = record(payment="string", payment_intent="string", payment_method=method)
    notes = list_of(key=one_of("payment", "payment-method"), code="string", text="string", source="string")
    pairs = Job(tmp_path, source, record(notes=notes)).map().pairs
    assert {source for source, target in pairs if "[?" in target} <= {"$.payment"}


def test_two_lists_that_correspond_are_matched_as_lists(tmp_path):
    source = record(home="string", telephones=list_of(kind=one_of("home", "mobile"), number="string"))
    job = Job(tmp_path, source, PHONES).map()
    assert job.pairs == {
        ("$.telephones", "$.phones"),
        ("$.telephones[*].kind", "$.phones[*].type"),
        ("$.telephones[*].number", "$.phones[*].number"),
    }


def test_samples_show_the_keys_of_a_list_of_pairs(tmp_path):
    source = record(attributes=list_of(name="string", value="string"))
    pairs = {"Color": "red", "weight": "3", "internal": "x"}
    sample = {"attributes": [{"name": name, "value": value} for name, value in pairs.items()]}
    job = Job(tmp_path, source, record(color="string", weight="number")).map(samples=[sample])
    assert job.migrate(sample) == [{"color": "red", "weight": 3}]
    assert "internal" not in job.file.read_text("utf-8")


def test_an_object_of_the_same_name_suggests_the_keys(tmp_path):
    source = record(tags=list_of(key="string", value="string"))
    job = Job(tmp_path, source, record(tags=object_schema(env="string", team="string"))).map()
    assert [row["target"] for row in job.doubted if row["target"]] == ["$.tags.env", "$.tags.team"]
    job.accept(target="$.tags.env").map()
    tags = [{"key": key, "value": key.upper()} for key in ("env", "team", "other")]
    assert job.migrate({"tags": tags}) == [{"tags": {"env": "ENV", "team": "TEAM"}}]


def test_a_common_word_or_a_container_about_something_else_calls_for_no_slot(tmp_path):
    source = record(workspace_id="string", billing_plan=object_schema(city="string", street="string"))
    documents = list_of(type=one_of("ID", "PASSPORT"), number="string", issuer="string")
    target = record(documents=documents, addresses=list_of(kind=one_of("billing", "shipping"), **ADDRESS))
    assert "[?" not in Job(tmp_path, source, target).map().file.read_text("utf-8")


@pytest.mark.parametrize(
    ("key", "others"),
    [
        ("owner", ["bob"]),  # no word for a kind
        ("name", ["ada@example.org"]),
        ("name", [f"{first}{second}" for first in "abcde" for second in "vwxyz"]),  # none comes twice
    ],
)
def test_personal_values_never_reach_a_path(ari, tmp_path, key, others):
    source = write_json(tmp_path / "s.json", record(gifts=list_of(**{key: "string"}, value="string")))
    target = write_json(tmp_path / "t.json", record(grace="string"))
    gifts = [{key: name, "value": "1"} for name in ("Grace", *others)]
    samples = write_jsonl(tmp_path / "samples.jsonl", [{"gifts": gifts}])
    assert "Grace" not in ari("featurize", source, target, "--source-samples", samples).stdout


def test_a_hint_may_name_any_slot(tmp_path):
    hints = {
        "pin": [{"source": "$.line", "target": HOME}],
        "forbid": [{"source": "$.work_phone", "target": WORK}],
    }
    job = Job(tmp_path, record(mobile_phone="string", work_phone="string", line="string"), PHONES)
    for _ in range(2):
        assert job.map(hints=hints).pairs == {("$.mobile_phone", MOBILE), ("$.line", HOME)}


def test_decisions_on_slots_hold_in_a_rerun(tmp_path):
    job = Job(tmp_path, FLAT, PHONES)
    rows = [
        {"source": "$.work_phone", "target": HOME},
        {"kind": "rejected", "pair": ["$.mobile_phone", MOBILE]},
    ]
    write_jsonl(job.file, rows)
    first = job.map().rows
    assert job.pairs == {("$.work_phone", HOME)}
    assert job.map().rows == first


def test_the_stages_give_the_slots_and_parts_of_map(ari, tmp_path):
    source = record(name="string", phones=list_of(type="string", number="string"))
    target = record(first_name="string", last_name="string", mobile_phone="string")
    schemas = Job(tmp_path, source, target).schemas
    sample = {"name": "Byron, Ada", "phones": [{"type": "cell", "number": "1"}]}
    inputs = *schemas, "--source-samples", write_jsonl(tmp_path / "r.jsonl", [sample])
    ari("solve", "-o", "staged.jsonl", stdin=ari("score", stdin=ari("featurize", *inputs).stdout).stdout)
    ari("map", *inputs, "-o", "direct.jsonl")
    assert (tmp_path / "staged.jsonl").read_bytes() == (tmp_path / "direct.jsonl").read_bytes()
    migrated = rows_of(ari("apply", "staged.jsonl", "r.jsonl", "--trust", "all").stdout)
    assert migrated == [{"first_name": "Ada", "last_name": "Byron", "mobile_phone": "1"}]


@pytest.mark.parametrize("is_reversed", [False, True])
def test_a_map_and_a_list_of_pairs(tmp_path, is_reversed):
    counts = {"type": "object", "additionalProperties": {"type": "integer"}}
    sides = [
        (record(tags=list_of(Key="string", Value="string")), {"tags": [{"Key": "a", "Value": "1"}]}),
        (record(tags=counts), {"tags": {"a": 1}}),
    ]
    (source, before), (target, after) = reversed(sides) if is_reversed else sides
    job = Job(tmp_path, source, target).map()
    assert [row["kind"] for row in job.rows] == ["match", "computed"]
    assert job.migrate(before) == [after]
    assert [row["status"] for row in job.accept(kind="computed").map().rows] == ["confident", "accepted"]


def test_a_key_with_no_value_writes_no_null_that_the_target_refuses(tmp_path):
    pairs = record(tags=list_of(key="string", value="string"))
    texts = record(tags={"type": "object", "additionalProperties": {"type": "string"}})
    assert Job(tmp_path, pairs, texts).map().migrate({"tags": [{"key": "a"}]}) == [{"tags": {}}]
    migrated = Job(tmp_path, record(tags="object"), pairs).map().migrate({"tags": {"a": None}})
    assert migrated == [{"tags": [{"key": "a"}]}]
