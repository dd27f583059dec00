"""Why Laplace's method fails: networks are singular, and wide ones have a limit."""

from .figures import OUTPUTS, growth_figure, posterior_figure, width_figure
from .one_unit import INPUTS, occam_factors, occam_growth
from .study import limit_features, limit_sweep, wide_networks, width_sweep

__all__ = [
    "INPUTS", "OUTPUTS", "growth_figure", "limit_features", "limit_sweep",
    "occam_factors", "occam_growth", "posterior_figure", "wide_networks",
    "width_figure", "width_sweep",
]
