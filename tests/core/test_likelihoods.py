import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.stats import multivariate_normal

from evidence_tutorial import Recipe
from evidence_tutorial.core.laplace import laplace
from evidence_tutorial.core.likelihoods import Likelihood
from evidence_tutorial.core.network import Examples, Network, as_inputs
from evidence_tutorial.core.priors import Prior
from evidence_tutorial.core.sampler import anneal, plan_stages, pool_runs
from evidence_tutorial.core.sampler_target import Target
from evidence_tutorial.core.training import Fit, Problem, train


def test_slope_and_curvature_match_finite_differences(problem):
    network, (w, *_), examples = problem
    likelihood, t = examples.likelihood, examples.targets
    a = network.forward(w, examples.inputs)[1]
    nudges = 1e-5 * np.eye(len(a))[:, :, None]
    up, down = a + nudges, a - nudges
    slope = (likelihood.error(up, t) - likelihood.error(down, t)) / 2e-5
    curvature = (likelihood.mean(up) - likelihood.mean(down)) / 2e-5
    assert_allclose(likelihood.slope(a, t), slope, atol=1e-8)
    assert_allclose(likelihood.curvature(a, t), curvature, atol=1e-8)


class UnitNoise(Likelihood):
    """A likelihood that the package has never heard of, for one output."""

    log_normaliser = 0.5 * np.log(2 * np.pi)

    def error(self, outputs, targets):
        return 0.5 * ((outputs - targets) ** 2).sum(axis=-2)

    def mean(self, outputs):
        return outputs

    def curvature(self, y, targets):
        return np.ones_like(y)[..., None, :]


def test_one_new_class_is_trained_scored_and_sampled_as_its_closed_form_says():
    rng = np.random.default_rng(0)
    X = rng.normal(size=(25, 2))
    t = X @ [1, -0.5] + rng.normal(size=25)
    network, recipe = Network(2, 0), Recipe.modern()
    examples = Examples(as_inputs(X), t[None], np.ones(25), UnitNoise())
    prior = Prior.named("single", network, 0.5)

    fit = train(Problem(network, prior, recipe), Fit(np.zeros(3), np.ones(1), examples))
    _, evidence = laplace(network, fit.w, examples, prior, fit.alpha, recipe)
    target = Target(network, examples, prior, fit.alpha)
    stages = list(plan_stages(target, 100, 20, 100, rng))
    _, history = anneal(target, stages, 8, 100, rng)

    covariance = np.eye(25) + X @ X.T / fit.alpha + 1 / 0.5
    exact = multivariate_normal(cov=covariance).logpdf(t)
    assert evidence.total - evidence.occam_alpha == pytest.approx(exact)
    assert pool_runs(history["log_evidence"][-1])[0] == pytest.approx(exact, abs=0.2)
