"""The last chapters' studies, on small settings and against independent answers."""

import numpy as np
import pandas as pd
import pytest
from scipy.integrate import dblquad
from scipy.stats import norm, ttest_rel
from sklearn.metrics import log_loss
from sklearn.model_selection import StratifiedKFold, cross_val_predict

from evidence_tutorial import EvidenceMLPClassifier, Recipe, load_dataset
from evidence_tutorial.experiments import exact, repairs, usefulness
from evidence_tutorial.experiments.shared import store_mode


@pytest.fixture(autouse=True)
def computed_afresh(monkeypatch, tmp_path):
    monkeypatch.setenv("EVIDENCE_TUTORIAL_CACHE", str(tmp_path))
    with store_mode("ignore"):
        yield


def test_laplace_and_the_sampler_agree_on_logistic_regression():
    data = load_dataset("ripley", n_train=60)
    (row,) = exact.size_audit([data], sizes=[0]).itertuples()
    assert row.modern == pytest.approx(row.sampled, abs=0.4)
    assert row.modern == pytest.approx(row.mended)


def test_free_biases_cannot_be_audited():
    with pytest.raises(ValueError, match="no prior"):
        exact.size_audit(recipe="paper")


@pytest.mark.parametrize("recipe", [Recipe.paper(), Recipe.modern()])
def test_rescoring_by_a_networks_own_recipe_changes_nothing(recipe):
    data = load_dataset("ripley", n_train=60)
    net = EvidenceMLPClassifier(2, recipe=recipe).fit(data.X_train, data.y_train)
    assert exact.rescore(net, data, recipe).total == pytest.approx(net.log_evidence_)


def test_the_occam_factor_is_scipys_integral():
    def integrand(u, v):
        rise = np.log(np.cosh(v * np.tanh(u * exact.INPUTS) / 2)).mean()
        return np.exp(-30 * rise - (u**2 + v**2) / 2) * norm.pdf(0) ** 2

    quarter, _ = dblquad(integrand, 0, 7, 0, 7, epsabs=1e-4)
    (row,) = exact.occam_factors((0, 0), [30]).itertuples()
    assert row.quadrature == pytest.approx(np.log(4 * quarter), abs=0.005)
    assert row.laplace == pytest.approx(0, abs=1e-6)


def test_lanczos_with_every_step_is_within_its_error_of_the_dense_answer():
    data = load_dataset("ripley", n_train=60)
    sweep = repairs.lanczos_sweep(data, sizes=[2], steps=[9], n_probes=100)
    (row,) = sweep.itertuples()
    assert abs(row.log_det - row.log_det_dense) < 4 * row.log_det_se
    assert abs(row.gamma - row.gamma_dense) < 4 * row.gamma_se


def test_size_scores_are_scikit_learns():
    ((*_, seed, data),) = sets = usefulness.training_sets("xor", ratios=[3], n_sets=1)
    (row,) = usefulness.size_scores(sets, sizes=[2]).itertuples()
    net = EvidenceMLPClassifier(2, prior="single", n_restarts=1, random_state=seed)
    X, y = data.X_train, data.y_train
    folds = StratifiedKFold(5, shuffle=True, random_state=seed)
    held_out = cross_val_predict(net, X, y, cv=folds, method="predict_proba")
    assert row.cross_validation == pytest.approx(-len(y) * log_loss(y, held_out))
    tested = net.fit(X, y).predict_proba(data.X_test)
    assert row.test_loss == pytest.approx(log_loss(data.y_test, tested))


def test_a_split_uses_each_row_once():
    data = load_dataset("species")
    ((*_, split),) = usefulness.table_splits([data], n_rows=[60], n_sets=1)
    before, after = (np.vstack([d.X_train, d.X_test]) for d in (data, split))
    assert len(split.y_train) == 60
    assert sorted(map(tuple, before)) == sorted(map(tuple, after))


def test_choose_averages_ties():
    scores = pd.DataFrame(
        {"n_hidden": [0, 2, 4], "test_loss": [0.9, 0.3, 0.6], "bic": [1, 0, 1]}
    ).assign(dataset="xor", R=1, seed=0, n_train=17)
    excess = usefulness.choose(scores).set_index("criterion")["excess"].to_dict()
    assert excess == pytest.approx({"bic": 0.45, "largest": 0.3, "chance": 0.3})


@pytest.mark.parametrize(
    ("names", "per_trial"), [(["xor"] * 6, 1), (["a", "a", "b", "b", "c", "c"], 2)]
)
def test_the_contest_is_a_paired_t_test_with_a_table_as_one_trial(names, per_trial):
    losses = np.random.default_rng(0).random((2, 6))
    sets = pd.DataFrame({"dataset": names, "R": 1, "seed": range(6), "n_train": 17})
    choices = pd.concat(
        sets.assign(criterion=name, excess=excess)
        for name, excess in zip(["bic", "chance"], losses, strict=True)
    )
    row = usefulness.contest(choices, against="chance").iloc[0]
    expected = ttest_rel(*losses.reshape(2, -1, per_trial).mean(axis=2))
    assert row["mean"] / row["sem"] == pytest.approx(expected.statistic)
    assert row["count"] == expected.df + 1
