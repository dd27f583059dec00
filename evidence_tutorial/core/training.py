"""The whole method, for one network: minimise, re-estimate, climb, Laplace.

`train`, at the end, puts the steps together. The climb, its doubts about ARD and the
sharp start are our own heuristics; the rest is MacKay's.
"""

from collections.abc import Callable
from math import comb, log
from typing import Any, NamedTuple

import numpy as np

from . import Array, equations
from .backprop import Pass
from .curvature import data_curvature, width
from .hessian import expand
from .laplace import Evidence, Posterior, laplace
from .network import Examples, Network
from .noise import refit_noise
from .optimizers import OPTIMIZERS, Point
from .priors import Prior
from .recipe import Recipe

MAX_ROUNDS = 300
ROUGH = 1e-2  # the tolerance for weights whose α is still on the move
STEP = 1e-3  # and for a step of the climb
IN_USE = 0.1  # a group with a smaller γ changes the evidence by next to nothing
DECISIVE = 10  # nats: a network with less of a lead over a constant has found little
WIDE = 4  # hidden units per input: enough to draw a finer pattern than Eq. 9 finds


class Problem(NamedTuple):
    """What stays the same in training. `watch` is called at every step."""

    network: Network
    prior: Prior
    recipe: Recipe
    update_alpha: bool = True
    max_iter: int = 1000
    watch: Callable[[], Any] = lambda: None


class Fit(NamedTuple):
    """What changes: the weights, (W,), α, (K,), and any noise of the `examples`."""

    w: Array
    alpha: Array
    examples: Examples
    converged: bool = True
    n_steps: int = 0
    history: tuple[dict[str, Any], ...] = ()  # a row for each minimum on the way
    local: Any = None  # G's expansion at w, once it is known
    pace: float = 0.0  # the optimiser's


def minimise(problem: Problem, fit: Fit, tolerance: float) -> Fit:
    """Minimise Eq. 4 over the weights, at fixed α."""
    network, prior, recipe, _, max_iter, watch = problem
    decay = prior.all_alpha(fit.alpha), prior.all_groups
    precisions, is_newton = np.dot(*decay), recipe.optimizer == "newton"

    def cost(w: Array, local: Any = None) -> Point:
        watch()
        if is_newton:
            local = local or expand(network, w, fit.examples)
            G, slope = local.error, local.gradient
            A = equations.cost_hessian(local.hessian, *decay)
        else:
            forward, A = Pass(network, w, fit.examples.inputs), None
            G = fit.examples.error(forward.outputs)
            slope = forward.back_propagate(fit.examples.residual(forward.outputs))
        C = float(equations.cost(G, w, *decay))
        return Point(w, C, slope + precisions * w, A, local)

    pace = fit.pace or (50 if is_newton else 1) / fit.examples.counts.sum()
    end, pace, n_steps, settled = OPTIMIZERS[recipe.optimizer](
        cost, cost(fit.w, fit.local), pace, tolerance, max_iter
    )
    local = end.notes or expand(network, end.w, fit.examples)
    progress = fit.converged and settled, fit.n_steps + n_steps, fit.history
    return Fit(end.w, fit.alpha, fit.examples, *progress, local, pace)


def reestimate(problem: Problem, fit: Fit, n_updates: int = 1) -> tuple[Fit, Fit]:
    """Apply Eqs. 7-9. Return `fit`, now recorded, and a copy with new α and noise."""
    prior, recipe, alpha = problem.prior, problem.recipe, fit.alpha
    curvature = data_curvature(recipe.gamma_curvature, fit.local, prior)
    threshold = recipe.threshold(recipe.gamma_curvature)
    first = width(curvature, prior, alpha, threshold)  # Eqs. 7 and 8
    for again in range(n_updates if problem.update_alpha else 0):
        gamma = (width(curvature, prior, alpha, threshold) if again else first).gamma
        with np.errstate(all="ignore"):  # a group that is off has no weights to count
            new = equations.reestimate_alpha(gamma, fit.w, prior.groups)  # Eq. 9
        # Do not wait for a fading group to creep to its bound, if a climb follows.
        is_fading = recipe.seeks_peak & (gamma < IN_USE) & ~(new < alpha / 2)
        new[is_fading | (gamma == 0)] = np.inf
        alpha = _bounded(problem, np.where(gamma < 0, alpha, new))
    fit = _recorded(problem, fit, first.gamma)
    return fit, _moved(problem, fit, alpha, first.covariance)


