"""How a field spells a time of day."""

from ari_cli.schema.fields import Field
from ari_cli.values.dates import read_date

# Each with its spelling in a description. The longer ones come first, since HH:MM:SS holds HH:MM.
_CLOCKS = {
    "%I:%M:%S %p": "hh:mm:ss am",
    "%I:%M %p": "hh:mm am",
    "%H:%M:%S": "hh:mm:ss",
    "%H:%M": "hh:mm",
    "%H%M%S": "hhmmss",
    "%H%M": "hhmm",
}


def clock_format(field: Field) -> str | None:
    """A `strftime` pattern, by its values or else by its description. None for a time with an offset."""
    if values := [value for value in field.samples or field.examples if value != ""]:
        fitting = (clock for clock in _CLOCKS if all(_spells(value, clock) for value in values))
        return next(fitting, None)
    text = f"{field.title} {field.description}".lower()
    described = (clock for clock, spelling in _CLOCKS.items() if spelling in text)
    return None if field.format == "time" else next(described, None)


def _spells(value: object, clock: str) -> bool:
    return read_date(f"2000-01-01 {value}", f"%Y-%m-%d {clock}") is not None
