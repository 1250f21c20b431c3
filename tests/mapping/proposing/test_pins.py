import json

from tests.mapping.proposing.job import Job, formatted, record
from tests.support import rows_of

PIN = {"source": "$.datum", "target": "$.day"}
SCHEMAS = record(datum="string"), record(day=formatted("date"))


def pinned_row(job):
    return next(row for row in job.rows if row.get("source") == PIN["source"])


def test_a_pin_gets_the_conversion_that_its_samples_make_certain(tmp_path):
    sample = {"datum": "31.01.2024"}
    job = Job(tmp_path, *SCHEMAS).map(samples=[sample], hints={"pin": [PIN]})
    assert job.migrate(sample) == [{"day": "2024-01-31"}]
    assert pinned_row(job)["note"] == "pinned by the hints"
    # The conversion is ari's, so the row goes with its pin.
    assert "by" not in pinned_row(job.map(samples=[sample], hints={"pin": []}))


def test_a_guess_stands_in_the_note_of_a_pin(tmp_path):
    job = Job(tmp_path, *SCHEMAS).map(samples=[{"datum": "03/04/2024"}], hints={"pin": [PIN]})
    row = pinned_row(job)
    assert (row["status"], row.get("convert")) == ("accepted", None)
    assert json.loads(row["note"].partition('"convert":')[2])["date"]["write"] == "date"


def test_a_match_made_in_review_gets_it_too(ari, tmp_path):
    name = "x17"
    job = Job(tmp_path, record(**{name: "string"}), SCHEMAS[1]).map(samples=[{name: "31.01.2024"}])
    ari("review", job.file, "--match", f"$.{name}=$.day")
    assert rows_of(ari("apply", job.file, "samples.jsonl", "--trust", "all").stdout) == [
        {"day": "2024-01-31"}
    ]
