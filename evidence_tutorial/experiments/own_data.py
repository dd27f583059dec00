"""From a reader's table to training rows, test rows and the paper's experiments."""

from collections.abc import Iterable
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import logsumexp
from scipy.stats import norm

from .. import Recipe
from ..core import Array
from ..estimators.cells import find_kind, fold
from ..estimators.tables import as_frame, check_layout
from ..estimators.targets import looks_continuous, read_labels
from .ard import error_reductions, input_alphas
from .committees import score_committees
from .correlation import correlation_study
from .generalisation import correlations_within_sizes
from .shared import draws, mean_interval
from .shared.ensembles import Ensemble, OwnTable, log_likelihoods
from .shared.sweeps import join_tables, size_ensembles
from .size import mean_terms

TASKS = "classification", "regression"
SIZES, RATIOS = (0, 2, 3, 4, 6, 8), (0.5, 1, 2, 5, 10, 20)
MAX_WEIGHTS = 250  # training takes time as W³, and a study trains hundreds of networks
N_MEMBERS = 20  # twice the restarts of one size, which often all find one minimum


def inputs_and_target(
    frame: Any, target: Any, leave_out: Iterable[str] = ()
) -> tuple[pd.DataFrame, pd.Series]:
    """Return X, (N, D), and y, (N,), for the rows of a table that have a target.

    `target` is a column's name, or its values. Names match whatever their case and
    outer spaces. X lacks the target and any columns that are in `leave_out`.
    """
    check_layout(frame := as_frame(frame))
    if isinstance(target, str):
        alike = [name for name in frame if fold(name) == fold(target)]
        if target not in alike and len(alike) != 1:
            raise ValueError(
                f"The table has no single column {target!r}, but {list(frame)}. If "
                "those are not the file's headings, read it with read_table."
            )
        name = target if target in alike else alike[0]
        frame, target = frame.drop(columns=name), frame[name]
    if np.shape(target) not in [(len(frame),), (len(frame), 1)]:
        raise ValueError(
            f"The target must be a column's name, or one value for each of the "
            f"{len(frame)} rows, but its shape is {np.shape(target)}."
        )
    y = pd.DataFrame(target).iloc[:, 0].set_axis(frame.index)
    if not (known := y.astype(object).map(fold).notna().to_numpy()).any():
        raise ValueError("The target is empty in every row.")
    used = ~frame.columns.map(fold).isin([*map(fold, leave_out)])
    return frame.loc[known, used], y[known].infer_objects()


def task_of(y: pd.Series, task: str | None = None) -> str:
    """Return `task` if one is given, and otherwise the one that y, (N,), suggests."""
    if task not in (None, *TASKS):
        raise ValueError(f"task must be one of {TASKS}, or None, not {task!r}.")
    # This also refuses numbers misread as text, which would pass for so many classes.
    return task or TASKS[find_kind(y.name, y) == "numeric" and looks_continuous(y)]


def class_numbers(y: Any, task: str) -> Array:
    """Number each row's class, (N,). The rows of a quantity are all of one kind."""
    labels = np.zeros(len(y)) if task == "regression" else read_labels(y)
    return np.unique(labels, return_inverse=True)[1]


def split_rows(y: Any, task: str, *, seed: int = 0) -> tuple[Array, Array]:
    """Return the positions of training rows and of test rows, both in random order.

    Every third row of each class is a test row, so no class is left out of training.
    """
    order = np.random.default_rng(seed).permutation(len(y))
    classes = pd.Series(class_numbers(y, task)[order])
    is_test = classes.groupby(classes).cumcount().to_numpy() % 3 == 2
    return order[~is_test], order[is_test]


