"""Laplace's approximation at a minimum: the Gaussian posterior and the evidence."""

from dataclasses import dataclass

import numpy as np
from scipy.special import logsumexp

from . import Array, equations
from .curvature import data_curvature, width
from .hessian import Expansion, expand
from .network import Examples, Network
from .noise import spare_rows
from .priors import Prior
from .recipe import Recipe
from .symmetry import log_distinct_copies, log_overlapping_copies

#: Where α is integrated out, ln α is uniform between these: Eq. 6's Ω is their ratio.
ALPHA_RANGE = (0.03, 30.0)


@dataclass(frozen=True, repr=False)
class Evidence:
    """The terms of Eq. 3, in nats.

    Attributes
    ----------
    data_error : float
        G = -ln p(D | w): the cross-entropy or, for a regression, the squared error
        times β/2, with the Gaussian's normaliser.
    penalty : float
        Σ_k α_k E^k, with the biases' share if they have a prior.
    occam_weights : float
        Eq. 5, without its symmetry term.
    symmetry : float
        The log of the number of equivalent minima.
    occam_alpha : float
        Eq. 6; zero if α was fixed.
    occam_beta : float
        The same for a regression's noise precisions, with N - γ in the place of γ, and
        the price of the noise's tails and slopes if it has any.
    """

    data_error: float
    penalty: float
    occam_weights: float
    symmetry: float
    occam_alpha: float
    occam_beta: float = 0.0

    @property
    def cost(self) -> float:
        """Eq. 4."""
        return self.data_error + self.penalty

    @property
    def total(self) -> float:
        """Eq. 3, the log evidence."""
        occam = self.occam_weights + self.symmetry, self.occam_alpha + self.occam_beta
        return float(equations.log_evidence(*np.array([self.cost, *occam])))

    def __repr__(self) -> str:
        terms = [
            ("-data_error", -self.data_error, "G, in Eq. 4"),
            ("-penalty", -self.penalty, "weight decay, in Eq. 4"),
            ("+occam_weights", self.occam_weights, "Eq. 5"),
            ("+symmetry", self.symmetry, "in Eq. 5"),
            ("+occam_alpha", self.occam_alpha, "Eq. 6"),
            *[("+occam_beta", self.occam_beta, "Eq. 6, for the noise")]
            * bool(self.occam_beta),
            ("=total", self.total, "Eq. 3"),
        ]
        lines = [f"  {name:<15}{value:9.2f}   {note}" for name, value, note in terms]
        return "\n".join(["Evidence (nats)", *lines])


@dataclass(frozen=True, eq=False)
class Posterior:
    """A Gaussian over the weights of one network.

    Attributes
    ----------
    network : Network
    weights : ndarray of shape (W,)
        Its centre, laid out as `Network` describes.
    groups : boolean ndarray of shape (K, W)
        Which weights share each α. Biases are in no group.
    alpha, gamma : ndarray of shape (K,)
    bias_precision : float
        Zero if the biases are free.
    counted : boolean ndarray of shape (W,)
        The V weights that have a prior: all of them, unless the biases are free.
    A : ndarray of shape (V, V)
        The matrix whose determinant entered the evidence.
    covariance : ndarray of shape (W, W)
        A⁻¹ under the recipe's rule for γ and error bars, so the inverse of `A` only if
        the evidence has the same rule, as in the paper's recipe. Zero for free biases.
    group_names : tuple of str
        What each of `groups` holds, if the prior named them.
    """

    network: Network
    weights: Array
    groups: Array
    alpha: Array
    gamma: Array
    bias_precision: float
    counted: Array
    A: Array
    covariance: Array
    group_names: tuple[str, ...] = ()

    @property
    def prior(self) -> Prior:
        """The groups and the bias precision, as a `Prior`."""
        return Prior(self.groups, self.bias_precision, self.group_names)


