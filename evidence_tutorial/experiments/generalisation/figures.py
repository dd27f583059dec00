"""Fig. 8: test performance against the evidence."""

from functools import partial
from typing import Any

import numpy as np
import pandas as pd
from matplotlib import colormaps
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from evidence_tutorial.plots import axes_or_new, panels, styled
from evidence_tutorial.plots.style import BLACK, GREY, MARKERS

from ..shared.figures import Outputs, is_off_scale, label_sizes, position
from ..shared.paper import title
from ..shared.sweeps import paper_sweep
from .diagnosis import ionosphere_logistic, neal_restarts, vowel_splits
from .study import correlations_across_sizes, correlations_within_sizes

LABELS = {
    "test_error": "test error (%)",
    "test_log_likelihood": "plain log lik.",
    "moderated_log_likelihood": "moderated log lik.",
}


def hides_logistic(table: pd.DataFrame) -> bool:
    """Say whether `plot_scatter` leaves logistic regression out of this sweep."""
    evidence, is_logistic = table["log_evidence"], table["n_hidden"] == 0
    return is_off_scale(evidence[is_logistic], evidence[~is_logistic])


@styled
def plot_scatter(
    table: pd.DataFrame, *, measure: str = "test_error", ax: Axes | None = None
) -> Axes:
    """Draw a point for each network of one `size_sweep`, with a symbol for each size.

    Logistic regression is left out if its evidence is far below all the others.
    """
    ax = axes_or_new(ax)
    shown = table[table["n_hidden"] > 0] if hides_logistic(table) else table
    for size, networks in shown.groupby("n_hidden"):
        points = networks["log_evidence"], networks[measure]
        ax.scatter(*points, label=size or "L", s=24, **_symbol(size, table))
    ax.locator_params(axis="x", nbins=4)
    ax.set(xlabel="log evidence", ylabel=LABELS[measure])
    return ax


@styled
def plot_correlations(
    table: pd.DataFrame, *, measure: str = "test_error", ax: Axes | None = None
) -> Axes:
    """Draw r within each size of one `size_sweep`, and r over all sizes as a line."""
    ax = axes_or_new(ax)
    ax.axhline(0, color=GREY, linewidth=0.6)
    for overall in correlations_across_sizes(table)[measure]:
        ax.axhline(overall, color=BLACK, linewidth=1.2, linestyle="--")
    within = correlations_within_sizes(table)
    sizes = within["n_hidden"]
    for size, x, r in zip(sizes, position(sizes), within[measure], strict=True):
        if np.isnan(r):
            ax.scatter(x, 0, color=GREY, marker="x", s=30)
        else:
            ax.scatter(x, r, s=42, **_symbol(size, table))
    label_sizes(ax, table["n_hidden"])
    ax.set(xlabel="hidden units", ylabel="$r$", ylim=(-1.15, 1.15), yticks=[-1, 0, 1])
    return ax


@styled
def generalisation_figure(
    table: pd.DataFrame, *, measure: str = "test_error"
) -> Figure:
    """Fig. 8: for each data set, `plot_scatter` beside `plot_correlations`."""
    sweeps = table.groupby("dataset", sort=False)
    figure, axes = panels(2 * len(sweeps), height=2.0 if len(sweeps) > 1 else 3.2)
    for left, right, (name, sweep) in zip(axes[::2], axes[1::2], sweeps, strict=True):
        plot_scatter(sweep, measure=measure, ax=left).set_title(title(name))
        plot_correlations(sweep, measure=measure, ax=right)
    for ax in axes[:-2]:
        ax.set_xlabel("")
    keys = [
        Line2D([], [], color=BLACK, lw=1.2, ls="--", label="$r$ over all sizes"),
        Line2D([], [], color=GREY, marker="x", ls="", label="$r$ undefined"),
    ]
    figure.legend(handles=keys, loc="outside upper right", ncols=2)
    return figure


def _symbol(size: int, table: pd.DataFrame) -> dict[str, Any]:
    """Give larger networks lighter colours, and neighbouring sizes other shapes."""
    return {
        "color": colormaps["viridis"](size / max(table["n_hidden"].max(), 1)),
        "marker": MARKERS[size % (len(MARKERS) - 1)],
        "edgecolor": BLACK,
        "linewidth": 0.3,
    }


def _figure_8(measure: str, seed: int) -> Figure:
    return generalisation_figure(paper_sweep(seed=seed), measure=measure)


def _by_change(table: pd.DataFrame) -> pd.DataFrame:
    changes = table.groupby("change", sort=False)
    return changes.apply(correlations_within_sizes).reset_index("change")


OUTPUTS: Outputs = {
    "penny-fig08": partial(_figure_8, "test_error"),
    "test-error-plain": partial(_figure_8, "test_log_likelihood"),
    "test-error-moderated": partial(_figure_8, "moderated_log_likelihood"),
    "test-error-correlations": lambda seed: correlations_within_sizes(
        paper_sweep(seed=seed)
    ),
    "test-error-vowel": lambda seed: correlations_across_sizes(vowel_splits(seed=seed)),
    "test-error-neal": lambda seed: _by_change(neal_restarts(seed=seed)),
    "test-error-ionosphere": lambda seed: _by_change(ionosphere_logistic(seed=seed)),
}
