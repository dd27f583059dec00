"""The built API page spells each name as Python does, and leaves none out."""

import re
from importlib import import_module
from pathlib import Path

import pandas as pd
import pytest
from bs4 import BeautifulSoup

import evidence_tutorial as et

pytestmark = pytest.mark.browser

HTML = Path(__file__).parents[2] / "_build/html/book/reference/api.html"
ESTIMATORS = [
    et.EvidenceMLPClassifier(0, prior="ard"),
    et.EvidenceCommitteeClassifier([0]),
    et.EvidenceMLPRegressor(0, prior="ard"),
    et.EvidenceCommitteeRegressor([0]),
    et.SampledMLPClassifier(0, prior="ard"),
]


@pytest.fixture(scope="module")
def article():
    return BeautifulSoup(HTML.read_text("utf-8"), "html.parser").select_one("article")


def entry(article, name):
    return article.find(id=f"evidence_tutorial.{name}").find_next_sibling("dd")


@pytest.mark.parametrize("model", ESTIMATORS, ids=lambda model: type(model).__name__)
def test_an_estimators_attributes_and_methods_are_spelt_as_they_are(article, model):
    data = et.load_dataset("ripley", n_train=40)
    model.fit(pd.DataFrame(data.X_train, columns=[*"ab"]), data.y_train)
    public = {name for name in dir(model) if not name.startswith("_")}
    described = entry(article, type(model).__name__)

    heading = described.find(lambda tag: tag.name == "dt" and "Attributes" in tag.text)
    lines = heading.find_next_sibling("dd").select("li > p > strong:first-child")
    shown = {name for line in lines for name in line.text.split(", ")}
    assert shown == {name for name in public if name.endswith("_")}

    own = {name.text for name in described.select(".method .sig-name")}
    (shared,) = (p for p in article.select("h1 ~ p") if "get_params" in p.text)
    introduction = {code.text for code in shared.select("code")}
    assert own == {n for n in public if callable(getattr(model, n))} - introduction


@pytest.mark.parametrize(
    "module", ["", ".datasets", ".experiments", ".notebook", ".plots"]
)
def test_every_exported_name_has_an_entry(article, module):
    exported = set(import_module(f"evidence_tutorial{module}").__all__)
    entries = {name.text for name in article.select(".sig-name")}
    assert exported - entries <= {"__version__"}
    assert "evidence_tutorial.__version__" in article.text


def test_a_shared_method_is_described_once_and_linked_to(article):
    first = "EvidenceMLPClassifier.predict_interval"
    again = entry(article, "SampledMLPClassifier.predict_interval")
    assert "level" in entry(article, first).text and "level" not in again.text
    assert again.a["href"] == f"#evidence_tutorial.{first}"


def test_no_markup_is_left_as_text(article):
    prose = [tag.text for tag in article.select("dl.py p")]
    assert any("|A|" in text for text in prose)
    assert not [text for text in prose if re.search(r"[`\\“”]| -- ", text)]
    assert not article.select(".problematic")