def in_rounds(problem: Problem, fit: Fit, tolerance: float) -> Fit:
    """Alternate as the paper does: ten updates a round, halving the tolerance."""
    now = max(1e-3, tolerance)
    while True:
        done, fit = reestimate(problem, minimise(problem, fit, now), n_updates=10)
        if now == tolerance or not done.converged:
            return done
        now = max(now / 2, tolerance)


def until_agreement(problem: Problem, fit: Fit, tolerance: float) -> Fit:
    """Alternate until Eq. 9 gives back the α for which the weights are optimal."""
    now = max(3 * ROUGH, tolerance)  # to converge on a guess at α would only fit noise
    for _ in range(MAX_ROUNDS):
        done, fit = reestimate(problem, minimise(problem, fit, now))
        old, new = (np.append(f.alpha, f.examples.likelihood.beta) for f in (done, fit))
        # The cost is quadratic near its minimum, so it is the square that matters.
        needed = np.max(np.log(new / old) ** 2) / 4
        if (needed < tolerance and now == tolerance) or not done.converged:
            return done
        now = max(min(needed / 2, ROUGH), tolerance)
    return done._replace(converged=False)


def climb(problem: Problem, start: Fit) -> tuple[float, Fit]:
    """Double every α, or else halve it, for as long as the `score` rises.

    Eq. 9 is derived as if ln |A| did not depend on the weights, and on noisy data it
    slides to an α that overfits. So we take only the *ratios* between groups from it.
    """
    top, best, posterior = score(problem, start)
    off, n_rows = problem.recipe.alpha_bounds[1], len(best.history)
    for factor in (2.0, 0.5):
        while posterior.gamma.sum() > IN_USE:
            alpha = np.where(best.alpha == off, off, factor * best.alpha)
            alpha = np.minimum(_bounded(problem, alpha), 2 * best.alpha)
            trial = _moved(problem, best, alpha, posterior.covariance)
            height, fit, gaussian = score(problem, minimise(problem, trial, STEP))
            if height <= top or np.array_equal(alpha, best.alpha):
                break
            top, best, posterior = height, fit, gaussian
        if len(best.history) > n_rows:
            break
    return top, best


def score(problem: Problem, fit: Fit) -> tuple[float, Fit, Posterior]:
    """Return ln p(D | α) less a price on ARD, the recorded `fit`, and its Gaussian.

    Among many inputs, some fit by luck. If k of n are in use, the price is the log of
    the number of ways to choose them. With one α for them all, that is 0.
    """
    posterior, evidence = approximate(problem, fit)
    in_use = posterior.gamma[~problem.prior.is_output] > IN_USE
    price = log(comb(len(in_use), int(in_use.sum())))
    height = evidence.total - evidence.occam_alpha - price
    return height, _recorded(problem, fit, posterior.gamma), posterior


def doubt_ard(problem: Problem, top: float, fit: Fit) -> list[tuple[float, Fit]]:
    """Score ARD's rivals: no inputs at all and, if that is close, all inputs alike."""
    off = np.full_like(fit.alpha, problem.recipe.alpha_bounds[1])
    blind = minimise(problem, fit._replace(w=0 * fit.w, alpha=off, local=None), STEP)
    rivals = [score(problem, blind)[:2]]
    is_input = ~problem.prior.is_output
    if top < rivals[0][0] + DECISIVE:
        equal = _shared(problem, fit.alpha, np.ones(is_input.sum()))
        _, tied = climb(problem, minimise(problem, fit._replace(alpha=equal), STEP))
        tied, new = reestimate(problem, tied)  # once, to tell the inputs apart
        alpha = _shared(problem, tied.alpha, new.alpha[is_input])
        alike = minimise(problem, new._replace(alpha=alpha), STEP)
        rivals += [score(problem, alike)[:2]]
    return rivals


def approximate(problem: Problem, fit: Fit) -> tuple[Posterior, Evidence]:
    """Fit Laplace's Gaussian at a minimum, and evaluate Eqs. 3-6."""
    network, prior, recipe, update_alpha, *_ = problem
    at = network, fit.w, fit.examples, prior, fit.alpha, recipe
    return laplace(*at, alpha_was_fitted=update_alpha, local=fit.local)


