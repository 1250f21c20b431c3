"""For matching: a field that is said to hold dates is a date, though it declares no format."""

from ari_cli.language.words import split_words, squashed
from ari_cli.meaning.reading import meaning_of
from ari_cli.schema.fields import Field
from ari_cli.schema.tree import FieldTree
from ari_cli.values.dates import has_time
from ari_cli.values.timestamps import SQL_TIMESTAMP

_TIME_WORDS = frozenset({"date", "dt", "day", "time", "timestamp", "datetime", "at", "on"})


def with_stated_formats(fields: FieldTree, others: FieldTree) -> FieldTree:
    """A field with a namesake needs no help. The value features judge samples better."""
    other_names = {squashed(field.name) for field in others}
    compared = [field if squashed(field.name) in other_names else _as_date(field) for field in fields]
    is_unchanged = all(new is old for new, old in zip(compared, fields, strict=True))
    return fields if is_unchanged else FieldTree(compared)


def _as_date(field: Field) -> Field:
    """Its name says so too: `due`, described as DD/MM/YYYY, is compared as `due date`."""
    dates = None if field.format not in (None, SQL_TIMESTAMP) else meaning_of(field).stated_dates
    if dates is None or not (dates.is_date and dates.formats):
        return field
    stated, word = ("date-time", "time") if has_time(dates.formats[0]) else ("date", "date")
    name = f"{field.name} {word}" if _TIME_WORDS.isdisjoint(split_words(field.name)) else field.name
    return field.model_copy(update={"format": stated, "name": name})
