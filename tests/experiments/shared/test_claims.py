"""The scorecard counts cheap successes apart, and leaves the verdicts as they were."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy.spatial.distance import cdist

from evidence_tutorial import load_dataset
from evidence_tutorial.experiments.ard.hard import keep_inputs
from evidence_tutorial.experiments.shared.claims import (
    Claim,
    baseline_error,
    beside_baseline,
    by_construction,
    claims_summary,
    claims_table,
    everywhere_claim,
    standings_table,
    table_entry_claim,
)

RIPLEY = load_dataset("ripley")
ONE_INPUT = keep_inputs(RIPLEY, inputs=RIPLEY.feature_names[:1])


def test_the_baseline_is_a_vote_of_fifteen_neighbours_on_standardised_inputs():
    data = load_dataset("diabetes")
    distances = cdist(data.X_test, data.X_train, "seuclidean", V=data.X_train.var(0))
    votes = data.y_train[distances.argsort(axis=1)[:, :15]].sum(axis=1)
    expected = 100 * np.mean((votes > 7) != data.y_test)
    assert baseline_error(data) == pytest.approx(expected)


@pytest.mark.parametrize(
    ("published", "ours", "data", "standing", "passes"),
    [
        (9.3, 9.3, None, "reproduced, but by a baseline too", True),
        (9.3, 20, None, "not reproduced", True),
        (5.0, 5.0, None, "reproduced", False),
        # Without its more useful input, the baseline is nowhere near.
        (9.3, 9.3, ONE_INPUT, "reproduced", False),
    ],
)
def test_an_error_rate_is_judged_beside_the_baseline(
    published, ours, data, standing, passes
):
    claim = table_entry_claim(
        "a", "b", name="ripley", published=published, ours=ours, data=data
    )
    assert (claim.standing, claim.baseline_passes) == (standing, passes)


def test_only_successes_are_discounted_and_each_claim_counts_once():
    held, failed = (Claim(*"abcde", v) for v in ("reproduced", "not reproduced"))
    claims = [
        held,
        *(2 * [beside_baseline(held, passes=True, result="1%")]),
        *(3 * [by_construction(held, why="built")]),
        *(4 * [by_construction(failed, why="built")]),
        *(5 * [replace(held, verdict="not comparable")]),
    ]
    assert claims_summary(standings_table({"a": claims[:4], "b": claims[4:]})) == (
        "Of 15 claims, 1 are reproduced, 2 more pass a rule that a plain baseline "
        "passes too, 3 hold by construction, 4 are not reproduced, and 5 cannot be "
        "compared."
    )
    table = claims_table(claims)
    assert list(table) == ["id", "claim", "published", "ours", "rule", "verdict"]
    assert (table["verdict"] == "reproduced").sum() == 6


def test_a_claim_names_data_sets_and_writes_numbers_as_prose_does():
    ours = pd.Series([-0.001, -0.5, -1.5, 2], ["xor", "yin-yang", "yin-yang", "ripley"])
    claim = everywhere_claim("a", "b", published="", rule="", ours=ours, holds=ours > 0)
    assert claim.ours == (
        "XOR 0.00, Yin-Yang −1.00 ± 0.71 over 2 draws, Ripley 2.00; "
        "fails on XOR and Yin-Yang"
    )
