"""Laplace's evidence beside the true one: sampled for networks, summed for one unit."""

from collections.abc import Sequence
from itertools import product
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.figure import Figure
from scipy.integrate import trapezoid
from scipy.optimize import minimize
from scipy.special import expit
from scipy.stats import norm

from evidence_tutorial import Dataset, EvidenceMLPClassifier, Recipe, load_dataset
from evidence_tutorial.core import Array
from evidence_tutorial.core.hessian import expand
from evidence_tutorial.core.laplace import Evidence, laplace
from evidence_tutorial.core.network import Examples, Network, as_inputs
from evidence_tutorial.core.priors import Prior
from evidence_tutorial.core.recipe import as_recipe
from evidence_tutorial.estimators.validation import check_training_table
from evidence_tutorial.plots import legend_above, look, panels, styled

from .shared.ensembles import fit_networks, log_likelihoods, training
from .shared.figures import Outputs
from .shared.sampling import sample_case
from .shared.store import Numbers, stored_map

REAL_TABLES = ("species", "jobs", "labour", "votes", "mortgages", "cells", "ionosphere")
#: The `survey`'s problems, its training rows and its sizes.
DATASETS = ("xor", "ripley", "yin-yang", *REAL_TABLES)
N_ROWS = 120
SIZES = (0, 3, 8)
N_RESTARTS = 3
#: The sampler's first effort. With half of it, the runs can agree and yet be nats low.
EFFORT = {"n_particles": 32, "n_leapfrog": 50, "tame": False}

#: Ways to score one minimum, by column. "mended" counts only distinct copies.
FORMULAS = {
    "bias_prior": Recipe.paper(free_biases=False),
    "mended": Recipe.paper(free_biases=False, symmetry="distinct"),
    "all_copies": Recipe.modern(symmetry="full"),
    "modern": Recipe.modern(),
}
NAMES = {
    "paper": "paper's formula",
    "bias_prior": "with a bias prior",
    "mended": "mended formula",
    "all_copies": "modern, all copies",
    "modern": "modern formula",
}

#: The one-unit network's inputs, and the numbers of rows that share them.
INPUTS = norm.ppf((np.arange(40) + 0.5) / 40)
ROW_COUNTS = tuple(round(n) for n in np.geomspace(10, 1e6, 11))


def size_audit(
    datasets: Sequence[Dataset | str] = ("ripley",),
    *,
    sizes: Sequence[int] = SIZES,
    prior: str = "single",
    seed: int = 0,
    recipe: str | Recipe = "modern",
    alpha: float | None = None,
) -> pd.DataFrame:
    """Fit each size to each data set, and find ln p(D | α) at its α in every way.

    Parameters
    ----------
    datasets : sequence of Dataset or str
    sizes : sequence of int
        Numbers of hidden units.
    prior : {"single", "layer", "ard"}
    seed : int
    recipe : str or Recipe
        It sets α, and chooses among three restarts. Its biases need a prior.
    alpha : float, optional
        A value at which to hold α instead.

    Returns
    -------
    DataFrame
        A row for each ``dataset`` and ``n_hidden``, with the first group's ``alpha``.
        ``sampled`` is the reference, and NaN unless the sampler ``trusted`` it; its
        standard error is ``exact_se``. ``bias_prior``, ``mended``, ``all_copies`` and
        ``modern`` score the fitted network by each of `FORMULAS`, and ``paper`` is the
        paper's recipe at the same α. None includes Eq. 6. ``evidence_trusted`` is the
        network's own flag. ``plain_loss``, ``uncorrected_loss`` (MacKay's moderation),
        ``moderated_loss`` and ``sampled_loss`` are test losses, in nats per row.
    """
    if as_recipe(recipe).free_biases:
        raise ValueError(
            "This recipe's biases have no prior, so it has no evidence to sample. Use "
            "recipe='modern' or recipe=Recipe.paper(free_biases=False)."
        )
    loaded = [load_dataset(d, seed=seed) if isinstance(d, str) else d for d in datasets]
    cases = list(product(loaded, sizes))
    fixed = {} if alpha is None else {"alpha": alpha, "update_alpha": False}
    tasks = [training(*case, prior, recipe, N_RESTARTS, seed, fixed) for case in cases]
    scores = pd.DataFrame(stored_map(score_formulas, tasks, title="Laplace"))
    labels, samplers = [], []
    for (data, n_hidden), found in zip(cases, scores.pop("alphas"), strict=True):
        alphas = [float(f"{value:.3g}") for value in found]
        labels += [{"dataset": data.name, "n_hidden": n_hidden, "alpha": alphas[0]}]
        same = {"n_hidden": n_hidden, "prior": prior, "alpha": alphas}
        settings = same | EFFORT | {"random_state": seed}
        samplers += [{"data": data, "settings": settings, "max_raises": 1}]
    runs = pd.DataFrame(stored_map(sample_case, samplers, title="Sampling"))
    runs["sampled"] = runs["exact"].where(runs["trusted"])
    return pd.DataFrame(labels).join([runs, scores])


