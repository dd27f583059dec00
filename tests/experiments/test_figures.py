"""Figs. 7 and 8 and the scorecard draw what their tables say."""

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest

from evidence_tutorial.experiments.generalisation.figures import generalisation_figure
from evidence_tutorial.experiments.shared.figures import plot_evidence, plot_verdicts

TABLE = pd.DataFrame(
    {
        "dataset": "mine",
        "seed": 0,
        "n_hidden": [0, 0, 2, 2, 3, 3],
        "minimum": [0, 0, 0, 1, 0, 1],
        "log_evidence": [-90.0, -90, -12, -10, -9, -7],
        "test_error": [40.0, 40, 5, 3, 2, 4],
        "test_log_likelihood": -1.0,
        "moderated_log_likelihood": -1.0,
    }
)


@pytest.fixture(autouse=True)
def close_figures():
    yield
    plt.close("all")


def test_a_distant_logistic_model_is_written_and_not_drawn():
    ax = plot_evidence(TABLE)
    assert ax.lines[0].get_xydata().tolist() == [[1, -90], [2, -11], [3, -8]]
    assert ax.get_ylim()[0] > -20
    assert [text.get_text() for text in ax.texts] == ["L: −90"]


@pytest.mark.parametrize(
    ("two_units", "note", "lowest"),
    [(-40, "L: −90,  2: −40", -11), (-12, "L: −90", -12)],
)
def test_zooming_leaves_out_the_next_size_only_if_it_is_distant(
    two_units, note, lowest
):
    evidence = [-90, two_units, -11, -10, -8]
    table = pd.DataFrame({"n_hidden": [0, 2, 3, 4, 5], "log_evidence": evidence})
    ax = plot_evidence(table, zoom=True)
    assert [text.get_text() for text in ax.texts] == [note]
    assert lowest - 2 < ax.get_ylim()[0] < lowest


def test_figure_8_shows_each_size_with_its_signed_r():
    scatter, correlations = generalisation_figure(TABLE).axes
    assert scatter.collections[0].get_offsets().tolist() == [[-12, 5], [-10, 3]]
    points = [c.get_offsets()[0] for c in correlations.collections]
    np.testing.assert_allclose(points, [[1, 0], [2, -1], [3, 1]])


def test_verdicts_are_counted_by_chapter():
    verdicts = ["reproduced", "reproduced", "not comparable", "not reproduced"]
    ax = plot_verdicts(pd.DataFrame({"chapter": list("bbba"), "verdict": verdicts}))
    assert [list(bars.datavalues) for bars in ax.containers] == [[2, 0], [0, 1], [1, 0]]
