"""The committees of Fig. 13 and Table 3."""

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import log_loss

from evidence_tutorial import Dataset, EvidenceMLPClassifier, load_dataset
from evidence_tutorial.experiments.committees import plot_vote, study
from evidence_tutorial.experiments.committees.claims import judge_curves
from evidence_tutorial.experiments.shared.claims import table_entry_claim
from evidence_tutorial.experiments.shared.committees import (
    committee_study,
    summarise_committees,
)
from evidence_tutorial.experiments.shared.sweeps import size_ensembles

SMALL = {"sizes": [0, 3], "prior": "layer", "n_networks": 3}


@pytest.fixture(scope="module")
def data():
    return load_dataset("neal", n_train=100, n_test=200)


@pytest.fixture(scope="module")
def ranked_networks(data):
    networks = [net for e in size_ensembles(data, **SMALL) for net in e.networks]
    return sorted(networks, key=lambda net: -net.log_evidence_)


@pytest.mark.parametrize("moderated", [False, True])
def test_each_committee_is_the_average_of_its_members(data, ranked_networks, moderated):
    proba = np.array(
        [net.predict_proba(data.X_test, moderated=moderated) for net in ranked_networks]
    )
    evidence = np.array([net.log_evidence_ for net in ranked_networks])
    weights = np.exp(evidence - evidence.max())
    votes = [proba[:m].mean(axis=0) for m in range(1, 7)]
    votes += [proba[0], proba[[net.n_hidden == 3 for net in ranked_networks]].mean(0)]
    votes += [np.average(proba, axis=0, weights=weights)]

    table = committee_study(data, moderated=moderated, **SMALL)
    errors = [100 * np.mean(vote.argmax(axis=1) != data.y_test) for vote in votes]
    assert list(table["rule"][-4:]) == ["ranked", "best", "best-size", "weighted"]
    assert list(table["test_error"]) == pytest.approx(errors)
    losses = [log_loss(data.y_test, vote) for vote in votes]
    assert list(table["test_log_loss"]) == pytest.approx(losses, rel=1e-4)
    effective = weights.sum() ** 2 / np.sum(weights**2)
    assert list(table["n_members"]) == pytest.approx([*range(1, 7), 1, 3, effective])


def curve(name, errors):
    rules = ["ranked"] * len(errors) + ["best", "best-size", "weighted"]
    return pd.DataFrame(
        {"dataset": name, "seed": 0, "rule": rules}
        | {"n_members": [*range(1, len(errors) + 1), 1, 10, 1.5]}
        | {"test_error": [*errors, errors[0], 30, 40]}
    )


def test_the_summary_has_the_papers_columns():
    (row,) = summarise_committees(curve("d", [9, 4, 5, 6, 20])).to_dict("records")
    expected = {"MaxEv": 9, "MaxEvH": 30, "MedianErr": 6, "MinErr": 4, "Weighted": 40}
    assert row == {"dataset": "d", "seed": 0} | expected


def test_the_rules_about_committee_size_pass_and_fail():
    dip, flat, fall = [7] * 9 + [3] + [7] * 10, [50] * 20, [70] + [48] * 19

    def verdicts(**curves):
        table = pd.concat(curve(name, errors) for name, errors in curves.items())
        return {claim.verdict for claim in judge_curves(table)}

    assert verdicts(ionosphere=dip, vowel=fall, ripley=flat) == {"reproduced"}
    assert verdicts(ionosphere=flat, vowel=flat, ripley=fall) == {"not reproduced"}


@pytest.mark.parametrize("name", ["neal", "tremor"])
def test_no_verdict_is_given_without_the_papers_rows(name, monkeypatch, tmp_path):
    monkeypatch.setenv("EVIDENCE_TUTORIAL_DATA", str(tmp_path))
    claim = table_entry_claim("id", "claim", name=name, published=15, ours=15)
    assert claim.verdict == "not comparable"


def test_the_nearest_neighbour_is_rerun_and_the_rest_quoted(monkeypatch):
    monkeypatch.setattr(study, "N_RUNS", {"ionosphere": 1})
    table = study.other_methods().set_index("dataset")
    assert table.loc["ionosphere", "test_error"] == pytest.approx(100 * 11 / 150)
    assert table.drop("ionosphere")["test_error"].isna().all()
    assert table.loc["tremor", "published"] == 15.5


def test_a_method_tuned_by_log_loss_is_still_scored_by_its_errors(monkeypatch):
    monkeypatch.setattr(study, "N_RUNS", {"ripley": 1})
    table = study.other_methods().set_index("dataset")
    assert 8 < table.loc["ripley", "test_error"] < 12


def test_a_vote_is_drawn_on_the_two_inputs_that_part_the_classes():
    noise, a, b = np.random.default_rng(0).normal(size=(3, 300))
    X = np.column_stack([np.ones(300), a, noise, b])
    y = np.where(a < 0, 0, np.where(b < 0, 1, 2))
    data = Dataset("three", X, y, X, y, feature_names=("flat", "a", "noise", "b"))
    ax = plot_vote([EvidenceMLPClassifier(0).fit(X, y)], data=data)
    plt.close(ax.figure)
    assert (ax.get_xlabel(), ax.get_ylabel()) == ("a", "b")
    # The true boundaries are the line a = 0, and the half of b = 0 to its right.
    drawn = np.vstack([lines.get_paths()[0].vertices for lines in ax.collections])
    assert np.abs(drawn).min(axis=1).max() < 0.6
    assert drawn[:, 0].max() > 2 and drawn[:, 1].min() < -2 < 2 < drawn[:, 1].max()
