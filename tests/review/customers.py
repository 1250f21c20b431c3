"""The tutorial's schemas, whose plain matches no model misses."""

import shutil

import ari_cli
from tests.support import FIXTURES, rows_of, write_jsonl

TUTORIAL = FIXTURES / "tutorial"
RIGHT = {
    "$.id": "$.contactId",
    "$.first_name": "$.givenName",
    "$.last_name": "$.familyName",
    "$.email": "$.emailAddress",
    "$.phone": "$.telephone",
    "$.tier": "$.loyaltyTier",
    "$.rep": "$.accountOwner",
    "$.address": "$.postalAddress",
    "$.address.street": "$.postalAddress.streetAddress",
    "$.address.city": "$.postalAddress.cityName",
    "$.address.zip": "$.postalAddress.postalCode",
    "$.password_hash": None,
}


def mapped(folder, *open_sources, **options):
    """m.jsonl, with all but these sources decided rightly."""
    for name in "shop", "crm":
        shutil.copy(TUTORIAL / f"{name}.schema.json", folder / f"{name}.json")
    decided = [{"source": s, "target": t} for s, t in RIGHT.items() if open_sources and s not in open_sources]
    file = folder / "m.jsonl"
    keep = write_jsonl(folder / "decided.jsonl", decided) if decided else None
    ari_cli.map_schemas(folder / "shop.json", folder / "crm.json", file, keep=keep, **options)
    return file


def rows_in(file):
    return rows_of(file.read_text("utf-8"))[1:]


def accepted_in(file):
    return {(row.get("source"), row["target"]) for row in rows_in(file) if row.get("status") == "accepted"}


def rejected_in(file):
    return {tuple(row["pair"]) for row in rows_in(file) if row["kind"] == "rejected"}


def row_of(file, source):
    (row,) = (row for row in rows_in(file) if row.get("source") == source)
    return row


def edit_row(file, source, /, **changes):
    rows = rows_of(file.read_text("utf-8"))
    write_jsonl(file, [row | changes if row.get("source") == source else row for row in rows])
