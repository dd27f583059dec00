"""What Penny and Roberts say about ARD, soft (Figs. 11 and 12) and hard (Table 2)."""

import numpy as np
import pandas as pd

from ..shared.claims import (
    Claim,
    judge,
    majority_claim,
    spread,
    table_entry_claim,
    with_passages,
)
from ..shared.paper import title
from ..shared.published import unfetched_note
from ..shared.statistics import mean_interval
from ..shared.wording import number
from . import hard, study
from .hard import IONOSPHERE_INPUTS, TABLE_2
from .study import COPIES, RELEVANT

#: A change in test error below this many percentage points is negligible.
NEGLIGIBLE = 1.0

PASSAGES = {
    "penny-fig11": "a-real-input-can-be-lost",
    "penny-fig11-neal": "how-many-rows-does-it-need",
    "penny-fig11-neal-5": "copies-are-not-ranked",
    "penny-fig12": "does-it-lower-the-test-error",
    "penny-fig12-neal": "small-networks-gain-too",
    "penny-fig12-neal-12": "does-it-lower-the-test-error",
    "penny-fig12-few-units": "small-networks-gain-too",
    "penny-table2": "hard-ard-remove-the-inputs",
    "penny-table2-hard-is-best": "does-only-ionosphere-benefit",
    "penny-table2-only-ionosphere": "does-only-ionosphere-benefit",
    "penny-table2-inputs": "where-to-cut",
    "penny-conclusion-ard": "does-only-ionosphere-benefit",
}


def judge_claims(seed: int = 0) -> list[Claim]:
    """Judge the claims about Figs. 11 and 12, Section 3.3.3 and Table 2."""
    neal, noisy = study.paper_relevance(seed=seed), study.added_noise(seed=seed)
    reductions = study.error_reductions(study.paper_ard_errors(seed=seed))
    table, soft_gains = hard.paper_hard_ard(seed=seed), hard.soft_ard_gains(seed=seed)
    ionosphere, settings = hard.table2_problem("ionosphere", seed=seed)
    shares = hard.input_shares(ionosphere, **settings)
    return [
        *judge_relevance(neal, noisy),
        *judge_errors(reductions),
        *_entries(table, seed),
        *judge_hard_ard(hard.median_errors(table), soft_gains, shares),
    ]


def judge_relevance(neal: pd.DataFrame, noisy: pd.DataFrame) -> list[Claim]:
    """Apply the rules to the results of `paper_relevance` and `added_noise`."""
    original = neal[neal["dataset"] == "neal"]
    at_one = pd.concat([original, noisy]).query("ratio == 1")
    alphas = study.median_alphas(neal[neal["dataset"] == "neal-5"])[COPIES]
    claims = [
        _separates("penny-fig11-neal", "On Neal, from R = 1 to 5", original),
        *(
            _separates(
                f"penny-fig11-{str(name).removesuffix('-mixture')}-at-one",
                f"On {title(name)}, even at R = 1",
                rows,
            )
            for name, rows in at_one.groupby("dataset", sort=False)
        ),
        majority_claim(
            "penny-fig11-neal-5",
            "On Neal-5, ARD ranks an input and its noisy copies in order of relevance.",
            published="α rises along x1, x3, x4, x5",
            ours="mean log₁₀ α: "
            + ", ".join(f"{name} {spread(np.log10(alphas[name]))}" for name in COPIES),
            rule="Within a training set, the restarts' median α rises strictly in "
            "that order",
            holds=(np.diff(alphas) > 0).all(axis=1),
        ),
    ]
    return with_passages(claims, PASSAGES)


def judge_errors(reductions: pd.DataFrame) -> list[Claim]:
    """Apply the rules to `error_reductions` of the result of `paper_ard_errors`."""
    rows = dict(iter(reductions.groupby(["dataset", "n_hidden"])))
    many, few = rows["neal-12", 8], rows["neal", 8]
    in_sd = many["reduction"] / many["sd"]
    claims = [
        _negligible("neal", "On Neal, ARD barely changes test error.", rows["neal", 4]),
        _negligible(
            "neal-5", "On Neal-5, ARD barely changes test error.", rows["neal-5", 4]
        ),
        Claim(
            "penny-fig12-neal-12",
            "With ten irrelevant inputs, ARD lowers the test error at every R.",
            published="a consistent reduction",
            ours=_at_each_ratio(many),
            rule="With eight units, ARD's mean test error is the lower at every R.",
            verdict=judge((many["reduction"] > 0).all()),
        ),
        Claim(
            "penny-fig12-marginal",
            "That reduction is marginal: about one standard deviation over restarts.",
            published="of the order of 1",
            ours=f"median {number(in_sd.median())}; {spread(in_sd)} over training sets",
            rule="The median over R of reduction / standard deviation is 1/3 to 3.",
            verdict=judge(1 / 3 <= in_sd.median() <= 3),
        ),
        Claim(
            "penny-fig12-few-irrelevant",
            "With only two irrelevant inputs there is no consistent reduction.",
            published="not observed",
            ours=_at_each_ratio(few),
            rule="On Neal with eight units, ARD's mean test error is not the lower at "
            "every R.",
            verdict=judge(not (few["reduction"] > 0).all()),
        ),
        _negligible(
            "few-units",
            "ARD needs many hidden units: with four it does not help on Neal-12.",
            rows["neal-12", 4],
        ),
    ]
    return with_passages(claims, PASSAGES)


