"""Let each criterion choose α, a size and a restart, on many training sets."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
from sklearn.model_selection import StratifiedKFold, train_test_split

from evidence_tutorial import Dataset, Recipe, load_dataset
from evidence_tutorial.datasets.generators import GENERATORS

from .exact import REAL_TABLES, rescore
from .repairs import SEARCHES
from .shared.draws import Draw, count_weights, draw_training_sets, pooled, split_again
from .shared.ensembles import error_rate, fit_networks, log_likelihoods, training
from .shared.figures import Outputs
from .shared.paper import title
from .shared.statistics import stack
from .shared.store import Numbers, stored_map

SIZES = (0, 2, 4, 8)
ALPHAS = (0.03, 0.1, 0.3, 1.0, 3.0, 10.0)
N_FOLDS = 5
#: R is the number of rows per weight of a network with this many hidden units.
REFERENCE_SIZE = 4

#: The columns that tell one training set from another.
SET = ["dataset", "R", "seed", "n_train"]
#: Columns of scores, of which the highest wins.
CRITERIA = {
    "cross_validation": "cross-validation",
    "modern_evidence": "modern evidence",
    "paper_evidence": "paper's evidence",
    "bic": "BIC",
    "training_error": "training error",
    "largest": "always the largest",
    "chance": "chance",
}
NAMES = CRITERIA | {
    "peak": "our climb",
    "fixed_point": "Eq. 9 alone",
    "mackay": "Eq. 9, no skew correction",
    "unit_alpha": "α = 1",
    "average": "average of all",
}


def training_sets(
    sources: Sequence[str | Dataset] = ("ripley-mixture", "yin-yang"),
    *,
    ratios: Sequence[float] = (2, 20),
    n_sets: int = 6,
    n_hidden: int = REFERENCE_SIZE,
    seed: int = 0,
) -> list[Draw]:
    """Draw `n_sets` sets from each source at each R, as `draw_training_sets` does."""
    sources = [sources] if isinstance(sources, str | Dataset) else sources
    how: dict[str, Any] = {"n_hidden": n_hidden, "ratios": ratios, "n_sets": n_sets}
    how |= {"seed": seed, "min_per_class": 2, "n_test": 2000}
    return [draw for source in sources for draw in draw_training_sets(source, **how)]


def table_splits(
    tables: Sequence[str | Dataset] = REAL_TABLES,
    *,
    n_rows: Sequence[int] = (60, 240),
    n_sets: int = 2,
    seed: int = 0,
) -> list[Draw]:
    """Split each table `n_sets` times into `n_rows` stratified rows and the rest."""
    sets = []
    for table in tables:
        data = load_dataset(table) if isinstance(table, str) else table
        y, W = pooled(data).y_train, count_weights(data, n_hidden=REFERENCE_SIZE)
        split = partial(train_test_split, np.arange(len(y)), stratify=y)
        for n in n_rows:
            seeds = np.random.default_rng([seed, n]).integers(2**31, size=n_sets)
            for number, one in enumerate(map(int, seeds)):
                rows = split(train_size=n, random_state=one)
                sets.append(Draw(n / W, number, one, split_again(data, *rows)))
    return sets


def contest_sets(*, seed: int = 0) -> list[Draw]:
    """Return the chapter's `table_splits` and `training_sets`."""
    return table_splits(seed=seed) + training_sets(seed=seed)


def alpha_choices(
    sets: Sequence[Draw], *, n_hidden: int = 8, alphas: Sequence[float] = ALPHAS
) -> pd.DataFrame:
    """Set the α of one network in several ways, and test its moderated output.

    Returns
    -------
    DataFrame
        As from `choose`. Cross-validation, the modern evidence, the training error and
        chance pick among the fixed `alphas`, and ``excess`` is measured from the best
        of those. Four more need no grid, and may beat it: ``peak`` is our climb,
        ``fixed_point`` is Eq. 9 alone, ``mackay`` is that without the skew correction,
        and ``unit_alpha`` holds α at 1.
    """
    scores = partial(restart_scores, sets, n_hidden=n_hidden, n_restarts=1)

    def held_at(alpha: float) -> pd.DataFrame:
        options = {"alpha": alpha, "update_alpha": False}
        return scores(recipe="modern", cross_validate=True, options=options)

    grid = stack(map(held_at, alphas)).drop(columns=["paper_evidence", "bic"])
    choices = [choose(grid, measure="moderated_loss")]
    best = grid.groupby(SET)["moderated_loss"].min()
    for name, found in {
        "peak": scores(recipe=SEARCHES["climb"]),
        "fixed_point": scores(recipe=SEARCHES["Eq. 9"]),
        "mackay": scores(recipe=replace(SEARCHES["Eq. 9"], correct_skew=False)),
        "unit_alpha": held_at(1.0),
    }.items():
        excess = found.set_index(SET)["moderated_loss"] - best
        choices += [excess.reset_index(name="excess").assign(criterion=name)]
    return stack(choices)


