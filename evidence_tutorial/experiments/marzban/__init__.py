"""Marzban's Mexican hat and tornadoes: his Figs. 1-6."""

from ..shared.figures import plot_evidence
from .claims import (
    hat_claims, judge_claims, judge_tables, noise_free_claim, saliency_claim,
    tornado_claims,
)
from .diagnosis import best_sizes, exact_sweep, hat_diagnosis
from .figures import (
    OUTPUTS, diagnosis_figure, hat_figure, loss_figure, plot_hat, reliability_figure,
    saliency_figure, surface_figure,
)
from .rare_events import forecast_scores, held_out_forecasts, partitions, reliability
from .study import (
    ACTIVE_SHARE, N_FRESH_ROWS, best_networks, hat_saliency, hat_sweep, loss_sweep,
    noise_free_hat, unit_saliency,
)
from .surfaces import count_pieces, pooled_sweep, probability_volume, surface_shapes

__all__ = [
    "ACTIVE_SHARE", "N_FRESH_ROWS", "OUTPUTS", "best_networks", "best_sizes",
    "count_pieces", "diagnosis_figure", "exact_sweep", "forecast_scores", "hat_claims",
    "hat_diagnosis", "hat_figure", "hat_saliency", "hat_sweep", "held_out_forecasts",
    "judge_claims", "judge_tables", "loss_figure", "loss_sweep", "noise_free_claim",
    "noise_free_hat", "partitions", "plot_evidence", "plot_hat", "pooled_sweep",
    "probability_volume", "reliability", "reliability_figure", "saliency_claim",
    "saliency_figure", "surface_figure", "surface_shapes", "tornado_claims",
    "unit_saliency",
]
