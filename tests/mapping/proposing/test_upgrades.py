import copy

import pytest

from ari_cli import AriError, evaluate
from tests.mapping.proposing.job import TEXT, Job, record
from tests.support import object_schema, rows_of, write_jsonl

WORDS = ("title", "group", "scope", "hash", "licence", "origin", "vendor", "path", "notes", "owner")


def version(number, **own):
    """Parts lie in ten places, and in each other."""
    parts = {"type": "array", "items": {"$ref": "#/$defs/part"}}
    properties = dict.fromkeys(WORDS, TEXT) | {f"{word}_id": TEXT for word in WORDS}
    part = object_schema(**properties, **own, parts=parts) | {"additionalProperties": False}
    places = {f"{word}_parts": parts for word in WORDS[1:]}
    return record(["specVersion"], specVersion={"const": number}, parts=parts, **places) | {
        "$defs": {"part": part}
    }


OLD = version("1", legacy_flag="boolean", first_seen="string")
NEW = version("2", firstSeen="string", carbon_footprint="string")


def ends(job):
    return [(row["kind"], row.get("source"), row.get("target")) for row in job.rows]


def test_versions_get_the_same_row_and_each_difference_once(tmp_path):
    job = Job(tmp_path, OLD, NEW).map()
    assert ends(job) == [
        ("same", None, None),
        ("unmatched", "$.specVersion", None),
        ("unmatched", "$.parts[*].legacy_flag", None),
        ("match", "$.parts[*].first_seen", "$.parts[*].firstSeen"),
        ("unmatched", None, "$.specVersion"),
    ]
    old = {
        "specVersion": "1",
        "hash_parts": [{"title": "a", "parts": [{"first_seen": "x", "legacy_flag": True}]}],
    }
    new = {"specVersion": "2", "hash_parts": [{"title": "a", "parts": [{"firstSeen": "x"}]}]}
    assert job.migrate(old) == [new]
    first = job.file.read_bytes()
    assert job.map().file.read_bytes() == first


def test_a_review_keeps_the_form_of_the_mapping(ari, tmp_path):
    job = Job(tmp_path, OLD, NEW).map()
    before = ends(job)
    ari("review", job.file, "--no-target", "$.parts[*].legacy_flag")
    assert ends(job) == before


def test_an_input_that_is_computed_in_its_place_gets_no_other(tmp_path):
    tags = object_schema(label="string", colour="string")
    job = Job(tmp_path, record(tags=tags), record(tags=tags, build=object_schema(tags=tags)))
    write_jsonl(
        job.file, [{"kind": "same"}, {"target": "$.tags", "from": {"t": "$.tags"}, "compute": "compact(t)"}]
    )
    assert [row["kind"] for row in job.map().rows] == ["same", "computed"]


def test_a_decision_stands_for_its_whole_definition(tmp_path):
    job = Job(tmp_path, OLD, NEW).map()
    job.add({"source": "$.parts[*].notes", "target": "$.parts[*].carbon_footprint"})
    job.add({"source": "$.parts[*].owner", "target": None})
    job.accept(source="$.parts[*].legacy_flag").map()
    assert [row for row in ends(job) if "_parts" in str(row)] == []
    migrated = job.migrate({"specVersion": "1", "path_parts": [{"notes": "n", "owner": "o"}]})
    assert migrated == [{"specVersion": "2", "path_parts": [{"carbon_footprint": "n"}]}]


@pytest.mark.parametrize("hierarchy", ["anchored", "strict"])
@pytest.mark.parametrize(("target", "result"), [(None, {}), ("$.history", {"history": {"by": "x"}})])
def test_a_decision_on_a_container_takes_its_fields_along(tmp_path, hierarchy, target, result):
    audit = object_schema(by="string", ip="string")
    job = Job(tmp_path, record(audit=audit), record(audit=audit, history=audit))
    write_jsonl(job.file, [{"kind": "same"}, {"source": "$.audit", "target": target}])
    assert [row[1:] for row in ends(job.map(hierarchy=hierarchy))] == [(None, None), ("$.audit", target)]
    assert job.migrate({"audit": {"by": "x"}}) == [result]


def test_a_changed_type_or_meaning_keeps_its_row(tmp_path):
    def schema(count, unit, tag):
        return record(
            count=count, wait={"type": "number", "description": f"In {unit}"}, tag=tag, name="string"
        )

    old, new = (
        schema("string", "seconds", TEXT),
        schema("integer", "milliseconds", {"type": "array", "items": TEXT}),
    )
    job = Job(tmp_path, old, new).map(same="always")
    assert job.pairs == {(path, path) for path in ("$.count", "$.wait", "$.tag")}
    migrated = job.migrate({"count": "3", "wait": 2, "tag": "a", "name": "n"})
    assert migrated == [{"count": 3, "wait": 2000, "tag": ["a"], "name": "n"}]


