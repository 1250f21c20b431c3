import pytest

from ari_cli import AriError
from ari_cli.artifacts.hints import read_hints
from ari_cli.language.lexicon import built_in_lexicon
from tests.mapping.project import ORDERS, Project, choice, pair
from tests.support import rows_of

PLAIN = dict.fromkeys(["email", "city", "phone"], "string")


def strings(*names):
    return dict.fromkeys(names, "string")


def tag(concept):
    return {"type": "string", "x-concept": concept}


@pytest.fixture
def project(tmp_path):
    return Project(tmp_path, PLAIN, PLAIN)


def test_synonyms_and_abbreviations_join_words_that_have_nothing_in_common(tmp_path):
    project = Project(
        tmp_path, strings("zorp", "kdx", "blivet_no"), strings("widgetNumber", "harbour", "pilotName")
    )
    wanted = {"$.zorp": "$.harbour", "$.kdx": "$.pilotName", "$.blivet_no": "$.widgetNumber"}
    assert project.map().pairs != wanted
    hints = {"synonyms": [["Zorp", "harbour"], ["blivet", "widget"]], "abbreviations": {"KDX": "pilot name"}}
    assert project.map(hints).pairs == wanted


def test_a_synonym_brings_along_the_built_in_spellings_of_its_terms():
    lexicon = built_in_lexicon().with_equivalents([["konto", "account"]])
    assert {lexicon.rewritten((word,)) for word in ("acct", "account", "konto")} == {("konto",)}


def test_an_abbreviation_overrides_only_itself():
    lexicon = built_in_lexicon().with_equivalents([["accuracy", "acc"]])
    assert [lexicon.rewritten((word,)) for word in ("acc", "acct")] == [("accuracy",), ("account",)]


def test_fields_with_one_x_concept_match_whatever_their_names(tmp_path):
    source = {"f1": tag("iban"), "f2": tag("loyaltyTier"), "harbour": tag("vessel")}
    target = {"f1": tag("Loyalty-Tier"), "f2": tag("iban"), "colour": tag("vessel"), "weight": "number"}
    assert Project(tmp_path, source, target).map().pairs == {
        "$.f1": "$.f2",
        "$.f2": "$.f1",
        "$.harbour": "$.colour",
    }


def test_hints_tag_fields_and_a_broader_concept_takes_a_narrower_one(tmp_path):
    project = Project(tmp_path, strings("q7", "q8"), strings("zz", "yy", "xx"))
    concepts = {
        "iban": {"source": "$.q7", "broader": "bank account"},
        "bank account": {"target": ["$.yy"]},
        "berth": {"source": "$.q8", "target": "$.zz"},
    }
    assert project.map({"concepts": concepts}).pairs == {"$.q7": "$.yy", "$.q8": "$.zz"}


def test_a_concept_has_terms(ari, tmp_path):
    Project(tmp_path, strings("zorp"), strings("blivet"))
    (tmp_path / "h.yaml").write_text("concepts:\n  berth: {terms: [zorp, blivet], broader: harbour}")
    rows = rows_of(ari("featurize", "s.json", "t.json", "--hints", "h.yaml").stdout)
    assert [row["concepts"] for row in rows if row["kind"] == "readings"] == [["harbour"], ["harbour"]]


def test_disjoint_concepts_never_match_unless_pinned(tmp_path):
    project = Project(tmp_path, PLAIN | {"email": tag("login")}, PLAIN | {"email": tag("inbox")})
    concepts = {
        "login": {"broader": "credential"},
        "credential": {"disjoint": "mail"},
        "inbox": {"broader": "mail"},
    }
    assert project.map({"concepts": concepts}).pairs.get("$.email") != "$.email"
    assert project.map({"concepts": concepts, "pin": pair("email", "email")}).pairs["$.email"] == "$.email"


def test_pins_and_bans(project):
    project.map({"pin": [{"source": "$['email']", "target": "$.phone"}], "forbid": [pair("city", "city")]})
    assert project.pairs["$.email"] == "$.phone"
    assert project.row("$.email")["status"] == "accepted"
    assert project.pairs.get("$.city") != "$.city"


def test_at_most_one_pair_of_an_exclusive_group_is_chosen(project):
    project.map({"exclusive": [[pair(name, name) for name in PLAIN]]})
    assert sum(source == target for source, target in project.pairs.items()) == 1


