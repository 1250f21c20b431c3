import pytest

from ari_cli.artifacts.common import FieldRow
from ari_cli.schema.fields import sampled_date_formats
from ari_cli.schema.profiles import ValueProfile
from ari_cli.schema.reader import read_schema
from tests.schema.reading import by_path, write
from tests.support import rows_of, write_jsonl


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.csv", "n,to\n1,ann@example.com\n2,\n3,ann@example.com\n4,nobody\n"),
        ("a.jsonl", '{"to":"ann@example.com"}\n{"to":null}\n{}\n{"to":["ann@example.com","nobody"]}\n'),
    ],
)
def test_a_profile_counts_values_and_names_their_kinds(tmp_path, name, content):
    field = by_path(read_schema(write(tmp_path / name, content)))["$.to"]
    assert field.profile == ValueProfile(count=4, nulls=1, distinct=2, kinds=("email", "text"))


def test_the_counts_go_on_where_the_kept_values_end(tmp_path):
    [field] = read_schema(write_jsonl(tmp_path / "a.jsonl", [{"n": n // 2} for n in range(600)])).fields
    assert (len(field.samples), field.profile.count, field.profile.distinct) == (100, 600, 300)


def test_features_carry_the_profile_and_no_value(ari, tmp_path):
    write(tmp_path / "a.csv", "name,born\nAnn Lee,31.01.1984\nBo Ek,28.02.1990\n")
    written = ari("featurize", "a.csv", "a.csv").stdout
    born = next(row for row in rows_of(written) if row.get("path") == "$.born")
    assert born["profile"] == {"count": 2, "distinct": 2, "kinds": ["text"], "date_formats": ["%d.%m.%Y"]}
    assert "Ann Lee" not in written
    assert "31.01.1984" not in written


def test_a_row_with_sampled_dates_still_opens():
    row = FieldRow.model_validate({"side": "source", "path": "$.born", "sampled_dates": ["%d.%m.%Y"]})
    assert sampled_date_formats(row) == ("%d.%m.%Y",)
