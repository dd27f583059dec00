import numpy as np

from evidence_tutorial import load_dataset
from evidence_tutorial.plots.curves import plot_band, plot_bars, plot_curves, plot_fits
from evidence_tutorial.plots.maps import input_maps, matrix_figure, plot_density

X = np.arange(4.0)


def test_curves_can_be_told_apart_without_colour():
    ax = plot_curves(X, {"up": X, "down": -X}, mark=(1, 2), xlabel="x")
    up, down, mark = ax.lines
    assert up.get_linestyle() != down.get_linestyle()
    assert [text.get_text() for text in ax.get_legend().texts] == ["up", "down"]
    assert mark.get_xydata().tolist() == [[1, 2]]
    assert ax.get_xlabel() == "x"


def test_each_row_of_fits_is_a_curve():
    ax = plot_fits(X, [X, 2 * X, 3 * X])
    assert [line.get_ydata()[-1] for line in ax.lines] == [3, 6, 9]


def test_the_band_spans_its_ends():
    ax = plot_band(X, {"mean": X}, (X - 1, X + 2), rug=[0.5])
    heights = ax.collections[0].get_paths()[0].vertices[:, 1]
    assert (heights.min(), heights.max()) == (-1, 5)
    assert ax.get_legend() is None


def test_bars_stand_either_side_of_their_name():
    ax = plot_bars(["a", "b"], {"one": [1, 2], "two": [3, 4]})
    tops = [(bar.get_center()[0], bar.get_height()) for bar in ax.patches]
    np.testing.assert_allclose(tops, [(-0.2, 1), (0.8, 2), (0.2, 3), (1.2, 4)])


def test_a_density_is_shaded_at_its_peak_whatever_its_constant():
    u, v = np.meshgrid(*[np.linspace(-4, 4, 41)] * 2)
    ax = plot_density(u, v, -1e4 - (u - 2) ** 2 - v**2)
    darkest = ax.collections[0].get_paths()[-1]
    assert darkest.contains_point((2, 0))
    assert not darkest.contains_point((0, 2))


def test_the_first_input_runs_across_a_map():
    figure = input_maps({"x1": lambda X: X[:, 0]}, load_dataset("ripley"), label="x1")
    image = figure.axes[0].images[0]
    np.testing.assert_allclose(image.get_array()[0, [0, -1]], image.get_extent()[:2])


def test_a_map_holds_further_inputs_at_their_means():
    data = load_dataset("neal")
    figure = input_maps({"x3": lambda X: X[:, 2]}, data, label="x3")
    shown = figure.axes[0].images[0].get_array()
    np.testing.assert_allclose(shown, data.X_train[:, 2].mean())


def test_matrices_share_a_scale_centred_on_zero():
    figure = matrix_figure({"a": np.eye(3), "b": -5 * np.eye(3)}, edges=[1])
    assert [ax.images[0].get_clim() for ax in figure.axes[:2]] == [(-5, 5)] * 2


def test_a_constant_input_still_has_a_range_on_a_map():
    data = load_dataset("ionosphere")  # its second input is always 0
    figure = input_maps({"x1": lambda X: X[:, 0]}, data, label="x1")
    assert figure.axes[0].get_ylim() == (-1, 1)
