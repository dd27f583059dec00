"""Marzban's Mexican hat and tornadoes: his Figs. 1-6, and what a weak prior does.

His validation set is a `Dataset`'s test rows. Keyword arguments named ``settings`` are
those of `size_sweep`: ``prior``, ``recipe``, ``n_networks`` and ``options``.
"""

from collections.abc import Sequence
from functools import partial
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from contourpy import contour_generator
from matplotlib.collections import PathCollection
from matplotlib.figure import Figure
from scipy import ndimage
from sklearn.metrics import brier_score_loss, roc_auc_score
from sklearn.model_selection import StratifiedGroupKFold

from evidence_tutorial import Dataset, load_dataset
from evidence_tutorial.core import Array
from evidence_tutorial.datasets.generators import mexican_hat, mexican_hat_logit
from evidence_tutorial.plots import legend_above, look, panels, plot_boundary, styled
from evidence_tutorial.plots.sizes import SIZE_LABEL, label_sizes, position
from evidence_tutorial.plots.style import BLACK, BLUE, GREY, RED, WIDTH

from .shared.claims import Measured, in_words, judge
from .shared.draws import pooled, split_again
from .shared.figures import Outputs, evidence_figure
from .shared.paper import N_DRAWS
from .shared.statistics import stack, trend
from .shared.sweeps import best_network, size_ensembles, size_sweep
from .shared.wording import size_in_words

HAT_SIZES = (0, 2, 3, 4, 5, 6, 8, 10, 15)

#: The `settings` under which his picture appears: α is small, and not re-estimated.
WEAK_PRIOR = {"n_networks": 3, "options": {"alpha": 0.01, "update_alpha": False}}

#: A unit is active if its saliency is at least this share of its network's largest.
ACTIVE_SHARE = 0.1


def loss_sweep(
    data: Dataset, *, sizes: Sequence[int] = HAT_SIZES, **settings: Any
) -> pd.DataFrame:
    """Fig. 2: training and validation cross-entropy, and evidence, against size.

    The arguments are those of `size_sweep`.

    Returns
    -------
    DataFrame
        A row for each network: the columns of `size_sweep`, then ``train_loss`` and
        ``validation_loss``, the mean cross-entropy per training row and per test row
        at the most probable weights.
    """
    table = size_sweep(data, sizes=sizes, **settings)
    table["train_loss"] = table["data_error"] / table["n_train"]
    table["validation_loss"] = -table["test_log_likelihood"]
    return table


def hat_sweep(seed: int = 0, **settings: Any) -> pd.DataFrame:
    """Run `loss_sweep` on five draws of the hat, told apart by ``seed``."""
    return stack(
        loss_sweep(load_dataset("mexican-hat", seed=draw), seed=draw, **settings)
        for draw in range(seed, seed + N_DRAWS)
    )


def unit_saliency(
    data: Dataset, *, n_hidden: int = 30, seed: int = 0, **settings: Any
) -> pd.DataFrame:
    """Fig. 3: the saliency of every hidden unit in networks of `n_hidden` units.

    Returns
    -------
    DataFrame
        A row for each ``unit`` of each ``network``, in order of ``rank``. With v the
        unit's output weight, ``saliency`` is v² / (A⁻¹)_vv and ``printed`` is the
        paper's v² / A_vv; both are summed over outputs. ``active`` applies
        `ACTIVE_SHARE` to the first. ``log_evidence`` is the network's.
    """
    if n_hidden < 1:
        raise ValueError("Saliency needs hidden units: n_hidden must be at least 1.")
    (ensemble,) = size_ensembles(data, sizes=[n_hidden], seed=seed, **settings)
    tables = []
    for index, net in enumerate(ensemble.networks):
        fit, curvature = net.posterior_, np.zeros_like(net.posterior_.weights)
        curvature[fit.counted], v = fit.A.diagonal(), fit.network.blocks.outgoing
        units = {
            "seed": seed,
            "network": index,
            "log_evidence": net.log_evidence_,
            "unit": range(n_hidden),
            "saliency": net.saliency_,
            "printed": np.sum(fit.weights[v] ** 2 / curvature[v], axis=1),
            "active": net.saliency_ >= ACTIVE_SHARE * net.saliency_.max(),
        }
        ranked = pd.DataFrame(units).sort_values("saliency", ascending=False)
        tables.append(ranked.assign(rank=range(1, n_hidden + 1)))
    return stack(tables)


