"""The one place where matching, conversion and `check` learn what a field says about its values."""

from collections.abc import Iterable
from decimal import Decimal
from functools import cached_property
from typing import Any

from ari_cli.language.words import split_words
from ari_cli.meaning.codes import described_codes, explained_codes
from ari_cli.meaning.conventions import stated_conventions
from ari_cli.meaning.date_formats import DateFormats, date_formats
from ari_cli.meaning.senses import Sense, sense_of
from ari_cli.meaning.stated_units import stated_units
from ari_cli.meaning.units import FRACTION, PERCENT, Unit
from ari_cli.meaning.vocabulary import context_words
from ari_cli.meaning.zones import Zone, stated_zone
from ari_cli.schema.fields import Field, sampled_date_formats, value_types
from ari_cli.schema.paths import parse_path
from ari_cli.support.memo import by_identity
from ari_cli.values.scalars import TRUTHS, to_integer, to_number, to_text

_NUMBER_FORMATS = ("int", "uint", "float", "double", "decimal", "number", "unix", "utc-milli", "money")
_SPANS = {(0, 1): FRACTION, (0, 100): PERCENT}


def _units_of_container(name: str, title: str, description: str) -> tuple[Unit, ...]:
    """As in `dimensions_cm`. A container that is just called `days` or `bytes` only lists things."""
    return stated_units(name if len(split_words(name)) > 1 else "", title, description)


class Meaning:
    """Each part is read on first use, and what a text says is remembered for all fields that share it."""

    def __init__(self, field: Field, parent: Field | None = None) -> None:
        """Without the `parent`, only its name is known, from the field's path."""
        self.field, self._parent = field, parent
        self._types = value_types(field)

    @cached_property
    def units(self) -> tuple[Unit, ...]:
        """Those that it states, or else its container. More than one means that the texts disagree."""
        units = self.own_units or self._container_units
        if units in ((PERCENT,), (FRACTION,)) and self.implied_unit not in (None, *units):
            return FRACTION, PERCENT
        return units

    @cached_property
    def own_units(self) -> tuple[Unit, ...]:
        field = self.field
        if self.is_container:
            return _units_of_container(field.name, field.title, field.description)
        if not self._may_be_quantity:
            return ()
        declared = stated_units(field.name, "", f"In {field.unit_text}") if field.unit_text else ()
        worded = stated_units(field.name, field.title, field.description)
        return declared or worded or stated_units(field.definition, "", "")

    @property
    def _container_units(self) -> tuple[Unit, ...]:
        if not self.is_number:
            return ()
        if self._parent is not None:
            return _units_of_container(self._parent.name, self._parent.title, self._parent.description)
        above = parse_path(self.field.parent)
        return _units_of_container(str(above[-1]), "", "") if above else ()

    def doubt_from(self, values: Iterable[Any]) -> str | None:
        """Many a `discount_pct` holds 0.2 for a fifth, and many a `loan_ratio` holds 80."""
        sizes = [Decimal(number).copy_abs() for value in values if (number := to_number(str(value)))]
        if sizes and self.units == (PERCENT,) and max(sizes) < 1:
            return "look like fractions, though the field is called a percentage"
        if sizes and self.units == (FRACTION,) and max(sizes) > 1:
            return "look like percentages, though the field is called a fraction"
        return None

    @property
    def conventions(self) -> dict[str, str]:
        return stated_conventions(self.field.name, self.field.title, self.field.description)

    @property
    def is_about_work(self) -> bool:
        words = split_words(f"{self.field.name} {self.field.title} {self.field.description}")
        return not context_words("work").isdisjoint(words)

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
        return len(texts) == 2 and {TRUTHS.get(text.lower()) for text in texts} == {False, True}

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

    @property
    def landmarks(self) -> dict[str, str]:
        """The numbers that it explains, even one alone, as in "0 = Sunday"."""
        described = self.codes or described_codes(self.field.description)
        return {code: meaning for code, meaning in described.items() if to_integer(code) is not None}

    @cached_property
    def dates(self) -> DateFormats | None:
        sampled = sampled_date_formats(self.field)
        return date_formats(self.field, sampled) if sampled else self.stated_dates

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
    def is_number(self) -> bool:
        return not self._types.isdisjoint({"integer", "number"})

    @property
    def is_container(self) -> bool:
        return self._types == {"object"}

    @property
    def _may_be_quantity(self) -> bool:
        field = self.field
        is_formatted = field.format is not None and not field.format.startswith(_NUMBER_FORMATS)
        if is_formatted and not self.is_number:
            return False
        if any(isinstance(value, str) for value in field.enum):
            return False
        return not self._types or bool(self._types & {"integer", "number", "string"})


@by_identity
def meaning_of(field: Field) -> Meaning:
    """Matching, each draft of a plan and the row's shape all ask about the same field."""
    return Meaning(field)
