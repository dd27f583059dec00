"""Committees: Fig. 13 and Table 3."""

import warnings
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.figure import Figure
from sklearn.exceptions import ConvergenceWarning
from sklearn.gaussian_process import GaussianProcessClassifier
from sklearn.gaussian_process.kernels import RBF
from sklearn.model_selection import GridSearchCV
from sklearn.neighbors import KNeighborsClassifier
from sklearn.neural_network import MLPClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from evidence_tutorial import Dataset
from evidence_tutorial.core import Array
from evidence_tutorial.estimators.committee_rules import member_weights
from evidence_tutorial.plots import legend_above, look, panels, styled
from evidence_tutorial.plots.style import BLACK, BLUE, GREY, ORANGE

from .shared.claims import Measured, judge, published_rates
from .shared.ensembles import Ensemble, error_rate, log_likelihoods
from .shared.figures import Outputs, dataset_panels
from .shared.paper import TABLE_1, has_paper_rows, paper_dataset
from .shared.statistics import baseline_error, binomial_interval, stack
from .shared.store import Numbers, stored_map
from .shared.sweeps import (
    SWEEP,
    join_tables,
    paper_ensembles,
    paper_sweep,
    size_ensembles,
)

#: Table 3 as published: test errors in per cent.
TABLE_3 = published_rates(
    "penny-table3",
    ["neal", "ripley", "tremor", "ionosphere", "vowel"],
    ["MaxEv", "MaxEvH", "MedianErr", "MinErr", "Other"],
)


def committee_study(
    data: Dataset, *, prior: str = "layer", **settings: Any
) -> pd.DataFrame:
    """Train ten networks of each size, and test every committee of the paper's.

    The arguments are those of `size_sweep`. Members vote with their plain outputs.

    Returns
    -------
    DataFrame
        A row for each committee: ``dataset`` and ``seed``; its ``rule``, as in
        `member_weights`, with a "ranked" committee of every size; ``n_members``, which
        for unequal shares p is the effective number 1 / Σp²; the members'
        ``mean_hidden`` units and mean ``member_error``; and the committee's own
        ``test_error`` and ``test_log_loss``. Errors are percentages.
    """
    return score_committees(size_ensembles(data, prior=prior, **settings))


def score_committees(ensembles: Sequence[Ensemble]) -> pd.DataFrame:
    """Return the table of `committee_study` for networks that share their data."""
    pool, data = join_tables(ensembles), ensembles[0].data
    evidence, sizes = pool["log_evidence"].to_numpy(), pool["n_hidden"].to_numpy()
    rules = ["ranked"] * len(pool) + ["best", "best-size", "weighted"]
    shares = np.array(
        [
            member_weights(evidence, rule=rule, n_hidden=sizes, n_members=m)
            for m, rule in enumerate(rules, start=1)
        ]
    )
    outputs = np.vstack([ensemble.outputs(data.X_test) for ensemble in ensembles])
    votes = np.tensordot(shares, outputs, axes=1)
    return pd.DataFrame(
        {
            "dataset": data.name,
            "seed": pool["seed"][0],
            "rule": rules,
            "n_members": np.round(1 / np.sum(shares**2, axis=1), 6),
            "mean_hidden": shares @ sizes,
            "member_error": shares @ error_rate(outputs, data.y_test),
            "test_error": error_rate(votes, data.y_test),
            "test_log_loss": -log_likelihoods(votes, data.y_test).mean(axis=1),
        }
    )


def summarise_committees(
    table: pd.DataFrame, measure: str = "test_error"
) -> pd.DataFrame:
    """Reduce each data set's committees to the columns of Table 3.

    These: ``dataset``, ``seed``, ``MaxEv``, ``MaxEvH``, ``MedianErr``, ``MinErr`` and,
    for the evidence-weighted committee, ``Weighted``. MinErr is chosen on the test
    rows, so it flatters.
    """

    def of(rule: str) -> Any:
        return table[table["rule"] == rule].groupby(SWEEP, sort=False)[measure]

    columns = {
        "MaxEv": of("best").first(),
        "MaxEvH": of("best-size").first(),
        "MedianErr": of("ranked").median(),
        "MinErr": of("ranked").min(),
        "Weighted": of("weighted").first(),
    }
    return pd.DataFrame(columns).reset_index()


