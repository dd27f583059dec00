"""Automatic relevance determination: Figs. 11 and 12, and Table 2."""

from .claims import judge_claims, judge_errors, judge_hard_ard, judge_relevance
from .diagnosis import copies_alone
from .figures import (
    OUTPUTS, alphas_figure, ard_errors_figure, cutoff_figure, plot_network_alphas,
)
from .hard import (
    IONOSPHERE_INPUTS, TABLE_2, ard_gains, cutoff_study, hard_ard_study, input_shares,
    median_errors, paper_hard_ard, soft_ard_gains, table2_problem,
)
from .study import (
    added_noise, ard_error_study, error_reductions, median_alphas, paper_ard_errors,
    paper_relevance, relevance_study, separation,
)

__all__ = [
    "IONOSPHERE_INPUTS", "OUTPUTS", "TABLE_2", "added_noise", "alphas_figure",
    "ard_error_study", "ard_errors_figure", "ard_gains", "copies_alone",
    "cutoff_figure", "cutoff_study", "error_reductions", "hard_ard_study",
    "input_shares", "judge_claims", "judge_errors", "judge_hard_ard", "judge_relevance",
    "median_alphas", "median_errors", "paper_ard_errors", "paper_hard_ard",
    "paper_relevance", "plot_network_alphas", "relevance_study", "separation",
    "soft_ard_gains", "table2_problem",
]
