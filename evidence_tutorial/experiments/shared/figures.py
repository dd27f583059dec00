"""What several chapters draw."""

from collections.abc import Callable, Iterable, Mapping
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from evidence_tutorial.plots import legend_above, look, panels, styled
from evidence_tutorial.plots.sizes import SIZE_LABEL, label_sizes, position
from evidence_tutorial.plots.style import ORANGE, SKY, literal

from .claims import tally
from .paper import title
from .wording import number

#: A chapter's files for `reproduce`, by name. Each is made by a function of ``seed``.
Outputs = dict[str, Callable[..., Figure | pd.DataFrame]]

RATIO_LABEL = "R, training rows per weight"


@styled
def dataset_panels(
    table: pd.DataFrame, x: str, y: str, *, sharey: bool = False
) -> tuple[Figure, dict[Axes, pd.DataFrame]]:
    """Make a figure with a titled panel for each data set, and give each panel's rows.

    The labels `x` and `y` stand once, for all panels.
    """
    groups = table.groupby("dataset", sort=False)
    height = 3.6 if len(groups) <= 2 else 2.8 if len(groups) <= 4 else 2.2
    figure, axes = panels(len(groups), height=height, sharey=sharey)
    figure.supxlabel(x)
    figure.supylabel(y)
    for ax, name in zip(axes, table["dataset"].unique(), strict=True):
        ax.set_title(literal(title(name)))
    return figure, {ax: rows for ax, (_, rows) in zip(axes, groups, strict=True)}


def plot_percentiles(ax: Axes, x: pd.Series, values: pd.Series, **style: Any) -> None:
    """Draw the median of `values` at each `x`, with bars to percentiles 30 and 70."""
    low, median, high = (values.groupby(x).quantile(q) for q in (0.3, 0.5, 0.7))
    bars = [median - low, high - median]
    ax.errorbar(median.index, median, bars, elinewidth=1.2, capsize=2, **style)


@styled
def evidence_figure(
    table: pd.DataFrame,
    *,
    by: str | None = None,
    published: Mapping[str, Iterable[int]] | None = None,
) -> Figure:
    """Fig. 7: the mean log evidence against size, ± one standard deviation.

    If the smallest networks lie far below the rest, their means stand in a corner.

    Parameters
    ----------
    table : DataFrame
        One or more results of `size_sweep`. Each data set gets a panel.
    by : str, optional
        A column, each of whose values gets its own curve.
    published : dict, optional
        For each data set, the sizes to mark with a grey band.
    """
    figure, sweeps = dataset_panels(table, SIZE_LABEL, "log evidence (nats)")
    for ax, sweep in sweeps.items():
        curves = list(sweep.groupby(by, sort=False)) if by else [(None, sweep)]
        for i, (label, rows) in enumerate(curves):
            curve = rows.groupby("n_hidden")["log_evidence"].agg(["mean", "std"])
            x = position(curve.index) + 0.1 * (i - (len(curves) - 1) / 2)
            style = {"elinewidth": 1, "label": label, **look(i)}
            ax.errorbar(x, curve["mean"], curve["std"], **style)
        for size in (published or {}).get(sweep["dataset"].iloc[0], ()):
            ax.axvspan(position(size) - 0.5, position(size) + 0.5, color="0.9", lw=0)
        label_sizes(ax, sweep["n_hidden"])
        _zoom(ax, sweep.pivot_table("log_evidence", "n_hidden", by))
    return legend_above(figure, columns=4, columnspacing=1) if by else figure


def _zoom(ax: Axes, means: pd.DataFrame) -> None:
    """Keep logistic regression and two units from flattening the other sizes."""
    larger = means[means.index > 2].to_numpy()
    if len(larger) < 2:
        return
    span = max(np.ptp(larger), 2)
    is_far = means.max(axis=1) < larger.min() - span
    if is_far.any():
        shown = means[~is_far].to_numpy()
        ax.set_ylim(shown.min() - 0.45 * span, shown.max() + 0.25 * span)
        far = means[is_far].mean(axis=1).items()
        note = ",  ".join(f"{size or 'L'}: {number(mean, 0)}" for size, mean in far)
        box = {"color": "white", "pad": 1}  # error bars may pass behind
        ax.text(1, 0.04, note, transform=ax.transAxes, ha="right", size=11, bbox=box)


@styled
def verdicts_figure(judged: pd.DataFrame) -> Figure:
    """Draw the `tally` of the claims as stacked bars."""
    figure, (ax,) = panels(1, height=4.6)
    colours = SKY, "#CCE8F8", "#F0E442", "#F6DDA8", ORANGE, "0.75"
    drawn = tally(judged).plot.barh(stacked=True, width=0.8, color=colours, ax=ax)
    for bars in drawn.containers:
        ax.bar_label(bars, fmt=lambda n: f"{n:.0f}" if n else "", label_type="center")
    ax.invert_yaxis()
    ax.set(xlabel="claims", ylabel="chapter")
    return legend_above(figure, columns=2, columnspacing=0.6, handlelength=1)
