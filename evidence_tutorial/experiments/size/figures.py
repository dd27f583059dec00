"""Figs. 6 and 7: the evidence and its terms, against the number of hidden units."""

from collections.abc import Iterable, Mapping

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from evidence_tutorial.plots import axes_or_new, legend_above, look, panels, styled
from evidence_tutorial.plots.style import BLACK, BLUE, GREEN, ORANGE

from ..shared.figures import (
    SIZE_LABEL,
    Outputs,
    dataset_panels,
    evidence_figure,
    label_sizes,
    mark_sizes,
    position,
)
from ..shared.paper import title
from ..shared.statistics import stack
from ..shared.sweeps import paper_sweep, repeated_sweep
from .claims import PUBLISHED_PEAKS
from .diagnosis import PRIORS, fixed_alpha, one_change_at_a_time, prior_changes
from .factorial import CELLS, paper_two_by_two, repeats, rises, unseen_two_by_two
from .study import mean_terms, term_trends

_TERMS = {
    "log_evidence": ("log evidence, Eq. 3", BLACK, "o-"),
    "fit": ("fit, $-C$", BLUE, "^-."),
    "occam_weights": ("Occam, weights (Eq. 5)", ORANGE, "s:"),
    "occam_alpha": ("Occam, α (Eq. 6)", GREEN, "D--"),
}


@styled
def plot_breakdown(
    table: pd.DataFrame, *, ax: Axes | None = None, since: int | None = None
) -> Axes:
    """Draw the mean of each term of Eq. 3, from one `size_sweep`.

    Given the size `since`, start there, and draw how far each term has changed.
    """
    ax = axes_or_new(ax)
    terms = mean_terms(table).groupby("n_hidden").mean(numeric_only=True)
    if since is not None:
        terms = terms.loc[since:] - terms.loc[since]
    for column, (label, colour, style) in _TERMS.items():
        ax.plot(position(terms.index), terms[column], style, color=colour, label=label)
    label_sizes(ax, terms.index)
    ax.set(xlabel=SIZE_LABEL, ylabel="nats")
    ax.legend()
    return ax


@styled
def breakdown_figure(table: pd.DataFrame, *, since: int) -> Figure:
    """Fig. 6: draw `plot_breakdown` whole, and enlarged from the size `since` on."""
    figure, (whole, part) = panels(2, height=4)
    plot_breakdown(table, ax=whole).set(xlabel="", title="all sizes")
    plot_breakdown(table, since=since, ax=part)
    part.set(xlabel="", ylabel="", title=f"change from size {since or 'L'}")
    figure.supxlabel(SIZE_LABEL)
    return legend_above(figure, columns=2)


@styled
def two_by_two_figure(
    table: pd.DataFrame, *, published: Mapping[str, Iterable[int]] = PUBLISHED_PEAKS
) -> Figure:
    """Draw the four curves of `two_by_two`, ± one standard error, by data set.

    `published` gives, by data set, the sizes to mark with a grey band.
    """

    def draw(rows: pd.DataFrame, ax: Axes) -> None:
        curves = repeats(rows).groupby("change")
        mean, se = curves.mean(), curves.sem()
        for i, cell in enumerate(CELLS):
            x = position(mean.columns) + 0.08 * (i - 1.5)
            style = {"elinewidth": 1, "label": cell, **look(i)}
            ax.errorbar(x, mean.loc[cell], se.loc[cell], **style)
        mark_sizes(ax, published.get(rows["dataset"].iloc[0], ()))
        label_sizes(ax, mean.columns)
        # Networks that are far too small would flatten the rest.
        larger = mean.loc[:, mean.columns > 2].to_numpy()
        if larger.shape[1] > 1:
            floor = larger.min() - 0.35 * np.ptp(larger)
            ax.set_ylim(floor, mean.to_numpy().max() + 2)

    figure = dataset_panels(table, draw, x=SIZE_LABEL, y="log evidence", height=2.9)
    return legend_above(figure, columns=4, columnspacing=1)


@styled
def plot_rises(summary: pd.DataFrame, *, ax: Axes | None = None) -> Axes:
    """Draw each cell's rise, ± two standard errors, from the result of `rises`."""
    wide = summary.pivot(index="dataset", columns="change")
    wide = wide.sort_values(("rise", "paper"))
    ax, rows = axes_or_new(ax, height=1.4 + 0.42 * len(wide)), np.arange(len(wide))
    for i, cell in enumerate(CELLS):
        style = {"linestyle": "none", "elinewidth": 1, "label": cell, **look(i)}
        height = rows + 0.17 * (1.5 - i)
        ax.errorbar(wide["rise", cell], height, xerr=2 * wide["se", cell], **style)
    for row in rows[::2]:
        ax.axhspan(row - 0.5, row + 0.5, color="0.95", lw=0, zorder=0)
    ax.axvline(0, color=BLACK, lw=0.8)
    ax.set_yticks(rows, [title(name) for name in wide.index])
    ax.set(xlabel="log evidence with 8 units, less that with 4")
    ax.set_ylim(-0.5, len(wide) - 0.5)
    ax.figure.legend(loc="outside upper center", ncols=4, columnspacing=1)
    return ax


def _figure_6(seed: int) -> Figure:
    return breakdown_figure(paper_sweep(["xor"], seed=seed), since=3)


def _figure_7(seed: int) -> Figure:
    more_rows = repeated_sweep("xor", n_train=500, n_sets=1, seed=seed)
    table = stack([paper_sweep(seed=seed), more_rows.assign(dataset="XOR, 500 rows")])
    published = PUBLISHED_PEAKS | {"XOR, 500 rows": (3,)}
    return evidence_figure(table, published=published, zoom=True)


def _changes(seed: int) -> pd.DataFrame:
    cells = one_change_at_a_time(seed=seed).groupby(["dataset", "change", "n_hidden"])
    return cells["log_evidence"].agg(["mean", "std", "max"]).reset_index()


def _rises(seed: int) -> pd.DataFrame:
    return rises(stack([paper_two_by_two(seed=seed), unseen_two_by_two(seed=seed)]))


def _priors(seed: int) -> Figure:
    table = prior_changes(priors=PRIORS, seed=seed)
    return evidence_figure(table, by="prior", zoom=True)


OUTPUTS: Outputs = {
    "penny-fig06": _figure_6,
    "penny-fig07": _figure_7,
    "size-changes": _changes,
    "size-two-by-two": _rises,
    "size-priors": _priors,
    "size-fixed-alpha": lambda seed: term_trends(fixed_alpha(seed=seed)),
}
