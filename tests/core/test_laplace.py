import itertools

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.integrate import quad
from scipy.special import log_expit, logsumexp
from scipy.stats import norm

from evidence_tutorial import EvidenceMLPClassifier, Recipe, load_dataset
from evidence_tutorial.core.curvature import width
from evidence_tutorial.core.laplace import laplace, saliency
from evidence_tutorial.core.network import Examples, Network
from evidence_tutorial.core.prediction import logit_moments, moderate
from evidence_tutorial.core.priors import Prior
from evidence_tutorial.core.symmetry import log_distinct_copies, log_overlapping_copies


def score(network, w, examples, recipe, kind="ard"):
    prior = Prior.named(kind, network, 0.0 if recipe.free_biases else 0.3)
    alpha = np.geomspace(0.01, 30, len(prior.groups))
    return laplace(network, w, examples, prior, alpha, recipe)


def rearrange(network, w, order, signs):
    index = network.blocks.units
    moved = w.copy()
    moved[index] = w[index[list(order)]] * np.reshape(signs, (-1, 1))
    return moved


def test_logistic_evidence_matches_quadrature():
    rng = np.random.default_rng(0)
    x = rng.normal(size=150)
    y = rng.logistic(size=150) < 1.5 * x - 0.5
    net = EvidenceMLPClassifier(0, alpha=0.5, update_alpha=False, standardize=False)
    net.fit(x[:, None], y)

    grid = np.linspace(-4, 4, 161)
    slope, bias = np.meshgrid(grid, grid)
    logits = slope[..., None] * x + bias[..., None]
    log_joint = log_expit(np.where(y, logits, -logits)).sum(axis=-1)
    log_joint += norm.logpdf(slope, scale=0.5**-0.5) + norm.logpdf(bias, scale=3)
    exact = logsumexp(log_joint) + 2 * np.log(grid[1] - grid[0])
    assert net.log_evidence_ == pytest.approx(exact, abs=0.02)
    assert net.evidence_.occam_alpha == net.evidence_.symmetry == 0


@pytest.mark.parametrize("recipe", [Recipe.paper(), Recipe.modern()])
def test_permuting_and_flipping_units_changes_nothing(problem, recipe):
    network, (w, *_), examples = problem
    rng, n = np.random.default_rng(0), network.n_hidden
    moved = rearrange(network, w, rng.permutation(n), (-1) ** np.arange(1, n + 1))
    results = []
    for weights in (w, moved):
        posterior, evidence = score(network, weights, examples, recipe)
        proba = moderate(*logit_moments(posterior, examples.inputs[:-1].T))
        ranked = np.sort(saliency(posterior))
        results.append([evidence.total, *posterior.gamma, *ranked, *proba.ravel()])
    assert_allclose(*results, rtol=1e-7, atol=1e-9)


@pytest.mark.parametrize("recipe", [Recipe.paper(), Recipe.modern()])
def test_gamma_is_within_bounds_even_far_from_a_minimum(problem, recipe):
    network, stack, examples = problem
    for w in stack:
        posterior, evidence = score(network, 3 * w, examples, recipe)
        assert np.all(posterior.gamma >= 0)
        assert np.all(posterior.gamma <= posterior.groups.sum(axis=1))
        assert np.isfinite(evidence.total)


def test_the_literal_rule_drops_directions_below_its_threshold():
    at = np.diag([-3.0, -0.9, 4.0]), Prior(np.ones((1, 3), bool), 0), np.ones(1)
    literal = width(*at, threshold=0)
    assert_allclose(literal.covariance, np.diag([0, 10, 0.2]), atol=1e-12)
    assert_allclose(literal.log_occam, -np.log(0.1 * 5) / 2)
    assert_allclose(width(*at, threshold=0.5).log_occam, -np.log(5) / 2)


def test_an_indefinite_exact_hessian_falls_back_on_clipping():
    prior = Prior(np.eye(2, dtype=bool), 0)
    clipped = width(np.diag([-3.0, 4.0]), prior, np.array([2.0, 1.0]))
    assert_allclose(clipped.A, np.diag([2, 5]))
    assert_allclose(clipped.covariance, np.diag([0.5, 0.2]))
    assert_allclose(clipped.log_occam, np.log(2 / 10) / 2)
    assert_allclose(clipped.gamma, [0, 0.8])


@pytest.mark.parametrize(
    "units", [(1, 2, 3, 4), (1, 2, 0, 0), (1, -1, 1, 2), (1, 1, 2, -2), (0, 0, 0, 0)]
)
@pytest.mark.parametrize(
    ("count", "matrix"), [(log_distinct_copies, 1.0), (log_overlapping_copies, 1e-3)]
)
def test_distinct_arrangements_match_enumeration(units, count, matrix):
    network = Network(2, 4, 3)
    w = np.ones(network.n_weights)
    w[network.blocks.units] = np.array(units)[:, None]
    arrangements = {
        tuple(rearrange(network, w, order, signs))
        for order in itertools.permutations(range(4))
        for signs in itertools.product([1, -1], repeat=4)
    }
    log_count = count(network, w, matrix * np.eye(len(w)))
    assert np.exp(log_count) == pytest.approx(len(arrangements))


def test_a_weak_unit_counts_as_two_copies_less_their_overlap():
    network, w, std = Network(1, 1), np.array([0.4, 0, 0, 0]), 0.7
    overlap, _ = quad(
        lambda u: np.sqrt(norm.pdf(u, 0.4, std) * norm.pdf(u, -0.4, std)), -9, 9
    )
    log_count = log_overlapping_copies(network, w, std**2 * np.eye(4))
    assert np.exp(log_count) == pytest.approx(2 / (1 + overlap))


def test_at_a_minimum_the_halfway_gaussian_is_at_most_twice_as_wide_as_the_prior():
    data = load_dataset("ripley", n_train=20)
    settings = {"alpha": 1, "bias_precision": 1, "update_alpha": False}
    smallest = {}
    for rule in ("exact", "halfway"):
        recipe = Recipe.modern(evidence_curvature=rule)
        net = EvidenceMLPClassifier(16, recipe=recipe, **settings)
        A = net.fit(data.X_train, data.y_train).posterior_.A
        smallest[rule] = np.linalg.eigvalsh(A)[0]
    assert 0 < smallest["exact"] < 0.5 <= smallest["halfway"]


def test_saliency_is_twice_the_cost_of_deleting_an_output_weight():
    data = load_dataset("ripley")
    examples = Examples.from_table(data.X_train, data.y_train)
    network = Network(2, 3)
    w = np.random.default_rng(0).normal(size=network.n_weights)
    posterior, _ = score(network, w, examples, Recipe.paper(free_biases=False))
    for (v,), ours in zip(network.blocks.outgoing, saliency(posterior), strict=True):
        A, rest = posterior.A, np.arange(len(w)) != v
        move = np.full(len(w), -w[v])
        move[rest] = np.linalg.solve(A[np.ix_(rest, rest)], A[rest, v] * w[v])
        assert move @ A @ move == pytest.approx(ours)
