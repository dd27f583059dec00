"""Say in plain sentences what the studies of one table found, and how surely."""

from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np
import pandas as pd

from ..ard.study import median_alphas
from ..generalisation.study import correlations_across_sizes
from ..shared.ensembles import N_NETWORKS
from ..shared.own_table import OwnTable
from ..shared.statistics import binomial_interval, mean_interval
from ..shared.wording import listed, number, size_in_words
from .plan import Plan
from .split import Split
from .study import N_MEMBERS

Tables = Mapping[str, pd.DataFrame]

#: Evidences closer than this, in nats, are within the usual error of Laplace's method.
CLOSE = 3
#: A gain in log likelihood below this, in nats a row, is of no practical account.
NEGLIGIBLE = 0.02
#: A column counts as switched off if its weights' prior is this many times narrower.
SWITCHED_OFF = 10
#: Columns are not ranked if no such prior is this many times wider than another.
ALIKE = 1.5


def findings(split: Split, plan: Plan, tables: Tables) -> dict[str, str]:
    """Return a paragraph under each heading."""
    data, gains = split.data, tables["gains"].set_index("of")
    said = {"The table": _table(split)}
    if "networks" in tables:
        said["Did the evidence choose well?"] = verdict(tables["networks"], gains, data)
        said["Size"] = _size(tables["networks"], data)
        said["Evidence and test error"] = _test_error(tables["networks"])
    if "correlation" in tables:
        said["Rows per weight"] = _ratios(tables["correlation"], plan)
    said["ARD"] = _ard(tables["relevance"], gains, plan, data)
    if "committees" in tables:
        said["Committees"] = _committees(tables["committees"], gains)
    said["How sure is this?"] = _caveats(tables, data)
    if plan.omitted:
        reasons = (f"{what}: {why}." for what, why in plan.omitted.items())
        said["Left out"] = " ".join(reasons)
    return said


def verdict(networks: pd.DataFrame, gains: pd.DataFrame, data: OwnTable) -> str:
    """Judge the network with the highest evidence, by the intervals in `gains`."""
    signal, luck, hindsight = (
        gains.loc[f"the choice over {other}"]
        for other in ("no inputs", "a random network", "the best size")
    )
    if luck["high"] < 0 and luck["gain"] < -NEGLIGIBLE:
        answer = "No: a network picked at random would have done better."
    elif signal["low"] <= 0:
        answer = (
            "There is no telling: its choice does not clearly beat using no inputs."
        )
    elif luck["low"] > -NEGLIGIBLE and luck["high"] < NEGLIGIBLE:
        answer = "It hardly mattered: a network picked at random does about as well."
    elif luck["low"] <= 0:
        answer = "The test rows cannot tell its choice from a random one."
    elif hindsight["high"] < 0 and hindsight["gain"] < -NEGLIGIBLE:
        answer = "Partly: it beat a random pick, but another size did better still."
    else:
        answer = "Yes: it beat a random pick, and no size did clearly better."

    chosen = networks.loc[networks["log_evidence"].idxmax()]
    error = f"{chosen['test_error']:.1f}%"
    if data.continuous:
        error = f"an RMSE of {error} of the target's spread"
    else:
        low, high = binomial_interval(chosen["test_error"], len(data.y_test))
        error = f"an error of {error} ({low:.1f}% to {high:.1f}%)"
    return (
        f"{answer} Of {len(networks)} networks it chose "
        f"{_model(chosen['n_hidden'], data)}, with {error} on the test rows. In log "
        f"likelihood a row, its gain (a loss, if negative) is {_gain(luck)} over a "
        f"network picked at random, {_gain(hindsight)} over the size that proved best, "
        f"and {_gain(signal)} over using no inputs."
    )


def _table(split: Split) -> str:
    data = split.data
    return " ".join(
        [
            f"Training rows: {len(data.y_train):,}. Test rows: {len(data.y_test):,}.",
            f"Columns: {len(data.columns)}. Inputs, once encoded: {data.n_inputs}.",
            *split.notes,
        ]
    )


def _size(networks: pd.DataFrame, data: OwnTable) -> str:
    means = networks.groupby("n_hidden")["log_evidence"].mean()
    behind = (means.max() - means).drop(means.idxmax())
    peak = f"The mean evidence is highest for {_model(means.idxmax(), data)}"
    if behind.min() >= CLOSE:
        return f"{peak}, by {behind.min():.1f} nats."
    close = behind.index[behind < CLOSE]
    rivals = [_model(0, data)] * (0 in close)
    if sizes := [str(size) for size in close if size]:
        rivals.append(f"{listed(sizes)} hidden units")
    return (
        f"{peak}. Within {CLOSE} nats of that, which Laplace's method cannot resolve, "
        f"is that of {', and of '.join(rivals)}."
    )


