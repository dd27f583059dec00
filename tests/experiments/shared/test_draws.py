"""Training sets at a given R."""

import numpy as np
import pytest

from evidence_tutorial import Dataset, EvidenceMLPClassifier, load_dataset
from evidence_tutorial.experiments.shared.draws import (
    count_weights,
    draw_training_sets,
)


@pytest.mark.parametrize("name", ["xor", "neal"])
@pytest.mark.parametrize("n_hidden", [0, 3])
def test_the_weights_are_counted_as_a_fitted_network_has_them(name, n_hidden):
    data = load_dataset(name, n_train=60)
    model = EvidenceMLPClassifier(n_hidden, update_alpha=False, max_iter=1)
    (net,) = model.fit_restarts(data.X_train, data.y_train)
    assert count_weights(data, n_hidden=n_hidden) == net.posterior_.weights.size


def test_each_draw_has_r_rows_a_weight_and_rows_of_its_own():
    draws = draw_training_sets("neal", n_hidden=4, ratios=[1, 3], n_sets=2)
    assert [len(draw.data.y_train) for draw in draws] == [35, 35, 105, 105]
    assert len({draw.data.X_train[0, 0] for draw in draws}) == 4


def test_a_draw_depends_on_the_seed_and_not_on_the_rest_of_the_grid():
    def last(**grid):
        return draw_training_sets("xor", n_hidden=2, **grid)[-1].data.X_train

    assert np.array_equal(last(ratios=[1, 3]), last(ratios=[3]))
    assert not np.array_equal(last(ratios=[3]), last(ratios=[3], seed=1))


def test_a_students_data_are_sampled_without_replacement_and_keep_their_labels():
    data = load_dataset("ripley")
    (draw,) = draw_training_sets(data, n_hidden=2, ratios=[10], n_sets=1)
    label_of = dict(zip(map(tuple, data.X_train), data.y_train, strict=True))
    rows = list(map(tuple, draw.data.X_train))
    assert len(set(rows)) == 90
    assert [label_of[row] for row in rows] == list(draw.data.y_train)
    assert np.array_equal(draw.data.X_test, data.X_test)


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"ratios": [20]}, "R = 20 needs 260 training rows.*has 250"),
        ({"ratios": []}, "one or more ratios"),
        ({"ratios": [-1]}, "all positive"),
        ({"ratios": [1], "noise_inputs": 2}, "noise_inputs needs a name"),
    ],
)
def test_an_impossible_grid_is_refused(settings, message):
    with pytest.raises(ValueError, match=message):
        draw_training_sets(load_dataset("ripley"), n_hidden=3, **settings)


def test_only_a_set_with_too_few_of_some_class_is_drawn_again():
    grid = {"n_hidden": 0, "ratios": [0.6], "n_sets": 30}
    unchecked = draw_training_sets("neal", min_per_class=0, **grid)
    checked = draw_training_sets("neal", **grid)
    complete = [len(set(draw.data.y_train)) == 3 for draw in unchecked]
    assert any(complete) and not all(complete)
    assert [
        a.seed == b.seed for a, b in zip(unchecked, checked, strict=True)
    ] == complete
    assert {len(set(draw.data.y_train)) for draw in checked} == {3}


def test_every_set_has_every_class_however_rare():
    X, y = np.arange(900.0)[:, None], np.append([1, 2, 3, 3], np.zeros(896, int))
    data = Dataset("mine", X, y, X, y)
    for draw in draw_training_sets(data, n_hidden=0, ratios=[0.5, 2]):
        rows = draw.data.X_train[:, 0].astype(int)
        assert len(set(rows)) == 8 * draw.ratio
        assert set(draw.data.y_train) == set(y[rows]) == {0, 1, 2, 3}


def test_a_class_that_only_the_test_rows_have_is_not_asked_for():
    X = np.arange(12.0)[:, None]
    data = Dataset("mine", X, list("ac" * 6), X[:3], list("abc"))
    (draw,) = draw_training_sets(data, n_hidden=0, ratios=[1], n_sets=1)
    assert set(draw.data.y_train) == {0, 2}


def test_a_separate_seed_leaves_the_rows_alone():
    grid = {"n_hidden": 2, "ratios": [2], "n_sets": 1}
    (usual,) = draw_training_sets("xor", **grid)
    (other,) = draw_training_sets("xor", separate_seed=True, n_test=7, **grid)
    assert np.array_equal(usual.data.X_train, other.data.X_train)
    assert usual.seed != other.seed
    assert len(other.data.y_test) == 7


def test_a_named_table_leaves_out_the_ratios_that_it_is_too_short_for():
    with pytest.warns(UserWarning, match="R = 20 needs 260 training rows.*has 250"):
        draws = draw_training_sets("ripley", n_hidden=3, ratios=[2, 20], n_sets=1)
    assert [len(draw.data.y_train) for draw in draws] == [26]
