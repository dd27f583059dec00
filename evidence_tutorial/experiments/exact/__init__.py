"""The audit of Laplace's method against the sampled evidence."""

from ..shared.sampling import Case
from .figures import (
    HEADLINE, OUTPUTS, SHOWN, causes_figure, error_figure, headline_figure, loss_figure,
    plot_tempering, ratio_figure, size_figure,
)
from .formulas import FIRST_RELEASE, FREE_BIASES, MODERN, PAPER
from .study import (
    CURVE_SIZES, accuracy, alpha_audit, audit, causes, error_summary, errors,
    fresh_audit, ratio_audit, recipe_errors, size_audit, survey, survey_tables,
)

__all__ = [
    "CURVE_SIZES", "FIRST_RELEASE", "FREE_BIASES", "HEADLINE", "MODERN", "OUTPUTS",
    "PAPER", "SHOWN", "Case", "accuracy", "alpha_audit", "audit", "causes",
    "causes_figure", "error_figure", "error_summary", "errors", "fresh_audit",
    "headline_figure", "loss_figure", "plot_tempering", "ratio_audit", "ratio_figure",
    "recipe_errors", "size_audit", "size_figure", "survey", "survey_tables",
]