def test_a_removed_object_is_one_question_and_a_renamed_one_is_one_row(tmp_path):
    address = object_schema(street="string", city="string", country="string")
    old = record(audit=object_schema(by="string", ip="string"), billing_address=address)
    job = Job(tmp_path, old, record(billingAddress=address)).map(same="always")
    assert ends(job)[1:] == [
        ("unmatched", "$.audit", None),
        ("match", "$.billing_address", "$.billingAddress"),
    ]
    migrated = job.migrate({"audit": {"by": "x"}, "billing_address": {"city": "c"}})
    assert migrated == [{"billingAddress": {"city": "c"}}]


@pytest.mark.filterwarnings("ignore:.*left unexpanded")
def test_fields_beyond_the_budget_are_not_dropped(tmp_path):
    new = copy.deepcopy(OLD)
    new["$defs"]["part"]["properties"] |= {f"added_{word}": TEXT for word in WORDS}
    job = Job(tmp_path, OLD, new).map(max_fields=200)
    assert [(row["kind"], row["status"]) for row in job.rows] == [("same", "needs-review")]
    old = {"specVersion": "1"} | {f"{word}_parts": [{"title": word}] for word in WORDS[1:]}
    assert job.migrate(old) == [old]


def test_small_or_unlike_schemas_and_decided_mappings_keep_a_row_for_each_field(tmp_path):
    small = record(name="string")
    unlike = version("2", legacy_flag="boolean") | {"properties": dict(list(OLD["properties"].items())[:8])}
    for source, target in (small, small), (OLD, unlike):
        assert ("match", "$.id", "$.id") in ends(Job(tmp_path, source, target).map())
    job = Job(tmp_path, OLD, NEW).map(same="never").accept(source="$.hash_parts[*].legacy_flag")
    assert ("match", "$.id", "$.id") in ends(job.map())


def test_a_list_that_becomes_a_tuple_in_one_branch_needs_no_row(tmp_path):
    listed = {"type": "array", "items": object_schema(id="string", expression="string")}
    single = {"type": "array", "prefixItems": [object_schema(expression="string")], "maxItems": 1}
    union = {"oneOf": [{"type": "array", "items": object_schema(id="string") | {"required": ["id"]}}, single]}
    schemas = record(licenses=listed), record(licenses=union)
    for source, target in schemas, schemas[::-1]:
        job = Job(tmp_path, source, target).map(same="always")
        assert ends(job) == [("same", None, None)]
        records = [{"licenses": [{"id": "MIT"}, {"id": "ISC"}]}, {"licenses": [{"expression": "MIT OR ISC"}]}]
        assert job.migrate(*records) == records


def test_an_accepted_same_row_stays(tmp_path):
    job = Job(tmp_path, record(name="string"), record(name="string")).map(same="always").accept(kind="same")
    assert [(row["kind"], row["status"]) for row in job.map().rows] == [("same", "accepted")]
    with pytest.raises(AriError, match="remove that row"):
        job.map(same="never")


def test_the_stages_give_the_upgrade_of_map(ari, tmp_path):
    schemas = Job(tmp_path, OLD, NEW).schemas
    staged = ari("solve", stdin=ari("score", stdin=ari("featurize", *schemas).stdout).stdout).stdout
    assert staged == ari("map", *schemas).stdout
    assert len(rows_of(staged)) == 6


def test_evaluate_scores_the_same_row_as_it_scores_a_row_for_each_field(tmp_path):
    address = object_schema(street="string", city="string")
    old = OLD | {"properties": OLD["properties"] | {"billing_address": address}}
    new = NEW | {"properties": NEW["properties"] | {"billingAddress": address}}
    answers = {
        "$.billing_address.city": "$.billingAddress.city",
        "$.hash_parts[*].first_seen": "$.hash_parts[*].firstSeen",
        "$.hash_parts[*].title": "$.hash_parts[*].title",
        "$.hash_parts[*].notes": "$.hash_parts[*].carbon_footprint",
        "$.hash_parts[*].legacy_flag": None,
    }
    gold = write_jsonl(tmp_path / "gold.jsonl", [{"source": s, "target": t} for s, t in answers.items()])
    for same in "auto", "never":
        job = Job(tmp_path, old, new).map(same=same)
        metrics = evaluate(job.file, gold, judged="sources").metrics
        assert (metrics.right, metrics.wrong, metrics.missed) == (3, 1, 1)
