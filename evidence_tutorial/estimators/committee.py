"""A model with nothing to tune: many networks, weighed by their evidence."""

from collections.abc import Iterator, Sequence
from dataclasses import KW_ONLY, dataclass
from functools import cache
from typing import Any, ClassVar

import numpy as np
import pandas as pd
from scipy.special import logsumexp
from sklearn.utils.validation import check_is_fitted

from ..core import Array
from ..core.recipe import Recipe
from . import committee_rules as rules
from .base import TableEstimator
from .classifier_base import BayesianClassifier
from .committee_search import repeats, search, sizes_of
from .mlp import EvidenceMLP, EvidenceMLPClassifier
from .settings import SOFT_RULES
from .validation import TrainingTable


@dataclass(eq=False, repr=False)
class EvidenceCommittee(TableEstimator):
    """The search and the vote, for any target. Subclasses describe the settings."""

    _member: ClassVar[type[EvidenceMLP]]

    sizes: Sequence[int] | None = None
    _: KW_ONLY
    priors: Sequence[str] = ("layer", "ard")
    n_restarts: int = 1
    rule: str = "blended"
    temperature: float = 10.0
    n_members: int = 10
    hard_ard: bool = False
    max_weights: int = 300
    recipe: str | Recipe = "modern"
    alpha: float = 0.1
    n_jobs: int | None = 1

    def _fit(self, table: TrainingTable) -> None:
        if self.hard_ard and "ard" not in self.priors:
            raise ValueError("hard_ard needs 'ard' among the priors, to rank inputs.")
        run = cache(lambda columns: search(self, table.select(columns)))
        kept = tuple(table.columns.tolist())
        if self.hard_ard:
            relevance = self._relevance(run(kept)[0], len(kept))
            kept = rules.hard_ard(relevance, lambda k: run(k)[0][0].log_evidence_)
        self.networks_, self.skipped_sizes_ = run(kept)
        self._adopt(table)
        self.inputs_ = np.array(kept)
        self.weights_ = self._vote(self.networks_, self.rule)
        self.n_iter_ = sum(net.n_iter_ for net in self.networks_)
        self.converged_ = any(net.converged_ for net in self.networks_)

    @property
    def results_(self) -> pd.DataFrame:
        """A table with a row for each of `networks_`."""
        check_is_fitted(self, "networks_")
        rows = [
            {
                "n_hidden": net.n_hidden,
                "prior": net.prior,
                "n_weights": net._n_weights,
                "gamma": net.gamma_.sum(),
                "data_error": net.evidence_.data_error,
                "log_evidence": net.log_evidence_,
                "converged": net.converged_,
            }
            for net in self.networks_
        ]
        table = pd.DataFrame(rows)
        return table.assign(repeat=repeats(self.networks_), weight=self.weights_)

    @property
    def log_evidence_(self) -> float:
        """The log mean evidence of the sizes and priors, with α integrated out."""
        return self._evidence_and_error()[0]

    @property
    def evidence_trusted_(self) -> bool:
        """Whether the top network's evidence can be trusted, as its class explains."""
        return self.networks_[0].evidence_trusted_

    @property
    def relevance_(self) -> pd.Series:
        """Each column's share of ARD's relevance, by name and in the table's order."""
        check_is_fitted(self, "networks_")
        shares = self._relevance(self.networks_, self.n_features_in_)
        return pd.Series(shares, index=self.encoding_.names, name="relevance")

    def _evidence_and_error(self) -> tuple[float, float]:
        table = self.results_
        scores = [net._evidence_and_error() for net in self.networks_]
        table[["evidence", "error"]] = scores
        models = table.groupby(["n_hidden", "prior"])["evidence"].max()
        shares = np.exp(table["evidence"] - models.max())
        error = np.average(table["error"], weights=shares)
        error = error if self.evidence_trusted_ else table["error"][0]
        return float(logsumexp(models, b=1 / len(models))), float(error)

    def _describe(self) -> list[str]:
        results = self.results_
        results["columns"] = [len(net._columns) for net in self.networks_]
        models = results.groupby(["n_hidden", "prior", "columns"], as_index=False).agg(
            log_evidence=("log_evidence", "max"), weight=("weight", "sum")
        )
        headings = ["hidden units", "prior", "columns", "log evidence", "vote"]
        parts = [
            f"Log evidence {self.log_evidence_:.2f} nats, with alpha integrated out. "
            f"{len(results)} networks trained, {results.converged.sum()} converged.",
            models.sort_values("log_evidence", ascending=False)
            .set_axis(headings, axis=1)
            .to_string(index=False, float_format="{:z.2f}".format),
            f"The vote (rule: {self.rule}) mixes their predictions. It is not the "
            "probability\nthat a model is right: judge that by the log evidence.",
        ]
        if self.skipped_sizes_:
            parts += [f"Sizes left out by max_weights: {self.skipped_sizes_}."]
        return parts

    def _smallest_size(self) -> int:
        return sizes_of(self)[0]

    @property
    def _n_weights(self) -> int:
        return max(net._n_weights for net in self.networks_)

    def _voters(self, scaled: Array) -> Iterator[tuple[float, Any, Array]]:
        """Yield each voter's share, the voter, and what it reads of `scaled`."""
        for share, net in zip(self.weights_, self.networks_, strict=True):
            if share:
                is_read = np.isin(self.encoding_.sources, net._columns)
                yield share, net, scaled[:, is_read]

    def _plain(self, scaled: Array) -> Array:
        return self._average("_plain", scaled)

    def _average(self, method: str, scaled: Array) -> Array:
        voters = self._voters(scaled)
        return np.sum([s * getattr(net, method)(rows) for s, net, rows in voters], 0)

    def _draw(self, scaled: Array, n: int, rng: np.random.Generator) -> Array:
        # A draw first picks a network, so it includes their disagreement.
        shares, networks, rows = zip(*self._voters(scaled), strict=True)
        chosen = rng.choice(len(shares), size=n, p=shares)
        turns = zip(*np.unique(chosen, return_counts=True), strict=True)
        draws = [networks[i]._draw(rows[i], count, rng) for i, count in turns]
        return np.concatenate(draws)[np.argsort(np.argsort(chosen, kind="stable"))]

    def _vote(self, networks: list[Any], rule: str) -> Array:
        evidence = np.array([net.log_evidence_ for net in networks])
        converged = np.array([net.converged_ for net in networks])
        # With little noise a network can be far ahead of the rest, and still improving.
        eligible = converged | (evidence > evidence[converged].max(initial=-np.inf))
        if rule in SOFT_RULES:  # finding a minimum twice does not double its mass
            eligible &= ~repeats(networks)
        voters = [net for net, seat in zip(networks, eligible, strict=True) if seat]
        weights = np.zeros(len(networks))
        weights[eligible] = rules.member_weights(
            evidence[eligible],
            rule=rule,
            n_hidden=[net.n_hidden for net in voters],
            fresh_error=[net.evidence_.data_error + net.gamma_.sum() for net in voters],
            n_members=self.n_members,
            temperature=self.temperature,
        )
        return weights

    def _relevance(self, networks: list[Any], n_columns: int) -> Array:
        if not (ard := [net for net in networks if net.prior == "ard"]):
            raise AttributeError("relevance_ needs 'ard' among the priors.")
        each = [np.bincount(net._columns, net.relevance_, n_columns) for net in ard]
        return rules.pooled_relevance(each, weights=self._vote(ard, "weighted"))


