"""The search page: what comes first, and how it reads."""

import re
from urllib.parse import quote

import pytest

expect = pytest.importorskip("playwright.sync_api").expect
pytestmark = pytest.mark.browser
on_a_desktop = pytest.mark.parametrize("screen", ["desktop"])

FIRST = {
    "gamma": "theory/reestimation.html#eq-8",
    "γ": "theory/reestimation.html#eq-8",
    "alpha": "theory/network.html",
    "α": "theory/network.html",
    "Fig. 12": "experiments/ard.html#penny-fig-12",
    "figure 12": "experiments/ard.html#penny-fig-12",
    "Table 2": "experiments/ard.html#penny-table-2",
    "equation 5": "theory/laplace.html#eq-5",
    "Occam factor": "theory/bayes.html",
    "ARD": "experiments/ard.html",
    "moderation": "theory/moderation.html",
    "Hessian": "theory/network.html",
    "committees": "experiments/committees.html",
    "restart": "theory/network.html",
    "evidence": "theory/bayes.html",
    "marginal likelihood": "theory/bayes.html",
    "tornado": "experiments/marzban.html",
    "EvidenceMLPRegressor": "api.html#evidence_tutorial.EvidenceMLPRegressor",
}
# TeX, a fold's label, or a block of code.
UNREADABLE = re.compile(
    r"(?<![\w:])\\([a-z]{3}|[(\[])|[_^]\{|\$.+\$|Hide the (checks|plotting)"
    r"|Show the (checks|plotting)|from \S+ import|>>>"
)


@pytest.fixture
def search(page, site):
    def results(query):
        page.goto(f"{site}search.html?q={quote(query)}")
        page.wait_for_selector(".search-summary")
        return page.locator("ul.search li").evaluate_all(
            "all => all.map(e => [e.querySelector('a').href, e.textContent])"
        )

    return results


@on_a_desktop
def test_the_explanation_of_a_term_or_number_comes_first(page, search, built):
    places = dict(FIRST)
    for heading in built("book/reference/glossary").select("article h3"):
        term = heading.text.rstrip("#").split(" (")[0]
        places[term] = heading.find_next("p").a["href"].removeprefix("../")
    assert FIRST["gamma"] in search("gamma")[0][0]
    first = {q: page.evaluate("q => Search.find(q)[0].url", q) for q in places}
    assert not {q: url for q, url in first.items() if places[q] not in url}


@on_a_desktop
def test_excerpts_are_prose(page, search):
    results = search("α")
    assert len(results) > 20 and page.locator("ul.search sub").count()
    book = page.evaluate("Search.find('the').flatMap(passage => passage.text)")
    texts = [text for _, text in results] + book
    assert len(book) > 1000 and not list(filter(UNREADABLE.search, texts))


@on_a_desktop
@pytest.mark.parametrize("query", ["?!", "<i id=typed>zzzzqq</i>"])
def test_a_search_that_finds_nothing_says_so(page, search, query):
    assert not search(query)
    expect(page.locator(".search-summary")).to_contain_text("Nothing")
    assert page.locator("input[name=q]:visible").input_value() == query


def test_search_from_a_page_with_the_icon_clear_of_the_text(page, visit):
    def assert_icon_is_clear():
        form = page.locator("form.bd-search:visible")
        icon, box = form.locator("i").bounding_box(), form.locator("input")
        indent = box.evaluate("e => parseFloat(getComputedStyle(e).paddingLeft)")
        assert icon["x"] + icon["width"] <= box.bounding_box()["x"] + indent

    visit("book/index")
    page.locator("button.search-button__button:visible").first.click()
    page.locator("input[type=search]:visible").fill("Occam")
    assert_icon_is_clear()
    page.keyboard.press("Enter")
    page.wait_for_selector("ul.search mark")
    assert_icon_is_clear()
    page.locator("ul.search a[href*='theory/']").first.click()
    expect(page.locator("article.bd-article")).to_contain_text("Occam")
