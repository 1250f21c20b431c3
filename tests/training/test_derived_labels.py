"""Labels that training works out for itself."""

from ari_cli.artifacts.gold import RIGHT, WRONG, gold_of_pairs
from ari_cli.language.encoder import bundled_encoder
from ari_cli.schema.reader import schema_from_document
from ari_cli.training.data.corpus import Case
from ari_cli.training.data.gathering import read_cases
from ari_cli.training.fit.container_labels import labels_with_containers
from tests.support import object_schema, write_jsonl


def test_containers_are_labelled_from_the_matches_below_them():
    place = object_schema(city="string")
    source = schema_from_document(object_schema(bill=place, ship=place))
    target = schema_from_document(object_schema(payer=place, receiver=place))
    gold = gold_of_pairs([("$.bill.city", "$.payer.city"), ("$.ship.city", "$.receiver.city")])
    features = Case("family", "family/case", source, target, gold).features(bundled_encoder())
    labels = labels_with_containers(features)
    assert labels[features.among([("$.bill", "$.payer"), ("$.ship", "$.receiver")])].tolist() == [RIGHT] * 2
    assert labels[features.among([("$.bill", "$.receiver"), ("$.ship", "$.payer")])].tolist() == [WRONG] * 2


def test_records_before_and_after_are_labelled_by_their_copies(tmp_path):
    case = tmp_path / "family" / "case"
    case.mkdir(parents=True)
    write_jsonl(case / "before.jsonl", [{"a": f"x{n}", "b": n, "on": True, "one": 1} for n in range(6)])
    write_jsonl(
        case / "after.jsonl",
        [{"c": {"d": f"X{n}"}, "e": str(n), "twice": 2 * n + 7, "ok": True, "v": 1} for n in range(6)],
    )
    (found,) = read_cases(tmp_path)
    assert found.gold.pairs == {("$.a", "$.c.d"), ("$.b", "$.e")}
    assert found.gold.judged == "targets"
    assert found.source.fields.get("$.b").samples == (0, 2, 4)
    assert found.target.fields.get("$.e").samples == ("1", "3", "5")
