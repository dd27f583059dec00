"""The evidence against the size of the network: Figs. 6 and 7."""

from ..shared.figures import evidence_figure, plot_evidence, sizes_off_scale
from ..shared.sweeps import paper_ensembles, paper_sweep, repeated_sweep, size_sweep
from .claims import PUBLISHED_PEAKS, judge_claims
from .diagnosis import (
    ARD_DATASETS, PRIORS, SMALL, change_of_shape, fixed_alpha, one_change_at_a_time,
    prior_changes,
)
from .factorial import (
    CELLS, RISE, RISING, paper_two_by_two, peak_ranges, rise_without_charge, rises,
    two_by_two, unseen_two_by_two,
)
from .figures import (
    OUTPUTS, breakdown_figure, plot_breakdown, plot_rises, two_by_two_figure,
)
from .study import mean_terms, peaks, term_trends

__all__ = [
    "ARD_DATASETS", "CELLS", "OUTPUTS", "PRIORS", "PUBLISHED_PEAKS", "RISE", "RISING",
    "SMALL", "breakdown_figure", "change_of_shape", "evidence_figure", "fixed_alpha",
    "judge_claims", "mean_terms", "one_change_at_a_time", "paper_ensembles",
    "paper_sweep", "paper_two_by_two", "peak_ranges", "peaks", "plot_breakdown",
    "plot_evidence", "plot_rises", "prior_changes", "repeated_sweep",
    "rise_without_charge", "rises", "size_sweep", "sizes_off_scale", "term_trends",
    "two_by_two", "two_by_two_figure", "unseen_two_by_two",
]
