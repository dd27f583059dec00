"""What Figs. 6 and 7 compute from the table of a size sweep."""

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest

from evidence_tutorial import Recipe, load_dataset
from evidence_tutorial.experiments.shared.changes import without_symmetry
from evidence_tutorial.experiments.shared.paper import PAPER_DATASETS
from evidence_tutorial.experiments.shared.sweeps import (
    size_sweep,
)
from evidence_tutorial.experiments.size.diagnosis import (
    change_of_shape,
    scoring_changes,
)
from evidence_tutorial.experiments.size.factorial import (
    CELLS,
    peak_ranges,
    rises,
    two_by_two,
    unseen_tables,
)
from evidence_tutorial.experiments.size.figures import (
    breakdown_figure,
    plot_rises,
    two_by_two_figure,
)
from evidence_tutorial.experiments.size.study import mean_terms, peaks, term_trends

NEAL = load_dataset("neal", n_train=80, n_test=60)
SETTINGS = {"sizes": [0, 2], "n_networks": 3}


pytestmark = pytest.mark.usefixtures("empty_cache")


def made_up(evidence, **columns):
    """Two networks of each size, half a nat either side of the given evidence."""
    table = pd.DataFrame(
        {"n_hidden": size, "log_evidence": mean + offset}
        for size, mean in evidence.items()
        for offset in (-0.5, 0.5)
    )
    return table.assign(dataset="a", seed=0, **columns)


def test_the_terms_of_figure_6_add_up():
    terms = mean_terms(size_sweep(NEAL, **SETTINGS))
    total = terms["fit"] + terms["occam_weights"] + terms["occam_alpha"]
    np.testing.assert_allclose(total, terms["log_evidence"])


def test_rescoring_changes_only_what_the_recipe_changes():
    table = size_sweep(NEAL, **SETTINGS)
    changes = {"same": Recipe.paper(), "bare": Recipe.paper(symmetry="none")}
    scores = scoring_changes(NEAL, changes=changes, **SETTINGS).groupby("change")
    for change, expected in ("same", table), ("bare", without_symmetry(table)):
        evidence = scores.get_group(change)["log_evidence"]
        np.testing.assert_allclose(evidence, expected["log_evidence"])
    assert table["symmetry"].max() == pytest.approx(np.log(8))


def test_the_peak_is_that_of_the_mean():
    table = made_up({0: -9, 2: -3, 3: -4, 4: -7})
    table.loc[4:5, "log_evidence"] = [-8, 0]  # the best single network has three units
    assert peaks(table).loc[0, ["peak", "fall"]].tolist() == [2, 4]


def test_trends_count_symmetry_with_the_occam_factor():
    table = made_up({0: 0, 2: 0, 3: 0}, penalty=0.0)
    n = table["n_hidden"]
    table = table.assign(data_error=n, occam_weights=-n, symmetry=2 * n, occam_alpha=-n)
    np.testing.assert_allclose(term_trends(table).iloc[0, 2:].astype(float), [-1, 1, 3])


def test_the_enlarged_panel_of_figure_6_shows_changes_from_its_first_size():
    terms = ["data_error", "penalty", "occam_weights", "symmetry", "occam_alpha"]
    table = made_up({0: -70, 3: -15, 4: -16, 5: -12}, **dict.fromkeys(terms, 0.0))
    whole, part = breakdown_figure(table, since=3).axes
    plt.close("all")
    assert whole.lines[0].get_ydata().tolist() == [-70, -15, -16, -12]
    assert part.lines[0].get_xydata().tolist() == [[3, 0], [4, -1], [5, 3]]


@pytest.mark.parametrize("evidence", [{0: -5, 4: -30, 8: -40}, {0: -5, 2: -9}])
def test_the_two_by_two_figure_shows_a_winning_logistic_model(evidence):
    table = pd.concat(made_up(evidence, change=cell) for cell in CELLS)
    (ax,) = two_by_two_figure(table.assign(network=table.index % 2)).axes
    plt.close("all")
    low, high = ax.get_ylim()
    assert low < min(evidence.values()) and high > -5


def test_a_shifted_curve_has_the_same_shape_and_a_tilted_one_has_not():
    single = made_up({2: 0, 3: 5, 4: 0}, prior="single")
    shifted = made_up({2: 30, 3: 35, 4: 30}, prior="ard")
    tilted = made_up({2: -6, 3: 5, 4: 6}, prior="ard")
    assert change_of_shape(pd.concat([single, shifted]))["a"] == 0
    assert change_of_shape(pd.concat([single, tilted]))["a"] == pytest.approx(3)


def test_each_cell_is_what_training_by_its_own_recipe_gives():
    xor, settings = load_dataset("xor", n_train=40), {"sizes": [6], "n_networks": 2}
    cells = two_by_two(xor, **settings).groupby("change")["log_evidence"]
    recipes = {
        "paper": Recipe.paper(),
        "distinct copies": Recipe.paper(symmetry="distinct"),
        "bias prior": Recipe.paper(free_biases=False),
        "both": Recipe.paper(free_biases=False, symmetry="distinct"),
    }
    assert cells.mean().nunique() == 4
    for cell, recipe in recipes.items():
        direct = size_sweep(xor, recipe=recipe, **settings)["log_evidence"]
        np.testing.assert_allclose(cells.get_group(cell), direct)


def four_cells(at_eight, seed=0):
    """Evidence 0 with four units; with eight, a list over restarts for each cell."""
    return pd.DataFrame(
        {"change": cell, "network": i, "n_hidden": size, "log_evidence": evidence}
        for cell, values in zip(CELLS, at_eight, strict=True)
        for i, value in enumerate(values)
        for size, evidence in [(4, 0.0), (8, value)]
    ).assign(dataset="a", seed=seed)


def test_rises_and_paired_effects_on_a_case_done_by_hand():
    summary = rises(four_cells([[5, 7], [4, 6], [0, 2], [-3, -1]]))
    np.testing.assert_allclose(summary["rise"], [6, 5, 1, -2, -6, -2])
    np.testing.assert_allclose(summary["se"], [1, 1, 1, 1, 0, 0], atol=1e-12)
    drawn = [bars.lines[0].get_xdata()[0] for bars in plot_rises(summary).containers]
    plt.close("all")
    assert drawn == [6, 5, 1, -2]


def test_with_several_training_sets_the_error_is_over_those():
    draws = [four_cells([[v - 9, v + 9]] * 4, seed) for seed, v in enumerate([1, 5])]
    assert rises(pd.concat(draws)).loc[0, ["rise", "se"]].tolist() == [3, 2]


def test_a_peak_has_a_range_only_if_the_restarts_disagree():
    table = four_cells([[1, 2, 3], [-1, -2, -3], [-4, 2, 3], [-3, -2, 4]])
    found = peak_ranges(table)[["peak", "low", "high"]].to_numpy().tolist()
    assert found == [[8, 8, 8], [4, 4, 4], [8, 4, 8], [4, 4, 8]]


def test_the_unseen_tables_are_not_the_papers_and_hide_their_labels():
    tables = {data.name: data for data in unseen_tables()}
    assert len(tables) == 10 and not {n.lower() for n in tables} & set(PAPER_DATASETS)
    assert tables["Penguins"].class_names == ("FEMALE", "MALE")
    assert tables["Penguins"].n_inputs == 4
