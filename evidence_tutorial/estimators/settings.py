"""Check an estimator's settings, and say plainly what is wrong with them."""

from numbers import Integral, Real
from typing import Any

import numpy as np
from numpy import inf
from sklearn.utils import check_random_state

from ..core import Array
from ..core.priors import PRIORS

SOFT_RULES = ("blended", "weighted")
RULES = (*SOFT_RULES, "best", "best-size", "ranked")
#: The least and the most of each setting that is a whole number.
LIMITS = {
    "n_hidden": (0, inf),
    "sizes": (0, inf),
    "n_restarts": (1, 10_000),
    "n_members": (1, inf),
    "max_weights": (1, inf),
    "max_iter": (1, inf),
    "n_particles": (2, 100_000),
    "n_runs": (4, 1000),
    "n_leapfrog": (1, inf),
}
CHOICES = {"priors": PRIORS, "rule": RULES}
POSITIVE = "alpha", "alpha_range", "noise_std", "temperature"
LISTS = "sizes", "priors", "alpha", "alpha_range", "noise_std"


def check_setting(name: str, value: Any) -> None:
    """Refuse a `value`, or an item of one of the `LISTS`, that cannot be used."""
    items = np.ravel(value).tolist() if name in LISTS else [value]
    if name in LIMITS:
        low, high = LIMITS[name]
        rule = f"whole, >= {low}" + f" and <= {high}" * (high < inf)
        holds = [isinstance(x, Integral) and low <= int(x) <= high for x in items]
    elif name in CHOICES:
        rule, holds = f"among {CHOICES[name]}", [x in CHOICES[name] for x in items]
    elif name in POSITIVE:
        rule, holds = "positive and finite", [is_positive(x) for x in items]
    else:
        return
    if not (holds and all(holds)):
        raise ValueError(f"{name} must be {rule}, not {value!r}.")


def is_positive(value: Any) -> bool:
    """Whether a setting is one positive, finite number."""
    return isinstance(value, Real) and 0 < float(value) < inf


def one_each(name: str, value: Any, n: int, things: str) -> Array:
    """Spread a setting that is one number, or one for each of n `things`, to (n,)."""
    if np.size(value) not in (1, n):
        raise ValueError(f"{name} must be one number, or one for each of {n} {things}.")
    return np.full(n, np.ravel(value), dtype=float)


def as_generator(random_state: Any) -> np.random.Generator:
    """Return a generator for a seed, or for scikit-learn's None or ``RandomState``."""
    if random_state is None or isinstance(random_state, np.random.RandomState):
        random_state = check_random_state(random_state).randint(2**31 - 1)
    return np.random.default_rng(random_state)


def interval_ends(level: float) -> Array:
    """Return the probabilities, (2,), at the ends of a central interval."""
    if not 0 < level < 1:
        raise ValueError(f"level must be between 0 and 1, such as 0.9, not {level}.")
    return np.array([0.5 - level / 2, 0.5 + level / 2])
