"""The one-unit integrals and the wide limit, against independent calculations."""

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from scipy import stats
from scipy.special import expit, k0e, log_expit, log_softmax, logsumexp

from evidence_tutorial import load_dataset
from evidence_tutorial.estimators.sampled import UnreliableEvidenceWarning
from evidence_tutorial.experiments import singular
from evidence_tutorial.experiments.singular import one_unit, study

FEW = load_dataset("xor", n_train=10)


@pytest.fixture(autouse=True)
def empty_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("EVIDENCE_TUTORIAL_CACHE", str(tmp_path))
    monkeypatch.setenv("EVIDENCE_TUTORIAL_STORE", "use")
    yield
    plt.close("all")


def brute_force(data, n_hidden, n_draws):
    """The log of the mean likelihood of networks drawn from the scaled prior."""
    rng, X = np.random.default_rng(0), stats.zscore(data.X_train)
    u = rng.normal(size=(n_draws, n_hidden, X.shape[1]))
    z = np.tanh(u @ X.T + rng.normal(0, 3, (n_draws, n_hidden, 1)))
    v = rng.normal(0, 4 / np.sqrt(n_hidden), (n_draws, 1, n_hidden))
    logits = (v @ z)[:, 0] + rng.normal(0, 3, (n_draws, 1))
    fits = log_expit(np.where(data.y_train, logits, -logits)).sum(axis=1)
    return logsumexp(fits) - np.log(n_draws)


@pytest.mark.parametrize("truth", [(0, 0), (1, 2), (-0.5, 1)])
def test_quadrature_is_the_mean_likelihood_over_the_prior(truth):
    u, v = stats.qmc.MultivariateNormalQMC([0, 0], seed=0).random(2**15).T[..., None]
    share = expit(truth[1] * np.tanh(truth[0] * one_unit.INPUTS))
    y = expit(v * np.tanh(u * one_unit.INPUTS))
    divergence = stats.entropy([share[None], 1 - share[None]], [y, 1 - y]).mean(axis=1)
    found = singular.occam_factors(truth, [50])["quadrature"][0]
    assert found == pytest.approx(np.log(np.exp(-50 * divergence).mean()), abs=0.01)


def test_a_spare_unit_grows_as_the_bessel_function_of_a_linear_one():
    # For a = uvx the integral is exp(1/N) K₀(1/N) / √(πN/2). The tanh adds a constant
    # to K₀, which is about ln N, and so leaves the slope nearly the same.
    table = singular.occam_factors((0, 0), [1e5, 1e6])
    n = table["n_train"]
    linear = np.log(k0e(1 / n) / np.sqrt(np.pi * n / 2))
    assert_allclose(np.diff(table["quadrature"]), np.diff(linear), atol=0.03)
    assert_allclose(table["laplace"], 0, atol=1e-9)


def test_laplace_becomes_exact_for_a_needed_unit():
    table = singular.occam_factors((1, 2), [1e5, 1e6])
    assert_allclose(table["laplace"], table["quadrature"], atol=0.005)
    drawn = singular.growth_figure(table.assign(truth="needed")).axes[0].lines
    assert_allclose(drawn[0].get_ydata(), table["quadrature"])


def test_the_covariance_matches_a_grid_over_one_units_prior():
    X, axis = np.array([[-1.5], [0.2], [2.0]]), np.linspace(-6, 6, 201)
    mass = stats.norm.pdf(axis) / stats.norm.pdf(axis).sum()
    z = np.tanh(X[..., None] * axis[:, None] + 3 * axis)
    expected = np.einsum("nub,mub,u,b->nm", z, z, mass, mass)
    assert_allclose(study.unit_covariance(X), expected, atol=2e-3)


def test_the_sweep_and_its_limit_match_networks_drawn_from_the_prior():
    table = singular.width_sweep(FEW, widths=[3, 1])
    expected = [brute_force(FEW, 1, 100_000), brute_force(FEW, 3, 100_000)]
    expected.append(brute_force(FEW, 100, 20_000))
    assert list(table["n_hidden"]) == [1, 3, np.inf] and table["resolved"].all()
    assert_allclose(table["sampled"], expected, atol=0.3)
    assert table["modern"].iloc[-1] == pytest.approx(expected[-1], abs=0.5)
    assert_allclose(table["all copies"] - table["one copy"], np.log([2, 48, 1]))


def test_with_tiny_outgoing_weights_the_limit_is_a_bias_alone():
    table = singular.limit_sweep(FEW, [1e-3, study.OUTPUT_WIDTH])
    bias = stats.norm.ppf((np.arange(2000) + 0.5) / 2000, scale=3)[:, None]
    fits = log_expit(np.where(FEW.y_train, bias, -bias)).sum(axis=1)
    expected = [np.log(np.exp(fits).mean()), brute_force(FEW, 100, 20_000)]
    assert_allclose(table["sampled"], expected, atol=0.3)
    assert_allclose(table["laplace"], expected, atol=0.5)
    with pytest.raises(ValueError, match="positive output widths"):
        singular.limit_sweep(FEW, [0])


def test_a_warning_is_passed_on_and_recorded(monkeypatch):
    monkeypatch.setitem(study._EFFORT, "max_iter", 1)
    with pytest.warns(UnreliableEvidenceWarning):
        table = singular.width_sweep(FEW, widths=[1])
    assert not table["resolved"].any()


def test_unresolved_cases_are_marked_in_the_figure():
    table = pd.DataFrame(
        {
            "dataset": "mine",
            "n_hidden": [1, 2, np.inf],
            "sampled": [-9.0, -8, -7],
            "sampled_se": 0.1,
            "resolved": [True, False, False],
            **dict.fromkeys(study.FORMULAS, -5.0),
        }
    )
    figure = singular.width_figure(table)
    assert figure.axes[0].lines[-1].get_xydata().tolist() == [[2, -8]]
    assert "unresolved" in figure.legends[0].get_texts()[0].get_text()


def test_three_classes_and_no_hidden_units_match_draws_from_the_prior():
    data, rng = load_dataset("neal", n_train=6), np.random.default_rng(0)
    assert set(data.y_train) == {0, 1, 2}
    X, n_draws = stats.zscore(data.X_train), 200_000
    limit = np.linalg.cholesky(16 * study.unit_covariance(X))
    expected = []
    for features in X, limit:
        w = rng.normal(size=(n_draws, 3, features.shape[1]))
        logits = w @ features.T + rng.normal(0, 3, (n_draws, 3, 1))
        fits = log_softmax(logits, axis=1)[:, data.y_train, range(6)].sum(axis=1)
        expected.append(logsumexp(fits) - np.log(n_draws))
    table = singular.width_sweep(data, widths=[0])
    assert_allclose(table["sampled"], expected, atol=0.3)
    ticks = singular.width_figure(table).axes[1].get_xticklabels()
    assert [tick.get_text() for tick in ticks] == ["0"]


@pytest.mark.parametrize("widths", [[], [2, -1]])
def test_impossible_widths_are_refused(widths):
    with pytest.raises(ValueError, match="none negative"):
        singular.width_sweep(FEW, widths=widths)
