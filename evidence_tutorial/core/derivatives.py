"""The error G and its gradient. For a classifier, G is the cross-entropy."""

from . import Array
from .backprop import Pass
from .network import Examples, Network


def cross_entropy(network: Network, w: Array, examples: Examples) -> Array:
    """Return G = -ln p(D | w), the first term of Eq. 4.

    Parameters
    ----------
    network : Network
    w : ndarray of shape (..., W)
    examples : Examples

    Returns
    -------
    ndarray of shape (...)
    """
    return examples.error(network.forward(w, examples.inputs)[1])


def gradient(network: Network, w: Array, examples: Examples) -> Array:
    """Return ∇G, of shape (..., W). Arguments are as for `cross_entropy`."""
    forward = Pass(network, w, examples.inputs)
    return forward.back_propagate(examples.residual(forward.outputs))