def train(problem: Problem, start: Fit) -> Fit:
    """Find the weights and α from random weights, as the recipe says."""
    network, prior, recipe, update_alpha, *_ = problem
    alternate = in_rounds if recipe.schedule == "rounds" else until_agreement

    def finish(fit: Fit) -> Fit:
        return minimise(problem, fit, recipe.tolerance)

    if not (update_alpha or start.examples.likelihood.fits_beta):
        return reestimate(problem, finish(start))[0]
    if not (update_alpha and recipe.seeks_peak):
        return alternate(problem, start, recipe.tolerance)

    # From outside this range, Eq. 9 can switch every weight off at once.
    start = start._replace(alpha=np.clip(start.alpha, 0.01, 1))
    # With hidden units Eq. 9 is only a first guess, so it may be rough. But then it may
    # stop on a saddle, where the network is all but linear, so we finish the descent.
    rough = max(ROUGH if network.n_hidden else ROUGH**2, recipe.tolerance)
    smooth = finish(alternate(problem, start, rough))
    tops = [climb(problem, smooth)]
    if np.sum(~prior.is_output) > 1:
        tops += doubt_ard(problem, *tops[0])
    elif may_be_sharp(network, start.examples):
        # To a smooth network a fine pattern is noise, so start from a sharp one too.
        weak = np.where(prior.is_output, 0.003, 0.3 if prior.is_output.any() else 0.03)
        tops += [climb(problem, finish(Fit(3 * start.w, weak, start.examples)))]
    _, best = max(tops, key=lambda top: top[0])
    return reestimate(problem, finish(best))[0]


def free_noise(problem: Problem, fit: Fit) -> Fit:
    """Fit a regression's tails and changing size of noise, and then the weights again.

    This comes last, for a network would write off hard rows as noisy if it could.
    """
    covariance = approximate(problem, fit)[0].covariance
    at = problem.network, fit.w, fit.examples, fit.local, covariance
    fit = fit._replace(examples=refit_noise(*at, freely=True), local=None)
    return score(problem, minimise(problem, fit, STEP))[1]


def may_be_sharp(network: Network, examples: Examples) -> bool:
    """Whether the network can draw a fine pattern, and the rows can pin one down."""
    is_wide = network.n_hidden >= WIDE * network.n_inputs
    # Where the noise is fitted, a pattern that was missed has become part of it.
    is_fixed = not examples.likelihood.fits_beta
    return is_wide and is_fixed and network.n_weights <= examples.counts.sum()


def _bounded(problem: Problem, alpha: Array) -> Array:
    low, high = problem.recipe.alpha_bounds
    floor = np.maximum(low, problem.recipe.min_output_alpha * problem.prior.is_output)
    return np.minimum(np.maximum(alpha, floor), high)


def _shared(problem: Problem, alpha: Array, ratios: Array) -> Array:
    """Share out the inputs' prior variance, so that their α are in these `ratios`."""
    alpha, is_input = alpha.copy(), ~problem.prior.is_output
    alpha[is_input] = ratios * np.mean(1 / ratios) / np.mean(1 / alpha[is_input])
    return _bounded(problem, alpha)


def _moved(problem: Problem, fit: Fit, alpha: Array, covariance: Array) -> Fit:
    """Give `fit` another α and, in a regression, the noise that its residuals show."""
    if not fit.examples.likelihood.fits_beta:
        return fit._replace(alpha=alpha)
    examples = refit_noise(problem.network, fit.w, fit.examples, fit.local, covariance)
    return fit._replace(alpha=alpha, examples=examples, local=None)


def _recorded(problem: Problem, fit: Fit, gamma: Array) -> Fit:
    decay = problem.prior.all_alpha(fit.alpha), problem.prior.all_groups
    G, beta = fit.local.error, fit.examples.likelihood.beta
    row = {"step": fit.n_steps, "alpha": fit.alpha, "gamma": gamma, "weights": fit.w}
    row |= {"cost": equations.cost(G, fit.w, *decay), "data_error": G}
    row |= {"beta": beta} if beta.size else {}
    return fit._replace(history=(*fit.history, row))
