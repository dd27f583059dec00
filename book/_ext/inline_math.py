"""A formula as one line of text, for where MathJax does not run."""

import html
import re
from collections.abc import Iterator

from docutils.utils.math import tex2unichar

SPACE = "\N{NO-BREAK SPACE}"
TOKEN = re.compile(r"\\[a-zA-Z]+|\\.|\S")
SCRIPTS = {"_": "sub", "^": "sup"}
ACCENTS = {"hat": "\u0302", "tilde": "\u0303", "bar": "\u0304"}
# Commands that only change the size or the type of what follows.
STYLES = re.compile(r"math..+|boldsymbol|operatorname|text.*|left|right|[bB]igg?[lr]?")
SYMBOLS = {
    **tex2unichar.mathalpha,
    **tex2unichar.mathbin,
    **tex2unichar.mathord,
    **tex2unichar.mathop,
    **tex2unichar.mathopen,
    **tex2unichar.mathclose,
    **{name: f" {sign} " for name, sign in tex2unichar.mathrel.items()},
    **dict.fromkeys([",", ";", " ", "quad", "qquad"], " "),
    **{"lvert": "|", "rvert": "|", "lVert": "‖", "rVert": "‖", "|": "‖", "!": ""},
    **{"dots": "…", "{": "{", "}": "}", "%": "%"},
}
CHARACTERS = {"-": "−", ",": ", ", "~": " "} | {sign: f" {sign} " for sign in "=<>"}


def as_html(tex: str) -> str:
    """Write TeX in Unicode, ``<sub>`` and ``<sup>``, with no space that can break."""
    return SPACE.join(_group(iter(TOKEN.findall(tex))).split())


def _group(tokens: Iterator[str]) -> str:
    text = ""
    while (token := next(tokens, "}")) != "}":
        is_between = token in "+-" and text[-1:] not in " ([|"
        text += f" {_item(token, tokens)} " if is_between else _item(token, tokens)
    return text


def _item(token: str, tokens: Iterator[str]) -> str:
    def argument() -> str:
        return _item(next(tokens, ""), tokens).strip()

    if token == "{":
        return _group(tokens)
    if tag := SCRIPTS.get(token):
        return f"<{tag}>{argument()}</{tag}>"
    if not token.startswith("\\"):
        return html.escape(CHARACTERS.get(token, token))
    name = token[1:]
    if name.endswith("frac"):
        return f"({_bracket(argument())}/{_bracket(argument())})"
    if name == "sqrt":
        return f"√{_bracket(argument())}"
    if name in ACCENTS:
        return argument() + ACCENTS[name]
    if name == "operatorname":
        return f" {argument()} "
    if STYLES.fullmatch(name):
        return ""
    return html.escape(SYMBOLS.get(name, f" {name} "))  # such as ln, or tanh


def _bracket(text: str) -> str:
    return f"({text})" if re.search(r"[\s/]", text) else text
