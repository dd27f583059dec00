"""Marzban's claims, and the rule that decides each.

A size's value is the mean over its restarts. Our Mexican hat is a reconstruction, so a
number of hidden units counts as his if it is within one of it.
"""

from dataclasses import replace

import pandas as pd

from evidence_tutorial.datasets import load_dataset

from ..shared.claims import (
    NOT_COMPARABLE,
    Claim,
    by_construction,
    majority_claim,
    not_comparable,
    spread,
    with_passages,
)
from ..shared.wording import listed, number
from .study import hat_saliency, hat_sweep, noise_free_hat
from .surfaces import pooled_sweep, surface_shapes

TRUE_SIZE = 4

_WEAK_PRIOR = "overfitting-needs-a-weak-prior"
PASSAGES = {
    "marzban-noise-free": "the-mexican-hat",
    "marzban-fig01-underfit": "loss-and-evidence-against-size",
    "marzban-fig01-overfit": _WEAK_PRIOR,
    "marzban-fig02-training": _WEAK_PRIOR,
    "marzban-fig02-validation": _WEAK_PRIOR,
    "marzban-fig02": "most-of-the-climb-is-copies-counted-twice",
    "marzban-fig03": "saliency",
    **dict.fromkeys(
        ["marzban-fig04", "marzban-fig05", "marzban-fig06"], "tornadoes-on-a-stand-in"
    ),
}

_BUILT = "We drew our hat with four hidden units, so that it would need them."
_OTHER_EVIDENCE = (
    "The rule gives no verdict. He computed the evidence with another program and "
    "mentions no symmetry term, which drives our curve; and our hat is a guess at his."
)


def judge_claims(seed: int = 0) -> list[Claim]:
    """Run Marzban's experiments, and judge his claims."""
    storms = load_dataset("supercells")
    return judge_tables(
        hat_sweep(seed=seed),
        noise_free_hat(seed=seed),
        hat_saliency(seed=seed),
        pooled_sweep(storms, seed=seed),
        surface_shapes(storms, seed=seed),
    )


def judge_tables(
    sweep: pd.DataFrame,
    noise_free: pd.DataFrame,
    units: pd.DataFrame,
    storm_sweep: pd.DataFrame,
    shapes: pd.DataFrame,
) -> list[Claim]:
    """Judge all his claims from experiments that have been run, with any settings.

    The tables come from `hat_sweep`, `noise_free_hat`, `hat_saliency`, `pooled_sweep`
    and `surface_shapes`.
    """
    claims = [
        *hat_claims(sweep),
        noise_free_claim(noise_free),
        saliency_claim(units),
        *tornado_claims(storm_sweep, shapes),
    ]
    return with_passages(claims, PASSAGES)


def hat_claims(sweep: pd.DataFrame) -> list[Claim]:
    """Judge Figs. 1-2 from the table of `hat_sweep`, with sizes 2, 4 and 15 in it."""
    train, validation, evidence = (
        sweep.pivot_table(column, index="seed", columns="n_hidden")
        for column in ("train_loss", "validation_loss", "log_evidence")
    )
    lowest, peak = validation.idxmin(axis=1), evidence.idxmax(axis=1)
    trend = train.apply(lambda row: row.corr(row.index.to_series(), "spearman"), axis=1)
    with_units = evidence.columns[evidence.columns > 0]
    mirror = evidence[with_units].corrwith(validation[with_units], axis=1)
    underfit, *about_loss = [
        majority_claim(
            "marzban-fig01-underfit",
            "Two hidden units underfit the Mexican hat.",
            published="2 units are worse than 4",
            ours="validation cross-entropy a row, 2 units less 4: "
            + spread(validation[2] - validation[4], digits=3),
            rule="Validation cross-entropy is higher with 2 units than with 4",
            holds=validation[2] > validation[4],
        ),
        majority_claim(
            "marzban-fig01-overfit",
            "Fifteen hidden units overfit the Mexican hat.",
            published="15 units are worse than 4",
            ours="validation cross-entropy a row, 15 units less 4: "
            + spread(validation[15] - validation[4], digits=3),
            rule="From 4 units to 15, training cross-entropy falls and validation "
            "cross-entropy rises",
            holds=(train[15] < train[4]) & (validation[15] > validation[4]),
        ),
        majority_claim(
            "marzban-fig02-training",
            "Training cross-entropy falls as hidden units are added.",
            published="falls throughout",
            ours=f"rank correlation with size {spread(trend, digits=2)}",
            rule="The rank correlation with size is −0.9 or below",
            holds=trend <= -0.9,
        ),
        majority_claim(
            "marzban-fig02-validation",
            "Validation cross-entropy is lowest at the true size.",
            published="4 units",
            ours=f"lowest at {listed(lowest)} units",
            rule="The minimum is at 3, 4 or 5 units",
            holds=_near(lowest, TRUE_SIZE),
        ),
    ]
    about_evidence = [
        majority_claim(
            "marzban-fig02-evidence",
            "The evidence peaks at the true size.",
            published="4 units",
            ours=f"highest at {listed(peak)} units",
            rule="The maximum is at 3, 4 or 5 units",
            holds=_near(peak, TRUE_SIZE),
        ),
        majority_claim(
            "marzban-fig02-onset",
            "The peak of the evidence marks the onset of overfitting.",
            published="both at 4 units",
            ours="peak less validation minimum: "
            f"{listed(number(gap, 0) for gap in peak - lowest)} units",
            rule="The peak is within one unit of the validation minimum",
            holds=_near(peak, lowest),
        ),
        majority_claim(
            "marzban-fig02-mirror",
            "Against size, the evidence mirrors the validation cross-entropy.",
            published="opposite shapes",
            ours=f"r = {spread(mirror, digits=2)}",
            rule="Over sizes from 2 units up, their correlation is −0.7 or below",
            holds=mirror <= -0.7,
        ),
    ]
    return [
        by_construction(underfit, why=_BUILT),
        *about_loss,
        *(
            replace(claim, verdict=NOT_COMPARABLE, note=_OTHER_EVIDENCE)
            for claim in about_evidence
        ),
    ]


