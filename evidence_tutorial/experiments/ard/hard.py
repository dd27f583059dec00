"""Table 2: committees with no ARD, with soft ARD, and with inputs removed."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from evidence_tutorial.datasets import Dataset, is_available, load_dataset
from evidence_tutorial.estimators.committee_rules import (
    ard_cutoffs,
    choose_cutoff,
    member_weights,
    pooled_relevance,
)

from ..shared.committees import committee_study, paper_committees, summarise_committees
from ..shared.paper import SIZES, paper_dataset, paper_options
from ..shared.statistics import stack
from ..shared.sweeps import size_ensembles, size_sweep

#: Table 2 as published: the median test error of evidence-ranked committees.
TABLE_2 = pd.DataFrame.from_dict(
    {
        "neal": (14.5, 15.2, 15.2),
        "ripley": (10.2, 10.2, 9.3),
        "tremor": (15.7, 16.3, 16.3),
        "ionosphere": (7.0, 7.3, 4.0),
    },
    orient="index",
    columns=["none", "soft", "hard"],
)

#: The inputs that the paper keeps on Ionosphere. It lists none for the other data
#: sets, where we keep the two that are not noise.
IONOSPHERE_INPUTS = tuple(f"x{i}" for i in (1, 5, 7, 8, 9, 16, 21, 23, 25, 27, 31))


def keep_inputs(data: Dataset, *, inputs: Sequence[str]) -> Dataset:
    """Return `data` with only the named `inputs`, in the order that they had."""
    if not len(inputs) or not set(inputs) <= set(data.feature_names):
        raise ValueError(
            f"Choose one or more inputs from {data.feature_names}, not {inputs}."
        )
    kept = np.isin(data.feature_names, inputs)
    return replace(
        data,
        X_train=data.X_train[:, kept],
        X_test=data.X_test[:, kept],
        feature_names=tuple(name for name in data.feature_names if name in inputs),
    )


def input_shares(data: Dataset, **settings: Any) -> pd.Series:
    """Train a size sweep under ARD, and return each input's share of the relevance.

    The networks count in proportion to their evidence; `settings` are `size_sweep`'s.
    """
    ensembles = size_ensembles(data, prior="ard", **settings)
    networks = [network for ensemble in ensembles for network in ensemble.networks]
    weights = member_weights([net.log_evidence_ for net in networks], rule="weighted")
    shares = pooled_relevance([net.relevance_ for net in networks], weights=weights)
    return pd.Series(shares, index=data.feature_names)


def cutoff_study(
    data: Dataset, *, sizes: Sequence[int] = SIZES, seed: int = 0, **settings: Any
) -> pd.DataFrame:
    """Let the evidence choose how many of ARD's most relevant inputs to keep.

    Each candidate set is retrained at the size of the best network on all inputs.
    The arguments are those of `hard_ard_study`.

    Returns
    -------
    DataFrame
        A row a candidate: ``dataset``, ``n_hidden``, ``n_inputs``, their names in
        ``inputs``, the best ``log_evidence`` of the restarts, and whether it is the
        ``chosen`` one. The restarts' ``median_log_evidence`` and median ``test_error``
        play no part in the choice.
    """
    settings |= {"seed": seed}
    soft = size_sweep(data, sizes=sizes, prior="ard", **settings)
    n_hidden = int(soft["n_hidden"][soft["log_evidence"].idxmax()])
    shares = input_shares(data, sizes=sizes, **settings)
    rows = []
    for columns in ard_cutoffs(shares):
        reduced = keep_inputs(data, inputs=tuple(shares.index[columns]))
        networks = size_sweep(reduced, sizes=[n_hidden], prior="ard", **settings)
        rows.append(
            {
                "dataset": data.name,
                "n_hidden": n_hidden,
                "n_inputs": reduced.n_inputs,
                "inputs": reduced.feature_names,
                "log_evidence": networks["log_evidence"].max(),
                "median_log_evidence": networks["log_evidence"].median(),
                "test_error": networks["test_error"].median(),
            }
        )
    table = pd.DataFrame(rows)
    return table.assign(chosen=table.index == choose_cutoff(table["log_evidence"]))


def hard_ard_study(
    data: Dataset,
    *,
    inputs: Sequence[str] | None = None,
    sizes: Sequence[int] = SIZES,
    seed: int = 0,
    **settings: Any,
) -> pd.DataFrame:
    """Table 2: compare committees with no ARD, soft ARD and hard ARD.

    Parameters
    ----------
    data : Dataset
    inputs : sequence of str, optional
        Your own choice of inputs for hard ARD, to set beside the evidence's.
    sizes : sequence of int
        Numbers of hidden units; 0 is logistic regression.
    seed : int
    **settings
        ``recipe``, ``n_networks`` and ``options``, as for `size_sweep`.

    Returns
    -------
    DataFrame
        A row a ``method``: "none" (the two-layer prior), "soft", "hard" (if `inputs`
        are given) and "hard-by-evidence". Each has its ``inputs``, their number
        ``n_inputs``, and the columns of `summarise_committees`; Table 2 is
        ``MedianErr``.
    """
    settings |= {"sizes": sizes, "seed": seed}
    methods = {"none": data, "soft": data}
    if inputs is not None:
        methods["hard"] = keep_inputs(data, inputs=inputs)
    (chosen,) = cutoff_study(data, **settings).query("chosen")["inputs"]
    methods["hard-by-evidence"] = keep_inputs(data, inputs=chosen)

    rows = []
    for method, used in methods.items():
        prior = "layer" if method == "none" else "ard"
        summary = summarise_committees(committee_study(used, prior=prior, **settings))
        about = {"dataset": data.name, "method": method, "n_inputs": used.n_inputs}
        rows.append(about | dict(summary.iloc[0]) | {"inputs": used.feature_names})
    return pd.DataFrame(rows)


def table2_problem(name: str, *, seed: int = 0) -> tuple[Dataset, dict[str, Any]]:
    """Return the data of one row of Table 2, and the settings that it is trained by."""
    settings = {"seed": seed, "options": paper_options(name)}
    if name in ("ripley", "tremor"):
        return load_dataset(name, noise_inputs=2, seed=seed), settings
    return paper_dataset(name, seed=seed), settings


def paper_hard_ard(*, seed: int = 0) -> pd.DataFrame:
    """Run `hard_ard_study` on those of Table 2's data sets that are at hand."""
    tables = []
    for name in filter(is_available, TABLE_2.index):
        data, settings = table2_problem(name, seed=seed)
        inputs = IONOSPHERE_INPUTS if name == "ionosphere" else data.feature_names[:2]
        table = hard_ard_study(data, inputs=inputs, **settings)
        tables.append(table.assign(dataset=name))
    return stack(tables)


def median_errors(table: pd.DataFrame) -> pd.DataFrame:
    """Lay out `hard_ard_study` as Table 2: a row a data set, and a column a method."""
    return table.pivot_table("MedianErr", "dataset", "method", sort=False)


def ard_gains(errors: pd.DataFrame) -> pd.Series:
    """Return the points saved by the better of soft and hard ARD, in a Table 2."""
    return errors["none"] - errors[["soft", "hard"]].min(axis=1)


def soft_ard_gains(*, seed: int = 0) -> pd.Series:
    """Return how far soft ARD lowers MedianErr on Diabetes and Tremor.

    Vowel is left out: under ARD its sweep alone takes several minutes.
    """
    layer, ard = (
        summarise_committees(
            paper_committees(["diabetes", "tremor"], seed=seed, prior=prior)
        ).set_index("dataset")["MedianErr"]
        for prior in ("layer", "ard")
    )
    return layer - ard
