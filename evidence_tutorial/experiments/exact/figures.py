"""Laplace's evidence beside the sampled one, and the causes of the difference."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from evidence_tutorial.plots import axes_or_new, legend_above, look, panels, styled
from evidence_tutorial.plots.style import BLACK, BLUE, GREEN, GREY, ORANGE

from ..shared.figures import (
    SIZE_LABEL,
    Outputs,
    dataset_panels,
    is_off_scale,
    label_ratios,
    label_sizes,
    note_logistic,
    position,
)
from ..shared.paper import title
from .formulas import FIRST_RELEASE, FREE_BIASES, MODERN, PAPER
from .study import (
    CURVE_SIZES,
    alpha_audit,
    causes,
    fresh_audit,
    ratio_audit,
    recipe_errors,
    size_audit,
    survey,
    survey_tables,
)

#: The chapter's panels: three problems that chose a recipe, and three fresh tables.
SHOWN = ("ripley", "yin-yang", "diabetes", "species", "votes", "cells")
HEADLINE = ("ripley", "votes")

_FORMULAS = {
    FREE_BIASES: ("paper's formula", ORANGE, "s--"),
    PAPER: ("the same, with a bias prior", GREEN, "D:"),
    MODERN: ("modern recipe", BLUE, "^-"),
}
_NATS = "log evidence (nats)"


@styled
def size_figure(
    table: pd.DataFrame, *, formulas: Sequence[str] = tuple(_FORMULAS)
) -> Figure:
    """Draw a `size_audit`: log evidence against hidden units, a panel a data set.

    An unresolved case shows the sampler's last attempt, as an open circle.
    """

    def draw(rows: pd.DataFrame, ax: Axes) -> None:
        rows = rows.sort_values("n_hidden")
        _label_sizes(ax, rows.n_hidden)
        logistic, networks = rows[rows.n_hidden == 0], rows[rows.n_hidden > 0]
        if len(logistic) and is_off_scale(logistic.exact, networks[MODERN]):
            note_logistic(ax, f"{logistic.exact.iloc[0]:.0f}")
            rows = networks
        x = position(rows.n_hidden)
        for column in formulas:
            label, colour, style = _FORMULAS[column]
            ax.plot(x, rows[column], style, color=colour, label=label)
        bars = 2 * rows.sampled_se
        ax.errorbar(x, rows.sampled, bars, fmt="o-", c=BLACK, label="sampled")
        if len(doubtful := rows[~rows.trusted]):
            x = position(doubtful.n_hidden, among=rows.n_hidden)
            ax.plot(x, doubtful.exact, "o", c=BLACK, mfc="w", label="unresolved")

    height = 2.6 if table.dataset.nunique() > 2 else 3.6
    figure = dataset_panels(table, draw, x=SIZE_LABEL, y=_NATS, height=height)
    return legend_above(figure, columns=2 if len(formulas) > 2 else 3)


def headline_figure(table: pd.DataFrame) -> Figure:
    """Draw a `size_audit` as on the start page, with the two whole recipes only."""
    return size_figure(table, formulas=[FREE_BIASES, MODERN])


@styled
def error_figure(error: pd.DataFrame) -> Figure:
    """Draw each column of `recipe_errors` in a panel, a point a resolved case."""
    figure, axes = panels(error.shape[1], height=2.7, sharex=True, sharey=True)
    sizes = sorted(error.index.unique("n_hidden"))
    for ax, (name, column) in zip(axes, error.items(), strict=True):
        ax.axhline(0, color=BLACK, linewidth=1)
        for i, (group, values) in enumerate(column.groupby("group", sort=False)):
            x = np.searchsorted(sizes, values.index.get_level_values("n_hidden"))
            ax.scatter(
                x + 0.22 * (i - 1), values, 20, label=group, alpha=0.8, **look(i)
            )
        ax.set_xticks(range(len(sizes)), sizes)
        ax.set_title(str(name))
    figure.supxlabel("hidden units")
    figure.supylabel("Laplace less sampled (nats)")
    return legend_above(figure, columnspacing=0.8, handletextpad=0.1)


@styled
def ratio_figure(table: pd.DataFrame) -> Figure:
    """Draw a `ratio_audit`: the log evidence a row, and the formulas' errors."""
    groups = table.groupby("dataset", sort=False)
    figure, axes = panels(2 * len(groups), height=2.2, sharex=True)
    for left, right, (name, rows) in zip(axes[::2], axes[1::2], groups, strict=True):
        for column, (label, colour, style) in _FORMULAS.items():
            a_row = (rows[column] / rows.n_train).groupby(rows.ratio).mean()
            left.plot(a_row, style, color=colour, label=label)
            error = rows[column] - rows.sampled
            right.plot(error.groupby(rows.ratio).mean(), style, color=colour)
            right.plot(rows.ratio, error, ".", color=colour, alpha=0.5)
        sampled = (rows.sampled / rows.n_train).groupby(rows.ratio).mean()
        left.plot(sampled, "o-", color=BLACK, label="sampled")
        right.axhline(0, color=BLACK, linewidth=1)
        left.set(title=title(name), ylabel="ln evidence / $N$")
        right.set(ylabel="error (nats)")
        label_ratios(left, table.ratio)
        label_ratios(right, table.ratio)
    figure.supxlabel("$R$, training rows a weight")
    return legend_above(figure, columns=2)


