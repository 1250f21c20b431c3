"""A linear program as plain arrays."""

from dataclasses import dataclass, field

import numpy as np

from ari_cli.solving.graphs import sum_by
from ari_cli.support.arrays import Floats, Indexes

Coefficients = tuple[Indexes, Indexes, Floats | float]  # rows, columns, coefficients


def _no_values() -> Floats:
    return np.zeros(0)


def _no_positions() -> Indexes:
    return np.zeros(0, np.intp)


@dataclass
class Program:
    """Maximize `gains` @ x, for x from `least` to `most` and each row's sum at most its limit.

    Any prices that are not negative bound the optimum. Good ones also start CBC near it.
    """

    integers: int  # so many of the first columns
    gains: Floats = field(default_factory=_no_values)
    least: Floats = field(default_factory=_no_values)
    most: Floats = field(default_factory=_no_values)
    limits: Floats = field(default_factory=_no_values)
    prices: Floats = field(default_factory=_no_values)
    rows: Indexes = field(default_factory=_no_positions)
    columns: Indexes = field(default_factory=_no_positions)
    coefficients: Floats = field(default_factory=_no_values)

    def add_columns(self, gains: Floats, least: Floats | float = 0.0, most: Floats | float = 1.0) -> Indexes:
        self.gains = np.append(self.gains, gains)
        self.least = np.append(self.least, np.broadcast_to(least, len(gains)))
        self.most = np.append(self.most, np.broadcast_to(most, len(gains)))
        return np.arange(len(self.gains) - len(gains), len(self.gains))

    def add_rows(self, count: int, limit: float, *terms: Coefficients, prices: Floats | float = 0.0) -> None:
        for rows, columns, coefficients in terms:
            self.rows = np.append(self.rows, rows + len(self.limits))
            self.columns = np.append(self.columns, columns)
            self.coefficients = np.append(self.coefficients, np.broadcast_to(coefficients, len(rows)))
        self.limits = np.append(self.limits, np.full(count, limit))
        self.prices = np.append(self.prices, np.broadcast_to(prices, count))

    @property
    def net_gains(self) -> Floats:
        """What each column gains once it has paid for the room that it takes in its rows."""
        return self.gains - sum_by(self.columns, self.prices[self.rows] * self.coefficients, len(self.gains))

    @property
    def worth_of_limits(self) -> float:
        return float((self.prices * self.limits).sum())

    @property
    def bound(self) -> float:
        """No solution is worth more."""
        net = self.net_gains
        return self.worth_of_limits + float((net * np.where(net > 0, self.most, self.least)).sum())
