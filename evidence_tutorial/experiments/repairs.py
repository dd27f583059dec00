"""What the climb mends, and how Lanczos's estimates compare with dense ones."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from evidence_tutorial import Dataset, Recipe, load_dataset
from evidence_tutorial.core.lanczos import lanczos_estimate

from .exact import REAL_TABLES, size_audit, survey_tables
from .shared.figures import Outputs
from .shared.statistics import stack
from .shared.sweeps import size_ensembles

#: The modern recipe with the climb, and without it.
SEARCHES = {
    "climb": Recipe.modern(),
    "Eq. 9": Recipe.modern(alpha_search="fixed-point"),
}


def climb_audit(*, seed: int = 0) -> pd.DataFrame:
    """Return the `size_audit` of eight units on the real tables, by ``search``."""
    tables = survey_tables(REAL_TABLES, seed=seed)
    return stack(
        size_audit(tables, sizes=[8], recipe=recipe, seed=seed).assign(search=name)
        for name, recipe in SEARCHES.items()
    )


def alpha_profile(name: str = "labour", *, seed: int = 0) -> pd.DataFrame:
    """Return the `size_audit` of eight units on a real table, at several fixed α."""
    tables = survey_tables([name], seed=seed)
    alphas = 0.1, 0.2, 0.5, 1, 2, 5, 10
    return stack(size_audit(tables, sizes=[8], alpha=a, seed=seed) for a in alphas)


def lanczos_sweep(
    data: Dataset,
    *,
    sizes: Sequence[int] = (4, 10, 22),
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
        A row for each size and number of steps: ``n_weights``, ``n_steps``; the
        estimates ``log_det`` and ``gamma``, each with ``_se`` and ``_dense``; and
        ``work`` (leading multiply-adds) and ``memory`` (numbers in the largest array),
        each with ``_dense``.
    """
    options = {"alpha": alpha, "update_alpha": False}
    how = {"recipe": "modern", "n_networks": 1, "options": options}
    rows = []
    for ensemble in size_ensembles(data, sizes=sizes, seed=seed, **how):
        fit, examples = ensemble.networks[0].posterior_, ensemble.rows.examples
        at = fit.network, fit.weights, examples, fit.prior, fit.alpha
        N, W = len(data.y_train), len(fit.weights)
        for n_steps in steps:
            rng = np.random.default_rng([seed, W])
            found = lanczos_estimate(*at, rng, n_steps=n_steps, n_probes=n_probes)
            m = min(n_steps, W)  # by then the basis spans every direction
            row = {
                "n_weights": W,
                "n_steps": n_steps,
                "log_det": found.log_det,
                "log_det_se": found.log_det_se,
                "log_det_dense": np.linalg.slogdet(fit.A)[1],
                "gamma": found.gamma[0],
                "gamma_se": found.gamma_se[0],
                "gamma_dense": fit.gamma[0],
                "work": n_probes * m * W * (2 * N + 3 * m),  # multiply; orthogonalise
                "work_dense": N * W**2 + W**3 // 2,  # form A; factorise and invert it
                "memory": m * W,
                "memory_dense": W**2,
            }
            rows.append(row)
    return pd.DataFrame(rows)


OUTPUTS: Outputs = {
    "repairs-climb": climb_audit,
    "repairs-profile": alpha_profile,
    "repairs-lanczos": lambda seed: lanczos_sweep(
        load_dataset("vowel"), sizes=[10], seed=seed
    ),
}
