from collections import Counter

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from models_ml.probes import draw_probes, plan_queue, precision_by_depth


@given(st.lists(st.booleans(), max_size=60), st.integers(0, 80), st.floats(0, 1))
def test_a_plan_holds_distinct_unread_rows_at_their_true_depths(unread, count, share):
    rng = np.random.default_rng(0)
    scores, unread = rng.random(len(unread)), np.array(unread, dtype=bool)
    picks = plan_queue(scores, unread, count, share, rng)
    assert len({pick.row for pick in picks}) == len(picks) == min(count, unread.sum())
    for place, pick in enumerate(picks):
        assert unread[pick.row]
        assert pick.depth == (scores[unread] > scores[pick.row]).sum()
        if pick.route == "ranked":
            assert set(range(pick.depth)) <= {earlier.depth for earlier in picks[:place]}


def test_the_first_place_is_a_probe_as_often_as_the_share_says():
    rng = np.random.default_rng(1)
    plans = [plan_queue(np.arange(50.0), np.ones(50, bool), 5, 0.2, rng) for _ in range(2000)]
    assert np.mean([plan[0].route == "probe" for plan in plans]) == pytest.approx(0.2, abs=0.03)


def test_recorded_probabilities_are_the_true_ones_and_favour_the_top():
    rng = np.random.default_rng(2)
    picks = [draw_probes(-np.arange(20.0), np.ones(20, bool), 1, rng)[0] for _ in range(4000)]
    counts = Counter(picks)
    assert len(counts) == 20
    for pick, count in counts.items():
        assert count / 4000 == pytest.approx(pick.probability, abs=0.02)
    by_depth = [pick.probability for pick in sorted(counts, key=lambda pick: pick.depth)]
    assert by_depth == sorted(by_depth, reverse=True)


def test_precision_by_depth_recovers_a_known_ranking():
    picks = draw_probes(-np.arange(9000.0), np.ones(9000, bool), 600, np.random.default_rng(3))
    depths = np.array([pick.depth for pick in picks])
    bands = precision_by_depth(depths, [9000] * 600, [pick.probability for pick in picks], depths < 900)
    assert sum(band.sampled for band in bands) == 600
    for band, truth in zip(bands, [1, 0.5, 0, 0, 0], strict=True):
        assert band.low <= truth <= band.high < band.low + 0.2


def test_no_probes_give_no_bands():
    assert precision_by_depth([], [], [], []) == []


def test_a_share_above_one_is_refused():
    with pytest.raises(ValueError, match="between 0 and 1"):
        plan_queue(np.zeros(3), np.ones(3, bool), 1, 5, np.random.default_rng(0))
