"""The chapters' figures, drawn from the studies of one table."""

from collections.abc import Callable
from typing import NamedTuple

import pandas as pd
from matplotlib.figure import Figure
from matplotlib.text import Text

from evidence_tutorial.plots import axes_or_new, legend_above, styled
from evidence_tutorial.plots.sizes import LINEAR_SIZE_LABEL, SIZE_LABEL
from evidence_tutorial.plots.style import literal

from ..ard.figures import plot_ard_errors, plot_network_alphas
from ..committees.figures import plot_committee
from ..correlation.figures import plot_correlation
from ..generalisation.figures import plot_scatter
from ..shared.figures import plot_evidence
from ..size.figures import plot_breakdown

MAX_COLUMNS = 20
_ERROR = "test error (%)"
_LEAST_SPAN = 2  # points of error; a narrower axis would make much of a single row

# What the chapters' labels become for a continuous target.
_FOR_REGRESSION = {
    _ERROR: "test RMSE (% of spread)",
    "Occam, α (Eq. 6)": "Occam, α and β",
    SIZE_LABEL: LINEAR_SIZE_LABEL,
}


class Picture(NamedTuple):
    """Which table a figure shows, what draws it, its caption and its alt text."""

    table: str
    draw: Callable[[pd.DataFrame], Figure]
    caption: str
    alt: str


@styled
def draw(picture: Picture, table: pd.DataFrame, *, continuous: bool) -> Figure:
    """Draw one of `PICTURES` from its table."""
    figure = picture.draw(table)
    (ax,) = figure.axes
    low, high = ax.get_ylim()
    if ax.get_ylabel() == _ERROR and high - low < _LEAST_SPAN:
        low = max((low + high - _LEAST_SPAN) / 2, -0.03 * _LEAST_SPAN)
        ax.set_ylim(min(low, ax.get_ylim()[0]), low + _LEAST_SPAN)
    if ax.get_ylabel() == _ERROR:
        # Ticks that depend on the panel's height can outgrow the room left for them.
        ax.locator_params(axis="y", nbins=5)
    for text in figure.findobj(Text) if continuous else ():
        text.set_text(_FOR_REGRESSION.get(text.get_text(), text.get_text()))
    return figure


def _terms(table: pd.DataFrame) -> Figure:
    return legend_above(plot_breakdown(table).figure.figure, columns=2)


def _evidence(table: pd.DataFrame) -> Figure:
    ax = plot_evidence(table, ax=axes_or_new(height=3.2))
    ax.set_xlabel(SIZE_LABEL)
    return ax.figure.figure


def _test_error(table: pd.DataFrame) -> Figure:
    ax = plot_scatter(table, ax=axes_or_new(height=3.6))
    ax.legend(title="hidden\nunits", loc="upper left", bbox_to_anchor=(1, 1))
    return ax.figure.figure


def _correlation(table: pd.DataFrame) -> Figure:
    ax = plot_correlation(table, ax=axes_or_new(height=3.2))
    ax.set_ylabel("$r$, evidence with test error")
    ax.set_xlim(table["ratio"].min() / 1.2, table["ratio"].max() * 1.2)
    defined = table["r_evidence"].count()
    ax.set_title(f"medians; defined on {defined} of {len(table)} training sets")
    return ax.figure.figure


def _relevance(table: pd.DataFrame) -> Figure:
    medians = table.groupby("input")["alpha"].median().sort_values(kind="stable")
    shown = medians.index[:MAX_COLUMNS]
    rows = table.set_index("input").loc[shown].reset_index()
    ax = plot_network_alphas(rows, relevant=list(shown), ax=axes_or_new(height=4.2))
    names = [literal(name, 22) for name in shown]
    ax.set_xticks(range(len(shown)), names, rotation=90)  # even a few may be long
    part = f" (the first {len(shown)} of {len(medians)})" * (len(medians) > len(shown))
    ax.set_xlabel(f"columns, from the most relevant{part}")
    return ax.figure.figure


def _ard_errors(table: pd.DataFrame) -> Figure:
    return legend_above(
        plot_ard_errors(table, ax=axes_or_new(height=3.4)).figure.figure
    )


def _committees(table: pd.DataFrame) -> Figure:
    return legend_above(plot_committee(table, ax=axes_or_new(height=3.4)).figure.figure)


PICTURES = {
    "terms": Picture(
        "networks",
        _terms,
        "The log evidence and its terms on this table, averaged over the restarts of "
        "each size, after Penny and Roberts' Fig. 6.",
        "A curve for each term and one for their sum, against the hidden units.",
    ),
    "evidence": Picture(
        "networks",
        _evidence,
        "The mean log evidence of each size on this table, with one standard deviation "
        "over the restarts, after their Fig. 7.",
        "Points with error bars, against the hidden units.",
    ),
    "test-error": Picture(
        "networks",
        _test_error,
        "Each network's test error against its evidence, after their Fig. 8. If the "
        "evidence is a guide, the points fall to the right. The linear model, L, is "
        "left out if it is far behind.",
        "A scatter of networks, with a kind of marker for each size.",
    ),
    "correlation": Picture(
        "correlation",
        _correlation,
        "The correlation of evidence with test error among restarts of the paper's "
        "recipe, after their Fig. 9: a dot for each training set, and the median with "
        "percentiles 30 and 70. Below zero, the evidence is a guide.",
        "Dots and their medians, against the rows per weight.",
    ),
    "relevance": Picture(
        "relevance",
        _relevance,
        "The α that each restart gives each column under ARD, after their Fig. 11. A "
        "large α switches a column off.",
        "Points above the name of each column, on a logarithmic scale.",
    ),
    "ard-errors": Picture(
        "ard-networks",
        _ard_errors,
        "The mean test error with and without ARD, with one standard deviation over "
        "the restarts, after their Fig. 12. Each R has one training set.",
        "Two curves with error bars, against the rows per weight.",
    ),
    "committees": Picture(
        "committees",
        _committees,
        "The test error of the M networks with the highest evidence, voting together, "
        "after their Fig. 13. The dotted line averages their separate errors. The "
        "diamond weighs all the networks by their evidence, and stands at their "
        "effective number.",
        "The committee's test error, against its number of members.",
    ),
}