def size_scores(
    sets: Sequence[Draw], *, sizes: Sequence[int] = SIZES, n_restarts: int = 1
) -> pd.DataFrame:
    """Score every size by every criterion, and test the modern networks of each size.

    Parameters
    ----------
    sets : sequence of Draw
        From `training_sets` or `table_splits`.
    sizes : sequence of int
        Numbers of hidden units; 0 is logistic regression. The prior is "single".
    n_restarts : int
        A criterion for single networks gives a size its mean over these.

    Returns
    -------
    DataFrame
        A row for each training set and size: ``dataset``, ``R``, ``seed``, ``n_train``,
        ``n_hidden``; the scores ``modern_evidence``, ``paper_evidence``, ``bic``,
        ``training_error`` and ``cross_validation`` (higher is better); ``converged`` (a
        share of the restarts); and the ``test_loss`` (nats per row) and ``test_error``
        (per cent) of the restarts' mean moderated output.
    """
    tables = []
    for n_hidden in sizes:
        scores = partial(restart_scores, sets, n_hidden=n_hidden, n_restarts=n_restarts)
        modern = scores(recipe="modern", cross_validate=True)
        table = modern[[*SET, *filter(modern.__contains__, CRITERIA), "converged"]]
        table = table.assign(
            n_hidden=n_hidden,
            paper_evidence=scores(recipe="paper")["paper_evidence"],
            test_loss=modern["committee_loss"],
            test_error=modern["committee_error"],
        )
        tables.append(table)
    return stack(tables).groupby([*SET, "n_hidden"], sort=False).mean().reset_index()


def restart_scores(
    sets: Sequence[Draw],
    *,
    n_hidden: int = REFERENCE_SIZE,
    n_restarts: int = 5,
    recipe: str | Recipe = "paper",
    cross_validate: bool = False,
    options: Mapping[str, Any] | None = None,
) -> pd.DataFrame:
    """Train restarts of one size by `recipe`, and score the same networks in each way.

    `options` are as for `size_sweep`.

    Returns
    -------
    DataFrame
        A row for each network: ``dataset``, ``R``, ``seed``, ``n_train``; the scores
        ``paper_evidence``, ``modern_evidence``, ``training_error`` and ``bic`` (higher
        is better); ``converged``; the ``test_loss`` and ``test_error`` of its plain
        outputs and its ``moderated_loss``; and the ``committee_loss`` and
        ``committee_error`` of all the restarts' mean moderated output. If
        `cross_validate`, ``cross_validation`` scores its starting weights.
    """
    tasks, labels = [], []
    for ratio, _, seed, data in sets:
        task = training(data, n_hidden, "single", recipe, n_restarts, seed, options)
        tasks += [{**task, "folds": cross_validate}]
        labels += [(data.name, ratio, seed, len(data.y_train))] * n_restarts
    results = stored_map(score_networks, tasks, title="Training")
    return pd.DataFrame(labels, columns=SET).join(stack(map(pd.DataFrame, results)))


def score_networks(data: Dataset, settings: dict[str, Any], folds: bool) -> Numbers:
    """Train S restarts, and return the columns of `restart_scores`, each (S,)."""
    X, y, y_test = data.X_train, data.y_train, data.y_test
    fitted = fit_networks(data, settings)
    nets, plain = fitted.networks, fitted.outputs(data.X_test)
    moderated = fitted.outputs(data.X_test, moderated=True)
    mean = np.broadcast_to(moderated.mean(axis=0), moderated.shape)
    charge = len(nets[0].posterior_.weights) * np.log(len(y)) / 2
    scores: Numbers = {
        "paper_evidence": [rescore(net, data, Recipe.paper()).total for net in nets],
        "modern_evidence": [rescore(net, data, Recipe.modern()).total for net in nets],
        "training_error": -error_rate(fitted.outputs(X), y),
        "bic": [-net.evidence_.data_error - charge for net in nets],
        "converged": [net.converged_ for net in nets],
        "test_loss": -log_likelihoods(plain, y_test).mean(axis=1),
        "test_error": error_rate(plain, y_test),
        "moderated_loss": -log_likelihoods(moderated, y_test).mean(axis=1),
        "committee_loss": -log_likelihoods(mean, y_test).mean(axis=1),
        "committee_error": error_rate(mean, y_test),
    }
    if folds:
        n_folds, seed = min(N_FOLDS, np.bincount(y).min()), settings["random_state"]
        splits = StratifiedKFold(n_folds, shuffle=True, random_state=seed).split(X, y)
        scores["cross_validation"] = np.zeros(len(nets))
        for kept, held in splits:
            fold = fit_networks(split_again(data, kept, held), settings)
            outputs = fold.outputs(X[held], moderated=True)
            scores["cross_validation"] += log_likelihoods(outputs, y[held]).sum(axis=1)
    return {name: np.asarray(values) for name, values in scores.items()}


