"""What two or more chapters use. Only `figures` draws."""

from .changes import rescore, training_examples, without_symmetry
from .claims import (
    VERDICTS,
    claims_summary,
    claims_table,
    over_draws,
    spread,
    standings_table,
)
from .draws import (
    count_weights,
    draw_training_sets,
    pooled,
    ratio_sweep,
    train_on_draws,
)
from .paper import PAPER_DATASETS, SIZES, paper_dataset, paper_datasets, title
from .parallel import cached_map, progress_bars
from .sampling import unresolved_note
from .statistics import binomial_interval, correlation, mean_interval
from .store import store_mode, stored_map, stored_restarts
from .sweeps import (
    all_training_sets,
    best_network,
    paper_ensembles,
    paper_sweep,
    size_sweep,
)
from .wording import size_in_words

__all__ = [
    "PAPER_DATASETS",
    "SIZES",
    "VERDICTS",
    "all_training_sets",
    "best_network",
    "binomial_interval",
    "cached_map",
    "claims_summary",
    "claims_table",
    "correlation",
    "count_weights",
    "draw_training_sets",
    "mean_interval",
    "over_draws",
    "paper_dataset",
    "paper_datasets",
    "paper_ensembles",
    "paper_sweep",
    "pooled",
    "progress_bars",
    "ratio_sweep",
    "rescore",
    "size_in_words",
    "size_sweep",
    "spread",
    "standings_table",
    "store_mode",
    "stored_map",
    "stored_restarts",
    "title",
    "train_on_draws",
    "training_examples",
    "unresolved_note",
    "without_symmetry",
]
