"""How many rows the evidence needs: Figs. 9 and 10, and the test rows' own luck."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.figure import Figure
from scipy import stats
from scipy.spatial.distance import pdist

from evidence_tutorial import Dataset
from evidence_tutorial.plots import panels, styled
from evidence_tutorial.plots.style import BLUE, GREY, literal

from .shared.claims import Measured, interval_in_words, judge
from .shared.draws import ratio_ensembles
from .shared.figures import RATIO_LABEL, Outputs, plot_percentiles
from .shared.paper import HIDDEN_UNITS, title
from .shared.statistics import correlation, mean_interval, stack

#: Our grid of R; the paper's text gives none.
RATIOS = (1, 2, 3, 5, 7, 10, 15, 20)
N_COMMITTEES = 10

#: "R exceeds five or ten", read in the paper's favour, and its opposite.
LARGE, SMALL = 10, 3


def correlation_study(
    source: Dataset | str,
    *,
    n_hidden: int,
    ratios: Sequence[float] = RATIOS,
    n_committees: int = N_COMMITTEES,
    **settings: Any,
) -> pd.DataFrame:
    """Correlate the evidence, and the training error, with test error at each R.

    A committee is ten restarts on one training set, and gives one r.

    Parameters
    ----------
    source : Dataset or str
        Your own data, whose training rows are sampled, or the name of a generator.
    n_hidden : int
    ratios : sequence of float
        Training rows per weight, biases included. One that your data cannot supply is
        left out, with a warning that names it.
    n_committees : int
        Committees at each R, each with a training set of its own.
    **settings
        Those of `size_sweep`, such as ``seed``, ``prior`` and ``recipe``.

    Returns
    -------
    DataFrame
        A row for each committee: ``dataset``, ``ratio`` and ``training_set``;
        ``r_evidence`` and ``r_train_error``, the signed correlations with test error,
        NaN if undefined; ``n_minima``; and the ``mean_error`` and ``error_spread``
        (standard deviation) of the restarts' test errors, in per cent.
    """
    settings |= {"n_hidden": n_hidden, "ratios": ratios, "n_sets": n_committees}
    rows = []
    for nets in ratio_ensembles(source, **settings):
        table = nets.table
        error, minima = table["test_error"], table["minimum"]
        scores = {
            "r_evidence": correlation(table["log_evidence"], error, minima=minima),
            "r_train_error": correlation(table["train_error"], error, minima=minima),
            "n_minima": minima.nunique(),
            "mean_error": error.mean(),
            "error_spread": error.std(),
        }
        rows.append({"dataset": nets.data.name, **nets.draw, **scores})
    return pd.DataFrame(rows)


def paper_correlations(seed: int = 0) -> pd.DataFrame:
    """Run `correlation_study` on the paper's three problems."""
    sizes = HIDDEN_UNITS.items()
    return stack(correlation_study(name, n_hidden=n, seed=seed) for name, n in sizes)


def luck(seed: int = 0) -> pd.DataFrame:
    """Find how much of the restarts' spread in test error is the test rows' own luck.

    If two networks differ in their mistakes on a share δ of n rows, those rows alone
    scatter the errors with variance δ / 2n. This is for the committees at large R.

    Returns
    -------
    DataFrame
        For each ``dataset``, the standard deviations ``luck`` and ``observed``, in
        points, and luck's ``share`` of the variance. No criterion can be expected to
        reach an r² above 1 less that share.
    """
    rows, ratios = [], [ratio for ratio in RATIOS if ratio >= LARGE]
    grid: dict[str, Any] = {"ratios": ratios, "n_sets": N_COMMITTEES, "seed": seed}
    for name, n_hidden in HIDDEN_UNITS.items():
        variances = []
        for nets in ratio_ensembles(name, n_hidden=n_hidden, **grid):
            wrong = nets.outputs(nets.data.X_test).argmax(axis=2) != nets.data.y_test
            by_luck = pdist(wrong, "hamming").mean() / (2 * wrong.shape[1])
            variances.append([by_luck, wrong.mean(axis=1).var(ddof=1)])
        by_luck, observed = 100 * np.sqrt(np.mean(variances, axis=0))
        rows.append((name, by_luck, observed, (by_luck / observed) ** 2))
    return pd.DataFrame(rows, columns=["dataset", "luck", "observed", "share"])


@styled
def correlation_figure(table: pd.DataFrame, *, column: str = "r_evidence") -> Figure:
    """Figs. 9 and 10: r² against R, as in the paper, and beside it the signed r.

    Each defined r in a `column` of `correlation_study` is a dot. Lines join their
    medians, and bars reach percentiles 30 and 70.
    """
    studies = table.groupby("dataset", sort=False)
    figure, axes = panels(2 * len(studies), height=2.3 if len(studies) > 1 else 3)
    for row, (name, study) in enumerate(studies):
        ratio, r = study["ratio"], study[column]
        views = [("$r^2$", r**2, -0.05), ("$r$", r, -1.1)]
        for ax, (label, values, floor) in zip(axes[2 * row :], views, strict=False):
            ax.axhline(0, color=GREY, linewidth=0.8)
            ax.plot(ratio, values, ".", color=GREY, alpha=0.5)
            plot_percentiles(ax, ratio, values, color=BLUE, marker="o")
            ax.set(title=literal(title(name)), ylabel=label, ylim=(floor, 1.1))
            ax.set_xscale("log")
            ticks = [tick for tick in ratio.unique() if tick not in (7, 15)]
            ax.set_xticks(ticks, [f"{tick:g}" for tick in ticks])
            ax.tick_params(axis="x", which="minor", bottom=False, labelbottom=False)
    figure.supxlabel(RATIO_LABEL)
    return figure


def claims(seed: int = 0) -> pd.DataFrame:
    """Judge the claims about Figs. 9 and 10. An undefined r counts as zero."""
    table = paper_correlations(seed).fillna(0).set_index("dataset")
    small, large = table[table["ratio"] <= SMALL], table[table["ratio"] >= LARGE]
    r = large["r_evidence"].groupby("dataset", sort=False)
    lead = -large["r_evidence"] - large["r_train_error"]

    def growth(after: pd.Series) -> float:
        test = stats.ttest_ind(after, small["r_evidence"][after.name], equal_var=False)
        return float(test.confidence_interval().high)

    found = {
        "penny-fig09-grows": r.apply(growth),
        "penny-fig09-good-criterion": r.median(),
        "penny-fig10-as-good": lead.groupby("dataset", sort=False).mean(),
        "penny-fig10-cross-validation": Measured(words="no value to compare with"),
    }
    for name, rows in large.groupby("dataset"):
        short, by_ratio = str(name).removesuffix("-mixture"), rows.set_index("ratio")
        found[f"penny-fig09-{short}"] = _non_zero(by_ratio["r_evidence"], end=2)
        found[f"penny-fig10-{short}"] = _non_zero(by_ratio["r_train_error"], end=1)
    return judge("correlation", found)


def _non_zero(r: pd.Series, *, end: int) -> Measured:
    """Measure the lower (1) or upper (2) `end` of the mean's interval, at each R."""
    return Measured(
        r.groupby("ratio").agg(lambda values: mean_interval(values)[end]),
        f"pooled over R ≥ {LARGE}, mean r is {interval_in_words(r)}",
        pooled=mean_interval(r)[end],
    )


OUTPUTS: Outputs = {
    "penny-fig09": lambda seed: correlation_figure(paper_correlations(seed)),
    "penny-fig10": lambda seed: correlation_figure(
        paper_correlations(seed), column="r_train_error"
    ),
    "correlation-luck": luck,
}
