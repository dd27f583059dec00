"""`study_table`: the paper's five experiments on one table, in one call."""

import html
import textwrap
from contextlib import nullcontext
from dataclasses import dataclass
from numbers import Integral
from os import PathLike
from pathlib import Path
from typing import Any

import matplotlib.pyplot as plt
import pandas as pd
from matplotlib.figure import Figure
from sklearn.utils import check_scalar

from evidence_tutorial.estimators.running import is_watched
from evidence_tutorial.plots.images import image_tag
from evidence_tutorial.plots.style import STYLE

from .own_data.figures import PICTURES, draw
from .own_data.findings import findings
from .own_data.plan import make_plan
from .own_data.split import prepare
from .own_data.study import run_studies
from .shared.progress import progress_bars

# A spreadsheet takes a cell that starts with one of these for a formula.
_FORMULA = r"^(?=\s*[=+\-@]|[\t\r])"


@dataclass(frozen=True, eq=False, repr=False)
class TableStudy:
    """What `study_table` found. A notebook displays its summary and its figures.

    Attributes
    ----------
    task : {"classification", "regression"}
    tables : dict of DataFrame
        ``"networks"``, a row for each network of the sweep over sizes; ``"terms"``,
        the mean terms of their evidence; ``"test-error"``, its correlation with test
        error at each size; ``"correlation"``, the same at each R; ``"relevance"``,
        each column's α; ``"ard-networks"`` and ``"ard-errors"``, with and without ARD;
        ``"committees"``; and ``"gains"``, the differences in test log likelihood that
        the summary quotes. For regression the target is standardised, ``occam_alpha``
        includes β's share, and an error is the RMSE as a percentage of the targets'
        standard deviation.
    findings : dict of str
        The paragraphs of `summary`, by heading.
    omitted : dict of str
        What the table could not bear, and why.
    """

    task: str
    tables: dict[str, pd.DataFrame]
    findings: dict[str, str]
    omitted: dict[str, str]

    def summary(self) -> str:
        """Say in plain sentences whether the evidence chose well, for ``print``."""
        return "\n\n".join(
            f"{heading}\n{textwrap.fill(text, 88, break_on_hyphens=False)}"
            for heading, text in self.findings.items()
        )

    def figures(self) -> dict[str, Figure]:
        """Draw the figures, and return them by name."""
        continuous = self.task == "regression"
        return {
            name: draw(picture, self.tables[picture.table], continuous=continuous)
            for name, picture in PICTURES.items()
            if picture.table in self.tables
        }

    def save(self, folder: str | PathLike[str]) -> list[Path]:
        """Write the figures as PNG, the tables as CSV, and ``summary.txt``.

        Parameters
        ----------
        folder : path
            It is made if need be. Files of the same names are replaced.

        Returns
        -------
        list of Path
        """
        folder = Path(folder).expanduser()
        folder.mkdir(parents=True, exist_ok=True)
        paths = [folder / "summary.txt"]
        paths[0].write_text(self.summary() + "\n", encoding="utf-8")
        for name, table in self.tables.items():
            paths.append(folder / f"{name}.csv")
            table.replace(_FORMULA, "'", regex=True).to_csv(paths[-1], index=False)
        for name, figure in self.figures().items():
            paths.append(folder / f"{name}.png")
            figure.savefig(paths[-1], dpi=STYLE["savefig.dpi"])
            plt.close(figure)
        return paths

    def __repr__(self) -> str:
        return self.summary()

    def _repr_html_(self) -> str:
        parts = [
            f"<p><strong>{heading}</strong><br>{_as_html(text)}</p>"
            for heading, text in self.findings.items()
        ]
        for name, figure in self.figures().items():
            caption = f"<strong>Figure.</strong> {PICTURES[name].caption}"
            image = image_tag(figure, alt=PICTURES[name].alt, dpi=120)
            parts.append(f'<div class="book-figure">{image}</div>')
            parts.append(f'<div class="book-caption"><p>{caption}</p></div>')
        return "\n".join(parts)


def study_table(
    frame: Any,
    labels: Any,
    seed: int = 0,
    *,
    task: str | None = None,
    progress: bool = True,
) -> TableStudy:
    """Ask the questions of Penny and Roberts of your own table.

    These are: how the evidence and its terms vary with size; whether it tracks the
    test error; how that depends on R, the rows per weight; what ARD finds; and whether
    committees help. A third of the rows are kept for testing, and the encoding is
    learnt from the rest. The networks follow the modern recipe, except in the
    experiment on R. They are kept in your cache folder, and never in the package.

    Parameters
    ----------
    frame : DataFrame or array-like of shape (N, D)
        As for the estimators: with text, categories and gaps as they come. Of a long
        table, 1,000 training rows and 2,000 test rows are used.
    labels : array-like of shape (N,), or str
        The target, or the name of its column. Rows that lack it are left out.
    seed : int
        Decides the split, the smaller training sets and the starting weights.
    task : {"classification", "regression"}, optional
        By default it is judged from the target, and the summary says which it was.
    progress : bool
        Whether to show how far each experiment has got.

    Returns
    -------
    TableStudy

    Examples
    --------
    >>> from evidence_tutorial import load_dataset
    >>> from evidence_tutorial.experiments import study_table
    >>> data = load_dataset("ripley", n_train=18)  # very few rows, to be quick
    >>> study = study_table(data.X_train, data.y_train, progress=False)
    >>> study.task, list(study.omitted)
    ('classification', ['8 hidden units or more', 'The correlation against R'])
    >>> best = study.tables["networks"].nlargest(5, "log_evidence")
    """
    check_scalar(seed, "seed", Integral, min_val=0)
    progress = progress and is_watched()
    split = prepare(frame, labels, task, seed, progress)
    plan = make_plan(split.data)
    with progress_bars() if progress else nullcontext():
        tables = run_studies(split, plan, seed=seed)
    task = "regression" if split.data.continuous else "classification"
    return TableStudy(task, tables, findings(split, plan, tables), plan.omitted)


def _as_html(text: str) -> str:
    # MathJax does not pair dollar signs that stand in elements of their own.
    return html.escape(text).replace("$", "<span>$</span>")
