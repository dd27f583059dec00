"""Find the α at which the evidence really peaks.

Eq. 9 is derived as if ln |A| did not depend on the weights. But a weaker decay lets the
weights grow and wakes more units, which shrinks the Occam factor, and on noisy data
Eq. 9 slides to an α at which the network overfits. So we take only the *ratios* between
the groups' α from it. Their common scale is then doubled, or halved, with a warm start
each time, for as long as the evidence itself rises.
"""

from math import comb, log
from typing import NamedTuple

import numpy as np
from scipy.linalg import lapack

from . import Array
from .curvature import Curvature
from .descent import Descent, Minimum, Problem, Trained
from .laplace import laplace
from .network import Examples, Network
from .priors import Prior
from .reestimation import IN_USE, Reestimation, estimate_gamma
from .stack import Task, side_by_side

TOLERANCE = 1e-3  # for all but the last minimisation
SADDLE_TOLERANCE = 1e-6
START_RANGE = (0.01, 1.0)  # from outside it, Eq. 9 can switch every weight off at once
STEP = 2.0
DECISIVE = 10.0  # nats: a network with less of a lead over a constant has found little
WIDE = 4  # hidden units an input: enough to draw more than Eq. 9 tends to find
# Large output weights magnify the differences between units into fine lines.
SHARP_INPUT_ALPHA, SHARP_OUTPUT_ALPHA = 0.3, 0.003
SHARP_SPREAD = 3.0  # times the usual starting weights
SHARP_TOLERANCE = 1e-5  # on the way to a fine pattern, the cost crosses plateaus


class Effort(NamedTuple):
    """How thoroughly the peak is sought."""

    tolerance: float  # at which Eq. 9 hands over
    patience: float  # nats: a smaller fall may be a bump on the way up
    is_thorough: bool  # whether to look beyond saddles, and below Eq. 9's α


EFFORTS = {"peak": Effort(1e-3, 2.0, True), "quick-peak": Effort(1e-2, 0.0, False)}


class Rung(NamedTuple):
    """A minimum, its γ, (K,), and the `score` by which it is compared with others."""

    minimum: Minimum
    gamma: Array
    score: float


def find_peak(
    descent: Descent, start: Minimum, first_weights: Array, constant: float
) -> Task[Trained]:
    """Climb from Eq. 9's minimum, and from a sharp network too if that may help.

    Parameters
    ----------
    descent : Descent
    start : Minimum
        Where Eq. 9 came to rest.
    first_weights : ndarray of shape (W,)
        The random weights that it set out from.
    constant : float
        From `constant_evidence`.
    """
    network, examples, prior, recipe, _ = descent.problem
    best = yield from _climb(descent, start, constant)
    is_wide = network.n_hidden >= WIDE * network.n_inputs
    found_little = best.score < constant + DECISIVE
    if (is_wide or found_little) and may_be_sharp(network, examples):
        # A fine pattern looks like noise to a smooth network, so Eq. 9 gives it up.
        alpha = np.where(prior.is_output, SHARP_OUTPUT_ALPHA, SHARP_INPUT_ALPHA)
        if not prior.is_output.any():
            alpha = np.full_like(start.alpha, (alpha * SHARP_OUTPUT_ALPHA) ** 0.5)
        sharp = yield from descent.minimise(
            SHARP_SPREAD * first_weights, alpha, SHARP_TOLERANCE
        )
        other = yield from _climb(descent, sharp, -np.inf)
        if other.score > best.score and np.sum(~prior.is_output) > 1:
            other = yield from _tell_inputs_apart(descent, other)
        best = max(best, other, key=lambda rung: rung.score)
    end = yield from descent.minimise(
        best.minimum, best.minimum.alpha, recipe.tolerance
    )
    rule, threshold = recipe.gamma_curvature, recipe.eigenvalue_threshold
    gaussian = Curvature(rule, end.local, prior, threshold).gaussian(end.alpha)
    descent.record(end, estimate_gamma(gaussian.covariance, end.alpha, prior))
    return descent.finish(descent.settled)


