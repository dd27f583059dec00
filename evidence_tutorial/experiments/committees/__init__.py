"""Committees: Fig. 13 and Table 3."""

from ..shared.committees import (
    committee_study, paper_committees, score_committees, summarise_committees,
)
from .claims import judge_claims, judge_tables
from .diagnosis import resample_restarts, vowel_changes
from .figures import OUTPUTS, committees_figure, plot_vote
from .study import TABLE_3, all_committees, other_methods, table3_committees

__all__ = [
    "OUTPUTS", "TABLE_3", "all_committees", "committee_study", "committees_figure",
    "judge_claims", "judge_tables", "other_methods", "paper_committees", "plot_vote",
    "resample_restarts", "score_committees", "summarise_committees",
    "table3_committees", "vowel_changes",
]
