"""Run the chapters' studies on one table, and compare choices on its test rows."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.special import logsumexp
from scipy.stats import norm

from evidence_tutorial import Recipe

from ..ard.study import ard_error_study, error_reductions, relevance_study
from ..correlation.study import correlation_study
from ..generalisation.study import correlations_within_sizes
from ..shared.claims import N_TRAINING_SETS
from ..shared.committees import score_committees
from ..shared.draws import draw_training_sets, train_on_draws
from ..shared.ensembles import N_NETWORKS, Ensemble
from ..shared.own_table import OwnTable
from ..shared.statistics import mean_interval
from ..shared.sweeps import join_tables, size_ensembles
from ..size.study import mean_terms
from .plan import Plan
from .split import Split

#: With the committee's looser tolerance. The paper's recipe gives the biases no prior.
RECIPE = Recipe.modern(tolerance=1e-4)
#: Twice the restarts of one size, which often all find the same minimum.
N_MEMBERS = 2 * N_NETWORKS


def run_studies(split: Split, plan: Plan, *, seed: int) -> dict[str, pd.DataFrame]:
    """Return the tables of `TableStudy`, which describes them."""
    data = split.data
    options = {"ard_groups": split.sources, "progress": False}
    options |= {"tame": False, "standardize": False}  # both have been done
    how: dict[str, Any] = {
        "recipe": RECIPE,
        "options": options,
    }
    tables: dict[str, pd.DataFrame] = {}
    gains: dict[str, NDArray[Any]] = {}

    if plan.n_hidden:
        ensembles = size_ensembles(
            data, sizes=plan.sizes, prior="layer", seed=seed, **how
        )
        sweep = join_tables(ensembles, dataset=data.name)
        networks = [net for ensemble in ensembles for net in ensemble.networks]
        sweep["occam_alpha"] += [net.evidence_.occam_beta for net in networks]
        sweep["trusted"] = [
            getattr(n, "evidence_trusted_", n.converged_) for n in networks
        ]
        tables["networks"], tables["terms"] = sweep, mean_terms(sweep)
        tables["test-error"] = correlations_within_sizes(sweep)
        tables["committees"] = score_committees(ensembles, data=data)
        gains |= _gains_of_choosing(ensembles, sweep, data)

    grid: dict[str, Any] = {"n_hidden": plan.n_hidden, "seed": seed}
    if plan.ratios:
        # By the paper's own recipe: the modern one's restarts mostly find one minimum.
        tables["correlation"] = correlation_study(
            data,
            ratios=plan.ratios,
            n_committees=N_TRAINING_SETS,
            options=options,
            **grid,
        )

    if not plan.n_hidden:
        how["n_networks"] = 1  # a linear model has only one minimum
    errors = ard_error_study(data, ratios=plan.ard_ratios, **grid, **how)
    tables["ard-networks"], tables["ard-errors"] = errors, error_reductions(errors)
    # These networks have just been trained, so the rest comes from the cache.
    grid |= {"ratios": plan.ard_ratios[-1:], "n_sets": 1}
    tables["relevance"] = relevance_study(data, **grid, **how)
    draws = draw_training_sets(data, **grid)
    ard, plain = (
        train_on_draws(draws, n_hidden=plan.n_hidden, prior=prior, **how)[0]
        for prior in ("ard", "layer")
    )
    gains["ARD over no ARD"] = np.mean(
        ard.log_likelihoods - plain.log_likelihoods, axis=0
    )

    intervals = [(name, *mean_interval(gain)) for name, gain in gains.items()]
    tables["gains"] = pd.DataFrame(intervals, columns=["of", "gain", "low", "high"])
    # α and γ by group are arrays, which have no place in a cell.
    return {
        name: table
        if name == "relevance"
        else table.drop(columns=["alpha", "gamma"], errors="ignore")
        for name, table in tables.items()
    }


def _gains_of_choosing(
    ensembles: Sequence[Ensemble], sweep: pd.DataFrame, data: OwnTable
) -> dict[str, NDArray[Any]]:
    """Return by how much one predictor's log likelihood beats another's on each row."""
    scores = np.concatenate([ensemble.log_likelihoods for ensemble in ensembles])
    ranked = scores[np.argsort(-sweep["log_evidence"].to_numpy(), kind="stable")]
    chosen, members = ranked[0], ranked[:N_MEMBERS]
    by_size = [ensemble.log_likelihoods.mean(axis=0) for ensemble in ensembles]
    vote = logsumexp(members, axis=0) - np.log(len(members))
    return {
        "the choice over no inputs": chosen - _without_inputs(data),
        "the choice over a random network": chosen - scores.mean(axis=0),
        "the choice over the best size": chosen - max(by_size, key=np.mean),
        "a committee over the choice": vote - chosen,
    }


def _without_inputs(data: OwnTable) -> NDArray[Any]:
    """Return each test target's log likelihood, given only the training targets."""
    if data.continuous:
        return norm.logpdf(data.y_test, data.y_train.mean(), data.y_train.std())
    return np.log(np.bincount(data.y_train)[data.y_test] / len(data.y_train))
