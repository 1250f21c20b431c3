"""Near-optimal row prices, by a primal-dual gradient method with Halpern restarts.

Among thousands of near ties, CBC's simplex needs minutes from rough prices and a moment from these.
"""

import time
from dataclasses import replace

import numpy as np
from scipy import sparse

from ari_cli.solving.program import Program
from ari_cli.support.arrays import Floats

_ROUNDS, _STEPS = 15, 200
_LEAST_PROGRESS = 1e-5  # of the bound, in one round


def repriced(program: Program, deadline: float) -> tuple[Program, Floats]:
    """The program with the best prices found, and near-optimal values of its columns."""
    shape = len(program.limits), len(program.gains)
    matrix = sparse.csr_array((program.coefficients, (program.rows, program.columns)), shape)
    transposed = matrix.T.tocsr()
    value_step, price_step = (1 / np.maximum(abs(matrix).sum(axis), 1) for axis in (0, 1))

    def step(values: Floats, prices: Floats) -> tuple[Floats, Floats]:
        """Each column moves towards its net gain, and each row's price towards its excess."""
        moved = values + value_step * (program.gains - transposed @ prices)
        moved = np.clip(moved, program.least, program.most)
        excess = matrix @ (2 * moved - values) - program.limits
        return moved, np.maximum(prices + price_step * excess, 0)

    best, last_bound = program, np.inf
    values, prices = program.least, program.prices
    for _ in range(_ROUNDS):
        first_values, first_prices = values, prices
        from_values, from_prices = values, prices
        for number in range(_STEPS):
            if time.monotonic() > deadline:
                break
            values, prices = step(from_values, from_prices)
            # Halpern: go twice as far, then back towards the start of the round, less with each step.
            share = (number + 1) / (number + 2)
            from_values = share * (2 * values - from_values) + (1 - share) * first_values
            from_prices = share * (2 * prices - from_prices) + (1 - share) * first_prices
        priced = replace(program, prices=prices)
        best = min(best, priced, key=lambda option: option.bound)
        if abs(last_bound - priced.bound) <= _LEAST_PROGRESS * abs(priced.bound):
            break
        last_bound = priced.bound
    return best, values
