"""The reference for Laplace's method: the sampled evidence, where it can be trusted."""

import warnings
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import pandas as pd

from evidence_tutorial import SampledMLPClassifier
from evidence_tutorial.datasets import Dataset
from evidence_tutorial.estimators.sampled import UnreliableEvidenceWarning

from .ensembles import error_rate, mean_log_likelihood
from .store import stored_map


class Case(NamedTuple):
    """A training set, a size and a kind of prior, with a seed for everything random."""

    data: Dataset
    n_hidden: int
    prior: str = "single"
    seed: int = 0

    def settings(self, **extra: Any) -> dict[str, Any]:
        """Return the arguments of a network or a sampler, with any `extra` ones."""
        shared = {"n_hidden": self.n_hidden, "prior": self.prior}
        return shared | {"random_state": self.seed} | extra


def sample_cases(
    cases: Sequence[Case],
    *,
    priors: Sequence[Mapping[str, Any]],
    n_particles: int = 16,
    n_runs: int = 8,
    n_leapfrog: int = 25,
    max_raises: int = 2,
) -> pd.DataFrame:
    """Sample each case's evidence, with more effort for as long as the sampler warns.

    A case on which it still warns after `max_raises` is *unresolved*. Leave those out
    of summaries, and say so with `unresolved_note`.

    Parameters
    ----------
    cases : sequence of Case
    priors : sequence of dict
        For each case, the sampler's ``alpha``, and any other of its settings.
    n_particles, n_runs, n_leapfrog : int
        The first effort.
    max_raises : int
        A raise starts afresh with twice the particles and twice the leapfrog steps, and
        so takes three or four times as long.

    Returns
    -------
    DataFrame
        A row a case: the log evidence ``sampled`` and its ``sampled_se``, both NaN if
        unresolved; whether it is ``trusted``, that is, resolved; and the ``raises`` and
        ``n_gradients`` spent on it. ``exact`` and ``exact_se`` are the last attempt's
        estimate, trusted or not, and ``sampled_loss`` (nats a row) and
        ``sampled_error`` (per cent) are those of its predictions for the test rows.
    """
    if not cases or len(priors) != len(cases) or max_raises < 0:
        raise ValueError(
            "Give at least one case, a prior for each, and a max_raises of 0 or more."
        )
    latest: dict[int, dict[str, Any]] = {}
    pending = list(range(len(cases)))
    for raises in range(max_raises + 1):
        effort = {
            "n_particles": n_particles * 2**raises,
            "n_runs": n_runs,
            "n_leapfrog": n_leapfrog * 2**raises,
        }
        tasks = [
            {
                "data": cases[i].data,
                "settings": cases[i].settings(**priors[i], **effort),
            }
            for i in pending
        ]
        label = "Sampling again" if raises else "Sampling"
        results = stored_map(_sample_case, tasks, description=label)
        for i, result in zip(pending, results, strict=True):
            result["n_gradients"] += latest[i]["n_gradients"] if raises else 0
            latest[i] = result | {"raises": raises}
        pending = [i for i in pending if not latest[i]["trusted"]]
    table = pd.DataFrame(latest.values())
    return table.assign(
        sampled=table["exact"].where(table["trusted"]),
        sampled_se=table["exact_se"].where(table["trusted"]),
    )


def unresolved_note(table: pd.DataFrame) -> str:
    """Return a sentence on how many rows of a result of `sample_cases` are left out."""
    if len(table) == 1:
        outcome = "passed" if table["trusted"].all() else "failed, so it is unresolved"
        return f"In this one case the sampler's diagnostics {outcome}."
    if count := int((~table["trusted"]).sum()):
        return (
            f"In {count} of the {len(table)} cases the sampler still warned at our "
            "highest effort; summaries leave out such unresolved cases."
        )
    return f"The sampler's diagnostics passed in all {len(table)} cases."


def _sample_case(data: Dataset, settings: dict[str, Any]) -> dict[str, Any]:
    # The studies' networks see their inputs untamed, so the reference must too.
    model = SampledMLPClassifier(tame=False, progress=False).set_params(**settings)
    # The warning becomes the flag "trusted", on which `sample_cases` acts.
    with warnings.catch_warnings(action="ignore", category=UnreliableEvidenceWarning):
        model.fit(data.X_train, data.y_train)
    tested = model.predict_proba(data.X_test), data.y_test, model.classes_
    return {
        "exact": model.log_evidence_,
        "exact_se": model.log_evidence_se_,
        "trusted": model.converged_,
        "sampled_loss": -float(mean_log_likelihood(*tested)),
        "sampled_error": float(error_rate(*tested)),
        "n_gradients": model.n_gradients_,
    }
