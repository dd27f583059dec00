"""The toolchain, on a book of one page that has the real book's configuration."""

import functools
import os
import re
import shutil
import site
import subprocess
import sys
import sysconfig
import threading
import venv
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.parse import urljoin, urlsplit
from urllib.request import urlopen

import nbformat
import pytest
from bs4 import BeautifulSoup
from chapter_format import SOLUTION, tidy
from nbformat.v4 import new_code_cell, new_markdown_cell
from publishing import site_address

ROOT = Path(__file__).parents[2]
BUILD = [
    "-c",
    "from jupyter_book.cli.main import main; main()",
    "build",
    "-W",
    "-n",
    ".",
]
NBVAL = ["-m", "pytest", "--nbval-lax", "--nbval-current-env", "book"]

# The chapter stays as it is, and a module that it imports breaks, as the package may.
# It breaks only at the slider's last value, which a live widget would not draw.
SLIDER = """
from library import draw
from evidence_tutorial.notebook import explore
explore(draw, label="n", values=[1, 2], alt="It rises.")
"""
LIBRARY = """
import matplotlib.pyplot as plt
POLE = {pole}
def draw(n):
    return plt.plot([0, 1 / (POLE - n)])[0].axes
"""


# Run a notebook's first cell, and say where the package then comes from.
FIRST_CELL = """
import importlib.util, sys, IPython
assert not importlib.util.find_spec("evidence_tutorial")
IPython.InteractiveShell.instance().run_cell(sys.argv[1]).raise_error()
import evidence_tutorial.notebook
print(evidence_tutorial.load_dataset("ripley"), evidence_tutorial.__file__)
"""

TARGETS = r"""
# Title

The *Occam factor*, and again the *Occam factor*. <span id="here"></span>Here.

**Penny and Roberts' Fig. 7.** A caption of Eq. 3.

$$ a = b \tag{3} $$
"""
OUTPUTS = """
import pandas as pd
from library import draw
from evidence_tutorial.notebook import explore, show, show_table
words = dict(alt="It rises.")
show(draw(1), anchor="fig-1", **words)
explore(draw, label="n", values=[1, 2], anchor="fig-2", **words)
show_table(pd.DataFrame({"n": [1]}), anchor="table-1")
"""


@pytest.fixture
def book(tmp_path):
    for folder in ["book/_ext", "book/_static", "evidence_tutorial"]:
        shutil.copytree(ROOT / folder, tmp_path / folder)
    for file in [
        "_config.yml",
        "book/conftest.py",
        "pyproject.toml",
        "README.md",
        "LICENSE",
    ]:
        shutil.copy(ROOT / file, tmp_path / file)
    (tmp_path / "_toc.yml").write_text("format: jb-book\nroot: book/index\n")
    cells = [
        new_markdown_cell("# Title"),
        new_code_cell(SLIDER),
        new_markdown_cell("## Exercise"),
        new_markdown_cell(SOLUTION),
        new_markdown_cell("Multiply."),
        new_code_cell("print(6 * 7)"),
        new_markdown_cell("## Next"),
    ]
    write_chapter(tmp_path, *cells)
    (tmp_path / "book/library.py").write_text(LIBRARY.format(pole=10))
    return tmp_path


def write_chapter(book, *cells):
    chapter = tidy(nbformat.v4.new_notebook(cells=list(cells)))
    nbformat.write(chapter, book / "book/index.ipynb")


def run(command, book, python=sys.executable, **variables):
    ours = ("GITHUB_", "EVIDENCE_TUTORIAL_", "PYTEST_")
    inherited = {k: v for k, v in os.environ.items() if not k.startswith(ours)}
    return subprocess.run(
        [python, *command],
        cwd=book,
        env=inherited | variables,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        encoding="utf-8",
        errors="replace",
    )


def build(book, **variables):
    result = run(BUILD, book, **variables)
    assert result.returncode == 0, result.stdout
    page = (book / "_build/html/book/index.html").read_text("utf-8")
    return BeautifulSoup(page, "html.parser")


def assert_fails_twice(command, book):
    (book / "book/library.py").write_text(LIBRARY.format(pole=2))
    for _ in range(2):
        result = run(command, book)
        assert result.returncode != 0
        assert "ZeroDivisionError" in result.stdout


@pytest.mark.slow
def test_a_cell_that_starts_to_raise_fails_every_later_build(book):
    page = build(book)
    assert not page.select("a[href*=mybinder]")
    notebook, _, wheel = page.select(".how-to-run a")
    for link in notebook, wheel:
        assert (book / "_build/html/book" / link["href"]).is_file()
    assert_fails_twice(BUILD, book)


@pytest.mark.slow
def test_a_cell_that_raises_fails_every_test_run(book):
    assert_fails_twice(NBVAL, book)


@pytest.fixture
def address(book):
    """Where the book is served, once it is built. It is in a folder, as on Pages."""
    handler = functools.partial(SimpleHTTPRequestHandler, directory=book / "_build")
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}/html/"
        server.shutdown()


def python_without_the_package(folder):
    """An environment that, like Colab's, has only what the package depends on."""
    venv.create(folder)
    paths = sysconfig.get_paths("venv", {"base": folder, "platbase": folder})
    # The .pth files of these folders, one of which names the checkout, are not read.
    Path(paths["purelib"], "others.pth").write_text("\n".join(site.getsitepackages()))
    return Path(paths["scripts"], "python")


