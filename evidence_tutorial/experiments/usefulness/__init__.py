"""How useful the evidence is, beside other criteria."""

from .choices import (
    CRITERIA, NAMES, SET, choose, compare, contest, summarise, useful_from,
)
from .criteria import conditional_log_likelihood
from .figures import (
    OUTPUTS, candidates_figure, contest_figure, cost_figure, excess_figure,
    paired_figure,
)
from .sets import table_splits, training_sets
from .study import PREDICTORS, alpha_choices, restart_scores, size_costs, size_scores

__all__ = [
    "CRITERIA", "NAMES", "OUTPUTS", "PREDICTORS", "SET", "alpha_choices",
    "candidates_figure", "choose", "compare", "conditional_log_likelihood", "contest",
    "contest_figure", "cost_figure", "excess_figure", "paired_figure", "restart_scores",
    "size_costs", "size_scores", "summarise", "table_splits", "training_sets",
    "useful_from",
]
