"""What the chapters use to show prose, figures, tables and checks. Needs IPython."""

from evidence_tutorial.experiments.shared.wording import by_sign, listed, number
from evidence_tutorial.notebook.checks import assuming, expect
from evidence_tutorial.notebook.explorable import explore
from evidence_tutorial.notebook.figures import show, use_style
from evidence_tutorial.notebook.prose import quick_setting, say
from evidence_tutorial.notebook.tables import show_table

__all__ = [
    "assuming",
    "by_sign",
    "expect",
    "explore",
    "listed",
    "number",
    "quick_setting",
    "say",
    "show",
    "show_table",
    "use_style",
]
