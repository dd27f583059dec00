"""Marzban's Figs. 1-6, the causes of the differences, and what he left open."""

from collections.abc import Sequence
from functools import partial

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from contourpy import contour_generator
from matplotlib.axes import Axes
from matplotlib.collections import PathCollection
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from mpl_toolkits.mplot3d import Axes3D

from evidence_tutorial import EvidenceMLPClassifier
from evidence_tutorial.datasets import Dataset, load_dataset
from evidence_tutorial.datasets.generators import mexican_hat_logit
from evidence_tutorial.plots import (
    axes_or_new,
    legend_above,
    look,
    panels,
    plot_boundary,
    styled,
)
from evidence_tutorial.plots.style import BLACK, BLUE, GREY, RED, WIDTH

from ..shared.draws import pooled
from ..shared.figures import Outputs, evidence_figure, label_sizes, position
from ..shared.wording import size_in_words
from .diagnosis import exact_sweep, hat_diagnosis
from .rare_events import forecast_scores, held_out_forecasts, reliability
from .study import ACTIVE_SHARE, best_networks, hat_saliency, hat_sweep
from .surfaces import pooled_sweep, probability_volume

_TRUTH = "#A0357F"
_CURVES = {
    "train_loss": ("training", BLUE, "o-"),
    "validation_loss": ("validation", RED, "s--"),
    "log_evidence": ("log evidence", BLACK, "o-"),
}

SUPERCELL_LABELS = ("energy (J/kg)", "cloud base (m)", "helicity (m²/s²)")


@styled
def plot_hat(
    net: EvidenceMLPClassifier, data: Dataset, *, ax: Axes | None = None
) -> Axes:
    """Draw a network's boundary on the Mexican hat, and the noise-free one dashed."""
    ax = plot_boundary(net, data, lines=False, ax=axes_or_new(ax))
    for points in ax.findobj(PathCollection):
        points.set(sizes=[7], linewidth=0)  # the panels are small
    x1, x2 = np.meshgrid(*np.linspace([-1, -1], [1, 1], 100).T)
    logit = mexican_hat_logit(np.column_stack([x1.ravel(), x2.ravel()]))
    ax.contour(x1, x2, logit.reshape(x1.shape), [0], colors=_TRUTH, linestyles="--")
    ax.set(title=size_in_words(net.n_hidden), xlabel="$x_1$", ylabel="$x_2$")
    return ax


@styled
def hat_figure(networks: Sequence[EvidenceMLPClassifier], data: Dataset) -> Figure:
    """Fig. 1: draw `plot_hat` for each network."""
    figure, axes = panels(len(networks), columns=3, height=3, sharey=True)
    for ax, net in zip(axes, networks, strict=True):
        plot_hat(net, data, ax=ax).label_outer()
    keys = [
        Line2D([], [], color=BLACK, label="network"),
        Line2D([], [], color=_TRUTH, linestyle="--", label="boundary before noise"),
    ]
    figure.legend(handles=keys, loc="outside lower center", ncols=2)
    return figure


@styled
def plot_sweep(
    table: pd.DataFrame, columns: Sequence[str], *, ax: Axes | None = None
) -> Axes:
    """Draw columns of `loss_sweep` against size: faint for each seed, bold for all.

    `columns` are among ``train_loss``, ``validation_loss`` and ``log_evidence``.
    """
    ax = axes_or_new(ax)
    for column in columns:
        label, colour, style = _CURVES[column]
        means = table.pivot_table(column, index="n_hidden", columns="seed")
        sizes = position(means.index)
        ax.plot(sizes, means, color=colour, alpha=0.3, linewidth=1)
        ax.plot(sizes, means.mean(axis=1), style, color=colour, label=label)
    label_sizes(ax, table["n_hidden"])
    return ax


@styled
def loss_figure(table: pd.DataFrame) -> Figure:
    """Fig. 2: cross-entropy above and log evidence below, from `loss_sweep`."""
    figure, (top, bottom) = panels(2, columns=1, sharex=True)
    plot_sweep(table, ["train_loss", "validation_loss"], ax=top).legend(ncols=2)
    plot_sweep(table, ["log_evidence"], ax=bottom)
    top.set_ylabel("cross-entropy a row")
    logistic = " (L: logistic regression)" if (table["n_hidden"] == 0).any() else ""
    bottom.set(xlabel=f"hidden units{logistic}", ylabel="log evidence")
    return figure


@styled
def saliency_figure(units: pd.DataFrame) -> Figure:
    """Fig. 3: both forms of saliency, from `unit_saliency`, each in falling order.

    Bars show the network with the highest evidence, and grey lines the rest.
    """
    figure, axes = panels(2, height=3.2)
    titles = {
        "saliency": r"$v^2 / (A^{-1})_{vv}$",
        "printed": "as printed: $v^2 / A_{vv}$",
    }
    networks = [rows for _, rows in units.groupby(["seed", "network"])]
    best = max(networks, key=lambda rows: rows["log_evidence"].iloc[0])
    for ax, (column, title) in zip(axes, titles.items(), strict=True):
        ax.bar(best["rank"], np.sort(best[column])[::-1], color=BLUE)
        for rows in networks:
            ax.plot(rows["rank"], np.sort(rows[column])[::-1], color=GREY, lw=0.6)
        ax.set(title=title, xlabel="rank of hidden unit")
        ax.locator_params(axis="x", integer=True)
    threshold = ACTIVE_SHARE * best["saliency"].max()
    axes[0].axhline(threshold, color=RED, linestyle="--", label="threshold")
    axes[0].set_ylabel("saliency")
    return legend_above(figure)


