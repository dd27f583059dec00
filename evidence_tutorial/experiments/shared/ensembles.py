"""Train ten networks of one kind on one data set: the task behind most figures."""

import warnings
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from scipy.stats import norm

from evidence_tutorial import (
    Dataset,
    EvidenceMLPClassifier,
    EvidenceMLPRegressor,
    Recipe,
    TableWarning,
)
from evidence_tutorial.core import Array
from evidence_tutorial.core.network import as_inputs
from evidence_tutorial.core.prediction import class_probabilities
from evidence_tutorial.core.recipe import as_recipe
from evidence_tutorial.core.training import Fit
from evidence_tutorial.estimators.validation import TrainingTable, check_training_table

from .statistics import distinct_minima
from .store import Numbers, Task, parallel_map, stored_map

#: The paper trains ten networks of each kind.
N_NETWORKS = 10

#: The terms that add up to Eq. 3, once the first two are negated.
TERMS = ("data_error", "penalty", "occam_weights", "symmetry", "occam_alpha")


@dataclass(frozen=True, eq=False, repr=False)
class OwnTable(Dataset):
    """A `Dataset` encoded from a reader's table. The store and the cache never see it.

    Attributes
    ----------
    columns : tuple of str
        The table's columns, each of which gave one input or more.
    continuous : bool
        Whether the targets are quantities, with no `class_names`.
    """

    columns: tuple[str, ...] = ()
    continuous: bool = False

    def _targets(self, y: Array) -> tuple[Array, tuple[str, ...]]:
        return (y.astype(np.float64), ()) if self.continuous else super()._targets(y)


def training(
    data: Dataset,
    n_hidden: int,
    prior: str = "single",
    recipe: str | Recipe = "paper",
    n_networks: int = N_NETWORKS,
    seed: int = 0,
    options: Mapping[str, Any] | None = None,
) -> Task:
    """Say what to train: ``data`` and ``settings``, from `size_sweep`'s arguments."""
    settings = {
        "n_hidden": n_hidden,
        "prior": prior,
        "recipe": as_recipe(recipe),
        "n_restarts": n_networks,
        "random_state": seed,
        # The paper neither limits the steps nor alters wild values.
        "max_iter": 5000,
        "tame": False,
    }
    return {"data": data, "settings": {**settings, **(options or {})}}


@dataclass(frozen=True, eq=False)
class Ensemble:
    """The S restarts of one `training`.

    Attributes
    ----------
    data : Dataset
    settings : dict
        The arguments of the estimator.
    found : dict
        The weights ``w``, (S, W); ``alpha``, (S, K); ``converged`` and ``n_steps``,
        (S,); their `scores`; and, for an `OwnTable`, the fitted ``networks``.
    draw : dict
        The ``ratio`` and ``training_set``, if the rows are one of several draws.
    """

    data: Dataset
    settings: dict[str, Any]
    found: Numbers
    draw: dict[str, float] = field(default_factory=dict)

    @cached_property
    def table(self) -> pd.DataFrame:
        """A row for each network, with the columns that `size_sweep` describes."""
        n_networks, n_weights = self.found["w"].shape
        about = {
            "dataset": self.data.name,
            **self.draw,
            "n_hidden": self.settings["n_hidden"],
            "n_weights": n_weights,
            "prior": self.settings["prior"],
            "seed": self.settings["random_state"],
            "n_train": len(self.data.y_train),
            "n_test": len(self.data.y_test),
            "network": range(n_networks),
        }
        columns = {k: v for k, v in self.found.items() if k not in ("w", "networks")}
        by_group = {name: list(columns[name]) for name in ("alpha", "gamma")}
        return pd.DataFrame(about | columns | by_group)

    @cached_property
    def networks(self) -> list[Any]:
        """The fitted estimators. Rebuilt from their weights, they have no history."""
        if "networks" in self.found:
            return list(self.found["networks"])
        ends = (self.found[name] for name in ("w", "alpha", "converged", "n_steps"))
        fits = [
            Fit(w, alpha, self.rows.examples, bool(converged), int(n_steps))
            for w, alpha, converged, n_steps in zip(*ends, strict=True)
        ]
        return [self.estimator()._restore(self.rows, fit) for fit in fits]

    @cached_property
    def rows(self) -> TrainingTable:
        """The training rows, as the networks saw them."""
        data = self.data
        return check_training_table(self.estimator(), data.X_train, data.y_train)

    def estimator(self) -> Any:
        """Return an unfitted estimator with these settings."""
        is_continuous = self.data.y_train.dtype.kind == "f"
        kind: Any = EvidenceMLPRegressor if is_continuous else EvidenceMLPClassifier
        return kind(**self.settings | {"progress": False})

    def outputs(self, X: Array, *, moderated: bool = False) -> Array:
        """Return each network's class probabilities, (S, N, C), for rows X, (N, D).

        Regressors give the mean and the mean square of the target, (S, N, 2), which a
        committee can average just as it averages probabilities.
        """
        if not self.data.n_classes:
            moments = [net.predict(X, return_std=True) for net in self.networks]
            mean, std = np.stack(moments, axis=1)
            return np.stack([mean, mean**2 + std**2], axis=-1)
        if moderated:
            proba = np.array([net.predict_proba(X) for net in self.networks])
        else:  # these need no Hessian, and so no `networks`
            network = self.rows.network(self.settings["n_hidden"])
            inputs = as_inputs(self.rows.scaler.transform(X))
            proba = class_probabilities(network.forward(self.found["w"], inputs)[1])
        # A small training set may lack a class, which then has no probability.
        return proba @ np.eye(self.data.n_classes)[np.unique(self.data.y_train)]

    def scores(self) -> Numbers:
        """Compute, from the weights, each network's evidence and how well it does."""
        data, networks, y = self.data, self.networks, self.data.y_test
        train, test = self.outputs(data.X_train), self.outputs(data.X_test)
        moderated = self.outputs(data.X_test, moderated=True)
        scores = {
            "log_evidence": [net.log_evidence_ for net in networks],
            **{t: [getattr(net.evidence_, t) for net in networks] for t in TERMS},
            "gamma_total": [net.gamma_.sum() for net in networks],
            "gamma": [net.gamma_ for net in networks],
            "train_error": error_rate(train, data.y_train),
            "test_error": error_rate(test, y),
            "test_log_likelihood": log_likelihoods(test, y).mean(axis=1),
            "moderated_log_likelihood": log_likelihoods(moderated, y).mean(axis=1),
            "minimum": distinct_minima(np.hstack([train, test])),
        }
        return {name: np.asarray(values) for name, values in scores.items()}


