"""Re-estimate the noise of each output of a regression, as Eq. 9 does for α."""

from dataclasses import replace

import numpy as np

from . import Array, equations
from .backprop import Pass, batches
from .hessian import Expansion
from .likelihoods import Gaussian
from .network import Examples, Network
from .student import Noise, Student, fit_noise, log_student

#: A residual may be a mistake if it is so many times σ, and above the target's spread.
WILD = 6
#: For a target of unit variance. Without noise, β would grow for ever, and hidden units
#: would chase it along an ever narrower valley. A linear model has no such trouble.
MIN_BETA, MAX_BETA, MAX_LINEAR_BETA = 1e-2, 1e6, 1e10


def spare_shares(
    network: Network, w: Array, examples: Examples, covariance: Array
) -> Array:
    """Return each row's share of N - γ, (O, N), given A⁻¹, (W, W): 1 - its leverage."""
    parts, width = [], network.n_outputs * len(w)
    for batch in map(examples.take, batches(len(examples.counts), width)):
        forward = Pass(network, w, batch.inputs)
        J, M = forward.jacobian(), batch.curvature(forward.outputs)
        parts += [(covariance @ J * J).sum(axis=1) * M.diagonal().T / batch.counts]
    return np.maximum(1 - np.hstack(parts), 1e-6)  # rounding can reach zero


def spare_rows(
    network: Network, w: Array, examples: Examples, local: Expansion, covariance: Array
) -> Array:
    """Return N - γ for each β, (O,): the rows that are left to measure its noise.

    An output's γ is β times the variance of its fit, summed over the rows. Together
    they are the γ of Eq. 8, with the biases' share.

    Parameters
    ----------
    network : Network
    w : ndarray of shape (W,)
    examples : Examples
    local : Expansion
        At `w`.
    covariance : ndarray of shape (W, W)
        A⁻¹.
    """
    if network.n_outputs > 1:
        return spare_shares(network, w, examples, covariance) @ examples.counts
    n_rows, gamma = examples.counts.sum(), np.vdot(covariance, local.gauss_newton)
    return np.maximum([n_rows - gamma], 1e-6 * n_rows)  # that matrix has done the sum


def propose_beta(
    network: Network, w: Array, examples: Examples, local: Expansion, covariance: Array
) -> Array:
    """Return the new β, (O,). Arguments are as for `spare_rows`."""
    residuals = network.forward(w, examples.inputs)[1] - examples.targets
    spare = spare_rows(network, w, examples, local, covariance)
    with np.errstate(divide="ignore", over="ignore"):
        beta = equations.reestimate_beta(spare, residuals**2 @ examples.counts)
    return bound_beta(network, beta)


def bound_beta(network: Network, beta: Array) -> Array:
    """Move each β, (O,), to within the bounds."""
    return np.clip(beta, MIN_BETA, MAX_BETA if network.n_hidden else MAX_LINEAR_BETA)


def noise_features(
    inputs: Array, features: Array, output: Array
) -> tuple[Array, Array]:
    """Return what σ may depend on, (N, F), and its three groups, (3, F).

    They are the `inputs`, (D + 1, N), the `features` that the output layer reads, and
    the `output` itself, (N,).
    """
    parts = inputs[:-1], features[:-1], output[None]
    groups = np.repeat(np.eye(3), [len(part) for part in parts], axis=1)
    return np.vstack(parts).T, groups


def refit_noise(
    network: Network,
    w: Array,
    examples: Examples,
    local: Expansion,
    covariance: Array,
    *,
    freely: bool = False,
) -> Examples:
    """Return the examples with their noise updated. Arguments are as `spare_rows`'.

    A `Student` also sets wild rows aside, and fits its tails and slopes if `freely`.
    """
    old, counts, n_rows = examples.likelihood, examples.counts, examples.counts.sum()
    if not isinstance(old, Student):
        assert isinstance(old, Gaussian)
        beta = propose_beta(network, w, examples, local, covariance)
        return replace(examples, likelihood=replace(old, beta=beta))
    hidden, outputs = network.forward(w, examples.inputs)
    r = examples.targets - outputs
    wild = np.array(
        [*map(_find_wild, r, old.beta, old.precision == 0, examples.targets)]
    )
    if freely:
        spare = spare_shares(network, w, examples, covariance)
    else:  # the same share for every row is enough, and far quicker
        spare = spare_rows(network, w, examples, local, covariance)[:, None] / n_rows
    least = old.rounding + 1 / bound_beta(network, np.array(np.inf))
    squares, shares = (r * ~wild) ** 2 / spare + least, counts * spare * ~wild

    noises, sigma, log_occam = [], np.empty_like(r), 0.0
    for k, output in enumerate(outputs):
        noise = Noise(np.sqrt(squares[k] @ shares[k] / shares[k].sum()))
        sigma[k] = noise.sigma
        if freely:
            features, groups = noise_features(examples.inputs, hidden, output)
            noise, price = fit_noise(features, groups, squares[k], shares[k])
            sigma[k], log_occam = noise.size(features), log_occam + price
        noises += [noise]
    beta = np.array([noise.sigma**-2 for noise in noises])
    new = replace(old, beta=beta, noises=tuple(noises), precision=~wild / sigma**2)
    peaks = log_student(0.0, new.tau) - np.log(sigma)
    peaks[wild] = log_student(r[wild] ** 2, 1.0) - np.log(n_rows)  # Cauchy's, and rare
    extra = np.sum(np.log(beta / (2 * np.pi)) / 2 - peaks @ counts / n_rows)
    new = replace(new, log_occam=log_occam, extra_normaliser=extra)
    return replace(examples, likelihood=new)


def _find_wild(residuals: Array, beta: float, was_wild: Array, targets: Array) -> Array:
    """Mark the rows, (N,), that lie beyond a gap in the residuals, or did and still do.

    A long tail has no gap, so its rows stay and keep their share of the mean.
    """
    size, far = np.abs(residuals), max(WILD / np.sqrt(beta), 1)
    if size.max() <= far:
        return size > far
    top = np.sort(size)[-2 - len(np.unique(targets)) // 20 :]
    gap = top[1:][top[1:] > np.maximum(2 * top[:-1], far)].min(initial=np.inf)
    return (size > far) & (was_wild | (size >= gap))
