import numpy as np

from evidence_tutorial.plots.curves import plot_band, plot_curves

X = np.arange(4.0)


def test_curves_can_be_told_apart_without_colour():
    ax = plot_curves(X, {"up": X, "down": -X}, mark=(1, 2), xlabel="x")
    up, down, mark = ax.lines
    assert up.get_linestyle() != down.get_linestyle()
    assert [text.get_text() for text in ax.get_legend().texts] == ["up", "down"]
    assert mark.get_xydata().tolist() == [[1, 2]]
    assert ax.get_xlabel() == "x"


def test_the_band_spans_its_ends():
    ax = plot_band(X, {"mean": X}, (X - 1, X + 2))
    heights = ax.collections[0].get_paths()[0].vertices[:, 1]
    assert (heights.min(), heights.max()) == (-1, 5)
    assert ax.get_legend() is None
