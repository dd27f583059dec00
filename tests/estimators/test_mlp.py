import math

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.special import log_softmax

from evidence_tutorial import EvidenceMLPClassifier, load_dataset
from evidence_tutorial.datasets import is_available


def fitted(name, n_hidden, **settings):
    data = load_dataset(name)
    net = EvidenceMLPClassifier(n_hidden, **settings)
    return net.fit(data.X_train, data.y_train), data


def log_probabilities(net, w, X):
    """The forward pass, written apart from the package's. `w` lists coefs_ first."""
    shapes = [array.shape for array in net.coefs_ + net.intercepts_]
    pieces = np.split(w, np.cumsum([math.prod(shape) for shape in shapes])[:-1])
    arrays = [piece.reshape(shape) for piece, shape in zip(pieces, shapes, strict=True)]
    n_layers = len(net.coefs_)
    a = X @ arrays[0] + arrays[n_layers]
    if n_layers == 2:
        a = np.tanh(a) @ arrays[1] + arrays[3]
    return log_softmax(np.hstack([0 * a, a]) if a.shape[1] == 1 else a, axis=1)


def log_evidence_by_hand(net, X, y):
    """Eqs. 3-6, less the symmetry, from public attributes and finite differences."""
    w = np.concatenate([array.ravel() for array in net.coefs_ + net.intercepts_])
    group = [np.zeros(coefs.shape, int) for coefs in net.coefs_]
    if net.prior == "ard":
        group[0] += np.arange(X.shape[1])[:, None]
    if len(group) == 2:
        group[1] += len(net.alpha_) - 1
    group = np.concatenate([g.ravel() for g in group])
    precision = np.full(len(w), net.bias_precision)
    precision[: len(group)] = net.alpha_[group]
    n = len(group) if net.recipe == "paper" else len(w)
    precision, steps = precision[:n], 1e-4 * np.eye(len(w))[:n]

    def G(v):
        return -log_probabilities(net, v, X)[np.arange(len(y)), y].sum()

    hessian = np.zeros((n, n))
    for i, j in zip(*np.triu_indices(n), strict=True):
        a, b = steps[i], steps[j]
        change = G(w + a + b) - G(w + a - b) - G(w - a + b) + G(w - a - b)
        hessian[i, j] = hessian[j, i] = change / 4e-8

    if net.recipe == "paper":
        values, vectors = np.linalg.eigh(hessian)
        hessian = for_gamma = vectors * values.clip(0) @ vectors.T
    else:  # the Gauss-Newton matrix is the Fisher information
        scores = [
            (log_probabilities(net, w + s, X) - log_probabilities(net, w - s, X)) / 2e-4
            for s in steps
        ]
        p = np.exp(log_probabilities(net, w, X))
        hessian = for_gamma = np.einsum("inc,jnc,nc->ij", scores, scores, p)
    shares = 1 - precision * np.linalg.inv(for_gamma + np.diag(precision)).diagonal()
    gamma = np.bincount(group, shares[: len(group)]).clip(1e-12)
    eq6 = np.minimum(0.5 * np.log(4 * np.pi / gamma) - np.log(np.log(1e3)), 0).sum()
    eq5 = np.log(precision).sum() - np.linalg.slogdet(hessian + np.diag(precision))[1]
    return -G(w) - 0.5 * precision @ w[:n] ** 2 + 0.5 * eq5 + eq6


@pytest.mark.parametrize("recipe", ["paper", "modern"])
@pytest.mark.parametrize(
    ("name", "n_hidden", "prior"),
    [
        ("ripley", 3, "single"),
        ("ripley", 3, "layer"),
        ("diabetes", 0, "ard"),
        ("neal", 3, "ard"),
    ],
)
def test_the_evidence_can_be_recomputed_by_hand(name, n_hidden, prior, recipe):
    net, data = fitted(name, n_hidden, prior=prior, recipe=recipe)
    by_hand = log_evidence_by_hand(
        net, net.scaler_.transform(data.X_train), data.y_train
    )
    copies = np.log(math.factorial(n_hidden) * 2**n_hidden)
    assert net.log_evidence_ - net.evidence_.symmetry == pytest.approx(
        by_hand, abs=0.02
    )
    assert 0 <= net.evidence_.symmetry <= copies + 1e-12
    if recipe == "paper":
        assert net.evidence_.symmetry == pytest.approx(copies)
    assert np.all((net.gamma_ >= 0) & (net.gamma_ <= net.posterior_.groups.sum(axis=1)))


@pytest.mark.parametrize(
    ("name", "n_hidden", "limit"),
    [
        ("ripley", 3, 10.5),
        ("diabetes", 0, 21.5),
        ("ionosphere", 2, 11.5),
        ("tremor", 3, 18),
        ("neal-original", 4, 16.5),
        ("vowel", 10, 58),
    ],
)
def test_default_test_error_is_sane(name, n_hidden, limit):
    if not is_available(name):
        pytest.skip(f"{name} is left out: run python -m evidence_tutorial fetch")
    net, data = fitted(name, n_hidden, n_restarts=5)
    assert 100 * (1 - net.score(data.X_test, data.y_test)) <= limit


def test_fit_keeps_the_restart_with_the_highest_evidence():
    net, data = fitted("xor", 2, n_restarts=8)
    restarts = net.fit_restarts(data.X_train, data.y_train)
    evidences = [restart.log_evidence_ for restart in restarts]
    assert np.ptp(evidences) > 1
    assert net.log_evidence_ == max(evidences)


def test_the_seed_decides_the_result():
    first, again, other = (fitted("xor", 4, random_state=s)[0] for s in (1, 1, 2))
    assert_array_equal(first.coefs_[0], again.coefs_[0])
    assert not np.allclose(first.coefs_[0], other.coefs_[0])


@pytest.mark.parametrize("name", ["ripley", "neal"])
def test_draws_agree_with_moderated_outputs_and_intervals(name):
    net, data = fitted(name, 3)
    X = data.X_test[:60]
    draws = net.sample_proba(X, 3000, random_state=1)
    lower, upper = net.predict_interval(X, level=0.8)
    assert np.abs(draws.mean(axis=0) - net.predict_proba(X)).mean() < 0.01
    assert_allclose(((lower <= draws) & (draws <= upper)).mean(axis=0), 0.8, atol=0.05)


def test_plain_outputs_follow_from_coefs_and_intercepts():
    net, data = fitted("neal", 3)
    w = np.concatenate([array.ravel() for array in net.coefs_ + net.intercepts_])
    expected = np.exp(log_probabilities(net, w, net.scaler_.transform(data.X_test)))
    assert_allclose(net.predict_proba(data.X_test, moderated=False), expected)


def test_ard_ranks_noise_inputs_last():
    net, data = fitted("neal", 4, prior="ard", n_restarts=3)
    assert net.relevance_[:2].min() > 3 * net.relevance_[2:].max()
    net.set_params(prior="single").fit(data.X_train, data.y_train)
    assert not hasattr(net, "relevance_")


@pytest.mark.parametrize(
    "setting",
    [
        {"prior": "laplace"},
        {"recipe": "old"},
        {"alpha": [1, 2, 3]},
        {"alpha": 0},
        {"bias_precision": 0},
        {"bias_precision": None},
        {"n_restarts": 0},
    ],
)
def test_a_bad_setting_is_named(setting):
    with pytest.raises(ValueError, match=next(iter(setting))):
        fitted("xor", 2, **setting)
