"""What Penny and Roberts say about their data sets (Table 1 and Figs. 1-5)."""

from evidence_tutorial.datasets import is_available
from evidence_tutorial.datasets.generators import GENERATORS

from ..shared.claims import (
    Claim,
    baseline_error,
    beside_baseline,
    by_construction,
    judge,
    majority_claim,
    not_fetched,
    spread,
    with_passages,
)
from ..shared.paper import TABLE_1, paper_dataset, paper_datasets, title
from ..shared.statistics import binomial_interval
from ..shared.sweeps import paper_sweep
from .study import SOLVED, describe, xor_draws

PASSAGES = {
    "penny-table1": "the-eight-problems",
    "penny-fig01": "how-many-units-does-xor-need",
    "penny-fig03": "classes-that-overlap",
}


def judge_claims(seed: int = 0) -> list[Claim]:
    """Judge the claims about the data sets."""
    chosen = "We chose and split the files to have these dimensions."
    built = "The paper gives no rule for XOR, and we built ours to fit its description."
    claims = [
        by_construction(_dimensions(), why=chosen),
        *(by_construction(claim, why=built) for claim in _xor(seed)),
        _tremor(seed),
    ]
    return with_passages(claims, PASSAGES)


def _dimensions() -> Claim:
    stored = {k: d for k, d in paper_datasets().items() if d.name not in GENERATORS}
    ours = {row[0]: row[2:] for row in describe(stored).itertuples(index=False)}

    def text(rows: dict[str, tuple]) -> str:
        return ", ".join(
            f"{title(k)} {'/'.join(map(str, row))}" for k, row in rows.items()
        )

    published = {name: TABLE_1[name][1:] for name in ours}
    return Claim(
        "penny-table1-dimensions",
        "The stored data sets have these inputs, classes, training and test rows.",
        published=text(published),
        ours=text(ours),
        rule="All four numbers agree, for every stored data set at hand.",
        verdict=judge(ours == published),
    )


def _xor(seed: int) -> list[Claim]:
    draws = xor_draws(seed=seed)
    best, solved = draws["two_units"], draws["larger_solved"]
    return [
        majority_claim(
            "penny-fig01-two-units",
            "Two hidden units are enough for XOR.",
            published="solved",
            ours=f"test error {spread(best)}%",
            rule=f"The two-unit network with most evidence errs on {SOLVED}% or less",
            holds=best <= SOLVED,
        ),
        majority_claim(
            "penny-fig01-larger-networks",
            "Nearly all larger networks do very well on XOR.",
            published="nearly all",
            ours=f"{spread(solved, digits=0)}% of networks",
            rule=f"Nine in ten networks of 3 to 8 units err on {SOLVED}% or less",
            holds=solved >= 90,
        ),
    ]


def _tremor(seed: int) -> Claim:
    id = "penny-fig03-nonlinear"
    claim = "On Tremor, logistic regression does poorly and every network does well."
    published = "all networks better"
    if not is_available("tremor"):
        return not_fetched(id, claim, published=published, name="tremor")
    table = paper_sweep(["tremor"], seed=seed)
    logistic = table.loc[table["n_hidden"] == 0, "test_error"].mean()
    networks = table.loc[table["n_hidden"] > 0, "test_error"]
    low, high = binomial_interval(logistic, table["n_test"].iloc[0])
    judged = Claim(
        id,
        claim,
        published,
        ours=f"logistic {logistic:.1f}% (95% interval {low:.1f} to {high:.1f}); "
        f"networks {spread(networks)}%, the worst {networks.max():.1f}%",
        rule="Nine in ten networks err less than the lower end of the logistic "
        "model's 95% binomial interval.",
        verdict=judge((networks < low).mean() >= 0.9),
    )
    baseline = baseline_error(paper_dataset("tremor"))
    return beside_baseline(judged, passes=baseline < low, result=f"{baseline:.1f}%")
