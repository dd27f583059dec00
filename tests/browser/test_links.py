"""Links lead to a place that exists, says what was promised, and can be seen."""

import posixpath
import re
from pathlib import Path
from urllib.parse import unquote, urlsplit

import pytest

expect = pytest.importorskip("playwright.sync_api").expect
pytestmark = pytest.mark.browser

ROOT = Path(__file__).parents[2]
CONTENTS = re.findall(r"(?:root|file): (\S+)", (ROOT / "_toc.yml").read_text("utf-8"))
GLOSSARY, FIGURES = "book/reference/glossary", "book/reference/figures"

# About as much prose as a phone shows at once.
SCREENFUL = 700
# Whether the target starts below the sticky header, and high enough to be read.
HAS_LANDED = """() => {
    const target = document.querySelector(':target');
    const header = document.querySelector('.bd-header-article').getBoundingClientRect();
    const {top} = target.getBoundingClientRect();
    return target.checkVisibility() && top >= header.bottom && top < innerHeight / 2;
}"""


def destination(source, link):
    """The file and the anchor that a link on the page `source` points to."""
    url = urlsplit(link["href"])
    path = posixpath.join(posixpath.dirname(source), unquote(url.path))
    file = posixpath.normpath(path) if url.path else f"{source}.html"
    return file, unquote(url.fragment)


def target_of(built, source, link):
    file, anchor = destination(source, link)
    return built(file.removesuffix(".html")).find(id=anchor)


def prose_from(target):
    """The text from a target onwards, less code and formulas."""
    text = ""
    for string in target.find_all_next(string=True):
        if not string.find_parent(class_=["math", "cell_input"]):
            text += string
        if len(text := re.sub(r"\s+", " ", text)) > SCREENFUL:
            break
    return text[:SCREENFUL]


def test_no_link_inside_the_book_is_broken(built):
    ids = {
        f"{name}.html": {element["id"] for element in built(name).find_all(id=True)}
        for name in [*CONTENTS, "search"]
    }
    broken = []
    for source in [*CONTENTS, "search"]:
        for link in built(source).select("a[href]"):
            if urlsplit(link["href"]).scheme:
                continue
            file, anchor = destination(source, link)
            exists = (ROOT / "_build/html" / file).is_file()
            if not exists or (anchor and anchor not in ids[file]):
                broken.append((source, link["href"]))
    assert not broken


def test_a_term_is_on_the_screen_that_its_link_leads_to(built):
    missing = []
    for heading in built(GLOSSARY).select("article h3"):
        entry = heading.find_next_sibling("p")
        text = prose_from(target_of(built, GLOSSARY, entry.a)).lower()
        names = re.findall(r"[^()#]+", heading.text) + [em.text for em in entry("em")]
        # The first word of any of its names will do, with any ending.
        starts = [re.search(r"[\w-]{1,6}", name.lower())[0] for name in names]
        if not any(re.search(rf"\b{start}", text) for start in starts):
            missing.append((heading.text, entry.a["href"]))
    assert not missing


def test_each_published_figure_links_to_one_whose_caption_names_it(built):
    links = built(FIGURES).select("tbody td:first-child a")
    assert len(links) == 13 + 3 + 6
    for link in links:
        kind, number = link.text.split()
        target = target_of(built, FIGURES, link)
        assert target.name != "section", link.text
        is_caption = "book-caption" in target.get("class", [])
        caption = target if is_caption else target.find_next(class_="book-caption")
        named = rf"{kind.rstrip('.')}s?\.?\s(\d+\sand\s)?{number}\b"
        assert re.search(named, caption.text), (link.text, caption.text)


@pytest.mark.parametrize(
    ("screen", "source", "link"),
    [
        ("phone", "notation", "a[href$='laplace.html#eq-3']"),
        ("desktop", "glossary", "#restart p a"),
        ("phone", "figures", "a[href$='#penny-table-3']"),
        ("desktop", "figures", "a[href$='#penny-fig-12']"),
        ("desktop", "scorecard", "#what-did-not-reproduce li a"),
        ("phone", "scorecard", ".failed[id] a[href*='size.html']"),
    ],
)
def test_a_link_lands_on_its_target(page, visit, source, link):
    visit(f"book/reference/{source}")
    page.locator(f"article {link}").first.click()
    page.wait_for_url("**/*#*")
    page.wait_for_selector("html[data-settled]", state="attached")
    assert page.evaluate(HAS_LANDED)


@pytest.mark.parametrize("screen", ["desktop"])
def test_a_target_in_a_solution_is_unfolded(page, visit):
    visit("book/theory/bayes")
    page.evaluate("document.querySelector('details.solution p').id = 'answer'")
    page.evaluate("location.hash = 'answer'")
    page.wait_for_function(HAS_LANDED)


@pytest.mark.parametrize("screen", ["phone"])
def test_the_contents_close_after_a_tap(page, visit):
    visit("book/theory/bayes")
    page.locator("button.secondary-toggle:visible").tap()
    page.locator("dialog[open] a[href='#where-the-penalty-comes-from']").tap()
    assert not page.locator("dialog[open]").count()
    page.wait_for_function(HAS_LANDED)
