"""Let each criterion choose α, a size and a restart, on many training sets."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
import pandas as pd

from evidence_tutorial import Recipe
from evidence_tutorial.core.recipe import as_recipe

from ..shared.draws import count_weights
from ..shared.sampling import Case, sample_cases
from ..shared.statistics import stack
from ..shared.store import stored_map
from .choices import LABELS, SET, choose
from .criteria import fitted_scores, held_out_scores
from .sets import REFERENCE_SIZE, TrainingSet

SIZES = (0, 2, 4, 8)
ALPHAS = (0.03, 0.1, 0.3, 1.0, 3.0, 10.0)
PREDICTORS = ("modern", "paper", "sampled")
#: The sampler's effort is raised only once, for there are hundreds of its fits.
MAX_RAISES = 1


def alpha_choices(
    sets: Sequence[TrainingSet], *, n_hidden: int = 8, alphas: Sequence[float] = ALPHAS
) -> pd.DataFrame:
    """Set the α of one network in several ways, and test its moderated output.

    Returns
    -------
    DataFrame
        As from `choose`. Three criteria and chance pick among the fixed `alphas`, and
        ``excess`` is measured from the best of those. Three more need no grid, and may
        beat it: ``peak`` is the modern recipe, ``fixed_point`` is Eq. 9 alone, and
        ``unit_alpha`` holds α at 1.
    """

    def run(function: Callable[..., Any], **choice: Any) -> pd.DataFrame:
        choice = {"sizes": (n_hidden,), "recipe": Recipe.modern()} | choice
        return _networks(function, sets, n_restarts=1, **choice)

    grid, held_out = (run(f, alphas=alphas) for f in (fitted_scores, held_out_scores))
    scores = grid[["modern_evidence", "training_error"]].assign(
        cross_validation=held_out["cross_validation"], test_loss=grid["committee_loss"]
    )
    searches = {
        "peak": run(fitted_scores),
        "fixed_point": run(
            fitted_scores, recipe=Recipe.modern(alpha_search="fixed-point")
        ),
        "unit_alpha": run(fitted_scores, alphas=(1.0,)),
    }
    best = scores["test_loss"].groupby(LABELS, sort=False).min()
    excesses = [
        (found["committee_loss"].droplevel("candidate") - best)
        .reset_index(name="excess")
        .assign(criterion=name)
        for name, found in searches.items()
    ]
    choices = choose(scores.reset_index())
    return stack([*excesses, choices])[choices.columns]


def size_scores(
    sets: Sequence[TrainingSet],
    *,
    sizes: Sequence[int] = SIZES,
    n_restarts: int = 3,
    predictor: str = "modern",
) -> pd.DataFrame:
    """Score every size by every criterion, and test one predictor of each size.

    Parameters
    ----------
    sets : sequence of TrainingSet
    sizes : sequence of int
        Numbers of hidden units; 0 is logistic regression. The prior is "single".
    n_restarts : int
        A criterion for single networks gives a size its mean over these.
    predictor : {"modern", "paper", "sampled"}
        What is tested: the modern restarts' average moderated output; one restart by
        the paper's recipe, drawn at random, with plain outputs; or the sampler's
        posterior. Training error and BIC come from the paper's networks in the second
        case, and from the modern ones otherwise.

    Returns
    -------
    DataFrame
        A row a training set and size: ``dataset``, ``R``, ``seed``, ``n_train``,
        ``n_hidden``, ``n_weights``, the seven criteria of `choices.CRITERIA` (higher is
        better), ``converged`` (a share of the restarts), and the predictor's
        ``test_loss`` (nats a row) and ``test_error`` (per cent). ``exact_evidence`` is
        sampled, with α integrated out; it has an ``exact_se``, and is resolved where
        ``trusted`` is true.
    """
    if predictor not in PREDICTORS:
        raise ValueError(f"predictor must be one of {PREDICTORS}, not {predictor!r}.")
    paper, modern, held_out, sampled = _size_tables(sets, sizes, n_restarts)
    fitted = paper if predictor == "paper" else modern
    tested = {
        "modern": modern[["committee_loss", "committee_error"]],
        "paper": paper[["test_loss", "test_error"]],
        "sampled": sampled[["sampled_loss", "sampled_error"]],
    }[predictor]
    table = pd.DataFrame(
        {
            **sampled[["n_hidden", "n_weights"]],
            "paper_evidence": paper["paper_evidence"],
            "modern_evidence": modern["modern_evidence"],
            "exact_evidence": sampled["exact"],
            **fitted[["training_error", "bic"]],
            **held_out[["cross_validation", "conditional"]],
            **sampled[["exact_se", "trusted"]],
            "converged": fitted["converged"],
            "test_loss": tested.iloc[:, 0],
            "test_error": tested.iloc[:, 1],
        }
    )
    return table.droplevel("candidate").reset_index()


def size_costs(
    sets: Sequence[TrainingSet], *, sizes: Sequence[int] = SIZES, n_restarts: int = 3
) -> pd.DataFrame:
    """Count the multiply-adds that each criterion needs to score all the sizes.

    Arguments are as for `size_scores`, whose runs are shared.

    Returns
    -------
    DataFrame
        ``dataset``, ``R``, ``seed``, ``criterion`` and ``work``.
    """
    paper, modern, held_out, sampled = _size_tables(sets, sizes, n_restarts)
    work = pd.DataFrame(
        {
            "paper_evidence": paper["work"],
            "modern_evidence": modern["work"],
            "exact_evidence": sampled.eval("2 * n_train * n_weights * n_gradients"),
            "training_error": modern["work"],
            "bic": modern["work"],
            "cross_validation": held_out["work"],
            "conditional": held_out["conditional_work"],
        }
    )
    totals = work.groupby(SET, sort=False).sum().reset_index()
    return totals.melt(SET, var_name="criterion", value_name="work")


def restart_scores(
    sets: Sequence[TrainingSet],
    *,
    n_hidden: int = REFERENCE_SIZE,
    n_restarts: int = 10,
    recipe: str | Recipe = "paper",
    cross_validate: bool = False,
) -> pd.DataFrame:
    """Train restarts of one size by `recipe`, and score the same networks in each way.

    Returns
    -------
    DataFrame
        A row a network: ``dataset``, ``R``, ``seed``, ``n_train``, ``paper_evidence``,
        ``modern_evidence``, ``training_error`` and ``bic`` (higher is better),
        ``converged``, the ``test_loss`` and ``test_error`` of its plain outputs, and
        the ``committee_loss`` and ``committee_error`` of all the restarts' mean
        moderated output. If `cross_validate`, there is also the ``cross_validation``
        score of its starting weights.
    """
    choice = {
        "sizes": (n_hidden,),
        "recipe": as_recipe(recipe),
        "n_restarts": n_restarts,
    }
    table = _networks(fitted_scores, sets, **choice).drop(columns="work")
    if cross_validate:
        held_out = _networks(held_out_scores, sets, **choice)
        table["cross_validation"] = held_out["own_cross_validation"].to_numpy()
    return table.droplevel("candidate").reset_index()


def _networks(
    function: Callable[..., pd.DataFrame], sets: Sequence[TrainingSet], **choice: Any
) -> pd.DataFrame:
    """Apply `function` to each training set: a row a network, by set and candidate."""
    tasks = [{"data": s.data, "random_state": s.seed, **choice} for s in sets]
    label = "Cross-validating" if function is held_out_scores else "Training"
    tables = map(pd.DataFrame, stored_map(function, tasks, description=label))
    keys = [(s.data.name, s.ratio, s.seed, len(s.data.y_train)) for s in sets]
    table = pd.concat(tables, keys=keys, names=LABELS).droplevel(-1)
    return table.set_index("candidate", append=True)


def _size_tables(
    sets: Sequence[TrainingSet], sizes: Sequence[int], n_restarts: int
) -> list[pd.DataFrame]:
    """Return the paper's, modern, held-out and sampled scores: a row a set and size."""
    if len(set(sizes)) < 2:
        raise ValueError(f"A choice needs at least two sizes, not {list(sizes)}.")
    tables = [
        _networks(function, sets, sizes=sizes, recipe=recipe, n_restarts=n_restarts)
        .groupby([*LABELS, "candidate"], sort=False)
        .mean()
        for function, recipe in [
            (fitted_scores, Recipe.paper()),
            (fitted_scores, Recipe.modern()),
            (held_out_scores, Recipe.modern()),
        ]
    ]
    cases = [Case(s.data, size, "single", s.seed) for s in sets for size in sizes]
    priors = [{"alpha": None}] * len(cases)
    sampled = sample_cases(cases, priors=priors, max_raises=MAX_RAISES).assign(
        n_hidden=np.tile(sizes, len(sets)),
        n_weights=[count_weights(c.data, n_hidden=c.n_hidden) for c in cases],
    )
    return [*tables, sampled.set_index(tables[0].index)]