class EvidenceCommitteeClassifier(BayesianClassifier, EvidenceCommittee):
    """Train networks of several sizes and priors, and let the evidence weigh them.

    Every row is used for training: there is no validation split. The table may have
    text, categories and gaps; `summary` says what was done to each column.

    Parameters
    ----------
    sizes : sequence of int, optional
        The numbers of hidden units to try; 0 is logistic regression. By default 0, 2
        and 4; then 8, unless four units are 30 nats behind; and then 16, if eight are
        three nats ahead, or if a fine pattern of at most two inputs may be hiding.
    priors : sequence of {"single", "layer", "ard"}
        The priors to try at each size.
    n_restarts : int
        Random starts for each size and prior, at most 10,000. Logistic regression needs
        only one.
    rule : {"blended", "weighted", "best", "best-size", "ranked"}
        ``"weighted"`` weighs each distinct minimum by its evidence, which scores a
        model over all of its learning. ``"blended"``, our own rule, averages the log
        evidence with -(G + γ), which estimates how well the model predicts at the end:
        that favours one that was slow to learn a fine pattern. The others take the
        network with the highest evidence; all of the size with the best mean; or the
        top `n_members`.
    temperature : float
        The first two rules divide their scores by this. ``"weighted"`` with 1 is Bayes'
        rule, but the estimates err by a few nats, and softer weights predict better.
    n_members : int
        The size of a ``"ranked"`` committee.
    hard_ard : bool
        Whether to drop the least relevant inputs, as many as the evidence allows. This
        repeats the search on up to nine sets of inputs.
    max_weights : int
        To save time, a size that would need more weights reads only the columns that do
        most for the smallest, which always reads them all, up to 3,000 weights.
    alpha : float
        Every network's starting precision.
    recipe, standardize, tame, max_iter, progress
        As for `EvidenceMLPClassifier`.
    n_jobs : int
        Worker processes, as in scikit-learn. The result does not depend on it.
    random_state : int, numpy.random.Generator or None
        Seeds the starting weights and the posterior draws.

    Attributes
    ----------
    log_evidence_ : float
        The log of the mean evidence of the sizes and priors, in nats. Each α is
        integrated out, with ln α uniform from 0.03 to 30, so it falls if useless
        columns are added. `compare` says how far to trust a difference.
    feature_importances_ : ndarray of shape (D,)
        As for `EvidenceMLPClassifier`. The committee's members have none.
    results_ : DataFrame
        A row for each of `networks_`: ``n_hidden``, ``prior``, ``n_weights``, ``gamma``
        (its well-determined weights), ``data_error`` (G), ``log_evidence``,
        ``converged``, ``repeat`` (whether a higher row found the same minimum) and
        ``weight`` (its share of the vote).
    relevance_ : Series of length D
        Each column's share of the relevance, by name, pooled over the networks with the
        ARD prior by their evidence. A constant or dropped column has none.
    networks_ : list of EvidenceMLPClassifier
        Every network, by falling evidence. Each reads its ``encoding_.names``.
    weights_ : ndarray of shape (S,)
        Their shares of the vote. One that did not converge votes only if it beats all
        of those that did.
    inputs_ : ndarray of int
        The columns in use: all of them, without `hard_ard`.
    skipped_sizes_ : list of int
        The sizes that could not read even one column within `max_weights`.
    converged_ : bool
        Whether any network converged.
    evidence_trusted_ : bool
        That of the network with the highest evidence.
    n_iter_ : int
        Optimiser steps, summed over `networks_`.
    classes_, n_features_in_, feature_names_in_, encoding_, scaler_
        As for `EvidenceMLPClassifier`.

    Examples
    --------
    >>> from evidence_tutorial import EvidenceCommitteeClassifier, load_dataset
    >>> data = load_dataset("ripley")
    >>> X, y = data.X_train, data.y_train
    >>> committee = EvidenceCommitteeClassifier().fit(X, y)
    >>> round(committee.score(data.X_test, data.y_test), 1)
    0.9
    >>> lower, upper = committee.predict_interval(data.X_test)
    >>> lower.shape
    (1000, 2)
    """

    _member = EvidenceMLPClassifier

    def _mean(self, scaled: Array) -> Array:
        return np.minimum(self._average("_mean", scaled), 1)  # rounding could pass 1