def leave_saddle(descent: Descent, end: Minimum) -> Task[Minimum | None]:
    """Return a far lower minimum, if a loose tolerance stopped Eq. 9 on a saddle."""
    if not EFFORTS[descent.problem.recipe.alpha_search].is_thorough:
        return None
    precisions = descent.problem.prior.precisions(end.alpha)
    _, is_saddle = lapack.dpotrf(end.local.hessian + np.diag(precisions))
    if not is_saddle:
        return None
    trial = Descent(descent.problem)  # so that a fruitless try keeps its own damping
    lower = yield from trial.minimise(end.point.w, end.alpha, SADDLE_TOLERANCE)
    descent.n_steps += trial.n_steps
    return lower if lower.point.value < end.point.value - 1 else None


def may_be_sharp(network: Network, examples: Examples) -> bool:
    """Whether the network can draw a fine pattern, and the rows can pin one down."""
    return bool(network.n_hidden and network.n_weights <= examples.counts.sum())


def judge(problem: Problem, minimum: Minimum) -> Rung:
    """Score a minimum by ln p(D | α), less the price of choosing among the inputs.

    Among many inputs, some fit by luck. If k of n are in use, the score is lowered by
    the log of the number of ways to choose them. With one α for them all, that is 0.
    """
    network, examples, prior, recipe, _ = problem
    at = network, minimum.point.w, examples, prior, minimum.alpha, recipe
    posterior, evidence = laplace(*at, alpha_was_fitted=False, local=minimum.local)
    in_use = posterior.gamma[~prior.is_output] > IN_USE
    price = log(comb(len(in_use), int(in_use.sum())))
    return Rung(minimum, posterior.gamma, evidence.total - price)


def constant_evidence(problem: Problem) -> float:
    """Return the log evidence of a network that ignores its inputs."""
    examples, network = problem.examples, Network(1, 0, problem.network.n_outputs)
    blank = np.outer([0, 1], examples.inputs[-1])
    problem = problem._replace(
        network=network,
        examples=Examples(
            blank, examples.targets, examples.counts, examples.likelihood
        ),
        prior=Prior.named("single", network, problem.prior.bias_precision),
    )
    task = Descent(problem).minimise(np.zeros(network.n_weights), np.ones(1), TOLERANCE)
    return judge(problem, *side_by_side([task], problem.error_terms)).score


def _tell_inputs_apart(descent: Descent, tied: Rung) -> Task[Rung]:
    """Share the inputs' prior variance by Eq. 9: a sharp start gave them all one α."""
    problem, old = descent.problem, tied.minimum
    eq_9 = Reestimation(problem.prior, problem.recipe)
    is_input = ~problem.prior.is_output
    proposal = eq_9.alpha(tied.gamma, old.point.w, old.alpha)
    shared = eq_9.bound(old.alpha * proposal * np.mean(1 / proposal[is_input]))
    alpha = np.where(is_input, shared, old.alpha)
    return judge(problem, (yield from descent.minimise(old, alpha, TOLERANCE)))


def _climb(descent: Descent, start: Minimum, constant: float) -> Task[Rung]:
    """Return the best rung above `start` or, if the way up is steeply down, below."""
    first = judge(descent.problem, start)
    up = yield from _walk(descent, first, STEP, constant)
    _, patience, is_thorough = EFFORTS[descent.problem.recipe.alpha_search]
    if is_thorough and len(up) == 2 and up[1].score < first.score - patience:
        up += yield from _walk(descent, first, 1 / STEP, -np.inf)
    return max(up, key=lambda rung: rung.score)


def _walk(
    descent: Descent, first: Rung, factor: float, at_least: float
) -> Task[list[Rung]]:
    """Multiply every α by `factor`, again and again, until the score is past its peak.

    The peak is known to be `at_least` so high: the way up ends at a constant.
    """
    problem, rungs = descent.problem, [first]
    patience = EFFORTS[problem.recipe.alpha_search].patience
    bounds = Reestimation(problem.prior, problem.recipe)
    lowest = np.minimum(bounds.lowest, first.minimum.alpha)  # a sharp start is lower
    while rungs[-1].gamma.sum() > IN_USE:
        last = rungs[-1].minimum
        alpha = np.clip(factor * last.alpha, lowest, bounds.highest)
        alpha[last.alpha == bounds.highest] = bounds.highest  # what is off stays off
        if np.array_equal(alpha, last.alpha):
            break
        minimum = yield from descent.minimise(last, alpha, TOLERANCE)
        rungs.append(judge(problem, minimum))
        descent.record(minimum, rungs[-1].gamma)
        if max(r.score for r in rungs) > max(at_least, rungs[-1].score + patience):
            break
    return rungs
