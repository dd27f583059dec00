"""Plots of the rules for curvature, of stopping early, and of Lanczos's estimates."""

from collections.abc import Callable

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from evidence_tutorial.datasets import load_dataset
from evidence_tutorial.plots import axes_or_new, legend_above, look, panels, styled
from evidence_tutorial.plots.style import BLACK, GREY

from ..shared.figures import SIZE_LABEL, Outputs, label_sizes, position
from . import study

#: The rules for the curvature, in the chapter's words.
RULE_NAMES = {
    "positive": "literal",
    "clipped": "clipped",
    "gauss-newton": "Gauss-Newton",
}


@styled
def rules_figure(table: pd.DataFrame) -> Figure:
    """Draw each network's least γ and its log evidence, from `compare_rules`."""
    figure, axes = panels(2, height=2.6, sharey=True)
    axes[0].set_xscale("symlog", linthresh=1)
    rules = table.groupby("rule", sort=False)
    for i, (_, rows) in enumerate(rules):
        heights = i + np.linspace(-0.25, 0.25, len(rows))
        for ax, column in zip(axes, ["lowest_gamma", "log_evidence"], strict=True):
            ax.plot(rows[column], heights, linestyle="", **look(i))
    axes[0].set_yticks(
        range(len(rules)), [RULE_NAMES[r] for r in table["rule"].unique()]
    )
    axes[0].invert_yaxis()
    low, high = axes[0].get_xlim()
    axes[0].set_xlim(min(low, -1), max(high, 1))  # so that zero is always in view
    axes[0].axvline(0, color=GREY, lw=0.8, zorder=0)
    axes[0].xaxis.set_major_formatter("{x:g}")
    axes[0].set_xlabel("least $γ_k$ in training")
    axes[1].set_xlabel("log evidence")
    return figure


@styled
def plot_threshold(
    table: pd.DataFrame, *, threshold: float, ax: Axes | None = None
) -> Axes:
    """Draw the mean evidence against size at one `threshold` of a `threshold_sweep`."""
    ax = axes_or_new(ax, height=3.4)
    means = table.pivot_table("log_evidence", "n_hidden", "threshold")
    x, least = position(means.index), means.columns.min()
    baseline = f"eigenvalues above {least:g}" if least else "all positive eigenvalues"
    ax.plot(x, means[least], "o--", color=GREY, label=baseline)
    if threshold != least:
        ax.plot(x, means[threshold], "s-", label=f"those above {threshold:g}")
    label_sizes(ax, means.index)
    ax.set(xlabel=SIZE_LABEL, ylabel="mean log evidence")
    ax.set_ylim(means.to_numpy().min() - 1, means.to_numpy().max() + 1)
    ax.legend(loc="lower center", bbox_to_anchor=(0.5, 1), ncols=2)
    return ax


@styled
def stopping_figure(table: pd.DataFrame) -> Figure:
    """Draw how far each network is from its final values, from `stopping_early`."""
    figure, (left, right) = panels(2, height=3.4, sharex=True)
    rules = table.groupby("rule", sort=False)
    for i, (rule, rows) in enumerate(rules):
        evidence = rows.pivot_table("log_evidence", "tolerance", "network")
        gap = (evidence - evidence.iloc[0]).mean(axis=1)
        left.plot(gap, label=RULE_NAMES[str(rule)], **look(i))
    left.axhline(0, color=GREY, lw=0.8)
    left.set(xscale="log", ylabel="mean error in log evidence")
    left.invert_xaxis()
    right.plot(table.groupby("tolerance")["n_negative"].mean(), "o-", color=BLACK)
    right.set_ylabel("negative eigenvalues of A")
    figure.supxlabel("tolerance at which training stopped")
    return legend_above(figure)


@styled
def lanczos_figure(table: pd.DataFrame) -> Figure:
    """Draw error, work and memory against size, from `lanczos_sweep`."""
    figure, axes = panels(4, height=2.7, sharex=True)
    for i, (n_steps, rows) in enumerate(table.groupby("n_steps")):
        W = rows["n_weights"]
        aside = W * 1.04**i  # or curves that agree would hide each other
        for ax, name in zip(axes[:2], ["log_det", "gamma"], strict=True):
            error = rows[name] - rows[f"{name}_dense"]
            ax.errorbar(aside, error, 2 * rows[f"{name}_se"], elinewidth=1, **look(i))
        for ax, name in zip(axes[2:], ["work", "memory"], strict=True):
            ax.loglog(W, rows[name], label=f"{n_steps} steps", **look(i))
    for ax, name in zip(axes[2:], ["work", "memory"], strict=True):
        ax.loglog(W, rows[f"{name}_dense"], "--", color=BLACK, label="dense")
    for ax in axes[:2]:
        ax.axhline(0, color=BLACK, ls="--", lw=1)
    labels = ["error in ln |A|", "error in γ", "multiply-adds", "numbers stored"]
    for ax, label in zip(axes, labels, strict=True):
        ax.set_ylabel(label)
    ticks = np.unique(table["n_weights"].quantile([0, 0.5, 1], "nearest"))
    axes[0].set_xticks(ticks, [f"{tick:,}" for tick in ticks])
    axes[0].set_xticks([], minor=True)
    figure.supxlabel("number of weights, $W$")
    return legend_above(figure)


def _on(name: str, run: Callable[..., pd.DataFrame]) -> Callable[[int], pd.DataFrame]:
    return lambda seed: run(load_dataset(name), seed=seed)


_rules = _on("ionosphere", study.compare_rules)
_stopping = _on("ripley", study.stopping_early)
_lanczos = _on("vowel", study.lanczos_sweep)


OUTPUTS: Outputs = {
    "hessian-rules": _rules,
    "hessian-rules-figure": lambda seed: rules_figure(_rules(seed)),
    "hessian-threshold": _on("ripley", study.threshold_sweep),
    "hessian-omega": _on("ionosphere", study.omega_sweep),
    "hessian-stopping": _stopping,
    "hessian-stopping-figure": lambda seed: stopping_figure(_stopping(seed)),
    "hessian-lanczos": _lanczos,
    "hessian-lanczos-figure": lambda seed: lanczos_figure(_lanczos(seed)),
}
