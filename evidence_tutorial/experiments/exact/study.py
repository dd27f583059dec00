"""The audit: Laplace's evidence beside the sampled one, under the very same prior."""

from collections.abc import Sequence
from functools import partial

import numpy as np
import pandas as pd

from evidence_tutorial import Recipe
from evidence_tutorial.core.recipe import as_recipe
from evidence_tutorial.datasets import Dataset, load_dataset

from ..shared.draws import REAL_TABLES, draw_training_sets
from ..shared.sampling import Case, sample_cases
from ..shared.statistics import stack
from .formulas import FIRST_RELEASE, FORMULAS, FREE_BIASES, MODERN, PAPER, score_cases

#: The problems on which a recipe was chosen: release 0.1.0's on all six, and the modern
#: one on the four with two inputs, and on ten tables of the benchmarks.
DATASETS = ("xor", "ripley", "diabetes", "mexican-hat", "neal", "yin-yang")
GENERATORS = ("xor", "ripley-mixture", "mexican-hat", "neal", "yin-yang")
SIZES = (0, 2, 3, 4, 6, 8)
RATIOS = (1, 2, 5, 10, 20)
ALPHA_RANGE = (0.01, 10.0)  # its ratio is the paper's Ω

#: The `survey`'s training rows, its sizes for curves, and those that it summarises.
N_ROWS = 160
CURVE_SIZES = (0, 2, 3, 5, 8, 16)
SURVEY_SIZES = (3, 8, 16)
GROUPS = ("chose a recipe", "fresh, two α", "fresh, real")
MAX_RAISES = 2


def audit(
    cases: Sequence[Case],
    *,
    recipe: str | Recipe = "modern",
    max_raises: int = MAX_RAISES,
) -> pd.DataFrame:
    """Compute the evidence of each case in every way, at the α that `recipe` reports.

    The sampler takes that α to two figures, so that recipes which agree share its run.
    While it warns, its effort is raised, at most `max_raises` times.

    Returns
    -------
    DataFrame
        A row a case: ``dataset``, ``n_hidden``, ``n_train``, ``n_inputs``, the first
        group's ``alpha``, and the columns of `sample_cases` and `score_cases`.
    """
    if as_recipe(recipe).free_biases:
        raise ValueError(
            "This recipe's biases have no prior, so it has no evidence to sample. Use "
            "recipe='modern' or recipe=Recipe.paper(free_biases=False)."
        )
    scores = score_cases(cases, recipe=recipe)
    alphas = [
        np.array([float(f"{a:.2g}") for a in row]) for row in scores.pop("alphas")
    ]
    labels = pd.DataFrame(
        [(case.data.name, case.n_hidden, *case.data.X_train.shape) for case in cases],
        columns=["dataset", "n_hidden", "n_train", "n_inputs"],
    ).assign(alpha=[alpha[0] for alpha in alphas])
    priors = [{"alpha": alpha} for alpha in alphas]
    sampled = sample_cases(cases, priors=priors, max_raises=max_raises)
    return pd.concat([labels, sampled, scores], axis=1)


def size_audit(
    datasets: Sequence[Dataset | str] | None = None,
    *,
    sizes: Sequence[int] | None = None,
    prior: str = "single",
    quick: bool = False,
    seed: int = 0,
    recipe: str | Recipe = "modern",
) -> pd.DataFrame:
    """Return the `audit` of each size on each data set.

    Parameters
    ----------
    datasets : sequence of Dataset or str, optional
        By default `DATASETS`, or the first three if `quick`.
    sizes : sequence of int, optional
        By default `SIZES`, or four of them if `quick`.
    prior : {"single", "layer", "ard"}
    quick : bool
        Also whether to leave the sampler's effort as it starts.
    seed : int
    recipe : str or Recipe
        It sets α, and chooses among the restarts. Its biases need a prior.
    """
    if sizes is None:
        sizes = (0, 2, 4, 8) if quick else SIZES
    cases = _cases(datasets, sizes, prior, seed, quick)
    return audit(cases, recipe=recipe, max_raises=_raises(quick))


def survey_tables(
    names: Sequence[str] = (*DATASETS, *REAL_TABLES), *, seed: int = 0
) -> list[Dataset]:
    """Load each data set with `N_ROWS` training rows."""
    return [load_dataset(name, n_train=N_ROWS, seed=seed) for name in names]


def fresh_audit(
    *,
    quick: bool = False,
    seed: int = 0,
    recipe: str | Recipe = "modern",
) -> pd.DataFrame:
    """Return the `audit` of training sets and a prior that chose no recipe.

    They have few inputs, and an α for each layer. Arguments are as for `size_audit`.
    """
    load = partial(load_dataset, n_train=N_ROWS, seed=seed + 1)
    datasets = [
        load("ripley-mixture", noise_inputs=1),
        *map(load, ["supercells", "mexican-hat", "yin-yang", "neal-5"]),
    ][: 2 if quick else None]
    cases = _cases(datasets, SURVEY_SIZES, "layer", seed)
    return audit(cases, recipe=recipe, max_raises=_raises(quick))


def survey(*, recipe: str | Recipe = "modern", seed: int = 0) -> pd.DataFrame:
    """Return the `audit` of `SURVEY_SIZES` on three `GROUPS` of problems.

    The column ``group`` tells apart `DATASETS`, the `fresh_audit` and `REAL_TABLES`.
    Arguments are as for `size_audit`.
    """

    def single_prior(names: Sequence[str]) -> pd.DataFrame:
        tables = survey_tables(names, seed=seed)
        return size_audit(tables, sizes=SURVEY_SIZES, recipe=recipe, seed=seed)

    parts = (
        single_prior(DATASETS),
        fresh_audit(recipe=recipe, seed=seed),
        single_prior(REAL_TABLES),
    )
    return stack(p.assign(group=group) for group, p in zip(GROUPS, parts, strict=True))


