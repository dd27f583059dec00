"""One network, regularised and scored by the evidence framework."""

from abc import abstractmethod
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike

from ..core import Array, prediction
from ..core.laplace import integrate_alpha, saliency
from ..core.network import Examples, as_inputs
from ..core.recipe import Recipe, as_recipe
from ..core.repairs import find_stretch, stretched, widened
from ..core.training import Fit, Problem, approximate, train
from .base import OneNetwork
from .classifier_base import BayesianClassifier
from .running import limit_threads, progress_bar
from .settings import as_generator, one_each
from .validation import TrainingTable


@dataclass(eq=False, repr=False, kw_only=True)
class EvidenceMLP(OneNetwork):
    """Training and scoring, for any target. Subclasses describe the settings."""

    recipe: str | Recipe = "modern"
    alpha: ArrayLike = 0.01
    update_alpha: bool = True
    n_restarts: int = 1

    def fit_restarts(
        self, X: ArrayLike, y: ArrayLike, sample_weight: Any = None
    ) -> list[Self]:
        """Train the restarts, and return all of them.

        The arguments are as for `fit`, and this estimator is left as it was. There is
        no convergence warning: look at `converged_`.

        Returns
        -------
        list of fitted networks, of length ``n_restarts``
        """
        table, *_ = self._scalings(self._read(X, y, sample_weight))
        networks = self._fit_restarts(table, self.progress)
        for network in networks:
            network._record_importances(table)
        return networks

    def _fit(self, table: TrainingTable) -> None:
        table, *_ = self._scalings(table)
        problem = self._problem(table)

        def rank(fit: Fit) -> tuple[bool, float]:
            return fit.converged, approximate(problem, fit)[1].total

        self._restore(table, max(self._train(table, self.progress), key=rank))

    def _scalings(self, table: TrainingTable) -> list[TrainingTable]:
        """Return the table on its best scales and, if those differ, on plain ones."""
        return [table]

    def _examples(self, table: TrainingTable) -> Examples:
        return table.examples

    def _fit_restarts(self, table: TrainingTable, show: bool = False) -> list[Self]:
        settings, fits = self.get_params(), self._train(table, show)
        return [type(self)(**settings)._restore(table, fit) for fit in fits]

    @property
    def _n_weights(self) -> int:
        return self.posterior_.network.n_weights

    def _forward(self, scaled: Array) -> tuple[Array, Array]:
        posterior = self.posterior_
        return posterior.network.forward(posterior.weights, as_inputs(scaled))

    def _describe(self) -> list[str]:
        return [
            f"{self.posterior_.network.n_hidden} hidden units, prior {self.prior!r}: "
            f"{self.gamma_.sum():.1f} of {self._n_weights} weights are well determined."
            + ("" if self.converged_ else " Training did not converge."),
            repr(self.evidence_),
        ]

    def _evidence_and_error(self) -> tuple[float, float]:
        error = 3.0 if self.posterior_.network.n_hidden else 0.5
        # With free biases there is no true evidence to be near to.
        if not (self.evidence_trusted_ and self.posterior_.bias_precision):
            error = 15
        if not self.update_alpha:
            return self.log_evidence_, error
        given_alpha = self.log_evidence_ - self.evidence_.occam_alpha
        return given_alpha + integrate_alpha(self.posterior_), error

    def _problem(self, table: TrainingTable) -> Problem:
        recipe, network = as_recipe(self.recipe), table.network(self.n_hidden)
        prior = self._prior(table, recipe.free_biases)
        return Problem(network, prior, recipe, self.update_alpha, self.max_iter)

    def _train(self, table: TrainingTable, show: bool) -> Iterator[Fit]:
        problem, rng = self._problem(table), as_generator(self.random_state)
        alpha = one_each("alpha", self.alpha, len(problem.prior.groups), "groups")
        examples = self._examples(table)
        bar = progress_bar(None, "Training", self.n_restarts, show)
        problem = problem._replace(watch=partial(bar.update, 0))
        with bar, limit_threads(problem.network.n_weights):
            for w in problem.network.initial_weights(rng, self.n_restarts):
                yield train(problem, Fit(w, alpha, examples))
                bar.update()

    def _restore(self, table: TrainingTable, fit: Fit) -> Self:
        """Become the network whose weights and α were found, now or earlier."""
        problem = self._problem(table)
        self._adopt(table)
        with limit_threads(problem.network.n_weights):
            self.posterior_, self.evidence_ = approximate(problem, fit)
            self.log_evidence_ = self.evidence_.total
            self.gamma_ = self.posterior_.gamma
            self.saliency_ = saliency(self.posterior_)
            self.converged_, self.n_iter_ = fit.converged, fit.n_steps
            rows, names = fit.history, fit.history[0] if fit.history else ()
            self.history_ = {k: np.array([row[k] for row in rows]) for k in names}

            layers = problem.network.layers(fit.w)
            self.coefs_, self.intercepts_ = map(list, zip(*layers, strict=True))
            self._record_alpha(table, fit.alpha)
            self._complete(table, fit)
        return self

    @abstractmethod
    def _complete(self, table: TrainingTable, fit: Fit) -> None:
        """Record what only this kind of network has."""


