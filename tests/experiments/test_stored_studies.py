"""The store that comes with the package. Run as a script, this looks up a few results.

`make test-chapters` asks for all the others.
"""

import os
import platform
import subprocess
import sys
from collections import Counter

import numpy as np
import pytest

from evidence_tutorial.datasets import is_available, load_dataset
from evidence_tutorial.datasets.optional import OPTIONAL
from evidence_tutorial.experiments import committees, exact, singular, usefulness
from evidence_tutorial.experiments.shared import paper_sweep, store_mode
from evidence_tutorial.experiments.shared.store.archive import read_entries
from evidence_tutorial.experiments.shared.store.lookup import FOLDER


def look_up_one_of_each_kind():
    with store_mode("verify"):
        paper_sweep(["xor", "vowel", "ionosphere"], sizes=[2])
        committees.other_methods()
        exact.size_audit(exact.survey_tables(["xor", "neal"]), sizes=[3])
        singular.limit_sweep(load_dataset("diabetes", n_train=100), [2, 32])
        usefulness.size_scores(usefulness.training_sets(ratios=[2], n_sets=1))


def test_the_store_is_not_stale():
    look_up_one_of_each_kind()  # or else the error names the command to run


@pytest.mark.slow
def test_the_store_is_found_on_a_processor_that_rounds_differently(tmp_path):
    if platform.machine().lower() not in ("x86_64", "amd64"):
        pytest.skip("only an x86 can be made to act as an older one")
    extensions = np.show_config("dicts")["SIMD Extensions"].get("found", [])
    older = {
        "OPENBLAS_CORETYPE": "Nehalem",
        "NPY_DISABLE_CPU_FEATURES": " ".join(extensions),
        "EVIDENCE_TUTORIAL_CACHE": str(tmp_path),
    }
    subprocess.run([sys.executable, __file__], env=os.environ | older, check=True)


def test_the_store_is_small_and_holds_only_plain_arrays():
    files = list(FOLDER.iterdir())
    assert 0 < sum(file.stat().st_size for file in files) < 15e6
    for file in files:
        with np.load(file, allow_pickle=False) as arrays:
            assert Counter(a.dtype.name for a in arrays.values()) == {
                "uint8": 1,
                "float64": 1,
            }


@pytest.mark.parametrize("name", OPTIONAL)
def test_the_store_holds_no_value_of_the_optional_data(name):
    if not is_available(name):
        pytest.skip(f"{name} has not been fetched")
    data = load_dataset(name)
    values = np.concatenate([data.X_train, data.X_test]).ravel()
    values = values[values != values.round(2)]  # round numbers turn up anywhere
    entries = [entry for file in FOLDER.iterdir() for entry in read_entries(file)]
    stored = np.concatenate([np.r_[e.sketch, e.values] for e in entries])
    assert len(values) > 500
    assert not np.isin(values, stored).any()


if __name__ == "__main__":
    look_up_one_of_each_kind()
