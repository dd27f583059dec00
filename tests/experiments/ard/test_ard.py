"""Soft and hard ARD: Figs. 11 and 12, and Table 2."""

import numpy as np
import pandas as pd
import pytest

from evidence_tutorial import load_dataset
from evidence_tutorial.experiments.ard.claims import (
    judge_errors,
    judge_hard_ard,
    judge_relevance,
)
from evidence_tutorial.experiments.ard.hard import (
    IONOSPHERE_INPUTS,
    TABLE_2,
    ard_gains,
    cutoff_study,
    hard_ard_study,
    keep_inputs,
)
from evidence_tutorial.experiments.ard.study import (
    ard_error_study,
    error_reductions,
    relevance_study,
    separation,
)

SMALL = {"sizes": [3], "n_networks": 2}


@pytest.fixture(scope="module")
def noisy():
    """XOR needs both of its inputs, so no minimum can do without one of them."""
    return load_dataset("xor", n_train=250, noise_inputs=1)


def alphas(dataset, **alpha):
    rows = {"dataset": dataset, "ratio": 1, "training_set": 0, "input": list(alpha)}
    return pd.DataFrame(rows | {"alpha": list(alpha.values())})


def failures(claims):
    return {claim.id for claim in claims if claim.verdict != "reproduced"}


def test_ard_gives_a_students_noise_column_the_largest_alpha(noisy):
    table = relevance_study(noisy, n_hidden=3, ratios=[12], n_sets=1, n_networks=3)
    assert list(table["input"]) == ["x1", "x2", "noise1"] * 3
    assert separation(table, relevant=["x1", "x2"]).item() > 3
    assert table["gamma"].between(0, 3).all()


def test_separation_compares_the_closest_pair():
    table = alphas("d", a=1.0, b=4.0, c=8.0, d=100.0)
    assert separation(table, relevant=["a", "b"]).item() == 2
    assert separation(table, relevant=["a", "c"]).item() == 0.5


def test_the_two_priors_share_their_training_sets_and_are_paired(noisy):
    table = ard_error_study(noisy, n_hidden=2, ratios=[5], n_sets=2, n_networks=2)
    assert table.groupby("training_set")["seed"].nunique().eq(1).all()
    assert table.groupby("prior")["alpha"].first().map(len).to_dict() == {
        "ard": 4,
        "layer": 2,
    }
    second = table[table["training_set"] == 1].groupby("prior")["test_error"].mean()
    reduction = error_reductions(table)["reduction"][1]
    assert reduction == pytest.approx(second["layer"] - second["ard"])


def test_kept_inputs_stay_with_their_names(noisy):
    kept = keep_inputs(noisy, inputs=["noise1", "x1"])
    assert kept.feature_names == ("x1", "noise1")
    assert np.array_equal(kept.X_test, noisy.X_test[:, [0, 2]])


@pytest.mark.parametrize("inputs", [[], ["x1", "x9"], "x1"])
def test_unknown_inputs_are_refused(noisy, inputs):
    with pytest.raises(ValueError, match=r"Choose one or more inputs from .*noise1"):
        keep_inputs(noisy, inputs=inputs)


def test_the_evidence_cuts_off_the_noise_and_nothing_else(noisy):
    table = cutoff_study(noisy, **SMALL)
    assert list(table["n_inputs"]) == [1, 2, 3]
    assert table.loc[table["chosen"], "inputs"].item() == ("x1", "x2")


def test_hard_ard_retrains_on_the_inputs_given(noisy):
    table = hard_ard_study(noisy, inputs=["noise1"], **SMALL).set_index("method")
    assert list(table.index) == ["none", "soft", "hard", "hard-by-evidence"]
    assert table.loc["hard", "MedianErr"] > 40
    assert table.drop("hard")["MedianErr"].max() < 13


def test_the_rules_about_alpha_pass_and_fail():
    found = alphas("yin-yang", x1=1, x2=2, noise1=3)
    missed = alphas("ripley-mixture", x1=4, x2=2, noise1=3)
    neal = alphas("neal", x1=1, x2=1, x3=9, x4=9)
    ordered = pd.concat([neal, alphas("neal-5", x1=1, x2=1, x3=2, x4=3, x5=4)])
    tied = pd.concat([neal, alphas("neal-5", x1=1, x2=1, x3=2, x4=4, x5=4)])
    assert failures(judge_relevance(ordered, found)) == set()
    assert failures(judge_relevance(tied, missed)) == {
        "penny-fig11-neal-5",
        "penny-fig11-ripley-at-one",
    }


def test_the_rules_about_test_error_pass_and_fail():
    def reductions(many, others):
        studies = [("neal", 4), ("neal-5", 4), ("neal", 8), ("neal-12", 4)]
        values = dict.fromkeys(studies, others) | {("neal-12", 8): many}
        return pd.DataFrame(
            {"dataset": name, "n_hidden": size, "reduction": value, "sd": 1}
            for (name, size), each in values.items()
            for value in each
        )

    assert failures(judge_errors(reductions([1, 1.5], [-0.2, 0.4]))) == set()
    assert len(failures(judge_errors(reductions([-1, 20], [2, 3])))) == 6


def test_the_gain_is_that_of_the_better_of_soft_and_hard():
    errors = pd.DataFrame(
        {"hard-by-evidence": 0, "hard": [7, 9], "soft": 8, "none": 10}
    )
    assert list(ard_gains(errors)) == [3, 2]


def test_the_papers_own_table_passes_the_rules_about_hard_ard_and_others_fail():
    shares = pd.Series(0.0, index=[f"x{i}" for i in range(1, 35)])
    shares[list(IONOSPHERE_INPUTS)] = 1
    no_gain = pd.Series({"diabetes": 0.0})
    assert failures(judge_hard_ard(TABLE_2, no_gain, shares)) == set()
    level = TABLE_2.assign(hard=TABLE_2["none"])
    assert len(failures(judge_hard_ard(level, no_gain, -shares))) == 4
