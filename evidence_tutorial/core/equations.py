"""Eqs. 3-9 of Penny and Roberts (1999), one function each.

These are the lines that a fit runs. Each takes one network or a stack:

- ``w``, (..., W): the weights;
- ``alpha`` and ``gamma``, (..., K): each group's precision and well-determined weights;
- ``groups``, (K, W): boolean masks, the diagonals of the paper's I_k;
- ``A``, (..., W, W): the Hessian of the cost.

A proper prior on the biases is one more group, whose α is never re-estimated.
"""

import numpy as np
from scipy.linalg import lapack
from scipy.special import gammaln, xlogy

from . import Array


def log_evidence(cost: Array, occam_weights: Array, occam_alpha: Array) -> Array:
    """Eq. 3: the log evidence, (...), from Eq. 4, Eq. 5 and Eq. 6."""
    return -cost + occam_weights + occam_alpha


def weight_error(w: Array, groups: Array) -> Array:
    """E^k, (..., K): *half* the sum of squares, as Eqs. 5, 7 and 9 require."""
    return 0.5 * w**2 @ groups.T


def cost(data_error: Array, w: Array, alpha: Array, groups: Array) -> Array:
    """Eq. 4: C = G + Σ_k α_k E^k, of shape (...), where G is `data_error`."""
    return data_error + (alpha * weight_error(w, groups)).sum(axis=-1)


def log_symmetry(n_hidden: int) -> float:
    """The middle terms of Eq. 5: ln N_h! + N_h ln 2 counts the copies of a minimum."""
    return float(gammaln(n_hidden + 1) + n_hidden * np.log(2))


def log_occam_weights(
    A: Array, alpha: Array, groups: Array, n_hidden: int = 0
) -> Array:
    """Eq. 5: the log Occam factor for the weights, of shape (...).

    With ``n_hidden=0`` there is no symmetry term. The result is NaN where A is not
    positive definite, for then there is no Gaussian to integrate.
    """
    log_det = np.empty(np.shape(A)[:-2])
    for i in np.ndindex(log_det.shape):
        # Unlike eigenvalues, a Cholesky factor stays accurate when the α differ hugely.
        factor, failed = lapack.dpotrf(np.asarray(A)[i], lower=True)
        log_det[i] = np.nan if failed else 2 * np.log(factor.diagonal()).sum()
    return log_occam_from_determinant(log_det, alpha, groups) + log_symmetry(n_hidden)


def log_occam_from_determinant(
    log_det: Array | float, alpha: Array, groups: Array
) -> Array:
    """Eq. 5 without its symmetry term, (...), for a given ln |A|, (...)."""
    return -0.5 * log_det + 0.5 * xlogy(groups.sum(axis=1), alpha).sum(axis=-1)


def log_occam_alpha(gamma: Array, omega: float = 1e3) -> Array:
    """Eq. 6: the log Occam factor for the hyperparameters, of shape (...).

    Each group's factor is the posterior width of ln α_k, √(4π/γ_k), over its prior
    width, ln Ω. A posterior is no wider than its prior, so the ratio is capped at 1.
    """
    smallest_gamma = 4 * np.pi / np.log(omega) ** 2
    return 0.5 * np.log(smallest_gamma / np.maximum(gamma, smallest_gamma)).sum(axis=-1)


def cost_hessian(data_hessian: Array, alpha: Array, groups: Array) -> Array:
    """Eq. 7: A = ∇∇G + Σ_k α_k I_k, of shape (..., W, W)."""
    A = np.array(data_hessian, dtype=float)
    np.einsum("...ii->...i", A)[:] += alpha @ groups  # a view of the diagonal
    return A


def well_determined(covariance: Array, alpha: Array, groups: Array) -> Array:
    """Eq. 8: γ_k = W_k - α_k Σ_j (A⁻¹)_jj, (..., K), where A⁻¹ is `covariance`."""
    variances = np.diagonal(covariance, axis1=-2, axis2=-1)
    return groups.sum(axis=1) - alpha * (variances @ groups.T)


def reestimate_alpha(gamma: Array, w: Array, groups: Array) -> Array:
    """Eq. 9: the new α_k = γ_k / 2E^k, of shape (..., K)."""
    return gamma / (2 * weight_error(w, groups))


def reestimate_beta(spare_rows: Array, squared_error: Array) -> Array:
    """Eq. 9 for the noise of a regression: the new β = (N - γ) / Σ (y - t)², (O,)."""
    return spare_rows / squared_error
