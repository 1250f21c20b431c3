"""What is refused before the first record, and what `map` proposes on its rows."""

import random

import pytest

from ari_cli.artifacts.conversions import CodeCrosswalk
from ari_cli.artifacts.mapping import Mapping, MappingHeader, read_mapping
from ari_cli.artifacts.mapping_rows import Match
from ari_cli.migration.plan.compile import plan_problems
from ari_cli.migration.propose.proposals import propose_conversions
from ari_cli.schema.fields import Field
from ari_cli.schema.reader import read_schema
from ari_cli.schema.tree import FieldTree
from tests.migration.harness import Migration, list_of, map_of, objects, row
from tests.support import FIXTURES
from tests.support import object_schema as obj

SOURCE = obj(
    a="string",
    b="integer",
    xs=objects(c="string", ys=objects(d="string")),
    zs=objects(e="string"),
    labels=map_of(obj(text="string")),
    whole=obj(f="string"),
)
TARGET = obj(
    p="string", rows=objects(q="string", r="string"), box=obj(s="string", t="string") | {"required": ["t"]}
)
PROBLEMS = {
    "two lists into one": (
        [row("$.xs[*].c", "$.rows[*].q"), row("$.zs[*].e", "$.rows[*].r")],
        "misaligned",
        1,
    ),
    "two depths into one": ([row("$.xs[*].ys[*].d", "$.rows[*].q")], "misaligned", 0),
    "a map into a value": ([row("$.labels.*.text", "$.p")], "misaligned", 0),
    "two writers": ([row("$.a", "$.p"), row("$.b", "$.p")], "two-writers", 1),
    "a match and a constant": ([row("$.a", "$.p"), {"target": "$.p", "constant": ""}], "two-writers", 1),
    "a required target": ([row("$.a", "$.box.s"), row(None, "$.box.t")], "required-unfilled", 1),
    "a required target with no row": ([row("$.a", "$.box.s")], "required-unfilled", None),
    "a misspelled path": ([row("$.a", "$.p"), row("$.xs[*].cc", "$.rows[*].q")], "unknown-field", 1),
    "an object into text": ([row("$.whole", "$.p")], "bad-conversion", 0),
    "a pick with no list": ([row("$.a", "$.p", pick={"position": 0})], "bad-conversion", 0),
    "a constant of the wrong type": ([{"target": "$.p", "constant": []}], "bad-conversion", 0),
}


@pytest.mark.parametrize("name", PROBLEMS)
def test_problems_are_found_by_row(name, tmp_path):
    rows, rule, index = PROBLEMS[name]
    migration = Migration(tmp_path, SOURCE, TARGET, rows)
    fields = (read_schema(file).fields for file in migration.schemas.values())
    problems = plan_problems(read_mapping(migration.mapping), *fields)
    assert [(problem.rule, problem.row) for problem in problems] == [(rule, index)]


def test_all_problems_are_named_before_the_first_record(ari, tmp_path):
    migration = Migration(
        tmp_path, SOURCE, TARGET, PROBLEMS["two writers"][0] + PROBLEMS["two lists into one"][0]
    )
    done = ari("apply", *migration.arguments, stdin='{"a":"1"}\n', status=2)
    assert done.stdout == ""
    assert "line 2: $.b -> $.p" in done.stderr
    assert "line 4: $.zs[*].e -> $.rows[*].r" in done.stderr


@pytest.mark.parametrize(
    ("convert", "message"),
    [
        ({"eval": "1 + 1"}, "convert.eval"),
        ({"scale": 0}, "scale of 0"),
        ({"date": {"read": "%d/%m", "write": "date"}}, "no date format"),
        ({"date": {"read": "date", "write": "date-time"}}, "no time zone"),
    ],
)
def test_a_conversion_is_validated_data(convert, message, ari, tmp_path):
    migration = Migration(tmp_path, SOURCE, TARGET, [row("$.a", "$.p", **convert)])
    assert message in ari("apply", *migration.arguments, status=2).stderr


def test_no_number_in_a_mapping_is_rounded(ari, tmp_path):
    def apply(line, status):
        migration.mapping.write_text(line.replace("LONG", "0.10000000000000000001"))
        return ari("apply", *migration.arguments, stdin='{"a":1}', status=status)

    migration, pair = (
        Migration(tmp_path, obj(a="number"), obj(p="number"), []),
        '"source":"$.a","target":"$.p"',
    )
    assert apply(f'{{{pair},"convert":{{"scale":LONG}}}}', 0).stdout == '{"p":0.10000000000000000001}\n'
    for rest in '"default":LONG', '"lookup":{"1":[LONG]}', '"default":1e999':
        assert "write it as text" in apply(f'{{{pair},"convert":{{{rest}}}}}', 2).stderr
    assert "write it as text" in apply('{"target":"$.p","constant":LONG}', 2).stderr


@pytest.mark.parametrize(
    ("read", "write"), [("microsoft-json", "date-time"), ("date-time", "microsoft-json")]
)
def test_a_microsoft_json_date_keeps_its_moment_and_offset(read, write, ari, tmp_path):
    texts = {"microsoft-json": "/Date(-3599999+0200)/", "date-time": "1970-01-01T01:00:00.001+02:00"}
    migration = Migration(tmp_path, SOURCE, TARGET, [row("$.a", "$.p", **dates(read, write))])
    done = ari("apply", *migration.arguments, stdin=f'{{"a":"{texts[read]}"}}')
    assert done.stdout == f'{{"p":"{texts[write]}"}}\n'
    assert "microsoft-json" in ari("export", *migration.arguments, "--to", "jq", status=2).stderr


