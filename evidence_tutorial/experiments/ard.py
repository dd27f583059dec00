"""Automatic relevance determination: Figs. 11 and 12, Table 2, and a lost input."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from evidence_tutorial import Dataset, EvidenceCommitteeClassifier, load_dataset
from evidence_tutorial.estimators import committee_rules as rules
from evidence_tutorial.plots import legend_above, look, styled
from evidence_tutorial.plots.style import BLUE, ORANGE, literal

from .committees import committee_study, paper_committees, summarise_committees
from .shared.claims import Measured, interval_in_words, judge, published_rates
from .shared.draws import TRAINING_SET, ratio_ensembles, ratio_sweep
from .shared.ensembles import Ensemble
from .shared.figures import RATIO_LABEL, Outputs, dataset_panels, plot_percentiles
from .shared.paper import has_paper_rows, paper_dataset, title
from .shared.statistics import baseline_error, stack
from .shared.sweeps import size_sweep
from .shared.wording import number

#: Fig. 12 and its controls: generator, hidden units, and training sets at each R.
COMPARISONS = (
    ("neal-12", 8, 1),
    ("neal-12", 4, 1),
    ("neal", 8, 1),
    ("neal", 4, 2),
    ("neal-5", 4, 2),
)

#: Table 2 as published: the median test error of evidence-ranked committees.
TABLE_2 = published_rates(
    "penny-table2", ["neal", "ripley", "tremor", "ionosphere"], ["none", "soft", "hard"]
)

#: The inputs that the paper keeps on Ionosphere. Elsewhere we keep all but the noise.
IONOSPHERE_INPUTS = tuple(f"x{i}" for i in (1, 5, 7, 8, 9, 16, 21, 23, 25, 27, 31))


def relevance_study(
    source: Dataset | str, *, n_hidden: int = 4, **settings: Any
) -> pd.DataFrame:
    """Fig. 11: train ARD networks at each R, and record every input's α and γ.

    Parameters
    ----------
    source : Dataset or str
        Your own data, whose training rows are sampled, or the name of a generator.
    n_hidden : int
    **settings
        ``ratios``, the training rows per weight, by default 1 to 5; ``n_sets``, the
        training sets at each, by default five; ``noise_inputs``, the columns of noise
        to add to a named source; and ``seed``, ``recipe``, ``n_networks`` and
        ``options``, as for `size_sweep`.

    Returns
    -------
    DataFrame
        A row for each input of each network: ``dataset``, ``ratio``,
        ``training_set``, ``network``, ``input``, ``alpha`` and ``gamma``.
    """
    ensembles = ratio_ensembles(source, n_hidden=n_hidden, prior="ard", **settings)
    return stack(input_alphas(nets, nets.data.feature_names) for nets in ensembles)


def input_alphas(nets: Ensemble, names: Sequence[str]) -> pd.DataFrame:
    """Return the rows of `relevance_study` for one ensemble, by its inputs' `names`."""
    return pd.DataFrame(
        {"dataset": nets.data.name, **nets.draw, "network": i, "input": name}
        | {"alpha": alpha[k], "gamma": nets.found["gamma"][i, k]}
        for i, alpha in enumerate(nets.found["alpha"])
        for k, name in enumerate(names)  # the last α is the output layer's
    )


def paper_relevance(seed: int = 0) -> pd.DataFrame:
    """Run `relevance_study` on Neal and Neal-5, as Fig. 11 does."""
    return stack(relevance_study(name, seed=seed) for name in ("neal", "neal-5"))


def lost_input(seed: int = 0) -> pd.DataFrame:
    """Run `relevance_study` on Ripley with two noise inputs, where few rows hide x1."""
    return relevance_study(
        "ripley-mixture", n_hidden=3, ratios=(1, 3, 10), noise_inputs=2, seed=seed
    )


def median_alphas(table: pd.DataFrame) -> pd.DataFrame:
    """Return the restarts' median α: a row a training set, and a column an input."""
    return table.pivot_table("alpha", TRAINING_SET, "input", "median", sort=False)


def ard_error_study(
    source: Dataset | str, *, n_hidden: int = 8, n_sets: int = 1, **settings: Any
) -> pd.DataFrame:
    """Fig. 12: train with and without ARD, from the same rows and starting weights.

    The arguments are those of `relevance_study`.

    Returns
    -------
    DataFrame
        A row for each network: ``ratio``, ``training_set`` and the columns of
        `size_sweep`. ``prior`` is "ard", or "layer" for the paper's "no ARD".
    """
    settings |= {"n_hidden": n_hidden, "n_sets": n_sets}
    return stack(ratio_sweep(source, prior=p, **settings) for p in ("layer", "ard"))


def paper_ard_errors(seed: int = 0) -> pd.DataFrame:
    """Run `ard_error_study` on each of `COMPARISONS`."""
    return stack(
        ard_error_study(name, n_hidden=n_hidden, n_sets=n_sets, seed=seed)
        for name, n_hidden, n_sets in COMPARISONS
    )


