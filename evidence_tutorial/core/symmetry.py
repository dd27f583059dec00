"""Count the copies of a minimum that really differ.

Eq. 5 counts N_h! 2^N_h copies. But flipping the sign of a *dead* unit, or swapping two
*duplicate* units, gives back the same weights, and those copies should count once. The
``"distinct"`` rule calls two arrangements the same if they are within one posterior
standard deviation. The ``"overlap"`` rule has no threshold: it counts them as the same
to the extent that their Gaussians overlap, which matters when many units are weak.
"""

import numpy as np
from scipy.special import gammaln

from . import Array
from .equations import log_symmetry
from .network import Network


def log_distinct_copies(network: Network, w: Array, A: Array) -> float:
    """Count the copies of w, (W,), that differ, as the precision A, (W, W), judges."""
    index = network.blocks.units
    units = w[index]
    blocks = A[index[:, None, :, None], index[None, :, None, :]]  # unit i by unit j
    own = blocks[np.arange(len(units)), np.arange(len(units))]
    live = np.einsum("ia,iab,ib->i", 2 * units, own, 2 * units) > 1

    same = np.eye(len(units), dtype=bool)
    for sign in (1, -1):
        # The swap moves unit i by -gap, and unit j by sign * gap.
        gap = units[:, None] - sign * units
        metric = own[:, None] + own - 2 * sign * blocks
        same |= np.einsum("ija,ijab,ijb->ij", gap, metric, gap) <= 1
    return _log_arrangements(live, same.sum(axis=1))


def log_overlapping_copies(network: Network, w: Array, covariance: Array) -> float:
    """Count the copies of w, (W,), in fractions, by the `covariance`, (W, W).

    Two Gaussians of one shape, d standard deviations apart, overlap by exp(-d²/8), in
    Bhattacharyya's measure. Each unit is measured by its marginal covariance, because
    the other units can make up for a change in it.
    """
    index = network.blocks.units
    index = index[:, covariance.diagonal()[index].all(axis=0)]  # free biases have none
    units, marginals = w[index], covariance[index[:, :, None], index[:, None, :]]
    # Unit i, in its own metric, moves to where unit j is, or to its mirror image.
    gaps = units[:, None] - np.array([units, -units])[:, None]
    squares = (gaps @ np.linalg.inv(marginals) * gaps).sum(axis=-1)
    straight, flipped = np.exp(-(squares + squares.swapaxes(1, 2)) / 16)
    sides = 1 + flipped.diagonal()  # 1 for a firm unit, and 2 for a dead one
    same = (straight + flipped) / np.sqrt(np.outer(sides, sides))
    return _log_arrangements(1 - np.log2(sides), same.sum(axis=1))


def _log_arrangements(live: Array, m: Array) -> float:
    """Return ln(N_h! 2^live / Π m!), where each unit, (H,), is one of m alike."""
    # Each of a set's m units contributes 1/m of the set's ln m!.
    swaps = (gammaln(m + 1) / m).sum()
    flips = (1 - live).sum() * np.log(2)
    return max(0.0, float(log_symmetry(len(live)) - swaps - flips))