class EvidenceMLPClassifier(BayesianClassifier, EvidenceMLP):
    """A one-hidden-layer tanh network that sets its own weight decay.

    Two classes use one logistic output, and more use a softmax. A network may have at
    most 3,000 weights. The table may have text, categories and gaps; `summary` says
    what was done to each column.

    Parameters
    ----------
    n_hidden : int
        The number of hidden units; 0 is logistic regression.
    prior : {"layer", "single", "ard"}
        One α for each layer; one for all weights; or one for each column, and then one
        for the output layer.
    ard_groups : array-like of shape (D,), optional
        Under ``"ard"``, columns with the same entry share an α, as those of a one-hot
        code should. A column of text needs no help.
    recipe : {"modern", "paper"} or Recipe
        How to train, and how to evaluate the evidence.
    alpha : float or array-like of shape (K,)
        The starting precision of each group of weights, or the fixed one. The search
        for the peak starts from the nearest value within 0.01 to 1.
    update_alpha : bool
        Whether to let the evidence set α, as the recipe says. If not, Eq. 6 is zero.
    bias_precision : float
        The precision of the biases' prior; unused if the recipe leaves them free.
    standardize : bool
        Whether to give each input zero mean and unit variance first.
    tame : bool
        Whether to clip wild values and compress extreme skew, in the columns that have
        them.
    n_restarts : int
        How many random starts to train, at most 10,000. The highest evidence wins,
        among those that converged if any did.
    max_iter : int
        The most optimiser steps between two re-estimations of α.
    progress : bool
        Whether a fit that lasts more than a few seconds shows its progress.
    random_state : int, numpy.random.Generator or None
        Seeds the starting weights and the posterior draws. None follows NumPy's seed.

    Attributes
    ----------
    log_evidence_ : float
        Eq. 3, in nats.
    evidence_ : Evidence
        Its terms, by name: see `~core.laplace.Evidence`.
    alpha_, gamma_ : ndarray of shape (K,)
        Each group's precision and number of well-determined weights.
    relevance_ : ndarray of shape (D,)
        Under ``"ard"``: the prior standard deviation of each column's weights, 1 / √α,
        or 0 for a constant column. It rewards curves and rare categories, so rank the
        columns by `feature_importances_`.
    feature_importances_ : ndarray of shape (D,)
        Each column's share of the effect on the predictions: how far they move when its
        value is taken from another training row. `effects` says which way.
    coefs_, intercepts_ : list of ndarray
        As in scikit-learn's ``MLPClassifier``. They act on the output of `scaler_`.
    saliency_ : ndarray of shape (H,)
        How firmly the data need each hidden unit.
    stretch_ : float
        The factor by which the recipe's ``correct_skew`` multiplies the logits, or 1.
    posterior_ : Posterior
        The flat weights, the groups, A and the covariance: see
        `~core.laplace.Posterior`.
    history_ : dict of ndarray
        ``"alpha"``, ``"gamma"``, ``"cost"``, ``"data_error"``, ``"step"`` and
        ``"weights"``, with a row for each minimum on the way to the last.
    converged_ : bool
        Whether the weights and α came to rest.
    evidence_trusted_ : bool
        False if training did not converge, if the classes are nearly separated (G is
        below 2γ), or if three classes or more have more weights than rows. The evidence
        may then be 15 nats out, either way, though predictions can still be good.
        `SampledMLPClassifier.from_network` checks it.
    n_iter_ : int
        Optimiser steps on the way to these weights.
    classes_ : ndarray of shape (C,)
        The sorted labels, in the order of the columns of `predict_proba`.
    n_features_in_ : int
        D, the number of columns.
    feature_names_in_ : ndarray of shape (D,)
        Their names, if the table had names in text.
    encoding_ : Encoding
        What is done to each column, and the names of the inputs that result.
    scaler_ : StandardScaler
        Its ``transform`` encodes rows and then standardises them.

    Examples
    --------
    >>> from evidence_tutorial import EvidenceMLPClassifier, load_dataset
    >>> data = load_dataset("ripley")
    >>> X, y = data.X_train, data.y_train
    >>> net = EvidenceMLPClassifier(3, n_restarts=5).fit(X, y)
    >>> round(net.score(data.X_test, data.y_test), 1)
    0.9
    >>> net.log_evidence_ > EvidenceMLPClassifier(0).fit(X, y).log_evidence_
    True
    """

    @property
    def evidence_trusted_(self) -> bool:
        """Whether training converged, with no sign that Laplace's method fails."""
        # Where the classes are nearly separated, the posterior is lopsided.
        is_separated = self.evidence_.data_error < 2 * self.gamma_.sum()
        n_rows = np.max(self.scaler_.n_samples_seen_)
        is_too_wide = len(self.classes_) > 2 and self._n_weights > n_rows
        return bool(self.converged_ and not (is_separated or is_too_wide))

    def _mean(self, scaled: Array) -> Array:
        mean, covariance = prediction.logit_moments(self.posterior_, scaled)
        return prediction.moderate(self.stretch_ * mean, covariance)

    def _plain(self, scaled: Array) -> Array:
        return prediction.class_probabilities(self._forward(scaled)[1])

    def _draw(self, scaled: Array, n: int, rng: np.random.Generator) -> Array:
        posterior = stretched(self._for_intervals, self.stretch_)
        return prediction.sample_probabilities(posterior, scaled, n, rng)

    def _interval(self, versions: Array, ends: Array, seed: int) -> Array:
        if len(self.classes_) > 2 or len(versions) > 1:
            return super()._interval(versions, ends, seed)
        mean, covariance = prediction.logit_moments(self._for_intervals, versions[0])
        mean, level = self.stretch_ * mean, ends[1] - ends[0]
        return prediction.logistic_interval(mean, covariance, level).swapaxes(0, 1)

    def _complete(self, table: TrainingTable, fit: Fit) -> None:
        recipe, at = as_recipe(self.recipe), (self.posterior_, fit.examples)
        self.stretch_ = find_stretch(*at) if recipe.correct_skew else 1.0
        is_wide = recipe.widen_intervals
        self._for_intervals = widened(*at, self.stretch_) if is_wide else at[0]
