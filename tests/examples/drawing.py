"""Random mappings over a varied record, for the property test and the benchmark."""

import random
from collections.abc import Callable
from datetime import UTC, datetime, timedelta
from decimal import Decimal
from typing import Any, NamedTuple

from ari_cli.compute.compiler import checked, evaluator

SYLLABLES = ["ba", "ko", "mi", "ten", "ru", "sol", "ed", "vi", "nor", "la", "pe", "dus", "ge", "ha", "zo"]


def word(draw: random.Random, syllables: int = 3) -> str:
    return "".join(draw.choices(SYLLABLES, k=syllables))


def _name(draw: random.Random) -> str:
    return word(draw, draw.randint(2, 4)).title()


def _moment(draw: random.Random) -> datetime:
    return datetime(2020, 1, 1, tzinfo=UTC) + timedelta(seconds=draw.randrange(10**8))


def _late_day(draw: random.Random) -> str:
    """After the twelfth, so that the day cannot be the month."""
    return _moment(draw).replace(day=draw.randint(13, 28)).strftime("%d/%m/%Y")


def _price(draw: random.Random) -> Decimal:
    return Decimal(draw.randrange(100, 99999)) / 100


def _lines(draw: random.Random) -> list[dict[str, Any]]:
    return [{"sku": word(draw), "n": draw.randint(1, 99)} for _ in range(draw.randint(1, 4))]


class Recipe(NamedTuple):
    """Source fields, each from the generator and the record's number, and the row that they feed."""

    inputs: dict[str, Callable[[random.Random, int], Any]]
    compute: str


def _any(make: Callable[[random.Random], Any]) -> Callable[[random.Random, int], Any]:
    return lambda draw, _: make(draw)


def _code(draw: random.Random, number: int) -> str:
    return "PQR"[number] if number < 3 else draw.choice("PQR")


def _sometimes(draw: random.Random, number: int) -> str | None:
    return _name(draw) if (number % 2 if number < 6 else draw.random() < 0.5) else None


RECIPES = {
    "copy": Recipe({"x": _any(_name)}, "x"),
    "number": Recipe({"x": _any(_price)}, "x"),
    "cast": Recipe({"x": _any(lambda draw: draw.randrange(10**6))}, "str(x)"),
    "scale": Recipe({"x": _any(lambda draw: draw.randrange(10**6))}, "x / 100"),
    "unit": Recipe({"x": _any(_price)}, "round(x * 2.54, 2)"),
    "date": Recipe({"x": _any(_late_day)}, "date(x, '%d/%m/%Y')"),
    "moment": Recipe(
        {"x": _any(lambda draw: int(_moment(draw).timestamp()))}, "date(x, 'epoch-seconds', 'date-time')"
    ),
    "lookup": Recipe({"x": _code}, "{'P': 'open', 'Q': 'closed', 'R': 'late'}[x]"),
    "case": Recipe({"x": _any(_name)}, "upper(x)"),
    "padding": Recipe(
        {"x": lambda draw, number: draw.randrange(10 ** (number % 4 + 2))}, "pad_left(x, 6, '0')"
    ),
    "piece": Recipe({"x": _any(lambda draw: f"{word(draw)}@{word(draw)}.org")}, "split(x, '@')[1]"),
    "pattern": Recipe(
        {
            "x": _any(
                lambda draw: (
                    f"{' '.join(word(draw) for _ in range(draw.randint(1, 3)))} #{draw.randrange(9999)}x"
                )
            )
        },
        r"extract(x, r'#(\d+)')",
    ),
    "template": Recipe({"x": _any(_name), "y": _any(_name)}, "f'{y}, {x} (web)'"),
    "product": Recipe({"x": _any(_price), "y": _any(lambda draw: draw.randint(2, 50))}, "x * y"),
    "first": Recipe({"x": _sometimes, "y": _any(_name)}, "first(x, y)"),
    "default": Recipe({"x": _sometimes}, "first(x, 'unknown')"),
    "condition": Recipe(
        {
            "x": _any(_name),
            "y": _any(_name),
            "z": lambda draw, number: bool(number % 2 if number < 6 else draw.getrandbits(1)),
        },
        "x if z else y",
    ),
    "total": Recipe({"x": _any(_lines)}, "sum(line['n'] for line in x)"),
    "list": Recipe({"x": _any(_lines)}, "[{'code': upper(line['sku']), 'qty': line['n']} for line in x]"),
    "items": Recipe(
        {"x": _any(lambda draw: ";".join(word(draw) for _ in range(draw.randint(1, 4))))}, "split(x, ';')"
    ),
    "constant": Recipe({}, "'v2'"),
}


class Drawn:
    """Names say nothing here, so only the values can tell which field is which."""

    def __init__(self, seed: int, kinds: list[str]) -> None:
        self._draw = draw = random.Random(seed)
        names = iter(dict.fromkeys(word(draw, 4) for _ in range(20 * len(kinds))))
        self._makers: dict[str, Callable[[random.Random, int], Any]] = {}
        self.rows: list[dict[str, Any]] = []
        for kind in kinds:
            fields = {name: next(names) for name in RECIPES[kind].inputs}
            self._makers |= {fields[name]: make for name, make in RECIPES[kind].inputs.items()}
            inputs = {name: f"$.{field}" for name, field in fields.items()}
            self.rows.append({"target": f"$.{next(names)}", "from": inputs, "compute": RECIPES[kind].compute})
        self._makers = dict(draw.sample(list(self._makers.items()), len(self._makers)))

    def records(self, count: int) -> list[dict[str, Any]]:
        return [
            {field: make(self._draw, number) for field, make in self._makers.items()}
            for number in range(count)
        ]

    def migrated(self, records: list[dict[str, Any]]) -> list[dict[str, Any]]:
        rows = [(row, evaluator(checked(row["compute"], list(row["from"])))) for row in self.rows]
        return [
            {row["target"][2:]: run([record[path[2:]] for path in row["from"].values()]) for row, run in rows}
            for record in records
        ]
