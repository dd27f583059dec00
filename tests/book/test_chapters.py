"""The conventions that every page keeps. Nothing is executed here."""

import ast
import functools
import itertools
import re
from pathlib import Path

import nbformat
import pytest
from chapter_format import SETUP, is_heading, is_solution_heading, metadata_for
from link_targets import EQUATION_NUMBER, HTML_ID, term_id

ROOT = Path(__file__).parents[2]
BOOK = ROOT / "book"
CONTENTS = re.findall(r"(?:root|file): (\S+)", (ROOT / "_toc.yml").read_text("utf-8"))
NOTEBOOKS = sorted(BOOK.glob("*.ipynb")) + sorted(BOOK.glob("[a-z]*/*.ipynb"))
PAGES = NOTEBOOKS + sorted(BOOK.glob("[a-z]*/*.md"))
CHAPTERS = [
    p for p in NOTEBOOKS if p.parent.name in {"theory", "experiments", "beyond"}
]


def each(paths):
    return pytest.mark.parametrize("path", paths, ids=lambda path: path.stem)


def cells(path, kind=None):
    every = nbformat.read(path, as_version=4).cells
    return [cell for cell in every if kind in (None, cell.cell_type)]


def text(path):
    if path.suffix == ".md":
        return path.read_text("utf-8")
    return "\n\n".join(cell.source for cell in cells(path))


def nodes(path):
    return [n for cell in cells(path, "code") for n in ast.walk(ast.parse(cell.source))]


def calls(path, *names):
    return [
        node
        for node in nodes(path)
        if isinstance(node, ast.Call) and getattr(node.func, "id", None) in names
    ]


def solutions(path):
    found, inside = [], False
    for cell in cells(path):
        if is_heading(cell):
            inside = is_solution_heading(cell)
            found += [[]] if inside else []
        elif inside:
            found[-1].append(cell)
    return found


@functools.cache
def anchors(path):
    """What links can point to, as far as the source shows. The build sees the rest."""
    source = text(path)
    headings = re.findall(r"^#{1,3} (.+)$", source, flags=re.MULTILINE)
    headings = [re.sub(r"\$.*?\$", "", heading) for heading in headings]
    terms = re.findall(r"(?<![\w*])\*{1,2}(\w[^*]*)\*", source)
    return {
        *(re.sub(r"[^\w\- ]", "", h.lower()).replace(" ", "-") for h in headings),
        *(f"eq-{number}" for number in EQUATION_NUMBER.findall(source)),
        *map(term_id, terms),
        *HTML_ID.findall(source),
        *re.findall(r'anchor="([^"]+)"', source),
    }


def is_computed(path, anchor):
    """Whether the anchor could be one that a cell or autodoc writes."""
    starts = re.findall(r'anchor=f"([^"{]+)\{', text(path))
    starts += ["penny-", "marzban-"] if path.stem == "scorecard" else []
    starts += ["evidence_tutorial."] if path.stem == "api" else []
    return anchor.startswith(tuple(starts))


def entries(name):
    """The glossary's entries, or the rows of a page's tables of symbols or figures."""
    source = text(BOOK / "reference" / f"{name}.md").split("## Other conventions")[0]
    if name == "glossary":
        return source.split("\n### ")[1:]
    return re.findall(r"^\| .*$(?!\n\|-)", source, flags=re.MULTILINE)


@each(NOTEBOOKS)
def test_outputs_are_stripped_and_cells_folded(path):
    remedy = f"run python book/_ext/chapter_format.py {path}"
    for cell in cells(path):
        assert not cell.get("outputs"), remedy
        assert cell.get("execution_count") is None, remedy
        assert cell.metadata == metadata_for(cell), remedy


@each(NOTEBOOKS)
def test_the_first_code_is_the_setup_cell(path):
    remedy = f"run python book/_ext/chapter_format.py {path}"
    assert cells(path, "code")[0].source == SETUP, remedy


@each(NOTEBOOKS)
def test_there_is_no_markup_that_only_sphinx_reads(path):
    directive_or_role = r"^\s*(?:```+|:::+)\{|\{[a-z:-]+\}`|^\([\w-]+\)=$"
    assert not re.findall(directive_or_role, text(path), flags=re.MULTILINE)


@each(NOTEBOOKS)
def test_figures_have_a_caption_and_alt_text(path):
    for call in calls(path, "show", "explore"):
        given = {keyword.arg: ast.unparse(keyword.value) for keyword in call.keywords}
        assert given["alt"].strip("'\" ")
        assert given["alt"] != given["caption"]
    assert "plt.show(" not in text(path)
    assert "![](" not in text(path)


@each(PAGES)
def test_written_tables_have_a_caption(path):
    for before, paragraph in itertools.pairwise(text(path).split("\n\n")):
        if re.search(r"^\|[-:|]+\|$", paragraph, flags=re.MULTILINE):
            assert before.startswith("**Table.** "), paragraph


@each(CHAPTERS)
def test_each_exercise_has_a_folded_solution_with_a_check(path):
    exercises = re.findall(r"^### Exercise", text(path), flags=re.MULTILINE)
    found = solutions(path)
    assert len(found) == len(exercises) >= 2
    for solution in found:
        code = "".join(cell.source for cell in solution if cell.cell_type == "code")
        assert re.search(r"\bassert|\bexpect\(", code)
    # "Run All" ends by selecting the last cell, which would unfold a solution there.
    assert cells(path)[-1] not in found[-1]


@each(NOTEBOOKS)
def test_no_check_fails_without_saying_why(path):
    bare = [
        ast.unparse(node)
        for node in nodes(path)
        if isinstance(node, ast.Assert) and node.msg is None
    ]
    assert not bare, "use expect for a result, and numpy.testing for mathematics"


@each(CHAPTERS)
def test_there_is_a_part_to_try_with_its_settings_in_one_cell(path):
    sources = [cell.source for cell in cells(path)]
    (start,) = (i for i, source in enumerate(sources) if source.startswith("## Try it"))
    first_code = next(c for c in cells(path)[start:] if c.cell_type == "code")
    assert first_code.source.startswith("# Settings")
    assert (Path(__file__).parent / "variations" / f"{path.stem}.toml").is_file()


@each(PAGES)
def test_links_lead_somewhere(path):
    links = re.findall(r"\]\(([\w./-]+\.(?:md|ipynb))(?:#([^)]+))?\)", text(path))
    broken = [
        f"{file}#{anchor}"
        for file, anchor in links
        if not (target := path.parent / file).exists()
        or (
            anchor and anchor not in anchors(target) and not is_computed(target, anchor)
        )
    ]
    assert not broken


@pytest.mark.parametrize("name", ["glossary", "notation", "figures"])
def test_each_entry_links_to_a_place_within_a_chapter(name):
    assert len(entries(name)) > 20
    for entry in entries(name):
        assert re.search(r"\]\(\.\./[\w/-]+\.ipynb#.+?\)", entry), entry
        assert ".ipynb)" not in entry, entry


def test_contents_list_every_page():
    pages = {page.relative_to(ROOT).with_suffix("").as_posix() for page in PAGES}
    assert pages == set(CONTENTS)


def test_book_has_forty_exercises_and_six_sliders():
    assert sum(len(solutions(path)) for path in CHAPTERS) >= 40
    assert sum(len(calls(path, "explore")) for path in CHAPTERS) >= 6
