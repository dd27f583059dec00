"""Hessians that misbehave, or are too large."""

from .figures import (
    OUTPUTS, RULE_NAMES, lanczos_figure, plot_threshold, rules_figure, stopping_figure,
)
from .study import (
    LANCZOS_SIZES, THRESHOLDS, compare_rules, curvatures, lanczos_sweep, omega_sweep,
    stopping_early, threshold_sweep,
)

__all__ = [
    "LANCZOS_SIZES", "OUTPUTS", "RULE_NAMES", "THRESHOLDS", "compare_rules",
    "curvatures", "lanczos_figure", "lanczos_sweep", "omega_sweep", "plot_threshold",
    "rules_figure", "stopping_early", "stopping_figure", "threshold_sweep",
]
