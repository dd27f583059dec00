"""The shared training task, and the size sweep."""

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import log_loss

from evidence_tutorial import Dataset, Recipe, load_dataset
from evidence_tutorial.experiments.shared import ensembles as training
from evidence_tutorial.experiments.shared.changes import under_changes
from evidence_tutorial.experiments.shared.sweeps import (
    best_network,
    size_ensembles,
    size_sweep,
)

NEAL = load_dataset("neal", n_train=80, n_test=60)
SETTINGS = {"sizes": [0, 2], "n_networks": 3}


pytestmark = pytest.mark.usefixtures("empty_cache")


def test_each_row_describes_its_network():
    for ensemble in size_ensembles(NEAL, **SETTINGS):
        for row, net in zip(
            ensemble.table.itertuples(), ensemble.networks, strict=True
        ):
            plain = net.predict_proba(NEAL.X_test, moderated=False)
            moderated = net.predict_proba(NEAL.X_test)
            wrong = plain.argmax(axis=1) != NEAL.y_test
            assert row.log_evidence == net.log_evidence_
            assert row.n_weights == {0: 15, 2: 19}[row.n_hidden]
            assert row.test_error == pytest.approx(100 * wrong.mean())
            np.testing.assert_allclose(
                [-row.test_log_likelihood, -row.moderated_log_likelihood],
                [log_loss(NEAL.y_test, plain), log_loss(NEAL.y_test, moderated)],
            )
            np.testing.assert_allclose(ensemble.test_proba[row.network], plain)


def test_equal_requests_share_their_work(monkeypatch):
    table = size_sweep(NEAL, **SETTINGS)
    monkeypatch.setattr(training, "EvidenceMLPClassifier", None)  # training would fail
    same_rows = load_dataset("neal", n_train=80, n_test=60)
    net = best_network(
        same_rows, n_hidden=np.int64(2), n_networks=3, recipe=Recipe.paper()
    )
    assert net.log_evidence_ == table.query("n_hidden == 2")["log_evidence"].max()


def test_a_students_table_may_have_a_class_that_training_lacks():
    X = pd.DataFrame({"height": [0.0, 0.1, 0.2, 1.0, 1.1, 1.2]})
    data = Dataset("mine", X, list("aaaccc"), X, list("aabccc"))
    table = size_sweep(data, sizes=[0], n_networks=1)
    assert table.loc[0, "test_error"] == pytest.approx(100 / 6)
    assert np.isfinite(table.loc[0, "test_log_likelihood"])


def test_no_sizes_is_an_error():
    with pytest.raises(ValueError, match="sizes is empty"):
        size_sweep(NEAL, sizes=[])


def test_each_change_overrides_the_settings_and_names_its_rows():
    changes = {"none": {}, "fewer": {"sizes": [0], "n_networks": 1}}
    table = under_changes(size_sweep, changes, data=NEAL, **SETTINGS)
    assert list(table["change"]) == ["none"] * 6 + ["fewer"]
    assert list(table.index) == list(range(7))
