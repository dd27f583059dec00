"""The evidence of fitted models, against their numbers of hidden units."""

from collections.abc import Iterable
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from .fitted import last_step
from .style import GREY, axes_or_new, look, styled

SIZE_LABEL = "hidden units (L: logistic regression)"
LINEAR_SIZE_LABEL = "hidden units (L: linear regression)"
_PRIORS = {"ard": "ARD", "layer": "two-layer"}


@styled
def plot_evidence_by_size(model: Any, *, ax: Axes | None = None) -> Axes:
    """Draw each network's log evidence against its size, with a curve for each prior.

    The curves join the best networks that converged. Crosses mark those that did not.

    Parameters
    ----------
    model : fitted estimator, or a list of them
        A committee, or any networks and samplers that were fitted to the same rows.
    ax : Axes, optional

    Examples
    --------
    >>> from evidence_tutorial import EvidenceMLPClassifier, load_dataset
    >>> from evidence_tutorial.plots import plot_evidence_by_size
    >>> data = load_dataset("ripley")
    >>> rows = data.X_train, data.y_train
    >>> networks = [EvidenceMLPClassifier(size).fit(*rows) for size in (0, 2, 3)]
    >>> ax = plot_evidence_by_size(networks)
    """
    models = map(last_step, model if isinstance(model, list | tuple) else [model])
    networks = [net for one in models for net in getattr(one, "networks_", [one])]
    if not networks or not all(hasattr(net, "log_evidence_") for net in networks):
        raise ValueError("Give a committee, or networks that have a log_evidence_.")
    table = pd.DataFrame(
        [(n.n_hidden, n.prior, n.converged_, n.log_evidence_) for n in networks],
        columns=["size", "prior", "converged", "evidence"],
    )
    table["se"] = [getattr(net, "log_evidence_se_", np.nan) for net in networks]
    ax, sizes = axes_or_new(ax, height=3.6), table["size"]
    for k, (prior, nets) in enumerate(table[table["converged"]].groupby("prior")):
        best = nets.groupby("size")["evidence"].max()
        label = f"{_PRIORS.get(prior, prior)} prior"
        ax.plot(position(best.index, among=sizes), best, label=label, **look(k))
        points = position(nets["size"], among=sizes), nets["evidence"], nets["se"]
        ax.errorbar(*points, linestyle="", alpha=0.45, **look(k))
    if len(failed := table[~table["converged"]]):
        crosses = position(failed["size"], among=sizes), failed["evidence"]
        ax.plot(*crosses, "x", color=GREY, label="not converged")
    label_sizes(ax, sizes)
    ax.set_ylabel("log evidence (nats)")
    ax.set_xlabel(SIZE_LABEL if hasattr(networks[0], "classes_") else LINEAR_SIZE_LABEL)
    ax.legend()
    return ax


def position(n_hidden: Any, *, among: Any = ()) -> Any:
    """Place logistic regression at 1, as the paper does, or before a one-unit network.

    `among` holds any other sizes on the same axis.
    """
    is_taken = 1 in np.append(n_hidden, among)
    return np.maximum(n_hidden, 0.5 if is_taken else 1)  # not 0: an axis may be log


def label_sizes(ax: Axes, sizes: Iterable[int]) -> None:
    """Mark the sizes on the horizontal axis, with "L" for logistic regression."""
    sizes = sorted(set(sizes))
    step = 2 if len(sizes) > 9 else 1
    labels = [str(size or "L") if size % step == 0 else "" for size in sizes]
    x = position(sizes)
    ax.set_xticks(x, labels)
    ax.set_xlim(max(x[0] - 0.6, 0.1), x[-1] + 0.6)
