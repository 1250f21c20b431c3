"""A mapping with a row of each kind. It is written out, so that no model decides what the page shows."""

import ari_cli
from tests.mapping.project import choice, pair
from tests.support import object_schema, write_json, write_jsonl

SOURCE = object_schema(
    FirstName="string",
    DateOfBirth={"type": "string", "description": "As on the passport"},
    Gender=choice("M", "F"),
    Mobile="string",
    Hours="number",
    Rate="number",
    Home=object_schema(City="string", Region="string"),
    Leave=object_schema(Days="integer", Kind="string"),
    Secret="string",
)
TARGET = object_schema(
    nickname="string",
    firstName="string",
    born={"type": "string", "format": "date"},
    gender=choice("male", "female"),
    phones={"type": "array", "items": object_schema(type="string", number="string")},
    pay="number",
    city="string",
    country="string",
    employer="string",
    bank=object_schema(iban="string") | {"required": ["iban"]},
) | {"required": ["employer"]}
SURE, OPEN = {"status": "confident"}, {"status": "needs-review"}
ROWS = [
    pair("FirstName", "firstName", confidence=0.97, **SURE),
    pair("DateOfBirth", "born", convert={"date": {"read": "%d/%m/%Y", "write": "date"}}, **OPEN),
    pair(
        "Gender",
        "gender",
        convert={"lookup": {"M": "male"}},
        note="""no target value for 'F'; add to "lookup", or use `ari review --convert`""",
        **OPEN,
    ),
    pair("Mobile", "phones[?@.type=='mobile'].number", **SURE),
    {"target": "$.pay", "from": {"hours": "$.Hours", "rate": "$.Rate"}, "compute": "hours * rate", **OPEN},
    pair(None, "country", constant="NZ"),
    pair("Home", None, **SURE),
    pair("Home.City", "city", **SURE),
    *(pair(name, None, **OPEN) for name in ("Home.Region", "Leave", "Leave.Days", "Leave.Kind", "Secret")),
    *(pair(None, name, **SURE) for name in ("nickname", "phones", "bank", "bank.iban")),
    pair(None, "employer", **OPEN),
]
RECORDS = [
    {"FirstName": "Aroha", "DateOfBirth": "02/03/1990", "Gender": "F", "Hours": 8, "Rate": 2.5},
    {"FirstName": "Tane", "Gender": "M", "Mobile": "021 555", "Secret": "hunter2"},
]


def page_of(folder, source, target, rows, header=(), **options):
    write_json(folder / "s.json", source), write_json(folder / "t.json", target)
    names = {"source_schema": "s.json", "target_schema": "t.json"}
    first = {"kind": "header", "artifact": "mapping", "version": 2, **names, **dict(header)}
    mapping = write_jsonl(folder / "m.jsonl", [first, *rows])
    ari_cli.export_mapping(mapping, "html", folder / "page.html", **{"warn": print} | options)
    return folder / "page.html"


def staff_page(folder, **options):
    return page_of(folder, SOURCE, TARGET, ROWS, **options)
