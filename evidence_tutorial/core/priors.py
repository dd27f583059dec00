"""Gaussian priors on the weights: which weights share a precision α."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from . import Array
from .network import Network

PRIORS = ("single", "layer", "ard")


@dataclass(frozen=True)
class Prior:
    """Groups of weights that share a precision.

    The biases are one more group, which is special only in that its α is fixed.

    Parameters
    ----------
    groups : boolean ndarray of shape (K, W)
        The groups whose α is set by the evidence. Row k is the diagonal of the paper's
        I_k. Whatever is in none of them is a bias.
    bias_precision : float
        The biases' α. With 0 they are free: they have no prior.
    names : tuple of str, optional
        A name for each of `groups`.
    """

    groups: Array
    bias_precision: float
    names: tuple[str, ...] = ()

    @classmethod
    def named(
        cls,
        kind: str,
        network: Network,
        bias_precision: float,
        sources: Array | None = None,
    ) -> "Prior":
        """Build one of the paper's three priors.

        Parameters
        ----------
        kind : {"single", "layer", "ard"}
            One group; one a layer; or one for each input, then one for the output
            layer. Logistic regression has no separate output group.
        network : Network
        bias_precision : float
        sources : ndarray of int, of shape (D,), optional
            Under ``"ard"``, inputs with the same number share a group.
        """
        if kind not in PRIORS:
            raise ValueError(f"prior must be one of {PRIORS}, not {kind!r}.")
        first, second = network.blocks.from_inputs, network.blocks.outgoing
        sources = np.arange(network.n_inputs) if sources is None else sources
        members = {
            "single": {"weights": np.append(first, second)},
            "layer": {"inputs": first, "output": second},
            "ard": {f"input {i}": first[:, sources == i] for i in np.unique(sources)}
            | {"output": second},
        }[kind]
        members = {name: index for name, index in members.items() if index.size}
        groups = [np.isin(range(network.n_weights), each) for each in members.values()]
        return cls(np.array(groups), bias_precision, tuple(members))

    @property
    def is_bias(self) -> Array:
        """Which entries of w are biases, of shape (W,)."""
        return np.asarray(~self.groups.any(axis=0))

    @cached_property
    def is_output(self) -> Array:
        """Which group holds just the weights out of the hidden units, (K,)."""
        names = self.names or [""] * len(self.groups)
        return np.array([name == "output" for name in names])

    @cached_property
    def all_groups(self) -> Array:
        """`groups` and then the biases, as zeros and ones, of shape (K + 1, W)."""
        return np.vstack([self.groups, self.is_bias]).astype(float)

    def all_alpha(self, alpha: Array) -> Array:
        """Append the biases' precision to `alpha`, (..., K): (..., K + 1)."""
        extended = np.empty((*np.shape(alpha)[:-1], len(self.groups) + 1))
        extended[..., :-1], extended[..., -1] = alpha, self.bias_precision
        return extended

    def precisions(self, alpha: Array) -> Array:
        """Spread `alpha`, (..., K), over the weights and add the biases': (..., W)."""
        return self.all_alpha(alpha) @ self.all_groups

    @cached_property
    def counted(self) -> Array:
        """Which entries of w have a prior, and so a row in A, of shape (W,)."""
        return ~self.is_bias | (self.bias_precision > 0)

    @cached_property
    def counted_groups(self) -> Array:
        """`all_groups` without free biases: (K + 1, W), or (K, V) if they are free."""
        groups = self.all_groups[:, self.counted]
        return groups if self.bias_precision else groups[:-1]

    def counted_alpha(self, alpha: Array) -> Array:
        """Return the precision of each of `counted_groups`, given `alpha`, (K,)."""
        return self.all_alpha(alpha)[: len(self.counted_groups)]

    def counted_block(self, matrix: Array) -> Array:
        """Drop the rows and columns of free biases from a matrix, (W, W): (V, V)."""
        if self.bias_precision:
            return matrix
        return matrix[np.ix_(self.counted, self.counted)]

    def padded(self, block: Array) -> Array:
        """Undo `counted_block`, with zeros for the free biases: (V, V) to (W, W)."""
        if self.bias_precision:
            return block
        matrix = np.zeros(2 * self.counted.shape)
        matrix[np.ix_(self.counted, self.counted)] = block
        return matrix
