"""Figures with a caption and alt text, in any Jupyter front end and in the book."""

import html
from typing import Any

import matplotlib.pyplot as plt
from IPython.display import Markdown, display

from evidence_tutorial.plots.images import image_tag
from evidence_tutorial.plots.style import STYLE


def use_style() -> None:
    """Draw all later figures in the book's style."""
    plt.rcParams.update(STYLE)


def show(drawing: Any, *, caption: str, alt: str, anchor: str = "") -> None:
    """Show a figure with its caption, and close it.

    Parameters
    ----------
    drawing : Figure, Axes, or a sequence of Axes of one figure
    caption : str
        Markdown, with mathematics between dollar signs. HTML tags are shown as text.
    alt : str
        What the figure looks like, in plain text, for readers who cannot see it.
    anchor : str, optional
        A name that links can point to, such as ``"penny-fig-7"``.
    """
    image = image_tag(drawing, alt=alt, dpi=160)
    display(Markdown(f'<div class="book-figure"{id_attribute(anchor)}>{image}</div>'))
    show_caption(caption)


def show_caption(caption: str, *, kind: str = "Figure", anchor: str = "") -> None:
    """Show the caption of the figure above, or of the table below."""
    # A space after "<" stops it from opening a tag, and changes nothing in mathematics.
    text = " ".join(caption.replace("<", "< ").split())
    opening = f'<div class="book-caption"{id_attribute(anchor)}>'
    display(Markdown(f"{opening}\n\n**{kind}.** {text}\n\n</div>"))


def id_attribute(anchor: str) -> str:
    """Return what makes an HTML tag the target of links to `anchor`, if any."""
    return f' id="{html.escape(anchor)}"' if anchor else ""