def paper_committees(
    names: Iterable[str] = tuple(TABLE_1), **settings: Any
) -> pd.DataFrame:
    """Run `committee_study` on the networks of `paper_sweep`, with its arguments."""
    return paper_sweep(names, tabulate=score_committees, **settings)


def table3(seed: int = 0) -> pd.DataFrame:
    """Return our Table 3, indexed by those data sets whose own rows are at hand.

    ``Other`` reruns the paper's rival where scikit-learn has it: not on Tremor.
    """
    names = list(filter(has_paper_rows, TABLE_3.index))
    committees = stack(
        paper_committees([n], seed=seed, prior="ard" if n == "ionosphere" else "layer")
        for n in names
    )
    n_runs = {"neal": 1, "ripley": 5, "tremor": 0, "ionosphere": 1, "vowel": 5}
    tasks = [
        {"name": name, "data": paper_dataset(name), "seed": seed + run}
        for name in names
        for run in range(n_runs[name])
    ]
    runs = pd.DataFrame(stored_map(other_method, tasks, title="Other methods"))
    other = runs["test_error"].groupby([task["name"] for task in tasks]).mean()
    ours = summarise_committees(committees).set_index("dataset").drop(columns="seed")
    return ours.assign(Other=other)


def other_method(name: str, data: Dataset, seed: int) -> Numbers:
    """Test the method that Table 3 quotes. Its settings are ours, from no test rows."""
    small = MLPClassifier([3], "tanh", solver="lbfgs", random_state=seed)
    decays = {"alpha": [0.001, 0.01, 0.1, 1]}
    early = {"learning_rate_init": 0.01, "early_stopping": True, "n_iter_no_change": 20}
    model = {
        "neal": GaussianProcessClassifier(1.0 * RBF(np.ones(data.n_inputs))),
        "ripley": GridSearchCV(small, decays, scoring="neg_log_loss", n_jobs=1),
        "ionosphere": KNeighborsClassifier(1),
        "vowel": MLPClassifier([88], "tanh", random_state=seed, **early),
    }[name]
    if name != "ionosphere":  # whose inputs already share one scale
        model = make_pipeline(StandardScaler(), model)
    # A noise input's length scale reaches its bound, and weak decays their limit.
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        model.fit(data.X_train, data.y_train)
    return {"test_error": 100 * np.mean(model.predict(data.X_test) != data.y_test)}


def ranked_outputs(name: str, X: Array | None = None, *, seed: int = 0) -> Array:
    """Return the outputs, (S, N, C), of Fig. 13's networks, highest evidence first.

    They are for the rows X, (N, D), or by default for the data set's test rows.
    """
    ensembles = paper_ensembles(name, seed=seed)
    order = (-join_tables(ensembles)["log_evidence"]).argsort(kind="stable")
    rows = ensembles[0].data.X_test if X is None else X
    return np.vstack([ensemble.outputs(rows) for ensemble in ensembles])[order]


@styled
def committees_figure(table: pd.DataFrame) -> Figure:
    """Fig. 13: the test errors of `committee_study` against the committee's size.

    The evidence-weighted committee stands at its effective number of members.
    """
    figure, studies = dataset_panels(table, "committee size M", "test error (%)")
    for ax, rows in studies.items():
        ranked, weighted = (rows[rows["rule"] == r] for r in ("ranked", "weighted"))
        size = ranked["n_members"]
        ax.plot(size, ranked["test_error"], color=BLUE, label="ranked")
        ax.plot(size, ranked["member_error"], ":", color=GREY, label="members' mean")
        point = weighted["n_members"], weighted["test_error"]
        ax.plot(*point, "D", color=ORANGE, markersize=7, label="weighted")
        ax.set_xscale("log")
        ticks = [tick for tick in (1, 3, 10, 30, 100) if tick <= size.max()]
        ax.set_xticks(ticks, map(str, ticks))
        ax.tick_params(axis="x", which="minor", bottom=False, labelbottom=False)
    return legend_above(figure)


