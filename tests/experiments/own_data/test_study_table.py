"""`study_table`, from a raw table to its sentences and its files."""

import re
from itertools import pairwise

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest
from bs4 import BeautifulSoup
from matplotlib.text import Text
from scipy.special import expit
from scipy.stats import norm
from sklearn.metrics import log_loss, r2_score

from evidence_tutorial import Dataset, EvidenceMLPClassifier, EvidenceMLPRegressor
from evidence_tutorial.experiments import study_table
from evidence_tutorial.experiments.own_data import split_rows, task_of
from evidence_tutorial.experiments.own_data.figures import PICTURES, draw
from evidence_tutorial.experiments.own_data.findings import findings, verdict
from evidence_tutorial.experiments.own_data.plan import make_plan
from evidence_tutorial.experiments.own_data.split import prepare
from evidence_tutorial.experiments.own_data.study import RECIPE
from evidence_tutorial.experiments.shared.store import store_mode

SIGNAL = r"=1+1 <b>$\oops{$"


def raw_table(n_rows):
    rng = np.random.default_rng(0)
    X = pd.DataFrame(
        {
            "noise": np.where(
                rng.random(n_rows) < 0.2, np.nan, rng.normal(size=n_rows)
            ),
            SIGNAL: rng.normal(size=n_rows),
            "pet": rng.choice(["cat", "dog", "eel"], n_rows),
            "planet": "Earth",
        }
    )
    return X, np.where(rng.random(n_rows) < expit(4 * X[SIGNAL]), "yes", "no")


@pytest.fixture(scope="module")
def folders(tmp_path_factory):
    return tmp_path_factory.mktemp("journal"), tmp_path_factory.mktemp("cache")


@pytest.fixture(scope="module")
def study(folders):
    X, y = raw_table(60)
    with pytest.MonkeyPatch.context() as patch, store_mode("require"):
        patch.setenv("EVIDENCE_TUTORIAL_JOURNAL", str(folders[0]))
        patch.setenv("EVIDENCE_TUTORIAL_CACHE", str(folders[1]))
        return study_table(X.assign(answer=y), "answer", progress=False)


def test_the_store_is_neither_asked_nor_told(study, folders):
    journal, cache = folders
    assert not list(journal.iterdir())
    assert list(cache.iterdir())


def test_a_network_of_the_study_is_the_estimators_own_on_the_raw_rows(study):
    X, y = raw_table(60)
    train, test = split_rows(y, "classification")
    net = EvidenceMLPClassifier(0, recipe=RECIPE).fit(X.iloc[train], y[train])
    row = study.tables["networks"].iloc[0]
    loss = log_loss(y[test], net.predict_proba(X.iloc[test]))
    assert row["moderated_log_likelihood"] == pytest.approx(-loss, abs=0.005)
    assert row["log_evidence"] == pytest.approx(net.log_evidence_, abs=0.05)


def test_the_gains_are_differences_between_rows_of_the_networks_table(study):
    networks = study.tables["networks"].sort_values("log_evidence", ascending=False)
    scores = networks["moderated_log_likelihood"]
    best_size = scores.groupby(networks["n_hidden"]).mean().max()
    _, luck, hindsight, committee, _ = study.tables["gains"]["gain"]
    assert luck == pytest.approx(scores.iloc[0] - scores.mean())
    assert hindsight == pytest.approx(scores.iloc[0] - best_size)
    assert committee > scores[:20].mean() - scores.iloc[0]  # Jensen's inequality


def test_columns_that_tie_are_not_ranked(study):
    split = prepare(*raw_table(60), None, 0)
    tables = study.tables | {"relevance": study.tables["relevance"].assign(alpha=3.0)}
    assert "much alike" in findings(split, make_plan(split.data), tables)["ARD"]


def test_ard_names_the_frames_columns_and_finds_the_signal(study):
    alphas = study.tables["relevance"].groupby("input", sort=False)["alpha"].median()
    assert list(alphas.index) == ["noise", SIGNAL, "pet"]
    assert alphas.idxmin() == SIGNAL
    assert f"most weight on {SIGNAL}" in study.findings["ARD"]


