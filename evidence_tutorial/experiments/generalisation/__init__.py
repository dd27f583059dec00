"""The evidence against test error: Fig. 8."""

from ..shared.statistics import STRONG
from .claims import judge_claims
from .diagnosis import ionosphere_logistic, neal_restarts, vowel_splits
from .figures import OUTPUTS, generalisation_figure, hides_logistic, plot_scatter
from .study import (
    MEASURES, correlations_across_sizes, correlations_within_sizes,
    repeated_correlations,
)

__all__ = [
    "MEASURES", "OUTPUTS", "STRONG", "correlations_across_sizes",
    "correlations_within_sizes", "generalisation_figure", "hides_logistic",
    "ionosphere_logistic", "judge_claims", "neal_restarts", "plot_scatter",
    "repeated_correlations", "vowel_splits",
]
