"""The second derivatives of G: the Gauss-Newton matrix and the exact Hessian.

With J the Jacobian of a row's outputs a, and M = ∂²G/∂a² for that row,

    ∇∇G = Σ_rows JᵀMJ + Σ_rows Σ_k (∂G/∂a_k) ∇∇a_k.

The first sum is the Gauss-Newton matrix, which has no negative eigenvalues. The
likelihood supplies M and ∂G/∂a, which is y - t; the network supplies J and ∇∇a.
"""

from typing import NamedTuple

import numpy as np

from . import Array
from .backprop import Pass, batches
from .network import Examples, Network


class Expansion(NamedTuple):
    """G to second order about some weights.

    Attributes
    ----------
    error : ndarray of shape (...)
    gradient : ndarray of shape (..., W)
    gauss_newton, hessian : ndarray of shape (..., W, W)
    """

    error: Array
    gradient: Array
    gauss_newton: Array
    hessian: Array


def expand(network: Network, w: Array, examples: Examples) -> Expansion:
    """Return G with its gradient, Gauss-Newton matrix and exact Hessian.

    Parameters
    ----------
    network : Network
    w : ndarray of shape (..., W)
    examples : Examples

    Returns
    -------
    Expansion
    """
    first, *others = batches(len(examples.counts), w.size, least=256)
    total = _expand_batch(network, w, examples.take(first) if others else examples)
    for batch in map(examples.take, others):
        total = Expansion(*map(np.add, total, _expand_batch(network, w, batch)))
    return total


def _expand_batch(network: Network, w: Array, examples: Examples) -> Expansion:
    forward = Pass(network, w, examples.inputs)
    residual = examples.residual(forward.outputs)
    gauss_newton = forward.gauss_newton(examples.curvature(forward.outputs))
    return Expansion(
        examples.error(forward.outputs),
        forward.back_propagate(residual),
        gauss_newton,
        forward.add_second_order(gauss_newton, residual),
    )
