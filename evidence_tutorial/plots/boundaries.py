"""Figs. 1-5: a model's outputs over the plane of two columns."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.colors import Normalize, to_rgb
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from numpy.typing import ArrayLike
from scipy.interpolate import interpn
from sklearn.base import is_regressor
from sklearn.utils import check_consistent_length

from evidence_tutorial.core import Array
from evidence_tutorial.datasets import Dataset
from evidence_tutorial.estimators.tables import as_frame

from .fitted import class_codes, predictions, relevance, target
from .slices import Slicer
from .style import BLACK, axes_or_new, class_looks, literal, styled

_RESOLUTION = 160
_MARGIN = 0.06
_BOUNDARY: dict[str, Any] = {"color": BLACK, "linewidth": 2, "linestyle": "-"}
_UNIT: dict[str, Any] = {"color": "#A0357F", "linewidth": 1.2, "linestyle": "--"}
_COMPACT: dict[str, Any] = {
    "columnspacing": 0.8,
    "handlelength": 1.4,
    "handletextpad": 0.3,
}


@styled
def plot_decision_boundary(
    model: Any,
    X: Any,
    y: ArrayLike | None = None,
    columns: Sequence[Any] | None = None,
    *,
    at: Mapping[Any, Any] | None = None,
    output: int | None = None,
    ax: Axes | None = None,
) -> Axes:
    """Draw the rows, the class probabilities and the decision boundary.

    The deeper the shade, the surer the model. Its prediction is averaged over some of
    the rows, each with its own values in the other columns, so a row that is unusual in
    those may seem to be on the wrong side. A regressor has no boundary: its prediction
    and the rows share a colour scale.

    Parameters
    ----------
    model : fitted estimator
    X : DataFrame or array-like of shape (N, D)
    y : array-like of shape (N,), optional
        The rows' targets. Without them, the rows are not drawn.
    columns : pair of str or int, optional
        Names or positions, of numbers or categories. By default the two most important
        columns or, if the model does not say, the first two.
    at : mapping from column to value, optional
        Values at which to hold some of the other columns, in every row.
    output : int, optional
        Which of a regressor's outputs to draw, if not the first.
    ax : Axes, optional

    Examples
    --------
    >>> from sklearn.datasets import load_iris
    >>> from evidence_tutorial import EvidenceMLPClassifier
    >>> from evidence_tutorial.plots import plot_decision_boundary
    >>> X, y = load_iris(return_X_y=True, as_frame=True)
    >>> net = EvidenceMLPClassifier(0).fit(X, y)
    >>> petals = ["petal length (cm)", "petal width (cm)"]
    >>> ax = plot_decision_boundary(net, X, y, petals)
    """
    plane = _Plane(X, _leading(model, X) if columns is None else columns, at)
    check_consistent_length(plane.frame, y)
    # The cost of a prediction grows as the square of the number of classes.
    effort = min(4 / len(getattr(model, "classes_", [0])), 1)
    surface = plane.surface(partial(predictions, model), effort)
    ax = axes_or_new(ax, height=4.8)
    if is_regressor(model):
        plane.draw_means(ax, surface, y, output)
    else:
        plane.draw_classes(ax, surface, None if y is None else class_codes(model, y))
        keys = _keys([literal(name, 20) for name in model.classes_])
        ax.legend(handles=keys, loc="upper left", bbox_to_anchor=(1, 1), **_COMPACT)
    plane.label(ax)
    return ax


@styled
def boundary_figure(model: Any, data: Dataset, *, title: str = "") -> Figure:
    """Draw `plot_boundary` as a figure of its own, with a legend."""
    ax = plot_boundary(model, data)
    ax.set_title(title)
    keys = _keys([f"class {literal(name)}" for name in data.class_names])
    if _has_hidden_units(model):
        keys.append(Line2D([], [], label="hidden unit", **_UNIT))
    figure = ax.figure.figure
    figure.legend(
        handles=keys, loc="outside lower center", ncols=min(len(keys), 5), **_COMPACT
    )
    return figure


@styled
def plot_boundary(
    model: Any, data: Dataset, *, lines: bool = True, ax: Axes | None = None
) -> Axes:
    """Draw a classifier over the first two inputs of a `Dataset`, as a bare panel.

    Parameters
    ----------
    model : fitted classifier
    data : Dataset
        Its training rows are drawn, and any other inputs are held at their means.
    lines : bool
        Whether to draw where each hidden unit of an `EvidenceMLPClassifier` is zero.
    ax : Axes, optional
    """
    frame = pd.DataFrame(data.X_train, columns=data.feature_names)
    plane = _Plane(frame, frame.columns[:2], dict(frame.mean()))
    proba = plane.surface(lambda rows: predictions(model, rows.to_numpy()))
    # A small training set may lack a class, which then has no probability anywhere.
    proba = proba @ np.eye(data.n_classes)[model.classes_]
    ax = axes_or_new(ax, height=4.8)
    plane.draw_classes(ax, proba, data.y_train)
    if lines and _has_hidden_units(model):
        inputs = plane.surface(model.scaler_.transform)
        plane.trace_zeros(ax, inputs @ model.coefs_[0] + model.intercepts_[0], _UNIT)
    plane.label(ax, note=False)
    return ax


class _Plane(Slicer):
    """Two columns of a table, and the surfaces, (n, n, K), that are drawn over them."""

    def __init__(self, X: Any, columns: Any, at: Mapping | None) -> None:
        super().__init__(X, [columns] if isinstance(columns, str) else columns, at)
        if len(self.varied) != 2 or self.varied[0] == self.varied[1]:
            raise ValueError(
                f"A boundary needs two different columns, not {self.varied}. For one, "
                "use plot_effect."
            )
        self.grid = np.array([s.grid(_RESOLUTION, _MARGIN) for s in self.scales])
        self.is_category = np.array([[s.categories is not None] for s in self.scales])
        # The rows, (2, N), are shaken a little along categories so that all show.
        places = np.array([scale.places for scale in self.scales])
        shake = np.random.default_rng(0).uniform(-0.3, 0.3, places.shape)
        self.points = places + shake * self.is_category

    def surface(self, ask: Callable[[Any], Array], effort: float = 1) -> Array:
        """Return the answers on the grid, interpolated from a coarser one."""
        n_points = int((36 if self.is_averaged else 90) * effort**0.25)
        probes = [scale.probes(n_points, _MARGIN) for scale in self.scales]
        answers = self.average(ask, probes, max(int(30 * effort), 4))
        places = np.where(self.is_category, self.grid.round(), self.grid)
        return interpn(probes, answers, np.dstack(np.meshgrid(*places)))

    def draw_classes(self, ax: Axes, proba: Array, codes: Array | None) -> None:
        """Tint each point with its most probable class, fading to white at a tie."""
        looks = class_looks(proba.shape[-1])
        colours = np.array([to_rgb(look["color"]) for look in looks])
        ranked = np.sort(proba, axis=-1)
        second, first = ranked[..., -2:-1], ranked[..., -1:]
        self._shade(ax, 1 - 0.4 * (first - second) * (1 - colours[proba.argmax(-1)]))
        if codes is not None:
            size = 24 if len(codes) <= 250 else 13
            for k in np.unique(codes):
                across, up = self.points[:, codes == k]
                ax.scatter(across, up, s=size, ec=BLACK, lw=0.3, **looks[k])
        best_rival = np.where(proba == first, second, first)
        self.trace_zeros(ax, proba - best_rival, _BOUNDARY)

    def draw_means(self, ax: Axes, means: Array, y: Any, output: int | None) -> None:
        """Colour the plane by a regressor's prediction, and the rows by their `y`."""
        mean, name = target(means.reshape(_RESOLUTION**2, -1), output)
        seen, name = (mean, name) if y is None else target(y, output)
        colours = Normalize(*np.quantile(seen, [0.01, 0.99], method="nearest"))
        image = self._shade(ax, mean.reshape(means.shape[:2]), norm=colours)
        if y is not None:
            across, up = self.points
            ax.scatter(across, up, s=24, c=seen, norm=colours, ec="white", lw=0.5)
        ax.figure.colorbar(image, ax=ax, label=name, extend="both")

    def trace_zeros(self, ax: Axes, surface: Array, style: dict[str, Any]) -> None:
        """Draw the line along which each of a surface's K values is zero."""
        plural: dict[str, Any] = {f"{key}s": [value] for key, value in style.items()}
        for z in np.moveaxis(surface, -1, 0):
            if z.min() < 0 < z.max():
                ax.contour(*self.grid, z, [0], **plural)

    def _shade(self, ax: Axes, values: Array, **style: Any) -> Any:
        extent = tuple(self.grid[:, [0, -1]].flat)
        return ax.imshow(values, origin="lower", extent=extent, aspect="auto", **style)


def _has_hidden_units(model: Any) -> bool:
    return len(getattr(model, "coefs_", ())) > 1


def _leading(model: Any, X: Any) -> list[Any]:
    """Return the two most relevant columns that vary, in the table's order."""
    counts, shares = as_frame(X).nunique(), relevance(model)
    varied = counts.index[counts > 1]
    if shares is None or list(shares.index) != list(counts.index):
        return list(varied[:2])
    return [name for name in varied if name in shares[varied].nlargest(2).index]


def _keys(names: list[str]) -> list[Line2D]:
    looks = zip(names, class_looks(len(names)), strict=True)
    keys = [Line2D([], [], ls="", label=name, **look) for name, look in looks]
    return [*keys, Line2D([], [], label="boundary", **_BOUNDARY)]
