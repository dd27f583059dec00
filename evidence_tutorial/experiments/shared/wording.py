"""Numbers and names from a run, as they stand in a sentence."""

from collections.abc import Iterable


def number(value: float, digits: int | str = 1) -> str:
    """Write a number as a book would: with a true minus sign, and never as -0.0.

    `digits` is the number of decimal places, or a format such as ``".0%"`` or
    ``"+.2f"``.
    """
    form = f".{digits}f" if isinstance(digits, int) else digits
    sign = "+" if form.startswith("+") else ""
    text = f"{value:{sign}z,{form.removeprefix('+')}}"
    return text.replace("-", "−").replace("inf", "∞").replace("nan", "undefined")


def by_sign(value: float, positive: str, negative: str) -> str:
    """Choose the words that go with ``abs(value)``, such as "rises" or "falls"."""
    return positive if value >= 0 else negative


def listed(names: Iterable[object], *, empty: str = "none") -> str:
    """Join names as in "XOR, Ripley and Tremor"; `empty` stands for no names."""
    *others, last = [str(name) for name in names] or [empty]
    return f"{', '.join(others)} and {last}" if others else last


def size_in_words(n_hidden: int, *, continuous: bool = False) -> str:
    """Write "3 hidden units", or name the linear model if there are none."""
    if n_hidden == 0:
        return "linear regression" if continuous else "logistic regression"
    return f"{n_hidden} hidden unit{'' if n_hidden == 1 else 's'}"
