from dataclasses import replace

from evidence_tutorial.experiments.shared.claims import Claim, judge, not_comparable
from evidence_tutorial.notebook import verdicts

HOLDS = Claim("fig1", "It rises.", "1", "2", "Above 0.", judge(True), passage="up")
FAILS = Claim("fig2", "It falls.", "1", "2", "Below 0.", judge(False), passage="down")


def links(element):
    return [link["href"] for link in element.select("a")]


def test_a_claims_words_stay_text(rendered):
    words = '<b>r</b> *is* [x](y) `1` & $2$ ")'
    claim = not_comparable(words, words, published=words, why=words)
    verdicts.show_claims([replace(claim, note=words)])
    page = rendered()
    assert {tag.name for tag in page()} == {"div", "p", "strong", "ul", "li", "em", "a"}
    assert page.get_text().count(words) == 5
    assert page.div["id"] == words


def test_a_claim_has_its_id_and_links_to_its_passage(rendered):
    verdicts.show_claims([HOLDS, FAILS], chapter="size.ipynb")
    assert links(rendered().find(id="fig1")) == ["size.ipynb#up", "#fig1"]
    assert links(rendered().find(id="fig2")) == ["size.ipynb#down", "#fig2"]


def test_a_failure_stands_out_with_no_style_sheet_and_no_colour(rendered):
    verdicts.show_claims([HOLDS, FAILS])
    holds, fails = rendered().select(".book-claim")
    assert "border-left" in fails["style"] and not holds.has_attr("style")
    assert fails.strong.text == "✗ Not reproduced."


def test_the_list_of_failures_has_nothing_else(rendered):
    verdicts.show_failures({"Sound": [HOLDS], "Mixed": [HOLDS, FAILS]})
    assert rendered().get_text(" ", strip=True) == "✗ Mixed It falls."
    assert links(rendered()) == ["#fig2"]
