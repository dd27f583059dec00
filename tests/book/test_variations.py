"""Each chapter as a reader might change it: another seed, size or data set.

A table in ``variations/CHAPTER.toml`` is one variation. It maps pieces of the
chapter's code to what replaces them.
"""

import os
import re
import tomllib
from pathlib import Path

import nbformat
import pytest
from nbclient import NotebookClient

BOOK = Path(__file__).parents[2] / "book"
VARIATIONS = [
    pytest.param(
        path.stem, changes, id=f"{path.stem}-{'later' if i else 'first'}-{key}"
    )
    for path in sorted(Path(__file__).with_name("variations").glob("*.toml"))
    for i, (key, changes) in enumerate(tomllib.loads(path.read_text("utf-8")).items())
]
# Not a number; minus zero; and a sentence that took the sign for granted.
MISPRINT = re.compile(
    r"\b(?:nan|NaN|inf)\b|(?<![\w.])[-−]0(?:\.0+)?(?![\d.])|\b(?:by|another) [-−]\d"
)


def varied(chapter, changes):
    (path,) = [*BOOK.glob(f"{chapter}.ipynb"), *BOOK.glob(f"[a-z]*/{chapter}.ipynb")]
    notebook = nbformat.read(path, as_version=4)
    code = [cell for cell in notebook.cells if cell.cell_type == "code"]
    for old, new in changes.items():
        assert sum(cell.source.count(old) for cell in code) == 1, old
        for cell in code:
            cell.source = cell.source.replace(old, new)
    return notebook


def words_shown(notebook):
    for cell in notebook.cells:
        for output in cell.get("outputs", []):
            for text in [output.get("text", ""), *output.get("data", {}).values()]:
                yield " ".join(re.sub(r"<[a-z/][^>]*>", " ", str(text)).split())


@pytest.mark.parametrize(("chapter", "changes"), VARIATIONS)
def test_each_change_still_finds_its_place(chapter, changes):
    assert changes and all(old != new for old, new in changes.items())
    varied(chapter, changes)


@pytest.mark.variation
@pytest.mark.parametrize(("chapter", "changes"), VARIATIONS)
def test_the_chapter_runs_to_its_end_and_reads_well(chapter, changes, tmp_path):
    notebook = varied(chapter, changes)
    as_a_reader = os.environ | {
        "EVIDENCE_TUTORIAL_STRICT": "0",
        "EVIDENCE_TUTORIAL_STORE": "use",
        "EVIDENCE_TUTORIAL_STATIC": "1",  # but with every frame of each slider
    }
    NotebookClient(notebook, timeout=600).execute(cwd=tmp_path, env=as_a_reader)
    assert not [text for text in words_shown(notebook) if MISPRINT.search(text)]
