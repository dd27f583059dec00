import json
import pickle
import tracemalloc
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.special import log_expit, log_softmax, logsumexp, softmax
from scipy.stats import norm

from evidence_tutorial import EvidenceMLPClassifier, SampledMLPClassifier, load_dataset
from evidence_tutorial.estimators.sampled import UnreliableEvidenceWarning

REFERENCES = json.loads(
    (Path(__file__).parents[1] / "reference" / "exact_evidence.json").read_text()
)
CHEAP = {"n_particles": 30, "n_runs": 4, "n_leapfrog": 10}
noisy = pytest.mark.filterwarnings("ignore:The sampled evidence cannot be trusted")


@pytest.fixture(scope="module")
def line():
    rng = np.random.default_rng(0)
    x = rng.normal(size=30)
    return x[:, None], (rng.logistic(size=30) < 2 * x - 0.5).astype(int)


def quadrature(X, y, alphas):
    """The log joint of a logistic model on a grid, averaged over `alphas`."""
    grid = np.linspace(-15, 15, 301)
    slope, bias = np.meshgrid(grid, grid)
    logits = slope[..., None] * X[:, 0] + bias[..., None]
    prior = norm.pdf(grid[:, None], scale=np.power(alphas, -0.5)).mean(axis=1)
    log_joint = log_expit(np.where(y, logits, -logits)).sum(axis=-1) + np.log(prior)
    return log_joint + norm.logpdf(bias, scale=3) + 2 * np.log(0.1), slope, bias


@noisy
@pytest.mark.parametrize("case", REFERENCES, ids=lambda case: case["name"])
@pytest.mark.slow
def test_defaults_match_the_reference_values(case):
    if "dataset" in case:
        data = load_dataset(case["dataset"])
        X, y = data.X_train, data.y_train
    else:
        X, y = case["X"], case["y"]
    names = ["n_hidden", "alpha", "bias_precision", "standardize"]
    model = SampledMLPClassifier(prior="single", **{k: case[k] for k in names})
    tolerance = 1.5 if case["name"] == "ripley_2" else 0.5
    assert abs(model.fit(X, y).log_evidence_ - case["log_evidence"]) < tolerance


@pytest.mark.parametrize("alpha", [0.5, None])
def test_evidence_and_predictions_match_quadrature(line, alpha):
    model = SampledMLPClassifier(
        0, alpha=alpha, alpha_range=(0.02, 20), standardize=False, n_particles=300
    ).fit(*line)
    midpoints = np.geomspace(0.02, 20, 201)[1::2]
    log_joint, slope, bias = quadrature(*line, [alpha] if alpha else midpoints)
    assert model.converged_
    assert model.log_evidence_ == pytest.approx(logsumexp(log_joint), abs=0.15)

    posterior, at_one = softmax(log_joint).ravel(), np.exp(log_expit(slope + bias))
    mean = posterior @ at_one.ravel()
    assert model.predict_proba([[1.0]])[0, 1] == pytest.approx(mean, abs=0.015)
    lower, upper = np.array(model.predict_interval([[1.0]], level=0.8))[:, 0, 1]
    inside = (lower < at_one) & (at_one < upper)
    assert posterior @ inside.ravel() == pytest.approx(0.8, abs=0.05)


@pytest.mark.parametrize(
    ("prior", "alpha"), [("layer", [2.0, 0.3]), ("single", None), ("ard", None)]
)
def test_a_softmax_network_matches_brute_force(prior, alpha):
    rng, n = np.random.default_rng(0), 200_000
    X, y = rng.normal(size=(6, 2)), np.array([0, 0, 1, 1, 2, 2])
    X[:, 0] += y - 1
    # Columns: the two inputs' groups, then the output layer's.
    if alpha is None:
        alphas = 0.1 * 100 ** rng.random((n, 3 if prior == "ard" else 1))
    else:
        alphas = [alpha[0], *alpha]
    width = np.broadcast_to(alphas, (n, 3))[..., None] ** -0.5
    first = rng.normal(size=(n, 2, 2)) * width[:, :2]
    second = rng.normal(size=(n, 2, 3)) * width[:, 2:]
    hidden = np.tanh(X @ first + rng.normal(size=(n, 1, 2)))
    log_p = log_softmax(hidden @ second + rng.normal(size=(n, 1, 3)), axis=-1)
    log_likelihood = log_p[:, np.arange(6), y].sum(axis=1)

    model = SampledMLPClassifier(
        2,
        prior=prior,
        alpha=alpha,
        alpha_range=(0.1, 10),
        bias_precision=1,
        standardize=False,
        n_particles=200,
    ).fit(X, y)
    brute_force = logsumexp(log_likelihood) - np.log(n)
    assert model.log_evidence_ == pytest.approx(brute_force, abs=0.15)
    posterior_mean = np.tensordot(softmax(log_likelihood), np.exp(log_p), 1)
    assert_allclose(model.predict_proba(X), posterior_mean, atol=0.04)


