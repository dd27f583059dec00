"""What Penny and Roberts say about committees (Fig. 13 and Table 3)."""

from dataclasses import replace

import pandas as pd

from ..shared.claims import (
    Claim,
    baseline_error,
    beside_baseline,
    everywhere_claim,
    judge,
    not_comparable,
    spread,
    table_entry_claim,
    with_passages,
)
from ..shared.committees import summarise_committees
from ..shared.paper import TABLE_1, paper_dataset, title
from ..shared.published import on_paper_rows, unfetched_note
from ..shared.statistics import binomial_interval
from ..shared.sweeps import SWEEP, paper_sweep
from ..shared.wording import listed, number
from .study import METHODS, TABLE_3, all_committees, other_methods, table3_committees

#: A change in a committee's test error is small below this many percentage points.
SMALL_CHANGE = 2.0

_IONOSPHERE = "ionosphere-how-sharp-is-the-minimum"
_OTHERS = "against-other-methods"
PASSAGES = {
    "penny-fig13": "test-error-against-committee-size",
    "penny-fig13-ionosphere": _IONOSPHERE,
    "penny-fig13-two-units": _IONOSPHERE,
    "penny-table3": "table-3",
    "penny-table3-ionosphere": _IONOSPHERE,
    "penny-table3-vowel": "vowel-why-are-our-errors-lower",
    **{f"penny-table3-{name}-other": _OTHERS for name in METHODS},
    "penny-table3-similar": _OTHERS,
    "penny-table3-minerr": _OTHERS,
    "penny-conclusion-hessian": _OTHERS,
}


def judge_claims(seed: int = 0) -> list[Claim]:
    """Judge the claims about Fig. 13 and Table 3, and the paper's last paragraph."""
    summary = summarise_committees(table3_committees(seed=seed)).set_index("dataset")
    return judge_tables(all_committees(seed=seed), summary, seed=seed)


def judge_tables(
    committees: pd.DataFrame, summary: pd.DataFrame, *, seed: int = 0
) -> list[Claim]:
    """Judge all the claims from committees that have been scored, with `seed`.

    `committees` comes from `all_committees`. `summary` is `summarise_committees` of
    `table3_committees`, indexed by data set.
    """
    others = other_methods(seed=seed).groupby("dataset", sort=False)["test_error"]
    claims = [
        *judge_curves(committees),
        _mainly_two_units(paper_sweep(["ionosphere"], seed=seed)),
        *(
            table_entry_claim(
                f"penny-table3-{name}-{column.lower()}",
                f"Test error of {column} on {title(name)}.",
                name=name,
                published=TABLE_3.loc[name, column],
                ours=summary[column].get(name),
            )
            for name in TABLE_3.index
            for column in TABLE_3.columns.drop("Other")
        ),
        *(_other(str(name), errors.dropna()) for name, errors in others),
        *_against_others(on_paper_rows(summary)),
        not_comparable(
            "penny-conclusion-hessian",
            "The Hessian is no bottleneck: the optimiser takes far longer.",
            published="orders of magnitude longer",
            why="this times the authors' own code, which we do not have",
        ),
    ]
    return with_passages(claims, PASSAGES)


