import tracemalloc

import numpy as np
import pytest

from evidence_tutorial.core.hessian import expand
from evidence_tutorial.core.lanczos import (
    gauss_newton_product,
    lanczos_estimate,
    tridiagonalise,
)
from evidence_tutorial.core.network import Examples, Network
from evidence_tutorial.core.priors import Prior


def problem(n_inputs, n_hidden, n_classes, n_rows=60):
    rng = np.random.default_rng(0)
    network = Network.for_classes(n_inputs, n_hidden, n_classes)
    examples = Examples.from_table(
        rng.normal(size=(n_rows, n_inputs)),
        np.arange(n_rows) % n_classes,
        rng.integers(1, 3, size=n_rows),
    )
    return network, network.initial_weights(rng, 1)[0], examples


def dense(network, w, examples, prior, alpha):
    keep, precisions = prior.counted, prior.precisions(alpha)
    A = expand(network, w, examples).gauss_newton + np.diag(precisions)
    A = A[np.ix_(keep, keep)]
    determined = 1 - precisions[keep] * np.linalg.inv(A).diagonal()
    return np.linalg.slogdet(A)[1], prior.groups[:, keep] @ determined


@pytest.mark.parametrize("n_hidden", [0, 1, 4])
@pytest.mark.parametrize("n_classes", [2, 4])
def test_product_equals_multiplying_by_the_matrix(n_hidden, n_classes):
    network, w, examples = problem(3, n_hidden, n_classes)
    v = np.random.default_rng(1).normal(size=(5, len(w)))
    expected = v @ expand(network, w, examples).gauss_newton
    product = gauss_newton_product(network, w, examples)
    np.testing.assert_allclose(product(v), expected, atol=1e-10)
    np.testing.assert_allclose(product(v[0]), expected[0], atol=1e-10)


def test_a_full_run_keeps_every_eigenvalue():
    values = np.geomspace(1e-3, 1e4, 30)
    Q, T = tridiagonalise(lambda v: values * v, np.ones(30), 30)
    np.testing.assert_allclose(Q @ Q.T, np.eye(30), atol=1e-12)
    np.testing.assert_allclose((Q * values) @ Q.T, T, atol=1e-9)
    np.testing.assert_allclose(np.linalg.eigvalsh(T), values, rtol=1e-6)


@pytest.mark.parametrize("values", [[0.0] * 6, [3.0, 3, 3, 0, 0, 0]])
def test_running_out_of_directions_is_harmless(values):
    Q, T = tridiagonalise(lambda v: np.array(values) * v, np.ones(6), 5)
    assert np.count_nonzero(Q.any(axis=1)) == len(set(values))
    assert np.linalg.eigvalsh(T).max() == pytest.approx(max(values))


@pytest.mark.parametrize(
    ("shape", "kind", "bias_precision", "n_probes"),
    [
        ((4, 0, 2), "ard", 0.1, 2000),
        ((3, 4, 3), "ard", 0.0, 1000),
        ((10, 20, 4), "layer", 0.1, 64),
        ((35, 54, 2), "layer", 0.1, 32),  # 1,999 weights
    ],
)
def test_estimates_agree_with_dense_values(shape, kind, bias_precision, n_probes):
    network, w, examples = problem(*shape)
    prior = Prior.named(kind, network, bias_precision)
    alpha = np.geomspace(0.3, 3, len(prior.groups))
    log_det, gamma = dense(network, w, examples, prior, alpha)
    rng = np.random.default_rng(2)
    found = lanczos_estimate(network, w, examples, prior, alpha, rng, n_probes=n_probes)
    gained = log_det - np.log(prior.precisions(alpha)[prior.counted]).sum()
    assert abs(found.log_det - log_det) < 4 * found.log_det_se < 0.15 * gained
    assert np.all(np.abs(found.gamma - gamma) < 4 * found.gamma_se)
    assert found.gamma.sum() == pytest.approx(gamma.sum(), rel=0.1)


def test_the_standard_error_matches_the_scatter_between_seeds():
    network, w, examples = problem(3, 4, 2)
    setting = network, w, examples, Prior.named("single", network, 0.1), np.ones(1)
    runs = [
        lanczos_estimate(*setting, rng) for rng in np.random.default_rng(0).spawn(60)
    ]
    scatter = np.std([run.log_det for run in runs])
    assert np.mean([run.log_det_se for run in runs]) == pytest.approx(scatter, rel=0.3)


def test_too_few_steps_overestimate():
    network, w, examples = problem(5, 8, 2)
    setting = network, w, examples, Prior.named("single", network, 0.1), np.ones(1) / 10
    runs = [
        lanczos_estimate(*setting, np.random.default_rng(0), n_steps=n_steps)
        for n_steps in (2, 5, 50)
    ]
    assert runs[0].log_det > runs[1].log_det > runs[2].log_det
    assert runs[0].gamma > runs[1].gamma > runs[2].gamma


def test_the_matrix_is_never_formed():
    network, w, examples = problem(100, 100, 2)
    setting = network, w, examples, Prior.named("single", network, 0.1), np.ones(1)
    tracemalloc.start()
    lanczos_estimate(*setting, np.random.default_rng(0), n_steps=10, n_probes=4)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 0.05 * 8 * len(w) ** 2


@pytest.mark.parametrize(
    ("alpha", "options", "message"),
    [
        (1, {"n_steps": 0}, "n_steps"),
        (1, {"n_probes": 1}, "n_probes"),
        (0, {}, "alpha"),
    ],
)
def test_bad_settings_are_named(alpha, options, message):
    network, w, examples = problem(2, 2, 2)
    prior, rng = Prior.named("single", network, 0.1), np.random.default_rng(0)
    with pytest.raises(ValueError, match=message):
        lanczos_estimate(network, w, examples, prior, np.full(1, alpha), rng, **options)
