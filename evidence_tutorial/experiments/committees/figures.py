"""Fig. 13, a committee's test error against its size, and Table 3."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import NullLocator

from evidence_tutorial import EvidenceMLPClassifier
from evidence_tutorial.datasets import Dataset
from evidence_tutorial.plots import axes_or_new, legend_above, styled
from evidence_tutorial.plots.style import (
    BLACK,
    BLUE,
    GREY,
    ORANGE,
    class_looks,
    literal,
)

from ..shared.committees import paper_committees, summarise_committees
from ..shared.figures import Outputs, dataset_panels
from ..shared.published import on_paper_rows
from .diagnosis import vowel_changes
from .study import TABLE_3, other_methods, table3_committees

_MEMBERS_LABEL = "committee size M"


@styled
def plot_committee(table: pd.DataFrame, *, ax: Axes | None = None) -> Axes:
    """Draw the test errors of one `committee_study` against the committee's size.

    The evidence-weighted committee stands at its effective number of members.
    """
    ax = axes_or_new(ax)
    ranked, weighted = (table[table["rule"] == rule] for rule in ("ranked", "weighted"))
    size = ranked["n_members"]
    ax.plot(size, ranked["test_error"], color=BLUE, label="ranked")
    ax.plot(size, ranked["member_error"], ":", color=GREY, label="members' mean")
    point = weighted["n_members"], weighted["test_error"]
    ax.plot(*point, "D", color=ORANGE, markersize=7, label="weighted")
    ax.set(xscale="log", xlabel=_MEMBERS_LABEL, ylabel="test error (%)")
    ticks = [tick for tick in (1, 3, 10, 30, 100) if tick <= size.max()]
    ax.set_xticks(ticks, map(str, ticks))
    ax.xaxis.set_minor_locator(NullLocator())
    ax.legend()
    return ax


@styled
def committees_figure(table: pd.DataFrame) -> Figure:
    """Fig. 13: draw `plot_committee` for each data set of `table`."""
    height = 2.15 if table["dataset"].nunique() > 2 else 3.5
    figure = dataset_panels(
        table, plot_committee, x=_MEMBERS_LABEL, y="test error (%)", height=height
    )
    return legend_above(figure)


@styled
def plot_vote(
    members: Sequence[EvidenceMLPClassifier], *, data: Dataset, ax: Axes | None = None
) -> Axes:
    """Draw the members' decision boundaries, and that of their mean output.

    Of more than two inputs, the axes are the two whose means differ most between the
    classes, and the others are held at their means.
    """
    ax = axes_or_new(ax)
    inputs = pd.DataFrame(data.X_train)
    between = inputs.groupby(data.y_train).transform("mean").var() / inputs.var()
    pair = sorted(between.nlargest(2).index)
    shown = data.X_train[:, pair]
    margin = 0.25 * np.ptp(shown, axis=0)
    ends = shown.min(axis=0) - margin, shown.max(axis=0) + margin
    x1, x2 = np.meshgrid(*np.linspace(*ends, 60).T)
    rows = np.tile(inputs.mean(), (x1.size, 1))
    rows[:, pair] = np.column_stack([x1.ravel(), x2.ravel()])

    def outline(proba: np.ndarray, colour: str, width: float) -> None:
        # Every boundary has two sides, so one of the winning classes can be skipped.
        for k in np.unique(proba.argmax(axis=1))[1:]:
            lead = proba[:, k] - np.delete(proba, k, axis=1).max(axis=1)
            ax.contour(
                x1, x2, lead.reshape(x1.shape), [0], colors=colour, linewidths=width
            )

    classes = members[0].classes_
    for label, style in zip(classes, class_looks(len(classes)), strict=True):
        ax.plot(*shown[data.y_train == label].T, linestyle="", markersize=4, **style)
    outputs = [net.predict_proba(rows, moderated=False) for net in members]
    for output in outputs:
        outline(output, GREY, 0.7)
    outline(np.mean(outputs, axis=0), BLACK, 2.2)
    across, up = (literal(data.feature_names[column]) for column in pair)
    ax.set(xlabel=across, ylabel=up)
    return ax


def _table3(seed: int) -> pd.DataFrame:
    table = summarise_committees(table3_committees(seed=seed)).set_index("dataset")
    table["Other"] = other_methods(seed=seed).groupby("dataset")["test_error"].mean()
    ours = on_paper_rows(table).drop(columns="seed").round(2)
    return ours.join(TABLE_3.add_prefix("published_")).reset_index()


OUTPUTS: Outputs = {
    "penny-fig13": lambda seed: committees_figure(paper_committees(seed=seed)),
    "penny-table3": _table3,
    "committees-curves": paper_committees,
    "committees-vowel": vowel_changes,
    "committees-other-methods": other_methods,
}
