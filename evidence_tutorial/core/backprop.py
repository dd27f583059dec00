"""The derivatives of a network's outputs a with respect to its weights.

J is the Jacobian of one row's outputs. Nothing here knows what the outputs mean.
"""

import numpy as np

from . import Array
from .network import Network

# Work goes in batches, so that no intermediate array is much larger than this.
BATCH_ELEMENTS = 250_000


class Pass:
    """A forward pass of weights, (..., W), over inputs, (D + 1, N).

    With no hidden units, the arrays that describe them are simply empty.

    Attributes
    ----------
    features : ndarray of shape (..., F + 1, N)
    outputs : ndarray of shape (..., O, N)
    """

    def __init__(self, network: Network, w: Array, inputs: Array) -> None:
        self.network, self.inputs = network, inputs
        self.features, self.outputs = network.forward(w, inputs)
        self.outgoing = network.split(w)[1][..., : network.n_hidden]
        self.z = self.features[..., : network.n_hidden, :]
        self.slope = 1 - self.z**2

    def change_along(self, v: Array) -> Array:
        """Return Jv, (..., O, N): how the outputs change as w moves along v."""
        hidden, output = self.network.split(v)
        z_change = self.slope * (hidden @ self.inputs)
        return output @ self.features + self.outgoing @ z_change

    def back_propagate(self, signal: Array) -> Array:
        """Return Σ_rows Jᵀs, (..., W), for a signal s of shape (..., O, N)."""
        to_hidden = (send_back(self.outgoing, signal) * self.slope) @ self.inputs.T
        return self.network.join(to_hidden, signal @ self.features.mT)

    def jacobian(self, scale: Array | float = 1.0) -> Array:
        """Return every row's J, (..., O, W, N), times its `scale`, (..., 1, N)."""
        *stack, n_outputs, n_rows = self.outputs.shape
        J = np.zeros((*stack, n_outputs, self.network.n_weights, n_rows))
        cut, width = self.network.n_hidden_weights, self.features.shape[-2]
        gain = self.outgoing[..., None] * (scale * self.slope)[..., None, :, :]
        by_unit = J[..., :cut, :].reshape(*gain.shape[:-1], *self.inputs.shape)
        np.multiply(gain[..., None, :], self.inputs, out=by_unit)
        for k, first in enumerate(range(cut, self.network.n_weights, width)):
            J[..., k, first : first + width, :] = scale * self.features
        return J

    def gauss_newton(self, M: Array) -> Array:
        """Return Σ_rows JᵀMJ, (..., W, W), for M ≥ 0 of shape (..., O, O, N)."""
        if self.network.n_outputs == 1:
            J = self.jacobian(np.sqrt(M[..., 0, :, :]))[..., 0, :, :]
            return J @ J.mT
        # Not forming J saves a factor of about O.
        output = _block(M, self.features, self.features)
        if not self.network.n_hidden:
            return output
        layer, slope = self.outgoing[..., None, :, :], self.slope[..., None, :, :]
        # M as seen from the hidden units: on one side, (..., O, H, N), then on both
        one_side = send_back(layer, M) * slope
        both_sides = send_back(layer, one_side.swapaxes(-2, -3)) * slope
        cross = _block(one_side, self.features, self.inputs)
        hidden = _block(both_sides, self.inputs, self.inputs)
        return np.block([[hidden, cross.mT], [cross, output]])

    def add_second_order(self, matrix: Array, signal: Array) -> Array:
        """Return `matrix`, (..., W, W), plus Σ_rows Σ_k s_k ∇∇a_k."""
        if not self.network.n_hidden:
            return matrix
        total, x, network = matrix.copy(), self.inputs, self.network
        # ∇∇a couples a hidden unit's incoming weights only to each other, and to the
        # weights that leave the same unit.
        bend = -2 * self.z * self.slope * send_back(self.outgoing, signal)
        within = (bend[..., None, :] * x) @ x.T
        across = (self.slope[..., None, :] * signal[..., None, :, :]) @ x.T
        for j in range(network.n_hidden):
            into = slice(j * len(x), (j + 1) * len(x))
            out = slice(network.n_hidden_weights + j, None, network.n_hidden + 1)
            total[..., into, into] += within[..., j, :, :]
            total[..., out, into] += across[..., j, :, :]
            total[..., into, out] = total[..., out, into].mT
        return total


def batches(length: int, width: int, least: int = 16) -> list[slice]:
    """Cut `length` items, which need `width` numbers each, into batches."""
    size = max(least, BATCH_ELEMENTS // width)
    return [slice(start, start + size) for start in range(0, length, size)]


def send_back(outgoing: Array, signal: Array) -> Array:
    """Carry a signal, (..., O, N), back along weights, (..., O, H), to (..., H, N)."""
    # With one output the product has one term, and broadcasting is faster.
    return outgoing.mT * signal if signal.shape[-2] == 1 else outgoing.mT @ signal


def _block(M: Array, u: Array, v: Array) -> Array:
    """Return the matrix with (a, i), (b, j) entry Σ_n M[a, b, n] u[i, n] v[j, n]."""
    *stack, n_a, n_b, n_rows = M.shape
    n_i, n_j = u.shape[-2], v.shape[-2]
    if n_i > n_a * n_b:  # with many inputs, all the products u v would fill memory
        Mu = M[..., None, :] * u[..., None, None, :, :]
        sums = Mu.reshape(*stack, -1, n_rows) @ v.mT
    else:
        uv = u[..., :, None, :] * v[..., None, :, :]
        uv = uv.reshape(*uv.shape[:-3], -1, n_rows)
        sums = M.reshape(*stack, -1, n_rows) @ uv.mT
    by_unit = sums.reshape(*stack, n_a, n_b, n_i, n_j).swapaxes(-2, -3)
    return by_unit.reshape(*stack, n_a * n_i, n_b * n_j)
