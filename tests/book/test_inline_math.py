import pytest
from inline_math import SPACE, as_html


@pytest.mark.parametrize(
    ("tex", "html"),
    [
        (r"\gamma_k = W_k - \alpha", "γ<sub>k</sub> = W<sub>k</sub> − α"),
        (r"-\tfrac12 \ln \lvert\mathbf{A}\rvert", "−(1/2) ln |A|"),
        (r"\mathbf{w}_{\mathrm{MP}}", "w<sub>MP</sub>"),
        (r"\frac{N - \gamma}{2}", "((N − γ)/2)"),
        (r"\sqrt{2/\gamma}\, e^{-a}", "√(2/γ) e<sup>−a</sup>"),
        (r"p(D \mid H) < 1, \dots", "p(D ∣ H) &lt; 1, …"),
        (r"\unheardof{x}^", "unheardof x<sup></sup>"),
    ],
)
def test_a_formula_reads_as_text(tex, html):
    assert as_html(tex) == html.replace(" ", SPACE)
