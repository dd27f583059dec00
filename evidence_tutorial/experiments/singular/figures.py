"""Plots of one unit's posterior and Occam factor, and of the evidence against width."""

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from evidence_tutorial.plots import (
    legend_above,
    look,
    panels,
    plot_curves,
    plot_density,
    styled,
)
from evidence_tutorial.plots.style import BLACK, GREY

from ..shared.figures import Outputs
from ..shared.paper import title
from . import one_unit, study


@styled
def posterior_figure(n_rows: float) -> Figure:
    """Draw the posterior of a = v tanh(ux) under each of the `TRUTHS`."""
    axis = np.linspace(-3, 3, 201)
    u, v = np.meshgrid(axis, axis)
    figure, axes = panels(2, height=3.4, sharey=True)
    for ax, (name, truth) in zip(axes, one_unit.TRUTHS.items(), strict=True):
        cost = n_rows * one_unit.excess_error(u, v, truth) + (u**2 + v**2) / 2
        plot_density(u, v, -cost, ax=ax, title=name, xlabel="incoming weight $u$")
    axes[0].set_ylabel("outgoing weight $v$")
    return figure


@styled
def growth_figure(table: pd.DataFrame) -> Figure:
    """Draw the log Occam factor against N, from `occam_growth`."""
    truths = table.groupby("truth", sort=False)
    figure, axes = panels(len(truths), height=3.4, sharey=True)
    for ax, (name, rows) in zip(axes, truths, strict=True):
        n = rows["n_train"]
        curves = {
            "quadrature": rows["quadrature"],
            "Laplace": rows["laplace"],
            r"BIC, $-\ln N$": -np.log(n),
        }
        plot_curves(n, curves, ax=ax, title=name, xscale="log", xlabel="rows $N$")
    axes[0].set_ylabel("log Occam factor (nats)")
    return legend_above(figure)


@styled
def width_figure(table: pd.DataFrame) -> Figure:
    """Draw the evidence against width, from `width_sweep`, in a column a data set.

    The upper row has the sampled values, hollow if unresolved, and their limit. The
    lower row adds Laplace's, which need a much wider scale.
    """
    sets = table.groupby("dataset", sort=False)
    figure, axes = panels(2 * len(sets), columns=len(sets), height=2.8, sharex=True)
    for column, (name, rows) in enumerate(sets):
        top, bottom = axes[column], axes[len(sets) + column]
        finite, limit = rows.iloc[:-1], rows.iloc[-1]
        width = finite["n_hidden"].clip(lower=0.5)  # 0 has no place on a log scale
        warned = ~finite["resolved"]
        reach = 2 * limit["sampled_se"]
        top.axhspan(limit["sampled"] - reach, limit["sampled"] + reach, color="0.88")
        label = "Gaussian process" + ("" if limit["resolved"] else " (unresolved)")
        top.axhline(limit["sampled"], color=GREY, ls="--", label=label)
        top.errorbar(
            width, finite["sampled"], 2 * finite["sampled_se"], fmt="o-", color=BLACK
        )
        top.plot(width[warned], finite["sampled"][warned], "o", c=BLACK, mfc="white")
        top.set_title(title(str(name)))

        bottom.plot(width, finite["sampled"], "-", color=BLACK, label="sampled")
        for i, formula in enumerate(study.FORMULAS):
            bottom.plot(width, finite[formula], label=formula, **look(i))
        bottom.set_xscale("log", base=2)
        bottom.set_xticks(width, [f"{h:g}" for h in finite["n_hidden"]])
    figure.supxlabel("hidden units $N_h$")
    figure.supylabel("log evidence (nats)")
    return legend_above(figure)


OUTPUTS: Outputs = {
    "singular-occam": lambda seed: one_unit.occam_growth(),
    "singular-occam-figure": lambda seed: growth_figure(one_unit.occam_growth()),
    "singular-width": lambda seed: study.wide_networks(seed=seed),
    "singular-width-figure": lambda seed: width_figure(study.wide_networks(seed=seed)),
}
