"""Fig. 8: do networks with higher evidence do better on the test rows?"""

import pandas as pd

from ..shared.claims import N_TRAINING_SETS
from ..shared.paper import paper_dataset
from ..shared.statistics import correlation, stack
from ..shared.sweeps import SWEEP, size_sweep

#: The measures of test performance, as `Ensemble.table` names them.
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


def correlations_across_sizes(table: pd.DataFrame) -> pd.DataFrame:
    """Correlate the evidence with each test measure, over all sizes together.

    Logistic regression is left out: on a curved problem that one distant point
    would decide r, however the networks were ranked among themselves.

    Returns
    -------
    DataFrame
        ``dataset``, ``seed``, and the signed r for each of `MEASURES`.
    """
    rows = [
        (*key, *(correlation(nets["log_evidence"], nets[name]) for name in MEASURES))
        for key, nets in table[table["n_hidden"] > 0].groupby(SWEEP, sort=False)
    ]
    return pd.DataFrame(rows, columns=[*SWEEP, *MEASURES]).astype(
        dict.fromkeys(MEASURES, float)
    )


def repeated_correlations(name: str, n_hidden: int, *, seed: int = 0) -> pd.DataFrame:
    """Return `correlations_within_sizes` for five runs of ten restarts of one size.

    Each run has new restarts, and new rows too unless the paper's are at hand.
    """
    table = stack(
        size_sweep(paper_dataset(name, seed=s), sizes=[n_hidden], seed=s)
        for s in range(seed, seed + N_TRAINING_SETS)
    )
    return correlations_within_sizes(table)
