"""The paper's data sets and decision boundaries: Table 1 and Figs. 1-5."""

from ..shared.sweeps import best_network
from .claims import judge_claims
from .figures import OUTPUTS, best_and_worst_figure
from .study import FIGURES, SOLVED, describe, train_restarts, xor_draws

__all__ = [
    "FIGURES", "OUTPUTS", "SOLVED", "best_and_worst_figure", "best_network",
    "describe", "judge_claims", "train_restarts", "xor_draws",
]