def test_the_summary_names_what_was_assumed_and_what_was_left_out(study):
    summary = " ".join(study.summary().split())
    assert "taken to be classification; task='regression' overrides" in summary
    assert "identifying: planet." in summary
    assert "R of 5 or more: that takes 85 training rows for 17 weights" in summary


def test_the_summary_has_true_minus_signs(study):
    assert "−1" in study.summary() and not re.search(r"-\d", study.summary())


def test_saved_names_stay_text(study, tmp_path):
    paths = study.save(tmp_path / "new" / "folder")
    pictures = [path.read_bytes() for path in paths if path.suffix == ".png"]
    assert len(set(pictures)) == 7 and all(p.startswith(b"\x89PNG") for p in pictures)
    saved = {path.stem: pd.read_csv(path) for path in paths if path.suffix == ".csv"}
    assert saved.keys() == study.tables.keys()
    assert set(saved["relevance"]["input"]) == {"noise", f"'{SIGNAL}", "pet"}
    np.testing.assert_allclose(saved["terms"]["fit"], study.tables["terms"]["fit"])


def test_displayed_names_stay_text(study):
    page = BeautifulSoup(study._repr_html_(), "html.parser")
    assert SIGNAL in page.get_text() and not page.find("b")
    assert len(page.find_all("img")) == 7


def test_nothing_is_learnt_from_the_test_rows():
    X, y = raw_table(60)
    changed, test = X.copy(), split_rows(y, "classification")[1]
    changed.loc[test, ["noise", "pet", "planet"]] = 1e6, "yak", "Mars"
    first, second = (prepare(frame, y, None, 0).data for frame in (X, changed))
    np.testing.assert_array_equal(first.X_train, second.X_train)
    assert not np.allclose(first.X_test, second.X_test)


def test_a_long_table_is_cut_but_keeps_a_class_of_one_row():
    X, y = raw_table(9000)
    y = pd.Series(y).mask(X.index < 7).mask(X.index == 8000, "odd")
    data, _, notes = prepare(X, y, None, 0)
    assert (len(data.y_train), len(data.y_test)) == (1000, 2000)
    assert set(data.y_train) == {0, 1, 2}
    assert "no target were left out: 7." in notes[1] and "5,993 rows" in notes[2]


@pytest.mark.parametrize(
    ("shape", "sizes", "ratios", "omitted"),
    [
        ((1500, 2), (0, 2, 3, 4, 6, 8), (2, 5, 10, 20), []),
        ((30, 4), (0, 2, 3, 4, 6), (), ["8 hidden units", "The correlation"]),
        ((60, 250), (0,), (), ["2 hidden units", "Every experiment but ARD"]),
    ],
)
def test_the_plan_fits_the_table(shape, sizes, ratios, omitted):
    X = np.random.default_rng(0).normal(size=shape)
    plan = make_plan(prepare(X, X[:, 0] > 0, None, 0).data)
    assert (plan.sizes, plan.ratios) == (sizes, ratios)
    assert all(map(str.startswith, plan.omitted, omitted))
    assert len(plan.omitted) == len(omitted)


def test_with_many_classes_the_plan_can_do_without_the_linear_model():
    X, y = np.zeros((900, 24)), np.arange(900) % 30
    plan = make_plan(Dataset("many", X, y, X, y))
    assert plan.sizes == (2, 3, 4)
    assert "750 weights" in plan.omitted["The linear model"]


@pytest.mark.parametrize(
    ("signal", "luck", "hindsight", "answer"),
    [
        (0.5, 0.1, 0.0, "Yes"),
        (0.5, 0.1, -0.1, "Partly"),
        (0.5, -0.1, -0.2, "No"),
        (0.5, 0.01, 0.0, "The test rows cannot tell"),
        (0.01, 0.1, 0.0, "There is no telling"),
    ],
)
def test_the_verdict_follows_the_intervals(study, signal, luck, hindsight, answer):
    others = "no inputs", "a random network", "the best size"
    gains = pd.DataFrame({"gain": [signal, luck, hindsight]})
    gains = gains.set_axis([f"the choice over {other}" for other in others])
    gains = gains.assign(low=gains["gain"] - 0.05, high=gains["gain"] + 0.05)
    data = prepare(*raw_table(60), None, 0).data
    assert verdict(study.tables["networks"], gains, data).startswith(answer)


