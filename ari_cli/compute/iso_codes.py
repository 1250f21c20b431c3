"""Countries (ISO 3166-1), languages (ISO 639-3) and currencies (ISO 4217). Each table loads on first use."""

import gettext
from collections.abc import Callable, Iterable, Sequence
from functools import cache
from typing import Any

from ari_cli.compute.arguments import as_choice, as_text
from ari_cli.compute.tables import Fallback
from ari_cli.values.scalars import Rejection, shown

_Entry = dict[str, Any]
_Index = dict[str, _Entry]
_OTHER_LANGUAGES = "de", "fr", "es", "pt", "pt_BR", "it", "nl"


def country(value: Any, part: Any = "alpha_2", otherwise: Any = Fallback.NONE_GIVEN) -> Any:
    part = as_choice(part, ("alpha_2", "alpha_3", "numeric", "name"))
    return _part_of(value, part, otherwise, _countries, "country")


def language(value: Any, part: Any = "alpha_2", otherwise: Any = Fallback.NONE_GIVEN) -> Any:
    part = as_choice(part, ("alpha_2", "alpha_3", "name"))
    return _part_of(value, part, otherwise, _languages, "language")


def currency(value: Any, part: Any = "code", otherwise: Any = Fallback.NONE_GIVEN) -> Any:
    part = as_choice(part, ("code", "numeric", "name", "minor_units"))
    return _part_of(value, part, otherwise, _currencies, "currency")


def _part_of(value: Any, part: str, otherwise: Any, index: Callable[[], _Index], noun: str) -> Any:
    if value is None:
        return None
    key = as_text(value).strip().casefold()
    entry = index().get(key.zfill(3) if key.isdecimal() else key)
    if entry is not None and entry.get(part) is not None:
        return entry[part]
    if otherwise is not Fallback.NONE_GIVEN:
        return otherwise
    fault = f"is no {noun} that ISO lists" if entry is None else f"has no {part}"
    raise Rejection(f"{shown(value)} {fault}; give {noun}() a fallback with otherwise=...")


def _indexed(entries: Iterable[_Entry], keys: Sequence[str]) -> _Index:
    """Earlier keys win: `en` is the code of English, and also the name of another language."""
    listed = list(entries)
    return {entry[key].casefold(): entry for key in reversed(keys) for entry in listed if entry.get(key)}


@cache
def _countries() -> _Index:
    import pycountry

    keys = "alpha_2", "alpha_3", "numeric", "name", "common_name", "official_name"
    entries = list(map(dict, pycountry.countries))
    return _translated(entries, pycountry.LOCALES_DIR) | _indexed(entries, keys)


def _translated(countries: Sequence[_Entry], folder: str) -> _Index:
    """Short names only: among the long ones, a translation gives one country the name of another."""
    catalogues = [gettext.translation("iso3166-1", folder, [language]) for language in _OTHER_LANGUAGES]
    return {
        catalogue.gettext(entry[key]).casefold(): entry
        for catalogue in catalogues
        for entry in countries
        for key in ("name", "common_name")
        if key in entry
    }


@cache
def _languages() -> _Index:
    import pycountry

    return _indexed(map(dict, pycountry.languages), ("alpha_2", "alpha_3", "bibliographic", "name"))


@cache
def _currencies() -> _Index:
    from iso4217 import Currency

    entries = (
        {
            "code": each.code,
            "numeric": f"{each.number:03}",
            "name": each.currency_name,
            "minor_units": each.exponent,
        }
        for each in Currency
    )
    return _indexed(entries, ("code", "numeric", "name"))
