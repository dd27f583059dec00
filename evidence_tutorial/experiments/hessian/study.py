"""What becomes of the evidence when the Hessian misbehaves, or is too large."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from evidence_tutorial import EvidenceMLPClassifier, Recipe
from evidence_tutorial.core import equations
from evidence_tutorial.core.hessian import expand
from evidence_tutorial.core.lanczos import lanczos_estimate
from evidence_tutorial.core.network import Array
from evidence_tutorial.datasets import Dataset

from ..shared.changes import rescore, training_examples
from ..shared.ensembles import N_NETWORKS, Training, train_ensembles
from ..shared.paper import PATIENT
from ..shared.parallel import cached_map
from ..shared.statistics import stack
from ..shared.store import Restarts, stored_restarts
from ..shared.sweeps import size_ensembles

RULES = ("positive", "clipped", "gauss-newton")
THRESHOLDS = (0.0, 0.01, 0.03, 0.1, 0.3, 1.0, 3.0, 10.0)
TOLERANCES = (1e-2, 1e-3, 1e-4, 1e-5, 1e-6, 1e-8, 1e-10)
#: On Vowel these give from 99 to 1,991 weights.
LANCZOS_SIZES = (4, 10, 22, 45, 90)


def curvatures(net: EvidenceMLPClassifier, data: Dataset) -> tuple[Array, Array, Array]:
    """Return ∇∇G, the Gauss-Newton matrix and the unrepaired A of Eq. 7.

    Each has shape (V, V), for the V weights of `net` that have a prior.
    """
    posterior = net.posterior_
    examples = training_examples(net, data.X_train, data.y_train)
    local = expand(posterior.network, posterior.weights, examples)
    A = local.hessian + np.diag(posterior.prior.precisions(posterior.alpha))
    block = np.ix_(posterior.counted, posterior.counted)
    return local.hessian[block], local.gauss_newton[block], A[block]


def compare_rules(
    data: Dataset,
    *,
    n_hidden: int = 2,
    prior: str = "ard",
    n_networks: int = N_NETWORKS,
    seed: int = 0,
) -> pd.DataFrame:
    """Train from the same starting weights under each of the `RULES` for curvature.

    Everything else is the paper's recipe. Arguments are as for `size_sweep`.

    Returns
    -------
    DataFrame
        A row a network: ``rule``, ``network``, ``log_evidence``, ``test_error``,
        ``converged``, and ``lowest_gamma``, the least γ_k at the end of any round.
    """
    recipes = [Recipe.paper(gamma_curvature=r, evidence_curvature=r) for r in RULES]
    usual = Training(data, n_hidden, prior, "paper", n_networks, seed, PATIENT)
    trainings = [replace(usual, recipe=recipe) for recipe in recipes]
    ensembles = train_ensembles(trainings, history=["gamma"])
    columns = ["rule", "network", "log_evidence", "test_error", "converged"]
    return stack(
        ensemble.table.assign(
            rule=rule,
            lowest_gamma=[net.history_["gamma"].min() for net in ensemble.networks],
        )[[*columns, "lowest_gamma"]]
        for rule, ensemble in zip(RULES, ensembles, strict=True)
    )


def threshold_sweep(
    data: Dataset,
    *,
    sizes: Sequence[int] = (0, 2, 3, 4, 6, 8),
    thresholds: Sequence[float] = THRESHOLDS,
    n_networks: int = N_NETWORKS,
    seed: int = 0,
) -> pd.DataFrame:
    """Score the same networks again, keeping only A's eigenvalues above a threshold.

    Returns
    -------
    DataFrame
        A row a network and threshold: ``n_hidden``, ``network``, ``threshold``,
        ``log_evidence`` and ``n_dropped``.
    """
    literal = Recipe.paper(evidence_curvature="positive")
    rows = []
    for ensemble in size_ensembles(data, sizes=sizes, n_networks=n_networks, seed=seed):
        examples = training_examples(ensemble.networks[0], data.X_train, data.y_train)
        for index, net in enumerate(ensemble.networks):
            values = np.linalg.eigvalsh(curvatures(net, data)[2])
            for cut in thresholds:
                rule = replace(literal, eigenvalue_threshold=cut)
                evidence = rescore(net, examples, rule).total
                rows.append((net.n_hidden, index, cut, evidence, np.sum(values <= cut)))
    columns = ["n_hidden", "network", "threshold", "log_evidence", "n_dropped"]
    return pd.DataFrame(rows, columns=columns)


def omega_sweep(
    data: Dataset,
    *,
    n_hidden: int = 2,
    omegas: Sequence[float] = (1e2, 1e3, 1e4, 1e6),
    n_networks: int = N_NETWORKS,
    seed: int = 0,
) -> pd.DataFrame:
    """Evaluate Eq. 6 for the same networks at each Ω, under each of the three priors.

    Returns
    -------
    DataFrame
        A row a network and Ω: ``prior``, ``n_groups``, ``network``, ``omega``,
        ``occam_alpha`` and ``log_evidence``.
    """
    usual = Training(data, n_hidden, "single", "paper", n_networks, seed, PATIENT)
    priors, rows = ("single", "layer", "ard"), []
    for ensemble in train_ensembles(replace(usual, prior=prior) for prior in priors):
        for index, net in enumerate(ensemble.networks):
            rest = net.log_evidence_ - net.evidence_.occam_alpha
            which = net.prior, len(net.gamma_), index
            for omega in omegas:
                term = float(equations.log_occam_alpha(net.gamma_, omega))
                rows.append((*which, omega, term, rest + term))
    columns = ["prior", "n_groups", "network", "omega", "occam_alpha", "log_evidence"]
    return pd.DataFrame(rows, columns=columns)


def stopping_early(
    data: Dataset,
    *,
    n_hidden: int = 6,
    alpha: float = 0.1,
    tolerances: Sequence[float] = TOLERANCES,
    n_networks: int = N_NETWORKS,
    seed: int = 0,
) -> pd.DataFrame:
    """Stop conjugate gradients at each tolerance, from the same starts, with α fixed.

    Returns
    -------
    DataFrame
        A row a network, tolerance and rule: ``tolerance``, ``network``, ``steps``,
        ``cost``, ``test_error``, ``n_negative`` (eigenvalues of A), ``rule`` and
        ``log_evidence``.
    """
    options = {"alpha": alpha, "update_alpha": False, **PATIENT}
    recipes = [Recipe.paper(tolerance=tolerance) for tolerance in tolerances]
    usual = Training(data, n_hidden, "single", "paper", n_networks, seed, options)
    ensembles = train_ensembles(replace(usual, recipe=recipe) for recipe in recipes)
    rows = []
    for tolerance, ensemble in zip(tolerances, ensembles, strict=True):
        examples = training_examples(ensemble.networks[0], data.X_train, data.y_train)
        for index, net in enumerate(ensemble.networks):
            state = {
                "tolerance": tolerance,
                "network": index,
                "steps": net.n_iter_,
                "cost": net.evidence_.cost,
                "test_error": ensemble.table["test_error"][index],
                "n_negative": np.sum(np.linalg.eigvalsh(curvatures(net, data)[2]) < 0),
            }
            for rule in RULES:
                evidence = rescore(net, examples, Recipe.paper(evidence_curvature=rule))
                rows.append({**state, "rule": rule, "log_evidence": evidence.total})
    return pd.DataFrame(rows)


def lanczos_sweep(
    data: Dataset,
    *,
    sizes: Sequence[int] = LANCZOS_SIZES,
    steps: Sequence[int] = (10, 20, 40, 80),
    n_probes: int = 16,
    alpha: float = 1.0,
    seed: int = 0,
) -> pd.DataFrame:
    """Compare Lanczos's estimates with dense values, on one network of each size.

    Each network is trained with α fixed. All numbers of `steps` share their probes.

    Returns
    -------
    DataFrame
        A row a size and number of steps: ``n_weights``, ``n_steps``; the estimates
        ``log_det`` and ``gamma``, each with ``_se`` and ``_dense``; and ``work``
        (leading multiply-adds) and ``memory`` (numbers in the largest array), each
        with ``_dense``.
    """
    recipe = Recipe.paper(
        tolerance=1e-5,
        free_biases=False,
        gamma_curvature="gauss-newton",
        evidence_curvature="gauss-newton",
    )
    options = {"alpha": alpha, "update_alpha": False}
    trainings = [Training(data, h, "single", recipe, 1, seed, options) for h in sizes]
    tasks = [
        {"restarts": one, "steps": tuple(steps), "n_probes": n_probes, "seed": seed}
        for one in stored_restarts(
            (data.X_train, data.y_train, training.settings()) for training in trainings
        )
    ]
    return stack(cached_map(_lanczos_and_dense, tasks, description="Lanczos"))


def _lanczos_and_dense(
    restarts: Restarts, steps: Sequence[int], n_probes: int, seed: int
) -> pd.DataFrame:
    (net,) = restarts.networks()
    fitted = net.posterior_
    examples = training_examples(net, restarts.X, restarts.y)
    problem = fitted.network, fitted.weights, examples, fitted.prior, fitted.alpha
    N, W = len(restarts.y), len(fitted.weights)
    dense = {
        "log_det_dense": np.linalg.slogdet(fitted.A)[1],
        "gamma_dense": fitted.gamma[0],
        "work_dense": N * W**2 + W**3 // 2,  # form A, then factorise and invert it
        "memory_dense": W**2,
    }
    rows = []
    for m in steps:
        rng = np.random.default_rng([seed, net.n_hidden])
        found = lanczos_estimate(*problem, rng, n_steps=m, n_probes=n_probes)
        taken = min(m, W)  # by then the basis spans every direction
        rows.append(
            {
                "n_weights": W,
                "n_steps": m,
                "log_det": found.log_det,
                "log_det_se": found.log_det_se,
                "gamma": found.gamma[0],
                "gamma_se": found.gamma_se[0],
                # The products, and then keeping the basis orthogonal.
                "work": n_probes * taken * W * (2 * N + 3 * taken),
                "memory": n_probes * taken * W,
                **dense,
            }
        )
    return pd.DataFrame(rows)
