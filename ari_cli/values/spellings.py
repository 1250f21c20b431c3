"""Numbers as people and spreadsheets write them: `1.234,50`, `($50.00)`, `12 %`."""

import re
from decimal import Decimal
from typing import Literal, NamedTuple

from ari_cli.support.deferred import Deferred
from ari_cli.support.patterns import lazy_pattern
from ari_cli.values.scalars import decode_exactly

Mark = Literal[".", ","]
MARKS: tuple[Mark, Mark] = (".", ",")
PERCENT = "%"

_LONGEST = 200  # characters
_CODES = (
    "USD|EUR|GBP|JPY|CNY|CHF|CAD|AUD|NZD|SEK|NOK|DKK|PLN|CZK|HUF|RON|BGN|TRY|RUB|UAH|INR|BRL|MXN|ZAR|SGD|HKD|KRW"
    "|ILS|AED|SAR|THB|IDR|MYR|PHP|VND|ARS|CLP|COP|PEN|NGN|KES|EGP"
)
_CURRENCY = rf"[A-Z]{{0,3}}[$¢-¥\u20a0-\u20bf฿￥]|{_CODES}|[kK]r\.?|zł|Kč|Ft|lei|S?Fr\.|Rs\.?|Rp"
_SIGN = r"[-+\u2212\u2013]"
_PARTS = lazy_pattern(
    rf"(?P<sign>{_SIGN})?\s*(?P<before>{_CURRENCY}|%)?\s*(?P<inner_sign>{_SIGN})?\s*"
    r"(?P<digits>[0-9.,][0-9.,'\u2019\s]*?)(?P<exponent>[eE][-+][0-9]{1,3})?"
    rf"\s*(?P<last_sign>-)?\s*(?P<after>{_CURRENCY}|%)?"
)
_BRACKETS = lazy_pattern(r"([^()0-9]*)\(([^()]+)\)([^()0-9]*)")
_ACCOUNTING_ZERO = lazy_pattern(rf"({_CURRENCY})\s*-|-\s*({_CURRENCY})")
# The whole part is grouped in threes, or in twos before the last three as in India. 01234 is a code.
_WHOLE = r"0|[1-9][0-9]*|[1-9][0-9]{0,2}(?P<g>[%s'\u2019\s])(?:[0-9]{3}(?P=g))*[0-9]{3}"
_INDIAN = r"|[1-9][0-9]?(?:,[0-9]{2})+,[0-9]{3}"
_DIGITS = {
    ".": lazy_pattern(rf"(?P<whole>{_WHOLE % ','}{_INDIAN})?(?:\.(?P<fraction>[0-9]+))?"),
    ",": lazy_pattern(rf"(?P<whole>{_WHOLE % '.'})?(?:,(?P<fraction>[0-9]+))?"),
}
# Most cells. Three digits after a point could be a group, so they take the long way.
_PLAIN = re.compile(r"-?(?:0|[1-9][0-9]*)(?P<fraction>\.(?:[0-9]{1,2}|[0-9]{4,}))?").fullmatch
_NOT_DIGIT = re.compile(r"[^0-9]")


class Spelling(Deferred, frozen=True, extra="forbid"):
    """Of a column. What is None was not shown by the sample, so a later file may still tell."""

    decimal: Mark | None = None
    symbol: str | None = None  # a currency, or %


class SpelledNumber(NamedTuple):
    values: dict[Mark, int | Decimal]  # by each decimal mark with which it can be read
    symbol: str | None

    @property
    def shown_mark(self) -> Mark | None:
        """`12,5` shows a comma. `1.250` and `7` show nothing."""
        return next(iter(self.values)) if len(self.values) == 1 else None

    @property
    def only_value(self) -> int | Decimal:
        """Of one that is not ambiguous."""
        return next(iter(self.values.values()))

    @property
    def is_ambiguous(self) -> bool:
        return len(set(self.values.values())) > 1


def spelled_number(cell: str) -> SpelledNumber | None:
    if len(cell := cell.strip()) > _LONGEST:
        return None
    if plain := _PLAIN(cell):
        value = Decimal(cell) if plain["fraction"] else int(cell)
        return SpelledNumber({".": value} if plain["fraction"] else {".": value, ",": value}, None)
    if brackets := _BRACKETS.fullmatch(cell):  # an accountant's minus
        cell = "-" + "".join(brackets.groups()).strip()
    parts = _PARTS.fullmatch(cell)
    if parts is None:
        zero = _ACCOUNTING_ZERO.fullmatch(cell)
        return zero and SpelledNumber({".": 0, ",": 0}, zero[1] or zero[2])
    signs = list(filter(None, parts.group("sign", "inner_sign", "last_sign")))
    if len(signs) > 1 or (parts["before"] and parts["after"]):
        return None
    sign = "-" if signs and signs != ["+"] else ""
    values = {}
    for mark in MARKS:
        digits = _DIGITS[mark].fullmatch(parts["digits"])
        if digits and not (parts["exponent"] and digits["g"]):
            whole = _NOT_DIGIT.sub("", digits["whole"] or "0")
            fraction = f".{digits['fraction']}" if digits["fraction"] else ""
            values[mark] = decode_exactly(sign + whole + fraction + (parts["exponent"] or ""))
    return SpelledNumber(values, parts["before"] or parts["after"]) if values else None