@pytest.mark.parametrize(
    ("repository", "given", "expected"),
    [
        ("", "", ""),
        ("Owner/Name", "", "https://owner.github.io/Name"),
        ("Owner/owner.github.io", "", "https://owner.github.io"),
        ("Owner/Name", "https://example.org/book/", "https://example.org/book"),
    ],
)
def test_the_sites_address(monkeypatch, repository, given, expected):
    monkeypatch.setenv("GITHUB_REPOSITORY", repository)
    monkeypatch.setenv("EVIDENCE_TUTORIAL_SITE", given)
    assert site_address() == expected


@pytest.mark.slow
def test_a_published_page_and_the_notebook_that_it_offers(
    book, address, tmp_path_factory
):
    github = {"GITHUB_REPOSITORY": "owner/name", "GITHUB_REF_NAME": "trunk"}
    page = build(book, EVIDENCE_TUTORIAL_SITE=address, **github)

    (solution,) = page.select("details.solution:not([open])")
    assert solution.get_text(" ", strip=True) == "Solution Multiply. print ( 6 * 7 ) 42"

    frames = [image["src"] for image in page.select(".explorable .frame img")]
    assert len(set(frames)) == 2
    assert all((book / "_build/html/book" / frame).is_file() for frame in frames)

    assert page.select_one("a[href*=mybinder]")["href"] == (
        "https://mybinder.org/v2/gh/owner/name/trunk?urlpath=lab/tree/book/index.ipynb"
    )
    assert not page.select("a[href*='colab.research.google.com/github']")
    assert "PACKAGE_URL" not in page.get_text()

    link = page.select_one(".how-to-run a[download]")["href"]
    assert page.select_one(".btn-download-source-button")["href"] == link
    with urlopen(urljoin(f"{address}book/", link)) as reply:
        notebook = nbformat.read(reply, as_version=4)
    (heading,) = (cell for cell in notebook.cells if cell.source == SOLUTION)
    assert notebook.metadata.colab.collapsed_sections == [heading.metadata.id]

    home = tmp_path_factory.mktemp("reader")
    python = python_without_the_package(home / "venv")
    command = ["-c", FIRST_CELL, notebook.cells[1].source]
    # pip would otherwise take the checkout's record of the package for an install.
    pip = {"PIP_NO_DEPS": "1", "PIP_NO_INDEX": "1", "PIP_IGNORE_INSTALLED": "1"}
    result = run(command, home, python, IPYTHONDIR=str(home), **pip)
    assert result.returncode == 0, result.stdout
    assert f"test rows) {home}" in result.stdout


def link_to(book, anchors, more=""):
    write_chapter(book, new_markdown_cell(TARGETS + more), new_code_cell(OUTPUTS))
    links = " ".join(f"[link](index.ipynb#{anchor})" for anchor in anchors)
    (book / "book/links.md").write_text(f"# Links\n\n{links}")
    with (book / "_toc.yml").open("a") as contents:
        contents.write("chapters:\n  - file: book/links\n")


@pytest.mark.slow
def test_links_reach_equations_terms_figures_and_tables(book):
    targets = {
        "eq-3": "div.math",
        "term-occam-factor": "em:first-child",
        "here": "span",
        "fig-1": "div:has(+ .book-figure)",
        "fig-2": "div:has(+ * .explorable)",
        "table-1": "div:has(+ * .book-table)",
    }
    link_to(book, targets)
    page = build(book)
    links = (book / "_build/html/book/links.html").read_text("utf-8")
    for anchor, selector in targets.items():
        assert f'href="index.html#{anchor}"' in links
        assert len(page.select(f"#{anchor}")) == 1
        assert page.select(f"{selector}#{anchor}")
    assert page.select_one(".book-caption a[href='#eq-3']").text == "Eq. 3"


@pytest.mark.slow
def test_a_downloaded_notebooks_links_lead_to_the_published_pages(book, address):
    links = "[a](../index.ipynb) [b](../index.ipynb#eq-3) [c](page.md#2-marzbans-hat)"
    kept = [
        new_markdown_cell("[d](https://example.org/page.md) [e](#links)"),
        new_code_cell("text = '[f](page.md)'"),
    ]
    chapter = nbformat.v4.new_notebook(cells=[new_markdown_cell(f"# Links\n{links}")])
    chapter.cells += kept
    write_chapter(book, new_markdown_cell(TARGETS))
    (book / "book/part").mkdir()
    nbformat.write(tidy(chapter), book / "book/part/links.ipynb")
    (book / "book/part/page.md").write_text("# Page\n\n## 2. Marzban's hat")
    with (book / "_toc.yml").open("a") as contents:
        contents.write("chapters:\n- file: book/part/links\n- file: book/part/page\n")
    build(book, EVIDENCE_TUTORIAL_SITE=address)

    with urlopen(f"{address}_sources/book/part/links.ipynb") as reply:
        first, _, *rest = nbformat.read(reply, as_version=4).cells
    assert [cell.source for cell in rest] == [cell.source for cell in kept]
    urls = re.findall(r"\((.+?)\)", first.source)
    for url, text in zip(urls, ["Occam factor", "a = b", "hat"], strict=True):
        assert url.startswith(address)
        with urlopen(url) as reply:
            page = BeautifulSoup(reply, "html.parser")
        assert text in page.find(id=urlsplit(url).fragment or "main-content").text


@pytest.mark.slow
def test_a_missing_or_repeated_anchor_fails_the_build(book):
    twice = '\n<span id="fig-1"></span>'
    link_to(book, ["eq-4", "term-prior"], twice)
    result = run([*BUILD, "--keep-going"], book)
    assert result.returncode != 0
    warnings = [line for line in result.stdout.splitlines() if "WARNING" in line]
    for anchor in ["eq-4", "term-prior", "fig-1"]:
        assert any(repr(anchor) in line for line in warnings), result.stdout
