"""Prose that a cell writes, so that its numbers come from the code."""

import inspect
import re

from IPython.display import Markdown, display


def say(text: str) -> None:
    """Show Markdown as part of the chapter's text.

    Parameters
    ----------
    text : str
        Markdown, with mathematics between dollar signs. Common indentation is removed.
    """
    display(Markdown(inspect.cleandoc(text)))


def as_text(words: object) -> str:
    """Replace each character that Markdown or HTML would act on by its entity."""
    one_line = " ".join(str(words).split())
    return re.sub(r"[\\`*_\[\]<>&$~]", lambda found: f"&#{ord(found[0])};", one_line)


def quick_setting(on: bool | None = None) -> bool:
    """Choose between the quick and full protocol in a chapter of release 0.1.0.

    Parameters
    ----------
    on : bool, optional
        Off by default. The full protocol's networks are stored, so the quick one saves
        time only after you change the data, a setting or the seed.

    Returns
    -------
    bool
        Whether the quick setting is on.
    """
    if on:
        say("""
            > **The quick setting is on.** This run is smaller than the full protocol,
            > so its numbers are noisier and may not bear out every conclusion in the
            > text. For the full protocol, run the chapter with `quick_setting(False)`.
        """)
    return bool(on)
