"""The reference for Laplace's method: the sampled evidence, where it can be trusted."""

import warnings
from typing import Any

import numpy as np

from evidence_tutorial import Dataset, SampledMLPClassifier
from evidence_tutorial.estimators.sampled import UnreliableEvidenceWarning

from .ensembles import error_rate, log_likelihoods
from .store import Numbers


def sample_case(data: Dataset, settings: dict[str, Any], max_raises: int) -> Numbers:
    """Sample the evidence, with more effort for as long as the sampler warns.

    `settings` are those of `SampledMLPClassifier`. Each of up to `max_raises` starts
    afresh with twice its ``n_particles`` and twice its ``n_leapfrog``.

    Returns
    -------
    dict
        ``exact`` and ``exact_se`` are the last attempt's log evidence and its standard
        error, and ``trusted`` is false if it still warned. ``sampled_loss`` (nats per
        row) and ``sampled_error`` (per cent) score its predictions for the test rows.
    """
    for raises in range(max_raises + 1):
        effort = {k: settings[k] * 2**raises for k in ("n_particles", "n_leapfrog")}
        model = SampledMLPClassifier(**settings | effort, progress=False)
        # The warning becomes the flag "trusted".
        with warnings.catch_warnings(
            action="ignore", category=UnreliableEvidenceWarning
        ):
            model.fit(data.X_train, data.y_train)
        if model.converged_:
            break
    outputs = model.predict_proba(data.X_test) @ np.eye(data.n_classes)[model.classes_]
    return {
        "exact": model.log_evidence_,
        "exact_se": model.log_evidence_se_,
        "trusted": model.converged_,
        "sampled_loss": -log_likelihoods(outputs, data.y_test).mean(),
        "sampled_error": error_rate(outputs, data.y_test),
    }
