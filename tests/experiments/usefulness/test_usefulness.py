from dataclasses import replace

import matplotlib.pyplot as plt
import numpy as np
import pytest
from scipy.special import expit
from sklearn.metrics import log_loss
from sklearn.model_selection import StratifiedKFold, cross_val_predict

from evidence_tutorial import EvidenceMLPClassifier, Recipe, load_dataset
from evidence_tutorial.experiments.usefulness import criteria
from evidence_tutorial.experiments.usefulness.choices import CRITERIA
from evidence_tutorial.experiments.usefulness.figures import (
    candidates_figure,
    cost_figure,
)
from evidence_tutorial.experiments.usefulness.sets import table_splits, training_sets
from evidence_tutorial.experiments.usefulness.study import (
    alpha_choices,
    restart_scores,
    size_costs,
    size_scores,
)

DATA = load_dataset("ripley", n_train=40, n_test=50)
SMALL = {"sizes": (0, 2), "n_restarts": 2}


@pytest.fixture(autouse=True)
def empty_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("EVIDENCE_TUTORIAL_CACHE", str(tmp_path))
    yield
    plt.close("all")


def test_sets_have_the_stated_ratio_and_ignore_their_neighbours():
    sets = training_sets("yin-yang", ratios=[1, 3], n_sets=2)
    assert [len(s.data.y_train) for s in sets] == [17, 17, 51, 51]
    assert len({s.data.X_train[0, 0] for s in sets}) == 4
    [alone] = training_sets("yin-yang", ratios=[3], n_sets=1)
    np.testing.assert_array_equal(alone.data.X_train, sets[2].data.X_train)


def test_every_class_has_two_rows():
    sets = training_sets("neal", ratios=[0.3], n_sets=10)
    assert min(np.bincount(s.data.y_train, minlength=3).min() for s in sets) == 2


@pytest.mark.parametrize(
    ("source", "options", "message"),
    [
        (DATA, {"ratios": [5]}, "needs 85 training rows"),
        (DATA, {"ratios": [0.2]}, "2 of each class"),
        (DATA, {"ratios": []}, "at least one"),
        ("xor", {"ratios": [-1]}, "positive"),
        ([], {}, "at least one source"),
        (replace(DATA, y_train=0 * DATA.y_train), {}, "lack a class"),
    ],
)
def test_impossible_sets_are_explained(source, options, message):
    with pytest.raises(ValueError, match=message):
        training_sets(source, **options)


def test_size_study_on_a_readers_table():
    [own] = training_sets(DATA, ratios=[1], n_sets=1)
    flipped = own._replace(data=replace(own.data, y_test=1 - own.data.y_test))
    scores, other = size_scores([own], **SMALL), size_scores([flipped], **SMALL)
    names = list(CRITERIA)
    assert scores[names].equals(other[names])  # no criterion sees the test labels
    np.testing.assert_allclose(scores["test_error"], 100 - other["test_error"])

    X, y = own.data.X_train, own.data.y_train
    logistic = EvidenceMLPClassifier(0, prior="single", random_state=own.seed).fit(X, y)
    p = logistic.predict_proba(X, moderated=False)[range(17), y]
    assert scores["bic"][0] == pytest.approx(np.log(p).sum() - 3 / 2 * np.log(17))
    assert scores["modern_evidence"][0] == pytest.approx(logistic.log_evidence_)
    assert scores["exact_evidence"][0] == pytest.approx(logistic.log_evidence_, abs=2)

    sampled = size_scores([own], predictor="sampled", **SMALL)
    assert sampled[names].equals(scores[names])
    assert not sampled["test_loss"].equals(scores["test_loss"])
    assert len(candidates_figure(scores).axes[0].lines) == 2

    costs = size_costs([own], **SMALL)
    work = costs.set_index("criterion")["work"]
    assert work["conditional"] < work["cross_validation"] < work["exact_evidence"]
    assert len(cost_figure(costs).axes[0].lines) == len(CRITERIA)


def test_bad_size_studies_are_refused():
    sets = training_sets(DATA, ratios=[1], n_sets=1)
    with pytest.raises(ValueError, match="two sizes"):
        size_scores(sets, sizes=[2, 2])
    with pytest.raises(ValueError, match="predictor"):
        size_scores(sets, predictor="best")


def test_cross_validation_agrees_with_scikit_learn():
    net = EvidenceMLPClassifier(2, prior="single")
    folds = StratifiedKFold(5, shuffle=True, random_state=0)
    X, y = DATA.X_train, DATA.y_train
    proba = cross_val_predict(net, X, y, cv=folds, method="predict_proba")
    found = criteria.held_out_scores(DATA, sizes=[2], random_state=0)
    expected = np.log(proba[range(len(y)), y]).sum()
    assert found["cross_validation"].item() == pytest.approx(expected)


