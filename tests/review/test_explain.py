import ari_cli
from ari_cli import pipeline
from ari_cli.api.rescoring import Rescorer
from ari_cli.scoring.contributions import contributions
from tests.review.customers import RIGHT, mapped
from tests.support import object_schema, rows_of, write_json, write_jsonl


def explainer_of(file):
    mapping = ari_cli.read_mapping(file)
    reopened = pipeline.reopen(mapping)
    return Rescorer(reopened).explainer(mapping), reopened


def test_reasons_and_support_add_up_to_the_score(tmp_path):
    explainer, reopened = explainer_of(mapped(tmp_path))
    starts, supported = [], 0
    for source in list(RIGHT)[::3]:
        explanation = explainer.in_full(("source", source))
        for account in (*explanation.matches, *explanation.runners_up):
            starts.append(account.score - sum(part.weight for part in (*account.reasons, *account.support)))
            supported += bool(account.support)
    assert len(starts) > 8 and max(starts) - min(starts) < 0.15  # each part is rounded
    assert supported or reopened.model.potentials is None


def test_the_command_explains_a_match_in_words_and_in_json(ari, tmp_path):
    file = mapped(tmp_path)
    text = ari("explain", file, "first_name", "--format", "text").stdout
    assert "It matches $.givenName" in text and "Runner-up: $." in text and "Ruled out: " in text
    (row,) = rows_of(ari("explain", file, "$['givenName']").stdout)
    assert (row["side"], row["matches"][0]["pair"]) == ("target", ["$.first_name", "$.givenName"])
    weights = [reason["weight"] for reason in row["matches"][0]["reasons"]]
    assert weights[0] > 0 and weights == sorted(weights, key=abs, reverse=True)
    assert "did you mean $.email?" in ari("explain", file, "$.emial", status=2).stderr


def test_each_decision_and_hint_is_named_as_what_ruled_a_pair_out(tmp_path):
    def pair(source, target):
        return {"source": source, "target": target}

    rows = [
        {"kind": "rejected", "pair": ["$.email", "$.emailAddress"]},
        pair("$.phone", None),
        pair("$.last_name", "$.givenName"),
    ]
    hints = {
        "forbid": [pair("$.tier", "$.loyaltyTier")],
        "pin": [pair("$.id", "$.contactId")],
        "exclusive": [[pair("$.id", "$.contactId"), pair("$.address.city", "$.postalAddress.cityName")]],
    }
    write_jsonl(tmp_path / "m.jsonl", rows)
    explainer, _ = explainer_of(mapped(tmp_path, hints=write_json(tmp_path / "hints.json", hints)))
    causes = {
        "$.email": "rejected in review",
        "$.phone": "decided that $.phone has no counterpart",
        "$.first_name": "the target goes with $.last_name (accepted)",
        "$.tier": "the hints forbid it",
        "$.address.city": "only one of this pair and $.id -> $.contactId",
    }
    for source, cause in causes.items():
        runners_up = {
            account.pair[1]: account for account in explainer.explain(("source", source)).runners_up
        }
        assert cause in runners_up[RIGHT[source]].ruled_out


def test_types_and_a_strict_hierarchy_are_named_too(tmp_path):
    source = object_schema(gift="boolean", email="string")
    target = object_schema(gift=object_schema(email="string"))
    files = write_json(tmp_path / "s.json", source), write_json(tmp_path / "t.json", target)
    ari_cli.map_schemas(*files, tmp_path / "m.jsonl", hierarchy="strict")
    explainer, _ = explainer_of(tmp_path / "m.jsonl")
    assert "boolean into an object" in explainer.account(("$.gift", "$.gift")).ruled_out
    assert "--hierarchy strict" in explainer.account(("$.email", "$.gift.email")).ruled_out
    assert explainer.explain(("source", "$.email")).summary.startswith("It has no counterpart")


def test_every_column_that_the_model_reads_has_its_topic(tmp_path):
    _, reopened = explainer_of(mapped(tmp_path))
    parts = contributions(reopened.pass_runs, reopened.scores.candidates[:1])
    topics = {column.name: column.topic for column in parts}
    assert "other" not in topics.values()
    assert topics["lexical.name_ratio_lead_low"] == "names"
    assert topics["embedding.text_cosine"] == "descriptions"
    assert topics["context.family_share_low"] == "neighbours"
    assert topics["context.lead_high"] == "rivals"
