"""What several chapters draw: the evidence against size, the axis of R, verdicts."""

from collections.abc import Callable, Iterable, Mapping
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from evidence_tutorial.plots import axes_or_new, legend_above, look, panels, styled
from evidence_tutorial.plots.sizes import SIZE_LABEL, label_sizes, position
from evidence_tutorial.plots.style import ORANGE, SKY

from .claims import STANDINGS, VERDICTS
from .paper import title
from .wording import number

#: A chapter's files for `reproduce`, by name. Each is made by a function of ``seed``.
Outputs = dict[str, Callable[..., Figure | pd.DataFrame]]

RATIO_LABEL = "R, training rows per weight"

_PRIORS = {"single": "single α", "layer": "α for each layer", "ard": "ARD"}

_STANDING_COLOURS = dict(
    zip(STANDINGS, (SKY, "#CCE8F8", "#F0E442", ORANGE, "0.75"), strict=True)
)


def dataset_panels(
    table: pd.DataFrame, draw: Callable[..., object], *, x: str, y: str, **layout: Any
) -> Figure:
    """Call ``draw(rows, ax=ax)`` on each data set of `table`, in a panel of its own.

    The labels `x` and `y` stand once, for all panels. `layout` goes to `panels`.
    """
    groups = table.groupby("dataset", sort=False)
    figure, axes = panels(len(groups), **layout)
    for ax, (name, rows) in zip(axes, groups, strict=True):
        draw(rows, ax=ax)
        ax.set(title=title(name), xlabel="", ylabel="")
    figure.supxlabel(x)
    figure.supylabel(y)
    return figure


def mark_sizes(ax: Axes, sizes: Iterable[int]) -> None:
    """Put a grey band behind each of `sizes`."""
    for size in sizes:
        ax.axvspan(position(size) - 0.5, position(size) + 0.5, color="0.9", lw=0)


def is_off_scale(logistic: pd.Series, networks: pd.Series) -> bool:
    """Say whether showing the logistic model would flatten the networks' values."""
    return bool(networks.min() - logistic.mean() > networks.max() - networks.min())


def note_logistic(ax: Axes, value: str) -> None:
    """Write in a corner the logistic model's evidence, which is off the scale."""
    _note(ax, f"L: {value}".replace("-", "−"))


def _note(ax: Axes, note: str) -> None:
    ax.text(0.98, 0.03, note, transform=ax.transAxes, ha="right", fontsize=11)


def sizes_off_scale(
    table: pd.DataFrame, *, by: str | None = None, zoom: bool = False
) -> list[int]:
    """Return the smallest sizes of a sweep, if their evidence would flatten the rest.

    The arguments are those of `plot_evidence`.
    """
    means = _points(table, by).mean()
    size = means.index.get_level_values("n_hidden")
    sizes = list(size.unique())
    candidates = [sizes[:2]] if zoom and len(sizes) > 4 else []
    candidates += [[0]] if len(sizes) > 1 and 0 in sizes else []
    for small in candidates:
        rest = means[~size.isin(small)]
        if all(is_off_scale(means[size == n], rest) for n in small):
            return small
    return []


def _points(table: pd.DataFrame, by: str | None) -> Any:
    return table.groupby(["n_hidden", by] if by else "n_hidden")["log_evidence"]


def label_ratios(ax: Axes, ratios: pd.Series) -> None:
    """Mark the values of R on a logarithmic horizontal axis."""
    ticks = sorted(set(ratios))
    crowded = {7, 15} if len(ticks) > 6 else set()
    ax.set_xscale("log")
    ax.set_xticks(ticks, ["" if tick in crowded else f"{tick:g}" for tick in ticks])
    ax.tick_params(axis="x", which="minor", bottom=False, labelbottom=False)


def plot_percentiles(
    ax: Axes, ratio: pd.Series, values: pd.Series, **style: Any
) -> None:
    """Draw the median of `values` at each R, with bars to percentiles 30 and 70."""
    by_ratio = values.groupby(ratio)
    low, median, high = (by_ratio.quantile(q) for q in (0.3, 0.5, 0.7))
    bars = [median - low, high - median]
    ax.errorbar(median.index, median, bars, elinewidth=1.2, capsize=2, **style)