@styled
def vote_figure(name: str, n_members: int, *, seed: int = 0) -> Figure:
    """Draw the boundaries of the top networks, in grey, and of their mean output.

    `name` is one of the paper's data sets that have two inputs.
    """
    data = paper_dataset(name, seed=seed)
    if data.n_inputs != 2:
        raise ValueError(f"A boundary needs two inputs, but {name!r} has more.")
    low, high = data.X_train.min(axis=0), data.X_train.max(axis=0)
    margin = (high - low) / 4
    x1, x2 = np.meshgrid(*np.linspace(low - margin, high + margin, 60).T)
    outputs = ranked_outputs(name, np.column_stack([x1.ravel(), x2.ravel()]), seed=seed)
    maps = outputs[:n_members, :, 1].reshape(-1, *x1.shape)
    figure, (ax,) = panels(1, height=4.6)
    for k in range(2):
        rows = data.X_train[data.y_train == k]
        ax.scatter(rows[:, 0], rows[:, 1], s=12, **look(k))
    for member in maps:
        ax.contour(x1, x2, member, [0.5], colors=GREY, linewidths=0.7)
    ax.contour(x1, x2, maps.mean(axis=0), [0.5], colors=BLACK, linewidths=2.2)
    ax.set(xlabel="$x_1$", ylabel="$x_2$", title=f"M = {len(maps)}", box_aspect=1)
    return figure


def claims(seed: int = 0) -> pd.DataFrame:
    """Judge the claims about Fig. 13 and Table 3, and the paper's last paragraph."""
    timing = Measured(words="this times the authors' own code, which we do not have")
    found = _about_figure_13(seed) | _about_table_3(seed)
    return judge("committees", found | {"penny-conclusion-hessian": timing})


def _about_figure_13(seed: int) -> dict[str, Any]:
    table = paper_committees(seed=seed, redraw=True)
    summary = summarise_committees(table).set_index(SWEEP)
    gain = summary["MaxEv"] - summary["MedianErr"]
    single, median = summary.loc[("vowel", seed), ["MaxEv", "MedianErr"]]
    curve = table.query("dataset == 'ionosphere' and rule == 'ranked'")
    curve = curve.set_index("n_members")["test_error"]
    first, least, last = curve.iloc[0], curve.min(), curve.iloc[-1]
    networks = join_tables(paper_ensembles("ionosphere", seed=seed))
    n_small = (networks.nlargest(10, "log_evidence")["n_hidden"] == 2).sum()
    return {
        "penny-fig13-ionosphere": Measured(
            (min(first, last) - least) * (curve.loc[5:15].min() == least),
            f"{first:.1f}% at M = 1, a minimum of {least:.1f}% first reached at "
            f"M = {curve.idxmin():.0f}, and {last:.1f}% with all",
        ),
        "penny-fig13-vowel": Measured(
            single - binomial_interval(median, TABLE_1["vowel"][-1])[1],
            f"{single:.1f}% to a median of {median:.1f}%",
        ),
        "penny-fig13-little-benefit": gain.drop(["ionosphere", "vowel"], level=0),
        "penny-fig13-two-units": Measured(n_small, f"{n_small} of the ten"),
    }


def _about_table_3(seed: int) -> dict[str, Any]:
    ours = table3(seed)
    other = TABLE_3.loc[ours.index, "Other"]
    baseline = pd.Series({n: baseline_error(paper_dataset(n)) for n in ours.index})

    def shortfall(errors: pd.Series) -> pd.Series:
        return [
            binomial_interval(e, TABLE_1[n][-1])[0] for n, e in errors.items()
        ] - other

    worse = ours[["MaxEvH", "MedianErr"]].max(axis=1)
    lead = other - ours["MinErr"].round(1)
    return {
        f"penny-table3-{name}-{column.lower()}": Measured(
            error, baseline=baseline[name]
        )
        for column in TABLE_3
        for name, error in ours[column].items()
    } | {
        "penny-table3-tremor-other": Measured(words="scikit-learn has no such method"),
        "penny-table3-similar": Measured(
            shortfall(worse), baseline=shortfall(baseline)
        ),
        "penny-table3-minerr": lead.drop("neal", errors="ignore"),
    }


OUTPUTS: Outputs = {
    "penny-fig13": lambda seed: committees_figure(paper_committees(seed=seed)),
    "penny-table3": lambda seed: (
        table3(seed).round(2).join(TABLE_3.add_prefix("published_")).reset_index()
    ),
}
