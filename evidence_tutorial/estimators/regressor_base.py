"""What the regressors share: means, quantiles and densities from their forecasts."""

from abc import abstractmethod
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import MultiOutputMixin, RegressorMixin

from ..core import Array
from . import forecasts
from .base import TableEstimator
from .forecasts import Forecast
from .settings import interval_ends
from .targets import read_quantities


class BayesianRegressor(MultiOutputMixin, RegressorMixin, TableEstimator):
    """A regressor whose predictions are distributions."""

    noise_std_: Any

    def predict(self, X: ArrayLike, return_std: bool = False) -> Any:
        """Predict the mean of the target, in its own units.

        Parameters
        ----------
        X : array-like of shape (N, D)
        return_std : bool
            Whether to return the standard deviation of a new observation too. It
            includes the noise, the uncertainty of the weights and, for a committee,
            the spread between its members.

        Returns
        -------
        mean : ndarray of shape (N,) or (N, O), as y was
        std : ndarray of the same shape, if `return_std`
        """
        both = self._ask(X, lambda mixture, _: np.stack(forecasts.moments(mixture), 1))
        return (both[:, 0], both[:, 1]) if return_std else both[:, 0]

    def predict_quantiles(
        self, X: ArrayLike, quantiles: ArrayLike, *, noise: bool = True
    ) -> Array:
        """Return quantiles of the predictive distribution, in the target's units.

        Parameters
        ----------
        X : array-like of shape (N, D)
        quantiles : array-like of shape (Q,)
            Probabilities, such as ``[0.1, 0.5, 0.9]``.
        noise : bool
            Whether they are for a new observation or, if false, for their mean.

        Returns
        -------
        ndarray of shape (N, Q), or (N, Q, O) if y had columns
        """
        levels = np.ravel(quantiles).astype(float)
        if not (levels.size and np.all((levels > 0) & (levels < 1))):
            raise ValueError(f"quantiles must be between 0 and 1, not {quantiles!r}.")
        return self._ask(X, lambda mix, _: forecasts.quantiles(mix, levels), noise)

    def predict_interval(
        self, X: ArrayLike, level: float = 0.9, *, noise: bool = True
    ) -> tuple[Array, Array]:
        """Return the central interval of the predictive distribution.

        Parameters
        ----------
        X : array-like of shape (N, D)
        level : float
            The probability that the interval holds.
        noise : bool
            Whether it is for a new observation or, if false, for their mean.

        Returns
        -------
        lower, upper : ndarray of shape (N,) or (N, O), as y was
        """
        ends = self.predict_quantiles(X, interval_ends(level), noise=noise)
        return ends[:, 0], ends[:, 1]

    def log_density(self, X: ArrayLike, y: ArrayLike) -> Array:
        """Return the log of the predictive density at y, in the target's units.

        Parameters
        ----------
        X : array-like of shape (N, D)
        y : array-like of shape (N,) or (N, O)

        Returns
        -------
        ndarray of shape (N,)
            Summed over the outputs.
        """
        values, n_rows = read_quantities(y), self._checked(X).shape[0]
        values = values.reshape(len(values), -1)
        shape = n_rows, np.size(self.noise_std_)
        if values.shape != shape:
            raise ValueError(f"y has shape {values.shape}, but X needs {shape}.")
        each = self._ask(X, lambda mix, at: forecasts.log_density(mix, values[at]))
        return each.reshape(shape).sum(axis=1)

    @abstractmethod
    def _forecast(self, scaled: Array, noise: bool) -> list[list[Forecast]]:
        """Return the parts of each output's mixture."""

    def _ask(
        self, X: ArrayLike, question: Callable[..., Array], noise: bool = True
    ) -> Array:
        """Put a question to each output's mixture, given which cells of y it is for."""

        def answer(rows: Array, versions: Array) -> Array:
            each = zip(*(self._forecast(v, noise) for v in versions), strict=True)
            mixtures = [
                [p._replace(share=p.share / len(versions)) for ps in output for p in ps]
                for output in each
            ]
            answers = [question(mix, (rows, k)) for k, mix in enumerate(mixtures)]
            return np.stack(answers, axis=-1)

        answers = self._by_batch(X, answer, 200)
        return answers if np.ndim(self.noise_std_) else answers[..., 0]

    def _mean(self, scaled: Array) -> Array:
        mixtures = self._forecast(scaled, noise=True)
        return np.column_stack([forecasts.moments(mix)[0] for mix in mixtures])
