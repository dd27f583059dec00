"""Ways to make a Gaussian out of a Hessian that may have negative eigenvalues.

A leaves out the rows and columns of free biases, so it is V by V, where V counts the
weights that have a prior. `Recipe` describes each rule.
"""

from typing import NamedTuple

import numpy as np
from scipy.linalg import lapack

from . import Array, equations
from .hessian import Expansion
from .priors import Prior


class Width(NamedTuple):
    """A Gaussian's A, (V, V), and covariance, (W, W), with Eq. 5 and γ, (K,)."""

    A: Array
    covariance: Array
    log_occam: float
    gamma: Array


def data_curvature(rule: str, local: Expansion, prior: Prior) -> Array:
    """Return what stands for ∇∇G under a rule, of shape (V, V)."""
    matrix = local.gauss_newton if rule == "gauss-newton" else local.hessian
    if rule == "halfway":
        matrix = (matrix + local.gauss_newton) / 2
    matrix = prior.counted_block(matrix)
    return clip_eigenvalues(matrix) if rule == "clipped" else matrix


def clip_eigenvalues(matrix: Array) -> Array:
    """Set the negative eigenvalues of a symmetric matrix, (V, V), to zero."""
    values, vectors = np.linalg.eigh(matrix)
    return (vectors * np.maximum(values, 0)) @ vectors.T


def width(
    curvature: Array, prior: Prior, alpha: Array, threshold: float | None = None
) -> Width:
    """Apply Eqs. 5, 7 and 8 to a `data_curvature`, for precisions of shape (K,).

    With a `threshold`, only the directions whose eigenvalue is above it count.
    Otherwise the curvature is clipped, if A would not be positive definite.
    """
    decay = prior.counted_alpha(alpha), prior.counted_groups
    A = equations.cost_hessian(curvature, *decay)
    factor, is_indefinite = lapack.dpotrf(A, lower=True)
    if threshold is not None:
        values, vectors = np.linalg.eigh(A)
        values, vectors = values[values > threshold], vectors[:, values > threshold]
        A, root = (vectors * values) @ vectors.T, (vectors / np.sqrt(values)).T
        log_det = np.log(values).sum()
    elif is_indefinite:
        # Invert in units of the prior's width, where rounding cannot swamp a tiny α.
        curvature, unit = clip_eigenvalues(curvature), np.dot(*decay) ** -0.5
        values, vectors = np.linalg.eigh(curvature * np.outer(unit, unit))
        A, values = equations.cost_hessian(curvature, *decay), 1 + values.clip(0)
        root = unit * (vectors / np.sqrt(values)).T
        log_det = np.log(values / unit**2).sum()
    else:
        root, _ = lapack.dtrtri(factor, lower=True)
        log_det = 2 * np.log(factor.diagonal()).sum()
    covariance = root.T @ root
    gamma = equations.well_determined(covariance, *decay)[: len(alpha)]
    gamma[np.abs(gamma) < 1e-9] = 0  # rounding error: the data say nothing of the group
    log_occam = equations.log_occam_from_determinant(log_det, *decay)
    return Width(A, prior.padded(covariance), float(log_occam), gamma)
