"""Penny and Roberts' eight data sets, and the sizes and priors used on each."""

from evidence_tutorial import Dataset, load_dataset
from evidence_tutorial.datasets import DATASET_NAMES, is_available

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
PAPER_DATASETS = tuple(TABLE_1)

#: Numbers of hidden units. Zero is logistic regression, which the paper plots at 1.
SIZES = (0, 2, 3, 4, 5, 6, 7, 8)

#: The paper sets no limit on the steps of training. These options all but lift ours.
PATIENT = {"max_iter": 5000}

#: The paper's three generators, with its numbers of hidden units.
HIDDEN_UNITS = {"yin-yang": 5, "neal": 4, "ripley-mixture": 3}


def paper_dataset(name: str, *, seed: int = 0) -> Dataset:
    """Load one of `PAPER_DATASETS`, as near to the paper's own rows as can be had.

    "neal" is Neal's own file if it has been fetched, and otherwise a fresh draw from
    his rule; the result's ``name`` says which. `seed` decides generated rows only.
    """
    if name not in PAPER_DATASETS:
        raise ValueError(f"The paper's data sets are {PAPER_DATASETS}, not {name!r}.")
    if name == "neal" and is_available("neal-original"):
        name = "neal-original"
    return load_dataset(name, seed=seed)


def paper_datasets(*, seed: int = 0) -> dict[str, Dataset]:
    """Load all of `PAPER_DATASETS`, leaving out Tremor if it has not been fetched."""
    names = filter(is_available, PAPER_DATASETS)
    return {name: paper_dataset(name, seed=seed) for name in names}


def paper_sizes(name: str) -> tuple[int, ...]:
    """Return our grid of hidden units for a data set; the paper's text gives none."""
    return (*SIZES, 9, 10, 11, 12) if name in ("yin-yang", "vowel") else SIZES


def paper_prior(name: str) -> str:
    """Return the prior of Figs. 6-8 for a data set."""
    return "ard" if name == "ionosphere" else "single"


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


def paper_options(name: str) -> dict[str, int] | None:
    """Return `PATIENT` for the two data sets that can reach the default limit."""
    return PATIENT if name in ("ionosphere", "vowel") else None
