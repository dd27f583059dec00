"""Figs. 11 and 12, Table 2, and the cut-off for hard ARD."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from evidence_tutorial.plots import axes_or_new, legend_above, look, panels, styled
from evidence_tutorial.plots.style import BLUE, GREY, ORANGE, literal

from ..shared.figures import RATIO_LABEL, Outputs, dataset_panels, plot_percentiles
from ..shared.paper import title
from ..shared.published import on_paper_rows
from .diagnosis import copies_alone
from .hard import (
    TABLE_2,
    cutoff_study,
    median_errors,
    paper_hard_ard,
    soft_ard_gains,
    table2_problem,
)
from .study import added_noise, error_reductions, paper_ard_errors, paper_relevance

_PRIORS = {"layer": ("no ARD", ORANGE, "^--", -0.04), "ard": ("ARD", BLUE, "o-", 0.04)}


@styled
def plot_alphas(table: pd.DataFrame, *, ax: Axes | None = None) -> Axes:
    """Draw each input's α against R, from one `relevance_study`.

    Lines join the medians over all networks; bars reach percentiles 30 and 70.
    """
    ax = axes_or_new(ax)
    inputs = table.groupby("input", sort=False)
    for i, (name, rows) in enumerate(inputs):
        nudged = rows["ratio"] + 0.2 * ((i + 0.5) / len(inputs) - 0.5)
        plot_percentiles(ax, nudged, rows["alpha"], label=name, **look(i))
    ax.set(xlabel=RATIO_LABEL, ylabel="precision α", yscale="log")
    ax.set_xticks(table["ratio"].unique())
    ax.legend()
    return ax


@styled
def alphas_figure(table: pd.DataFrame) -> Figure:
    """Fig. 11: draw `plot_alphas` for each data set, under a legend of the inputs."""
    figure = dataset_panels(
        table, plot_alphas, x=RATIO_LABEL, y="precision α", height=3.9, sharey=True
    )
    return legend_above(figure, columns=5, columnspacing=1)


@styled
def plot_network_alphas(
    table: pd.DataFrame, *, relevant: Sequence[str] = (), ax: Axes | None = None
) -> Axes:
    """Draw every network's α for every input, and pick out the `relevant` inputs."""
    ax = axes_or_new(ax, height=3.4)
    inputs = table.groupby("input", sort=False)["alpha"]
    for i, (name, alpha) in enumerate(inputs):
        colour, marker = (BLUE, "o") if name in relevant else (ORANGE, "^")
        across = i + np.linspace(-0.25, 0.25, len(alpha))
        ax.plot(across, alpha, marker, color=colour, alpha=0.7)
    names = [literal(name, 16) for name in table["input"].unique()]
    ax.set_xticks(range(len(names)), names, rotation=90 if len(names) > 6 else 0)
    ax.set(xlabel="input", ylabel="precision α", yscale="log")
    return ax


@styled
def plot_ard_errors(table: pd.DataFrame, *, ax: Axes | None = None) -> Axes:
    """Draw the mean test error of one `ard_error_study`, ± one standard deviation."""
    ax = axes_or_new(ax)
    for prior, (label, colour, style, nudge) in _PRIORS.items():
        errors = table[table["prior"] == prior].groupby("ratio")["test_error"]
        mean, sd = errors.mean(), errors.std()
        ax.errorbar(mean.index + nudge, mean, sd, fmt=style, color=colour, label=label)
    ax.set(xlabel=RATIO_LABEL, ylabel="test error (%)", xticks=table["ratio"].unique())
    ax.legend()
    return ax


@styled
def ard_errors_figure(table: pd.DataFrame) -> Figure:
    """Fig. 12: draw `plot_ard_errors` for each data set and size of network."""
    headings = table["dataset"].map(title) + table["n_hidden"].map(", {} units".format)
    figure = dataset_panels(
        table.assign(dataset=headings),
        plot_ard_errors,
        x=RATIO_LABEL,
        y="test error (%)",
        height=2.4 if headings.nunique() > 2 else 3.8,
        sharey=True,
    )
    return legend_above(figure, columns=2)


@styled
def cutoff_figure(table: pd.DataFrame) -> Figure:
    """Draw the evidence and the test error of each candidate in a `cutoff_study`."""
    figure, (left, right) = panels(2, height=3.4)
    kept = table["n_inputs"]
    left.plot(kept, table["log_evidence"], "o-", color=BLUE, label="best")
    left.plot(kept, table["median_log_evidence"], "^--", color=ORANGE, label="median")
    left.legend(loc="lower center")
    right.plot(kept, table["test_error"], "^--", color=ORANGE)
    for ax, label in (left, "log evidence"), (right, "median test error (%)"):
        ax.axvline(kept[table["chosen"]].item(), color=GREY, linestyle=":")
        ax.set(xlabel="inputs kept", ylabel=label)
        ax.locator_params(axis="x", integer=True)
    return figure


def _table2(seed: int) -> pd.DataFrame:
    table = paper_hard_ard(seed=seed)
    errors = on_paper_rows(median_errors(table)).round(2)
    chosen = table[table["method"] == "hard-by-evidence"].set_index("dataset")
    errors["inputs_by_evidence"] = chosen["inputs"].str.join(" ")
    return errors.join(TABLE_2.add_prefix("published_")).reset_index()


def _cutoff(seed: int) -> Figure:
    data, settings = table2_problem("ionosphere", seed=seed)
    return cutoff_figure(cutoff_study(data, **settings))


OUTPUTS: Outputs = {
    "penny-fig11": lambda seed: alphas_figure(paper_relevance(seed=seed)),
    "penny-fig12": lambda seed: ard_errors_figure(paper_ard_errors(seed=seed)),
    "penny-table2": _table2,
    "ard-added-noise": lambda seed: alphas_figure(added_noise(seed=seed)),
    "ard-reductions": lambda seed: error_reductions(paper_ard_errors(seed=seed)),
    "ard-cutoff": _cutoff,
    "ard-copies": copies_alone,
    "ard-real-data": lambda seed: soft_ard_gains(seed=seed).reset_index(
        name="points_gained"
    ),
}
