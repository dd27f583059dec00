"""The marker's values match the students' data, and independent calculations."""

import functools
import io
import re
import runpy
from pathlib import Path
from types import SimpleNamespace

import nbformat
import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import stats
from scipy.special import log_expit, logsumexp

from evidence_tutorial import EvidenceMLPClassifier, load_dataset

ROOT = Path(__file__).parents[2]
marker = SimpleNamespace(**runpy.run_path(str(ROOT / "scripts/coursework_answers.py")))
STUDENT = 123456789012  # more than 32 bits


@functools.cache
def with_tolerances(brief):
    return marker.BRIEFS[brief](STUDENT)


def expected(brief):
    return {name: value for name, (value, _) in with_tolerances(brief).items()}


def cells(brief, kind="code"):
    notebook = nbformat.read(ROOT / f"book/coursework/{brief}.ipynb", as_version=4)
    return [cell.source for cell in notebook.cells if cell.cell_type == kind]


def started(brief, typed):
    """The names that a brief's first cell makes, with the student's number in it."""
    names = {}
    assert cells(brief)[1].count('"20261234"') == 1
    exec(cells(brief)[1].replace('"20261234"', typed), names)
    return names


@pytest.mark.parametrize("typed", [f'"0{STUDENT}"', f'" {STUDENT} "', f"{STUDENT}"])
@pytest.mark.parametrize("brief", marker.BRIEFS)
def test_the_starter_has_the_markers_data_however_the_number_is_typed(brief, typed):
    data, make_data = started(brief, typed)["data"], getattr(marker, f"{brief}_data")
    for field in "X_train", "y_train", "X_test", "y_test":
        assert_array_equal(getattr(data, field), getattr(make_data(STUDENT), field))
    assert not np.array_equal(make_data(1).X_train, make_data(2).X_train)


@pytest.mark.parametrize("brief", marker.BRIEFS)
def test_the_closing_table_shows_the_markers_quantities_in_order(brief):
    asked = re.findall(r'answers\["(\w+)"\]', "".join(cells(brief)))
    assert asked == list(expected(brief))

    shown = {}
    names = started(brief, '"01234567"') | {"answers": expected(brief)}
    names["show_table"] = lambda table, **how: shown.update(how, table=table)
    exec(cells(brief)[-1], names)
    assert "01234567" in shown["caption"]
    assert list(shown["table"]["Answer"]) == list(expected(brief).values())
    assert all(re.match("[A-D]: ", label) for label in shown["table"].index)


@pytest.mark.parametrize("brief", marker.BRIEFS)
def test_a_brief_says_how_to_run_it_before_any_code(brief):
    opening = cells(brief, "markdown")[0]
    assert "Run All Cells" in opening and 'pip install ".[notebook]"' in opening


def test_the_grid_agrees_with_laplace_and_with_importance_sampling():
    answers, data = expected("occam"), marker.occam_data(STUDENT)
    assert answers["grid_gaussian"] == pytest.approx(answers["log_evidence"], abs=0.1)

    proposal = stats.multivariate_t([1, 2.5, 0], df=4, seed=0)
    w = proposal.rvs(200_000)
    logits = w[:, :2] @ stats.zscore(data.X_train).T + w[:, 2:]
    log_joint = (
        log_expit(np.where(data.y_train, logits, -logits)).sum(axis=1)
        - np.sqrt(2) * np.abs(w[:, :2]).sum(axis=1)
        - np.log(2)
        + stats.norm.logpdf(w[:, 2], scale=3)
    )
    sampled = logsumexp(log_joint - proposal.logpdf(w)) - np.log(len(w))
    assert answers["grid_peaked"] == pytest.approx(sampled, abs=0.03)


def test_the_markers_alpha_satisfies_equation_9():
    answers, data = expected("occam"), marker.occam_data(STUDENT)
    model = EvidenceMLPClassifier(0, alpha=answers["alpha"], update_alpha=False)
    squares = np.sum(model.fit(data.X_train, data.y_train).coefs_[0] ** 2)
    assert answers["alpha"] == pytest.approx(answers["gamma"] / squares, rel=0.01)


def test_neals_probabilities_match_the_frequencies_near_a_point():
    data = load_dataset("neal", n_test=400_000)
    point = np.array([0.25, 0.2])  # where all three classes meet
    near = np.linalg.norm(data.X_test[:, :2] - point, axis=1) < 0.03
    frequencies = np.bincount(data.y_test[near]) / near.sum()
    assert_allclose(
        marker.neal_probabilities(*point[:, None])[0], frequencies, atol=0.05
    )


def test_ard_finds_the_useful_columns_and_cannot_beat_the_truth():
    answers = expected("relevance")
    column = dict(zip("abcdefgh", answers["columns_a_to_h"].split(), strict=True))
    assert {column[letter] for letter in answers["top_two"].split()} == {"x1", "x2"}
    assert answers["best_loss"] < min(answers["loss_ard"], answers["loss_layer"])


def test_swapped_losses_are_outside_their_tolerances():
    layer, ard = (with_tolerances("relevance")[f"loss_{p}"] for p in ("layer", "ard"))
    assert abs(layer[0] - ard[0]) > max(layer[1], ard[1]) > 0


def test_the_base_rate_correction_and_the_expense_on_cases_done_by_hand():
    # Even odds at a base rate of 1/5 mean a likelihood ratio of 4.
    assert_allclose(marker.shift(np.array([0.5, 0.2]), 0.2, 0.05), [4 / 23, 0.05])
    event = np.array([1, 1, 0, 0, 0, 0])
    warn = np.array([1, 0, 1, 0, 0, 0], dtype=bool)
    assert marker.expense(warn, event) == pytest.approx(0.05 * 0.55 + 0.95 * 0.025)
    assert expected("forecasts")["expense"] < marker.BASE_RATE  # that of never warning


def test_the_command_writes_a_row_a_quantity(capsys):
    marker.main([f"0{STUDENT}", "--brief", "forecasts"])
    table = pd.read_csv(io.StringIO(capsys.readouterr().out), index_col="quantity")
    assert table["value"].to_dict() == pytest.approx(expected("forecasts"), abs=1e-4)


@pytest.mark.parametrize("number", ["s123", "-5"])
def test_a_bad_student_number_is_refused(number, capsys):
    with pytest.raises(SystemExit):
        marker.main([number])
    assert "student" in capsys.readouterr().err.splitlines()[-1]
