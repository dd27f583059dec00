"""What the classifiers share: probabilities, with their draws and intervals."""

from abc import abstractmethod
from numbers import Integral
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import ClassifierMixin
from sklearn.metrics import accuracy_score
from sklearn.utils import check_scalar
from sklearn.utils.validation import check_is_fitted

from ..core import Array
from .base import TableEstimator
from .cells import fold
from .settings import as_generator, interval_ends
from .targets import read_labels

_INTERVAL_DRAWS = 2000


class BayesianClassifier(ClassifierMixin, TableEstimator):
    """A classifier with a posterior over its class probabilities."""

    def predict_proba(self, X: ArrayLike, *, moderated: bool = True) -> Array:
        """Return the probability of each class.

        Parameters
        ----------
        X : array-like of shape (N, D)
        moderated : bool
            Average over the posterior or, if false, use the most probable weights. The
            sampler, which has none, then uses a few of its draws.

        Returns
        -------
        ndarray of shape (N, C)
        """
        check_is_fitted(self, "classes_")
        each = self._mean if moderated else self._plain
        # Moderation compares every pair of classes, in several arrays at once.
        width = 8 * len(self.classes_) ** 2
        return self._by_batch(X, lambda _, rows: np.mean([*map(each, rows)], 0), width)

    def predict(self, X: ArrayLike) -> Array:
        """Return the most probable class of each row.

        Parameters
        ----------
        X : array-like of shape (N, D)

        Returns
        -------
        ndarray of shape (N,)
        """
        best = self.predict_proba(X).argmax(axis=1)
        return self.classes_[best]

    def score(self, X: ArrayLike, y: ArrayLike, sample_weight: Any = None) -> float:
        """Return the share of the rows, (N, D), whose label, (N,), is predicted."""
        truth, ours = ([*map(fold, v)] for v in (read_labels(y), self.predict(X)))
        return float(accuracy_score(truth, ours, sample_weight=sample_weight))

    def sample_proba(self, X: ArrayLike, n: int, *, random_state: Any = None) -> Array:
        """Draw class probabilities from the posterior.

        Parameters
        ----------
        X : array-like of shape (N, D)
        n : int
            The number of draws. Each is one plausible network, applied to every row.
        random_state : int or numpy.random.Generator, optional
            By default, the estimator's own.

        Returns
        -------
        ndarray of shape (n, N, C)
        """
        check_scalar(n, "n", Integral, min_val=1)
        seed = self.random_state if random_state is None else random_state
        if not isinstance(seed, Integral):  # every batch must draw the same networks
            seed = as_generator(seed).integers(2**32)
        return self._by_batch(X, lambda _, v: self._draws(v, n, seed), n).swapaxes(0, 1)

    def predict_interval(self, X: ArrayLike, level: float = 0.9) -> tuple[Array, Array]:
        """Return a central posterior interval for each class probability.

        It assumes that the network is large enough to draw the truth. A mean
        probability can lie outside it.

        Parameters
        ----------
        X : array-like of shape (N, D)
        level : float
            The posterior probability that the interval holds.

        Returns
        -------
        lower, upper : ndarray of shape (N, C)
        """
        check_is_fitted(self, "classes_")
        ends, seed = interval_ends(level), self._seed()
        width = _INTERVAL_DRAWS * len(self.classes_) // 2
        both = self._by_batch(X, lambda _, v: self._interval(v, ends, seed), width)
        return both[:, 0], both[:, 1]

    @abstractmethod
    def _mean(self, scaled: Array) -> Array:
        """Return the class probabilities, (N, C), averaged over the posterior."""

    def _interval(self, versions: Array, ends: Array, seed: int) -> Array:
        draws = self._draws(versions, _INTERVAL_DRAWS, seed)
        return np.quantile(draws, ends, axis=1).swapaxes(0, 1)

    def _draws(self, versions: Array, n: int, seed: Any) -> Array:
        """Draw (N, n, C), taking the versions in turn. A seed fixes the networks."""
        draws, m = np.empty((n, versions.shape[1], len(self.classes_))), len(versions)
        for i, scaled in enumerate(versions):
            draws[i::m] = self._draw(scaled, n, np.random.default_rng(seed))[i::m]
        return draws.swapaxes(0, 1)