def error_reductions(table: pd.DataFrame) -> pd.DataFrame:
    """Reduce the result of `ard_error_study` to a row for each training set.

    Returns
    -------
    DataFrame
        ``dataset``, ``ratio``, ``training_set`` and ``n_hidden``; the mean test error
        under each prior, ``layer`` and ``ard``; the ``reduction`` that ARD brings; and
        ``sd``, the standard deviation over restarts, averaged over the two priors.
    """
    keys = [*TRAINING_SET, "n_hidden", "prior"]
    errors = table.groupby(keys, sort=False)["test_error"]
    means = errors.mean().unstack().rename_axis(columns=None)[["layer", "ard"]]
    return means.assign(
        reduction=means["layer"] - means["ard"], sd=errors.std().unstack().mean(axis=1)
    ).reset_index()


def keep_inputs(data: Dataset, inputs: Sequence[str]) -> Dataset:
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


def hard_ard_study(
    data: Dataset, *, inputs: Sequence[str] | None = None, **settings: Any
) -> pd.DataFrame:
    """Table 2: compare committees with no ARD, soft ARD and hard ARD.

    Parameters
    ----------
    data : Dataset
    inputs : sequence of str, optional
        Those that hard ARD keeps. The paper chose them by eye. By default the evidence
        chooses, as an `EvidenceCommitteeClassifier` does with ``hard_ard=True``.
    **settings
        As for `committee_study`, but for ``prior``.

    Returns
    -------
    DataFrame
        A row for each ``method``: "none" (the two-layer prior), "soft", and "hard" or
        "hard-by-evidence". Each has its ``inputs``, their number ``n_inputs``, and the
        columns of `summarise_committees`; Table 2 is ``MedianErr``.
    """
    hard = "hard"
    if inputs is None:
        hard, seed = "hard-by-evidence", settings.get("seed", 0)
        chooser = EvidenceCommitteeClassifier(hard_ard=True, random_state=seed)
        kept = chooser.fit(data.X_train, data.y_train).inputs_
        inputs = [data.feature_names[k] for k in kept]
    return stack(
        summarise_committees(committee_study(rows, prior=prior, **settings)).assign(
            method=method, n_inputs=rows.n_inputs, inputs=[rows.feature_names]
        )
        for method, prior, rows in [
            ("none", "layer", data),
            ("soft", "ard", data),
            (hard, "ard", keep_inputs(data, inputs)),
        ]
    )


def table2(seed: int = 0) -> pd.DataFrame:
    """Return our Table 2, indexed by those data sets whose own rows are at hand."""
    rows = {}
    for name in filter(has_paper_rows, TABLE_2.index):
        data, inputs = _table2_problem(name, seed)
        study = hard_ard_study(data, inputs=inputs, seed=seed)
        rows[name] = study.set_index("method")["MedianErr"]
    return pd.DataFrame(rows).T.rename_axis(index="dataset", columns=None)


def _table2_problem(name: str, seed: int) -> tuple[Dataset, tuple[str, ...]]:
    """Return one of Table 2's data sets, and the inputs that hard ARD keeps."""
    data = paper_dataset(name)
    if name in ("ripley", "tremor"):
        data = load_dataset(name, noise_inputs=2, seed=seed)
    return data, IONOSPHERE_INPUTS if name == "ionosphere" else data.feature_names[:2]


@styled
def alphas_figure(table: pd.DataFrame) -> Figure:
    """Fig. 11: each input's α against R, for each data set of `relevance_study`.

    Lines join the medians over all networks; bars reach percentiles 30 and 70.
    """
    figure, studies = dataset_panels(table, RATIO_LABEL, "precision α", sharey=True)
    for ax, study in studies.items():
        inputs = study.groupby("input", sort=False)
        for i, (name, rows) in enumerate(inputs):
            x = rows["ratio"] + 0.2 * ((i + 0.5) / len(inputs) - 0.5)
            plot_percentiles(ax, x, rows["alpha"], label=literal(name), **look(i))
        ax.set(yscale="log", xticks=study["ratio"].unique())
    return legend_above(figure, columns=5, columnspacing=1)


@styled
def ard_errors_figure(table: pd.DataFrame) -> Figure:
    """Fig. 12: the mean test error of `ard_error_study`, ± one standard deviation."""
    headings = table["dataset"].map(title) + table["n_hidden"].map(", {} units".format)
    named = table.assign(dataset=headings)
    figure, studies = dataset_panels(named, RATIO_LABEL, "test error (%)", sharey=True)
    for ax, study in studies.items():
        for prior, label, colour, style, nudge in [
            ("layer", "no ARD", ORANGE, "^--", -0.04),
            ("ard", "ARD", BLUE, "o-", 0.04),
        ]:
            errors = study[study["prior"] == prior].groupby("ratio")["test_error"]
            mean, sd = errors.mean(), errors.std()
            ax.errorbar(mean.index + nudge, mean, sd, fmt=style, c=colour, label=label)
        ax.set_xticks(study["ratio"].unique())
    return legend_above(figure, columns=2)