@styled
def causes_figure(table: pd.DataFrame) -> Figure:
    """Draw the `causes` of the error in a `size_audit`, a panel a cause."""
    table = table[table.n_hidden > 0]
    parts = causes(table)
    parts["total"] = parts.sum(axis=1, skipna=False)
    figure, axes = panels(len(parts.columns), height=2.3, sharex=True)
    for ax, cause in zip(axes, parts, strict=True):
        ax.axhline(0, color=GREY, linewidth=1)
        for i, (name, rows) in enumerate(table.groupby("dataset", sort=False)):
            values = parts.loc[rows.index, cause]
            ax.plot(rows.n_hidden, values, label=title(name), **look(i))
        ax.set_title(cause)
        _label_sizes(ax, table.n_hidden)
    figure.supxlabel("hidden units")
    figure.supylabel("part of the error (nats)")
    return legend_above(figure)


@styled
def loss_figure(table: pd.DataFrame) -> Figure:
    """Draw a `size_audit`'s test loss for plain, moderated and sampled predictions."""

    def draw(rows: pd.DataFrame, ax: Axes) -> None:
        rows = rows.assign(sampled_loss=rows.sampled_loss.where(rows.trusted))
        for kind, colour, style in [
            ("plain", ORANGE, "s--"),
            ("moderated", BLUE, "^-"),
            ("sampled", BLACK, "o-"),
        ]:
            ax.plot(rows.n_hidden, rows[f"{kind}_loss"], style, c=colour, label=kind)
        _label_sizes(ax, rows.n_hidden)

    networks, y = table[table.n_hidden > 0], "test cross-entropy a row (nats)"
    figure = dataset_panels(
        networks, draw, x="hidden units", y=y, height=2.2, sharex=True
    )
    return legend_above(figure)


@styled
def plot_tempering(history: dict[str, np.ndarray], *, ax: Axes | None = None) -> Axes:
    """Draw the mean of G against β, from a sampler's ``history_``."""
    ax = axes_or_new(ax, height=3.2)
    beta, error = history["beta"], history["data_error"]
    ax.fill_between(beta, error, color=BLUE, alpha=0.2)
    ax.plot(beta, error, "o-", color=BLUE, markersize=4)
    ax.set(xlabel="β", ylabel="mean of $G$ (nats)", xlim=(-0.01, 1), ylim=(0, None))
    return ax


def _label_sizes(ax: Axes, sizes: pd.Series) -> None:
    ax.set_xscale("log")
    ax.minorticks_off()
    label_sizes(ax, sizes)
    ax.set_xlim(position(sizes).min() / 1.2, position(sizes).max() * 1.2)


def _curves(seed: int, names: Sequence[str] = SHOWN) -> pd.DataFrame:
    return size_audit(survey_tables(names, seed=seed), sizes=CURVE_SIZES, seed=seed)


def _errors(seed: int) -> pd.DataFrame:
    return recipe_errors(survey(seed=seed), survey(recipe=FIRST_RELEASE, seed=seed))


OUTPUTS: Outputs = {
    "exact-headline": lambda seed: headline_figure(_curves(seed, HEADLINE)),
    "exact-size": lambda seed: size_figure(_curves(seed)),
    "exact-causes": lambda seed: causes_figure(_curves(seed)),
    "exact-predictions": lambda seed: loss_figure(_curves(seed)),
    "exact-errors": lambda seed: error_figure(_errors(seed)),
    "exact-ratio": lambda seed: ratio_figure(ratio_audit(seed=seed)),
    "exact-size-table": _curves,
    "exact-survey-table": survey,
    "exact-errors-table": lambda seed: _errors(seed).reset_index(),
    "exact-ratio-table": ratio_audit,
    "exact-alpha-table": lambda seed: alpha_audit(
        survey_tables(seed=seed), sizes=(0, 3), seed=seed
    ),
    "exact-fresh-table": fresh_audit,
}
