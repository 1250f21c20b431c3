import numpy as np
import pytest

from ari_cli.training.encoder.contrastive import contrastive_gradient
from ari_cli.training.fit.losses import Objective, Targets

ALONE = [Objective(1, 0, 0), Objective(0, 1, 0), Objective(0, 0, 1)]


def problem(seed, rows=30):
    random = np.random.default_rng(seed)
    right = random.random(rows) < 0.25
    count = np.where(right, 1, random.choice([1.0, 10.0], rows))
    emphasis = np.where(right, 1, random.choice([1.0, 2.0], rows))
    targets = Targets(right, np.full(rows, 0.7), count, emphasis, random.integers(8, size=(rows, 2)))
    return random.normal(0, 2, rows), targets


def slopes(function, point):
    steps = 1e-5 * np.eye(point.size).reshape(-1, *point.shape)
    return np.array([(function(point + step) - function(point - step)) / 2e-5 for step in steps])


@pytest.mark.parametrize("objective", [*ALONE, Objective(0.3, 0.7, 0.2)])
@pytest.mark.parametrize("seed", range(5))
def test_the_gradient_is_the_slope_of_the_loss(objective, seed):
    scores, targets = problem(seed)
    numeric = slopes(lambda point: objective(point, targets).value, scores)
    assert objective(scores, targets).gradient == pytest.approx(numeric, abs=1e-6)


@pytest.mark.parametrize("objective", ALONE)
def test_the_curvature_is_never_below_the_true_one(objective):
    """So that a boosting step cannot overshoot."""
    scores, targets = problem(0)
    numeric = slopes(lambda point: objective(point, targets).gradient, scores).diagonal()
    assert (objective(scores, targets).curvature >= numeric - 1e-6).all()


def test_no_counterpart_is_one_of_the_choices():
    ones = np.ones(3)
    targets = Targets(ones < 0, ones, ones, ones, np.array([[0, 0], [0, 1], [0, 2]]))
    contrastive = Objective(1, 0, 0)
    assert contrastive(-9 * ones, targets).value < 0.001 < 1 < contrastive(ones, targets).value


def test_the_encoders_gradient_is_the_slope_of_its_loss():
    random = np.random.default_rng(0)
    left, right, rivals = random.normal(size=(4, 6)), random.normal(size=(4, 6)), np.ones((4, 4))
    _, of_left, of_right = contrastive_gradient(left, right, rivals)
    assert of_left.ravel() == pytest.approx(
        slopes(lambda x: contrastive_gradient(x, right, rivals)[0], left), abs=1e-5
    )
    assert of_right.ravel() == pytest.approx(
        slopes(lambda x: contrastive_gradient(left, x, rivals)[0], right), abs=1e-5
    )
