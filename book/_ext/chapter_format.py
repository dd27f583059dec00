"""The chapters' conventions, as cell metadata.

Run ``python book/_ext/chapter_format.py CHAPTER.ipynb ...`` after editing a chapter.
It strips the outputs, writes the setup cell, and folds the cells that a reader should
not see at first.
"""

import re
import sys
from typing import Any

import nbformat
from nbformat import NotebookNode

SOLUTION = "#### Solution"
KERNEL = {"display_name": "Python 3", "language": "python", "name": "python3"}

# What pip is to install where the package is missing, as on Colab: the address of a
# wheel or an archive, or "git+https://...". After a change, format every notebook.
PACKAGE_URL = ""

SETUP_MARK = "# Setup"
SETUP = f"""\
{SETUP_MARK}: install the book's package if it is missing, as it is on Colab.
import importlib.util

from IPython import get_ipython

PACKAGE_URL = "{PACKAGE_URL}"
if not importlib.util.find_spec("evidence_tutorial"):
    if not PACKAGE_URL:
        raise ModuleNotFoundError(
            "This notebook needs the package evidence_tutorial, which is not on PyPI. "
            "Set PACKAGE_URL in this cell to 'git+' and the address of the book's "
            "repository, or to the path of a copy of it, and run the cell again."
        )
    get_ipython().run_line_magic("pip", f'install --quiet "{{PACKAGE_URL}}"')
    importlib.invalidate_caches()"""

# How a code cell starts, its tag in the book, and the name of its fold.
FOLDS = [
    ((SETUP_MARK,), "remove-cell", None),
    (("say(", "# Prose"), "remove-input", None),
    (("expect(", "assert", "# Check"), "hide-input", "checks"),
    (("# Figure",), "hide-input", "plotting code"),
    (("show_table(", "# Table"), "hide-input", "table's code"),
]


def is_heading(cell: NotebookNode) -> bool:
    """Whether a cell opens a section, and so ends any solution before it."""
    return cell.cell_type == "markdown" and bool(re.match(r"#{1,4} ", cell.source))


def is_solution_heading(cell: NotebookNode) -> bool:
    """Whether the cells from here to the next heading are a solution."""
    return cell.cell_type == "markdown" and cell.source.strip() == SOLUTION


def metadata_for(cell: NotebookNode) -> dict[str, Any]:
    """The metadata that folds a cell, in the book and in JupyterLab."""
    if is_solution_heading(cell):
        return {"jp-MarkdownHeadingCollapsed": True}
    for starts, tag, name in FOLDS:
        if cell.cell_type == "code" and cell.source.startswith(starts):
            metadata = {"jupyter": {"source_hidden": True}, "tags": [tag]}
            if name:
                metadata["mystnb"] = {
                    "code_prompt_hide": f"Hide the {name}",
                    "code_prompt_show": f"Show the {name}",
                }
            return metadata
    return {}


def tidy(notebook: NotebookNode) -> NotebookNode:
    """Return a chapter as it is committed: no outputs, and only our metadata.

    The first cell holds the title, and the setup cell follows it.
    """
    title, *rest = (c for c in notebook.cells if not c.source.startswith(SETUP_MARK))
    cells = []
    for number, old in enumerate([title, nbformat.v4.new_code_cell(SETUP), *rest]):
        is_code = old.cell_type == "code"
        make = nbformat.v4.new_code_cell if is_code else nbformat.v4.new_markdown_cell
        cells.append(make(old.source, id=f"cell-{number}", metadata=metadata_for(old)))
    metadata = {"kernelspec": KERNEL, "language_info": {"name": "python"}}
    return nbformat.v4.new_notebook(cells=cells, metadata=metadata)


if __name__ == "__main__":
    for path in sys.argv[1:]:
        nbformat.write(tidy(nbformat.read(path, as_version=4)), path)