def judge_curves(table: pd.DataFrame) -> list[Claim]:
    """Apply the rules about Fig. 13 to a result of `all_committees`."""
    ranked = table[table["rule"] == "ranked"].set_index("n_members")
    summary = summarise_committees(table).set_index(SWEEP)
    gain = summary["MaxEv"] - summary["MedianErr"]
    rest = gain.drop(["ionosphere", "vowel"], level="dataset")
    single, median = summary.loc["vowel"].iloc[0][["MaxEv", "MedianErr"]]
    low, high = binomial_interval(median, TABLE_1["vowel"][-1])

    curve = ranked.loc[ranked["dataset"] == "ionosphere", "test_error"]
    near_ten = curve.loc[5:15].min()
    least = listed(f"{size:.0f}" for size in curve.index[curve == curve.min()])
    dip = min(curve.iloc[0], curve.iloc[-1]) - near_ten
    little_benefit = everywhere_claim(
        "penny-fig13-little-benefit",
        "On the other data sets a committee brings little benefit.",
        published="little benefit",
        rule="The median committee beats the best network by under "
        f"{SMALL_CHANGE:g} points",
        ours=rest,
        holds=rest < SMALL_CHANGE - 1e-9,
        digits=1,
    )
    return [
        Claim(
            "penny-fig13-ionosphere",
            "On Ionosphere the error depends sharply on M, and is least at ten.",
            published="a minimum at M = 10",
            ours=f"a minimum of {curve.min():.1f}% at M = {least}; "
            f"{curve.iloc[0]:.1f}% at M = 1, {near_ten:.1f}% at best from 5 to 15, and "
            f"{curve.iloc[-1]:.1f}% with all",
            rule="The least error is reached between M = 5 and 15, and is "
            f"{SMALL_CHANGE:g} points or more below both ends of the curve.",
            verdict=judge(near_ten == curve.min() and dip >= SMALL_CHANGE - 1e-9),
            note=f"One test row is worth {100 / TABLE_1['ionosphere'][-1]:.1f} points.",
        ),
        Claim(
            "penny-fig13-vowel",
            "On Vowel the error falls markedly as the committee grows.",
            published="70.1% to a median of 48.7%",
            ours=f"{single:.1f}% to a median of {median:.1f}% (95% interval {low:.1f} "
            f"to {high:.1f})",
            rule="The best network's error lies above the 95% binomial interval of the "
            "median committee's.",
            verdict=judge(single > high),
            note="Ours are the networks of Fig. 13, with a single α. The published "
            "values are from Table 3, which uses the two-layer prior.",
        ),
        replace(little_benefit, note=unfetched_note(["neal", "tremor"])),
    ]


def _mainly_two_units(networks: pd.DataFrame) -> Claim:
    sizes = networks.nlargest(10, "log_evidence")["n_hidden"]
    return Claim(
        "penny-fig13-two-units",
        "On Ionosphere, the ten networks of highest evidence mainly have two units.",
        published="mainly 2",
        ours=", ".join(map(str, sorted(sizes))),
        rule="More than five of the ten have two hidden units.",
        verdict=judge((sizes == 2).sum() > 5),
    )


def _other(name: str, errors: pd.Series) -> Claim:
    id, published = f"penny-table3-{name}-other", TABLE_3.loc[name, "Other"]
    claim = f"Test error on {title(name)} of the best other method ({METHODS[name]})."
    if errors.empty:
        why = "quoted only: scikit-learn has no such method"
        return not_comparable(id, claim, published=f"{published:.1f}%", why=why)
    note = f"{spread(errors)} over {len(errors)} runs" if len(errors) > 1 else ""
    return table_entry_claim(
        id, claim, name=name, published=published, ours=errors.mean(), note=note
    )


def _against_others(summary: pd.DataFrame) -> list[Claim]:
    other = TABLE_3.loc[summary.index, "Other"]
    worse = summary[["MaxEvH", "MedianErr"]].max(axis=1)
    baseline = pd.Series({n: baseline_error(paper_dataset(n)) for n in summary.index})
    lead = (other - summary["MinErr"].round(1)).drop("neal", errors="ignore")

    def reaches_other(errors: pd.Series) -> pd.Series:
        low = [binomial_interval(errors[n], TABLE_1[n][-1])[0] for n in errors.index]
        return other >= low

    similar = everywhere_claim(
        "penny-table3-similar",
        "Committees are about as accurate as the best other methods.",
        published="similar accuracy",
        rule="The worse of MaxEvH and MedianErr (shown less the published Other) has a "
        "95% binomial interval that reaches down to Other",
        ours=worse - other,
        holds=reaches_other(worse),
        digits=1,
    )
    behind = listed(
        f"{title(n)} {number(gap)}" for n, gap in (baseline - other).items()
    )
    claims = [
        beside_baseline(similar, passes=reaches_other(baseline).all(), result=behind),
        everywhere_claim(
            "penny-table3-minerr",
            "Judged by MinErr, committees would be the best method except on Neal.",
            published="best on four of five",
            rule="Neal apart, the published Other less MinErr is zero or more",
            ours=lead,
            holds=lead >= 0,
            digits=1,
        ),
    ]
    left_out = unfetched_note(TABLE_3.index, generated=False)
    return [replace(c, note=f"{c.note} {left_out}".strip()) for c in claims]
