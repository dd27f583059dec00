"""Table 1 and Figs. 1-5 of Penny and Roberts."""

from collections.abc import Sequence
from functools import partial

from matplotlib.figure import Figure

from evidence_tutorial import Dataset, EvidenceMLPClassifier
from evidence_tutorial.plots import boundary_figure, panels, plot_boundary, styled

from ..shared.figures import Outputs
from ..shared.paper import paper_dataset, paper_datasets, title
from ..shared.sweeps import best_network
from ..shared.wording import number
from .study import FIGURES, describe


@styled
def best_and_worst_figure(
    networks: Sequence[EvidenceMLPClassifier], data: Dataset
) -> Figure:
    """Draw the boundaries of the networks with the most and the least evidence."""
    ranked = sorted(networks, key=lambda network: network.log_evidence_)
    figure, axes = panels(2, height=3.3, sharey=True)
    for ax, network in zip(axes, [ranked[-1], ranked[0]], strict=True):
        plot_boundary(network, data, ax=ax)
        ax.set_title(f"log evidence {number(network.log_evidence_)}")
    axes[1].set_ylabel("")
    return figure


def _figure(name: str, n_hidden: int, seed: int) -> Figure:
    data = paper_dataset(name, seed=seed)
    network = best_network(data, n_hidden=n_hidden, seed=seed)
    heading = f"{title(name)}, {n_hidden} hidden units"
    return boundary_figure(network, data, title=heading)


OUTPUTS: Outputs = {
    "penny-table1": lambda seed: describe(paper_datasets(seed=seed)),
    **{f"penny-fig{n:02}": partial(_figure, *shown) for n, shown in FIGURES.items()},
}