def storms() -> Dataset:
    """Return our stand-in for his tornadoes. Like him, we train on every row."""
    return pooled(load_dataset("supercells"))


def held_out_forecasts(
    data: Dataset,
    *,
    sizes: Sequence[int] = (0, 2, 4, 8),
    n_folds: int = 5,
    seed: int = 0,
    **settings: Any,
) -> pd.DataFrame:
    """Forecast every row with networks that were trained without it.

    Parameters
    ----------
    data : Dataset
        Two classes, of which class 1 is the event.
    sizes : sequence of int
        Numbers of hidden units. In each fold, the restart with the highest evidence
        speaks for its size.
    n_folds : int
        Groups of rows stay whole, and the folds have nearly equal shares of events.
    seed : int
        Decides the folds and the initial weights.

    Returns
    -------
    DataFrame
        A row for each row of data and each ``n_hidden``: its ``fold``, the ``event``
        (0 or 1), the moderated ``probability`` and the training rows' ``base_rate``.
    """
    if data.n_classes != 2:
        raise ValueError(f"These scores need two classes, not {data.n_classes}.")
    whole = pooled(data)
    groups = whole.groups_train
    groups = np.arange(len(whole.y_train)) if groups is None else groups
    folds = StratifiedGroupKFold(n_folds, shuffle=True, random_state=seed)
    tables = []
    for fold, rows in enumerate(folds.split(whole.X_train, whole.y_train, groups)):
        part = split_again(data, *rows)
        for size in sizes:
            net = best_network(part, n_hidden=size, seed=seed, **settings)
            table = pd.DataFrame({"n_hidden": size, "fold": fold, "event": part.y_test})
            table["probability"] = net.predict_proba(part.X_test)[:, 1]
            tables.append(table.assign(base_rate=part.y_train.mean()))
    return stack(tables)


def forecast_scores(forecasts: pd.DataFrame) -> pd.DataFrame:
    """Score the table of `held_out_forecasts`, with a row for each size and fold.

    ``skill`` is the share of the ``brier`` score that is saved over always forecasting
    the base rate, and ``auc`` is the area under the ROC curve.
    """
    rows = []
    for (n_hidden, fold), part in forecasts.groupby(["n_hidden", "fold"]):
        event, probability = part["event"], part["probability"]
        brier = brier_score_loss(event, probability)
        skill = 1 - brier / brier_score_loss(event, part["base_rate"])
        rows.append((n_hidden, fold, brier, skill, roc_auc_score(event, probability)))
    return pd.DataFrame(rows, columns=["n_hidden", "fold", "brier", "skill", "auc"])


def count_pieces(volume: Array) -> int:
    """Count the pieces of the surface at which a grid of probabilities crosses ½."""
    touching = np.ones((3,) * volume.ndim)
    sides = volume > 0.5, volume <= 0.5
    # Each piece cuts a region in two, so there is one fewer than there are regions.
    return int(sum(ndimage.label(side, touching)[1] for side in sides)) - 1


@styled
def hat_figure(
    seed: int = 0, sizes: Sequence[int] = (2, 4, 15), **settings: Any
) -> Figure:
    """Fig. 1: the boundary of the best restart of each size, on the Mexican hat."""
    hat = load_dataset("mexican-hat", seed=seed)
    x1, x2 = np.meshgrid(*np.linspace([-1, -1], [1, 1], 100).T)
    truth = mexican_hat_logit(np.column_stack([x1.ravel(), x2.ravel()]))
    figure, axes = panels(len(sizes), columns=3, height=3, sharey=True)
    for ax, size in zip(axes, sizes, strict=True):
        net = best_network(hat, n_hidden=size, seed=seed, **settings)
        plot_boundary(net, hat, lines=False, ax=ax)
        for points in ax.findobj(PathCollection):
            points.set(sizes=[7], linewidth=0)  # the panels are small
        ax.contour(x1, x2, truth.reshape(x1.shape), [0], colors=RED, linestyles="--")
        ax.plot([], [], color=BLACK, label="network")
        ax.plot([], [], "--", color=RED, label="boundary before noise")
        ax.set(title=size_in_words(size), xlabel="$x_1$", ylabel="$x_2$")
        ax.label_outer()
    return legend_above(figure)