def choose(scores: pd.DataFrame, *, measure: str = "test_loss") -> pd.DataFrame:
    """Let each of the `CRITERIA` in `scores` take its best candidate in each set.

    A tie is broken at random, so its result is the mean over the tied candidates.

    Returns
    -------
    DataFrame
        A row for each training set and ``criterion``, with the ``excess`` of its
        choice's `measure` over the best candidate's.
    """
    least = scores.groupby(SET)[measure].transform("min")
    table = scores.assign(chance=0.0, excess=scores[measure] - least)
    if "n_hidden" in table:
        table["largest"] = table["n_hidden"]
    chosen = {}
    for name in filter(table.__contains__, CRITERIA):
        highest = table.groupby(SET)[name].transform("max")
        chosen[name] = table[table[name] == highest].groupby(SET)["excess"].mean()
    return pd.concat(chosen, names=["criterion"]).reset_index()


def restart_choices(scores: pd.DataFrame) -> pd.DataFrame:
    """Apply `choose` to `restart_scores`, and add the ``average`` of the restarts."""
    least = scores.groupby(SET)[["committee_loss", "moderated_loss"]].min()
    average = (least["committee_loss"] - least["moderated_loss"]).rename("excess")
    choices = choose(scores, measure="moderated_loss")
    return stack([choices, average.reset_index().assign(criterion="average")])


def contest(
    choices: pd.DataFrame, *, against: str = "cross_validation"
) -> pd.DataFrame:
    """Subtract the loss of the criterion `against` from each other's, set by set.

    A generated set is one trial. Splits of a real table share rows, so there a *table*
    is one trial, and its splits are averaged first.

    Returns
    -------
    DataFrame
        The ``mean`` difference, its standard error ``sem`` and the ``count`` of trials,
        indexed by the group of ``problems`` and the ``criterion``.
    """
    losses = choices.pivot(index=SET, columns="criterion", values="excess")
    gaps = losses.drop(columns=against).sub(losses[against], axis=0)
    table = gaps.melt(ignore_index=False).reset_index()
    is_generated = table["dataset"].isin(GENERATORS)
    source = table["dataset"].map(title).where(is_generated, "real")
    table["problems"] = source + ", " + table["n_train"].astype(str) + " rows"
    table["trial"] = table["seed"].astype(str).where(is_generated, table["dataset"])
    table = table.assign(is_generated=is_generated)
    table = table.sort_values(["is_generated", "dataset", "n_train"])
    keys = ["problems", "criterion"]
    trials = table.groupby([*keys, "trial"], sort=False)["value"].mean()
    return trials.groupby(keys, sort=False).agg(["mean", "sem", "count"])


def in_words(result: pd.DataFrame, criteria: Sequence[str]) -> pd.DataFrame:
    """Lay out a `contest` as "mean ± error", with a column for each of `criteria`."""
    means = result["mean"].map("{:+z.3f}".format).str.replace("-", "−")
    cells = means + result["sem"].map("\u00a0±\u00a0{:.3f}".format)
    table = cells.unstack().loc[result.index.unique("problems"), list(criteria)]
    return table.rename(columns=NAMES).rename_axis(index=None, columns=None)


OUTPUTS: Outputs = {
    "usefulness-alpha": lambda seed: alpha_choices(contest_sets(seed=seed)),
    "usefulness-sizes": lambda seed: size_scores(contest_sets(seed=seed)),
    "usefulness-restarts": lambda seed: stack(
        restart_scores(contest_sets(seed=seed), recipe=recipe).assign(recipe=recipe)
        for recipe in ("paper", "modern")
    ),
}
