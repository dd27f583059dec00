"""What Penny and Roberts say about correlation against R (Figs. 9 and 10).

The rules use the signed r. A committee whose r is undefined has shown no correlation,
and counts as zero.
"""

import pandas as pd
from scipy import stats

from ..shared.claims import Claim, judge, not_comparable, with_passages
from ..shared.paper import title
from ..shared.statistics import STRONG, mean_interval
from ..shared.wording import number
from .study import LARGE, SMALL, paper_correlations

#: Each figure's criterion, its column, and the sign of r if the criterion works.
CRITERIA = {
    "fig09": ("evidence", "r_evidence", -1),
    "fig10": ("training error", "r_train_error", 1),
}

#: Two correlations are as good as each other if they differ by less than this.
MARGIN = 0.1

PASSAGES = {
    "penny-fig09": "is-it-significant-and-is-it-strong",
    "penny-fig09-grows": "correlation-against-r",
    "penny-fig10": "does-the-training-error-do-as-well",
}


def judge_claims(seed: int = 0) -> list[Claim]:
    """Judge the claims about Figs. 9 and 10."""
    return judge_correlations(paper_correlations(seed=seed))


def judge_correlations(table: pd.DataFrame) -> list[Claim]:
    """Apply the rules to a result of `correlation_study`, or to several stacked."""
    table = table.fillna({"r_evidence": 0, "r_train_error": 0})
    large = table[table["ratio"] >= LARGE]
    claims = [
        *(
            _non_zero(figure, str(name), rows)
            for figure in CRITERIA
            for name, rows in large.groupby("dataset", sort=False)
        ),
        _grows(table[table["ratio"] <= SMALL], large),
        _strong(large),
        _as_good(large),
        not_comparable(
            "penny-fig10-cross-validation",
            "With that many rows, cross-validation is a viable alternative.",
            published="argued, not measured",
            why="no published value; see the chapter 'How useful is the evidence?'",
        ),
    ]
    return with_passages(claims, PASSAGES)


def _non_zero(figure: str, name: str, rows: pd.DataFrame) -> Claim:
    criterion, column, sign = CRITERIA[figure]
    by_ratio = rows.groupby("ratio")[column]
    _, low, high = mean_interval(rows[column])
    significant = [mean_interval(sign * r)[1] > 0 for _, r in by_ratio]
    return Claim(
        f"penny-{figure}-{name.removesuffix('-mixture')}",
        f"On {title(name)}, the {criterion} is correlated with test error once R "
        "exceeds five or ten.",
        published="significantly non-zero",
        ours="; ".join(f"R = {ratio}: {_interval(r)}" for ratio, r in by_ratio),
        rule=f"At each R from {LARGE} up, the 95% interval of the committees' mean r "
        f"lies {'above' if sign > 0 else 'below'} zero (an undefined r counts as 0).",
        verdict=judge(all(significant)),
        note=f"The rule is met at {sum(significant)} of {len(significant)} values of "
        f"R. Pooled over them, the mean r is {_interval(rows[column])}, an "
        f"interval that {'includes' if low <= 0 <= high else 'excludes'} zero"
        f"{', with the wrong sign' if max(sign * low, sign * high) < 0 else ''}.",
    )


def _grows(small: pd.DataFrame, large: pd.DataFrame) -> Claim:
    ours, holds = [], []
    for name, after in large.groupby("dataset", sort=False)["r_evidence"]:
        before = small.loc[small["dataset"] == name, "r_evidence"]
        ours.append(f"{title(name)} {_interval(before)} becomes {_interval(after)}")
        change = stats.ttest_ind(after, before, equal_var=False)
        holds.append(change.confidence_interval().high < 0)
    return Claim(
        "penny-fig09-grows",
        "The evidence predicts test error better at large R than at small R.",
        published="on all three problems",
        ours="; ".join(ours),
        rule=f"Mean r is lower at R ≥ {LARGE} than at R ≤ {SMALL}, by Welch's 95% "
        "interval, on every problem.",
        verdict=judge(all(holds)),
    )


def _strong(large: pd.DataFrame) -> Claim:
    by_problem = large.groupby("dataset", sort=False)["r_evidence"]
    return Claim(
        "penny-fig09-good-criterion",
        "Given enough rows, the evidence is a good criterion for choosing a network.",
        published="on all three problems",
        ours="; ".join(
            f"{title(name)} median {number(r.median(), 2)} (30th to 70th percentile "
            f"{number(r.quantile(0.3), 2)} to {number(r.quantile(0.7), 2)})"
            for name, r in by_problem
        ),
        rule=f"At R ≥ {LARGE} the median r is −{STRONG} or below, on every problem.",
        verdict=judge((by_problem.median() <= -STRONG).all()),
    )


def _as_good(large: pd.DataFrame) -> Claim:
    lead = -large["r_evidence"] - large["r_train_error"]
    by_problem = lead.groupby(large["dataset"], sort=False)
    return Claim(
        "penny-fig10-as-good",
        "The training error predicts test error as well as the evidence does.",
        published="as good",
        ours="the evidence's lead: "
        + "; ".join(f"{title(name)} {_interval(r)}" for name, r in by_problem),
        rule=f"At R ≥ {LARGE}, the evidence's mean −r exceeds the training error's "
        f"mean r by less than {MARGIN}, on every problem.",
        verdict=judge((by_problem.mean() < MARGIN).all()),
    )


def _interval(values: pd.Series) -> str:
    mean, *ends = mean_interval(values)
    # The rules turn on an end's sign, which two places could hide.
    low, high = (number(end, 3 if 0 < abs(end) < 0.005 else 2) for end in ends)
    return f"{number(mean, 2)} ({low} to {high})"