def train(tasks: Sequence[Task], *, title: str) -> list[Ensemble]:
    """Return the networks of each `training`, from the store if they are there."""
    is_private = any(isinstance(task["data"], OwnTable) for task in tasks)
    run = parallel_map if is_private else stored_map
    results = run(fit_ensemble, tasks, title=title)
    return [Ensemble(**t, found=found) for t, found in zip(tasks, results, strict=True)]


def fit_networks(data: Dataset, settings: dict[str, Any]) -> Ensemble:
    """Train the restarts here and now, and leave them unscored."""
    model = Ensemble(data, settings, {}).estimator()
    # A study makes training sets small on purpose, and hundreds of them.
    with warnings.catch_warnings(action="ignore", category=TableWarning):
        networks = model.fit_restarts(data.X_train, data.y_train)
    ends = {
        "w": np.array([net.posterior_.weights for net in networks]),
        "alpha": np.array([net.alpha_ for net in networks]),
        "converged": np.array([net.converged_ for net in networks]),
        "n_steps": np.array([net.n_iter_ for net in networks]),
    }
    return Ensemble(data, settings, {**ends, "networks": networks})


def fit_ensemble(data: Dataset, settings: dict[str, Any]) -> Numbers:
    """Train and score the restarts, and return what `Ensemble` calls ``found``."""
    fitted = fit_networks(data, settings)
    found = fitted.scores() | fitted.found
    if not isinstance(data, OwnTable):
        del found["networks"]
    return found


def error_rate(outputs: Array, y: Array) -> Array:
    """Return the percentage of mistakes, (...), of `Ensemble.outputs`, (..., N, C).

    For quantities y, it is the RMSE as a percentage of their standard deviation.
    """
    if y.dtype.kind == "f":
        return 100 * np.sqrt(np.mean((outputs[..., 0] - y) ** 2, axis=-1)) / y.std()
    return 100 * np.mean(outputs.argmax(axis=-1) != y, axis=-1)


def log_likelihoods(outputs: Array, y: Array) -> Array:
    """Return the log probability, (..., N), that `outputs`, (..., N, C), give to y.

    A probability or a variance that has rounded to zero counts as one machine epsilon.
    """
    least = np.finfo(float).eps
    if y.dtype.kind == "f":
        mean, square = np.moveaxis(outputs, -1, 0)
        return norm.logpdf(y, mean, np.sqrt(np.maximum(square - mean**2, least)))
    return np.log(np.maximum(outputs[..., np.arange(len(y)), y], least))