def noise_free_claim(sweep: pd.DataFrame) -> Claim:
    """Judge the claim about clean data, from the table of `noise_free_hat`."""
    best = sweep.groupby("seed")["train_error"].min()
    claim = majority_claim(
        "marzban-noise-free",
        "Without noise, four hidden units learn the Mexican hat with no error.",
        published="0%",
        ours=f"lowest training error {spread(best)}%",
        rule="At least one restart misclassifies no training row",
        holds=best == 0,
    )
    return by_construction(claim, why=_BUILT)


def saliency_claim(units: pd.DataFrame) -> Claim:
    """Judge Fig. 3 from the table of `hat_saliency`."""
    active = units.groupby(["seed", "network"])["active"].sum().groupby("seed").median()
    return majority_claim(
        "marzban-fig03-saliency",
        "Saliency shows that only four of thirty hidden units are active.",
        published="4 of 30",
        ours=f"{listed(number(count, 'g') for count in active)} active",
        rule="The median restart has 3 to 5 units with at least a tenth of its "
        "largest saliency",
        holds=_near(active, TRUE_SIZE),
    )


def tornado_claims(sweep: pd.DataFrame, shapes: pd.DataFrame) -> list[Claim]:
    """Report Figs. 4-6 on the stand-in, which can neither confirm nor refute them.

    The tables come from `pooled_sweep` and `surface_shapes`.
    """
    evidence = sweep.groupby("n_hidden")["log_evidence"]
    peak = evidence.mean().idxmax()
    two, eight = (shapes[shapes["n_hidden"] == size] for size in (2, 8))
    stand_in = "His radar data were not found. On the Supercells stand-in, "
    return [
        not_comparable(
            "marzban-fig04-evidence",
            "For tornado prediction the evidence peaks at two hidden units.",
            published="2 units",
            why=f"{stand_in}it is highest at {peak} units "
            f"({spread(evidence.get_group(peak))} nats over restarts).",
        ),
        not_comparable(
            "marzban-fig05-plane",
            "The two-unit decision surface is nearly a plane.",
            published="nearly a plane",
            why=f"{stand_in}it agrees with logistic regression on "
            f"{spread(two['agreement'])}% of rows.",
        ),
        not_comparable(
            "marzban-fig05-depth",
            "A circulation's depth predicts tornadoes only where it is small.",
            published="read from the surface",
            why="The Supercells stand-in has no such input.",
        ),
        not_comparable(
            "marzban-fig06-pieces",
            "The eight-unit decision surface overfits, and falls into pieces.",
            published="2 pieces",
            why=f"{stand_in}the number of pieces is {spread(eight['pieces'])}.",
        ),
    ]


def _near(sizes: pd.Series, target: int | pd.Series) -> pd.Series:
    return (sizes - target).abs() <= 1
