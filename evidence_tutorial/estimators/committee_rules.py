"""Who sits on a committee, and which inputs it sees.

The estimator and the experiments share these functions. Section numbers are those of
Penny and Roberts (1999), and ``S`` counts the trained networks.
"""

from collections.abc import Callable

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import softmax

from ..core import Array
from .settings import SOFT_RULES, check_setting

MAX_CUTOFFS = 10


def member_weights(
    log_evidence: ArrayLike,
    *,
    rule: str,
    n_hidden: ArrayLike = 0,
    fresh_error: ArrayLike | None = None,
    n_members: int = 10,
    temperature: float = 1.0,
) -> Array:
    """Return each network's share of a committee's vote (§3.4).

    Parameters
    ----------
    log_evidence : array-like of shape (S,)
    rule, n_members, temperature
        As for `EvidenceCommitteeClassifier`. ``"best"`` is the paper's MaxEv, and
        ``"best-size"`` its MaxEvH. MedianErr and MinErr summarise ``"ranked"``.
    n_hidden, fresh_error : array-like of shape (S,)
        Each network's size; and its G + γ, which estimates its G on as many new rows.

    Returns
    -------
    ndarray of shape (S,)
        Weights that sum to 1. Of networks with equal evidence, the earlier ranks first.

    Examples
    --------
    >>> from evidence_tutorial.estimators.committee_rules import member_weights
    >>> member_weights([-12.0, -10.0, -11.0], rule="ranked", n_members=2)
    array([0. , 0.5, 0.5])
    """
    check_setting("rule", rule)
    check_setting("n_members", n_members)
    check_setting("temperature", temperature)
    scores = np.asarray(log_evidence, dtype=float)
    if scores.ndim != 1 or not len(scores) or not np.isfinite(scores).all():
        raise ValueError("log_evidence must hold one finite number for each network.")
    if rule == "blended":
        if fresh_error is None:
            raise ValueError("The blended rule needs each network's fresh_error.")
        scores = (scores - np.asarray(fresh_error)) / 2
    if rule in SOFT_RULES:
        return softmax(scores / temperature)

    if rule == "best-size":
        sizes = np.broadcast_to(n_hidden, scores.shape)
        best = max(np.unique(sizes), key=lambda size: scores[sizes == size].mean())
        seated = sizes == best
    else:
        rank = np.argsort(np.argsort(-scores, kind="stable"))
        seated = rank < (1 if rule == "best" else n_members)
    return seated / seated.sum()


def pooled_relevance(relevance: ArrayLike, *, weights: ArrayLike) -> Array:
    """Average the ARD networks' relevances, (S, D), by their `weights`, (S,).

    Each network's are first scaled to sum to 1, because a network can shrink all its
    input weights and make up for it in the output layer.

    Returns
    -------
    ndarray of shape (D,)
        Shares that sum to 1, or zeros if no input varies.
    """
    relevance = np.asarray(relevance, dtype=float)
    totals = relevance.sum(axis=1, keepdims=True)
    shares = relevance / np.where(totals > 0, totals, 1)
    return np.average(shares, axis=0, weights=np.asarray(weights, dtype=float))


def hard_ard(
    relevance: Array, log_evidence: Callable[[tuple[int, ...]], float]
) -> tuple[int, ...]:
    """Choose the inputs to keep, by their `relevance`, (D,), and evidence (§3.3.3).

    The paper chose by eye. We try ever larger sets of the most relevant inputs. One
    that ARD has switched off costs no evidence, so the curve levels off instead of
    falling, and we take the smallest set that comes within a nat of the best.
    """
    order = np.argsort(-relevance, kind="stable").tolist()
    counts = np.arange(1, len(order) + 1)
    if len(order) > MAX_CUTOFFS:
        counts = np.unique(np.geomspace(1, len(order), MAX_CUTOFFS).round().astype(int))
    sets = [tuple(sorted(order[:count])) for count in counts]
    heights = np.array([log_evidence(kept) for kept in sets])
    return sets[np.argmax(heights >= heights.max() - 1)]
