"""A one-hidden-layer tanh network, and the examples that it learns from.

Rows of data run along the *last* axis here, which keeps NumPy's inner loops long.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from . import Array
from .likelihoods import Likelihood, Logistic, Softmax, output_classes


class Blocks(NamedTuple):
    """Where each kind of weight lies in the flat vector, as indices.

    Attributes
    ----------
    from_inputs : ndarray of shape (H or O, D)
        The weights that read the inputs, whichever layer they are in.
    incoming, outgoing : ndarray of shape (H, D + 1) and (H, O)
        The weights into each hidden unit, its bias last, and out of it.
    output_layer : ndarray of shape (O, F + 1)
    """

    from_inputs: Array
    incoming: Array
    outgoing: Array
    output_layer: Array

    @property
    def units(self) -> Array:
        """All that belongs to each hidden unit, of shape (H, D + 1 + O)."""
        return np.hstack([self.incoming, self.outgoing])


@dataclass(frozen=True)
class Network:
    """The structure of a network. Its weights are kept apart, in a flat vector.

    The vector lists the hidden units and then the outputs. Each unit gives its incoming
    weights, followed by its bias.

    Parameters
    ----------
    n_inputs : int
        ``D``.
    n_hidden : int
        ``H``. With 0 the outputs read the inputs directly: logistic regression.
    n_outputs : int
        ``O``. A likelihood gives them their meaning.
    """

    n_inputs: int
    n_hidden: int
    n_outputs: int = 1

    @classmethod
    def for_classes(cls, n_inputs: int, n_hidden: int, n_classes: int) -> "Network":
        """Return the structure whose outputs suit `n_classes` classes."""
        return cls(n_inputs, n_hidden, len(output_classes(n_classes)))

    @property
    def n_features(self) -> int:
        """``F``, the number of units that the output layer reads."""
        return self.n_hidden or self.n_inputs

    @property
    def n_hidden_weights(self) -> int:
        """The number of weights and biases in the hidden layer."""
        return self.n_hidden * (self.n_inputs + 1)

    @property
    def n_weights(self) -> int:
        """``W``, the number of weights and biases."""
        return self.n_hidden_weights + self.n_outputs * (self.n_features + 1)

    @property
    def blocks(self) -> Blocks:
        """The layout of the weights, by name."""
        hidden, output = self.split(np.arange(self.n_weights))
        first = hidden if self.n_hidden else output
        return Blocks(first[:, :-1], hidden, output[:, : self.n_hidden].T, output)

    def split(self, w: Array) -> tuple[Array, Array]:
        """View `w`, (..., W), as its layers: (..., H, D + 1) and (..., O, F + 1)."""
        stack, cut = w.shape[:-1], self.n_hidden_weights
        return (
            w[..., :cut].reshape(*stack, self.n_hidden, self.n_inputs + 1),
            w[..., cut:].reshape(*stack, self.n_outputs, self.n_features + 1),
        )

    def join(self, hidden: Array, output: Array) -> Array:
        """Flatten two layers into shape (..., W): the inverse of `split`."""
        stack = output.shape[:-2]
        flat_hidden = hidden.reshape(*stack, self.n_hidden_weights)
        return np.concatenate([flat_hidden, output.reshape(*stack, -1)], axis=-1)

    def layers(self, w: Array) -> list[tuple[Array, Array]]:
        """List the layers of `w`, (W,), as weights, (in, out), and biases, (out,)."""
        layers = [units for units in self.split(w) if units.size]
        return [(units[:, :-1].T.copy(), units[:, -1].copy()) for units in layers]

    def forward(self, w: Array, inputs: Array) -> tuple[Array, Array]:
        """Run the network.

        Parameters
        ----------
        w : ndarray of shape (..., W)
        inputs : ndarray of shape (D + 1, N)
            As `as_inputs` returns them.

        Returns
        -------
        features : ndarray of shape (..., F + 1, N)
            What the output layer reads, ending in a row of ones for its biases.
        logits : ndarray of shape (..., O, N)
        """
        hidden, output = self.split(w)
        shape = (*w.shape[:-1], self.n_features + 1, inputs.shape[-1])
        features = np.empty(shape, w.dtype)
        if self.n_hidden:
            np.tanh(hidden @ inputs, out=features[..., :-1, :])
            features[..., -1, :] = 1
        else:
            features[...] = inputs
        return features, output @ features

    def initial_weights(self, rng: np.random.Generator, n_networks: int) -> Array:
        """Draw a stack, (S, W), with variance 1 / fan-in so that no unit saturates."""
        hidden, output = self.split(rng.standard_normal((n_networks, self.n_weights)))
        return self.join(
            hidden / np.sqrt(self.n_inputs + 1), output / np.sqrt(self.n_features + 1)
        )


def as_inputs(X: ArrayLike) -> Array:
    """Turn a table, (N, D), into (D + 1, N), ending in a row of ones for the biases."""
    table = np.asarray(X, dtype=float)
    inputs = np.ones((table.shape[1] + 1, len(table)))
    inputs[:-1] = table.T
    return inputs


@dataclass
class Examples:
    """A training set, laid out for `Network`.

    Parameters
    ----------
    inputs : ndarray of shape (D + 1, N)
    targets : ndarray of shape (O, N)
        The label for two classes, otherwise its one-hot code.
    counts : ndarray of shape (N,)
        How many times each row counts.
    likelihood : Likelihood, optional
        What the targets are. By default they are classes.
    """

    inputs: Array
    targets: Array
    counts: Array
    likelihood: Likelihood = None  # type: ignore[assignment]

    def __post_init__(self) -> None:
        if self.likelihood is None:
            self.likelihood = Logistic() if len(self.targets) == 1 else Softmax()

    @classmethod
    def from_table(
        cls, X: ArrayLike, labels: ArrayLike, counts: ArrayLike | None = None
    ) -> "Examples":
        """Lay out a table, (N, D), whose labels, (N,), are 0, 1, ..., C - 1."""
        codes = np.asarray(labels)
        return cls(
            as_inputs(X),
            (codes == output_classes(codes.max() + 1)[:, None]).astype(float),
            np.ones(len(codes)) if counts is None else np.asarray(counts, dtype=float),
        )

    @property
    def log_normaliser(self) -> float:
        """What -ln p(D | w) holds besides G: a part that ignores the weights."""
        return self.likelihood.log_normaliser * self.counts.sum()

    def error(self, outputs: Array) -> Array:
        """Return G, (...), for a network's outputs, (..., O, N)."""
        return self.likelihood.error(outputs, self.targets) @ self.counts

    def residual(self, outputs: Array) -> Array:
        """Return ∂G/∂a, (..., O, N), for outputs a."""
        return self.likelihood.slope(outputs, self.targets) * self.counts

    def curvature(self, outputs: Array) -> Array:
        """Return M = ∂²G/∂a², (..., O, O, N), for outputs a."""
        return self.likelihood.curvature(outputs, self.targets) * self.counts

    def take(self, rows: slice) -> "Examples":
        """Return some of the rows."""
        arrays = self.inputs[:, rows], self.targets[:, rows], self.counts[rows]
        return Examples(*arrays, self.likelihood.take(rows))
