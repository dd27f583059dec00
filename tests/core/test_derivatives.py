import numpy as np
import pytest
from numpy.testing import assert_allclose

from evidence_tutorial.core import backprop
from evidence_tutorial.core.backprop import Pass
from evidence_tutorial.core.derivatives import (
    cross_entropy,
    gradient,
)
from evidence_tutorial.core.hessian import expand
from evidence_tutorial.core.network import Examples, Network


def differences(function, w, step=1e-5):
    """Central differences, with the weights along the first axis."""
    shifts = step * np.eye(len(w))
    return (function(w + shifts) - function(w - shifts)) / (2 * step)


def test_gradient_matches_finite_differences(problem):
    network, (w, *_), examples = problem
    expected = differences(lambda v: cross_entropy(network, v, examples), w)
    assert_allclose(gradient(network, w, examples), expected, atol=1e-7)
    assert_allclose(expand(network, w, examples).gradient, expected, atol=1e-7)


def test_hessian_matches_finite_differences(problem):
    network, (w, *_), examples = problem
    expected = differences(lambda v: gradient(network, v, examples), w)
    assert_allclose(expand(network, w, examples).hessian, expected, atol=1e-6)


def test_jacobian_matches_finite_differences(problem):
    network, (w, *_), examples = problem
    expected = differences(lambda v: network.forward(v, examples.inputs)[1], w)
    jacobian = Pass(network, w, examples.inputs).jacobian()
    assert_allclose(jacobian, expected.swapaxes(0, 1), atol=1e-7)


def test_gauss_newton_blocks_match_the_plain_sum(problem):
    network, (w, *_), examples = problem
    J = Pass(network, w, examples.inputs).jacobian().transpose(2, 0, 1)
    y = examples.likelihood.mean(network.forward(w, examples.inputs)[1]).T
    expected = sum(
        count * J_n.T @ (np.diag(y_n) - np.outer(y_n, y_n)) @ J_n
        for count, J_n, y_n in zip(examples.counts, J, y, strict=True)
    )
    assert_allclose(expand(network, w, examples).gauss_newton, expected, atol=1e-10)


def test_a_stack_gives_what_its_members_give(problem):
    network, stack, examples = problem
    together = expand(network, stack, examples)
    assert_allclose(gradient(network, stack, examples), together.gradient)
    for i, w in enumerate(stack):
        for a, b in zip(together, expand(network, w, examples), strict=True):
            assert_allclose(a[i], b, atol=1e-10)


@pytest.mark.parametrize("n_classes", [2, 3])
def test_batches_of_rows_add_up(n_classes, monkeypatch):
    rng = np.random.default_rng(0)
    network = Network.for_classes(2, 3, n_classes)
    examples = Examples.from_table(
        rng.normal(size=(700, 2)), np.arange(700) % n_classes
    )
    w = rng.normal(size=network.n_weights)
    whole = expand(network, w, examples)
    monkeypatch.setattr(backprop, "BATCH_ELEMENTS", 1)
    for a, b in zip(whole, expand(network, w, examples), strict=True):
        assert_allclose(a, b, atol=1e-9)


@pytest.mark.parametrize(
    ("labels", "w", "expected"),
    [([1, 0], [1e4, 0], 2e4), ([2, 0], [-1e4, 0, 0, 0, 1e4, 0], 4e4)],
)
def test_huge_logits_do_not_overflow(labels, w, expected):
    examples = Examples.from_table([[-1], [1]], labels)
    network = Network(1, 0, len(examples.targets))
    assert cross_entropy(network, np.array(w), examples) == expected
