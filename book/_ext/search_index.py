"""The index behind the search page: the book's prose, section by section.

It takes the place of Sphinx's, which knows only whole pages and drops numbers.
``book/_static/searchtools.js`` reads it.
"""

import html
import json
import posixpath
import re
from collections.abc import Iterator
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

from bs4 import BeautifulSoup, SoupStrainer
from inline_math import as_html
from sphinx.application import Sphinx

# How much a match counts, by the start of the page's name. A chapter's counts as 1.
WEIGHTS = {"book/reference/api": 0.2, "book/coursework/": 0.3, "book/reference/": 0.6}
# Pages whose entries each name something, and link to where it is explained.
GLOSSARY = "book/reference/glossary"
TABLES_OF_NAMES = {"book/reference/notation", "book/reference/figures"}

SCRIPT = "passages.js"
NOT_PROSE = "summary, script, style, .headerlink, div.math, .explorable, .dataframe"


@dataclass
class Passage:
    """One possible result. Its title and paragraphs are HTML.

    Attributes
    ----------
    url : str
        Where it leads, from the root of the site.
    title : list of str
        The page's title, and then the section's.
    weight : float
        How much a match counts.
    text : list of str
        Its paragraphs.
    names : list of str
        What it is the explanation of.
    code : str
        The names in its code, which can be found but are never quoted.
    """

    url: str
    title: list[str]
    weight: float
    text: list[str] = field(default_factory=list)
    names: list[str] = field(default_factory=list)
    code: str = ""


def load_search_index(app: Sphinx, page: str, *event: Any) -> None:
    """Send the index, which is large, with the search page alone."""
    if page == "search":
        app.add_js_file(SCRIPT, loading_method="defer")


def write_search_index(app: Sphinx, error: Exception | None) -> None:
    """Index the pages as they were built."""
    if error or app.builder.name != "html":
        return
    pages = {
        name: Path(app.outdir, f"{name}.html").read_text("utf-8")
        for name in sorted(app.env.found_docs)
    }
    index = json.dumps([asdict(p) for p in passages(pages)], ensure_ascii=False)
    Path(app.outdir, "_static", SCRIPT).write_text(f"Search.setIndex({index})", "utf-8")
    # Sphinx's own index, which the theme would send with every page.
    Path(app.outdir, "searchindex.js").write_text("")


def passages(pages: dict[str, str]) -> list[Passage]:
    """Divide pages of HTML, given by name, into what a search can return."""
    articles = {
        name: BeautifulSoup(page, "html.parser", parse_only=SoupStrainer("article"))
        for name, page in pages.items()
    }
    # Before anything is cut out, since a link may point to an equation or a figure.
    titles = {
        f"{name}.html#{target['id']}": _title(target)
        for name, article in articles.items()
        for target in article.find_all(id=True)
    }
    found = []
    for name, article in articles.items():
        for entry, names, text in list(_entries(name, article)):
            if (url := _destination(name, entry)) in titles:
                found.append(Passage(url, titles[url], 1.0, [text], names))
                entry.decompose()
        found += _sections(name, article)
    return found


def _entries(name: str, article: Any) -> Iterator[tuple[Any, list[str], str]]:
    """Yield each entry of a page of names, with its names and its text."""
    if name == GLOSSARY:
        for heading in article.find_all("h3"):
            term, definition = _line(heading), heading.find_next_sibling("p")
            synonyms = [_line(other) for other in definition.find_all("em")]
            names = [*re.findall(r"[^()]+", term), *synonyms]
            text = re.sub(r"\sSee .*", "", _line(definition))
            yield heading.parent, names, f"{term}. {text}"
    elif name in TABLES_OF_NAMES:
        for row in article.select("tbody tr"):
            label, *rest = map(_line, row.find_all("td"))
            yield row, label.split(", "), f"{label}: {' · '.join(filter(None, rest))}"


def _destination(name: str, entry: Any) -> str | None:
    if link := entry.select_one("a.reference.internal"):
        return posixpath.normpath(f"{posixpath.dirname(name)}/{link['href']}")
    return None


def _sections(name: str, article: Any) -> list[Passage]:
    """Return a passage for each section, and for each object of the API."""
    weight = next((w for start, w in WEIGHTS.items() if name.startswith(start)), 1.0)
    for element in article.select(NOT_PROSE):
        element.extract()
    found = []
    # Backwards, so that each is taken out before the one that holds it is read.
    for part in reversed(article.select("section[id], dl.py:has(> dt[id])")):
        target = part if part.name == "section" else part.dt
        passage = Passage(f"{name}.html#{target['id']}", _title(target), weight)
        if part.name == "dl":
            passage.names = [target["id"].rpartition(".")[2]]
            passage.title[1:] = [target["id"].removeprefix("evidence_tutorial.")]
        code = " ".join(block.get_text() for block in part.find_all(["pre", "dt"]))
        passage.code = " ".join(sorted(set(re.findall(r"[A-Za-z]\w{3,}", code))))
        passage.text = [
            " · ".join(filter(None, map(_line, block.find_all("p") or [block])))
            for block in part.find_all(["p", "li", "tr"])
            if block.name == "tr" or not (block.find_parent("tr") or block.find("p"))
        ]
        part.extract()
        found.append(passage)
    return found[::-1]


def _title(target: Any) -> list[str]:
    sections = [target] if target.name == "section" else []
    sections += target.find_parents("section")
    outer_and_inner = sections[-1:] + sections[:-1][:1]
    return [_line(s.find(re.compile(r"^h\d$"))) for s in outer_and_inner]


def _line(element: Any) -> str:
    return re.sub(r"[ \n]+", " ", _words(element)).strip()


def _words(node: Any) -> str:
    if isinstance(node, str):
        return html.escape(node, quote=False)
    if "math" in (classes := node.get("class", [])):
        return as_html(node.get_text().strip()[2:-2])
    return "" if "headerlink" in classes else "".join(map(_words, node.children))
