import numpy as np
import pytest

from models_ml.recall.controls import depth_curve

POOL = np.arange(1000.0)


def test_papers_that_the_team_knew_give_depths_but_no_interval():
    curve = depth_curve([989.5, 979.5, 899.5, 799.5, 499.5], POOL, random=False)
    assert [point[:2] for point in curve.points] == [(10, 0.2), (20, 0.4), (100, 0.6), (200, 0.8), (500, 1)]
    assert {point[2:] for point in curve.points} == {(None, None)}
    assert curve.depths == {0.8: (200, None, None), 0.9: (500, None, None), 0.95: (500, None, None)}


@pytest.mark.parametrize("target", [0.8, 0.9, 0.95])
def test_random_controls_give_intervals_that_hold_the_true_depth(target):
    rng = np.random.default_rng(0)
    curves = [depth_curve(rng.uniform(0, 1000, 80), POOL, random=True) for _ in range(200)]
    _, low, high = np.array([curve.depths[target] for curve in curves]).T
    assert np.mean((low <= 1000 * target) & (1000 * target <= high)) >= 0.89
    assert np.mean(high - low) < 200


def test_too_few_controls_cannot_rule_out_the_whole_pool():
    assert depth_curve([990, 995, 999], POOL, random=True).depths[0.95][2] == 1000


def test_a_control_that_ties_ranks_last():
    assert depth_curve([0], np.zeros(40), random=False).points == [(40, 1, None, None)]


def test_no_controls_give_an_empty_curve():
    assert depth_curve([], POOL, random=True).points == []
