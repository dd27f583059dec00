import warnings

import numpy as np
import pytest

from evidence_tutorial import SampledMLPClassifier, load_dataset
from evidence_tutorial.estimators.sampled import UnreliableEvidenceWarning
from evidence_tutorial.experiments.shared.sampling import (
    Case,
    sample_cases,
    unresolved_note,
)

DATA = load_dataset("ripley", n_train=30, n_test=20)
CASES = [Case(DATA, 0), Case(DATA, 2), Case(DATA, 2)]
# One temperature cannot lead from so wide a prior to the posterior, at any effort.
PRIORS = [{"alpha": 1.0}, {"alpha": 0.1}, {"alpha": 1e-3, "max_iter": 1}]
FEEBLE = {"n_particles": 3, "n_runs": 8, "n_leapfrog": 2}


@pytest.fixture(scope="module")
def table(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("EVIDENCE_TUTORIAL_CACHE", str(tmp_path_factory.mktemp("cache")))
        patch.setenv("EVIDENCE_TUTORIAL_STORE", "ignore")
        return sample_cases(CASES, priors=PRIORS, max_raises=4, **FEEBLE)


@pytest.mark.parametrize("index", [0, 1])
def test_the_effort_rises_until_the_warning_stops_and_no_further(table, index):
    row, settings = table.iloc[index], CASES[index].settings(**PRIORS[index], n_runs=8)
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always", UnreliableEvidenceWarning)
        attempts = [
            SampledMLPClassifier(
                **settings, n_particles=3 * 2**k, n_leapfrog=2 * 2**k
            ).fit(DATA.X_train, DATA.y_train)
            for k in range(row["raises"] + 1)
        ]
    assert len(caught) == row["raises"] and attempts[-1].converged_
    assert row["sampled"] == pytest.approx(attempts[-1].log_evidence_)
    assert row["sampled_se"] == pytest.approx(attempts[-1].log_evidence_se_)
    assert row["n_gradients"] == sum(one.n_gradients_ for one in attempts)


def test_an_unresolved_case_is_counted_and_stays_out_of_a_mean(table):
    assert table["trusted"].tolist() == [True, True, False]
    assert table["raises"][1] > 0 and table["raises"][2] == 4
    assert np.isfinite(table["exact"]).all()
    assert table["sampled"].mean() == pytest.approx(table["exact"][:2].mean())
    assert "1 of the 3 cases" in unresolved_note(table)
    assert "passed in all 2" in unresolved_note(table[:2])
    assert unresolved_note(table[:1]).endswith("passed.")
    assert unresolved_note(table[2:]).endswith("unresolved.")


def test_each_case_needs_a_prior():
    with pytest.raises(ValueError, match="a prior for each"):
        sample_cases(CASES, priors=PRIORS[:1])
