"""Penny and Roberts' eight data sets, and the sizes used on each."""

from evidence_tutorial import Dataset, load_dataset
from evidence_tutorial.datasets import DATASET_NAMES, is_available
from evidence_tutorial.datasets.generators import GENERATORS

#: Table 1 as published: origin, inputs, classes, training rows and test rows.
TABLE_1 = {
    "xor": ("synthetic", 2, 2, 100, 100),
    "yin-yang": ("synthetic", 2, 2, 500, 500),
    "neal": ("synthetic", 4, 3, 400, 600),
    "ripley": ("synthetic", 2, 2, 250, 1000),
    "diabetes": ("real", 7, 2, 200, 332),
    "tremor": ("real", 2, 2, 179, 178),
    "ionosphere": ("real", 34, 2, 200, 150),
    "vowel": ("real", 10, 11, 528, 462),
}

#: Our grid of hidden units. Zero is logistic regression, which the paper plots at 1.
SIZES = (0, 2, 3, 4, 5, 6, 7, 8)

#: The paper's three generators, with its numbers of hidden units.
HIDDEN_UNITS = {"yin-yang": 5, "neal": 4, "ripley-mixture": 3}

#: How many training sets stand behind a claim about generated data.
N_DRAWS = 5


def paper_dataset(name: str, *, seed: int = 0) -> Dataset:
    """Load a data set of `TABLE_1`, as near to the paper's own rows as can be had.

    "neal" is Neal's own file if it has been fetched, and otherwise a fresh draw from
    his rule; the result's ``name`` says which. `seed` decides generated rows only.
    """
    if name not in TABLE_1:
        raise ValueError(f"The paper's data sets are {tuple(TABLE_1)}, not {name!r}.")
    is_original = name == "neal" and has_paper_rows(name)
    return load_dataset("neal-original" if is_original else name, seed=seed)


def has_paper_rows(name: str) -> bool:
    """Say whether the paper's own rows are at hand, and not just some like them."""
    if name == "neal":
        return is_available("neal-original")
    return name not in GENERATORS and is_available(name)


def title(name: object) -> str:
    """Return the name of one of the book's data sets as it is written in prose."""
    irregular = {
        "xor": "XOR",
        "mexican-hat": "Mexican hat",
        "neal-original": "Neal",
        "ripley-mixture": "Ripley",
    }
    text = str(name)
    return irregular.get(text, text.title() if text in DATASET_NAMES else text)
