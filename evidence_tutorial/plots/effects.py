"""How a model's prediction moves with one column, and how sure of that it is."""

from collections.abc import Mapping
from functools import partial
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from sklearn.base import is_regressor

from evidence_tutorial.core import Array

from .fitted import class_codes, intervals, output_number, predictions
from .slices import MISSING, Scale, Slicer
from .style import BLACK, DASHES, GREY, axes_or_new, class_looks, literal, styled

_RESOLUTION, _N_ROWS = 40, 60
_MAX_TICKS = 1000
_SHADES = 0.22, 0.1  # of the interval, and of the one with noise


@styled
def plot_effect(
    model: Any,
    X: Any,
    column: Any,
    *,
    at: Mapping[Any, Any] | None = None,
    output: Any = None,
    level: float = 0.9,
    ax: Axes | None = None,
) -> Axes:
    """Draw the prediction as one column varies, with its posterior interval.

    The prediction and the interval's ends are averaged over 60 of the rows, each with
    its own values in the other columns. Numbers give a curve in a band, above a tick
    for each row, and categories give points with bars. If the column has gaps, a last
    point shows what the model makes of one. A regressor has a second, fainter interval,
    which includes the noise.

    Parameters
    ----------
    model : fitted estimator
        One without ``predict_interval`` is drawn without a band.
    X : DataFrame or array-like of shape (N, D)
        Usually the training rows.
    column : str or int
        A name, or a position.
    at : mapping from column to value, optional
        Values at which to hold some of the other columns, in every row.
    output : optional
        The class to draw, or the number of a regressor's output. By default, the
        second of two classes or, with more, all of them.
    level : float
        The posterior probability that the interval holds.
    ax : Axes, optional

    Examples
    --------
    >>> from sklearn.datasets import load_iris
    >>> from evidence_tutorial import EvidenceMLPClassifier
    >>> from evidence_tutorial.plots import plot_effect
    >>> X, y = load_iris(return_X_y=True, as_frame=True)
    >>> ax = plot_effect(EvidenceMLPClassifier(0).fit(X, y), X, "petal width (cm)")
    """
    slicer = Slicer(X, [column], at)
    (scale,) = slicer.scales
    places = probes = scale.probes(_RESOLUTION)
    is_curve = scale.categories is None
    if is_curve and not scale.is_date and scale.column.isna().any():
        places = np.append(probes, probes[-1] + 0.25 * np.ptp(probes))
        probes = np.append(probes, np.nan)
    average = partial(slicer.average, places=[probes], n_rows=_N_ROWS)
    mean = average(partial(predictions, model))
    kinds = [{"noise": False}, {"noise": True}] if is_regressor(model) else [{}]
    bands = [average(partial(intervals, model, level=level, **kind)) for kind in kinds]
    drawn, ylabel = _outputs(model, output, mean.shape[1])

    ax = axes_or_new(ax)
    line = np.isfinite(probes) & is_curve  # the other places get dots
    for i, (k, look) in enumerate(zip(drawn, class_looks(len(drawn)), strict=True)):
        names, unnamed = ["prediction", f"{level:.0%} interval", "with noise"], [""] * 3
        if len(drawn) > 1:
            names = [literal(model.classes_[k], 20), "", ""]
        of_line, of_dots = (names, unnamed) if is_curve else (unnamed, names)
        x = places + (0 if is_curve else 0.6 * ((i + 0.5) / len(drawn) - 0.5))
        colour, dash = look["color"], DASHES[i % len(DASHES)]
        ax.plot(x[line], mean[line, k], color=colour, ls=dash, label=of_line[0])
        ax.plot(x[~line], mean[~line, k], ls="", label=of_dots[0], **look)
        for j, (band, alpha) in enumerate(zip(bands, _SHADES, strict=False), start=1):
            if np.isfinite(band).all():
                shade = {"color": colour, "alpha": alpha, "label": of_line[j]}
                ax.fill_between(x[line], *band[line, :, k].T, lw=0, **shade)
                shade |= {"alpha": 2 * alpha, "label": of_dots[j]}
                ax.vlines(x[~line], *band[~line, :, k].T, lw=5, **shade)

    slicer.label(ax)
    if is_curve:
        _mark_rows(ax, scale, places)
    else:
        ax.set_xlim(-0.6, len(places) - 0.4)
    top = min(ax.get_ylim()[1], 1.03)  # a rare outcome needs a shorter axis
    ylim = (None, None) if is_regressor(model) else (-0.06 * top, top)
    ax.set(ylabel=ylabel, ylim=ylim)
    ax.legend(loc="upper left", bbox_to_anchor=(1, 1), handlelength=1.4)
    return ax


def _outputs(model: Any, output: Any, n_outputs: int) -> tuple[list[int], str]:
    """Return which columns of the predictions to draw, and what to call them."""
    if is_regressor(model):
        return [output_number(output, n_outputs)], "predicted target"
    if output is None and n_outputs > 2:
        return list(range(n_outputs)), "probability of each class"
    (k,) = [1] if output is None else class_codes(model, [output])
    return [k], f"probability of class {literal(model.classes_[k], 20)}"


def _mark_rows(ax: Axes, scale: Scale, places: Array) -> None:
    """Tick where the rows lie, and set a gap apart from the numbers."""
    ticks = np.unique(scale.places)
    ticks = ticks[:: 1 + len(ticks) // _MAX_TICKS]
    foot = np.full(len(ticks), 0.02)
    ax.plot(
        ticks, foot, "|", color=BLACK, alpha=0.4, transform=ax.get_xaxis_transform()
    )
    if len(places) > _RESOLUTION:
        last, aside = places[-2:]
        ax.axvline((last + aside) / 2, color=GREY, linewidth=0.8, linestyle=":")
        numbers = [t for t in ax.get_xticks() if places[0] <= t <= last]
        ax.set_xticks([*numbers, aside], [*(f"{t:g}" for t in numbers), MISSING])
        ax.set_xlim(right=aside + (aside - last) / 2)