def run_studies(
    data: OwnTable, sources: Array, seed: int
) -> tuple[dict[str, pd.DataFrame], dict[str, str]]:
    """Return `TableStudy`'s tables and omissions. `sources` is each input's column."""
    n_rows, omitted = len(data.y_train), {}
    weights = {size: draws.count_weights(data, n_hidden=size) for size in SIZES}
    limit = min(MAX_WEIGHTS, 2 * n_rows)
    sizes = [size for size in SIZES if size <= 2 or weights[size] <= limit]
    if larger := SIZES[len(sizes) :]:
        omitted[f"{larger[0]} hidden units or more"] = f"they need over {limit} weights"
    # The inputs are already scaled, and the scores assume Gaussian noise.
    how: dict[str, Any] = {"options": {"ard_groups": sources, "standardize": False}}
    how["recipe"] = Recipe.modern(noise="gaussian")

    ensembles = size_ensembles(data, sizes=sizes, prior="layer", seed=seed, **how)
    sweep, nets = join_tables(ensembles), [n for e in ensembles for n in e.networks]
    sweep["occam_alpha"] += [net.evidence_.occam_beta for net in nets]
    sweep["trusted"] = [net.evidence_trusted_ for net in nets]
    tables = {
        "networks": sweep.drop(columns=["alpha", "gamma"]),  # arrays fit in no cell
        "terms": mean_terms(sweep),
        "test-error": correlations_within_sizes(sweep),
        "committees": score_committees(ensembles),
    }

    # Restarts of a larger network differ more, but a smaller one reaches a higher R.
    n_hidden = 3 if 3 in sizes and 10 * weights[3] <= n_rows else 2
    fewest, W = 2 * max(data.n_classes, 4), weights[n_hidden]
    grid: dict[str, Any] = {"n_hidden": n_hidden, "seed": seed}
    if len(ratios := [r for r in RATIOS if fewest <= r * W <= n_rows][-3:]) > 1:
        tables["correlation"] = correlation_study(
            data, ratios=ratios, n_committees=4, **grid, **how
        )
    else:
        omitted["The correlation against R"] = f"it needs more rows for {W} weights"

    *fewer, most = (100 * n_rows // (part * W) / 100 for part in (4, 2, 1))
    ratios = [*(r for r in fewer if r * W >= fewest), most]
    plain, ard = (
        draws.ratio_ensembles(data, ratios=ratios, n_sets=1, prior=prior, **grid, **how)
        for prior in ("layer", "ard")
    )
    errors = join_tables(plain + ard)
    tables["ard-networks"] = errors.drop(columns=["alpha", "gamma"])
    tables["ard-errors"] = error_reductions(errors)
    tables["relevance"] = input_alphas(ard[-1], data.columns)
    return tables | {"gains": _gains(ensembles, ard[-1], plain[-1])}, omitted


def _gains(sweep: list[Ensemble], ard: Ensemble, plain: Ensemble) -> pd.DataFrame:
    """Subtract one predictor's log likelihood from another's, test row by test row."""
    data, y = ard.data, ard.data.y_test
    with_ard, without, *by_size = (
        log_likelihoods(nets.outputs(data.X_test, moderated=True), y)
        for nets in [ard, plain, *sweep]
    )
    order = np.argsort(-join_tables(sweep)["log_evidence"].to_numpy(), kind="stable")
    ranked = np.vstack(by_size)[order]
    if data.n_classes:
        blind = np.log(np.bincount(data.y_train)[y] / len(data.y_train))
    else:
        blind = norm.logpdf(y)  # the training targets were standardised
    top, vote = ranked[0], logsumexp(ranked[:N_MEMBERS], axis=0, b=1 / N_MEMBERS)
    gains = {
        "the choice over no inputs": top - blind,
        "the choice over a random network": top - ranked.mean(axis=0),
        "the choice over the best size": top - max(by_size, key=np.mean).mean(axis=0),
        "a committee over the choice": vote - top,
        "ARD over no ARD": np.mean(with_ard - without, axis=0),
    }
    rows = [(name, *mean_interval(gain)) for name, gain in gains.items()]
    return pd.DataFrame(rows, columns=["of", "gain", "low", "high"])
