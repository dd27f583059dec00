import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from sklearn.metrics import log_loss

from evidence_tutorial import EvidenceMLPClassifier, Recipe, load_dataset
from evidence_tutorial.experiments import exact
from evidence_tutorial.experiments.exact import figures as plots
from evidence_tutorial.experiments.exact.formulas import FORMULAS, MODERN, PAPER

pytestmark = pytest.mark.usefixtures("empty_cache")


@pytest.fixture(scope="module")
def data():
    return load_dataset("ripley", n_train=60)


@pytest.fixture(scope="module")
def table(data, empty_cache):
    return exact.size_audit([data], sizes=(0, 2))


def test_the_audit_scores_the_recipes_that_it_names():
    assert FORMULAS[MODERN] == Recipe.modern()
    assert FORMULAS[PAPER].evidence_curvature == Recipe.paper().evidence_curvature
    assert FORMULAS[PAPER].symmetry == Recipe.paper().symmetry


@pytest.mark.parametrize(
    ("recipe", "column"),
    [("modern", MODERN), (exact.FIRST_RELEASE, "halfway, distinct")],
)
def test_the_audit_is_of_the_number_that_a_user_gets(data, recipe, column):
    row = exact.size_audit([data], sizes=[2], recipe=recipe, quick=True).iloc[0]
    net = EvidenceMLPClassifier(2, prior="single", recipe=recipe, n_restarts=5)
    net.fit(data.X_train, data.y_train)
    assert row[column] + row.occam_alpha == pytest.approx(net.log_evidence_)
    assert row.alpha == pytest.approx(net.alpha_[0], rel=0.05)
    loss = log_loss(data.y_test, net.predict_proba(data.X_test))
    assert row.moderated_loss == pytest.approx(loss)
    assert (row.uncorrected_loss != row.moderated_loss) == (recipe == "modern")


def test_a_recipe_with_free_biases_cannot_be_audited(data):
    with pytest.raises(ValueError, match="biases have no prior"):
        exact.size_audit([data], recipe="paper")


def test_an_unresolved_case_is_drawn_but_not_summarised(table):
    wild = table.tail(1).assign(n_hidden=3, trusted=False, sampled=np.nan, exact=-99.0)
    both = pd.concat([table, wild], ignore_index=True)
    assert exact.accuracy(both).equals(exact.accuracy(table))
    figure = plots.size_figure(both)
    assert figure.axes[0].lines[-1].get_xydata().tolist() == [[3, -99]]
    plt.close(figure)


def test_each_recipe_is_set_against_the_sampler_at_its_own_alpha(table):
    modern = table.assign(group="mine")
    error = exact.recipe_errors(modern, modern.assign(sampled=modern.sampled + 10))
    assert_allclose(error["modern recipe"], table[MODERN] - table.sampled)
    assert_allclose(error["α by Eq. 9 alone"], error["modern recipe"] - 10)
    figure = plots.error_figure(error)
    assert_allclose(figure.axes[0].collections[0].get_offsets()[:, 1], error.iloc[:, 0])
    plt.close(figure)


def test_the_summary_has_median_sizes_by_group_and_signed_extremes():
    groups = pd.Index(["b", "b", "b", "b", "a"], name="group")
    error = pd.DataFrame({"ours": [-9, 1, -2, np.nan, 4]}, index=groups)
    found = exact.error_summary(error).loc["ours"]
    assert found.to_dict() == {"b": 2, "a": 4, "lowest": -9, "highest": 4}


def test_for_logistic_regression_every_formula_is_nearly_exact(table):
    errors = exact.errors(table)[list(FORMULAS)].iloc[0]
    assert np.ptp(errors) < 1e-6
    assert abs(errors[MODERN]) < 1
    assert table.n_minima[0] == 1


def test_the_causes_sum_to_the_whole_error(table):
    parts = exact.causes(table)
    assert_allclose(parts.sum(axis=1), table["free biases"] - table.exact)
    assert np.all(parts["other minima"] <= 1e-9)
    assert np.all(parts[["symmetry"]] >= -1e-9)


def test_eq_6_is_near_the_cost_of_integrating_alpha(data):
    (row,) = exact.alpha_audit([data], sizes=[0]).itertuples()
    assert row.in_range
    assert row.integrated == pytest.approx(row.exact + row.occam_alpha, abs=1)


def test_the_ratio_sets_the_number_of_rows_and_the_figure_shows_the_errors():
    table = exact.ratio_audit(["xor"], n_hidden=2, ratios=(2, 4))
    assert table.n_train.tolist() == [18, 36]
    figure = plots.ratio_figure(table)
    drawn = figure.axes[1].lines[0].get_ydata()
    assert_allclose(drawn, exact.errors(table)[exact.FREE_BIASES])
    plt.close(figure)


def test_logistic_regression_and_one_unit_stand_apart_and_in_order(table):
    rows = table.iloc[[-1, -1, -1]].assign(n_hidden=[4, 0, 1])
    figure = plots.size_figure(rows)
    ax = figure.axes[0]
    ticks = {tick.get_text(): tick.get_position()[0] for tick in ax.get_xticklabels()}
    assert list(ticks) == ["L", "1", "4"] and ticks["L"] < ticks["1"]
    assert list(ax.lines[0].get_xdata()) == list(ticks.values())
    plt.close(figure)


@pytest.mark.parametrize(
    ("plot", "column"),
    [(plots.size_figure, exact.FREE_BIASES), (plots.loss_figure, "plain_loss")],
)
def test_figures_draw_the_table(table, plot, column):
    figure = plot(table)
    assert figure.axes[0].lines[0].get_ydata()[-1] == table[column].iloc[-1]
    plt.close(figure)
