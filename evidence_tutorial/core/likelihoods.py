"""How a network's outputs a give the probability of a target t.

Outputs and targets have shape (..., O, N). A likelihood knows nothing of the weights.
"""

from abc import ABC, abstractmethod
from dataclasses import dataclass, field

import numpy as np

from . import Array


class Likelihood(ABC):
    """p(t | a) = exp(-error) / normaliser, for each row."""

    #: The log of the normaliser, which does not depend on the outputs.
    log_normaliser = 0.0
    #: The precision of each output's noise, if there is any, and whether to fit it.
    beta: Array = np.zeros(0)
    fits_beta = False
    #: The price in evidence of whatever it has fitted besides β.
    log_occam = 0.0

    def take(self, rows: slice) -> "Likelihood":
        """Return the likelihood of some of the rows."""
        return self

    @abstractmethod
    def error(self, outputs: Array, targets: Array) -> Array:
        """Return each row's error, (..., N). Their sum is G."""

    @abstractmethod
    def mean(self, outputs: Array) -> Array:
        """Return y, the expected target, (..., O, N)."""

    def slope(self, outputs: Array, targets: Array) -> Array:
        """Return the error's derivative in the outputs, (..., O, N): y - t."""
        return self.mean(outputs) - targets

    @abstractmethod
    def curvature(self, outputs: Array, targets: Array) -> Array:
        """Return M, the error's second derivatives, (..., O, O, N)."""


class Logistic(Likelihood):
    """Two classes. The one output is the log odds of the second."""

    def error(self, outputs: Array, targets: Array) -> Array:
        # ln(1 + exp(m)) without overflow, where m favours the wrong class
        wrong = outputs[..., 0, :] * (1 - 2 * targets[0])
        return np.maximum(wrong, 0) + np.log1p(np.exp(-np.abs(wrong)))

    @np.errstate(over="ignore")  # 1 / ∞ is the right answer
    def mean(self, outputs: Array) -> Array:
        return 1 / (1 + np.exp(-outputs))

    def curvature(self, outputs: Array, targets: Array) -> Array:
        y = self.mean(outputs)
        return (y * (1 - y))[..., None, :]


class Softmax(Likelihood):
    """One output a class, and one-hot targets."""

    def error(self, outputs: Array, targets: Array) -> Array:
        shifted = outputs - outputs.max(axis=-2, keepdims=True)
        return np.log(np.exp(shifted).sum(axis=-2)) - (targets * shifted).sum(axis=-2)

    def mean(self, outputs: Array) -> Array:
        odds = np.exp(outputs - outputs.max(axis=-2, keepdims=True))
        return odds / odds.sum(axis=-2, keepdims=True)

    def curvature(self, outputs: Array, targets: Array) -> Array:
        y, identity = self.mean(outputs), np.eye(len(targets))[:, :, None]
        return y[..., :, None, :] * (identity - y[..., None, :, :])


@dataclass(frozen=True, eq=False)
class Gaussian(Likelihood):
    """A continuous target: each output is its mean, and the noise has precision β.

    Parameters
    ----------
    beta : ndarray of shape (O,)
    fits_beta : bool
        Whether training re-estimates it.
    unit : float or ndarray of shape (O,)
        What the targets were divided by. The density is for their original units.
    """

    beta: Array = field()
    fits_beta: bool = True
    unit: Array | float = 1.0

    @property
    def log_normaliser(self) -> float:  # type: ignore[override]
        return float(np.sum(0.5 * np.log(2 * np.pi / self.beta) + np.log(self.unit)))

    def error(self, outputs: Array, targets: Array) -> Array:
        return 0.5 * (self.beta[..., None] * (outputs - targets) ** 2).sum(axis=-2)

    def mean(self, outputs: Array) -> Array:
        return outputs

    def weight(self, y: Array, targets: Array) -> Array:
        """Return how hard each residual pulls, (..., O, N)."""
        return self.beta[..., None] * np.ones_like(y)

    def slope(self, y: Array, targets: Array) -> Array:
        return self.weight(y, targets) * (y - targets)

    def curvature(self, y: Array, targets: Array) -> Array:
        return self.weight(y, targets)[..., None, :] * np.eye(y.shape[-2])[:, :, None]


def output_classes(n_classes: int) -> Array:
    """Return the class that each of a classifier's outputs speaks for, (O,)."""
    return np.arange(n_classes) if n_classes > 2 else np.array([1])