def survey(*, recipe: str | Recipe = "modern", seed: int = 0) -> pd.DataFrame:
    """Return the `size_audit` of ten problems, seven of them real, on 120 rows each."""
    return size_audit(survey_tables(seed=seed), recipe=recipe, seed=seed)


def survey_tables(names: Sequence[str] = DATASETS, *, seed: int = 0) -> list[Dataset]:
    """Load each data set with `N_ROWS` training rows."""
    return [load_dataset(name, n_train=N_ROWS, seed=seed) for name in names]


def score_formulas(data: Dataset, settings: dict[str, Any]) -> Numbers:
    """Fit a network, and return the part of its `size_audit` that needs no sampling."""

    def best(**changes: Any) -> EvidenceMLPClassifier:
        networks = fit_networks(data, settings | changes).networks
        return max(networks, key=lambda net: (net.converged_, net.log_evidence_))

    net = best()
    scores = {name: rescore(net, data, rule) for name, rule in FORMULAS.items()}
    fixed = best(recipe="paper", alpha=net.alpha_, update_alpha=False)
    scores["paper"] = fixed.evidence_
    outputs = {
        "plain_loss": net.predict_proba(data.X_test, moderated=False),
        "moderated_loss": net.predict_proba(data.X_test),
    }
    net.stretch_ = 1.0
    outputs["uncorrected_loss"] = net.predict_proba(data.X_test)
    return {
        "alphas": net.alpha_,
        "evidence_trusted": net.evidence_trusted_,
        **{name: terms.total - terms.occam_alpha for name, terms in scores.items()},
        **{k: -log_likelihoods(p, data.y_test).mean() for k, p in outputs.items()},
    }


def rescore(net: EvidenceMLPClassifier, data: Dataset, recipe: Recipe) -> Evidence:
    """Evaluate Eqs. 3-6 by `recipe`, at the minimum that `net` found on `data`."""
    found = net.posterior_
    examples = check_training_table(net, data.X_train, data.y_train).examples
    prior = Prior(found.groups, 0.0 if recipe.free_biases else net.bias_precision)
    at = found.network, found.weights, examples, prior, found.alpha, recipe
    return laplace(*at, alpha_was_fitted=net.update_alpha)[1]


def errors(table: pd.DataFrame) -> pd.DataFrame:
    """Return each formula's log evidence in a `size_audit`, less the sampled one."""
    return table[list(NAMES)].sub(table["sampled"], axis=0)


def ripley_curves(*, seed: int = 0) -> dict[str, pd.DataFrame]:
    """Return the `size_audit` of Ripley's data by the "mended" and "modern" recipes."""
    sizes = (2, 3, 4, 5, 6, 8, 12)
    return {
        name: size_audit(["ripley"], sizes=sizes, recipe=FORMULAS[name], seed=seed)
        for name in ("mended", "modern")
    }


