"""The evidence against the size of the network: Figs. 6 and 7, and why they rise."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from evidence_tutorial import Dataset, Recipe, load_dataset
from evidence_tutorial.datasets import is_available
from evidence_tutorial.plots import legend_above, panels, styled
from evidence_tutorial.plots.sizes import SIZE_LABEL, label_sizes, position
from evidence_tutorial.plots.style import BLACK, BLUE, GREEN, ORANGE

from .shared.claims import Measured, judge
from .shared.figures import Outputs, evidence_figure
from .shared.paper import N_DRAWS, SIZES, paper_dataset
from .shared.statistics import stack, trend
from .shared.sweeps import SWEEP, paper_sweep, size_ensembles, size_sweep

#: Where the paper's text puts the peak of Fig. 7; 0 is logistic regression.
PUBLISHED_PEAKS = {
    "xor": (2,),
    "yin-yang": (9,),
    "ripley": (3, 4),
    "diabetes": (0,),
    "tremor": (3,),
    "XOR, 500 rows": (3,),
}

#: The four cells of `two_by_two`: whether the biases are free, and which copies count.
CELLS: dict[str, tuple[bool, Any]] = {
    "paper": (True, "full"),
    "distinct copies": (True, "distinct"),
    "bias prior": (False, "full"),
    "both": (False, "distinct"),
}


def mean_terms(table: pd.DataFrame) -> pd.DataFrame:
    """Average the three terms of Eq. 3, and their sum, at each size of a `size_sweep`.

    Returns
    -------
    DataFrame
        ``dataset``, ``seed``, ``n_hidden``, then ``fit`` (-C, which the paper calls
        the log likelihood), ``occam_weights`` (all of Eq. 5, symmetry included),
        ``occam_alpha`` and ``log_evidence``.
    """
    terms = table.assign(
        fit=-table["data_error"] - table["penalty"],
        occam_weights=table["occam_weights"] + table["symmetry"],
    )
    columns = ["fit", "occam_weights", "occam_alpha", "log_evidence"]
    return terms.groupby([*SWEEP, "n_hidden"], sort=False)[columns].mean().reset_index()


def peaks(table: pd.DataFrame, by: Iterable[str] = SWEEP) -> pd.DataFrame:
    """Find the size with the highest mean evidence, for each value of the columns `by`.

    The result has that size, ``peak``, and the ``fall`` in nats to the largest.
    """
    curves = table.pivot_table("log_evidence", list(by), "n_hidden", sort=False)
    curves = curves.sort_index(axis="columns")
    fall = curves.max(axis=1) - curves.ffill(axis=1).iloc[:, -1]
    return pd.DataFrame({"peak": curves.idxmax(axis=1), "fall": fall})


def two_by_two(data: Dataset, **settings: Any) -> pd.DataFrame:
    """Find the evidence of `size_sweep`, with its `settings`, in each of the `CELLS`.

    All four start from the same weights. The count of copies plays no part in
    training, so the same networks are scored in both ways.

    Returns
    -------
    DataFrame
        A row for each network and ``change``: ``dataset``, ``n_hidden``, ``network``
        and ``log_evidence``.
    """
    tables = []
    for change, (free_biases, symmetry) in CELLS.items():
        recipe = Recipe.paper(free_biases=free_biases)
        for trained in size_ensembles(data, recipe=recipe, **settings):
            table = trained.table[["dataset", "n_hidden", "network", "log_evidence"]]
            if symmetry != recipe.symmetry:
                scoring = {"recipe": replace(recipe, symmetry=symmetry)}
                nets = replace(trained, settings=trained.settings | scoring).networks
                table = table.assign(log_evidence=[net.log_evidence_ for net in nets])
            tables.append(table.assign(change=change))
    return stack(tables)


def paper_two_by_two(seed: int = 0) -> pd.DataFrame:
    """Run `two_by_two` on the paper's problems with two inputs, where Fig. 7 rises."""
    names = filter(is_available, ["xor", "ripley", "tremor"])
    small = [two_by_two(paper_dataset(name, seed=seed), seed=seed) for name in names]
    yin_yang = paper_dataset("yin-yang", seed=seed)
    return stack([*small, two_by_two(yin_yang, sizes=(0, *range(2, 13)), seed=seed)])