@pytest.mark.parametrize(
    ("y", "task", "expected"),
    [
        (np.linspace(0, 1, 50), None, "regression"),
        (np.arange(50) % 3, None, "classification"),
        (pd.Series(np.arange(50) % 3 / 2, dtype="category"), None, "classification"),
        (np.arange(50) % 3, "regression", "regression"),
    ],
)
def test_the_task_is_guessed_unless_it_is_given(y, task, expected):
    assert task_of(y, task) == expected


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda X, y: {"labels": y[1:]}, "one value for each of the 60 rows"),
        (lambda X, y: {"labels": "Answer"}, "no column 'Answer'"),
        (lambda X, y: {"labels": ["yes"] * 60}, "only one class"),
        (lambda X, y: {"task": "ranking"}, "task must be one of"),
        (lambda X, y: {"frame": X[:9], "labels": y[:9]}, "needs 15 rows"),
        (lambda X, y: {"frame": X[["planet"]]}, "No column varies"),
        (lambda X, y: {"frame": X.assign(day=pd.Timestamp(0))}, "'day' holds dates"),
    ],
)
def test_a_table_that_cannot_be_studied_is_refused(change, message):
    X, y = raw_table(60)
    with pytest.raises(ValueError, match=message):
        study_table(**{"frame": X, "labels": y} | change(X, y))


def test_a_continuous_target_is_scored_as_the_regressor_scores_it():
    X, _ = raw_table(24)
    noise = np.random.default_rng(1).normal(size=24)
    y = (1e9 + 1e3 * (5 * X[SIGNAL] + noise)).to_numpy()
    study = study_table(X, y, progress=False)
    assert study.task == "regression" and "taken to be regression" in study.summary()

    train, test = split_rows(y, "regression")
    net = EvidenceMLPRegressor(0, recipe=RECIPE).fit(X.iloc[train], y[train])
    mean, std = net.predict(X.iloc[test], return_std=True)
    unit = np.log(y[train].std())
    expected = {
        "test_error": 100 * np.sqrt(1 - r2_score(y[test], mean)),
        "moderated_log_likelihood": norm.logpdf(y[test], mean, std).mean() + unit,
        "log_evidence": net.log_evidence_ + len(train) * unit,
    }
    row = study.tables["networks"].iloc[0][list(expected)]
    assert dict(row) == pytest.approx(expected, abs=0.05)
    terms = study.tables["terms"]
    total = terms["fit"] + terms["occam_weights"] + terms["occam_alpha"]
    np.testing.assert_allclose(total, terms["log_evidence"])
    figures = study.figures()
    plt.close("all")
    assert figures["committees"].axes[0].get_ylabel() == "test RMSE (% of spread)"
    words = " ".join(t.get_text() for f in figures.values() for t in f.findobj(Text))
    assert "α and β" in words and "linear regression" in words
    assert "logistic" not in words and "error (%)" not in words


@pytest.mark.parametrize("n_columns", [3, 6, 7, 25])
def test_long_column_names_do_not_overprint(n_columns):
    names = [f"{i} Flipper Length (mm)" for i in range(n_columns)]
    table = pd.DataFrame({"input": names, "alpha": np.geomspace(1, 1e6, n_columns)})
    figure = draw(PICTURES["relevance"], table, continuous=False)
    figure.draw_without_rendering()
    boxes = [label.get_window_extent() for label in figure.axes[0].get_xticklabels()]
    plt.close(figure)
    assert len(boxes) == min(n_columns, 20)
    assert all(left.x1 < right.x0 for left, right in pairwise(boxes))
