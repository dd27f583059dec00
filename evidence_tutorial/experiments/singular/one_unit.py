"""The Occam factor of the network a = v tanh(ux), by quadrature and by Laplace.

The inputs are quantiles of a standard normal, and each is labelled 1 in exactly the
share of its rows that the true network says. So G is N times a fixed function of the
weights, and no sampling noise blurs the growth with N. Both weights have α = 1.
"""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from scipy.integrate import trapezoid
from scipy.optimize import minimize
from scipy.special import expit
from scipy.stats import norm

from evidence_tutorial.core import Array
from evidence_tutorial.core.equations import log_symmetry
from evidence_tutorial.core.hessian import expand
from evidence_tutorial.core.network import Examples, Network, as_inputs

from ..shared.statistics import stack

INPUTS = norm.ppf((np.arange(40) + 0.5) / 40)
ROW_COUNTS = tuple(round(n) for n in np.geomspace(10, 1e6, 11))
#: The (u, v) that label the rows.
TRUTHS = {"needed unit": (1.0, 2.0), "spare unit": (0.0, 0.0)}

# Steps that widen from a millionth, to resolve a narrow peak and the prior's tails.
_OFFSETS = 1e-4 * np.sinh(np.linspace(-12, 12, 401))


def excess_error(u: Array, v: Array, truth: Sequence[float]) -> Array:
    """Return G / N at weights of shape (...), less its value at the `truth`, (u, v)."""
    best = truth[1] * np.tanh(truth[0] * INPUTS)
    a = v[..., None] * np.tanh(u[..., None] * INPUTS)
    rise = np.logaddexp(0, a) - np.logaddexp(0, best) - expit(best) * (a - best)
    return rise.mean(axis=-1)


def occam_factors(
    truth: Sequence[float], row_counts: Sequence[float] = ROW_COUNTS
) -> pd.DataFrame:
    """Find the log Occam factor: the log evidence less the best log likelihood.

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
    # Flipping the unit changes nothing, so integrate over u ≥ 0 and double.
    true_u, true_v = abs(truth[0]), truth[1] * np.sign(truth[0])
    u = np.unique(np.maximum(true_u + _OFFSETS, 0))[:, None]
    v = true_v + _OFFSETS
    excess, prior = excess_error(u, v, truth), norm.pdf(u) * norm.pdf(v)
    halves = [
        trapezoid(trapezoid(prior * np.exp(-n * excess), v), u[:, 0])
        for n in row_counts
    ]
    return pd.DataFrame(
        {
            "n_train": row_counts,
            "quadrature": np.log(2 * np.array(halves)),
            "laplace": [_laplace(truth, n) for n in row_counts],
        }
    )


def occam_growth() -> pd.DataFrame:
    """Stack `occam_factors` for each of the `TRUTHS`, named in a column ``truth``."""
    return stack(occam_factors(w).assign(truth=name) for name, w in TRUTHS.items())


def _laplace(truth: Sequence[float], n_rows: float) -> float:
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
    copies = log_symmetry(1) if np.abs(peak.x).max() > 1e-3 else 0.0
    return float(-peak.fun - np.linalg.slogdet(A)[1] / 2 + copies)
