"""The Sphinx extension that turns plain notebooks into the book's pages."""

import base64
import hashlib
import os
import re
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

import joblib
import nbformat
from chapter_format import is_heading, is_solution_heading
from docutils import nodes
from nbclient import NotebookClient
from nbclient.exceptions import CellExecutionError
from sphinx.application import Sphinx
from sphinx.config import Config
from sphinx.environment import BuildEnvironment
from sphinx.errors import ExtensionError
from sphinx.util import logging

CELL_SECONDS = 1800
EMBEDDED_IMAGE = re.compile(r'src="data:image/webp;base64,([^"]+)"')

logger = logging.getLogger(__name__)
executed: dict[str, str] = {}  # each notebook with its outputs, until Sphinx reads it


def configure(app: Sphinx, config: Config) -> None:
    """Set what `_config.yml` cannot: it is static, and extensions override it."""
    # MathJax's loader fetches only the parts we use, 0.4 MB less than its bundle.
    config.mathjax_path = "mathjax/startup.js"
    options = config.html_theme_options
    options["navbar_persistent"] = []  # or the menu does not open on a phone
    if repository := os.environ.get("GITHUB_REPOSITORY"):
        options["repository_url"] = f"https://github.com/{repository}"
        options["repository_branch"] = os.environ.get("GITHUB_REF_NAME", "main")
        options["use_repository_button"] = True
        options["launch_buttons"]["binderhub_url"] = "https://mybinder.org"
        options["launch_buttons"]["colab_url"] = "https://colab.research.google.com"


def every_page(app: Sphinx, env: BuildEnvironment, *changes: set[str]) -> set[str]:
    """Rebuild all pages: an unchanged chapter can break when the package changes."""
    return env.found_docs


def run_chapters(app: Sphinx, env: BuildEnvironment, docnames: list[str]) -> None:
    """Execute the notebooks side by side; MyST-NB would take them one at a time."""

    def run(docname: str) -> None:
        path = Path(env.doc2path(docname))
        notebook = nbformat.read(path, as_version=4)
        client = NotebookClient(
            notebook,
            timeout=CELL_SECONDS,
            record_timing=False,
            extra_arguments=["--log-level=ERROR"],
        )
        start = time.monotonic()
        try:
            client.execute(cwd=path.parent)
        except CellExecutionError as error:
            raise ExtensionError(f"{docname} failed. {error}") from None
        logger.info(f"Ran {docname} in {time.monotonic() - start:.0f} seconds")
        executed[docname] = nbformat.writes(notebook)

    notebooks = [
        name for name in docnames if str(env.doc2path(name)).endswith(".ipynb")
    ]
    jobs = int(os.environ.get("EVIDENCE_TUTORIAL_JOBS") or joblib.cpu_count())
    # Each thread only waits for a kernel. The first failure cancels those yet to start.
    with ThreadPoolExecutor(jobs) as pool:
        list(pool.map(run, notebooks))


def fold_solutions(app: Sphinx, docname: str, source: list[str]) -> None:
    """Take the executed notebook, and wrap each solution in one ``<details>``."""
    if docname not in executed:
        return
    notebook = nbformat.reads(executed.pop(docname), as_version=4)
    cells, in_solution = [], False
    for cell in notebook.cells:
        if in_solution and is_heading(cell):
            cells.append(nbformat.v4.new_markdown_cell("</details>"))
            in_solution = False
        if is_solution_heading(cell):
            cell.source = '<details class="solution"><summary>Solution</summary>'
            in_solution = True
        cells.append(cell)
    if in_solution:
        cells.append(nbformat.v4.new_markdown_cell("</details>"))
    notebook.cells = cells
    source[0] = nbformat.writes(notebook)


def keep_equations_as_written(app: Sphinx, doctree: nodes.document) -> None:
    """Stop Sphinx from wrapping equations in ``split``, which allows no number."""
    for equation in doctree.findall(nodes.math_block):
        equation[:] = [nodes.Text(rf"\[{equation.astext()}\]")]
        equation["nowrap"] = True


def finish_page(
    app: Sphinx, page: str, template: str, context: dict[str, Any], doctree: Any
) -> None:
    """Move embedded figures into files, and drop the scripts of Thebe, unused here."""

    def save(match: re.Match[str]) -> str:
        image = base64.b64decode(match[1])
        name = f"_images/{hashlib.sha256(image).hexdigest()[:16]}.webp"
        Path(app.outdir, name).parent.mkdir(exist_ok=True)
        Path(app.outdir, name).write_bytes(image)
        return f'src="{context["pathto"](name, 1)}"'

    if "body" in context:
        context["body"] = EMBEDDED_IMAGE.sub(save, context["body"])
    context["script_files"][:] = [
        script
        for script in context["script_files"]
        if "thebe" not in f"{script.filename}{script.attributes}"
    ]


def setup(app: Sphinx) -> dict[str, bool]:
    """Connect the extension to Sphinx."""
    # The chapters' kernels inherit these.
    os.environ.update(EVIDENCE_TUTORIAL_STATIC="1", EVIDENCE_TUTORIAL_STRICT="1")
    app.connect("config-inited", configure)
    app.connect("env-get-outdated", every_page)
    app.connect("env-before-read-docs", run_chapters)
    app.connect("source-read", fold_solutions)
    app.connect("doctree-read", keep_equations_as_written)
    app.connect("html-page-context", finish_page)
    return {"parallel_read_safe": True, "parallel_write_safe": True}
