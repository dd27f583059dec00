"""The evidence of ever wider networks, and of the Gaussian process that they tend to.

The incoming weights have α = 1, and the outgoing ones α = N_h / `OUTPUT_WIDTH`², so
that the prior variance of a logit is the same at every width.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
from scipy.stats import qmc
from sklearn.preprocessing import scale

from evidence_tutorial import (
    Dataset,
    EvidenceMLPClassifier,
    Recipe,
    SampledMLPClassifier,
    load_dataset,
)
from evidence_tutorial.core import Array

from ..shared.changes import rescore, training_examples
from ..shared.statistics import stack
from ..shared.store import stored_map, stored_restarts

DATASETS = ("xor", "diabetes")
N_ROWS = 100
WIDTHS = (1, 2, 4, 8, 16, 32, 64)
OUTPUT_WIDTH = 4.0
BIAS_WIDTH = 3.0

#: The ways to count a minimum's copies and measure its curvature, by column.
FORMULAS = {
    "all copies": Recipe.paper(),
    "one copy": Recipe.paper(symmetry="none"),
    "modern": Recipe.modern(),
}

_EFFORT = {"n_particles": 64, "n_runs": 8, "n_leapfrog": 30}
_TO_THE_MINIMUM = Recipe(optimizer="newton", tolerance=1e-8, free_biases=False)
_ON_FEATURES: dict[str, Any] = {"n_hidden": 0, "alpha": 1.0, "standardize": False}
# Every method must see the same inputs, so no column may be clipped or compressed.
_AS_GIVEN: dict[str, Any] = {"tame": False, "progress": False}


def unit_covariance(X: Array) -> Array:
    """Return the prior mean of z(x) z(x') for one hidden unit, (N, N), at X, (N, D)."""
    # Sobol's points cover the prior more evenly than random ones. The seed is part of
    # the rule of integration, and not a source of noise worth varying.
    units = qmc.MultivariateNormalQMC(np.zeros(X.shape[1] + 1), seed=0).random(2**14)
    z = np.tanh(X @ units[:, :-1].T + BIAS_WIDTH * units[:, -1])
    return z @ z.T / len(units)


def limit_features(X: Array, output_width: float = OUTPUT_WIDTH) -> Array:
    """Return inputs, (N, N), on which logistic regression with α = 1 is the limit.

    They are a square root of the logits' covariance at the standardised X, (N, D),
    without the output's bias, which logistic regression supplies.
    """
    covariance = unit_covariance(scale(X)) + 1e-8 * np.eye(len(X))  # above rounding
    return output_width * np.linalg.cholesky(covariance)


def limit_by_laplace(data: Dataset, output_width: float = OUTPUT_WIDTH) -> float:
    """Return Laplace's log evidence for the Gaussian process, whose cost is convex."""
    model = EvidenceMLPClassifier(
        recipe=_TO_THE_MINIMUM, update_alpha=False, **_ON_FEATURES, **_AS_GIVEN
    )
    features = limit_features(data.X_train, output_width)
    return model.fit(features, data.y_train).log_evidence_


def limit_sweep(
    data: Dataset, output_widths: Sequence[float], *, seed: int = 0
) -> pd.DataFrame:
    """Find the evidence of the Gaussian process for each σ_v in `output_widths`.

    Returns
    -------
    DataFrame
        A row an ``output_width``: ``sampled``, ``sampled_se`` and ``resolved``, as in
        `width_sweep`, and ``laplace``.
    """
    if min(output_widths, default=0) <= 0:
        raise ValueError(f"Give positive output widths, not {output_widths}.")
    settings = _ON_FEATURES | _EFFORT | {"random_state": seed}
    # Scaling α is the same as scaling the features, and keeps the store's probe steady.
    alphas = [float(OUTPUT_WIDTH / one) ** 2 for one in output_widths]
    tasks = [
        {"data": data, "settings": settings | {"alpha": alpha}, "limit": True}
        for alpha in alphas
    ]
    table = pd.DataFrame(stored_map(_sample, tasks, description="Sampling"))
    table.insert(0, "output_width", output_widths)
    return table.assign(laplace=[limit_by_laplace(data, one) for one in output_widths])


def width_sweep(
    data: Dataset, *, widths: Sequence[int] = WIDTHS, seed: int = 0
) -> pd.DataFrame:
    """Find the evidence at each width, and in the limit.

    Width 0 is logistic regression on the inputs, with α = 1. With three or more
    classes, the limit has an independent Gaussian process for each logit.

    Returns
    -------
    DataFrame
        A row a width, in rising order, and a last row whose ``n_hidden`` is infinite:
        ``dataset``; ``sampled``, with its ``sampled_se``; ``resolved``, which is false
        if the sampler warned; and each of the `FORMULAS`, at the best of three
        restarts. In the limit there is one peak and one curvature, so they agree.
    """
    if min(widths, default=-1) < 0:
        raise ValueError(f"Give one or more widths, none negative, not {list(widths)}.")
    widths = sorted(set(widths))
    networks = [
        {"n_hidden": h, "prior": "layer", "alpha": (1.0, h / OUTPUT_WIDTH**2)}
        if h
        else {"n_hidden": 0, "prior": "single", "alpha": 1.0}
        for h in widths
    ]
    shared = _EFFORT | {"random_state": seed}
    tasks = [{"data": data, "settings": one | shared} for one in networks]
    tasks.append({"data": data, "settings": _ON_FEATURES | shared, "limit": True})
    sampled = pd.DataFrame(stored_map(_sample, tasks, description="Sampling"))

    X, y = data.X_train, data.y_train
    fixed = {"recipe": _TO_THE_MINIMUM, "update_alpha": False, "n_restarts": 3}
    fits = [(X, y, one | fixed | {"random_state": seed}) for one in networks]
    scores = [_best_scores(one.networks(), data) for one in stored_restarts(fits)]
    scores.append(dict.fromkeys(FORMULAS, limit_by_laplace(data)))

    which = pd.DataFrame({"dataset": data.name, "n_hidden": [*widths, np.inf]})
    return which.join([sampled, pd.DataFrame(scores)])


def wide_networks(
    names: Sequence[str] = DATASETS, *, widths: Sequence[int] = WIDTHS, seed: int = 0
) -> pd.DataFrame:
    """Stack `width_sweep` for `N_ROWS` training rows of each named data set."""
    sets = [load_dataset(name, n_train=N_ROWS, seed=seed) for name in names]
    return stack(width_sweep(data, widths=widths, seed=seed) for data in sets)


def _sample(
    data: Dataset, settings: dict[str, Any], limit: bool = False
) -> dict[str, Any]:
    X = limit_features(data.X_train) if limit else data.X_train
    model = SampledMLPClassifier(**settings, **_AS_GIVEN).fit(X, data.y_train)
    return {
        "sampled": model.log_evidence_,
        "sampled_se": model.log_evidence_se_,
        "resolved": model.converged_,
    }


def _best_scores(
    networks: Sequence[EvidenceMLPClassifier], data: Dataset
) -> dict[str, float]:
    examples = training_examples(networks[0], data.X_train, data.y_train)
    return {
        name: max(rescore(net, examples, recipe).total for net in networks)
        for name, recipe in FORMULAS.items()
    }
