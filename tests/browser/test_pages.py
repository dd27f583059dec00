"""Every built page, in Chromium, on a desktop and on a phone."""

import io
import re
from pathlib import Path

import pytest
from PIL import Image, ImageChops

expect = pytest.importorskip("playwright.sync_api").expect
pytestmark = pytest.mark.browser

ROOT = Path(__file__).parents[2]
CONTENTS = re.findall(r"(?:root|file): (\S+)", (ROOT / "_toc.yml").read_text("utf-8"))
PAGES = [*CONTENTS, "search"]

MOST_BYTES = 3_000_000
SMALLEST_TYPE_PX = 7

# Each script returns the page's faults of one kind.
FAULTS = {
    "equations not rendered": """[...document.querySelectorAll('article .math')]
        .filter(e => !e.querySelector('mjx-math') || e.querySelector(
            'mjx-merror, mjx-mtext[style*="color: red"]'))
        .map(e => e.textContent)""",
    "mathematics left as text": r"""[...document.querySelectorAll(
            'article :is(p, li, td, th, h1, h2, h3)')]
        .map(e => [...e.childNodes].map(n => n.nodeType == 3 ? n.data : '').join(''))
        .filter(text => /\$.*\$|\\[a-zA-Z]{3}/s.test(text))""",
    "warnings and errors shown": """[...document.querySelectorAll(
        '.output.stderr, .output.traceback')].map(e => e.textContent)""",
    "images missing, or no alt text": """[...document.querySelectorAll('article img')]
        .filter(e => !e.naturalWidth || !e.alt.trim() || e.alt.endsWith('.png'))
        .map(e => e.src)""",
    "figures with type too small": f"""[...document.querySelectorAll('article img')]
        .filter(e => e.offsetWidth && e.offsetWidth * e.dataset.smallestType
            < {SMALLEST_TYPE_PX})
        .map(e => e.alt)""",
    "pixels of sideways scroll": """[document.documentElement, ...document
        .querySelectorAll('.bd-article-container')]
        .map(e => e.scrollWidth - e.clientWidth).filter(excess => excess > 1)""",
    "cut off, with no sign that it scrolls": """[...document.querySelectorAll(
            'article *')]
        .filter(e => e.clientWidth > 1 && e.scrollWidth - e.clientWidth > 2)
        .filter(e => !e.closest('mjx-math, mjx-assistive-mml'))
        .filter(e => {
            const {overflowX, backgroundImage} = getComputedStyle(e);
            return overflowX != 'visible'
                && !(overflowX == 'auto' && backgroundImage.includes('gradient'));
        }).map(e => e.textContent.slice(0, 80))""",
    "short formulas that scroll": """[...document.querySelectorAll('span.more-right')]
        .filter(e => e.offsetWidth < 100).map(e => e.textContent)""",
    "options broken at a hyphen": """[...document.querySelectorAll('article span.pre')]
        .filter(e => e.textContent.startsWith('--') && e.getClientRects().length > 1)
        .map(e => e.textContent)""",
    "computed tables too wide for a desktop": """[...document.querySelectorAll(
            'article table.dataframe')]
        .filter(e => innerWidth > 1000 && e.offsetWidth > e.parentNode.clientWidth + 2)
        .map(e => e.tHead.textContent)""",
    "computed tables with no caption": """[...document.querySelectorAll(
            'article table.dataframe')]
        .filter(e => !e.closest('.output')?.previousElementSibling
            ?.matches('.book-caption'))
        .map(e => e.tHead.textContent)""",
    "raw names in tables": r"""[...document.querySelectorAll('.dataframe :is(th, td)')]
        .map(e => e.textContent).filter(text => /[a-z]_[a-z]|yin-yang/.test(text))""",
    "misprinted numbers": r"""[...document.querySelectorAll(
            'article :is(td, th, .book-claim li, .cell_output p)')]
        .flatMap(e => [...e.childNodes].map(n => n.nodeType == 3 ? n.data : ''))
        .filter(s => /\b(NaN|nan|inf)\b|(^|[\s(])[-−]0(\.0+)?(?!\.?\d)/.test(s))""",
    "a check's value shown": r"""[...document.querySelectorAll('.output.text_plain')]
        .map(e => e.textContent.trim()).filter(text => /^(np\.)?True_?$/.test(text))""",
}
TABLE = "<table class='dataframe'><thead><tr><th>{}</th></tr></thead></table>"
# Faulty HTML, and the script that must find it.
PLANTED = [
    ("cut off, with no sign that it scrolls", f"<pre>{'wide ' * 99}</pre>"),
    ("cut off, with no sign that it scrolls", f"<span class=math>{'x' * 999}</span>"),
    ("computed tables too wide for a desktop", TABLE.format("<nobr>" + "x" * 999)),
    ("short formulas that scroll", "<span class='math more-right'>t</span>"),
    ("options broken at a hyphen", "<span class=pre>--<br>retrain</span>"),
    ("computed tables with no caption", TABLE.format("Loss")),
    ("raw names in tables", TABLE.format("test_error")),
    *(("misprinted numbers", TABLE.format(n)) for n in ["NaN", "-inf", "−0.00", "-0%"]),
    ("a check's value shown", "<div class='output text_plain'>True</div>"),
]
TWO_FRAMES = "new Promise(r => requestAnimationFrame(() => requestAnimationFrame(r)))"
BYTES = "performance.getEntries().reduce((sum, e) => sum + (e.transferSize || 0), 0)"