@styled
def loss_figure(table: pd.DataFrame) -> Figure:
    """Fig. 2: draw `loss_sweep` against size, faint for each seed and bold for all."""
    figure, (top, bottom) = panels(2, columns=1, sharex=True)
    for ax, column, label, colour, style in [
        (top, "train_loss", "training", BLUE, "o-"),
        (top, "validation_loss", "validation", RED, "s--"),
        (bottom, "log_evidence", None, BLACK, "o-"),
    ]:
        means = table.pivot_table(column, index="n_hidden", columns="seed")
        sizes = position(means.index)
        ax.plot(sizes, means, color=colour, alpha=0.3, linewidth=1)
        ax.plot(sizes, means.mean(axis=1), style, color=colour, label=label)
    label_sizes(bottom, table["n_hidden"])
    top.set_ylabel("cross-entropy per row")
    bottom.set(xlabel=SIZE_LABEL, ylabel="log evidence (nats)")
    return legend_above(figure)


@styled
def saliency_figure(units: pd.DataFrame) -> Figure:
    """Fig. 3: both forms of `unit_saliency`, each in falling order.

    Bars show the network with the highest evidence, and grey lines the rest.
    """
    figure, axes = panels(2, height=3.2)
    forms = {"saliency": "$v^2 / (A^{-1})_{vv}$", "printed": "as printed: $v^2/A_{vv}$"}
    networks = [rows for _, rows in units.groupby(["seed", "network"])]
    best = max(networks, key=lambda rows: rows["log_evidence"].iloc[0])
    for ax, (column, heading) in zip(axes, forms.items(), strict=True):
        ax.bar(best["rank"], np.sort(best[column])[::-1], color=BLUE)
        for rows in networks:
            ax.plot(rows["rank"], np.sort(rows[column])[::-1], color=GREY, lw=0.6)
        ax.set(title=heading, xlabel="rank of hidden unit")
    threshold = ACTIVE_SHARE * best["saliency"].max()
    axes[0].axhline(threshold, color=RED, linestyle="--", label="active above this")
    axes[0].set_ylabel("saliency")
    return legend_above(figure)


def storm_evidence_figure(seed: int = 0) -> Figure:
    """Fig. 4: the evidence against size, on the `storms`."""
    sweep = size_sweep(storms(), seed=seed)
    return evidence_figure(sweep.assign(dataset="Supercells (a stand-in)"))


@styled
def surface_figure(n_hidden: int, seed: int = 0) -> Figure:
    """Figs. 5 and 6: the `storms`, and where the best restart's probability is ½."""
    data = storms()
    ticks, grid = _grid(data)
    net = best_network(data, n_hidden=n_hidden, seed=seed)
    volume = net.predict_proba(grid, moderated=False)[:, 1].reshape(30, 30, 30)
    figure = plt.figure(figsize=(WIDTH, 5.0))
    ax: Any = figure.add_subplot(projection="3d")
    for k, name in enumerate(data.class_names):
        points = data.X_train[data.y_train == k].T
        ax.scatter(*points, s=10, alpha=0.4 + 0.5 * k, lw=0, label=name, **look(k))
    # Contours in slices need no assumption that the surface is one sheet.
    for axis in range(3):
        first, second = np.delete(ticks, axis, axis=0)
        for index in range(0, 30, 2):
            section = contour_generator(first, second, volume.take(index, axis).T)
            for line in section.lines(0.5):
                wire = np.insert(np.asarray(line), axis, ticks[axis, index], axis=1)
                ax.plot(*wire.T, color=BLACK, linewidth=0.5, zorder=10)
    ax.set(xlabel="energy (J/kg)", ylabel="cloud base (m)", zlabel="helicity (m²/s²)")
    ax.locator_params(nbins=4)
    ax.xaxis.labelpad = ax.yaxis.labelpad = 8
    ax.view_init(elev=14, azim=-32)
    ax.set_box_aspect((1.2, 1.2, 1))
    figure.suptitle(f"Supercells (a stand-in), {size_in_words(n_hidden)}")
    figure.legend(loc="outside lower center", ncols=2, markerscale=2)
    return figure


