"""The integral that the sampler does, in coordinates where the prior is N(0, I).

Each weight is w = z / √α, with z standard normal. If α is to be integrated out, each
group has one more standard normal coordinate u, and ln α is the fraction Φ(u) of the
way across its range, which makes it uniform. A *particle* is z followed by any u, ``V``
numbers in all, and the evidence is the mean of exp(-G) over standard normal particles.
"""

from collections.abc import Callable

import numpy as np
from scipy.special import ndtr

from . import Array
from .backprop import batches, send_back
from .derivatives import cross_entropy, gradient
from .laplace import ALPHA_RANGE
from .network import Examples, Network
from .priors import Prior


class Target:
    """A network, its training set and a prior whose bias precision is positive.

    `alpha`, (K,), holds the fixed precisions. With None, each ln α is uniform on
    `alpha_range`.
    """

    def __init__(
        self,
        network: Network,
        examples: Examples,
        prior: Prior,
        alpha: Array | None,
        alpha_range: tuple[float, float] = ALPHA_RANGE,
    ) -> None:
        self.network, self.examples, self.prior = network, examples, prior
        self.alpha, (self.low, self.high) = alpha, alpha_range
        self.n_coordinates = network.n_weights + len(prior.groups) * (alpha is None)
        self.exchangeable = network.blocks.units  # sets of coordinates, (H, m)
        arrays = examples.inputs, examples.targets, examples.counts
        inputs, targets, counts = (array.astype(np.float32) for array in arrays)
        self.rough = Examples(inputs, targets, counts, examples.likelihood)

    def alphas(self, particles: Array) -> Array:
        """Return the precisions of particles, (..., V), in a shape like (..., K)."""
        if self.alpha is not None:
            return self.alpha
        u = particles[..., self.network.n_weights :]
        return self.low * (self.high / self.low) ** ndtr(u)

    def weights(self, particles: Array) -> Array:
        """Return the weights, (..., W), of particles, (..., V)."""
        z = particles[..., : self.network.n_weights]
        return z / np.sqrt(self.prior.precisions(self.alphas(particles)))

    def value(self, particles: Array) -> Array:
        """Return the log likelihood L, (P,), of particles, (P, V)."""
        error = self._in_blocks(cross_entropy, self.weights(particles), self.examples)
        return -error - self.examples.log_normaliser

    @np.errstate(over="ignore", invalid="ignore")  # the diagnostics will show it
    def gradient(self, particles: Array) -> Array:
        """Return roughly ∇L, (P, V), for particles, (P, V).

        Metropolis's rule judges each proposal by the true L, so an error here can lower
        the acceptance rate but cannot bias the answer.
        """
        z, u = np.hsplit(particles, [self.network.n_weights])
        widths = self.prior.precisions(self.alphas(particles)) ** -0.5
        w = (z * widths).astype(np.float32)
        by_z = self._in_blocks(rough_gradient, w, self.rough) * -widths
        if self.alpha is not None:
            return by_z
        by_log_alpha = -0.5 * (by_z * z) @ self.prior.groups.T
        normal = np.exp(-0.5 * u**2) / np.sqrt(2 * np.pi)
        return np.hstack([by_z, by_log_alpha * np.log(self.high / self.low) * normal])

    def _in_blocks(
        self, function: Callable[..., Array], w: Array, examples: Examples
    ) -> Array:
        # Three arrays of activations should stay in the CPU's cache together.
        width = 3 * (self.network.n_features + len(examples.targets))
        blocks = batches(len(w), width * len(examples.counts), least=1)
        return np.concatenate([function(self.network, w[b], examples) for b in blocks])


def rough_gradient(network: Network, w: Array, examples: Examples) -> Array:
    """Return ∇G, (P, W), in half the time, by a tanh that is right to within 0.004."""
    if not network.n_hidden:
        return gradient(network, w, examples)
    hidden, output = network.split(w)
    x, n_rows = examples.inputs, len(examples.counts)
    a = hidden.reshape(-1, len(x)) @ x  # one product serves all the hidden units
    sinh = (a * a * 0.186 + 1) * a
    z = (sinh / np.sqrt(sinh * sinh + 1)).reshape(len(w), -1, n_rows)
    logits = output[..., :-1] @ z + output[..., -1:]
    residual = examples.residual(logits)
    by_output = np.dstack([residual @ z.mT, residual.sum(axis=2)])

    slope = np.subtract(1, np.square(z, out=z), out=z)
    slope *= send_back(output[..., :-1], residual)
    return network.join(slope.reshape(-1, n_rows) @ x.T, by_output)
