"""The one place where matching, conversion and `check` learn what a field says about its values."""

from functools import cached_property

from ari_cli.meaning.codes import explained_codes
from ari_cli.meaning.date_formats import DateFormats, date_formats
from ari_cli.meaning.senses import Sense, sense_of
from ari_cli.meaning.units import FRACTION, PERCENT, Unit, stated_units
from ari_cli.meaning.zones import Zone, stated_zone
from ari_cli.schema.fields import Field, sampled_date_formats, value_types
from ari_cli.schema.paths import parse_path
from ari_cli.values.scalars import TRUTHS, to_text

_NUMBER_FORMATS = ("int", "uint", "float", "double", "decimal", "number", "unix", "utc-milli", "money")
_SPANS = {(0, 1): FRACTION, (0, 100): PERCENT}


class Meaning:
    """Each part is read on first use, and what a text says is remembered for all fields that share it."""

    def __init__(self, field: Field) -> None:
        self.field = field
        self._types = value_types(field)

    @cached_property
    def units(self) -> tuple[Unit, ...]:
        """Those that it states. More than one means that its texts disagree."""
        field = self.field
        if not self._may_be_quantity:
            return ()
        units = stated_units(field.name, field.title, field.description)
        if not units and self._types & {"integer", "number"} and (above := parse_path(field.parent)):
            # As in `dimensions_cm.width`. A parent called `days` or `bytes` only lists things.
            parent_name = str(above[-1])
            units = (
                stated_units(parent_name, "", "") if not parent_name.islower() or "_" in parent_name else ()
            )
        if units == (PERCENT,) and self.implied_unit == FRACTION:
            return FRACTION, PERCENT
        return units

    @cached_property
    def implied_unit(self) -> Unit | None:
        """What its bounds suggest."""
        field = self.field
        if not self._may_be_quantity or field.maximum is None:
            return None
        unit = _SPANS.get((field.minimum or 0, field.maximum))  # type: ignore[arg-type]
        return None if unit == FRACTION and self._types == {"integer"} else unit

    @cached_property
    def is_flag(self) -> bool:
        """A boolean, or two values that spell true and false."""
        if self._types == {"boolean"}:
            return True
        texts = [to_text(value) or "" for value in self.field.enum if value is not None]
        if not texts and self._types == {"integer"}:
            return (self.field.minimum, self.field.maximum) == (0, 1)
        return sorted(str(TRUTHS.get(text.lower())) for text in texts) == ["False", "True"]

    @cached_property
    def may_be_flag(self) -> bool:
        """Also a text or an integer, which may spell one."""
        is_open = not (self.field.enum or self.field.format in ("date", "date-time"))
        return self.is_flag or (is_open and self._types <= {"boolean", "integer", "string"})

    @cached_property
    def sense(self) -> Sense:
        return sense_of(self.field.name, self.field.title, self.field.description)

    @cached_property
    def codes(self) -> dict[str, str]:
        """What each explained code stands for."""
        return {} if self._types & {"boolean", "object"} else explained_codes(self.field)

    @cached_property
    def dates(self) -> DateFormats | None:
        return date_formats(self.field, sampled_date_formats(self.field))

    @cached_property
    def stated_dates(self) -> DateFormats | None:
        """By the schema alone, as `check` will see it."""
        return date_formats(self.field, ())

    @cached_property
    def zone(self) -> Zone | None:
        if self.field.enum or self._types & {"boolean", "object"}:
            return None
        return stated_zone(self.field.name, f"{self.field.title}. {self.field.description}")

    @property
    def _may_be_quantity(self) -> bool:
        field = self.field
        is_formatted = field.format is not None and not field.format.startswith(_NUMBER_FORMATS)
        if is_formatted and not self._types & {"integer", "number"}:
            return False
        if any(isinstance(value, str) for value in field.enum):
            return False
        return not self._types or bool(self._types & {"integer", "number", "string"})
