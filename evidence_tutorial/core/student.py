"""Noise whose extra parts the evidence switches off when they are not needed.

Each output's noise is Student's t with ν degrees of freedom. We write τ = 1/ν, so that
0 is a Gaussian. The log of its size σ is linear in F features of the row, with weight
decay of its own. Putting these parts together is our own heuristic.
"""

from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np
from scipy.special import betaln

from . import Array, equations
from .curvature import width
from .likelihoods import Gaussian
from .priors import Prior

NO_TAILS = 1e-12
#: The values of τ that are weighed, and their prior, of which a Gaussian gets half.
TAILS = np.array([NO_TAILS, 1 / 16, 1 / 8, 1 / 5, 1 / 3.5, 1 / 2.5])
TAIL_PRIOR = np.array([0.5, 0.1, 0.1, 0.1, 0.1, 0.1])
MAX_LOG_RATIO = 2.5  # of a row's σ to the typical one, either way
N_ROUNDS = 6


class Noise(NamedTuple):
    """The noise of one standardised output. By default, a Gaussian of one size.

    Attributes
    ----------
    sigma, tau : float
        Its typical size, and 1/ν.
    centre, slopes : ndarray of shape (F,)
        ln σ is ln `sigma` + `slopes` · (features - `centre`), within `limits`.
    limits : (float, float)
        How far that sum goes for the training rows, so that σ cannot run away.
    covariance : ndarray of shape (F, F)
        That of the slopes.
    spare_rows : float
        N - γ, which says how well `sigma` is known.
    variation : float
        The standard deviation of ln σ over the training rows.
    offset : float
        How many σ the mean lies above the centre, if the residuals are lopsided.
    """

    sigma: float
    tau: float = NO_TAILS
    centre: Any = 0.0
    slopes: Any = 0.0
    limits: Any = (0.0, 0.0)
    covariance: Any = 0.0
    spare_rows: float = np.inf
    variation: float = 0.0
    offset: float = 0.0

    def size(self, features: Array) -> Array:
        """Return σ, (N,), for features, (N, F)."""
        log_ratio = ((features - self.centre) * self.slopes).sum(axis=1)
        return self.sigma * np.exp(log_ratio.clip(*self.limits))

    def doubt(self, features: Array) -> Array:
        """Return what doubt about σ adds to τ, (N,): twice the variance of ln σ."""
        x = features - self.centre
        of_slopes = (np.dot(x, self.covariance) * x).sum(axis=1)
        return np.minimum(1 / self.spare_rows + 2 * of_slopes, 0.5)


def log_student(squares: Array | float, tau: Array | float) -> Array:
    """Return the log density of Student's t, at values whose `squares` are given."""
    peak = 0.5 * np.log(tau) - betaln(0.5, 0.5 / tau)
    return peak - (1 + tau) / (2 * tau) * np.log1p(tau * squares)


def fit_noise(
    features: Array, groups: Array, squares: Array, counts: Array
) -> tuple[Noise, float]:
    """Return the noise that squared residuals, (N,), show, and its log Occam factor.

    The `features`, (N, F), fall into `groups`, (G, F). The `counts` sum to N - γ.
    """
    n, prior, alpha = counts.sum(), Prior(groups, 1.0), np.full(len(groups), 10.0)
    x = features - (centre := counts @ features / n)
    noise, gram = Noise(np.sqrt(squares @ counts / n)), counts * x.T @ x
    for _ in range(N_ROUNDS):
        ratio = noise.size(features) / noise.sigma
        sigma, tau, log_occam = _fit_tails(squares / ratio**2, counts, noise.sigma)
        # A step of Fisher's scoring for the slopes is a linear regression: Eqs. 7-9.
        e, information = squares / (sigma * ratio) ** 2, 2 / (1 + 3 * tau)
        step = np.minimum((1 + tau) * e / (1 + tau * e) - 1, 20)
        _, covariance, occam, gamma = width(information * gram, prior, alpha)
        slopes = covariance @ (counts * (information * np.log(ratio) + step) @ x)
        penalty = equations.cost(np.zeros(()), slopes, alpha, groups)
        log_occam += occam + equations.log_occam_alpha(gamma) - penalty
        logs = np.clip(x @ slopes, -MAX_LOG_RATIO, MAX_LOG_RATIO)
        limits = logs.min(), logs.max()
        noise = Noise(sigma, tau, centre, slopes, limits, covariance, n, logs.std())
        with np.errstate(all="ignore"):  # a group that is off has no slopes to count
            alpha = equations.reestimate_alpha(gamma, slopes, groups)
        alpha = np.where((gamma > 1e-6) & (alpha < 1e4), np.maximum(alpha, 1), 1e4)
    return noise, float(log_occam)


def _fit_tails(squares: Array, counts: Array, sigma: float) -> tuple[Any, Any, Any]:
    """Return σ and τ, averaged over `TAILS` by their evidence, and τ's Occam factor."""
    tails, variances = TAILS[:, None], np.full((len(TAILS), 1), sigma**2)
    for _ in range(4):  # Eq. 9 for β, where a row far out in the tails counts for less
        pulls = (1 + tails) * squares / (1 + tails * squares / variances)
        variances = pulls @ counts[:, None] / counts.sum()
    fits = (log_student(squares / variances, tails) - np.log(variances) / 2) @ counts
    masses = TAIL_PRIOR * np.exp(fits := fits - fits.max())
    shares = masses / masses.sum()
    sigma = np.exp(shares @ np.log(variances[:, 0]) / 2)
    return sigma, shares @ TAILS, np.log(masses.sum()) - shares @ fits


@dataclass(frozen=True, eq=False, kw_only=True)
class Student(Gaussian):
    """The likelihood of the training rows, with a `Noise` for each output.

    Parameters
    ----------
    noises : tuple of Noise
    precision : ndarray of shape (O, N)
        1/σ² of each row, or 0 for a wild one, which then has no say in the fit.
    rounding : ndarray of shape (O, N)
        The variance that rounding hides, so that ties cannot shrink σ to nothing.
    log_occam, extra_normaliser : float
        The price of the noises; and what they add to a row's Gaussian normaliser.
    """

    noises: tuple[Noise, ...]
    precision: Array
    rounding: Array
    log_occam: float = 0.0
    extra_normaliser: float = 0.0

    @property
    def log_normaliser(self) -> float:  # type: ignore[override]
        return super().log_normaliser + self.extra_normaliser

    @property
    def tau(self) -> Array:
        """1/ν of each output, (O, 1)."""
        return np.array([[noise.tau] for noise in self.noises])

    def take(self, rows: slice) -> "Student":
        precision, rounding = self.precision[:, rows], self.rounding[:, rows]
        return replace(self, precision=precision, rounding=rounding)

    def error(self, outputs: Array, targets: Array) -> Array:
        tau, tails = self.tau, self._tails(outputs, targets)
        return ((1 + tau) / (2 * tau) * np.log1p(tails)).sum(axis=-2)

    def weight(self, y: Array, targets: Array) -> Array:
        return (1 + self.tau) * self.precision / (1 + self._tails(y, targets))

    def curvature(self, y: Array, targets: Array) -> Array:
        # The true one is negative in the tails. This has Fisher's information as mean.
        tau = self.tau[..., None]
        return super().curvature(y, targets) * (1 + tau) / (1 + 3 * tau)

    def _tails(self, y: Array, targets: Array) -> Array:
        return self.tau * self.precision * ((y - targets) ** 2 + self.rounding)