def two_by_two_figure(table: pd.DataFrame) -> Figure:
    """Draw the four curves of `two_by_two` for each data set."""
    return evidence_figure(table, by="change", published=PUBLISHED_PEAKS)


@styled
def breakdown_figure(table: pd.DataFrame, *, since: int = 3) -> Figure:
    """Fig. 6: each term of Eq. 3 in one `size_sweep`, and its change `since` a size."""
    terms = mean_terms(table).groupby("n_hidden").mean(numeric_only=True)
    views = {
        "all sizes": terms,
        f"change from {since} units": terms.loc[since:] - terms.loc[since],
    }
    figure, axes = panels(2, height=4)
    for ax, (heading, view) in zip(axes, views.items(), strict=True):
        for column, label, colour, style in [
            ("log_evidence", "log evidence (Eq. 3)", BLACK, "o-"),
            ("fit", "fit, $-C$", BLUE, "^-."),
            ("occam_weights", "Occam, weights (Eq. 5)", ORANGE, "s:"),
            ("occam_alpha", "Occam, α (Eq. 6)", GREEN, "D--"),
        ]:
            ax.plot(position(view.index), view[column], style, c=colour, label=label)
        label_sizes(ax, view.index)
        ax.set_title(heading)
    axes[0].set_ylabel("nats")
    figure.supxlabel(SIZE_LABEL)
    return legend_above(figure, columns=2)


def figure7(seed: int = 0) -> Figure:
    """Fig. 7: `evidence_figure` for the paper's data sets, and for more rows of XOR."""
    more_rows = _more_rows(seed).assign(dataset="XOR, 500 rows")
    table = stack([paper_sweep(seed=seed), more_rows])
    return evidence_figure(table, published=PUBLISHED_PEAKS)


def claims(seed: int = 0) -> pd.DataFrame:
    """Judge the claims about Figs. 6 and 7."""
    table = paper_sweep(seed=seed, redraw=True)
    terms = mean_terms(table).set_index("n_hidden").groupby(SWEEP, sort=False)
    tops = peaks(table)
    many = stack(_more_rows(seed + draw) for draw in range(N_DRAWS))
    before, after = tops["peak"]["xor"], peaks(many)["peak"]["xor"]
    stuck = (many["test_error"] > 10).groupby([many["n_hidden"], many["seed"]]).sum()
    moves = f"from {_sizes(before).words} to {_sizes(after).words}"
    found = {
        "penny-fig06-likelihood": terms["fit"].agg(trend),
        "penny-fig06-occam-weights": terms["occam_weights"].agg(trend),
        "penny-fig06-occam-alpha": terms["occam_alpha"].agg(np.ptp),
        "penny-fig07-peaks": tops["fall"],
        "penny-fig07-xor-500": _sizes(after),
        "penny-fig07-more-rows": Measured(after - before, moves),
        "penny-fig07-poor-minima": stuck[2] - stuck[3],
        "penny-fig07-ard": _change_under_ard(seed),
    }
    for name, sizes in tops["peak"].groupby("dataset"):
        found[f"penny-fig07-{name}"] = _sizes(sizes)
    return judge("size", found)


def _more_rows(seed: int) -> pd.DataFrame:
    return size_sweep(load_dataset("xor", n_train=500, seed=seed), seed=seed)


def _sizes(sizes: pd.Series) -> Measured:
    peak = " or ".join(map(str, np.unique(sizes)))
    words = f"{peak} units" if sizes.any() else "logistic regression"
    return Measured(sizes.to_numpy(), words)


def _change_under_ard(seed: int) -> pd.Series:
    names = ["xor", "yin-yang", "neal", "ripley", "diabetes", "tremor"]
    single, ard = (
        paper_sweep(names, seed=seed, prior=prior, sizes=SIZES).groupby(
            ["dataset", "n_hidden"], sort=False
        )["log_evidence"]
        for prior in ("single", "ard")
    )
    gap = single.mean() - ard.mean()
    gap -= gap.groupby("dataset").transform("mean")  # a constant changes no choice
    allowed = (single.std() + ard.std()).clip(lower=2)
    return (gap.abs() / allowed).groupby("dataset", sort=False).max()


OUTPUTS: Outputs = {
    "penny-fig06": lambda seed: breakdown_figure(paper_sweep(["xor"], seed=seed)),
    "penny-fig07": figure7,
    "size-two-by-two": lambda seed: two_by_two_figure(paper_two_by_two(seed)),
}