def judge_hard_ard(
    errors: pd.DataFrame, soft_gains: pd.Series, shares: pd.Series
) -> list[Claim]:
    """Apply the rules to `median_errors`, `soft_ard_gains` and Ionosphere's shares."""
    gains = hard.ard_gains(errors)
    claims = [
        _same_inputs(shares),
        _hard_is_best(errors.loc["ionosphere"]),
        _only_ionosphere(
            "penny-table2-only-ionosphere",
            "Of Table 2's data sets",
            gains,
            note=unfetched_note(TABLE_2.index),
        ),
        _only_ionosphere(
            "penny-conclusion-ard",
            "Of the real data sets (we leave out Vowel)",
            pd.concat([soft_gains, gains[["ionosphere"]]]),
            note=unfetched_note(["tremor"]),
        ),
    ]
    return with_passages(claims, PASSAGES)


def _separates(id: str, where: str, table: pd.DataFrame) -> Claim:
    factor = study.separation(table, relevant=RELEVANT)
    return majority_claim(
        id,
        f"{where}, ARD gives the irrelevant inputs the largest α.",
        published="observed",
        ours="log₁₀ of the smallest irrelevant over the largest relevant α: "
        + spread(np.log10(factor)),
        rule="Each irrelevant input has a larger median α than each relevant one",
        holds=factor > 1,
    )


def _negligible(name: str, claim: str, rows: pd.DataFrame) -> Claim:
    return Claim(
        f"penny-fig12-{name}",
        claim,
        published="a negligible effect",
        ours=_mean_reduction(rows),
        rule="With four units, ARD changes the mean test error by under "
        f"{NEGLIGIBLE:g} point, on average over R = 1 to 5.",
        verdict=judge(abs(rows["reduction"].mean()) < NEGLIGIBLE),
    )


def _mean_reduction(rows: pd.DataFrame) -> str:
    mean, low, high = map(number, mean_interval(rows["reduction"]))
    return (
        f"ARD saves {mean} points (95% interval {low} to {high}, "
        f"{len(rows)} training sets)"
    )


def _at_each_ratio(rows: pd.DataFrame) -> str:
    each = ", ".join(map(number, rows["reduction"]))
    return f"{_mean_reduction(rows)}; at each R {each}"


def _entries(table: pd.DataFrame, seed: int) -> list[Claim]:
    errors = hard.median_errors(table)
    seen = {
        (name, method): hard.keep_inputs(
            hard.table2_problem(name, seed=seed)[0], inputs=inputs
        )
        for name, method, inputs in table[["dataset", "method", "inputs"]].to_numpy()
    }
    claims = (
        table_entry_claim(
            f"penny-table2-{name}-{method}",
            f"Median committee error on {title(name)}, with {_in_words(method)}.",
            name=name,
            published=TABLE_2.loc[name, method],
            ours=errors[method].get(name),
            data=seen.get((name, method)),
        )
        for name in TABLE_2.index
        for method in TABLE_2.columns
    )
    return with_passages(claims, PASSAGES)


def _in_words(method: str) -> str:
    return f"{method.replace('none', 'no')} ARD"


def _same_inputs(shares: pd.Series) -> Claim:
    count = len(IONOSPHERE_INPUTS)
    ours = shares.nlargest(count).index
    shared = ours.isin(IONOSPHERE_INPUTS).sum()
    return Claim(
        "penny-table2-inputs",
        "On Ionosphere, ARD singles out eleven particular inputs.",
        published=", ".join(IONOSPHERE_INPUTS),
        ours=f"{', '.join(ours)}; {shared} in common",
        rule="More than half of our eleven most relevant inputs are among the paper's.",
        verdict=judge(shared > count / 2),
    )


def _hard_is_best(errors: pd.Series) -> Claim:
    def listed(row: pd.Series) -> str:
        return ", ".join(f"{_in_words(m)} {row[m]:.1f}%" for m in TABLE_2.columns)

    return Claim(
        "penny-table2-hard-is-best",
        "On Ionosphere, hard ARD has the lowest test error.",
        published=listed(TABLE_2.loc["ionosphere"]),
        ours=listed(errors),
        rule="With the paper's inputs, the median committee error is below those with "
        "no ARD and with soft ARD.",
        verdict=judge(errors["hard"] < errors[["none", "soft"]].min()),
    )


def _only_ionosphere(id: str, among: str, gain: pd.Series, *, note: str) -> Claim:
    return Claim(
        id,
        f"{among}, only Ionosphere benefits from ARD.",
        published="only Ionosphere",
        ours="points gained: "
        + ", ".join(f"{title(k)} {number(v)}" for k, v in gain.items()),
        rule=f"ARD (soft, or hard where Table 2 has it) lowers the median committee "
        f"error by {NEGLIGIBLE:g} point or more on Ionosphere, and on no other set.",
        verdict=judge(list(gain.index[gain >= NEGLIGIBLE]) == ["ionosphere"]),
        note=note,
    )
