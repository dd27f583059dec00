"""What Penny and Roberts say about the evidence against size (Figs. 6 and 7)."""

from collections.abc import Iterable
from dataclasses import replace

import pandas as pd

from ..shared.claims import (
    Claim,
    everywhere_claim,
    judge,
    majority_claim,
    not_fetched,
    spread,
    with_passages,
)
from ..shared.paper import title
from ..shared.sweeps import SWEEP, all_training_sets, repeated_sweep
from ..shared.wording import listed, size_in_words
from .diagnosis import change_of_shape, prior_changes
from .study import peaks, term_trends

#: Where the paper puts the peak of Fig. 7; 0 is logistic regression. Ionosphere's
#: comes from its Section 3.4.1. For Neal and Vowel the text gives none.
PUBLISHED_PEAKS = {
    "xor": (2,),
    "yin-yang": (9,),
    "ripley": (3, 4),
    "diabetes": (0,),
    "tremor": (3,),
    "ionosphere": (2,),
}

PASSAGES = {
    "penny-fig06-likelihood": "the-fit-does-not-always-improve",
    "penny-fig06-occam-weights": "nor-does-the-occam-factor-always-fall",
    "penny-fig06-occam-alpha": "is-eq-6-negligible",
    "penny-fig07": "where-did-the-peaks-go",
    "penny-fig07-ard": "fig-7-under-ard",
    "penny-fig07-diabetes": "all-eight-problems",
    "penny-fig07-ionosphere": "all-eight-problems",
    "penny-fig07-more-rows": "xor-with-more-rows",
    "penny-fig07-poor-minima": "xor-with-more-rows",
    "penny-fig07-xor-500": "xor-with-more-rows",
    "penny-fig07-yin-yang": "what-this-does-not-explain",
}


def judge_claims(seed: int = 0) -> list[Claim]:
    """Judge the claims about Figs. 6 and 7."""
    table = all_training_sets(seed=seed)
    xor = table[table["dataset"] == "xor"]
    claims = [
        *_breakdown(table),
        _has_a_peak(table),
        *(_peak(name, table[table["dataset"] == name]) for name in PUBLISHED_PEAKS),
        *_more_rows(xor, repeated_sweep("xor", n_train=500, seed=seed)),
        _under_ard(seed),
    ]
    return with_passages(claims, PASSAGES)


def _breakdown(table: pd.DataFrame) -> list[Claim]:
    summary = term_trends(table).set_index(SWEEP)
    fit, occam, swing = (summary[name] for name in summary)
    return [
        everywhere_claim(
            "penny-fig06-likelihood",
            "The log likelihood rises with the number of hidden units.",
            published="on all data sets",
            rule="The rank correlation of mean −C with size is at least 0.5",
            ours=fit,
            holds=fit >= 0.5,
        ),
        everywhere_claim(
            "penny-fig06-occam-weights",
            "The Occam factor for the weights falls with the number of hidden units.",
            published="on all data sets",
            rule="The rank correlation of mean Eq. 5 with size is at most −0.5",
            ours=occam,
            holds=occam <= -0.5,
        ),
        _negligible(swing),
    ]


def _negligible(swing: pd.Series) -> Claim:
    claim = everywhere_claim(
        "penny-fig06-occam-alpha",
        "The Occam factor for the hyperparameters is negligible.",
        published="on all data sets",
        rule="The mean of Eq. 6 varies by less than 1 nat over the sizes, logistic "
        "regression included",
        ours=swing,
        holds=swing < 1,
    )
    miss = swing.groupby("dataset", sort=False).mean() - 1
    far = listed(map(title, miss.index[miss > 1]), empty="")
    which = f"Only on {far}" if far else "Nowhere"
    return replace(claim, note=f"{which} is the rule missed by more than a nat.")


def _has_a_peak(table: pd.DataFrame) -> Claim:
    fall = peaks(table).set_index(SWEEP)["fall"]
    return everywhere_claim(
        "penny-fig07-peaks",
        "The evidence has a maximum at some size, or range of sizes.",
        published="on all data sets",
        rule="The mean log evidence falls by 1 nat or more from its highest value to "
        "the largest size",
        ours=fall,
        holds=fall >= 1,
    )


def _peak(name: str, table: pd.DataFrame) -> Claim:
    sizes = PUBLISHED_PEAKS[name]
    id, published = f"penny-fig07-{name}", _units(sizes, " or ")
    claim = f"On {title(name)}, the mean evidence is highest at the published size."
    if table.empty:
        return not_fetched(id, claim, published=published, name=name)
    # Yin-Yang is a reconstruction, and the size it needs depends on its details.
    slack = 1 if name == "yin-yang" else 0
    rule = f"The peak is {'within one unit of' if slack else 'at'} the published size"
    found = peaks(table)["peak"]
    holds = [min(abs(peak - size) for size in sizes) <= slack for peak in found]
    if len(found) > 1:
        ours = _units(found, ", ")
        return majority_claim(
            id, claim, published=published, ours=ours, rule=rule, holds=holds
        )
    evidence = table.groupby("n_hidden")["log_evidence"]
    values = ", ".join(
        f"{spread(evidence.get_group(size))} with {size_in_words(size)}"
        for size in sorted({*sizes, found[0]})
    )
    ours = f"{_units(found, '')}; over the restarts, the log evidence is {values}"
    return Claim(id, claim, published, ours, f"{rule}.", judge(holds[0]))


def _more_rows(few: pd.DataFrame, many: pd.DataFrame) -> list[Claim]:
    before, after = peaks(few)["peak"], peaks(many)["peak"]
    stuck = (many["test_error"] > 10).groupby([many["n_hidden"], many["seed"]]).sum()
    return [
        majority_claim(
            "penny-fig07-xor-500",
            "With 500 rows of XOR, the mean evidence is highest at three units.",
            published=_units([3], ""),
            ours=_units(after, ", "),
            rule="The peak is at the published size",
            holds=after == 3,
        ),
        majority_claim(
            "penny-fig07-more-rows",
            "More training rows move the peak to a larger network.",
            published="from 2 units to 3, on XOR",
            ours=", ".join(f"{a} to {b}" for a, b in zip(before, after, strict=True)),
            rule="On XOR the peak is at a larger size with 500 rows than with 100",
            holds=after > before,
        ),
        majority_claim(
            "penny-fig07-poor-minima",
            "With 500 rows of XOR, two units get stuck more often than three.",
            published="some two-unit networks",
            ours=f"of ten networks, {spread(stuck[2])} with two units and "
            f"{spread(stuck[3])} with three",
            rule="More two-unit than three-unit networks err on over 10% of test rows",
            holds=stuck[2] > stuck[3],
        ),
    ]


def _under_ard(seed: int) -> Claim:
    change = change_of_shape(prior_changes(seed=seed))
    return everywhere_claim(
        "penny-fig07-ard",
        "Fig. 7 barely changes under an ARD prior. (Not tried here on Vowel.)",
        published="not significantly different",
        rule="Once the curves are shifted to one mean, their largest gap is below 1 in "
        "units of the two error bars added together (2 nats at least)",
        ours=change,
        holds=change < 1,
    )


def _units(sizes: Iterable[int], separator: str) -> str:
    names = [str(size or "logistic regression") for size in sizes]
    return separator.join(names) + " units" * names[-1].isdigit()
