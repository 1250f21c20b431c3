"""The numbers that arithmetic must give, as floats."""

from decimal import Decimal

import numpy as np

from ari_cli.support.arrays import Floats

MOST_FOUND = 8  # terms
ENOUGH = 0.6  # of the seeds must come out right for a term to be worked out exactly


def decimal_places(number: Decimal) -> int:
    return max(0, -int(number.as_tuple().exponent))


class WantedNumbers:
    def __init__(self, numbers: list[Decimal]) -> None:
        self.values = np.array(numbers, float)
        sizes, last_place = abs(self.values), 10.0 ** -max(map(decimal_places, numbers))
        self.slack = last_place * 0.9999 + 1e-12 * sizes  # how far rounding may have moved each
        self._float_error = 1e-9 * sizes
        self._worth_if_rounded = np.where(sizes > 10 * self.slack, 1.0, 0.75)

    def hits(self, results: Floats) -> Floats:
        """How many seeds come out right. One that had to be rounded to a small number counts for less."""
        error = abs(results - self.values)
        if_rounded = (error <= self.slack) * self._worth_if_rounded
        hits: Floats = np.where(error <= self._float_error, 1.0, if_rounded).sum(axis=-1)
        return hits
