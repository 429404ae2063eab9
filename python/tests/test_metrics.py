"""The metrics against other programs."""

import warnings

import lir.metrics
import numpy as np
import pytest
import unguise
from lir.data.models import LLRData
from llreval.quick_eval import scoreslabels_2_eer_cllr_mincllr


def sets():
    rng = np.random.default_rng(1)
    for _ in range(30):
        same = np.r_[True, False, rng.random(rng.integers(2, 200)) < 0.3]
        scores = np.round(rng.normal(2 * same - 1, 1.5), rng.integers(0, 3))
        yield scores, same
        yield np.where(rng.random(len(same)) < 0.1, np.where(same, np.inf, -np.inf), scores), same
    yield np.zeros(4), np.array([True, False, True, False])
    yield np.array([-1.0, 1.0]), np.array([True, False])
    yield np.array([-np.inf, 2.0, 0.0, -0.0, np.inf]), np.array([True, True, True, False, False])


@pytest.mark.parametrize(("scores", "same"), list(sets()))
def test_ties_and_infinities(scores, same):
    ours = unguise.evaluate(scores, same)
    with warnings.catch_warnings(action="ignore"):
        eer, cllr, min_cllr = scoreslabels_2_eer_cllr_mincllr(scores, same.astype(int))
        data = LLRData(features=scores / np.log(10), labels=same.astype(int))
        assert [ours.eer, ours.cllr, ours.min_cllr] == pytest.approx([eer, cllr, min_cllr], abs=1e-6)
        assert ours.cllr == pytest.approx(lir.metrics.cllr(data), abs=1e-9)
        if np.isfinite(scores).all():
            assert ours.min_cllr == pytest.approx(lir.metrics.cllr_min(data), abs=1e-9)


def test_detection_costs_are_those_of_the_best_and_the_bayes_threshold():
    for scores, same in list(sets())[:60:2]:
        ours = unguise.evaluate(scores, same, prior=0.2)
        thresholds = np.r_[np.log(4), scores, np.inf][:, None]
        costs = (scores[same] < thresholds).mean(axis=1) + 4 * (scores[~same] >= thresholds).mean(axis=1)
        assert [ours.actual_dcf, ours.min_dcf] == pytest.approx([costs[0], costs.min()])


def test_one_sided_sets_are_refused():
    with pytest.raises(unguise.UnguiseError, match="no same-speaker trials"):
        unguise.evaluate([1.0, 2.0], [False, False])
