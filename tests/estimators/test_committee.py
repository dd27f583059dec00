"""The committee's rules, its search and what it reports."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.base import clone
from sklearn.exceptions import NotFittedError

from evidence_tutorial import EvidenceCommitteeClassifier, load_dataset
from evidence_tutorial.estimators import committee_rules as rules

EVIDENCE = np.log([1.0, 9.0, 4.0, 4.0])
SIZES = [2, 2, 3, 3]


@pytest.fixture(scope="module")
def table():
    """Two inputs whose signs decide the label, and two that are noise."""
    rng = np.random.default_rng(0)
    X = pd.DataFrame(rng.normal(size=(150, 4)), columns=["n1", "a", "n2", "b"])
    return X, np.where(6 * X.a * X.b + rng.logistic(size=150) > 0, "same", "differ")


@pytest.fixture(scope="module")
def committee(table):
    return EvidenceCommitteeClassifier().fit(*table)


@pytest.mark.parametrize(
    ("settings", "shares"),
    [
        ({"rule": "weighted"}, [1, 9, 4, 4]),
        ({"rule": "weighted", "temperature": 2}, [1, 3, 2, 2]),
        ({"rule": "best"}, [0, 1, 0, 0]),
        ({"rule": "best-size"}, [0, 0, 1, 1]),
        ({"rule": "ranked", "n_members": 2}, [0, 1, 1, 0]),
        ({"rule": "ranked", "n_members": 99}, [1, 1, 1, 1]),
    ],
)
def test_each_rule_gives_the_weights_worked_by_hand(settings, shares):
    weights = rules.member_weights(EVIDENCE - 5000, n_hidden=SIZES, **settings)
    assert_allclose(weights, np.divide(shares, sum(shares)))


@pytest.mark.parametrize(
    ("evidence", "settings", "cause"),
    [
        ([1, np.nan], {"rule": "weighted"}, "log_evidence"),
        ([1, 2], {"rule": "rank"}, "rule"),
        ([1, 2], {"rule": "blended"}, "fresh_error"),
        ([1, 2], {"rule": "ranked", "n_members": 0}, "n_members"),
        ([1, 2], {"rule": "weighted", "temperature": 0}, "temperature"),
    ],
)
def test_a_vote_that_cannot_be_counted_is_refused(evidence, settings, cause):
    with pytest.raises(ValueError, match=cause):
        rules.member_weights(evidence, **settings)


def test_hard_ard_tries_a_few_nested_sets_of_many_inputs():
    tried = []
    rules.hard_ard(np.arange(34.0), lambda kept: tried.append(kept) or 0)
    assert len(tried) <= 10 and (len(tried[0]), len(tried[-1])) == (1, 34)
    assert all(kept == tuple(range(34 - len(kept), 34)) for kept in tried)


@pytest.mark.parametrize(("second", "kept"), [(-61.5, (0, 2)), (-62.5, (0, 1, 2))])
def test_hard_ard_stops_where_the_evidence_levels_off(second, kept):
    heights = {1: -90, 2: second, 3: -61, 4: -63}
    assert rules.hard_ard(np.array([3, 2, 4, 1]), lambda k: heights[len(k)]) == kept


def test_pooled_relevance_ignores_each_networks_scale():
    pooled = rules.pooled_relevance([[300, 100], [1, 1]], weights=[1, 1])
    assert_allclose(pooled, [0.625, 0.375])


def test_a_curved_boundary_goes_to_networks_with_hidden_units(committee):
    results = committee.results_
    assert results.log_evidence.is_monotonic_decreasing
    assert results.weight.sum() == pytest.approx(1)
    assert results.query("n_hidden == 0").weight.sum() < 0.05


def test_a_straight_boundary_goes_to_logistic_regression():
    data = load_dataset("diabetes")
    model = EvidenceCommitteeClassifier().fit(data.X_train, data.y_train)
    assert model.results_.n_hidden[0] == 0 and not model.skipped_sizes_
    assert model.score(data.X_test, data.y_test) > 0.78


@pytest.mark.parametrize("moderated", [True, False])
def test_the_prediction_is_the_weighted_mean_of_the_networks(
    committee, table, moderated
):
    X = table[0]
    each = [net.predict_proba(X, moderated=moderated) for net in committee.networks_]
    assert_allclose(
        committee.predict_proba(X, moderated=moderated),
        np.average(each, axis=0, weights=committee.results_.weight),
    )


def test_draws_average_to_the_prediction(committee, table):
    X = table[0][:30]
    mean = committee.sample_proba(X, 4000).mean(axis=0)
    assert_allclose(mean, committee.predict_proba(X), atol=0.04)


def test_the_interval_includes_the_networks_disagreement(table):
    model = EvidenceCommitteeClassifier(
        (0, 4), priors=["single"], n_restarts=1, rule="ranked"
    ).fit(*table)
    corner = pd.DataFrame([[0, 1.5, 0, 1.5]], columns=table[0].columns)
    curved, straight = (net.predict_proba(corner)[0, 1] for net in model.networks_)
    lower, upper = (end[0, 1] for end in model.predict_interval(corner))
    assert curved - straight > 0.25
    assert lower < straight < curved < upper


def test_a_minimum_found_twice_votes_once(table):
    model = EvidenceCommitteeClassifier([1], priors=["single"], n_restarts=6)
    results = model.fit(table[0], table[0].a + table[0].n1 ** 3 > 0).results_
    assert results["repeat"].any()
    assert_array_equal(results.weight == 0, results["repeat"])


@pytest.mark.parametrize(("rule", "n"), [("best", 1), ("best-size", 2), ("ranked", 3)])
def test_the_papers_rules_seat_equal_members(table, rule, n):
    model = EvidenceCommitteeClassifier(
        (1, 4), priors=["ard"], n_restarts=2, rule=rule, n_members=3
    )
    assert_allclose(model.fit(*table).weights_, [1 / n] * n + [0] * (4 - n))


def test_relevance_and_the_summary_name_the_columns(committee):
    assert set(committee.relevance_.nlargest(2).index) == {"a", "b"}
    assert committee.relevance_.sum() == pytest.approx(1)
    assert f"{committee.results_.log_evidence[0]:.2f}" in committee.summary()
    assert "\nn2 " in committee.summary()


def test_hard_ard_drops_the_noise_and_still_takes_the_whole_table(table):
    X, y = table
    model = EvidenceCommitteeClassifier([4], priors=["ard"], hard_ard=True).fit(X, y)
    assert list(X.columns[model.inputs_]) == ["a", "b"]
    assert model.relevance_.n1 == model.relevance_.n2 == 0
    assert_array_equal(model.predict_proba(X.assign(n1=99.0)), model.predict_proba(X))
    assert model.networks_[0].score(X[["a", "b"]], y) > 0.75


def test_the_default_search_grows_only_for_a_boundary_that_needs_it():
    curved, straight = load_dataset("yin-yang"), load_dataset("diabetes")

    def largest(data, **settings):
        model = EvidenceCommitteeClassifier(priors=["single"], **settings)
        return model.fit(data.X_train, data.y_train).results_.n_hidden.max()

    assert largest(curved) == 16
    assert largest(curved, sizes=[0, 2, 4, 8]) == 8
    assert largest(curved, max_weights=40) == 8
    assert largest(straight) == 8


def test_on_a_wide_table_a_larger_size_reads_the_columns_that_matter_most():
    X = np.random.default_rng(0).normal(size=(60, 20))
    model = EvidenceCommitteeClassifier([0, 2, 9], priors=["single"], max_weights=15)
    networks = {net.n_hidden: net for net in model.fit(X, X[:, 7] > 0).networks_}
    assert [networks[size].n_features_in_ for size in (0, 2)] == [20, 5]
    assert "x7" in networks[2].encoding_.names and model.score(X, X[:, 7] > 0) > 0.9
    assert model.skipped_sizes_ == [9] and "left out" in model.summary()
    assert not hasattr(model, "relevance_")


@pytest.mark.slow
def test_the_result_does_not_depend_on_the_workers(committee, table):
    parallel = clone(committee).set_params(n_jobs=2).fit(*table)
    assert_allclose(
        parallel.predict_proba(table[0]), committee.predict_proba(table[0]), atol=1e-6
    )


@pytest.mark.parametrize(
    "settings",
    [
        {"sizes": ()},
        {"sizes": (2, -1)},
        {"sizes": (1.5,)},
        {"priors": ("flat",)},
        {"n_restarts": 0},
        {"rule": "vote"},
        {"temperature": 0},
        {"temperature": "hot"},
        {"n_members": 0},
        {"max_weights": 0},
        {"recipe": "old"},
        {"hard_ard": True, "priors": ("single",)},
    ],
)
def test_a_bad_setting_is_named(table, settings):
    with pytest.raises(ValueError, match=next(iter(settings))):
        EvidenceCommitteeClassifier(**settings).fit(*table)


def test_an_unfitted_committee_says_so():
    with pytest.raises(NotFittedError):
        EvidenceCommitteeClassifier().summary()
