"""The look that all figures share: colours, type sizes and a grid of panels.

Every figure is `WIDTH` inches wide. A phone shows that in about 340 pixels, where
10-point type is the smallest that can be read, so grids grow downwards.
"""

import math
from collections.abc import Callable
from typing import Any, TypeVar

import matplotlib.pyplot as plt
from matplotlib import rc_context
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.rcsetup import cycler

# Okabe and Ito's palette, which stays distinct under the common colour blindnesses.
BLUE = "#0072B2"
ORANGE = "#E69F00"
GREEN = "#009E73"
RED = "#D55E00"
PURPLE = "#CC79A7"
SKY = "#56B4E9"
BLACK = "#222222"
GREY = "#8A8A8A"
COLOURS = (BLUE, ORANGE, GREEN, RED, PURPLE, SKY, BLACK, GREY)
MARKERS = ("o", "^", "s", "D", "v", "P", "X", "*")
DASHES = ("-", "--", "-.", ":")

WIDTH = 6.4

STYLE: dict[Any, Any] = {
    "figure.figsize": (WIDTH, 4.0),
    "figure.constrained_layout.use": True,
    # An opaque background keeps black type readable on a dark page.
    "figure.facecolor": "white",
    "axes.facecolor": "white",
    "savefig.dpi": 150,
    "font.size": 12,
    "figure.titlesize": 13,
    "figure.labelsize": 12,
    "axes.titlesize": 12,
    "axes.labelsize": 12,
    "xtick.labelsize": 11,
    "ytick.labelsize": 11,
    "legend.fontsize": 11,
    "legend.frameon": False,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.prop_cycle": cycler(color=COLOURS),
    "lines.linewidth": 1.8,
    "lines.markersize": 5,
    "image.cmap": "cividis",
}

Plot = TypeVar("Plot", bound=Callable[..., Any])


def styled(plot: Plot) -> Plot:
    """Make a plotting function draw in the book's style, and leave no trace of it."""
    return rc_context(STYLE)(plot)


@styled
def panels(
    count: int,
    *,
    columns: int = 2,
    height: float = 2.5,
    sharex: bool = False,
    sharey: bool = False,
) -> tuple[Figure, list[Axes]]:
    """Make a page-wide figure with a grid of panels.

    Parameters
    ----------
    count : int
        Number of panels.
    columns : int
        Panels in a row.
    height : float
        Height of a row, in inches.
    sharex, sharey : bool
        Whether all panels have the same limits on that axis.

    Returns
    -------
    figure : Figure
    axes : list of Axes, of length `count`
        In reading order.
    """
    columns = min(columns, count)
    rows = math.ceil(count / columns)
    figure = plt.figure(figsize=(WIDTH, rows * height))
    figure.subplots(rows, columns, sharex=sharex, sharey=sharey)
    axes = figure.axes
    for spare in range(count, len(axes)):
        axes[spare].remove()
        axes[spare - columns].tick_params(labelbottom=True)
    for ax in figure.axes:
        # Ticks are made when the figure is saved, by which time the style has ended.
        ax.tick_params(labelsize=STYLE["xtick.labelsize"])
    return figure, figure.axes


def axes_or_new(ax: Axes | None = None, *, height: float = 4.0) -> Axes:
    """Return `ax`, or if it is None the only panel of a new figure."""
    return panels(1, height=height)[1][0] if ax is None else ax


def legend_above(figure: Figure, *, columns: int = 3, **layout: Any) -> Figure:
    """Replace the panels' legends by one above them, which names each label once."""
    keys: dict[str, Any] = {}
    for ax in figure.axes:
        handles, labels = ax.get_legend_handles_labels()
        keys |= dict(zip(labels, handles, strict=True))
        if legend := ax.get_legend():
            legend.remove()
    place: dict[str, Any] = {"loc": "outside upper center", "ncols": columns}
    figure.legend(list(keys.values()), list(keys), **place, **layout)
    return figure


def look(index: int) -> dict[str, Any]:
    """Return the ``color`` and ``marker`` of a panel's curve number `index`."""
    turn = index % len(COLOURS)
    return {"color": COLOURS[turn], "marker": MARKERS[turn]}


def class_looks(n_classes: int) -> list[dict[str, Any]]:
    """Return a `look` for each class; past eight, the colours come from a scale."""
    looks = [look(k) for k in range(n_classes)]
    if n_classes <= len(COLOURS):
        return looks
    scale = plt.get_cmap("viridis", n_classes)
    return [one | {"color": scale(k)} for k, one in enumerate(looks)]


def literal(name: object, length: int = 32) -> str:
    """Make a name from a user's table safe to draw, and at most `length` letters long.

    Matplotlib takes text between dollar signs for mathematics, and leaves a label that
    starts with an underscore out of the legend.
    """
    text = " ".join(str(name).split())
    if len(text) > length:  # similar names tend to differ at one end or the other
        tail = length // 4
        text = f"{text[: length - tail - 1]}…{text[-tail:]}"
    return "\N{ZERO WIDTH SPACE}" * text.startswith("_") + text.replace("$", r"\$")
