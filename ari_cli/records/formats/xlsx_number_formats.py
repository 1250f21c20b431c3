"""What the format of a cell says that its number is: a date, a time, a percentage or a code."""

import operator
import re
from typing import Literal, NamedTuple

Kind = Literal["number", "scientific", "percent", "code", "date", "date-time", "time", "elapsed"]

# The formats that a workbook uses without defining them. Those from 27 on are Asian.
_BUILT_IN: dict[int, Kind] = {
    **dict.fromkeys((9, 10, 67, 68), "percent"),
    **dict.fromkeys((11, 48), "scientific"),
    **dict.fromkeys((*range(14, 18), *range(27, 32), 36, *range(50, 59), *range(71, 75), 81), "date"),
    **dict.fromkeys((*range(18, 22), *range(32, 36), 45, 47, 75, 76, 78, 80), "time"),
    **dict.fromkeys((22, 77), "date-time"),
    **dict.fromkeys((46, 79), "elapsed"),
}
_TOKEN = re.compile(r'"[^"]*"|[\\_*].|\[[^\]]*\]|general|am/pm|a/p|.', re.IGNORECASE | re.DOTALL)
_ELAPSED = re.compile(r"\[(h+|m+|s+)\]", re.IGNORECASE)
_CONDITION = re.compile(r"\[(<=|>=|<|>|=)(\d+)\]")
_COMPARISONS = {"<=": operator.le, ">=": operator.ge, "<": operator.lt, ">": operator.gt, "=": operator.eq}


class NumberFormat(NamedTuple):
    kind: Kind = "number"
    sections: tuple[list[str], ...] = ()  # of a code, as tokens

    def code(self, number: int) -> str:
        """As it is shown: 7 in the format 00000 is 00007. The number is not negative."""
        tokens = next((section for section in self.sections if _applies(section, number)), ["0"])
        first = next((at for at, token in enumerate(tokens) if token in ("0", "#")), None)
        if first is None:
            return str(number)
        digits, shown = str(number).lstrip("0"), []
        for at, token in reversed(list(enumerate(tokens))):
            if token in ("0", "#"):
                taken = digits if at == first else digits[-1:]
                shown.append(taken or token.strip("#"))
                digits = digits[:-1]
            elif token[0] in '"\\':
                shown.append(token[1:].removesuffix('"'))
            elif len(token) == 1:
                shown.append(token)
        return "".join(reversed(shown)).strip()


def _applies(section: list[str], number: int) -> bool:
    conditions = filter(None, map(_CONDITION.fullmatch, section))
    return all(_COMPARISONS[found[1]](number, int(found[2])) for found in conditions)


def number_format(number: int, code: str | None) -> NumberFormat:
    if code is None:
        return NumberFormat(_BUILT_IN.get(number, "number"))
    sections: list[list[str]] = [[]]
    for token in _TOKEN.findall(code):
        if token == ";":
            sections.append([])
        else:
            sections[-1].append(token)
    return NumberFormat(_kind(sections[0]), tuple(sections))


def _kind(tokens: list[str]) -> Kind:
    signs = "".join(token.lower() for token in tokens if len(token) == 1)
    if any(map(_ELAPSED.fullmatch, tokens)):
        return "elapsed"
    if re.search(r"[0#?.]e[-+]", signs):
        return "scientific"
    if not re.search(r"[0#?]", re.sub(r"s[.,]0+", "s", signs)):  # but for the fraction of a second
        has_time = "h" in signs or "s" in signs
        if "y" in signs or "d" in signs or ("m" in signs and not has_time):
            return "date-time" if has_time else "date"
        return "time" if has_time else "number"
    if "%" in signs:
        return "percent"
    return "code" if "00" in signs and not re.search(r"[.,?/$€£¥]", signs) else "number"