def claims(seed: int = 0) -> pd.DataFrame:
    """Judge Marzban's claims. A size's value is the mean over its restarts."""
    return judge("marzban", _about_the_hat(seed) | _about_tornadoes(seed))


def _grid(data: Dataset) -> tuple[Array, Array]:
    """Fill the box that holds three inputs: its ticks, (3, 30), and rows, (30³, 3)."""
    ticks = np.linspace(data.X_train.min(axis=0), data.X_train.max(axis=0), 30).T
    return ticks, np.stack(np.meshgrid(*ticks, indexing="ij"), axis=-1).reshape(-1, 3)


def _about_the_hat(seed: int) -> dict[str, Any]:
    sweep = hat_sweep(seed)
    train, validation, evidence = (
        sweep.pivot_table(column, index="seed", columns="n_hidden")
        for column in ("train_loss", "validation_loss", "log_evidence")
    )
    lowest, peak = validation.idxmin(axis=1), evidence.idxmax(axis=1)
    mirror = evidence.drop(columns=0).corrwith(validation.drop(columns=0), axis=1)
    fall, rise = train[4] - train[15], validation[15] - validation[4]
    least_error, active = [], []
    for draw in range(seed, seed + N_DRAWS):
        X, y = mexican_hat(500, np.random.default_rng(draw), noise=0)
        clean = Dataset("noise-free hat", X[:300], y[:300], X[300:], y[300:])
        least_error.append(size_sweep(clean, sizes=[4], seed=draw)["train_error"].min())
        units = unit_saliency(load_dataset("mexican-hat", seed=draw), seed=draw)
        active.append(units.groupby("network")["active"].sum().median())
    counts = ", ".join(f"{median:g}" for median in active)
    return {
        "marzban-fig01-underfit": validation[2] - validation[4],
        "marzban-fig01-overfit": np.minimum(fall, rise),
        "marzban-fig02-training": train.apply(trend, axis=1),
        "marzban-fig02-validation": Measured(lowest, f"{in_words(lowest)} units"),
        "marzban-fig02-evidence": Measured(words=f"{in_words(peak)} units"),
        "marzban-fig02-onset": Measured(
            words=f"peak less validation minimum: {in_words(peak - lowest)} units"
        ),
        "marzban-fig02-mirror": Measured(words=f"r = {in_words(mirror)}"),
        "marzban-noise-free": least_error,
        "marzban-fig03-saliency": Measured(active, f"{counts} of 30"),
    }


def _about_tornadoes(seed: int) -> dict[str, Any]:
    data = storms()
    evidence = size_sweep(data, seed=seed).groupby("n_hidden")["log_evidence"].mean()
    plane, two, eight = size_ensembles(data, sizes=(0, 2, 8), seed=seed)
    flat, bent = (nets.outputs(data.X_train).argmax(axis=2) for nets in (plane, two))
    agreement = in_words(100 * np.mean(bent == flat[0], axis=1))
    volumes = eight.outputs(_grid(data)[1])[..., 1].reshape(-1, 30, 30, 30)
    words = {
        "marzban-fig04-evidence": f"highest at {evidence.idxmax()} units",
        "marzban-fig05-plane": f"agrees with a plane on {agreement}% of rows",
        "marzban-fig05-depth": "the stand-in has no such input",
        "marzban-fig06-pieces": f"pieces: {in_words([*map(count_pieces, volumes)])}",
    }
    return {id: Measured(words=text) for id, text in words.items()}


OUTPUTS: Outputs = {
    "marzban-fig01": hat_figure,
    "marzban-fig02": lambda seed: loss_figure(hat_sweep(seed)),
    "marzban-fig03": lambda seed: saliency_figure(
        unit_saliency(load_dataset("mexican-hat", seed=seed), seed=seed)
    ),
    "marzban-fig04": storm_evidence_figure,
    "marzban-fig05": partial(surface_figure, 2),
    "marzban-fig06": partial(surface_figure, 8),
    "marzban-weak-prior": lambda seed: loss_figure(hat_sweep(seed, **WEAK_PRIOR)),
    "marzban-scores": lambda seed: forecast_scores(
        held_out_forecasts(load_dataset("supercells"), seed=seed)
    ),
}
