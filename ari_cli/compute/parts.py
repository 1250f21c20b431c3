"""One part of an expression, compiled, with what is known of it before any record is."""

from typing import Any, NamedTuple

from ari_cli.compute import closures
from ari_cli.compute.closures import Evaluate
from ari_cli.compute.limits import weight


class Part(NamedTuple):
    evaluate: Evaluate
    is_literal: bool = False
    value: Any = None  # of a literal
    is_costly: bool = False
    makes_nothing: bool = False  # it only hands on a value that exists
    is_paid: bool = False  # its value is small, or made only of parts that have paid


def literal(value: Any) -> Part:
    return Part(
        closures.constant(value), is_literal=True, value=value, makes_nothing=True, is_paid=weight(value) == 1
    )
