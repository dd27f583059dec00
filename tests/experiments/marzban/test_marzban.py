"""Marzban's studies on small problems, and his claims on invented tables."""

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from sklearn.metrics import log_loss

from evidence_tutorial import load_dataset
from evidence_tutorial.experiments import marzban
from evidence_tutorial.experiments.marzban import rare_events, surfaces
from evidence_tutorial.experiments.marzban.claims import (
    hat_claims,
    noise_free_claim,
    saliency_claim,
    tornado_claims,
)
from evidence_tutorial.experiments.marzban.diagnosis import best_sizes, hat_diagnosis
from evidence_tutorial.experiments.marzban.figures import (
    loss_figure,
    saliency_figure,
    surface_figure,
)
from evidence_tutorial.experiments.shared import pooled

HAT = load_dataset("mexican-hat", n_train=100)
STORMS = load_dataset("supercells")


@pytest.fixture(autouse=True)
def own_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("EVIDENCE_TUTORIAL_CACHE", str(tmp_path))
    yield
    plt.close("all")


def test_the_three_losses_are_mean_cross_entropies_and_are_drawn():
    fresh = load_dataset("mexican-hat", seed=9)
    table = marzban.loss_sweep(HAT, sizes=[2], fresh=fresh, n_networks=2)
    (net,) = marzban.best_networks(HAT, sizes=[2], n_networks=2)
    row = table.loc[table["log_evidence"].idxmax()]
    for column, X, y in [
        ("train_loss", HAT.X_train, HAT.y_train),
        ("validation_loss", HAT.X_test, HAT.y_test),
        ("fresh_loss", fresh.X_test, fresh.y_test),
    ]:
        assert_allclose(row[column], log_loss(y, net.predict_proba(X, moderated=False)))
    bold = loss_figure(table).axes[1].lines[-1]
    assert_allclose(bold.get_xydata(), [[2, table["log_evidence"].mean()]])


def test_both_saliencies_follow_from_the_matrix_a():
    units = marzban.unit_saliency(HAT, n_hidden=3, n_networks=1)
    (net,) = marzban.best_networks(HAT, sizes=[3], n_networks=1)
    A, v = net.posterior_.A, net.coefs_[1][:, 0]  # with free biases, v comes last in A
    by_unit = units.sort_values("unit")
    assert_allclose(
        by_unit["saliency"], v**2 / np.diag(np.linalg.inv(A))[-3:], atol=1e-9
    )
    assert_allclose(by_unit["printed"], v**2 / np.diag(A)[-3:])
    bars = saliency_figure(units).axes[0].patches
    assert_allclose([bar.get_height() for bar in bars], units["saliency"])


def test_a_change_to_the_score_leaves_the_training_alone():
    table = hat_diagnosis(sizes=[2], n_sets=1, n_networks=1).set_index("change")
    evidence, loss = table["log_evidence"], table["train_loss"]
    assert_allclose(evidence["none"] - evidence["no symmetry term"], np.log(2 * 2**2))
    assert_allclose(loss[["exact curvature", "distinct copies only"]], loss["none"])
    assert table.loc["α fixed at 0.01", "alpha"] == [0.01]


def invented_sweep(validation, evidence, train):
    columns = {
        "n_hidden": [2, 3, 4, 8, 15],
        "train_loss": train,
        "validation_loss": validation,
        "log_evidence": evidence,
    }
    return pd.concat(pd.DataFrame(columns).assign(seed=seed) for seed in range(3))


AS_PUBLISHED = invented_sweep([5, 3, 2, 4, 6], [-5, -3, -2, -4, -6], [5, 4, 3, 2, 1])


def test_the_rules_accept_the_published_shapes_and_reject_their_opposites():
    assert [c.verdict for c in hat_claims(AS_PUBLISHED)[:4]] == 4 * ["reproduced"]
    opposite = invented_sweep([1, 3, 5, 4, 4], [1, 2, 3, 4, 5], [1, 2, 3, 4, 5])
    assert [c.verdict for c in hat_claims(opposite)[:4]] == 4 * ["not reproduced"]
    # The claims about his evidence are measured, but get no verdict either way.
    for sweep, count in (AS_PUBLISHED, 3), (opposite, 0):
        _, _, _, _, peak, onset, mirror = hat_claims(sweep)
        for claim in peak, onset, mirror:
            assert claim.verdict == "not comparable"
            assert f"holds in {count} of 3" in claim.ours


