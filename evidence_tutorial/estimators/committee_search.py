"""Train the candidates from which a committee is formed."""

from operator import attrgetter
from typing import Any

import numpy as np
from joblib import Parallel, delayed

from ..core import Array
from ..core.priors import PRIORS
from ..core.training import may_be_sharp
from .effects import importances
from .mlp import EvidenceMLP
from .running import progress_bar
from .settings import as_generator
from .validation import MAX_WEIGHTS, TrainingTable

USUAL_SIZES = (0, 2, 4, 8, 16)
CLEAR_LEAD = 3  # nats: odds of twenty to one
#: The nats by which half a usual size must lead the smaller ones, for it to be tried.
NEEDED_LEAD = {8: -30, 16: CLEAR_LEAD}
PILOT_SIZE = 2
_SAME_MINIMUM = 0.2  # nats
_evidence = attrgetter("log_evidence_")


def sizes_of(committee: Any) -> list[int]:
    """List the sizes that a committee may try, from the smallest up."""
    given = USUAL_SIZES if committee.sizes is None else committee.sizes
    return np.unique(given).tolist()


def search(committee: Any, table: TrainingTable) -> tuple[list[Any], list[int]]:
    """Return the networks, by falling evidence, and the sizes that had no room."""
    seed = int(as_generator(committee.random_state).integers(2**31))
    priors = list(dict.fromkeys(np.ravel(committee.priors).tolist()))
    sizes, limit = sizes_of(committee), min(committee.max_weights, MAX_WEIGHTS)

    def member(size: int, prior: str) -> EvidenceMLP:
        shared = "recipe", "alpha", "standardize", "tame", "max_iter"
        return committee._member(
            size,
            prior=prior,
            n_restarts=committee.n_restarts if size else 1,
            random_state=seed + len(PRIORS) * size + PRIORS.index(prior),
            **{name: getattr(committee, name) for name in shared},
        )

    def train(size: int, table: TrainingTable, priors: list[str]) -> list[Any]:
        tasks = [
            delayed(member(size, prior)._fit_restarts)(table)
            for prior in priors
            # With no hidden layer, these two priors are one model.
            if size or prior != "layer" or "single" not in priors
        ]
        return [net for nets in Parallel(committee.n_jobs)(tasks) for net in nets]

    is_affordable = table.network(PILOT_SIZE).n_weights <= limit
    pilot = member(min(PILOT_SIZE if is_affordable else 0, sizes[-1]), "layer")
    table, *plain = pilot._scalings(table)
    networks, skipped = train(sizes[0], table, priors), []
    guide = max(networks, key=_evidence)
    may_hide = may_be_sharp(table.network(8), pilot._examples(table))
    needed = NEEDED_LEAD if committee.sizes is None and not may_hide else {}
    for size in progress_bar(sizes[1:], "Sizes", show=committee.progress):
        if size in needed and not _lead(networks, size // 2) > needed[size]:
            continue
        if not (columns := _affordable(table, size, limit, guide)):
            skipped += [size]
            continue
        networks += train(size, table.select(columns), priors)
        # A pilot that is behind may have taken its own misfit for noise.
        if plain and size > pilot.n_hidden and _lead(networks, size) > CLEAR_LEAD:
            best = max(networks, key=_evidence)
            networks += train(size, plain[0].select(columns), [best.prior])
            table = table if max(networks, key=_evidence) is best else plain.pop()
    return sorted(networks, key=_evidence, reverse=True), skipped


def _affordable(table: TrainingTable, size: int, limit: int, guide: Any) -> list[int]:
    """List as many columns as `size` units can read within the `limit` on weights.

    Those that do most for the `guide`, per input, come first. Its zeros are taken as
    small, so that a narrow column that matters only in a curve is not lost.
    """
    network, kept = table.network(size), []
    if network.n_weights <= limit:
        return list(table.columns)
    room = network.n_inputs + (limit - network.n_weights) // size
    widths = np.bincount(table.encoding.sources)
    worth = (importances(table, guide._plain) + 0.01) / widths
    for k in np.argsort(-worth, kind="stable"):
        if widths[k] <= room:
            kept.append(table.columns[k])
            room -= widths[k]
    return kept


def _lead(networks: list[EvidenceMLP], size: int) -> float:
    """Return the nats by which the best network of a size beats all smaller ones."""
    same = [net.log_evidence_ for net in networks if net.n_hidden == size]
    smaller = [net.log_evidence_ for net in networks if net.n_hidden < size]
    return max(same, default=-np.inf) - max(smaller, default=-np.inf)


def repeats(networks: list[EvidenceMLP]) -> Array:
    """Mark each network that ended in the same minimum as an earlier one, (S,).

    Swapping or flipping hidden units changes the weights, so we compare what it leaves
    alone: the model, the training error and the evidence.
    """

    def same(a: EvidenceMLP, b: EvidenceMLP) -> bool:
        return (
            (a.n_hidden, a.prior, a.converged_) == (b.n_hidden, b.prior, b.converged_)
            and abs(a.log_evidence_ - b.log_evidence_) < _SAME_MINIMUM
            and abs(a.evidence_.data_error - b.evidence_.data_error) < _SAME_MINIMUM
        )

    return np.array(
        [any(same(net, b) for b in networks[:i]) for i, net in enumerate(networks)]
    )