def laplace(
    network: Network,
    w: Array,
    examples: Examples,
    prior: Prior,
    alpha: Array,
    recipe: Recipe,
    *,
    alpha_was_fitted: bool = True,
    local: Expansion | None = None,
) -> tuple[Posterior, Evidence]:
    """Fit a Gaussian to the posterior at `w`, and evaluate Eqs. 3-6.

    Parameters
    ----------
    network : Network
    w : ndarray of shape (W,)
        A minimum of the cost for `alpha`.
    examples : Examples
    prior : Prior
    alpha : ndarray of shape (K,)
    recipe : Recipe
    alpha_was_fitted : bool
        If false, the evidence is conditional on α, and Eq. 6 is left out.
    local : Expansion, optional
        G's expansion at `w`, if it is already known.

    Returns
    -------
    Posterior, Evidence
    """
    local = local or expand(network, w, examples)
    widths = {
        rule: width(
            data_curvature(rule, local, prior), prior, alpha, recipe.threshold(rule)
        )
        for rule in {recipe.gamma_curvature, recipe.evidence_curvature}
    }
    spread, volume = widths[recipe.gamma_curvature], widths[recipe.evidence_curvature]
    gamma, covariance = spread.gamma, spread.covariance

    decay = prior.all_alpha(alpha), prior.all_groups
    symmetry = equations.log_symmetry(network.n_hidden) * (recipe.symmetry == "full")
    if recipe.symmetry == "distinct":
        A = equations.cost_hessian(local.gauss_newton, *decay)
        symmetry = log_distinct_copies(network, w, A)
    elif recipe.symmetry == "overlap":
        symmetry = log_overlapping_copies(network, w, covariance)
    occam_alpha = equations.log_occam_alpha(gamma, recipe.omega)
    occam_beta = 0.0
    if examples.likelihood.fits_beta:
        spare = spare_rows(network, w, examples, local, covariance)
        occam_beta = float(equations.log_occam_alpha(spare, recipe.omega))
    evidence = Evidence(
        data_error=float(local.error + examples.log_normaliser),
        penalty=float(equations.cost(local.error, w, *decay) - local.error),
        occam_weights=volume.log_occam,
        symmetry=symmetry,
        occam_alpha=float(occam_alpha) if alpha_was_fitted else 0.0,
        occam_beta=occam_beta + examples.likelihood.log_occam,
    )
    posterior = Posterior(
        network,
        w,
        prior.groups,
        alpha,
        gamma,
        prior.bias_precision,
        prior.counted,
        volume.A,
        covariance,
        prior.names,
    )
    return posterior, evidence


def integrate_alpha(posterior: Posterior) -> float:
    """Return Eq. 6 as an integral over `ALPHA_RANGE`, and not as a Gaussian's width.

    Eq. 6 charges nothing for a group that is switched off. This charges it for each α
    in the range that would have fitted worse. The groups are taken one at a time, with
    G quadratic in the weights, and the fitted α is taken to be the peak.
    """
    low, high = ALPHA_RANGE
    grid, total = low * (high / low) ** np.linspace(0.01, 0.99, 50)[:, None], 0.0
    for group, alpha in zip(posterior.groups, posterior.alpha, strict=True):
        variances, axes = np.linalg.eigh(posterior.covariance[np.ix_(group, group)])
        squares = (posterior.weights[group] @ axes) ** 2
        # How the precision along each axis of the posterior grows with α
        growth = np.maximum(
            1 + (grid - alpha) * variances, grid / alpha * (grid < alpha)
        )
        change = np.log(grid / alpha / growth) - (grid - alpha) * squares / growth
        total += logsumexp(np.minimum(change.sum(axis=1) / 2, 0), b=1 / len(grid))
    return float(total)


def saliency(posterior: Posterior) -> Array:
    """Return how firmly the data need each hidden unit, of shape (H,).

    This is v² / (A⁻¹)_vv for each weight v that leaves the unit, summed over outputs:
    twice the rise in cost if v were set to zero and the other weights adjusted.
    """
    outgoing = posterior.network.blocks.outgoing
    variances = posterior.covariance.diagonal()[outgoing]
    return (posterior.weights[outgoing] ** 2 / variances).sum(axis=1)
