import pytest

from tests.mapping.proposing.job import TEXT, Job, record
from tests.support import object_schema


@pytest.mark.parametrize("target", ["customer_id", "customer"])
def test_an_id_or_its_object_gets_a_row_for_each_form(tmp_path, target):
    source = record(customer={"anyOf": [TEXT, object_schema(id="string", email="string")]})
    job = Job(tmp_path, source, record(**{target: "string"}, customer_email="string")).map()
    records = {"customer": "c1"}, {"customer": {"id": "c2", "email": "e"}}
    results = [{target: "c1"}, {target: "c2", "customer_email": "e"}]
    assert job.migrate(*records) == results
    assert job.accept(source="$.customer").map().migrate(*records) == results
