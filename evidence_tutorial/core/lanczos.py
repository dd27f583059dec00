"""Estimates of ln |A| and γ that never form a W by W matrix.

Measure each weight in prior standard deviations, and call the Gauss-Newton matrix in
those units B. Then ln |A| = Σ_k W_k ln α_k + tr ln(I + B), and γ_k is group k's share
of tr B(I + B)⁻¹. A trace is the mean of zᵀf(B)z over vectors z of random signs, and
Lanczos's method finds f(B)z from a few products with B.
"""

from collections.abc import Callable
from typing import NamedTuple, TypeAlias

import numpy as np
from scipy.stats import sem

from . import Array
from .backprop import Pass
from .network import Examples, Network
from .priors import Prior

Product: TypeAlias = Callable[[Array], Array]


class Estimate(NamedTuple):
    """ln |A| and γ, (K,), with standard errors.

    The errors measure the scatter between probes, not the bias of too few steps.
    """

    log_det: float
    log_det_se: float
    gamma: Array
    gamma_se: Array


def gauss_newton_product(network: Network, w: Array, examples: Examples) -> Product:
    """Return v ↦ Σ_rows JᵀMJ v, for v of shape (..., W), at a gradient's cost."""
    forward = Pass(network, w, examples.inputs)
    M = examples.curvature(forward.outputs)

    def product(v: Array) -> Array:
        signal = np.einsum("jkn,...kn->...jn", M, forward.change_along(v))
        return forward.back_propagate(signal)

    return product


def tridiagonalise(product: Product, start: Array, n_steps: int) -> tuple[Array, Array]:
    """Run Lanczos's method on the symmetric matrix B by which `product` multiplies.

    Return Q, (m, W), whose m ≤ `n_steps` orthonormal rows span z, Bz, B²z and so on
    from the `start` z, (W,); and the tridiagonal matrix QBQᵀ, (m, m).
    """
    Q, BQ, r = np.empty((0, len(start))), [], start
    for _ in range(n_steps):
        Q = np.vstack([Q, r / np.linalg.norm(r)])
        BQ.append(r := product(Q[-1]))
        for _ in range(2):  # in exact arithmetic, once would do
            r = r - Q @ r @ Q
        if np.linalg.norm(r) <= 1e-12 * np.linalg.norm(BQ[0]):  # nothing new is reached
            break
    return Q, Q @ np.transpose(BQ)


def lanczos_estimate(
    network: Network,
    w: Array,
    examples: Examples,
    prior: Prior,
    alpha: Array,
    rng: np.random.Generator,
    *,
    n_steps: int = 40,
    n_probes: int = 16,
) -> Estimate:
    """Estimate ln |A| of Eq. 5 and γ of Eq. 8, with Gauss-Newton curvature.

    Parameters
    ----------
    network : Network
    w : ndarray of shape (W,)
    examples : Examples
    prior : Prior
        Free biases are left out of A.
    alpha : ndarray of shape (K,)
    rng : numpy.random.Generator
    n_steps : int
        Products for each probe. Too few make ln |A| and the total γ too large.
    n_probes : int
        Random vectors. The standard errors fall as one over its square root.

    Returns
    -------
    Estimate
    """
    if n_steps < 1 or n_probes < 2:
        raise ValueError("n_steps must be at least 1, and n_probes at least 2.")
    counted, precisions = prior.counted, prior.precisions(alpha)
    if not np.all(precisions[counted] > 0):
        raise ValueError(f"Every alpha must be positive, not {alpha}.")
    width = np.where(counted, precisions, np.inf) ** -0.5
    product = gauss_newton_product(network, w, examples)
    log_dets, gammas = [], []
    for z in rng.choice([-1.0, 1.0], size=(n_probes, len(w))) * counted:
        Q, T = tridiagonalise(lambda v: width * product(width * v), z, n_steps)
        # f(B)z ≈ Qᵀf(T)Qz, and T is small enough to diagonalise.
        values, vectors = np.linalg.eigh(T)
        values, directions = np.maximum(values, 0), vectors.T @ Q
        along = directions @ z
        log_dets += [along**2 @ np.log1p(values) + np.log(precisions[counted]).sum()]
        gammas += [prior.groups @ (z * (along * values / (1 + values) @ directions))]
    return Estimate(
        np.mean(log_dets), sem(log_dets), np.mean(gammas, axis=0), sem(gammas)
    )
