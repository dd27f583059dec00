"""What Penny and Roberts say about the evidence against test error (Fig. 8)."""

import pandas as pd

from evidence_tutorial.datasets.generators import GENERATORS

from ..shared.claims import (
    Claim,
    everywhere_claim,
    majority_claim,
    spread,
    with_passages,
)
from ..shared.paper import title
from ..shared.statistics import STRONG
from ..shared.sweeps import SWEEP, all_training_sets
from ..shared.wording import number
from .study import correlations_across_sizes, repeated_correlations

#: The correlations that the paper quotes, by data set and number of hidden units.
PUBLISHED_R = {
    ("xor", 2): -0.95,
    ("neal", 3): -0.94,
    ("neal", 4): -0.90,
    ("neal", 5): -0.88,
}

#: Where the paper sees a trend over all sizes.
WITH_TREND = ["yin-yang", "vowel"]

PASSAGES = {
    "penny-fig08": "trends-made-by-networks-that-are-too-small",
    "penny-fig08-trend": "vowels-test-rows-come-from-other-speakers",
    "penny-fig08-xor": "neals-restarts-are-too-alike",
    "penny-fig08-neal": "neals-restarts-are-too-alike",
    "penny-fig08-logistic": "ten-answers-from-logistic-regression",
}


def judge_claims(seed: int = 0) -> list[Claim]:
    """Judge the claims about Fig. 8."""
    table = all_training_sets(seed=seed)
    claims = [
        *_across_sizes(correlations_across_sizes(table).set_index(SWEEP)),
        *(_within_a_size(name, size, seed) for name, size in PUBLISHED_R),
        _logistic(table),
    ]
    return with_passages(claims, PASSAGES)


def _across_sizes(r: pd.DataFrame) -> list[Claim]:
    trend, others = r.loc[WITH_TREND, "test_error"], r.drop(WITH_TREND, level=0)
    over = "Over all networks with hidden units"
    return [
        everywhere_claim(
            "penny-fig08-trend",
            "On Yin-Yang and Vowel, higher evidence goes with lower test error.",
            published="a general trend",
            rule=f"{over}, r is {number(-STRONG)} or below",
            ours=trend,
            holds=trend <= -STRONG,
        ),
        everywhere_claim(
            "penny-fig08-no-trend",
            "Except on Yin-Yang and Vowel, higher evidence does not generally go with "
            "lower test error.",
            published="no general trend",
            rule=f"{over}, r is above {number(-STRONG)} or undefined",
            ours=others["test_error"],
            holds=~(others["test_error"] <= -STRONG),
        ),
        *(
            everywhere_claim(
                f"penny-fig08-{outputs}-likelihood",
                f"Except on Yin-Yang and Vowel, the test log likelihood of {outputs} "
                "outputs does not follow the evidence closely.",
                published="no strong correlation",
                rule=f"{over}, r is below {STRONG} or undefined",
                ours=others[measure],
                holds=~(others[measure] >= STRONG),
            )
            for outputs, measure in [
                ("plain", "test_log_likelihood"),
                ("moderated", "moderated_log_likelihood"),
            ]
        ),
    ]


def _within_a_size(name: str, size: int, seed: int) -> Claim:
    r = repeated_correlations(name, size, seed=seed)
    generated = r["dataset"][0] in GENERATORS
    each = ", ".join(number(value, 2) for value in r["test_error"])
    found = "r is always undefined" if r["test_error"].isna().all() else f"r = {each}"
    return majority_claim(
        f"penny-fig08-{name}-{size}",
        f"On {title(name)} with {size} units, the evidence ranks the restarts well.",
        published=f"r = {number(PUBLISHED_R[name, size], 2)}",
        ours=f"{found}; from {spread(r['n_minima'])} distinct minima",
        rule=f"r with test error is defined, and {number(-STRONG)} or below",
        holds=r["test_error"] <= -STRONG,
        over="generated training sets" if generated else "runs on the paper's rows",
    )


def _logistic(table: pd.DataFrame) -> Claim:
    logistic = table[table["n_hidden"] == 0]
    n_minima = logistic.groupby(SWEEP, sort=False)["minimum"].nunique()
    return everywhere_claim(
        "penny-fig08-logistic",
        "Logistic regression always converges to the same solution.",
        published="one solution",
        rule="Ten restarts find one distinct minimum",
        ours=n_minima,
        holds=n_minima == 1,
        digits=0,
    )
