import matplotlib.pyplot as plt
import numpy as np
import pytest

from evidence_tutorial import load_dataset
from evidence_tutorial.experiments import hessian
from evidence_tutorial.experiments.hessian.figures import (
    lanczos_figure,
    plot_threshold,
    rules_figure,
    stopping_figure,
)
from evidence_tutorial.experiments.shared.sweeps import size_sweep

DATA = load_dataset("ripley", n_train=60, n_test=50)


@pytest.fixture(autouse=True)
def empty_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("EVIDENCE_TUTORIAL_CACHE", str(tmp_path))
    yield
    plt.close("all")


def test_repaired_curvatures_keep_gamma_in_range():
    table = hessian.compare_rules(DATA, n_networks=2)
    assert list(table["rule"]) == list(np.repeat(hessian.study.RULES, 2))
    assert table.query("rule != 'positive'")["lowest_gamma"].between(0, 2).all()
    drawn = rules_figure(table).axes[1].lines[0].get_xdata()
    np.testing.assert_array_equal(drawn, table["log_evidence"][:2])


def test_a_threshold_above_every_eigenvalue_removes_the_determinant():
    table = hessian.threshold_sweep(DATA, sizes=[2], thresholds=[0, 1e9], n_networks=1)
    net = size_sweep(DATA, sizes=[2], n_networks=1).iloc[0]
    prior_only = 6 / 2 * np.log(net["alpha"][0])
    expected = net["log_evidence"] - net["occam_weights"] + prior_only
    assert list(table["n_dropped"]) == [0, 6]
    assert table["log_evidence"][1] == pytest.approx(expected)
    drawn = plot_threshold(table, threshold=1e9).lines[1].get_ydata()
    assert drawn == pytest.approx([expected])
    # At the lowest threshold there is only one curve to name.
    (label,) = plot_threshold(table, threshold=0).get_legend().get_texts()
    assert label.get_text() == "all positive eigenvalues"


def test_squaring_omega_costs_a_group_ln_2():
    table = hessian.omega_sweep(DATA, omegas=[1e3, 1e6], n_networks=1)
    evidence = table.query("prior == 'single'")["log_evidence"]
    assert evidence.diff().iloc[1] == pytest.approx(-np.log(2))
    assert list(table["n_groups"].unique()) == [1, 2, 3]


def test_a_tighter_tolerance_continues_the_same_descent():
    table = hessian.stopping_early(DATA, tolerances=[1e-2, 1e-10], n_networks=2)
    loose, tight = (table[table["tolerance"] == t] for t in (1e-2, 1e-10))
    assert np.all(tight["cost"].to_numpy() < loose["cost"].to_numpy())
    assert loose["n_negative"].min() > 0 == tight["n_negative"].max()
    assert stopping_figure(table).axes[0].lines[0].get_ydata()[0] == 0


def test_lanczos_is_compared_with_the_dense_values():
    table = hessian.lanczos_sweep(DATA, sizes=[2, 5], steps=[1, 30], n_probes=100)
    assert list(table["n_weights"]) == [9, 9, 21, 21]
    for name in ["log_det", "gamma"]:
        z = (table[name] - table[f"{name}_dense"]) / table[f"{name}_se"]
        assert (
            z[table["n_steps"] == 30].abs().max() < 4 < z[table["n_steps"] == 1].min()
        )
    # A probe's basis has no more vectors than there are weights.
    assert list(table["memory"]) == [900, 900 * 9, 2100, 2100 * 21]
    ax = lanczos_figure(table).axes[3]
    assert list(ax.lines[-1].get_ydata()) == [9**2, 21**2]
    assert [tick.get_text() for tick in ax.get_xticklabels(which="both")] == ["9", "21"]
