"""A term is an expression over columns. What it costs, in bits, is how unlikely it is to fit by chance."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from typing import Any, Literal, Self

from ari_cli.artifacts.conversions import NO_CONVERSION, Conversion, parse_number
from ari_cli.examples.columns import Column
from ari_cli.schema.fields import Field
from ari_cli.schema.paths import Steps
from ari_cli.values.absence import ABSENT
from ari_cli.values.scalars import to_text

# What may go wrong with it on other records, which decides how much proof it needs.
Trait = Literal["stated", "lookup", "partial-lookup", "pattern", "condition", "fallback"]


@dataclass(frozen=True, eq=False)
class Term:
    text: str  # in the language of computed rows, with `placeholder` for each column
    columns: tuple[Column, ...] = ()
    cost: float = 0.0  # without that of choosing its columns
    convert: Conversion | None = None  # if a match from its one column does the same
    is_loose: bool = False  # as an operand, it needs brackets
    is_total: bool = False  # it has a value even where all its columns are absent
    traits: frozenset[Trait] = frozenset()
    constant: Any = ABSENT
    # The source's other instances that its condition only guesses at: no example has their code or size.
    guessed: frozenset[int] = frozenset()
    has_alternatives: bool = False  # it is a call of `first`, to which more can be added

    def __str__(self) -> str:
        return self.text

    @property
    def operand(self) -> str:
        return f"({self.text})" if self.is_loose else self.text

    @property
    def is_copy(self) -> bool:
        return self.convert == NO_CONVERSION

    def having(self, *traits: Trait, cost: float = 0.0) -> Self:
        return replace(self, traits=self.traits.union(traits), cost=self.cost + cost)

    def guessing_at(self, instances: Iterable[int]) -> Self:
        return replace(self, guessed=self.guessed.union(instances))


def placeholder(column: Column) -> str:
    """A name that no literal holds, so that the row can put a readable one in its place."""
    return f"_{'all' if column.is_gathered else 'one'}_{column.path.encode().hex()}_"


class MadeColumn(Column):
    """The results of another target's term, so that a total or a piece can be built upon."""

    def __init__(self, term: Term, steps: Steps, field: Field, shown: list[Any], others: list[Any]) -> None:
        self.term = replace(term, text=term.operand, is_loose=False, convert=None, cost=1.0)
        level = max(column.level for column in term.columns)
        super().__init__(
            steps, field, level=level, start=len(steps), is_gathered=False, shown=shown, others=others
        )

    def _values_in(self, instances: Sequence[Any]) -> list[Any]:
        return list(instances)


def read(column: Column) -> Term:
    if isinstance(column, MadeColumn):
        return column.term
    return Term(placeholder(column), (column,), convert=None if column.is_gathered else NO_CONVERSION)


def constant(value: Any, cost: float) -> Term:
    return Term(literal(value), cost=cost, traits=frozenset({"stated"}), constant=value)


def call(text: str, *parts: Term, cost: float, convert: Conversion | None = None) -> Term:
    """A term that is made of these parts. `convert` counts only if the one part is a plain copy."""
    return Term(
        text,
        tuple(dict.fromkeys(column for part in parts for column in part.columns)),
        cost + sum(part.cost for part in parts),
        convert if len(parts) == 1 and parts[0].is_copy else None,
        traits=frozenset(trait for part in parts for trait in part.traits),
        guessed=frozenset(at for part in parts for at in part.guessed),
    )


def operation(text: str, *parts: Term, cost: float, convert: Conversion | None = None) -> Term:
    return replace(call(text, *parts, cost=cost, convert=convert), is_loose=True)


def runnable(term: Term) -> str:
    """Its text, in which an empty text counts as no value."""
    text = term.text
    for column in term.columns:
        if column.has_empty_text:
            name = placeholder(column)
            if len(term.columns) == 1 and not term.is_total and not term.is_copy:
                return f"None if {name} == '' else {text}"
            if column.types == {str}:
                text = text.replace(name, f"({name} or None)")
            else:
                text = text.replace(name, f'(None if str({name}) == "" else {name})')
    return text


def literal(value: Any) -> str:
    if type(value) is dict:
        return "{" + ", ".join(f"{literal(key)}: {literal(member)}" for key, member in value.items()) + "}"
    if type(value) is list:
        return "[" + ", ".join(map(literal, value)) + "]"
    return (to_text(value) or "") if type(value) is Decimal else repr(value)


def pattern_literal(pattern: str) -> str:
    return f"r'{pattern}'" if "'" not in pattern and pattern.isprintable() else repr(pattern)


def as_written(value: Any) -> Any:
    """As a row holds it: a float, or text where a float would round it."""
    if type(value) is list:
        return list(map(as_written, value))
    if type(value) is not Decimal:
        return value
    number = parse_number(str(value))
    return number if type(number) is float else to_text(value)
