"""Predictions that allow for uncertainty in the weights.

Near the most probable weights the logits are nearly linear in w, so a Gaussian over the
weights gives a Gaussian over each row's logits. Everything here follows from that.
"""

from collections.abc import Iterator

import numpy as np
from scipy.special import expit, ndtri, softmax

from . import Array
from .backprop import Pass, batches
from .laplace import Posterior
from .network import as_inputs


def class_probabilities(logits: Array) -> Array:
    """Turn logits, (..., O, N), into a table of probabilities, (..., N, C)."""
    if logits.shape[-2] == 1:
        return expit(logits.mT * [-1, 1])
    return softmax(logits.mT, axis=-1)


def kappa(variance: Array) -> Array:
    """Return MacKay's factor (1 + π s²/8)^(-1/2), which shrinks a logit towards 0."""
    return 1 / np.sqrt(1 + np.pi * np.maximum(variance, 0) / 8)


def logit_moments(posterior: Posterior, X: Array) -> tuple[Array, Array]:
    """Return the mean, (N, O), and covariance, (N, O, O), of the logits at X."""
    means, covariances = [], []
    for logits, J in _linearise(posterior, X):
        spread = (J.reshape(-1, J.shape[-1]) @ posterior.covariance).reshape(J.shape)
        means.append(logits)
        covariances.append(spread @ J.mT)
    return np.concatenate(means), np.concatenate(covariances)


def moderate(mean: Array, covariance: Array) -> Array:
    """Average the class probabilities over Gaussian logits, approximately.

    For one output this is MacKay's σ(κa). The softmax is 1 / Σ_j exp(a_j - a_k), so we
    shrink each *difference* of logits by its own κ, and normalise. That ignores a shift
    common to all logits, and is MacKay's formula when there are two.

    Parameters
    ----------
    mean : ndarray of shape (N, O)
    covariance : ndarray of shape (N, O, O)

    Returns
    -------
    ndarray of shape (N, C)
    """
    if mean.shape[1] == 1:
        return class_probabilities((kappa(covariance[:, 0]) * mean).T)
    variance = np.diagonal(covariance, axis1=1, axis2=2)
    gap = mean[:, None, :] - mean[:, :, None]
    gap_variance = variance[:, None, :] + variance[:, :, None] - 2 * covariance
    with np.errstate(over="ignore"):  # 1 / ∞ is the right answer
        shares = 1 / np.exp(kappa(gap_variance) * gap).sum(axis=-1)
    return shares / shares.sum(axis=-1, keepdims=True)


def logistic_interval(mean: Array, covariance: Array, level: float) -> Array:
    """Return central intervals for two classes' probabilities, of shape (2, N, 2).

    The logistic function is monotonic, so it maps the logit's quantiles to the
    probability's. `mean` and `covariance` are as for `moderate`, with one output.
    """
    reach = ndtri(0.5 + level / 2) * np.sqrt(np.maximum(covariance[:, 0, 0], 0))
    ends = np.stack([mean[:, 0] - reach, mean[:, 0] + reach])
    return np.sort(class_probabilities(ends[:, None, :]), axis=0)


def sample_probabilities(
    posterior: Posterior, X: Array, n_draws: int, rng: np.random.Generator
) -> Array:
    """Draw class probabilities, (n_draws, N, C), at X, (N, D)."""
    return class_probabilities(sample_outputs(posterior, X, n_draws, rng))


def sample_outputs(
    posterior: Posterior, X: Array, n_draws: int, rng: np.random.Generator
) -> Array:
    """Draw outputs, (n_draws, O, N), each from one linearised network, at X, (N, D)."""
    values, vectors = np.linalg.eigh(posterior.covariance)
    root = (vectors * np.sqrt(np.maximum(values, 0))) @ vectors.T
    offsets = root @ rng.standard_normal((n_draws, len(root))).T
    draws = [(a[..., None] + J @ offsets).T for a, J in _linearise(posterior, X)]
    return np.concatenate(draws, axis=2)


def _linearise(posterior: Posterior, X: Array) -> Iterator[tuple[Array, Array]]:
    """Yield the logits, (n, O), and their Jacobian, (n, O, W), a batch at a time."""
    network, w = posterior.network, posterior.weights
    for rows in batches(len(X), network.n_outputs * network.n_weights):
        forward = Pass(network, w, as_inputs(X[rows]))
        jacobian = forward.jacobian().transpose(2, 0, 1)
        yield forward.outputs.T, np.ascontiguousarray(jacobian)
