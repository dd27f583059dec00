"""Our results stand beside published ones only if the test rows are the same."""

import pandas as pd
import pytest

from evidence_tutorial.experiments.shared.published import (
    beside_published,
    unfetched_note,
)


@pytest.fixture(autouse=True)
def nothing_fetched(monkeypatch, tmp_path):
    monkeypatch.setenv("EVIDENCE_TUTORIAL_DATA", str(tmp_path))


def test_a_result_on_generated_rows_is_not_set_beside_the_papers():
    paper = pd.DataFrame({"error": {"neal": 14.5, "tremor": 15.7, "ripley": 10.2}})
    ours = pd.DataFrame({"error": {"ripley": 10.5, "neal": 20.7}})
    assert list(beside_published(ours, paper)["error"].items()) == [
        ("Neal, paper", 14.5),
        ("Tremor, paper", 15.7),
        ("Ripley, paper", 10.2),
        ("Ripley, ours", 10.5),
    ]


def test_the_note_says_what_stands_in_and_what_is_left_out():
    names = ["neal", "ripley", "tremor"]
    assert "stand in. We give no result on Tremor," in unfetched_note(names)
    assert unfetched_note(names, generated=False).startswith(
        "We give no result on Neal and Tremor,"
    )
    assert unfetched_note(["ripley"]) == ""
