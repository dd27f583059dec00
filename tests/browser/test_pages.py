"""Every built page, in Chromium, on a desktop and on a phone."""

import io

import numpy as np
import pytest
from PIL import Image, ImageChops

expect = pytest.importorskip("playwright.sync_api").expect
pytestmark = pytest.mark.browser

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
    "options broken at a hyphen": """[...document.querySelectorAll('article span.pre')]
        .filter(e => e.textContent.startsWith('--') && e.getClientRects().length > 1)
        .map(e => e.textContent)""",
    "misprinted numbers": r"""[...document.querySelectorAll(
            'article :is(td, th, .cell_output p)')]
        .flatMap(e => [...e.childNodes].map(n => n.nodeType == 3 ? n.data : ''))
        .filter(s => /\b(NaN|nan|inf)\b|(^|[\s(])[-−]0(\.0+)?(?!\.?\d)/.test(s))""",
}
TABLE = "<table class='dataframe'><thead><tr><th>{}</th></tr></thead></table>"
# Faulty HTML, and the script that must find it.
PLANTED = [
    ("cut off, with no sign that it scrolls", f"<pre>{'wide ' * 99}</pre>"),
    ("cut off, with no sign that it scrolls", f"<span class=math>{'x' * 999}</span>"),
    ("options broken at a hyphen", "<span class=pre>--<br>retrain</span>"),
    *(("misprinted numbers", TABLE.format(n)) for n in ["NaN", "-inf", "−0.00", "-0%"]),
]
TWO_FRAMES = "new Promise(r => requestAnimationFrame(() => requestAnimationFrame(r)))"
AT_REST = "!document.getAnimations().some(each => each instanceof CSSTransition)"
UNFOLD = "document.querySelectorAll('article details').forEach(e => e.open = 1)"
# The colour of an element's text, and of the nearest ground behind it.
COLOURS = """e => {
    let ground = e;
    const colour = () => getComputedStyle(ground).backgroundColor;
    while (colour() == 'rgba(0, 0, 0, 0)') ground = ground.parentElement;
    const numbers = text => text.match(/[0-9.]+/g).map(Number);
    return [getComputedStyle(e).color, colour()].map(numbers);
}"""


def faults_of(page):
    page.evaluate(TWO_FRAMES)
    page.wait_for_function(AT_REST)  # the sidebar slides in when the window widens
    page.evaluate(TWO_FRAMES)
    found = {fault: page.evaluate(script) for fault, script in FAULTS.items()}
    return {fault: cases for fault, cases in found.items() if cases}


def contrast(element):
    """WCAG's ratio, for which 4.5 is enough."""
    rgb = np.array([colour[:3] for colour in element.evaluate(COLOURS)]) / 255
    linear = np.where(rgb <= 0.04045, rgb / 12.92, ((rgb + 0.055) / 1.055) ** 2.4)
    luminances = linear @ [0.2126, 0.7152, 0.0722] + 0.05
    return luminances.max() / luminances.min()


def move_from_end_to_end(figure):
    slider, picture = figure.locator("input"), figure.locator("img:visible")
    slider.press("Home")
    first = picture.get_attribute("src")  # a hash of the picture
    slider.press("End")
    assert picture.get_attribute("src") != first
    assert figure.locator("output").inner_text() in picture.get_attribute("alt")
    slider.tap(position={"x": 4, "y": 22})
    expect(picture).to_have_attribute("src", first)


@pytest.mark.parametrize("screen", ["phone"])
def test_page_on_a_phone_and_then_at_a_desktops_width(page, visit, every_page):
    errors = []
    page.on("pageerror", lambda error: errors.append(error.message))
    page.on("response", lambda reply: reply.status < 400 or errors.append(reply.url))
    visit(every_page)

    assert not page.locator(".solution[open], .solution :is(h2, h3)").all()
    page.evaluate(UNFOLD)
    assert not faults_of(page)
    for figure in page.locator(".explorable").all():
        move_from_end_to_end(figure)

    page.set_viewport_size({"width": 1280, "height": 800})
    assert not faults_of(page)
    assert not errors


def test_a_lit_target_and_a_cells_html_can_be_read(page, visit, screen):
    visit("book/theory/bayes")
    page.locator("article").evaluate(
        """e => e.innerHTML = `
            <p class=book-caption><span id=lit></span><a href=#>a</a></p>
            <div class=cell><div class=cell_output><div class="output text_html">
            <p>b</p></div></div></div>`"""
    )
    caption, output = page.locator("article p").all()
    plain = caption.evaluate(COLOURS)[1]
    assert output.evaluate(COLOURS)[1] == plain
    page.evaluate("location.hash = 'lit'")
    assert caption.evaluate(COLOURS)[1] != plain
    assert (max(plain[:3]) < 128) == (screen == "phone"), "the phone's theme is dark"
    assert min(map(contrast, [caption, caption.locator("a"), output])) >= 4.5


@pytest.mark.parametrize("screen", ["desktop"])
def test_the_scripts_find_planted_faults(page, visit):
    visit("book/reference/data")
    page.evaluate("document.querySelector('article').innerHTML = '<div id=plot>'")
    for fault, html in PLANTED:
        page.evaluate("html => { plot.innerHTML = html }", html)
        assert page.evaluate(FAULTS[fault]), html
    page.evaluate("html => { plot.innerHTML = html }", TABLE.format("−0.05 or −0.001"))
    assert not page.evaluate(FAULTS["misprinted numbers"])


@pytest.mark.parametrize("screen", ["phone"])
def test_what_is_too_wide_is_shaded_and_a_table_keeps_its_row_names(page, visit):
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

    visit("book/reference/data")
    table, code = (
        page.locator(f"article {kind}.more-right").first.element_handle()
        for kind in [".pst-scrollable-table-container", "pre"]
    )
    for box in table, code:
        assert is_shaded(box, "right") and not is_shaded(box, "left")
        box.evaluate("e => { e.scrollLeft = e.scrollWidth }")
        page.evaluate(TWO_FRAMES)
        assert not is_shaded(box, "right")
    assert is_shaded(code, "left")
    name = table.query_selector("tbody td")
    assert name.bounding_box()["x"] == pytest.approx(table.bounding_box()["x"], abs=2)


def test_menu_leads_to_a_chapter(page, site, screen):
    page.goto(f"{site}index.html")
    page.wait_for_url("**/book/index.html")
    link = page.locator(".bd-docs-nav a[href$='theory/bayes.html']")
    if screen == "phone":
        expect(link).not_to_be_in_viewport()
        page.locator("button.primary-toggle:visible").tap()
    link.click()
    page.wait_for_url("**/book/theory/bayes.html")