def claims(seed: int = 0) -> pd.DataFrame:
    """Judge the claims about Figs. 11 and 12, Section 3.3.3 and Table 2."""
    found = _about_figure_11(seed) | _about_figure_12(seed) | _about_table_2(seed)
    return judge("ard", found)


def _about_figure_11(seed: int) -> dict[str, Any]:
    def separation(table: pd.DataFrame) -> Any:
        logs, relevant = np.log10(median_alphas(table)), ["x1", "x2"]
        gap = logs.drop(columns=relevant).min(axis=1) - logs[relevant].max(axis=1)
        return gap.to_numpy()

    neal, five = (relevance_study(name, seed=seed) for name in ("neal", "neal-5"))
    copies = np.log10(median_alphas(five))[["x1", "x3", "x4", "x5"]]
    noisy = partial(relevance_study, ratios=[1], noise_inputs=2, seed=seed)
    return {
        "penny-fig11-neal": separation(neal),
        "penny-fig11-neal-at-one": separation(neal.query("ratio == 1")),
        "penny-fig11-ripley-at-one": separation(noisy("ripley-mixture", n_hidden=3)),
        "penny-fig11-yin-yang-at-one": separation(noisy("yin-yang", n_hidden=5)),
        "penny-fig11-neal-5": np.diff(copies).min(axis=1),
    }


def _about_figure_12(seed: int) -> dict[str, Any]:
    table = error_reductions(paper_ard_errors(seed)).set_index("ratio")
    sets = dict(iter(table.groupby(["dataset", "n_hidden"])))
    saved = {case: rows["reduction"] for case, rows in sets.items()}
    words = {k: f"ARD saves {interval_in_words(v)} points" for k, v in saved.items()}
    many, few = ("neal-12", 8), ("neal", 8)
    small = {"neal": ("neal", 4), "neal-5": ("neal-5", 4), "few-units": ("neal-12", 4)}
    return {
        f"penny-fig12-{name}": Measured(abs(saved[case].mean()), words[case])
        for name, case in small.items()
    } | {
        "penny-fig12-neal-12": Measured(saved[many], words[many]),
        "penny-fig12-marginal": (saved[many] / sets[many]["sd"]).median(),
        "penny-fig12-few-irrelevant": Measured(saved[few].min(), words[few]),
    }


def _about_table_2(seed: int) -> dict[str, Any]:
    def only_ionosphere(gains: pd.Series) -> Measured:
        each = ", ".join(f"{title(name)} {number(g)}" for name, g in gains.items())
        differs = (gains.round(9) >= 1) != (gains.index == "ionosphere")
        return Measured(differs.sum(), f"points gained: {each}")

    def median_error(prior: str) -> pd.Series:
        table = paper_committees(["diabetes", "tremor"], seed=seed, prior=prior)
        return summarise_committees(table).set_index("dataset")["MedianErr"]

    ours, found = table2(seed), {}
    for name, errors in ours.iterrows():
        data, inputs = _table2_problem(name, seed)
        for method, error in errors.items():
            rows = keep_inputs(data, inputs) if method == "hard" else data
            measured = Measured(error, baseline=baseline_error(rows))
            found[f"penny-table2-{name}-{method}"] = measured
    gains = ours["none"] - ours[["soft", "hard"]].min(axis=1)
    real = pd.concat([median_error("layer") - median_error("ard"), gains.tail(1)])
    top = _input_shares(paper_dataset("ionosphere"), seed).nlargest(11)
    n_shared = top.index.isin(IONOSPHERE_INPUTS).sum()
    none, soft, hard = ours.loc["ionosphere"]
    return found | {
        "penny-table2-inputs": Measured(
            n_shared, f"{', '.join(top.index)}: {n_shared} in common"
        ),
        "penny-table2-hard-is-best": Measured(
            min(none, soft) - hard,
            f"no ARD {none:.1f}%, soft {soft:.1f}%, hard {hard:.1f}%",
        ),
        "penny-table2-only-ionosphere": only_ionosphere(gains),
        "penny-conclusion-ard": only_ionosphere(real),
    }


def _input_shares(data: Dataset, seed: int) -> pd.Series:
    """Return each input's share of the relevance, pooled over a sweep by evidence."""
    soft = size_sweep(data, prior="ard", seed=seed)
    alpha = np.array([row[: data.n_inputs] for row in soft["alpha"]])
    relevance = (np.ptp(data.X_train, axis=0) > 0) / np.sqrt(alpha)
    weights = rules.member_weights(soft["log_evidence"], rule="weighted")
    shares = rules.pooled_relevance(relevance, weights=weights)
    return pd.Series(shares, index=data.feature_names)


OUTPUTS: Outputs = {
    "penny-fig11": lambda seed: alphas_figure(paper_relevance(seed)),
    "penny-fig12": lambda seed: ard_errors_figure(paper_ard_errors(seed)),
    "penny-table2": lambda seed: (
        table2(seed).round(2).join(TABLE_2.add_prefix("published_")).reset_index()
    ),
    "ard-lost-input": lambda seed: alphas_figure(lost_input(seed)),
}
