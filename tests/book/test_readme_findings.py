"""The README's findings come from the calls that the start page and chapters make."""

from pathlib import Path

import pytest

from evidence_tutorial.datasets import is_available
from evidence_tutorial.datasets.optional import OPTIONAL
from evidence_tutorial.experiments import ard, committees, exact, usefulness
from evidence_tutorial.experiments.shared import standings_table, store_mode
from evidence_tutorial.experiments.shared.wording import number

README = " ".join((Path(__file__).parents[2] / "README.md").read_text("utf-8").split())


@pytest.fixture(autouse=True)
def only_stored_results():
    with store_mode("require"):
        yield


@pytest.mark.slow
def test_the_error_rates_that_match():
    if not all(map(is_available, OPTIONAL)):
        pytest.skip("the count includes the optional data")
    table = standings_table({c.__name__: c.judge_claims(0) for c in (ard, committees)})
    rates = table[table["rule"].str.startswith("The published rate")]
    rates = rates[~rates["id"].str.endswith("-other")]
    ours, baseline = (
        sum(rates["verdict"] == "reproduced"),
        sum(rates["baseline_passes"]),
    )
    assert f"match {ours} of {len(rates)} published error rates" in README
    assert f"nearest-neighbour rule matches {baseline}." in README


def test_the_errors_of_laplaces_method():
    surveys = exact.survey(), exact.survey(recipe=exact.FIRST_RELEASE)
    error = exact.recipe_errors(*surveys)
    summary = exact.error_summary(error)
    ours, papers = summary.loc[["modern recipe", "paper's formula"], "fresh, real"]
    ends = summary.loc["modern recipe", ["lowest", "highest"]]
    low, high = (number(end, "+.1f") for end in ends)
    assert f"within {ours:.1f} nats" in README and f"against {papers:.0f} for" in README
    assert f"{len(error)} surveyed cases our error runs from {low} to {high}" in README


def test_the_choice_of_alpha():
    choices = usefulness.alpha_choices(usefulness.table_splits())
    gap = usefulness.contest(choices).loc["real, 240 rows", "peak"]
    assert f"by {number(gap['mean'], '+.3f')} ± {gap['se']:.3f} nats a row" in README
