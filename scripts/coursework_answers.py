"""Print the values that a marker should expect, for any student numbers, as CSV.

    python scripts/coursework_answers.py 20261234 20265678 --brief occam

The briefs are in book/coursework. A value that rests on a network with hidden units can
differ between machines, which may reach other minima, so its tolerance is wider.
"""

import argparse
import sys
from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy import stats
from scipy.special import log_expit, logsumexp
from sklearn.metrics import brier_score_loss, log_loss, roc_auc_score

from evidence_tutorial import Dataset, EvidenceMLPClassifier, Recipe, load_dataset
from evidence_tutorial.experiments.shared.draws import pooled

Array = NDArray[Any]
Answers = dict[str, tuple[float | str, float]]  # each value, and its tolerance

BASE_RATE, COST = 0.05, 0.1


def occam_data(student: int) -> Dataset:
    """Sixty rows of Ripley's mixture."""
    return load_dataset("ripley-mixture", n_train=60, seed=student)


def grid_log_evidence(X: Array, t: Array, prior: Any) -> float:
    """Integrate a logistic model with `prior` on each weight, N(0, 9) on the bias."""
    axis, step = np.linspace(-12, 12, 121, retstep=True)
    biases, bias_step = np.linspace(-6, 6, 41, retstep=True)
    weights = np.stack(np.meshgrid(axis, axis), axis=-1).reshape(-1, 2)
    drive, log_prior = weights @ X.T, prior.logpdf(weights).sum(axis=1)
    slices = [
        logsumexp(log_prior + log_expit((2 * t - 1) * (drive + bias)).sum(axis=1))
        + stats.norm.logpdf(bias, scale=3)
        for bias in biases
    ]
    return float(logsumexp(slices) + np.log(step**2 * bias_step))


def occam(student: int) -> Answers:
    """Brief 1."""
    data = occam_data(student)
    X, t = (data.X_train - data.X_train.mean(0)) / data.X_train.std(0), data.y_train
    fixed = EvidenceMLPClassifier(0, alpha=1.0, update_alpha=False).fit(X, t)
    by_eq_9 = Recipe.modern(alpha_search="fixed-point")
    free = EvidenceMLPClassifier(0, recipe=by_eq_9).fit(X, t)
    return {
        "data_error": (fixed.evidence_.data_error, 0.02),
        "log_evidence": (fixed.log_evidence_, 0.02),
        "alpha": (free.alpha_[0], 0.03 * free.alpha_[0]),
        "gamma": (free.gamma_[0], 0.02),
        "grid_gaussian": (grid_log_evidence(X, t, stats.norm()), 0.02),
        "grid_peaked": (grid_log_evidence(X, t, stats.laplace(scale=0.5**0.5)), 0.02),
    }


def relevance_data(student: int) -> Dataset:
    """Neal-5 with three noise inputs, its columns shuffled but their names kept."""
    data = load_dataset("neal-5", n_test=2000, seed=student, noise_inputs=3)
    order = np.random.default_rng(student).permutation(8)
    return Dataset(
        "relevance",
        data.X_train[:, order],
        data.y_train,
        data.X_test[:, order],
        data.y_test,
        feature_names=tuple(data.feature_names[i] for i in order),
    )


def neal_probabilities(x1: Array, x2: Array) -> Array:
    """The true probabilities of Neal's classes, (N, 3), by integrating over u."""
    u = (np.arange(400) + 0.5) / 400
    circle = np.hypot(u[:, None] - 0.4, u - 0.5) < 0.35
    label = np.select([circle, 0.8 * u[:, None] + 1.8 * u < 0.6], [0, 1], default=2)
    first, second = (stats.norm.pdf(x[:, None], u, 0.1) for x in (x1, x2))
    mass = np.array([(first @ (label == k) * second).sum(axis=1) for k in range(3)])
    return (mass / mass.sum(axis=0)).T