@pytest.mark.parametrize(
    ("record", "advice"), [('{"a":1}', '"cast"'), ('{"b":"z"}', '"lookup"'), ("[{}]\n[{}]", "--format json")]
)
def test_a_rejection_names_its_remedy(record, advice, ari, tmp_path):
    rows = [row("$.a", "$.p"), row("$.b", "$.q")]
    target = obj(p="string", q={"type": "string", "enum": ["x", "y"]})
    migration = Migration(tmp_path, obj(a="string", b="string"), target, rows)
    assert advice in ari("apply", *migration.arguments, stdin=record, status=1).stderr


def mapping_of(pairs, status="confident"):
    rows = tuple(Match(source=source, target=target, status=status) for source, target in pairs)
    return Mapping(MappingHeader(artifact="mapping", version=1), rows)


def proposed(source, target, status="confident", **options):
    fields = (
        FieldTree([Field(**{"path": "$.a", "types": ["string"]} | given)]) for given in (source, target)
    )
    (match,) = propose_conversions(mapping_of([("$.a", "$.a")], status), *fields, **options).rows
    return match.status, match.convert and match.convert.model_dump(exclude_defaults=True)


def enum(values):
    return {"enum": values.split()}


def dates(read, write, **more):
    return {"date": {"read": read, "write": write, **more}}


SURE, UNSURE = "confident", "needs-review"
COUNT, DAY, INSTANT = {"types": ["integer"]}, {"format": "date"}, {"format": "date-time"}


@pytest.mark.parametrize(
    ("source", "target", "status", "convert"),
    [
        ({}, {}, SURE, None),
        (COUNT, {}, SURE, {"cast": "string"}),
        (enum("a b"), enum("b a c"), SURE, None),
        (enum("on_hold"), enum("OnHold"), SURE, {"lookup": {"on_hold": "OnHold"}}),
        ({"enum": [1], "enum_titles": ["Red"]}, enum("RED"), SURE, {"lookup": {"1": "RED"}}),
        (enum("M F"), enum("female male"), UNSURE, {"lookup": {"M": "male", "F": "female"}}),
        (
            enum("active inactive"),
            enum("disabled enabled"),
            UNSURE,
            {"lookup": {"active": "enabled", "inactive": "disabled"}},
        ),
        (enum("paid open"), enum("UNPAID OPEN"), UNSURE, {"lookup": {"open": "OPEN"}}),
        (COUNT | {"description": "Unix time in ms"}, INSTANT, SURE, dates("epoch-milliseconds", "date-time")),
        (COUNT | {"examples": [1700000000]}, INSTANT, SURE, dates("epoch-seconds", "date-time")),
        (COUNT, INSTANT, UNSURE, dates("epoch-seconds", "date-time")),
        ({"examples": ["25/12/2024"]}, DAY, SURE, dates("%d/%m/%Y", "date")),
        ({"examples": ["03/04/2024"]}, DAY, UNSURE, dates("%m/%d/%Y", "date")),
        (
            {"description": "Born (YYYY-MM-DD)", "examples": ["/Date(322560000000+0000)/"]},
            INSTANT,
            SURE,
            dates("microsoft-json", "date-time"),
        ),
        ({"description": "DD/MM/YYYY", "examples": ["03/04/2024"]}, DAY, SURE, dates("%d/%m/%Y", "date")),
        ({"pattern": r"^([\w:+-]+)*@"}, DAY, SURE, None),
        (DAY, INSTANT, UNSURE, dates("date", "date-time", zone="UTC")),
        (INSTANT, DAY, UNSURE, dates("date-time", "date")),
        ({"types": ["object"]}, {}, UNSURE, None),
    ],
)
def test_a_guess_makes_its_row_need_review(source, target, status, convert):
    assert proposed(source, target) == (status, convert)


def test_meaning_is_asked_for_only_when_spelling_fails():
    asked = []

    def similarity(sources, targets):
        asked.append((sources, targets))
        return [[0.9]]

    found = proposed(enum("red car"), enum("RED automobile"), similarity=similarity)
    assert found == (UNSURE, {"lookup": {"red": "RED", "car": "automobile"}})
    proposed(enum("red"), enum("RED automobile"), similarity=similarity)
    assert asked == [(["car"], ["automobile"])]


def test_codes_reach_proposals_and_pins_but_no_decision():
    fields, codes, lookup = (enum("1"), enum("x")), [CodeCrosswalk(values={"1": "x"})], {"lookup": {"1": "x"}}
    assert proposed(*fields, codes=codes) == (SURE, lookup)
    assert proposed(*fields, "accepted", codes=codes, pins=[("$.a", "$.a")]) == ("accepted", lookup)
    assert proposed(*fields, "accepted", codes=codes) == ("accepted", None)


def test_whatever_is_matched_the_confident_rows_can_be_carried_out(tmp_path):
    tuple_of = {"type": "array", "prefixItems": [{}, obj(a=list_of(list_of("string")))]}
    files = [*Migration(tmp_path, SOURCE, obj(t=tuple_of, u=TARGET, v={}), []).schemas.values()]
    files += [
        FIXTURES / "orders" / "source.schema.json",
        FIXTURES / "reader/root-and-nested-arrays/schema.json",
    ]
    schemas, rng = [read_schema(file).fields for file in files], random.Random(0)
    for _ in range(500):
        sides = rng.choices(schemas, k=2)
        pairs = [[rng.choice(fields).path for fields in sides] for _ in range(rng.randrange(10))]
        mapping = propose_conversions(mapping_of(pairs), *sides)
        refused = [problem.row for problem in plan_problems(mapping, *sides) if problem.row is not None]
        assert all(mapping.rows[at].status == UNSURE and mapping.rows[at].note for at in refused)
        assert {problem.rule for problem in plan_problems(mapping, *sides, trust=SURE)} <= {
            "required-unfilled"
        }
