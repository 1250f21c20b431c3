"""What the page's file holds. These need no browser."""

import json
import re

import pytest

from ari_cli.artifacts.conversions import Conversion
from ari_cli.review.report_page.wording import conversion_steps, without_instructions
from ari_cli.values.dates import NAMED_DATE_FORMATS
from tests.mapping.project import pair
from tests.review.customers import edit_row, mapped
from tests.review.report_page.staff import page_of
from tests.support import object_schema, write_jsonl


def data_in(page):
    return json.loads(re.search(r'id="data">(.*?)</script>', page)[1])


def test_values_of_records_are_there_only_when_asked_for(ari, tmp_path):
    samples = write_jsonl(tmp_path / "samples.jsonl", [{"email": "secret@example.com"}])
    file = mapped(tmp_path, "$.email", source_samples=samples)
    page = ari("export", file, "--to", "html").stdout
    assert '"why"' in page and "secret" not in page and str(tmp_path) not in page
    assert "secret@example.com" in ari("export", file, "--to", "html", "--show-values", samples).stdout
    assert "--to html" in ari("export", file, "--to", "csv", "--show-values", samples, status=2).stderr


def test_a_mapping_that_cannot_be_scored_again_still_gets_a_page(ari, tmp_path):
    file = mapped(tmp_path, "$.email")
    edit_row(file, "$.phone", source="$.gone")
    done = ari("export", file, "--to", "html")
    data = data_in(done.stdout)
    assert "gives no reasons" in done.stderr and '"why"' not in done.stdout
    assert sum(item["kind"] == "match" for item in data["items"]) == 10
    assert data["stray"] == ["$.gone -> $.telephone"]


def test_values_come_from_whole_groups(tmp_path):
    source = object_schema(order="string", amount="integer")
    lines = {"type": "array", "items": object_schema(amount="integer")}
    target = object_schema(id="string", total="integer", lines=lines)
    total = {"target": "$.total", "from": {"amount": "$.amount"}, "compute": "sum(amount)"}
    records = [{"order": order, "amount": amount} for order, amount in [("a", 1), ("a", 2), ("b", 5)]]
    page = page_of(
        tmp_path,
        source,
        target,
        [total, pair("amount", "lines[*].amount"), pair("order", "id")],
        header={"group_by": ["$.order"], "into": "$.lines"},
        show_values=write_jsonl(tmp_path / "records.jsonl", records),
    )
    data = data_in(page.read_text("utf-8"))
    assert data["items"][0]["results"] == [["amount = [1,2]", "3"], ["amount = [5]", "5"]]
    assert data["items"][1]["results"] == [["1", "1"], ["2", "2"], ["5", "5"]]
    assert "with the same $.order become one" in data["regrouping"]


@pytest.mark.parametrize(
    ("convert", "words"),
    [
        ({"pick": {"where": {"type": "home"}}}, 'Takes the element whose type is "home".'),
        ({"pick": {"position": -1}}, "Takes the last element."),
        ({"pick": {"position": 0, "where": {"@.a.b": 1}}}, "Takes element 1 of those whose a.b is 1."),
        (
            {"split": {"separator": " ", "position": 1, "rest": True}},
            'Cuts the text at each " ", and takes piece 2 and all after it.',
        ),
        ({"lookup": {"1": "on"}, "otherwise": None}, 'Replaces "1" by "on". Any other value becomes null.'),
        ({"scale": "1e-2", "cast": "string"}, "Multiplies by 0.01. Changes the type to: text."),
        ({"scale": 1, "invert": False}, ""),
        (
            {"join": {"position": 1, "separator": ", "}},
            """Becomes part 2 of the target's text, after ", ".""",
        ),
        ({"default": 0}, "Writes 0 where the source has no value."),
    ],
)
def test_a_conversion_in_words(convert, words):
    assert " ".join(conversion_steps(Conversion.model_validate(convert))) == words


@pytest.mark.parametrize("name", NAMED_DATE_FORMATS)
def test_each_date_format_has_its_words(name):
    convert = Conversion.model_validate({"date": {"read": name, "write": name, "zone": "UTC"}})
    assert not next(conversion_steps(convert)).startswith(f"Reads {name},")


def test_a_note_keeps_its_doubts_and_loses_its_instructions():
    note = 'a time rejects its record, unless the date gets "drop_time": true; UTC is a guess; use --match'
    assert without_instructions(note) == "a time rejects its record; UTC is a guess"