def relevance(student: int) -> Answers:
    """Brief 2. Students know the columns only as a to h."""
    data = relevance_data(student)
    letters = np.array(list("abcdefgh"))
    x1, x2 = (data.feature_names.index(name) for name in ("x1", "x2"))
    layer, ard = (
        EvidenceMLPClassifier(4, prior=prior, n_restarts=3).fit(
            data.X_train, data.y_train
        )
        for prior in ("layer", "ard")
    )
    loss_layer, loss_ard = (
        log_loss(data.y_test, net.predict_proba(data.X_test)) for net in (layer, ard)
    )
    slack = min(0.03, abs(loss_layer - loss_ard) / 2)  # so that a swap is noticed
    best = neal_probabilities(data.X_test[:, x1], data.X_test[:, x2])
    return {
        "top_two": (" ".join(sorted(letters[np.argsort(ard.relevance_)[-2:]])), 0),
        "loss_layer": (loss_layer, slack),
        "loss_ard": (loss_ard, slack),
        "columns_a_to_h": (" ".join(data.feature_names), 0),
        "best_loss": (log_loss(data.y_test, best), 0.003),
        "best_error": (100 * np.mean(best.argmax(axis=1) != data.y_test), 0.3),
    }


def forecasts_data(student: int) -> Dataset:
    """The supercells, with a random third of the storm days held out."""
    storms = pooled(load_dataset("supercells"))
    X, y, days = storms.X_train, storms.y_train, np.asarray(storms.groups_train)
    shuffled = np.random.default_rng(student).permutation(np.unique(days))
    test = np.isin(days, shuffled[::3])
    return Dataset("forecasts", X[~test], y[~test], X[test], y[test])


def shift(probability: Array, old_rate: float, new_rate: float) -> Array:
    """Correct probabilities for a new base rate, by Bayes' theorem."""
    event = probability * new_rate / old_rate
    return event / (event + (1 - probability) * (1 - new_rate) / (1 - old_rate))


def expense(warn: Array, event: Array) -> float:
    """The mean cost of a storm, had events made up `BASE_RATE` of the cases."""
    cost = np.where(warn, COST, event)
    return (
        BASE_RATE * cost[event == 1].mean() + (1 - BASE_RATE) * cost[event == 0].mean()
    )


def forecasts(student: int) -> Answers:
    """Brief 3."""
    data = forecasts_data(student)
    linear, network = (
        EvidenceMLPClassifier(n_hidden, prior="single", n_restarts=3)
        .fit(data.X_train, data.y_train)
        .predict_proba(data.X_test)[:, 1]
        for n_hidden in (0, 2)
    )
    rate = data.y_train.mean()
    return {
        "brier_logistic": (brier_score_loss(data.y_test, linear), 0.001),
        "auc_logistic": (roc_auc_score(data.y_test, linear), 0.002),
        "brier_network": (brier_score_loss(data.y_test, network), 0.005),
        "threshold": (shift(np.array(COST), BASE_RATE, rate).item(), 0.002),
        "expense": (expense(shift(linear, rate, BASE_RATE) > COST, data.y_test), 0.001),
    }


BRIEFS: dict[str, Callable[[int], Answers]] = {
    brief.__name__: brief for brief in (occam, relevance, forecasts)
}


def main(arguments: list[str] | None = None) -> None:
    """Write a row for each student, brief and quantity."""
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("students", nargs="+", type=int, help="student numbers")
    parser.add_argument("--brief", choices=BRIEFS, help="by default, all three")
    options = parser.parse_args(arguments)
    if min(options.students) < 0:
        parser.error("a student number cannot be negative")
    rows = [
        (
            student,
            brief,
            name,
            value if isinstance(value, str) else f"{value:.4f}",
            error,
        )
        for student in options.students
        for brief in ([options.brief] if options.brief else BRIEFS)
        for name, (value, error) in BRIEFS[brief](student).items()
    ]
    columns = ["student", "brief", "quantity", "value", "tolerance"]
    table = pd.DataFrame(rows, columns=columns)
    table.to_csv(sys.stdout, index=False, float_format="%.2g", lineterminator="\n")


if __name__ == "__main__":
    main()
