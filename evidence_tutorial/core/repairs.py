"""Two repairs of our own to a classifier's Gaussian: a stretch, and a widening.

When the classes barely overlap, the posterior is skewed: weights a little too small are
ruled out, but much larger ones are not. A Gaussian at the peak puts half of its mass on
the wrong side, so its moderated outputs are timid.

The exact posterior, proportional to exp(-C), obeys E[∇C] = 0. We stretch the output
layer by the factor that makes the Gaussian obey it too, along that one direction.
"""

from dataclasses import replace

import numpy as np
from scipy.optimize import brentq

from . import Array
from .hessian import expand
from .laplace import Posterior
from .network import Examples, Network
from .prediction import logit_moments, moderate

MAX_STRETCH = 4.0
MAX_SHORTCUTS = 1000  # weights: with more, the posterior is left as it is


def find_stretch(posterior: Posterior, examples: Examples) -> float:
    """Return the factor s at which the expected cost stops falling.

    With a the most probable logits, v the output layer's weights and ȳ(s) the moderated
    outputs for logits of mean s a, it solves Σ_rows (ȳ(s) - t) · a + s Σ α v² = 0.
    Without moderation the answer would be 1.
    """
    logits, covariance = logit_moments(posterior, examples.inputs[:-1].T)
    decay = posterior.prior.precisions(posterior.alpha) * posterior.weights**2
    output_decay = decay[posterior.network.blocks.output_layer].sum()

    def slope(s: float) -> float:
        y = moderate(s * logits, covariance).T[-logits.shape[1] :]
        pull = ((y - examples.targets) * logits.T).sum(axis=0) @ examples.counts
        return float(pull + s * output_decay)

    if slope(1) >= 0:
        return 1.0
    if slope(MAX_STRETCH) <= 0:
        return MAX_STRETCH
    return float(brentq(slope, 1, MAX_STRETCH, xtol=1e-4))


def stretched(posterior: Posterior, s: float) -> Posterior:
    """Return a Gaussian whose logits have `s` times the mean, and the same covariance.

    It is for prediction only: its ``A``, ``alpha`` and ``gamma`` are left as they were.
    """
    is_output = np.zeros(len(posterior.weights), dtype=bool)
    is_output[posterior.network.blocks.output_layer] = True
    # Larger output weights magnify the hidden layer's uncertainty, so undo that.
    shrink = np.where(is_output, 1, 1 / s)
    return replace(
        posterior,
        weights=posterior.weights * np.where(is_output, s, 1),
        covariance=posterior.covariance * np.outer(shrink, shrink),
    )


def widened(posterior: Posterior, examples: Examples, stretch: float) -> Posterior:
    """Return a Gaussian in which each input may also move the logits in a line.

    With few rows of a class the evidence switches weights off, and their uncertainty
    goes with them. So each output gets a shortcut from the inputs, with α = 1: a hidden
    unit whose weights are 0. The `stretch` is uncertain too, by as much as it adds, up
    to a half. This Gaussian is for prediction only, and moves no mean.
    """
    network, w = posterior.network, posterior.weights
    D, H, O = network.n_inputs, network.n_hidden, network.n_outputs
    if H and D * O > MAX_SHORTCUTS:
        return posterior
    wide, precisions = (
        Network(D, H and H + O, O),
        posterior.prior.precisions(posterior.alpha),
    )

    def grown(values: Array, incoming: float, outgoing: Array | float) -> Array:
        hidden, output = network.split(values)
        hidden = np.vstack([hidden, np.full((O, D + 1), incoming)])
        return wide.join(hidden, np.insert(output, [H] * O, outgoing, axis=1))

    if H:
        w, precisions = grown(w, 0, np.eye(O)), grown(precisions, 1, 1)
    else:  # the shortcuts are the weights themselves
        precisions = np.minimum(precisions, 1)
    A = expand(wide, w, examples).gauss_newton + np.diag(np.maximum(precisions, 1e-6))
    along = w * np.isin(np.arange(len(w)), wide.blocks.output_layer)
    covariance = np.linalg.inv(A) + min(stretch - 1, 0.5) ** 2 * np.outer(along, along)
    return replace(posterior, network=wide, weights=w, covariance=covariance)