def _test_error(networks: pd.DataFrame) -> str:
    r = correlations_across_sizes(networks).iloc[0]
    errors = networks.query("n_hidden > 0")["test_error"]
    error, likelihood = (
        "undefined, because they tie" if np.isnan(r[name]) else number(r[name], 2)
        for name in ("test_error", "moderated_log_likelihood")
    )
    low, high = (f"{value:.1f}%" for value in (errors.min(), errors.max()))
    span = f"are all {low}" if low == high else f"run from {low} to {high}"
    return (
        "Over the networks with hidden units, the correlation of the evidence with the "
        f"test error is {error}; a perfect guide would have −1. With the test log "
        f"likelihood, where 1 is perfect, it is {likelihood}. Their errors {span}. "
        "The less the errors differ, the less these correlations mean."
    )


def _ratios(table: pd.DataFrame, plan: Plan) -> str:
    parts = []
    for ratio, r in table.groupby("ratio")["r_evidence"]:
        if r.count() >= 3:
            estimate = np.clip(mean_interval(r.dropna()), -1, 1)
            parts.append(f"{_with_interval(estimate, 2)} at R = {ratio:g}")
    text = (
        f"Among {N_NETWORKS} restarts with {plan.n_hidden} hidden units, trained by "
        "the paper's recipe, the correlation of the evidence with the test error "
    )
    if parts:
        text += (
            f"averages {listed(parts)}. The training sets overlap, so these intervals "
            "are too narrow."
        )
    else:
        text += "is too seldom defined to average at any R."
    if undefined := table["r_evidence"].isna().sum():
        text += (
            f" On {undefined} of {len(table)} training sets the restarts found one "
            "minimum or tied in their errors, which left nothing to choose."
        )
    if len(parts) < table["ratio"].nunique():
        text += " An average at one R needs three sets on which it is defined."
    return text


def _ard(alphas: pd.DataFrame, gains: pd.DataFrame, plan: Plan, data: OwnTable) -> str:
    width = median_alphas(alphas).iloc[0].sort_values(kind="stable") ** -0.5
    is_on = width * SWITCHED_OFF > width.max()
    found = f"puts most weight on {listed(list(width.index[is_on][:3]))}"
    if len(width) > 1 and width.max() < ALIKE * width.min():
        found = "weighs all the columns much alike"
    text = f"For {_model(plan.n_hidden, data)}, ARD {found}."
    if off := list(width.index[~is_on]):
        named = off if len(off) <= 6 else [*off[-5:], f"{len(off) - 5} others"]
        text += f" It all but switches off {listed(named)}."
    return f"{text} {_compared('ARD', 'one α a layer', gains.loc['ARD over no ARD'])}"


def _committees(table: pd.DataFrame, gains: pd.DataFrame) -> str:
    errors = table[table["rule"] == "ranked"].set_index("n_members")["test_error"]
    committee = f"A committee of the {N_MEMBERS} networks with the highest evidence"
    gain = gains.loc["a committee over the choice"]
    return (
        f"{_compared(committee, 'the first alone', gain)} Its test error is "
        f"{errors[N_MEMBERS]:.1f}%, against {errors[1]:.1f}%."
    )


def _caveats(tables: Tables, data: OwnTable) -> str:
    text = (
        f"Brackets hold 95% intervals. Those of the gains allow for the luck of "
        f"{len(data.y_test):,} independent test rows, but not for that of the training "
        "rows: see whether another seed agrees. The size that proved best was picked "
        "on the test rows, which flatters it. Error rates are those of the most "
        "probable weights, and log likelihoods are moderated."
    )
    if "networks" in tables and not (trusted := tables["networks"]["trusted"]).all():
        text += (
            f" The evidence of {(~trusted).sum()} of the {len(trusted)} networks may "
            "be far out: they did not converge, or fit their rows too closely."
        )
    return text


def _compared(one: str, other: str, gain: pd.Series) -> str:
    if gain["low"] > -NEGLIGIBLE and gain["high"] < NEGLIGIBLE:
        relation = "predicts about as well as"
    elif gain["low"] > 0 or gain["high"] < 0:
        relation = f"predicts {'better' if gain['gain'] > 0 else 'worse'} than"
    else:
        relation = "cannot be told from"
    return f"{one} {relation} {other}: the gain is {_gain(gain)} nats a row."


def _gain(row: pd.Series) -> str:
    return _with_interval(row[["gain", "low", "high"]], 3)


def _with_interval(estimate: Iterable[float], digits: int) -> str:
    mean, low, high = (number(value, digits) for value in estimate)
    return f"{mean} ({low} to {high})"


def _model(n_hidden: Any, data: OwnTable) -> str:
    return size_in_words(n_hidden, continuous=data.continuous)
