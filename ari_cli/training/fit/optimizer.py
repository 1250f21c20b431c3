"""Adam, for the models that are not trees."""

import numpy as np

from ari_cli.support.arrays import Floats, Indexes


class Adam:
    """Moves one array in place; `rows` confines a step to some of its rows."""

    def __init__(self, values: Floats, rate: float) -> None:
        self._values, self._rate = values, rate
        self._mean, self._square = np.zeros_like(values), np.zeros_like(values)
        self._steps = 0

    def step(self, gradient: Floats, rows: Indexes | slice = slice(None), pace: float = 1.0) -> None:
        self._steps += 1
        mean = 0.9 * self._mean[rows] + 0.1 * gradient
        square = 0.999 * self._square[rows] + 0.001 * gradient**2
        self._mean[rows], self._square[rows] = mean, square
        rate = pace * self._rate * (1 - 0.999**self._steps) ** 0.5 / (1 - 0.9**self._steps)
        self._values[rows] -= rate * mean / (np.sqrt(square) + 1e-8)
