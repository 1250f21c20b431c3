"""f_theta: the unary models, behind one interface."""

from functools import cached_property, lru_cache
from types import ModuleType
from typing import Any, Protocol

import numpy as np

from ari_cli.artifacts.model import PassRow, TreesRow, Weights
from ari_cli.scoring.forest import Trees
from ari_cli.support.arrays import Floats
from ari_cli.support.errors import AriError

_ROWS_AT_ONCE = 2048

Arrays = dict[str, Any]  # of NumPy, or autograd's stand-ins for them while training


class Unary(Protocol):
    def predict(self, values: Floats) -> Floats:
        """Log-odds, one for each row."""

    def contributions(self, values: Floats) -> Floats:
        """Each column's part in each prediction; with a constant, they add up to it."""


@lru_cache(maxsize=16)
def _trees(text: str) -> "Forest":
    return Forest(text)


def unary_model(row: PassRow) -> Unary:
    return _trees(row.text) if isinstance(row, TreesRow) else Network(as_arrays(row.weights))


def as_arrays(weights: Weights) -> Arrays:
    return {name: np.array(matrix, np.float32) for name, matrix in weights.items()}


def as_weights(arrays: Arrays) -> Weights:
    return {name: np.round(matrix.astype(np.float64), 5).tolist() for name, matrix in arrays.items()}


def import_lightgbm() -> ModuleType:
    try:
        import lightgbm
    except OSError as error:
        raise AriError(
            f"LightGBM needs the OpenMP library ({str(error).splitlines()[0]}); install it with "
            "`apt install libgomp1`, `dnf install libgomp`, `apk add libgomp` or `brew install libomp`"
        ) from None
    return lightgbm


class Forest:
    def __init__(self, text: str) -> None:
        self._text, self._trees = text, Trees(text)

    @cached_property
    def _booster(self) -> Any:
        return import_lightgbm().Booster(model_str=self._text)

    def predict(self, values: Floats) -> Floats:
        return self._trees.predict(values)

    def contributions(self, values: Floats) -> Floats:
        return np.asarray(self._booster.predict(values, pred_contrib=True))[:, :-1]  # less the constant


class Network:
    """A linear model; with a hidden layer beside it, an MLP."""

    def __init__(self, arrays: Arrays) -> None:
        self._arrays = arrays

    def inputs(self, values: Floats) -> Floats:
        """(rows, 2 * columns): each column standardized, then a mark for each that is missing."""
        standard = (values - self._arrays["centre"]) / self._arrays["scale"]
        missing = np.isnan(values)
        return np.hstack([np.where(missing, 0, standard.clip(-5, 5)), missing], dtype=np.float32)

    @staticmethod
    def forward(arrays: Arrays, inputs: Floats) -> Any:
        output = inputs @ arrays["direct"] + arrays["bias"]
        if "hidden" in arrays:
            output = output + relu(inputs @ arrays["hidden"] + arrays["hidden_bias"]) @ arrays["output"]
        return output[:, 0]

    def predict(self, values: Floats) -> Floats:
        parts = np.array_split(values, 1 + len(values) // _ROWS_AT_ONCE)
        return np.concatenate(
            [self.forward(self._arrays, self.inputs(part)) for part in parts], dtype=np.float64
        )

    def contributions(self, values: Floats) -> Floats:
        arrays, inputs = self._arrays, self.inputs(values)
        slopes = arrays["direct"].T  # of the output, by input
        if "hidden" in arrays:
            # Each unit's change from rest is shared out among its inputs.
            change, rest = inputs @ arrays["hidden"], arrays["hidden_bias"]  # (rows, units), (1, units)
            gain = (relu(change + rest) - relu(rest)) / np.where(change == 0, 1, change)
            slopes = slopes + (gain * arrays["output"].T) @ arrays["hidden"].T
        of_values, of_missing_marks = np.split(inputs * slopes, 2, axis=1)
        parts: Floats = of_values + of_missing_marks
        return parts


def relu(values: Any) -> Any:
    """Without np.maximum, so that autograd can follow it."""
    return (values + abs(values)) / 2