def test_a_restart_is_cross_validated_from_its_own_starting_weights():
    [own] = training_sets(DATA, ratios=[2], n_sets=1)
    scores = restart_scores([own], n_hidden=2, n_restarts=2, cross_validate=True)
    net = EvidenceMLPClassifier(
        2, prior="single", recipe="paper", n_restarts=2, random_state=own.seed
    )
    X, y, total = own.data.X_train, own.data.y_train, np.zeros(2)
    for kept, held in StratifiedKFold(5, shuffle=True, random_state=own.seed).split(
        X, y
    ):
        for i, one in enumerate(net.fit_restarts(X[kept], y[kept])):
            proba = one.predict_proba(X[held], moderated=False)
            total[i] -= log_loss(y[held], proba, normalize=False)
    np.testing.assert_allclose(scores["cross_validation"], total)


def test_ways_to_set_alpha_are_measured_from_the_best_of_the_grid():
    [own] = training_sets(DATA, ratios=[2], n_sets=1)
    choices = alpha_choices([own], n_hidden=2, alphas=(1.0, 1e4))
    excess, data = choices.set_index("criterion")["excess"], own.data

    def loss(**settings):
        net = EvidenceMLPClassifier(
            2, prior="single", random_state=own.seed, **settings
        )
        net.fit(data.X_train, data.y_train)
        return log_loss(data.y_test, net.predict_proba(data.X_test))

    best, flat = (loss(alpha=alpha, update_alpha=False) for alpha in (1.0, 1e4))
    by_eq_9 = loss(recipe=Recipe.modern(alpha_search="fixed-point"))
    assert excess[["unit_alpha", "cross_validation"]].tolist() == [0, 0]
    assert excess["chance"] == pytest.approx((flat - best) / 2)
    assert excess["peak"] == pytest.approx(loss() - best, abs=1e-6)
    assert excess["fixed_point"] == pytest.approx(by_eq_9 - best, abs=1e-6)


def test_a_split_tests_on_just_the_rows_that_it_does_not_train_on():
    sets = table_splits(["species"], n_rows=[62], n_sets=2)
    for data, ratio, _ in sets:
        train, test = (set(map(tuple, X)) for X in (data.X_train, data.X_test))
        assert (len(train), len(train | test), len(test)) == (62, 342, 280)
        assert ratio == 62 / (5 * 4 + 5 * 3)
    assert not np.array_equal(sets[0].data.X_train, sets[1].data.X_train)


@pytest.mark.parametrize(
    ("n_train", "message"),
    [(5, "train on 5 of the 342"), (340, "train on 340 of"), (6, "its rarest class")],
)
def test_a_split_that_leaves_a_class_short_is_refused(n_train, message):
    with pytest.raises(ValueError, match=message):
        table_splits(["species"], n_rows=[n_train])


def test_conditional_likelihood_is_joint():
    # Eight copies of one row: the joint probability is E[p^8], well above E[p]^8.
    net = EvidenceMLPClassifier(0).fit(DATA.X_train, DATA.y_train)
    row = np.array([[1.5, 0.4]])
    x = np.append(net.scaler_.transform(row), 1)
    mean, variance = x @ net.posterior_.weights, x @ net.posterior_.covariance @ x
    nodes, weights = np.polynomial.hermite_e.hermegauss(60)
    p, weights = expit(mean + np.sqrt(variance) * nodes), weights / weights.sum()
    found = criteria.conditional_log_likelihood(
        [net] * 20, row.repeat(8, axis=0), np.ones(8, int), 0
    )
    assert found == pytest.approx(np.log(weights @ p**8), abs=0.15)
    assert found > 8 * np.log(weights @ p) + 0.5


@pytest.mark.parametrize("recipe", ["paper", "modern"])
def test_rescoring_by_its_own_recipe_returns_a_networks_evidence(recipe):
    [own] = training_sets(DATA, ratios=[2], n_sets=1)
    scores = restart_scores([own], n_hidden=2, n_restarts=2, recipe=recipe)
    networks = EvidenceMLPClassifier(
        2, prior="single", recipe=recipe, n_restarts=2, random_state=own.seed
    ).fit_restarts(own.data.X_train, own.data.y_train)
    expected = [net.log_evidence_ for net in networks]
    np.testing.assert_allclose(scores[f"{recipe}_evidence"], expected, atol=1e-6)
