import html
import re
from dataclasses import replace

from markdown_it import MarkdownIt

from evidence_tutorial.experiments.shared.claims import not_comparable
from evidence_tutorial.notebook import verdicts


def test_a_claims_words_stay_text(shown):
    words = "<b>r</b> *is* [x](y) `1` & $2$"
    claim = not_comparable("a_b_c", words, published=words, why=words)
    verdicts.show_claims([replace(claim, note=words)])
    page = MarkdownIt().render(shown[0].data)
    assert set(re.findall(r"<(\w+)", page)) == {"p", "strong", "ul", "li", "em"}
    assert html.unescape(page).count(words) == 4
