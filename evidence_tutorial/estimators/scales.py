"""The scale on which a continuous target is fitted: y, √y or ln y, standardised."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from ..core import Array
from .taming import Taming

#: Each curve, its slope and its inverse.
CURVES: dict[str, Any] = {
    "y": (lambda y: y, np.ones_like, lambda z: z),
    "sqrt(y)": (np.sqrt, lambda y: 0.5 / np.sqrt(y), lambda z: np.maximum(z, 0) ** 2),
    "ln(y)": (np.log, np.reciprocal, np.exp),
}


@dataclass(frozen=True)
class Scale:
    """One output's scale: z = (curve(y + `shift`) - `mean`) / `spread`.

    Attributes
    ----------
    floor : float
        0 for a target that was never negative. No prediction is lower.
    bottom, top : float
        No mean runs away beyond these values of y. Above, a curve goes on straight.
    usual : (float, float)
        Values outside this range start as wild, and have no say in `spread`.
    """

    mean: float = 0.0
    spread: float = 1.0
    curve: str = "y"
    shift: float = 0.0
    floor: float = -np.inf
    bottom: float = -np.inf
    top: float = np.inf
    usual: tuple[float, float] = (-np.inf, np.inf)

    def standardised(self, y: Array, counts: Array) -> "Scale":
        """Set `mean` and `spread` by values, (N,), that count `counts` times."""
        y, counts = y[self.is_usual(y)], counts[self.is_usual(y)]
        z = CURVES[self.curve][0](y + self.shift)
        # Measured from the first row and over the range, so that a large offset loses
        # no digits, and a tiny target does not underflow when it is squared.
        first, extent = z[0], np.ptp(z)
        if extent <= 4 * np.spacing(abs(first)):  # a constant has next to no error bar
            return replace(self, mean=first, spread=1e-6 * (abs(first) or 1))
        unit = (z - first) / extent
        centre = np.average(unit, weights=counts)
        spread = np.sqrt(np.average((unit - centre) ** 2, weights=counts))
        return replace(self, mean=first + extent * centre, spread=extent * spread)

    def is_usual(self, y: Array) -> Array:
        """Say which values, (N,), are within `usual`."""
        return (self.usual[0] <= y) & (y <= self.usual[1])

    @np.errstate(all="ignore")
    def forward(self, y: Array) -> tuple[Array, Array]:
        """Return z and dz/dy for values of y, or NaN where the curve has none."""
        curve, slope, _ = CURVES[self.curve]
        within = np.minimum(y, self.top)
        dz = slope(within + self.shift)
        z = curve(within + self.shift) + dz * (y - within)
        return (z - self.mean) / self.spread, dz / self.spread

    @np.errstate(divide="ignore")  # the logarithm of 0
    def bounded(self, z: Array) -> Array:
        """Keep z within what `bottom` and `top` come to."""
        ends = CURVES[self.curve][0](np.array([self.bottom, self.top]) + self.shift)
        return np.clip(z, *(ends - self.mean) / self.spread)

    def back(self, z: Array) -> Array:
        """Undo `forward`, and keep to the `floor`."""
        _, slope, inverse = CURVES[self.curve]
        within = np.minimum(z, self.bounded(np.array(np.inf)))
        y = inverse(self.mean + self.spread * within) - self.shift
        beyond = (z - within) * self.spread / slope(self.top + self.shift)
        return np.maximum(y + beyond, self.floor)


def possible_scales(y: Array, inputs: Array, counts: Array) -> list[Scale]:
    """List the scales for y, (N,), given the inputs, (N, D). y itself is first."""
    plain, taming = Scale(), Taming.learn(y)
    if taming and not taming.bends(y, inputs, counts):  # no input explains the extremes
        plain = Scale(usual=(taming.low, taming.high))
    low, high = np.quantile(y[plain.is_usual(y)], [0, 1])
    if low < high:  # a trend may go on for twice the range, either way
        reach, floor = 2 * (high - low), 0.0 if low >= 0 else -np.inf
        plain = replace(plain, floor=floor, bottom=low - reach, top=high + reach)
    scales = [plain]
    if 0 <= 2 * low < high:  # over less, the curves are all alike
        shift = np.quantile(np.unique(y[y > 0]), 0.05) if low == 0 else 0.0
        curved = replace(plain, shift=shift, bottom=-shift, top=2 * high)
        # A logarithm brings in any large value, so there none starts as wild.
        logged = replace(curved, usual=(plain.usual[0], np.inf), top=2 * y.max())
        scales += [replace(curved, curve="sqrt(y)"), replace(logged, curve="ln(y)")]
    return [scale.standardised(y, counts) for scale in scales]
