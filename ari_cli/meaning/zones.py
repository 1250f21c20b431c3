"""The time zone that a name or a description states."""

import re
from functools import cache, lru_cache
from typing import NamedTuple
from zoneinfo import available_timezones

from ari_cli.language.lexicon import PhraseTable
from ari_cli.language.words import sentences, split_words
from ari_cli.meaning.vocabulary import phrases, vocabulary
from ari_cli.support.patterns import lazy_pattern

LOCAL = "local time"  # of a place that is not named
_OFFSET = lazy_pattern(
    r"(?<!/)\b(?:UTC|GMT) ?(?P<sign>[-+\u2212\u2013]) ?(?P<hours>[01]?\d)(?::?(?P<minutes>[0-5]\d))?\b"
)
# UTC is named, but is not the zone. Etc/GMT+5 is five hours behind it.
_NOT_UTC = lazy_pattern(
    r"\b(?:not(?: in)?|offset from|without(?: an?)?) (?:UTC|GMT)|Etc/GMT[-+]", re.IGNORECASE
)
_IANA_NAME = lazy_pattern(
    r"\b(?:Africa|America|Asia|Atlantic|Australia|Europe|Indian|Pacific|US)(?:/[\w-]+)+"
)
_PLACE = r"([A-Z][a-z]+(?: [A-Z][a-z]+)?)"
_CITY = lazy_pattern(rf"\b[Tt]ime(?: ?zone)? (?:in|of|at) {_PLACE}|{_PLACE} (?:local )?time\b")
_ORDINARY_WORDS = frozenset({"Center", "Christmas", "Easter", "Midway", "North", "South", "Wake", "West"})
_EXAMPLE = lazy_pattern(r"e\.g\.|example|such as|default")
_LOCAL = lazy_pattern(
    r"\blocal (?:\w+ ){0,2}(?:date)?time|\b(?:time|at|date) local\b|\bin the .{0,30}time ?zone"
)


class Zone(NamedTuple):
    name: str  # as a conversion takes it, or LOCAL
    is_certain: bool = True


@lru_cache(maxsize=1 << 14)
def stated_zone(name: str, text: str) -> Zone | None:
    name_words = split_words(name)
    last_word = name_words[-1] if name_words else ""
    if last_word in ("timezone", "zone", "tz"):
        return None  # it holds a zone, and no time
    prose = " ".join(sentences(text))
    words = name_words + split_words(_NOT_UTC.sub("", _OFFSET.sub("", prose)))
    offsets = [_offset_name(found) for found in _OFFSET.finditer(prose)]
    exact = _exact_zones(prose) + offsets
    if not offsets and not {"utc", "gmt", "zulu"}.isdisjoint(words):
        exact.append("UTC")
    loose = [zone for _, zone in _loose_names().scan(words) if zone]
    is_local = last_word == "local" or _LOCAL.search(" ".join(words)) is not None
    if exact:
        # "Eastern Time (UTC-5)" holds for half of the year only.
        is_fixed = exact == ["UTC"] or bool(offsets)
        is_contradicted = len(set(exact)) > 1 or (is_fixed and bool(loose)) or (exact == ["UTC"] and is_local)
        is_example = exact != ["UTC"] and _EXAMPLE.search(prose.lower()) is not None
        return Zone(exact[0], is_certain=not (is_contradicted or is_example))
    if loose:
        return Zone(loose[0], is_certain=False)
    return Zone(LOCAL, is_certain=False) if is_local else None


def _offset_name(found: re.Match[str]) -> str:
    sign = "+" if found["sign"] == "+" else "-"
    return f"{sign}{int(found['hours']):02}:{found['minutes'] or '00'}"


def _exact_zones(prose: str) -> list[str]:
    places = [(first or second).replace(" ", "_") for first, second in _CITY.findall(prose)]
    places += [place.rpartition("_")[2] for place in places]  # "In Tokyo time" holds two capitals
    return list(
        dict.fromkeys(_zones()[name] for name in (*_IANA_NAME.findall(prose), *places) if name in _zones())
    )


@cache
def _zones() -> dict[str, str]:
    """By their full names and by their cities. Listing them takes a moment, so it waits for a likely name."""
    names = sorted(name for name in available_timezones() if _IANA_NAME.fullmatch(name))
    cities = {name.rpartition("/")[2]: name for name in names if not name.startswith("US/")}
    by_city = {city: name for city, name in cities.items() if city not in _ORDINARY_WORDS}
    return by_city | {name: name for name in names}


@cache
def _loose_names() -> PhraseTable[str]:
    zones = vocabulary()["zones"]
    return PhraseTable({phrase: zone for zone, text in zones.items() for phrase in phrases(text)})