def test_best_sizes_finds_the_peak_the_minimum_and_the_rise():
    table = AS_PUBLISHED.assign(change="none", fresh_loss=[5, 1, 2, 4, 6] * 3)
    assert best_sizes(table).iloc[0].tolist() == ["none", 0, 4, 3, 5]


@pytest.mark.parametrize(
    ("count", "verdict"), [(4, "reproduced"), (6, "not reproduced")]
)
def test_the_saliency_and_noise_free_rules(count, verdict):
    units = pd.DataFrame({"seed": 0, "network": 0, "active": np.arange(30) < count})
    assert saliency_claim(units).verdict == verdict
    sweep = pd.DataFrame({"seed": 0, "train_error": [9, count - 4]})
    assert noise_free_claim(sweep).verdict == verdict


def test_the_stand_in_gets_no_verdict_even_when_it_agrees():
    sweep = pd.DataFrame({"n_hidden": [2, 8], "log_evidence": [-1, -2]})
    claims = tornado_claims(sweep, sweep.assign(agreement=100, pieces=2))
    assert {claim.verdict for claim in claims} == {"not comparable"}


def test_the_evidence_and_the_loss_are_explained_in_different_passages():
    rest = AS_PUBLISHED.assign(
        train_error=0, network=0, active=True, agreement=100, pieces=1
    )
    passage = {c.id: c.passage for c in marzban.judge_tables(*[rest] * 5)}
    assert passage["marzban-fig02-validation"] == "overfitting-needs-a-weak-prior"
    assert passage["marzban-fig02-onset"] == "most-of-the-climb-is-copies-counted-twice"


def test_every_study_of_the_hat_takes_the_same_number_of_rows():
    small = {"n_sets": 1, "n_train": 100, "n_networks": 1}
    (net,) = marzban.best_networks(HAT, sizes=[2], n_networks=1)
    units = marzban.hat_saliency(n_hidden=2, **small)
    assert_allclose(units["log_evidence"], net.log_evidence_)
    assert set(hat_diagnosis(sizes=[2], **small)["n_train"]) == {100}


def test_pieces_of_known_surfaces():
    x, y, z = np.meshgrid(*[np.linspace(-1, 1, 21)] * 3)
    ball = (x + 0.5) ** 2 + y**2 + z**2 < 0.1
    volumes = [x > 2, x > 0.5, ball, ball | (x > 0.5), np.abs(x + y) < 0.5]
    assert [surfaces.count_pieces(volume) for volume in volumes] == [0, 1, 1, 2, 2]
    assert surfaces.count_pieces(volumes[3][:, :, 10]) == 2  # a circle and a line


def test_the_wire_frame_lies_where_the_probability_is_one_half():
    (net,) = marzban.best_networks(STORMS, sizes=[0], n_networks=1)
    (ax,) = surface_figure(net, STORMS).axes
    wires = np.hstack([line.get_data_3d() for line in ax.lines])
    assert_allclose(net.predict_proba(wires.T), 0.5, atol=0.01)
    with pytest.raises(ValueError, match="three inputs"):
        surface_figure(net, HAT)


def test_partitions_hold_out_every_row_once_and_keep_days_whole():
    parts = rare_events.partitions(STORMS)
    held_out = np.vstack([part.X_test for part in parts])
    assert sorted(held_out.tolist()) == sorted(pooled(STORMS).X_train.tolist())
    for part in parts:
        assert not set(part.groups_train) & set(part.groups_test)


def test_held_out_logistic_forecasts_have_the_known_auc():
    forecasts = rare_events.held_out_forecasts(STORMS, sizes=[0], n_networks=1)
    auc = rare_events.forecast_scores(forecasts)["auc"]
    assert auc.mean() == pytest.approx(0.82, abs=0.01)
    with pytest.raises(ValueError, match="two classes"):
        rare_events.held_out_forecasts(load_dataset("neal"))


def test_scores_and_reliability_on_a_case_done_by_hand():
    forecasts = pd.DataFrame({"event": [0, 0, 0, 1], "probability": [0, 0.2, 0.8, 0.6]})
    forecasts = forecasts.assign(n_hidden=2, fold=0, base_rate=0.5)
    scores = rare_events.forecast_scores(forecasts).iloc[0]
    assert_allclose(scores[["error", "brier", "skill", "auc"]], [25, 0.21, 0.16, 2 / 3])
    bins = rare_events.reliability(forecasts, edges=[0, 0.5, 0.9, 1])
    assert_allclose(
        bins[["n_rows", "probability", "frequency"]], [[2, 0.1, 0], [2, 0.7, 0.5]]
    )