def move_through_every_frame(figure, screen):
    slider, picture = figure.locator("input"), figure.locator("img:visible")
    slider.press("Home")
    pictures = [picture.get_attribute("src")]
    for _ in range(int(slider.get_attribute("max"))):
        slider.press("ArrowRight")
        pictures.append(picture.get_attribute("src"))
        assert figure.locator("output").inner_text() in picture.get_attribute("alt")
    # A picture's name is a hash of its content.
    assert len(set(pictures)) > len(pictures) / 2
    assert pictures[0] != pictures[-1]

    point = slider.tap if screen == "phone" else slider.click
    point(position={"x": 4, "y": 22})
    expect(picture).to_have_attribute("src", pictures[0])


@pytest.mark.parametrize("name", PAGES)
def test_page(page, visit, screen, name):
    errors = []
    page.on("pageerror", lambda error: errors.append(error.message))
    page.on("response", lambda reply: reply.status < 400 or errors.append(reply.url))
    visit(name)

    assert not page.locator(
        "details.solution[open], details.solution :is(h2, h3)"
    ).all()
    page.evaluate(
        "document.querySelectorAll('article details').forEach(e => e.open = 1)"
    )
    page.evaluate(TWO_FRAMES)
    faults = {fault: page.evaluate(script) for fault, script in FAULTS.items()}
    assert not {fault: found for fault, found in faults.items() if found}

    for figure in page.locator(".explorable").all():
        move_through_every_frame(figure, screen)
    assert 0 < page.evaluate(BYTES) <= MOST_BYTES
    assert not errors


@pytest.mark.parametrize("screen", ["desktop"])
def test_the_scripts_find_planted_faults(page, visit):
    visit("book/reference/figures")
    page.evaluate("document.querySelector('article').innerHTML = '<div id=plot>'")
    for fault, html in PLANTED:
        page.evaluate("html => { plot.innerHTML = html }", html)
        assert page.evaluate(FAULTS[fault]), html
    page.evaluate("html => { plot.innerHTML = html }", TABLE.format("−0.05 or −0.001"))
    assert not page.evaluate(FAULTS["misprinted numbers"])


@pytest.mark.parametrize("screen", ["phone"])
def test_the_shade_is_seen_on_the_side_that_hides_something(page, visit):
    def is_shaded(box, side):
        shaded = Image.open(io.BytesIO(box.screenshot())).convert("RGB")
        bare = box.screenshot(
            style="#main-content * { background-image: none !important }"
        )
        change = ImageChops.difference(
            shaded, Image.open(io.BytesIO(bare)).convert("RGB")
        )
        x = 4 if side == "left" else change.width - 4
        return sum(change.getpixel((x, change.height // 2))) > 30

    page.set_viewport_size({"width": 280, "height": 667})  # too narrow for Table 3
    visit("book/experiments/committees")
    page.evaluate(
        "document.querySelectorAll('article details').forEach(e => e.open = 1)"
    )
    for kind in [".book-table", "pre"]:
        box = page.locator(f"article {kind}.more-right:visible").first.element_handle()
        assert is_shaded(box, "right") and not is_shaded(box, "left")
        box.evaluate("e => { e.scrollLeft = e.scrollWidth }")
        page.evaluate(TWO_FRAMES)
        assert is_shaded(box, "left") and not is_shaded(box, "right")


def test_failed_claims_stand_out_and_are_listed_first(page, visit):
    visit("book/reference/scorecard")
    claims = page.locator(".book-claim[id]").evaluate_all(
        """all => all.map(e => ({
            id: e.id,
            failed: e.textContent.trim().startsWith("✗ Not reproduced"),
            bar: parseFloat(getComputedStyle(e).borderLeftWidth),
            explained: !!e.querySelector("a[href*='experiments/'][href*='#']"),
        }))"""
    )
    failed = [claim["id"] for claim in claims if claim["failed"]]
    assert 0 < len(failed) < len(claims)
    assert [claim["id"] for claim in claims if claim["bar"] >= 4] == failed
    assert all(claim["explained"] for claim in claims)
    listed = page.locator("#what-did-not-reproduce li a")
    assert listed.evaluate_all("all => all.map(e => e.hash.slice(1))") == failed


def test_menu_leads_to_a_chapter(page, site, screen):
    page.goto(f"{site}index.html")
    page.wait_for_url("**/book/index.html")
    link = page.locator(".bd-docs-nav a[href$='theory/bayes.html']")
    if screen == "phone":
        expect(link).not_to_be_in_viewport()
        page.locator("button.primary-toggle:visible").tap()
    link.click()
    page.wait_for_url("**/book/theory/bayes.html")
