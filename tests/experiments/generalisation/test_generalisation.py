"""The correlations of Fig. 8."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from evidence_tutorial import load_dataset
from evidence_tutorial.datasets import loading
from evidence_tutorial.experiments.generalisation import claims, study
from evidence_tutorial.experiments.generalisation.diagnosis import shuffle_split
from evidence_tutorial.experiments.generalisation.study import (
    MEASURES,
    correlations_across_sizes,
    correlations_within_sizes,
)

NEAL = load_dataset("neal", n_train=80, n_test=60)


def test_correlations_leave_out_logistic_regression_and_single_minima():
    table = pd.DataFrame(
        {"dataset": "a", "seed": 0, "n_hidden": [0, 0, 2, 2, 3, 3]}
        | {"log_evidence": [-100.5, -99.5, -3.5, -2.5, -1.5, -0.5]}
        | {"minimum": [0, 0, 0, 1, 0, 0]}
    )
    error = table["log_evidence"].abs().where(table["n_hidden"] > 0, 0.0)
    table = table.assign(
        test_error=error, test_log_likelihood=-error, moderated_log_likelihood=-error
    )
    within = correlations_within_sizes(table)
    np.testing.assert_allclose(within["test_error"], [np.nan, -1, np.nan])
    np.testing.assert_allclose(
        correlations_across_sizes(table).iloc[:, 2:], [[-1, 1, 1]]
    )


def test_shuffling_keeps_every_row_with_its_label():
    def rows(X, y):
        return {(*x, label) for x, label in zip(X, y, strict=True)}

    new = shuffle_split(NEAL)
    before, after = rows(NEAL.X_train, NEAL.y_train), rows(new.X_train, new.y_train)
    assert len(after) == 80 and after != before
    everything = before | rows(NEAL.X_test, NEAL.y_test)
    assert after | rows(new.X_test, new.y_test) == everything


@pytest.mark.parametrize("fetched", [False, True])
def test_neals_claims_use_his_own_rows_when_they_are_at_hand(monkeypatch, fetched):
    seen = []

    def sweep(data, *, sizes, seed):
        seen.append((data.X_train[0, 0], seed))
        table = pd.DataFrame({"log_evidence": [0, 1], "minimum": [0, 1]})
        measures = dict.fromkeys(MEASURES, (2, 1))
        return table.assign(dataset=data.name, seed=seed, n_hidden=4, **measures)

    if fetched:
        his = replace(NEAL, name="neal-original")
        monkeypatch.setattr(loading, "read_optional", lambda name: his)
    monkeypatch.setattr(loading, "is_intact", lambda name: fetched)
    monkeypatch.setattr(study, "size_sweep", sweep)
    ours = claims._within_a_size("neal", 4, seed=0).ours
    first_rows, seeds = map(set, zip(*seen, strict=True))
    assert len(seeds) == 5 and len(first_rows) == (1 if fetched else 5)
    assert ours.endswith("the paper's rows" if fetched else "generated training sets")
