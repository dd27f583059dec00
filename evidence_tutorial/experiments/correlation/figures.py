"""Figs. 9 and 10: correlation with test error, against R."""

from collections.abc import Callable, Iterable
from functools import partial

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from evidence_tutorial.plots import axes_or_new, legend_above, look, panels, styled
from evidence_tutorial.plots.style import BLUE, GREY

from ..shared.figures import RATIO_LABEL, Outputs, label_ratios, plot_percentiles
from ..shared.paper import HIDDEN_UNITS, title
from .diagnosis import measurement_changes, protocol_changes, summarise_changes
from .study import paper_correlations


@styled
def plot_correlation(
    table: pd.DataFrame,
    *,
    column: str = "r_evidence",
    squared: bool = False,
    ax: Axes | None = None,
) -> Axes:
    """Draw each committee's correlation, and their percentiles, against R.

    Parameters
    ----------
    table : DataFrame
        From `correlation_study`. Committees whose r is undefined are left out.
    column : {"r_evidence", "r_train_error"}
    squared : bool
        Draw r², as the paper does, or the signed r.
    ax : Axes, optional
    """
    ax = axes_or_new(ax)
    values = table[column] ** 2 if squared else table[column]
    ax.axhline(0, color=GREY, linewidth=0.8)
    ax.plot(table["ratio"], values, ".", color=GREY, alpha=0.5)
    plot_percentiles(ax, table["ratio"], values, color=BLUE, marker="o")
    label_ratios(ax, table["ratio"])
    ax.set_xlabel(RATIO_LABEL)
    ax.set(ylabel="$r^2$" if squared else "$r$", ylim=(-0.05 if squared else -1.1, 1.1))
    return ax


@styled
def correlation_figure(table: pd.DataFrame, *, column: str = "r_evidence") -> Figure:
    """Figs. 9 and 10: draw r² and the signed r, with a row for each data set."""
    studies = table.groupby("dataset", sort=False)
    figure, axes = panels(2 * len(studies), height=2.3 if len(studies) > 1 else 3)
    for row, (name, study) in enumerate(studies):
        for ax, squared in zip(axes[2 * row :], (True, False), strict=False):
            plot_correlation(study, column=column, squared=squared, ax=ax)
            ax.set(title=title(name), xlabel="")
    figure.supxlabel(RATIO_LABEL)
    return figure


@styled
def minima_figure(table: pd.DataFrame) -> Figure:
    """Draw how many minima a committee finds, and how far their test errors differ."""
    figure, axes = panels(2, height=3.3)
    columns = "n_minima", "error_spread"
    labels = "distinct minima", "spread (points)"
    for ax, column, label in zip(axes, columns, labels, strict=True):
        for i, (name, study) in enumerate(table.groupby("dataset", sort=False)):
            style = look(i) | {"label": title(name)}
            plot_percentiles(ax, study["ratio"], study[column], **style)
        label_ratios(ax, table["ratio"])
        ax.set(ylabel=label, ylim=(0, None))
    axes[0].locator_params(axis="y", integer=True)
    figure.supxlabel(RATIO_LABEL)
    return legend_above(figure)


@styled
def scatter_figure(networks: pd.DataFrame, *, span: tuple[float, float]) -> Figure:
    """Draw test error against evidence and training error, for committees at one R.

    Every value in `networks`, from `ratio_sweep`, is taken less its committee's mean.
    The first committee is picked out. `span` is the reach of the evidence's axis, in
    nats, and of the errors', in points; networks beyond it are drawn at the edge.
    """
    columns = ["log_evidence", "train_error", "test_error"]
    means = networks.groupby("training_set")[columns].transform("mean")
    reach = np.array([span[0], span[1], span[1]])
    centred = (networks[columns] - means).clip(-reach, reach)
    first = networks["training_set"] == networks["training_set"].min()
    figure, axes = panels(2, height=3.4, sharey=True)
    labels = ["log evidence (nats)", "training error (points)"]
    for ax, column, label, limit in zip(axes, columns, labels, reach, strict=False):
        x, y = centred[column], centred["test_error"]
        ax.plot(x[~first], y[~first], ".", color=GREY, alpha=0.6)
        ax.plot(x[first], y[first], "o", color=BLUE)
        ax.set(xlabel=label, xlim=(-1.05 * limit, 1.05 * limit))
    axes[0].set(ylabel="test error (points)", ylim=(-1.05 * span[1], 1.05 * span[1]))
    return figure


def _changes(study: Callable, names: Iterable[str], seed: int) -> pd.DataFrame:
    tables = [study(name, n_hidden=HIDDEN_UNITS[name], seed=seed) for name in names]
    return summarise_changes(pd.concat(tables))


OUTPUTS: Outputs = {
    "penny-fig09": lambda seed: correlation_figure(paper_correlations(seed=seed)),
    "penny-fig10": lambda seed: correlation_figure(
        paper_correlations(seed=seed), column="r_train_error"
    ),
    "correlation-committees": paper_correlations,
    "correlation-minima": lambda seed: minima_figure(paper_correlations(seed=seed)),
    "correlation-measurement": partial(_changes, measurement_changes, HIDDEN_UNITS),
    "correlation-training": partial(
        _changes, protocol_changes, ["neal", "ripley-mixture"]
    ),
}
