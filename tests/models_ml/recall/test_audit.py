import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import hypergeom

from models_ml.recall.audit import audit_bound, error_share, plan_audit


def test_with_a_hundred_found_showing_the_target_takes_39_percent_of_the_pool():
    plan = plan_audit(100, 10_000, 0.95, 0.05, None)
    assert (round(plan.size / 100), plan.allowed, plan.chance_to_pass) == (39, 0, None)


@given(st.integers(1, 300), st.integers(0, 500), st.none() | st.floats(0, 40))
def test_a_plan_passes_with_as_many_included_as_it_allows(found, pool, remaining):
    plan = plan_audit(found, pool, 0.95, 0.025, remaining)
    for included in {0, plan.allowed // 2, plan.allowed}:
        assert audit_bound(found, pool, plan.size, included, 0, 0.025).recall_at_least >= 0.95
    if remaining is None and plan.size:
        assert audit_bound(found, pool, plan.size - 1, 0, 0, 0.025).recall_at_least < 0.95


def test_the_chance_to_pass_matches_a_simulation():
    rng = np.random.default_rng(0)
    plan = plan_audit(100, 2000, 0.95, 0.025, remaining=3.0)
    held = rng.poisson(3.0, 5000)
    passed = rng.hypergeometric(held, 2000 - held, plan.size) <= plan.allowed
    assert plan.allowed > 0
    assert plan.chance_to_pass == pytest.approx(passed.mean(), abs=0.02)


@pytest.mark.parametrize("size", [0, 5, 30, 59, 60])
def test_the_bound_errs_no_more_than_alpha_whatever_the_pool_holds(size):
    bounds = np.array([audit_bound(20, 60, size, n, 0, 0.05).missed_at_most for n in range(size + 1)])
    for held in range(61):
        wrong = np.flatnonzero(held - np.arange(size + 1) > bounds)
        assert hypergeom.pmf(wrong, 60, held, size).sum() <= 0.05 + 1e-9


def test_an_open_citation_is_no_better_than_either_verdict():
    still_open = audit_bound(50, 400, 150, 1, 1, 0.05).recall_at_least
    assert still_open < min(audit_bound(50, 400, 150, n, 0, 0.05).recall_at_least for n in (1, 2))


def test_any_number_of_audits_spend_less_than_five_percent():
    assert error_share(1) == 0.025
    assert sum(map(error_share, range(1, 40))) < 0.05


def test_impossible_counts_are_refused():
    with pytest.raises(ValueError, match="sample size"):
        audit_bound(10, 5, 6, 0, 0, 0.05)