@styled
def headline_figure(curves: dict[str, pd.DataFrame]) -> Figure:
    """Draw `ripley_curves`: the formulas, and the sampled evidence ± two errors."""
    figure, axes = panels(2, height=3.6, sharey=True)
    titles = {"mended": "Ripley, at Eq. 9's α", "modern": "at the modern recipe's α"}
    for ax, (recipe, table) in zip(axes, curves.items(), strict=True):
        sizes, bars = table["n_hidden"], 2 * table["exact_se"]
        ax.errorbar(sizes, table["sampled"], bars, color="k", lw=2.4, label="sampled")
        for i, name in enumerate(["modern", "paper", "mended"]):
            if name in (recipe, "paper"):
                ax.plot(sizes, table[name], label=NAMES[name], **look(i))
        ax.set(title=titles[recipe], xlabel="hidden units", xticks=[2, 4, 6, 8, 12])
    axes[0].set_ylabel("log evidence (nats)")
    return legend_above(figure, columns=2)


def excess_error(u: Array, v: Array, truth: Sequence[float]) -> Array:
    """Return G / N, (...), for the logit v tanh(ux), less its value at the `truth`.

    Each of the `INPUTS` is labelled 1 in exactly the share of its rows that the true
    (u, v) says, so no sampling noise blurs the growth with N.
    """
    best = truth[1] * np.tanh(truth[0] * INPUTS)
    a = v[..., None] * np.tanh(u[..., None] * INPUTS)
    rise = np.logaddexp(0, a) - np.logaddexp(0, best) - expit(best) * (a - best)
    return rise.mean(axis=-1)


def occam_factors(
    truth: Sequence[float], row_counts: Sequence[float] = ROW_COUNTS
) -> pd.DataFrame:
    """Find the log evidence of v tanh(ux), with α = 1, less its best log likelihood.

    Parameters
    ----------
    truth : (float, float)
        The u and v of the network that labels the rows.
    row_counts : sequence of float
        Values of N. The grid resolves the posterior up to about a million.

    Returns
    -------
    DataFrame
        A row for each ``n_train``, with the answers of ``quadrature`` and ``laplace``.
    """
    # Steps that widen from a millionth, to resolve a narrow peak and the prior's tails.
    offsets = 1e-4 * np.sinh(np.linspace(-12, 12, 401))
    # Flipping the unit changes nothing, so integrate over u ≥ 0 and double.
    u = np.unique(np.maximum(abs(truth[0]) + offsets, 0))[:, None]
    v = truth[1] * np.sign(truth[0]) + offsets
    excess, prior = excess_error(u, v, truth), norm.pdf(u) * norm.pdf(v)
    rows = []
    for n in row_counts:
        half = trapezoid(trapezoid(prior * np.exp(-n * excess), v), u[:, 0])
        rows += [(n, np.log(2 * half), _one_unit_laplace(truth, n))]
    return pd.DataFrame(rows, columns=["n_train", "quadrature", "laplace"])


def _one_unit_laplace(truth: Sequence[float], n_rows: float) -> float:
    """Eqs. 4 and 5 with the exact Hessian, counting the mirror image if it differs."""
    shares = expit(truth[1] * np.tanh(truth[0] * INPUTS))
    counts = np.full(len(INPUTS), n_rows / len(INPUTS))
    examples = Examples(as_inputs(INPUTS[:, None]), shares[None], counts)
    network = Network(n_inputs=1, n_hidden=1)
    # Where u and v lie among the network's weights. Its two biases stay at zero.
    place = np.eye(4)[np.append(network.blocks.from_inputs, network.blocks.outgoing)]

    def cost(w: Array) -> float:
        return float(n_rows * excess_error(w[0], w[1], truth) + w @ w / 2)

    peak = minimize(cost, np.array(truth), method="Nelder-Mead", tol=1e-7)
    A = place @ expand(network, peak.x @ place, examples).hessian @ place.T + np.eye(2)
    copies = 2 if np.abs(peak.x).max() > 1e-3 else 1
    return float(-peak.fun - np.linalg.slogdet(A)[1] / 2 + np.log(copies))


OUTPUTS: Outputs = {
    "exact-headline": lambda seed: headline_figure(ripley_curves(seed=seed)),
    "exact-survey": survey,
}