def test_a_changed_pin_replaces_its_row_and_forgotten_hints_do_not(project):
    project.map({"pin": [pair("email", "phone")]})
    assert project.map({"pin": [pair("email", "city")]}).row("$.email")["target"] == "$.city"
    assert project.map().row("$.email")["target"] == "$.city"


@pytest.mark.parametrize(
    "codes", [{"A": "open", "B": "shut"}, [{"source": "$.status", "values": {"A": "open", "B": "shut"}}]]
)
def test_codes_become_the_lookup(tmp_path, codes):
    project = Project(tmp_path, {"status": choice("A", "B")}, {"status": choice("shut", "open")})
    assert project.map({"codes": codes}).row("$.status")["convert"] == {"lookup": {"A": "open", "B": "shut"}}
    project.map({"codes": {"A": "shut", "B": "open"}})
    assert project.row("$.status")["convert"] == {"lookup": {"A": "shut", "B": "open"}}


def test_codes_reach_a_pinned_row(tmp_path):
    project = Project(tmp_path, {"kind": choice("A", "B")}, {"state": choice("shut", "open")})
    row = project.map({"pin": [pair("kind", "state")], "codes": {"A": "open", "B": "shut"}}).row("$.kind")
    assert (row["status"], row["convert"]) == ("accepted", {"lookup": {"A": "open", "B": "shut"}})


@pytest.mark.parametrize(
    ("hints", "message"),
    [
        (
            {"pin": [pair("emial", "email")]},
            r"pin: the source schema has no field \$.emial; did you mean \$.email",
        ),
        ({"forbid": [pair("city", "cty")]}, r"forbid: the target schema .* did you mean \$.city"),
        ({"exclusive": [[pair("city", "city"), pair("fone", "phone")]]}, r"did you mean \$.phone"),
        ({"concepts": {"town": {"target": "$.City"}}}, r"concept town: .* did you mean \$.city"),
        ({"codes": [{"source": "$.phon", "values": {}}]}, r"codes: .* did you mean \$.phone"),
        ({"pin": [{"source": "email", "target": "$.email"}]}, r"paths start with \$"),
        ({"pins": []}, "nearest: pin"),
        ({"pin": [{"source": "$.city"}]}, "pin.0.target"),
        ({"synonyms": ["a", "b"]}, "synonyms.0"),
        ({"synonyms": [["a", "?"]]}, "a letter or a digit"),
        (["pin"], "expected the keys"),
        ({"pin": [pair("city", "city")], "forbid": [pair("city", "city")]}, "both pinned and forbidden"),
        (
            {"pin": [pair("city", "city"), pair("email", "city")]},
            r"\$.email -> \$.city .* \$.city -> \$.city",
        ),
        ({"concepts": {"a": {"broader": "b"}, "b": {"broader": "a"}}}, "broader than itself"),
        ({"concepts": {"a": {"broader": "b", "disjoint": "b"}}}, "disjoint, yet one is broader"),
        ({"concepts": {"a": {"source": "$.city"}, "b": {"source": "$.city"}}}, "tagged both a and b"),
    ],
)
def test_bad_hints_are_named(project, hints, message):
    with pytest.raises(AriError, match=message):
        project.map(hints)
    assert not project.file.exists()


def test_pins_may_share_a_field_where_the_cardinality_allows(project):
    project.map({"pin": [pair("city", "city"), pair("email", "city")]}, cardinality="many-to-one")
    assert project.pairs["$.city"] == project.pairs["$.email"] == "$.city"


def test_yaml_as_people_save_it(ari, tmp_path):
    text = "\ufeff# ours\r\nforbid:\r\nsynonyms:\r\n- [no, number]\r\ncodes:\r\n  NO: off\r\n  010: x\r\n"
    (tmp_path / "h.YML").write_bytes(text.encode())
    header = rows_of(ari("featurize", *ORDERS, "--hints", "h.YML").stdout)[0]
    assert header["carried"]["codes"] == [{"values": {"NO": "off", "010": "x"}}]


def test_an_unquoted_path_that_breaks_yaml_is_named_as_the_cause(tmp_path):
    (file := tmp_path / "h.yaml").write_text("pin:\n- {source: $.items[*].sku, target: $.code}")
    with pytest.raises(AriError, match=r"line 2: .*quote a path"):
        read_hints(file)