@styled
def plot_evidence(
    table: pd.DataFrame,
    *,
    by: str | None = None,
    ax: Axes | None = None,
    zoom: bool = False,
) -> Axes:
    """Draw the mean log evidence against size, ± one standard deviation.

    Parameters
    ----------
    table : DataFrame
        From `size_sweep`, for one data set.
    by : str, optional
        A column, each of whose values gets its own curve.
    ax : Axes, optional
    zoom : bool
        Logistic regression is written in a corner, and not drawn, if it lies far below
        the rest. With `zoom`, so may the next size be.
    """
    ax = axes_or_new(ax)
    curves = list(table.groupby(by, sort=False)) if by else [(None, table)]
    for i, (label, rows) in enumerate(curves):
        evidence = rows.groupby("n_hidden")["log_evidence"].agg(["mean", "std"])
        ax.errorbar(
            position(evidence.index) + 0.1 * (i - (len(curves) - 1) / 2),
            evidence["mean"],
            evidence["std"],
            elinewidth=1,
            label=_PRIORS.get(str(label), label),
            **look(i),
        )
    if small := sizes_off_scale(table, by=by, zoom=zoom):
        points = _points(table[~table["n_hidden"].isin(small)], by)
        shown, bars = points.mean(), points.std().fillna(0)
        margin = 0.15 * max(np.ptp(shown), 1) + bars.median()
        ax.set_ylim(shown.min() - len(small) * margin, shown.max() + margin)
        means = _points(table, None).mean()
        about = "about " if by and len(small) == 1 else ""  # no room for it twice
        named = (f"{n or 'L'}: {about}{number(means[n], 0)}" for n in small)
        _note(ax, ",  ".join(named))
    label_sizes(ax, table["n_hidden"])
    ax.set(xlabel="hidden units", ylabel="log evidence")
    return ax


@styled
def evidence_figure(
    table: pd.DataFrame,
    *,
    by: str | None = None,
    published: Mapping[str, Iterable[int]] | None = None,
    zoom: bool = False,
) -> Figure:
    """Fig. 7: draw `plot_evidence` for each data set of `table`.

    `published` gives, by data set, the sizes to mark with a grey band.
    """

    def draw(sweep: pd.DataFrame, ax: Axes) -> None:
        plot_evidence(sweep, by=by, zoom=zoom, ax=ax)
        mark_sizes(ax, (published or {}).get(str(sweep["dataset"].iloc[0]), ()))

    height = 2.15 if table["dataset"].nunique() > 2 else 3.2
    figure = dataset_panels(table, draw, x=SIZE_LABEL, y="log evidence", height=height)
    return legend_above(figure) if by else figure


@styled
def plot_verdicts(table: pd.DataFrame, *, ax: Axes | None = None) -> Axes:
    """Count the claims of `table` by ``chapter`` and ``verdict``, as stacked bars.

    A column ``standing``, if there is one, takes the place of ``verdict``.
    """
    ax = axes_or_new(ax, height=4.2)
    by = "standing" if "standing" in table else "verdict"
    kinds = STANDINGS if by == "standing" else VERDICTS
    counts = pd.crosstab(table["chapter"].to_numpy(), table[by].to_numpy())
    counts = counts.reindex(table["chapter"].unique(), columns=kinds, fill_value=0)
    starts = counts.cumsum(axis=1) - counts
    for kind in kinds:
        lengths, colour = counts[kind], _STANDING_COLOURS[kind]
        bars = ax.barh(
            counts.index, lengths, left=starts[kind], color=colour, label=kind
        )
        ax.bar_label(bars, [str(n or "") for n in lengths], label_type="center")
    ax.invert_yaxis()
    ax.locator_params(axis="x", integer=True)
    ax.set(xlabel="claims", ylabel="chapter")
    ax.figure.legend(loc="outside upper center", ncols=2, columnspacing=1)
    return ax
