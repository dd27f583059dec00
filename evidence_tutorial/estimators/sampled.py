"""The same network with no Gaussian approximation: the posterior, by sampling."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.exceptions import ConvergenceWarning
from sklearn.utils.validation import check_is_fitted

from ..core import Array
from ..core.backprop import batches
from ..core.laplace import ALPHA_RANGE
from ..core.network import as_inputs
from ..core.prediction import class_probabilities
from ..core.sampler import anneal, plan_stages, pool_runs
from ..core.sampler_target import Target
from .base import OneNetwork
from .classifier_base import BayesianClassifier
from .mlp import EvidenceMLPClassifier
from .running import limit_threads, progress_bar
from .settings import as_generator, one_each
from .validation import TrainingTable

# Past any of these limits, the estimate and its error bar are not to be trusted.
MAX_STANDARD_ERROR = 0.5
MIN_EFFECTIVE_FRACTION = 0.5
MIN_ACCEPTANCE = 0.2

_SHARED = "n_hidden", "prior", "ard_groups", "bias_precision", "standardize", "tame"


class UnreliableEvidenceWarning(ConvergenceWarning):
    """The sampler's diagnostics say that its estimate cannot be trusted."""


@dataclass(eq=False, repr=False, kw_only=True)
class SampledMLPClassifier(BayesianClassifier, OneNetwork):
    """A one-hidden-layer tanh network whose evidence is sampled, with no Gaussian.

    Tempered sequential Monte Carlo carries particles from the prior to the posterior.
    A fit takes seconds for a few hundred rows and a few dozen weights, and its time is
    proportional to the rows. A network may have at most 3,000 weights, but expect an
    `UnreliableEvidenceWarning` beyond about a hundred, unless you raise the effort.

    Parameters
    ----------
    n_hidden, prior, ard_groups, bias_precision, standardize, tame, progress
        As for `EvidenceMLPClassifier`.
    alpha : float, array-like of shape (K,), or None
        The fixed precision of each group of weights. With None, α is integrated out.
    alpha_range : (float, float)
        With ``alpha=None``, each ln α is uniform between the logs of these. Their ratio
        is the Ω of Eq. 6.
    n_particles : int
        Particles in each run, at most 100,000.
    n_runs : int
        Independent runs, from 4 to 1,000. Their scatter gives the standard error.
    n_leapfrog : int
        The most gradient steps in the Hamiltonian move made at each temperature.
    max_iter : int
        The most temperatures.
    random_state : int, numpy.random.Generator or None

    Attributes
    ----------
    log_evidence_ : float
        ln p(D | α, H), or ln p(D | H) if α is integrated out, in nats.
    log_evidence_se_ : float
        Its standard error.
    run_log_evidences_ : ndarray of shape (n_runs,)
        Each run's own estimate.
    weights_ : ndarray of shape (n_runs × n_particles, W)
        Draws from the posterior, laid out as `network_` describes.
    alpha_samples_ : ndarray of shape (n_runs × n_particles, K)
        The precisions of each draw.
    alpha_ : ndarray of shape (K,)
        Their geometric mean.
    history_ : dict of ndarray
        Diagnostics, with a row for each temperature: ``"beta"``, ``"data_error"``,
        ``"n_leapfrog"``, ``"acceptance"``, ``"effective_fraction"`` and each run's
        ``"log_evidence"``.
    converged_ : bool
        False, with a warning, if the standard error is above 0.5, or if at some
        temperature under half of the sample was effective or under a fifth of the moves
        were accepted. No diagnostic can reveal a mode that every run missed.
    n_iter_ : int
        The number of temperatures.
    n_gradients_ : int
        Gradients evaluated, over all particles: a measure of the cost.
    network_ : Network
        The layout of the weights: see `~core.network.Network`.
    feature_importances_, relevance_, classes_, n_features_in_, feature_names_in_
        As for `EvidenceMLPClassifier`.
    encoding_, scaler_
        Likewise.

    Examples
    --------
    >>> from evidence_tutorial import SampledMLPClassifier
    >>> X, y = [[-2], [-1], [1], [2]], [0, 0, 1, 1]
    >>> sampler = SampledMLPClassifier(0, alpha=1.0).fit(X, y)
    >>> round(sampler.log_evidence_), sampler.converged_
    (-3, True)
    """

    alpha: ArrayLike | None = None
    alpha_range: tuple[float, float] = ALPHA_RANGE
    n_particles: int = 100
    n_runs: int = 8
    n_leapfrog: int = 50

    @classmethod
    def from_network(cls, network: EvidenceMLPClassifier, **settings: Any) -> Self:
        """Return an unfitted sampler with the size and the prior of a fitted network.

        α is fixed at ``network.alpha_``. So after a fit to the same rows, compare
        `log_evidence_` with ``network.log_evidence_ - network.evidence_.occam_alpha``.

        Parameters
        ----------
        network : EvidenceMLPClassifier
        **settings
            Other arguments of the sampler, such as ``n_particles``.
        """
        check_is_fitted(network, "posterior_")
        if not network.posterior_.bias_precision:
            raise ValueError(
                "This network's biases have no prior, so it has no exact evidence. Fit "
                "it with recipe='modern' or recipe=Recipe.paper(free_biases=False)."
            )
        same = {name: getattr(network, name) for name in _SHARED}
        same["alpha"] = network.alpha_.copy()
        return cls(**same | settings)

    def _fit(self, table: TrainingTable) -> None:
        target, rng = self._integral(table), as_generator(self.random_state)
        n_particles = self.n_particles
        with limit_threads(target.network.n_weights):
            pilot = plan_stages(
                target, n_particles, self.n_leapfrog, self.max_iter, rng
            )
            stages = list(progress_bar(pilot, "Pilot run", show=self.progress))
            shown = progress_bar(stages, "Sampling", show=self.progress)
            particles, history = anneal(target, shown, self.n_runs, n_particles, rng)

        self._adopt(table)
        self.network_, self.weights_ = target.network, target.weights(particles)
        shape = len(self.weights_), len(target.prior.groups)
        self.alpha_samples_ = np.full(shape, target.alphas(particles))
        self._record_alpha(table, np.exp(np.log(self.alpha_samples_).mean(axis=0)))
        self.run_log_evidences_ = history["log_evidence"][-1]
        self.log_evidence_, self.log_evidence_se_ = pool_runs(self.run_log_evidences_)
        self.history_, self.n_iter_ = history, len(history["beta"])
        n_moved = (self.n_runs + 1) * n_particles  # with the pilot's
        self.n_gradients_ = n_moved * int(history["n_leapfrog"].sum())
        self.converged_ = not self._fault()

    def _integral(self, table: TrainingTable) -> Target:
        if np.shape(self.alpha_range) != (2,) or np.diff(self.alpha_range) <= 0:
            raise ValueError("alpha_range must be (low, high), with low < high.")
        network, prior, alpha = table.network(self.n_hidden), self._prior(table), None
        if self.alpha is not None:
            alpha = one_each("alpha", self.alpha, len(prior.groups), "groups")
        return Target(network, table.examples, prior, alpha, self.alpha_range)

    def _fault(self) -> str:
        """Say what the diagnostics have against the estimate, and the remedy."""
        history = self.history_
        if (share := history["effective_fraction"].min()) < MIN_EFFECTIVE_FRACTION:
            return (
                f"one change of temperature left {share:.0%} of the sample effective. "
                "Raise max_iter or n_particles."
            )
        if (share := history["acceptance"].min()) < MIN_ACCEPTANCE:
            return (
                f"at one temperature only {share:.0%} of the moves were accepted. "
                "Standardise the inputs, or raise alpha or n_particles."
            )
        if not (error := self.log_evidence_se_) <= MAX_STANDARD_ERROR:
            return (
                f"the runs disagree, with a standard error of {error:.2f} nats. "
                "Raise n_particles or n_leapfrog."
            )
        return ""

    def _warning(self) -> Warning:
        message = f"The sampled evidence cannot be trusted: {self._fault()}"
        return UnreliableEvidenceWarning(message)

    def _mean(self, scaled: Array, step: int = 1) -> Array:
        parts = self._batches(scaled, self.weights_[::step])
        mean = np.concatenate([draws.mean(axis=0) for draws in parts])
        # Far from the data every draw can underflow, but no class is impossible.
        return np.maximum(mean, np.finfo(float).tiny)

    def _plain(self, scaled: Array) -> Array:
        return self._mean(scaled, 1 + len(self.weights_) // 50)

    def _evidence_and_error(self) -> tuple[float, float]:
        return self.log_evidence_, self.log_evidence_se_ if self.converged_ else 15

    @property
    def _n_weights(self) -> int:
        return self.network_.n_weights

    def _describe(self) -> list[str]:
        return [
            f"{self.network_.n_hidden} hidden units, {self._n_weights} weights, prior "
            f"{self.prior!r}: {len(self.weights_)} draws after {self.n_iter_} "
            f"temperatures.\nLog evidence {self.log_evidence_:.2f} nats, with a "
            f"standard error of {self.log_evidence_se_:.2f}."
            + ("" if self.converged_ else " The diagnostics say not to trust it.")
        ]

    def _draw(self, scaled: Array, n: int, rng: np.random.Generator) -> Array:
        # Every particle is used once before any is used twice.
        chosen = np.resize(rng.permutation(len(self.weights_)), n)
        return np.concatenate([*self._batches(scaled, self.weights_[chosen])], axis=1)

    def _batches(self, scaled: Array, w: Array) -> Iterator[Array]:
        """Yield the probabilities, (S, n, C), of networks w, a few rows at a time."""
        n_units = self.network_.n_features + self.network_.n_outputs
        for rows in batches(len(scaled), len(w) * n_units, least=1):
            _, logits = self.network_.forward(w, as_inputs(scaled[rows]))
            yield class_probabilities(logits)