@styled
def diagnosis_figure(diagnosis: pd.DataFrame) -> Figure:
    """Draw the mean evidence and the loss on fresh rows, from `hat_diagnosis`."""
    figure, axes = panels(2, height=4.4)
    labels = {"log_evidence": "log evidence", "fresh_loss": "cross-entropy, fresh rows"}
    for ax, (column, label) in zip(axes, labels.items(), strict=True):
        for i, (change, rows) in enumerate(diagnosis.groupby("change", sort=False)):
            name = "no change" if change == "none" else change
            ax.plot(rows.groupby("n_hidden")[column].mean(), label=name, **look(i))
        label_sizes(ax, diagnosis["n_hidden"])
        ax.set(xlabel="hidden units", ylabel=label)
    return legend_above(figure, columns=2)


@styled
def surface_figure(
    net: EvidenceMLPClassifier, data: Dataset, *, labels: Sequence[str] = ()
) -> Figure:
    """Draw the training rows, and a wire frame where the probability is one half.

    Parameters
    ----------
    net : EvidenceMLPClassifier
    data : Dataset
        Three inputs and two classes.
    labels : sequence of str, optional
        For the three axes. By default, the names of the inputs.
    """
    ticks, volume = probability_volume(net, data.X_train)
    figure = plt.figure(figsize=(WIDTH, 5.0))
    ax: Axes3D = figure.add_subplot(projection="3d")
    for k, name in enumerate(data.class_names):
        points = data.X_train[data.y_train == k].T
        ax.scatter(*points, s=10, alpha=0.4 + 0.5 * k, lw=0, label=name, **look(k))
    # Contours in slices need no assumption that the surface is one sheet.
    for axis in range(3):
        first, second = np.delete(ticks, axis, axis=0)
        for index in np.linspace(0, len(ticks[axis]) - 1, 15).round().astype(int):
            section = contour_generator(first, second, volume.take(index, axis).T)
            for line in section.lines(0.5):
                wire = np.insert(np.asarray(line), axis, ticks[axis, index], axis=1)
                ax.plot(*wire.T, color=BLACK, linewidth=0.5, zorder=10)
    x, y, z = labels or data.feature_names
    ax.set(xlabel=x, ylabel=y, zlabel=z)
    ax.locator_params(nbins=4)
    ax.xaxis.labelpad = ax.yaxis.labelpad = 8
    ax.view_init(elev=14, azim=-32)
    ax.set_box_aspect((1.2, 1.2, 1), zoom=1.0)
    figure.suptitle(size_in_words(net.n_hidden))
    figure.legend(loc="outside lower center", ncols=2, markerscale=2)
    return figure


@styled
def reliability_figure(table: pd.DataFrame) -> Figure:
    """Draw a reliability diagram for each size in the table of `reliability`."""
    sizes = table.groupby("n_hidden")
    figure, axes = panels(len(sizes), height=2.7, sharex=True, sharey=True)
    for ax, (n_hidden, bins) in zip(axes, sizes, strict=True):
        ax.plot([0, 1], [0, 1], color=GREY, linestyle=":")
        ax.vlines(bins["probability"], bins["low"], bins["high"], color=BLUE, lw=1)
        ax.plot(bins["probability"], bins["frequency"], "o-", color=BLUE)
        ax.set_title(size_in_words(n_hidden))
    figure.supxlabel("forecast probability")
    figure.supylabel("observed frequency")
    return figure


def _boundaries(seed: int) -> Figure:
    hat = load_dataset("mexican-hat", seed=seed)
    return hat_figure(best_networks(hat, sizes=(2, 4, 15), seed=seed), hat)


def _evidence(seed: int) -> Figure:
    sweep = pooled_sweep(load_dataset("supercells"), seed=seed)
    return evidence_figure(sweep.assign(dataset="Supercells (a stand-in)"))


def _surface(n_hidden: int, seed: int) -> Figure:
    storms = pooled(load_dataset("supercells"))
    (net,) = best_networks(storms, sizes=[n_hidden], seed=seed)
    figure = surface_figure(net, storms, labels=SUPERCELL_LABELS)
    figure.suptitle(f"Supercells (a stand-in), {n_hidden} hidden units")
    return figure


def _forecasts(seed: int) -> pd.DataFrame:
    return held_out_forecasts(load_dataset("supercells"), seed=seed)


OUTPUTS: Outputs = {
    "marzban-fig01": _boundaries,
    "marzban-fig02": lambda seed: loss_figure(hat_sweep(seed=seed)),
    "marzban-fig03": lambda seed: saliency_figure(hat_saliency(n_sets=1, seed=seed)),
    "marzban-fig04": _evidence,
    "marzban-fig05": partial(_surface, 2),
    "marzban-fig06": partial(_surface, 8),
    "marzban-diagnosis": lambda seed: diagnosis_figure(hat_diagnosis(seed=seed)),
    "marzban-exact": lambda seed: exact_sweep(
        load_dataset("mexican-hat", seed=seed), seed=seed
    ),
    "marzban-scores": lambda seed: forecast_scores(_forecasts(seed)),
    "marzban-reliability": lambda seed: reliability_figure(
        reliability(_forecasts(seed))
    ),
}
