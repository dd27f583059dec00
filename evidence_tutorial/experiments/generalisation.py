"""The evidence against test error: Fig. 8, and why Vowel shows no trend."""

from dataclasses import replace

import numpy as np
import pandas as pd
from matplotlib import colormaps
from matplotlib.figure import Figure

from evidence_tutorial.plots import legend_above, styled
from evidence_tutorial.plots.sizes import SIZE_LABEL
from evidence_tutorial.plots.style import BLACK, MARKERS

from .shared.claims import Measured, judge
from .shared.draws import pooled, split_again
from .shared.figures import Outputs, dataset_panels
from .shared.paper import N_DRAWS, paper_dataset
from .shared.statistics import correlation, stack
from .shared.sweeps import SWEEP, paper_sweep, size_sweep
from .shared.wording import number

#: The measures of test performance, as `size_sweep` names them.
MEASURES = ("test_error", "test_log_likelihood", "moderated_log_likelihood")


def correlations_within_sizes(table: pd.DataFrame) -> pd.DataFrame:
    """Correlate the evidence with each test measure, over the restarts of one size.

    Parameters
    ----------
    table : DataFrame
        One or more results of `size_sweep`.

    Returns
    -------
    DataFrame
        ``dataset``, ``seed``, ``n_hidden``, ``n_minima``, and the signed r for each of
        `MEASURES`, or NaN where it is undefined.
    """
    keys = [*SWEEP, "n_hidden"]
    return pd.DataFrame(
        dict(zip(keys, key, strict=True))
        | {"n_minima": nets["minimum"].nunique()}
        | {
            name: correlation(nets["log_evidence"], nets[name], minima=nets["minimum"])
            for name in MEASURES
        }
        for key, nets in table.groupby(keys, sort=False)
    )


def correlations_across_sizes(table: pd.DataFrame, smallest: int = 2) -> pd.DataFrame:
    """Correlate the evidence with each test measure, over sizes from `smallest` up.

    Logistic regression is left out: on a curved problem that one distant point would
    decide r. The result has ``dataset``, ``seed``, and r for each of `MEASURES`.
    """
    rows = [
        (*key, *(correlation(nets["log_evidence"], nets[name]) for name in MEASURES))
        for key, nets in table[table["n_hidden"] >= smallest].groupby(SWEEP, sort=False)
    ]
    return pd.DataFrame(rows, columns=[*SWEEP, *MEASURES])


def vowel_splits(seed: int = 0) -> pd.DataFrame:
    """Sweep Vowel as published, and again with every speaker in both halves."""
    data, sizes = paper_dataset("vowel"), (2, 4, 6)
    order = np.random.default_rng(seed).permutation(len(pooled(data).y_train))
    dealt = split_again(data, *np.split(order, [len(data.y_train)]))
    same = size_sweep(replace(dealt, name="same speakers"), sizes=sizes, seed=seed)
    new = size_sweep(data, sizes=sizes, seed=seed).assign(dataset="new speakers")
    return stack([new, same])


@styled
def scatter_figure(table: pd.DataFrame, *, sharey: bool = False) -> Figure:
    """Fig. 8: a point for each network of a `size_sweep`, in a panel by data set.

    The r in a panel is that of `correlations_across_sizes`. Logistic regression (L) is
    not drawn if its evidence is far below all the others.
    """
    largest = max(table["n_hidden"].max(), 1)
    labels = "log evidence (nats)", "test error (%)"
    figure, sweeps = dataset_panels(table, *labels, sharey=sharey)
    for ax, sweep in sweeps.items():
        others = sweep.query("n_hidden > 0")["log_evidence"]
        is_far = sweep["log_evidence"] < 2 * others.min() - others.max()
        for size, nets in sweep[~is_far].groupby("n_hidden"):
            colour, marker = colormaps["viridis"](size / largest), MARKERS[size % 7]
            style = {"color": colour, "marker": marker, "ec": BLACK, "lw": 0.3, "s": 24}
            points = nets["log_evidence"], nets["test_error"]
            ax.scatter(*points, label=size or "L", **style)
        ax.set_title(ax.get_title(), loc="left")  # to make room for r
        ax.set_title("")
        for r in correlations_across_sizes(sweep)["test_error"]:
            ax.set_title(f"$r$ = {number(r, 2)}", loc="right", fontsize=11)
        ax.locator_params(axis="x", nbins=4)
    return legend_above(figure, columns=6, columnspacing=0.8, title=SIZE_LABEL)


def claims(seed: int = 0) -> pd.DataFrame:
    """Judge the claims about Fig. 8."""
    table = paper_sweep(seed=seed, redraw=True)
    r = correlations_across_sizes(table).set_index(SWEEP)
    with_trend = ["yin-yang", "vowel"]
    others = r.drop(with_trend, level="dataset").fillna(0)
    logistic = table.query("n_hidden == 0").groupby(SWEEP, sort=False)
    found = {
        "penny-fig08-trend": r.loc[with_trend, "test_error"],
        "penny-fig08-no-trend": others["test_error"],
        "penny-fig08-plain-likelihood": others["test_log_likelihood"],
        "penny-fig08-moderated-likelihood": others["moderated_log_likelihood"],
        "penny-fig08-logistic": logistic["minimum"].nunique(),
    }
    for name, size in ("xor", 2), ("neal", 3), ("neal", 4), ("neal", 5):
        seeds = range(seed, seed + N_DRAWS)
        runs = stack(paper_sweep([name], sizes=[size], seed=s) for s in seeds)
        each = correlations_within_sizes(runs)["test_error"]
        words = f"median r is {number(each.median(), 2)}"
        found[f"penny-fig08-{name}-{size}"] = Measured(each, words)
    return judge("test-error", found)


OUTPUTS: Outputs = {
    "penny-fig08": lambda seed: scatter_figure(paper_sweep(seed=seed)),
    "test-error-vowel": lambda seed: scatter_figure(vowel_splits(seed), sharey=True),
}
