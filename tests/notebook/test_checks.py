import numpy as np
import pandas as pd
import pytest
from IPython.core.formatters import DisplayFormatter

from evidence_tutorial import Recipe
from evidence_tutorial.notebook import assuming, by_sign, expect, listed, number


def test_a_true_statement_shows_nothing(shown):
    outcome = expect(np.True_, "all is well", got=1)
    assert outcome and not shown
    assert DisplayFormatter().format(outcome) == ({}, {})  # as a cell's last value


@pytest.mark.parametrize(
    ("got", "words"),
    [
        (5, "5"),
        (-0.0, "0"),
        (np.float32(1 / 3), "0.3333"),
        (np.nan, "no value"),
        ([], "nothing"),
        (np.arange(20), "0, 1, 2, 3, 4, 5, …, 19"),
        (pd.Series({("a", 2): 0.5, ("b", 3): 1.0}), "a, 2: 0.5; b, 3: 1"),
        ({"peak": 4, "rises": [1.5, 2]}, "peak: 4; rises: 1.5, 2"),
        ("<b>$1</b> *or* $2", "<b>$1</b> *or* $2"),
    ],
)
def test_a_false_statement_is_a_note_with_both_sides(got, words, rendered):
    assert not expect(False, "the cubic wins", got=got)
    assert rendered().blockquote.text.strip() == (
        f"Note. The text expects that the cubic wins, but this run gave {words}. "
        "A changed setting can do that."
    )


def test_a_false_statement_is_an_error_in_a_strict_run(monkeypatch):
    monkeypatch.setenv("EVIDENCE_TUTORIAL_STRICT", "1")
    with pytest.raises(AssertionError, match="the cubic wins, but this run gave 5"):
        expect(False, "the cubic wins", got=5)


def test_a_recipe_is_held_to_what_the_formulas_assume(shown, rendered):
    assumed = {"symmetry": "full", "free_biases": False}
    assert assuming(Recipe(**assumed), **assumed) == Recipe(**assumed) and not shown

    changed = Recipe(symmetry="none", free_biases=False, omega=10)
    assert assuming(changed, **assumed) == Recipe(omega=10, **assumed)
    assert [code.text for code in rendered().blockquote("code")] == ["symmetry='full'"]


def test_numbers_and_names_as_they_stand_in_a_sentence():
    values = [-0.004, -1.25, 1e6, np.inf, np.nan]
    written = ["0.00", "−1.25", "1,000,000.00", "∞", "undefined"]
    assert [number(value, 2) for value in values] == written
    assert number(-0.001, ".0%") == "0%"
    assert [number(v, "+.1f") for v in (2, -2, -0.01)] == ["+2.0", "−2.0", "+0.0"]
    assert [listed("abc"[:n]) for n in range(4)] == [
        "none",
        "a",
        "a and b",
        "a, b and c",
    ]
    assert [by_sign(step, "up", "down") for step in (2, -2)] == ["up", "down"]
