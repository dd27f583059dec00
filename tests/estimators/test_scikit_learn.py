"""The estimators behave as scikit-learn's own do."""

import pickle

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.base import clone
from sklearn.datasets import load_iris
from sklearn.impute import SimpleImputer
from sklearn.model_selection import cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.utils.estimator_checks import (
    check_dataframe_column_names_consistency,
    parametrize_with_checks,
)

from evidence_tutorial import (
    EvidenceCommitteeClassifier,
    EvidenceCommitteeRegressor,
    EvidenceMLPClassifier,
    EvidenceMLPRegressor,
    SampledMLPClassifier,
)

pytestmark = pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")

# The checks fit about a hundred times, so the two slow estimators get less to do.
LAPLACE = [EvidenceMLPClassifier(), EvidenceCommitteeClassifier((0, 2), n_restarts=1)]
ALL = [*LAPLACE, SampledMLPClassifier(2, n_particles=20, n_runs=4, n_leapfrog=8)]
REGRESSORS = [EvidenceMLPRegressor(), EvidenceCommitteeRegressor((0, 2), n_restarts=1)]


def each(estimators):
    return pytest.mark.parametrize("model", estimators, ids=lambda e: type(e).__name__)


@pytest.fixture
def iris():
    data = load_iris(as_frame=True)
    return data.data[::2], data.target_names[data.target[::2]]


@parametrize_with_checks([ALL[0], REGRESSORS[0]])
def test_a_network_passes_check_estimator(estimator, check):
    check(estimator)


@pytest.mark.slow
@parametrize_with_checks(ALL[1:] + REGRESSORS[1:])
def test_the_committees_and_the_sampler_pass_check_estimator(estimator, check):
    check(estimator)


@each(ALL + REGRESSORS)
def test_column_names_are_checked(model):
    check_dataframe_column_names_consistency(type(model).__name__, model)


@each(ALL)
def test_works_in_a_cross_validated_pipeline(model, iris):
    X, y = iris
    X = X.mask(np.random.default_rng(0).random(X.shape) < 0.03)
    pipeline = make_pipeline(SimpleImputer(), model).set_output(transform="pandas")
    loss = -cross_val_score(pipeline, X, y, cv=3, scoring="neg_log_loss")
    assert loss.mean() < 0.6 * np.log(3)


@each(ALL)
def test_a_pickled_model_predicts_the_same(model, iris):
    X, y = iris
    model = clone(model).fit(X, y)
    copy = pickle.loads(pickle.dumps(model))
    assert list(copy.feature_names_in_) == list(X.columns)
    assert_array_equal(copy.predict_proba(X), model.predict_proba(X))
    assert_array_equal(copy.sample_proba(X, 3), model.sample_proba(X, 3))


@each(ALL)
def test_a_weight_is_exactly_a_repeated_row(model, iris):
    X, y = iris
    rng = np.random.default_rng(0)
    counts = rng.integers(0, 4, len(y))
    rows = rng.permutation(np.repeat(np.arange(len(y)), counts))
    weighted = clone(model).fit(X, y, sample_weight=counts)
    repeated = clone(model).fit(X.iloc[rows], y[rows])
    assert_allclose(weighted.scaler_.scale_, X.iloc[rows].std(ddof=0))
    assert_array_equal(weighted.predict_proba(X), repeated.predict_proba(X))


@each(ALL)
@pytest.mark.parametrize("seed", range(12))
def test_any_shape_scale_and_label_type_gives_probabilities(model, seed):
    rng = np.random.default_rng(seed)
    n_classes, n_inputs = rng.integers(2, 6), rng.integers(1, 8)
    n_rows = rng.choice([n_classes, 12, 50])
    codes = rng.permutation(np.arange(n_rows) % n_classes)
    centres = rng.choice([0, 1, 10]) * rng.normal(size=(n_classes, n_inputs))
    X = centres[codes] + rng.standard_t(2, size=(n_rows, n_inputs))
    X = (X + rng.choice([0, 1e4])) * 10.0 ** rng.integers(-12, 13, n_inputs)
    names = np.array([list("edcba"), [-7, 3, 0, 99, 5], [4.0, 2, 0, 1, 8]][seed % 3])
    y = names[codes]

    model = clone(model).fit(X.astype(rng.choice(["f4", "f8"])), y)
    X = np.vstack([X, 1e6 * X[:2]])  # and two rows far from the data
    proba, draws = model.predict_proba(X), model.sample_proba(X, 5)
    assert draws.shape == (5, *proba.shape) == (5, len(X), n_classes)
    for table in (proba, draws):
        assert ((table >= 0) & (table <= 1)).all()
        assert_allclose(table.sum(axis=-1), 1)
    assert_array_equal(model.predict(X), np.unique(y)[proba.argmax(axis=1)])
    narrow, wide = model.predict_interval(X, 0.5), model.predict_interval(X, 0.95)
    assert (np.diff([wide[0], *narrow, wide[1]], axis=0) >= -1e-12).all()

    order = rng.permutation(n_rows)
    first, second = (clone(model).fit(X[r], y[r]) for r in (order, np.sort(order)))
    assert_array_equal(first.predict_proba(X), second.predict_proba(X))
