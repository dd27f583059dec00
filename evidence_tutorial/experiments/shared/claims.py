"""A published claim, our result, and the rules that turn the two into a verdict."""

from collections.abc import Iterable, Mapping
from dataclasses import asdict, dataclass, replace
from functools import partial

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from evidence_tutorial.datasets import Dataset, is_available

from .paper import TABLE_1, paper_dataset, title
from .statistics import binomial_interval
from .wording import listed, number

REPRODUCED = "reproduced"
NOT_REPRODUCED = "not reproduced"
NOT_COMPARABLE = "not comparable"
VERDICTS = (REPRODUCED, NOT_REPRODUCED, NOT_COMPARABLE)

BY_BASELINE = "reproduced, but by a baseline too"
BY_CONSTRUCTION = "reproduced by construction"
#: The verdicts again, with the two kinds of cheap success counted apart.
STANDINGS = (REPRODUCED, BY_BASELINE, BY_CONSTRUCTION, NOT_REPRODUCED, NOT_COMPARABLE)

#: The baseline is a vote among this many nearest neighbours, on every data set.
N_NEIGHBOURS = 15

#: How many training sets stand behind a claim about generated data.
N_TRAINING_SETS = 5


@dataclass(frozen=True)
class Claim:
    """One row of the scorecard. Its strings are plain text.

    Attributes
    ----------
    id : str
        Paper, place and subject, such as ``"penny-fig07-ripley"``.
    claim : str
        What the paper says, in our words.
    published, ours : str
        The paper's value, and ours with its uncertainty.
    rule : str
        What must hold for the claim to count as reproduced.
    verdict : str
        One of `VERDICTS`, computed by that rule.
    note : str
        What a reader should know beside the verdict.
    by_construction : bool
        Whether we chose or built the data so that the claim would hold.
    baseline_passes : bool or None
        Whether the rule holds with `baseline_error` in place of our result. None for
        a claim that is not about an error rate.
    passage : str
        The anchor of the heading under which the claim's chapter discusses it.
    """

    id: str
    claim: str
    published: str
    ours: str
    rule: str
    verdict: str
    note: str = ""
    by_construction: bool = False
    baseline_passes: bool | None = None
    passage: str = ""

    def __post_init__(self) -> None:
        if self.verdict not in VERDICTS:
            raise ValueError(f"A verdict is one of {VERDICTS}, not {self.verdict!r}.")

    @property
    def standing(self) -> str:
        """The verdict, as one of `STANDINGS`."""
        if self.verdict != REPRODUCED:
            return self.verdict
        if self.by_construction:
            return BY_CONSTRUCTION
        return BY_BASELINE if self.baseline_passes else REPRODUCED


def judge(holds: bool | np.bool_) -> str:
    """Turn the outcome of a rule into a verdict."""
    return REPRODUCED if holds else NOT_REPRODUCED


def by_construction(claim: Claim, *, why: str) -> Claim:
    """Mark a claim that our own choice of data all but guarantees."""
    return replace(claim, by_construction=True, note=why)


def with_passages(claims: Iterable[Claim], passages: Mapping[str, str]) -> list[Claim]:
    """Give each claim the passage of the longest key that starts its id."""

    def passage(claim: Claim) -> str:
        if not (keys := [key for key in passages if claim.id.startswith(key)]):
            raise KeyError(f"No passage is named for the claim {claim.id}.")
        return passages[max(keys, key=len)]

    return [replace(claim, passage=passage(claim)) for claim in claims]


def baseline_error(data: Dataset) -> float:
    """Return the test error, in per cent, of a classifier with nothing tuned."""
    model = make_pipeline(StandardScaler(), KNeighborsClassifier(N_NEIGHBOURS))
    model.fit(data.X_train, data.y_train)
    return 100 * float(np.mean(model.predict(data.X_test) != data.y_test))


def beside_baseline(claim: Claim, *, passes: bool | np.bool_, result: str) -> Claim:
    """Record the baseline's `result`, and whether it `passes` the claim's rule."""
    outcome = "pass" if passes else "fail"
    note = f"{N_NEIGHBOURS} nearest neighbours {outcome} this rule, with {result}."
    return replace(claim, baseline_passes=bool(passes), note=note)


def error_rate_claim(
    id: str, claim: str, *, published: float, ours: float, n_rows: int, note: str = ""
) -> Claim:
    """Compare two error rates, in per cent, on a test set of `n_rows` rows.

    `note` is added to our value: the spread over restarts, say.
    """
    low, high = binomial_interval(ours, n_rows)
    return Claim(
        id,
        claim,
        published=f"{published:.1f}%",
        ours=f"{ours:.1f}% (95% interval {low:.1f} to {high:.1f})"
        + (f"; {note}" if note else ""),
        rule="The published rate lies in the 95% binomial interval of ours.",
        verdict=judge(low <= published <= high),
    )