@noisy
@pytest.mark.slow
def test_the_error_bar_covers_the_truth_as_often_as_it_claims():
    case, scores = REFERENCES[0], []
    for seed in range(60):
        model = SampledMLPClassifier(
            2, alpha=0.5, standardize=False, n_particles=16, n_leapfrog=8
        )
        model.set_params(random_state=seed).fit(case["X"], case["y"])
        error = model.log_evidence_ - case["log_evidence"]
        scores.append(abs(error) / model.log_evidence_se_)
    # The claims are about 72% and 95%; 60 seeds measure them to 6% and 3%.
    assert 0.52 < np.mean(np.less(scores, 1)) < 0.9
    assert np.mean(np.less(scores, 2)) >= 0.85


def test_from_network_compares_like_with_like():
    data = load_dataset("ripley")
    rows = data.X_train, data.y_train
    net = EvidenceMLPClassifier(0, prior="ard", bias_precision=4).fit(*rows)
    exact = SampledMLPClassifier.from_network(net, n_particles=60).fit(*rows)
    assert_allclose(exact.alpha_, net.alpha_)
    given_alpha = net.log_evidence_ - net.evidence_.occam_alpha
    assert exact.log_evidence_ == pytest.approx(given_alpha, abs=0.3)
    with pytest.raises(ValueError, match="biases have no prior"):
        SampledMLPClassifier.from_network(net.set_params(recipe="paper").fit(*rows))


@pytest.mark.parametrize(
    ("settings", "scale", "fault"),
    [
        ({"max_iter": 2}, 1, "of the sample effective"),
        ({"n_particles": 4, "n_leapfrog": 1}, 1, "cannot be trusted"),
        ({"n_hidden": 0, "standardize": False, "max_iter": 50}, 1e60, "cannot be"),
    ],
)
def test_an_untrustworthy_estimate_is_announced(settings, scale, fault):
    data = load_dataset("xor")
    model = SampledMLPClassifier(**CHEAP | settings)
    with pytest.warns(UnreliableEvidenceWarning, match=fault):
        model.fit(scale * data.X_train, data.y_train)
    assert not model.converged_
    assert np.isfinite([model.log_evidence_, model.log_evidence_se_]).all()


@pytest.mark.parametrize(
    "setting",
    [
        {"alpha_range": (1, 1)},
        {"alpha_range": (0, 1)},
        {"alpha_range": 5},
        {"alpha": [1, 2, 3]},
        {"bias_precision": 0},
        {"n_runs": 3},
        {"n_particles": 1},
        {"n_leapfrog": 0},
    ],
)
def test_a_bad_setting_is_named(line, setting):
    with pytest.raises(ValueError, match=next(iter(setting))):
        SampledMLPClassifier(**setting).fit(*line)


@noisy
def test_many_rows_need_little_memory_and_the_pickle_is_small(line):
    model = SampledMLPClassifier(2, **CHEAP).fit(*line)
    rows = np.zeros((60_000, 1))
    tracemalloc.start()
    model.predict_proba(rows)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak < 50e6  # all particles by all rows would take over 300 MB
    assert len(pickle.dumps(model)) < 20_000


def test_weighted_rows_have_the_evidence_that_quadrature_gives_their_copies(line):
    X, y = line
    counts = np.arange(len(y)) % 4
    exact, *_ = quadrature(X.repeat(counts, axis=0), y.repeat(counts), [1.0])
    model = SampledMLPClassifier(0, alpha=1.0, standardize=False).fit(X, y, counts)
    error = model.log_evidence_ - logsumexp(exact)
    assert abs(error) < 4 * model.log_evidence_se_ < 0.5