def ratio_audit(
    sources: Sequence[Dataset | str] | None = None,
    *,
    n_hidden: int = 4,
    ratios: Sequence[float] = RATIOS,
    n_sets: int = 1,
    quick: bool = False,
    seed: int = 0,
) -> pd.DataFrame:
    """Return the `audit` of `n_sets` training sets at each R, with a column ``ratio``.

    Arguments are as for `draw_training_sets`. The `sources` are by default
    `GENERATORS`. If `quick`, they are the first two, with one set at each R.
    """
    if sources is None:
        sources = GENERATORS[:2] if quick else GENERATORS
    grid = partial(draw_training_sets, n_hidden=n_hidden, ratios=ratios, seed=seed)
    draws = [draw for s in sources for draw in grid(s, n_sets=1 if quick else n_sets)]
    cases = [Case(draw.data, n_hidden, seed=draw.seed) for draw in draws]
    table = audit(cases, max_raises=_raises(quick))
    return table.assign(ratio=[draw.ratio for draw in draws])


def alpha_audit(
    datasets: Sequence[Dataset | str] | None = None,
    *,
    sizes: Sequence[int] = (0, 4),
    alpha_range: tuple[float, float] = ALPHA_RANGE,
    quick: bool = False,
    seed: int = 0,
) -> pd.DataFrame:
    """Compare fixing α where Eq. 9 rests with integrating it over `alpha_range`.

    Both are sampled. Other arguments are as for `size_audit`.

    Returns
    -------
    DataFrame
        The `audit`, with the log evidence ``integrated`` and its ``integrated_se``, and
        whether the fixed α is ``in_range``. A case is ``trusted`` if both are resolved.
    """
    cases = _cases(datasets, sizes, "single", seed, quick)
    priors = [{"alpha": None, "alpha_range": alpha_range}] * len(cases)
    table = audit(cases, recipe=FIRST_RELEASE, max_raises=_raises(quick))
    integrated = sample_cases(cases, priors=priors, max_raises=_raises(quick))
    return table.assign(
        integrated=integrated.sampled,
        integrated_se=integrated.sampled_se,
        in_range=table.alpha.between(*alpha_range),
        trusted=table.trusted & integrated.trusted,
    )


def errors(table: pd.DataFrame) -> pd.DataFrame:
    """Return each formula's log evidence less the sampled one; NaN if unresolved."""
    return table[[*FORMULAS, FREE_BIASES]].sub(table.sampled, axis=0)


def accuracy(table: pd.DataFrame) -> pd.DataFrame:
    """Summarise the `errors` of networks with hidden units, a row a formula."""
    error = errors(table[table.n_hidden > 0])
    typical = {"median size": error.abs().median(), "mean size": error.abs().mean()}
    return pd.DataFrame(typical).assign(lowest=error.min(), highest=error.max())


def recipe_errors(modern: pd.DataFrame, first: pd.DataFrame) -> pd.DataFrame:
    """Return the modern recipe's error, that with each choice undone, and the paper's.

    Parameters
    ----------
    modern, first : DataFrame
        The `survey` by the modern recipe, and by `FIRST_RELEASE`. The second gives the
        columns from "α by Eq. 9 alone" on, which are thus at the α where Eq. 9 rests.

    Returns
    -------
    DataFrame
        A row a case, indexed by ``group``, ``dataset`` and ``n_hidden``.
    """
    at_peak, at_rest = errors(modern), errors(first)
    columns = {
        "modern recipe": at_peak[MODERN],
        "halfway curvature": at_peak["halfway, overlap"],
        "distinct copies": at_peak["gauss-newton, distinct"],
        "α by Eq. 9 alone": at_rest[MODERN],
        "release 0.1.0": at_rest["halfway, distinct"],
        "paper's, with a bias prior": at_rest[PAPER],
        "paper's formula": at_rest[FREE_BIASES],
    }
    cases = pd.MultiIndex.from_frame(modern[["group", "dataset", "n_hidden"]])
    return pd.DataFrame(columns).set_index(cases)


def error_summary(error: pd.DataFrame) -> pd.DataFrame:
    """Summarise the resolved cases of `recipe_errors`, a row a recipe.

    Returns
    -------
    DataFrame
        The error's median size in each group, then its ``lowest`` and ``highest``
        values in any group.
    """
    medians = error.abs().groupby("group", sort=False).median().T
    return medians.assign(lowest=error.min(), highest=error.max())


def causes(table: pd.DataFrame) -> pd.DataFrame:
    """Split the paper recipe's error into parts that sum to it, a row a case.

    Each part is what one more repair removes, so it depends on the order of repairs.
    The last is NaN if the case is unresolved.
    """
    ladder = [FREE_BIASES, "clipped, full", "exact, full", "exact, distinct"]
    values = table[[*ladder, "all minima", "sampled"]].to_numpy()
    parts = ["free biases", "clipping", "symmetry", "other minima", "the rest"]
    return pd.DataFrame(-np.diff(values), index=table.index, columns=parts)


def _raises(quick: bool) -> int:
    return 0 if quick else MAX_RAISES


def _cases(
    datasets: Sequence[Dataset | str] | None,
    sizes: Sequence[int],
    prior: str,
    seed: int,
    quick: bool = False,
) -> list[Case]:
    if datasets is None:
        datasets = DATASETS[:3] if quick else DATASETS
    loaded = [load_dataset(d, seed=seed) if isinstance(d, str) else d for d in datasets]
    return [Case(data, size, prior, seed) for data in loaded for size in sizes]