def majority_claim(
    id: str,
    claim: str,
    *,
    published: str,
    ours: str,
    rule: str,
    holds: ArrayLike,
    over: str = "training sets",
) -> Claim:
    """Count a claim as reproduced if `rule` holds in more than half of the repeats.

    `holds` has one boolean a repeat, and `over` says what was repeated. Write `rule`
    as a clause with no full stop.
    """
    holds = np.asarray(holds, dtype=bool)
    return Claim(
        id,
        claim,
        published=published,
        ours=f"{ours}; holds in {holds.sum()} of {holds.size} {over}",
        rule=f"{rule}, in more than half of the {over}.",
        verdict=judge(holds.sum() > holds.size / 2),
    )


def everywhere_claim(
    id: str,
    claim: str,
    *,
    published: str,
    rule: str,
    ours: pd.Series,
    holds: pd.Series,
    digits: int = 2,
) -> Claim:
    """Count a claim as reproduced if `rule` holds on every data set.

    `ours` (numbers) and `holds` (booleans) share an index whose first level names the
    data set. One that was drawn several times needs a majority of its draws.
    """
    names = ours.groupby(level=0, sort=False).agg(over_draws, digits=digits)
    passed = holds.groupby(level=0, sort=False).mean() > 0.5
    values = ", ".join(f"{title(name)} {text}" for name, text in names.items())
    failures = listed(map(title, passed.index[~passed]), empty="")
    return Claim(
        id,
        claim,
        published=published,
        ours=f"{values}; fails on {failures}" if failures else values,
        rule=f"{rule}, on every data set (in most draws, if it is generated).",
        verdict=judge(passed.all()),
    )


def not_comparable(id: str, claim: str, *, published: str, why: str) -> Claim:
    """Record a claim that cannot be put to the test, and the reason."""
    rule = "No verdict without the paper's data or method."
    return Claim(id, claim, published, why, rule, NOT_COMPARABLE)


def not_fetched(id: str, claim: str, *, published: str, name: str) -> Claim:
    """Record a claim about an optional data set that is not at hand."""
    why = f"no result, since the paper's {title(name)} rows have not been fetched"
    return not_comparable(id, claim, published=published, why=why)


def spread(values: ArrayLike, *, digits: int = 1) -> str:
    """Write the mean ± standard deviation of `values`, counting any NaN apart."""
    series = pd.Series(np.ravel(values), dtype=float)
    if series.isna().all():
        return "undefined"
    text = number(series.mean(), digits)
    if series.count() > 1:
        text += f" ± {series.std():.{digits}f}"
    if series.hasnans:
        text += f" ({series.isna().sum()} of {len(series)} undefined)"
    return text


def over_draws(values: ArrayLike, *, digits: int = 2) -> str:
    """Write the `spread` of a value for each draw, and how many draws if several."""
    n_draws = np.size(values)
    return spread(values, digits=digits) + (f" over {n_draws} draws" * (n_draws > 1))


def claims_table(claims: Iterable[Claim]) -> pd.DataFrame:
    """Return a row a claim, with the fields of `Claim` up to its verdict."""
    columns = ["id", "claim", "published", "ours", "rule", "verdict"]
    return pd.DataFrame([asdict(claim) for claim in claims], columns=columns)


def standings_table(chapters: Mapping[str, Iterable[Claim]]) -> pd.DataFrame:
    """Return a row a claim: ``chapter``, every field of `Claim`, and ``standing``."""
    return pd.DataFrame(
        {"chapter": chapter, **asdict(claim), "standing": claim.standing}
        for chapter, claims in chapters.items()
        for claim in claims
    )


def claims_summary(table: pd.DataFrame) -> str:
    """Count the rows of a `standings_table` in one sentence."""
    n = table["standing"].value_counts().reindex(STANDINGS, fill_value=0)
    return (
        f"Of {len(table)} claims, {n[REPRODUCED]} are reproduced, {n[BY_BASELINE]} "
        f"more pass a rule that a plain baseline passes too, {n[BY_CONSTRUCTION]} "
        f"hold by construction, {n[NOT_REPRODUCED]} are not reproduced, and "
        f"{n[NOT_COMPARABLE]} cannot be compared."
    )


def has_paper_rows(name: str) -> bool:
    """Say whether the paper's own test rows are at hand; Neal's are unusually easy."""
    return is_available("neal-original" if name == "neal" else name)


def table_entry_claim(
    id: str,
    claim: str,
    *,
    name: str,
    published: float,
    ours: float,
    note: str = "",
    data: Dataset | None = None,
) -> Claim:
    """Compare an error rate on one of the paper's data sets, if its rows are here.

    The baseline is judged too. Give `data` if our result had inputs added or removed.
    """
    if not has_paper_rows(name):
        return not_fetched(id, claim, published=f"{published:.1f}%", name=name)
    rule = partial(
        error_rate_claim, id, claim, published=published, n_rows=TABLE_1[name][-1]
    )
    baseline = rule(ours=baseline_error(data or paper_dataset(name)))
    passes = baseline.verdict == REPRODUCED
    return beside_baseline(
        rule(ours=ours, note=note), passes=passes, result=baseline.ours
    )
