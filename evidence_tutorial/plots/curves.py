"""Curves and bands, for chapters that compute their own numbers.

Extra keyword arguments go to ``Axes.set``: labels, limits, scales and a title.
"""

from collections.abc import Mapping
from typing import Any

from matplotlib.axes import Axes
from numpy.typing import ArrayLike

from .style import BLACK, BLUE, DASHES, MARKERS, axes_or_new, styled


@styled
def plot_curves(
    x: ArrayLike,
    curves: Mapping[str, ArrayLike],
    *,
    points: bool = False,
    mark: tuple[float, float] | None = None,
    ax: Axes | None = None,
    **settings: Any,
) -> Axes:
    """Draw named curves, which differ in dash as well as in colour.

    Parameters
    ----------
    x : array-like of shape (n,)
    curves : mapping from name to array-like of shape (n,)
        Two or more get a legend.
    points : bool
        Whether to mark every value.
    mark : (float, float), optional
        One point to pick out.
    ax : Axes, optional
    """
    ax = axes_or_new(ax, height=3.4)
    for k, (name, y) in enumerate(curves.items()):
        marker = MARKERS[k % len(MARKERS)] if points else None
        ax.plot(x, y, label=name, linestyle=DASHES[k % len(DASHES)], marker=marker)
    if mark is not None:
        ax.plot(*mark, "o", color=BLACK, markersize=8)
    ax.set(**settings)
    if len(curves) > 1:
        ax.legend()
    return ax


@styled
def plot_band(
    x: ArrayLike,
    curves: Mapping[str, ArrayLike],
    band: tuple[ArrayLike, ArrayLike],
    *,
    ax: Axes | None = None,
    **settings: Any,
) -> Axes:
    """Draw `plot_curves` over a shaded interval.

    Parameters
    ----------
    x, curves
        As for `plot_curves`.
    band : pair of array-like of shape (n,)
        The lower and the upper end.
    ax : Axes, optional
    """
    ax = plot_curves(x, curves, ax=ax, **settings)
    ax.fill_between(x, *band, color=BLUE, alpha=0.15, linewidth=0)
    return ax
