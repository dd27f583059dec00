from dataclasses import replace

import joblib
import numpy as np
import pandas as pd
import pytest
from scipy.stats import binomtest

from evidence_tutorial import EvidenceMLPClassifier, Recipe, load_dataset
from evidence_tutorial.experiments import ard, committees, marzban, reproduce, size
from evidence_tutorial.experiments.shared import binomial_interval, claims, store
from evidence_tutorial.experiments.shared.ensembles import OwnTable
from evidence_tutorial.experiments.shared.sampling import sample_case

DATA = load_dataset("ripley", n_train=40, n_test=50)
TINY = {"sizes": [0, 2], "n_networks": 2, "recipe": Recipe.paper(tolerance=1e-3)}


@pytest.fixture(autouse=True)
def cache(tmp_path, monkeypatch):
    monkeypatch.setenv("EVIDENCE_TUTORIAL_CACHE", str(tmp_path / "cache"))
    monkeypatch.setenv("EVIDENCE_TUTORIAL_STORE", "use")
    return tmp_path / "cache"


def test_a_sweep_and_its_committee_agree_with_the_estimator():
    nets = [
        net
        for n in TINY["sizes"]
        for net in EvidenceMLPClassifier(
            n, prior="single", recipe=TINY["recipe"], n_restarts=2
        ).fit_restarts(DATA.X_train, DATA.y_train)
    ]
    table = size.size_sweep(DATA, **TINY)
    assert list(table.log_evidence) == pytest.approx([n.log_evidence_ for n in nets])
    vote = np.mean([n.predict_proba(DATA.X_test, moderated=False) for n in nets], 0)
    ranked = committees.committee_study(DATA, prior="single", **TINY).iloc[3]
    loss = -np.log(vote[range(50), DATA.y_test]).mean()
    assert ranked.test_log_loss == pytest.approx(loss)


def test_two_by_two_scores_as_each_recipe_would():
    settings = {"sizes": [4], "n_networks": 1}
    both = size.two_by_two(DATA, **settings).query("change == 'both'")
    recipe = Recipe.paper(free_biases=False, symmetry="distinct")
    direct = size.size_sweep(DATA, recipe=recipe, **settings)
    assert both.log_evidence.item() == pytest.approx(direct.log_evidence.item())


def test_hard_ard_drops_noise():
    data = load_dataset("ripley", n_train=100, noise_inputs=1)

    def kept(inputs, method):
        table = ard.hard_ard_study(data, inputs=inputs, sizes=[0], n_networks=1)
        return table.set_index("method")["inputs"][method]

    assert kept(["x1"], "hard") == ("x1",)
    by_evidence = kept(None, "hard-by-evidence")
    assert "x2" in by_evidence and len(by_evidence) < 3


@pytest.mark.parametrize("continuous", [False, True])
def test_an_own_table_meets_neither_store_nor_cache(cache, continuous):
    rows = DATA.X_train, DATA.y_train, DATA.X_test, DATA.y_test
    mine = OwnTable("mine", *rows, continuous=continuous)
    with store.store_mode("require"):
        table = ard.ard_error_study(
            mine, n_hidden=0, ratios=[10], n_networks=1, recipe="modern"
        )
    assert list(table.n_train) == [30, 30] and all(table.test_log_likelihood > -1)
    assert not cache.exists()


def test_the_store_serves_only_its_own_rows_and_settings():
    data = load_dataset("ripley")
    X, y = data.X_train.copy(), data.y_test.copy()
    X[0, 0], y[0] = X[0, 0] + 1e-5, 1 - y[0]
    with store.store_mode("require"):
        size.size_sweep(replace(data, X_train=data.X_train * (1 + 2e-16)), sizes=[2])
        for change in [
            {"data": replace(data, X_train=X)},
            {"data": replace(data, y_test=y)},
            {"seed": 1},
            {"recipe": Recipe.paper(omega=10)},
            {"options": {"standardize": False}},
        ]:
            with pytest.raises(store.NotStoredError):
                size.size_sweep(**{"data": data, "sizes": [2]} | change)


def test_any_change_of_source_gives_another_cache(tmp_path):
    (tmp_path / "a.py").write_text("x = 1")
    before = store.code_version(tmp_path)
    (tmp_path / "a.py").write_text("x = 2")
    assert store.code_version(tmp_path) != before


def test_the_sampler_agrees_with_laplace_on_logistic_regression():
    net = EvidenceMLPClassifier(0, alpha=1.0, update_alpha=False)
    settings = {"n_hidden": 0, "alpha": 1.0, "n_particles": 16, "n_leapfrog": 25}
    found = sample_case(DATA, settings, max_raises=2)
    expected = net.fit(DATA.X_train, DATA.y_train).log_evidence_
    assert found["trusted"] and found["exact"] == pytest.approx(expected, abs=0.5)


def test_a_rule_needs_most_draws_of_every_data_set(monkeypatch):
    row = claims.Claim("a", "c", "", "", "r", "at most", "-0.7", "", "", "")
    monkeypatch.setattr(claims, "CLAIMS", [row])
    index = pd.Index(["xor"] * 3 + ["ripley"], name="dataset")

    def standing(values, **more):
        found = claims.Measured(pd.Series(values, index), **more)
        return claims.judge("c", {"a": found}).standing.item()

    assert standing([-1, -1, 0, -0.7]) == claims.REPRODUCED
    assert standing([-1, -1, -1, np.nan]) == claims.NOT_REPRODUCED
    assert standing([-1, 0, 0, -1], pooled=-1) == claims.WHEN_POOLED
    assert standing([-1] * 4, baseline=-1) == claims.BY_BASELINE


def test_the_binomial_interval_is_wilsons():
    expected = 100 * np.array(binomtest(7, 100).proportion_ci(method="wilson"))
    assert binomial_interval(7, 100) == pytest.approx(expected)


def test_pieces_are_counted():
    assert marzban.count_pieces(np.array([[0, 1, 0], [0, 1, 0]])) == 2


@pytest.mark.slow
def test_claims_that_need_missing_data_get_no_verdict(tmp_path, monkeypatch):
    monkeypatch.setenv("EVIDENCE_TUTORIAL_DATA", str(tmp_path))
    with store.store_mode("require"):
        card = reproduce.scorecard().set_index("id")
    assert list(card.index) == [claim.id for claim in claims.CLAIMS]
    assert set(card.filter(regex="tremor|table.-neal", axis=0).verdict) == {
        claims.NOT_COMPARABLE
    }


@pytest.mark.slow
@pytest.mark.parametrize("backend", ["loky", "dask"])
def test_workers_give_the_same_table(backend, cache, monkeypatch):
    distributed = pytest.importorskip("distributed")
    alone = size.size_sweep(DATA, **TINY).log_evidence
    monkeypatch.setenv("EVIDENCE_TUTORIAL_CACHE", str(cache / "other"))
    client = distributed.Client(processes=False, n_workers=1, dashboard_address=None)
    with client, joblib.parallel_config(backend, n_jobs=2):
        assert list(size.size_sweep(DATA, **TINY).log_evidence) == pytest.approx(alone)
