"""The correlations of Figs. 9 and 10."""

import numpy as np
import pandas as pd
import pytest

from evidence_tutorial import Dataset
from evidence_tutorial.experiments.correlation.claims import judge_correlations
from evidence_tutorial.experiments.correlation.study import (
    committee_correlations,
    correlation_study,
)
from evidence_tutorial.experiments.shared.draws import (
    ratio_sweep,
)
from evidence_tutorial.experiments.shared.statistics import mean_interval
from evidence_tutorial.experiments.shared.store import store_mode


def test_the_study_correlates_the_restarts_of_each_training_set():
    grid = {"n_hidden": 3, "ratios": [15], "n_networks": 8}
    networks = ratio_sweep("yin-yang", n_sets=1, **grid)
    (row,) = correlation_study("yin-yang", n_committees=1, **grid).itertuples()
    expected = networks[["log_evidence", "train_error"]].corrwith(
        networks["test_error"]
    )
    assert [row.r_evidence, row.r_train_error] == pytest.approx(list(expected))
    assert (row.dataset, row.ratio) == ("yin-yang", 15)


def test_a_rare_event_is_studied_at_each_r_that_can_be_had():
    X = np.random.default_rng(0).normal(size=(300, 3))
    y = X[:, 0] + X[:, 1] ** 2 > np.sort(X[:, 0] + X[:, 1] ** 2)[-25]
    assert y.sum() == 24
    data = Dataset("rare", X[:200], y[:200], X[200:], y[200:])
    grid = {"ratios": [0.1, 0.5, 5, 20], "n_committees": 3, "n_networks": 2}
    named = r"R = 0.1 .* too few for 1 of each class. R = 20 needs 220 .* has 200"
    with pytest.warns(UserWarning, match=named), store_mode("ignore"):
        table = correlation_study(data, n_hidden=2, **grid)
    assert list(table["ratio"]) == [0.5] * 3 + [5] * 3


def test_one_minimum_leaves_r_undefined_and_two_keep_its_sign():
    networks = pd.DataFrame(
        {"dataset": "d", "ratio": 1, "training_set": [0, 0, 1, 1]}
        | {"log_evidence": [1, 2, 1, 2], "minimum": [0, 0, 0, 1]}
        | {"train_error": [5, 6, 5, 6], "test_error": [9, 8, 9, 8]}
    )
    table = committee_correlations(networks)
    np.testing.assert_allclose(table["r_evidence"], [np.nan, -1])
    assert list(table["n_minima"]) == [1, 2]


@pytest.mark.parametrize(
    ("r_evidence", "r_train_error", "failures"),
    [
        (-0.9, 0.9, set()),
        (-0.9, 0.5, {"fig10-as-good"}),
        (-0.4, -0.9, {"fig09-good-criterion", "fig10-d", "fig10-as-good"}),
        # A large r² is no help if the sign is wrong.
        (0.9, 0.9, {"fig09-d", "fig09-grows", "fig09-good-criterion"}),
    ],
)
def test_the_rules_pass_and_fail(r_evidence, r_train_error, failures):
    ratio = np.repeat([1, 10, 20], 10)
    noise = np.tile(np.linspace(-0.05, 0.05, 10), 3)
    table = pd.DataFrame({"dataset": "d", "ratio": ratio}).assign(
        r_evidence=(ratio > 1) * r_evidence + noise,
        r_train_error=(ratio > 1) * r_train_error + noise,
    )
    failed = [c.id for c in judge_correlations(table) if c.verdict == "not reproduced"]
    assert {name.removeprefix("penny-") for name in failed} == failures


@pytest.mark.parametrize(
    ("mean", "ending"),
    [(-0.2, "excludes zero."), (0, "includes zero."), (0.2, "with the wrong sign.")],
)
def test_pooling_can_exclude_zero_where_each_ratio_alone_does_not(mean, ending):
    r = mean + np.tile([-0.4, 0.4], 20)
    table = pd.DataFrame({"dataset": "d", "ratio": np.repeat([1, 10, 15, 20], 10)})
    claim = judge_correlations(table.assign(r_evidence=r, r_train_error=r))[0]
    assert claim.verdict == "not reproduced" and claim.note.endswith(ending)


def test_an_end_near_zero_shows_its_sign():
    scatter = np.tile([-0.4, 0.4], 5)
    r = scatter - mean_interval(scatter)[2] + 0.002
    table = pd.DataFrame({"dataset": "d", "ratio": np.repeat([1, 10], 10)})
    both = np.tile(r, 2)
    claim = judge_correlations(table.assign(r_evidence=both, r_train_error=both))[0]
    assert claim.verdict == "not reproduced" and claim.ours.endswith(" to 0.002)")
