"""The Sphinx extension that lets a reader with only the site run every chapter.

The site carries the package's wheel, and its copies of the notebooks install from that.
There is no Colab button: it would open the committed notebook, which knows no address.
"""

import json
import os
import re
from functools import partial
from pathlib import Path
from typing import Any

import nbformat
from chapter_format import SETUP
from hatchling.builders.wheel import WheelBuilder
from sphinx.application import Sphinx
from sphinx.config import Config

PAGE_LINK = re.compile(r"\]\(([\w./-]+)\.(?:ipynb|md)(?:#([^)\s]+))?\)")
HOW_TO_RUN = """<details class="how-to-run"><summary>Run this page yourself</summary>
<p><a href="{notebook}" download>Download the notebook</a>. Open it in JupyterLab, or in
<a href="https://colab.research.google.com">Colab</a> with File › Upload notebook.
{advice}</p></details>"""
WITH_ADDRESS = """Its first cell installs <a href="{}">the book's package</a>."""
WITHOUT_ADDRESS = """Put <a href="{}">the book's package</a> in its folder (on Colab,
under Files), and set <code>PACKAGE_URL</code> in its first cell to the file's name."""


def site_address() -> str:
    """Return where the book will be served: as given, on GitHub Pages, or unknown."""
    owner, _, name = os.environ.get("GITHUB_REPOSITORY", "").partition("/")
    host = f"{owner.lower()}.github.io"
    pages = f"https://{host}/{name * (name.lower() != host)}" if owner else ""
    return (os.environ.get("EVIDENCE_TUTORIAL_SITE") or pages).rstrip("/")


def add_buttons(app: Sphinx, config: Config) -> None:
    """Link to the repository and to Binder, if the repository is known."""
    if repository := os.environ.get("GITHUB_REPOSITORY"):
        options = config.html_theme_options
        options["repository_url"] = f"https://github.com/{repository}"
        options["repository_branch"] = os.environ.get("GITHUB_REF_NAME", "main")
        options["use_repository_button"] = True
        options["launch_buttons"]["binderhub_url"] = "https://mybinder.org"


def build_wheel(app: Sphinx) -> None:
    """Put the wheel at the root of the site."""
    builder = WheelBuilder(str(app.srcdir))
    (wheel,) = builder.build(directory=str(app.outdir), versions=["standard"])
    app.config.html_context["wheel"] = Path(wheel).name


def say_how_to_run(
    app: Sphinx, page: str, template: str, context: dict[str, Any], doctree: Any
) -> None:
    """Give the steps under the title of each notebook's page."""
    if context.get("page_source_suffix") == ".ipynb":
        advice = WITH_ADDRESS if site_address() else WITHOUT_ADDRESS
        note = HOW_TO_RUN.format(
            notebook=context["pathto"](f"_sources/{context['sourcename']}", 1),
            advice=advice.format(context["pathto"](context["wheel"], 1)),
        )
        context["body"] = context["body"].replace("</h1>", f"</h1>{note}", 1)


def point_downloads_at_site(app: Sphinx, error: Exception | None) -> None:
    """Give each notebook on offer the addresses of the wheel and of the other pages."""
    if error or not site_address():
        return
    address = json.dumps(f"{site_address()}/{app.config.html_context['wheel']}")
    cell = SETUP.replace('PACKAGE_URL = ""', f"PACKAGE_URL = {address}")
    for path in (sources := Path(app.outdir, "_sources")).rglob("*.ipynb"):
        notebook = nbformat.read(path, as_version=4)
        publish = partial(_published_link, app, path.parent.relative_to(sources))
        for each in notebook.cells:
            each.source = each.source.replace(SETUP, cell)
            if each.cell_type == "markdown":
                each.source = PAGE_LINK.sub(publish, each.source)
        nbformat.write(notebook, path)


def _published_link(app: Sphinx, folder: Path, link: re.Match[str]) -> str:
    page = Path(os.path.normpath(folder / link[1])).as_posix()
    # A heading's id on the page is not always the name by which a link knows it.
    anchor = f"#{app.env.metadata[page]['myst_slugs'][link[2]][1]}" if link[2] else ""
    return f"]({site_address()}/{page}.html{anchor})"


def setup(app: Sphinx) -> dict[str, bool]:
    """Connect the extension to Sphinx."""
    app.connect("config-inited", add_buttons)
    app.connect("builder-inited", build_wheel)
    app.connect("html-page-context", say_how_to_run)
    app.connect("build-finished", point_downloads_at_site)
    return {"parallel_read_safe": True, "parallel_write_safe": True}
