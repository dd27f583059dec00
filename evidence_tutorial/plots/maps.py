"""Pictures of two-dimensional arrays: densities, maps of the inputs, and matrices.

Extra keyword arguments go to ``Axes.set``.
"""

from collections.abc import Callable, Mapping
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import SymLogNorm
from matplotlib.figure import Figure
from numpy.typing import NDArray

from evidence_tutorial.datasets import Dataset

from .style import BLACK, GREY, PROBABILITY, axes_or_new, look, panels, styled

_RESOLUTION = 90


@styled
def plot_density(
    first: NDArray[Any],
    second: NDArray[Any],
    log_density: NDArray[Any],
    *,
    ax: Axes | None = None,
    **settings: Any,
) -> Axes:
    """Shade a density over two weights, relative to its peak.

    Parameters
    ----------
    first, second : ndarray of shape (n, m)
        The two weights at each point of a grid.
    log_density : ndarray of shape (n, m)
        It need not be normalised.
    ax : Axes, optional
    """
    ax = axes_or_new(ax)
    height = np.exp(log_density - log_density.max())
    levels = [0.01, 0.05, 0.2, 0.4, 0.6, 0.8, 1.0]
    ax.contourf(first, second, height, levels, cmap="Blues", vmin=-0.2)
    ax.set(**settings)
    return ax


@styled
def input_maps(
    maps: Mapping[str, Callable[[NDArray[Any]], NDArray[Any]]],
    data: Dataset,
    *,
    label: str,
    limits: tuple[float, float] = (0, 1),
    contours: tuple[float, ...] = (),
    zoom: float = 1.1,
    diverging: bool = True,
) -> Figure:
    """Map functions of two inputs on one colour scale, with the training rows on top.

    Parameters
    ----------
    maps : mapping from title to callable
        Each takes rows, (N, D), and returns a value for each, (N,).
    data : Dataset
        Its first two inputs are mapped, and any others are held at their means.
    label : str
        What the colour means.
    limits : (float, float)
        The ends of the colour scale.
    contours : tuple of float
        Values at which to draw a line, in increasing order.
    zoom : float
        The side of the map, as a multiple of the range of the training rows.
    diverging : bool
        Whether the scale runs from one class's colour to the other's, or from white.
    """
    low, high = data.X_train.min(axis=0)[:2], data.X_train.max(axis=0)[:2]
    margin = np.where(high > low, (zoom - 1) * (high - low) / 2, 1)  # 1 if constant
    x1, x2 = np.meshgrid(*np.linspace(low - margin, high + margin, _RESOLUTION).T)
    rows = np.tile(data.X_train.mean(axis=0), (x1.size, 1))
    rows[:, 0], rows[:, 1] = x1.ravel(), x2.ravel()
    height = 3.0 if len(maps) <= 2 else 2.6
    figure, axes = panels(len(maps), height=height, sharex=True, sharey=True)
    for ax, (title, function) in zip(axes, maps.items(), strict=True):
        values = function(rows).reshape(x1.shape)
        image = ax.imshow(
            values,
            origin="lower",
            extent=(x1.min(), x1.max(), x2.min(), x2.max()),
            aspect="auto",
            interpolation="bilinear",
            cmap=PROBABILITY if diverging else "Greys",
            clim=limits,
        )
        for k in range(data.n_classes):
            x, y = data.X_train[data.y_train == k, :2].T
            ax.scatter(x, y, s=9 / zoom, ec=BLACK, lw=0.25 / zoom, **look(k))
        if contours:
            ax.contour(x1, x2, values, contours, colors=BLACK, linewidths=0.9)
        ax.set(title=title, xlabel=data.feature_names[0], ylabel=data.feature_names[1])
        ax.label_outer()
    figure.colorbar(image, ax=axes, label=label)
    return figure


@styled
def matrix_figure(matrices: Mapping[str, NDArray[Any]], *, edges: list[int]) -> Figure:
    """Show matrices over the weights, on one signed logarithmic colour scale.

    Parameters
    ----------
    matrices : mapping from title to ndarray of shape (W, W)
    edges : list of int
        The indices at which a new block of weights starts.
    """
    figure, axes = panels(len(matrices), height=3.1, sharey=True)
    largest = max(np.abs(matrix).max() for matrix in matrices.values())
    scale = SymLogNorm(0.1, vmin=-largest, vmax=largest)
    for ax, (title, matrix) in zip(axes, matrices.items(), strict=True):
        image = ax.imshow(matrix, cmap="RdBu_r", norm=scale)
        for edge in edges:
            ax.axhline(edge - 0.5, color=GREY, linewidth=0.8)
            ax.axvline(edge - 0.5, color=GREY, linewidth=0.8)
        ticks = [0, *edges]
        ax.set(title=title, xlabel="weight", xticks=ticks, yticks=ticks)
    axes[0].set_ylabel("weight")
    figure.colorbar(image, ax=axes, label="entry", shrink=0.85, format="{x:g}")
    return figure
