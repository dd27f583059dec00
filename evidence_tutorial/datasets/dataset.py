"""The record that every study takes: training rows, test rows and their names."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray
from sklearn.utils.multiclass import type_of_target


@dataclass(frozen=True, eq=False, repr=False)
class Dataset:
    """A classification problem, split into training and test rows.

    Lists and pandas objects are accepted and copied into arrays.

    Parameters
    ----------
    name : str
        The title used in tables and plots.
    X_train, X_test : array of shape (n_train, n_inputs) and (n_test, n_inputs)
        Finite numbers, in their own units.
    y_train, y_test : array of shape (n_train,) and (n_test,)
        Labels of any one type. They are stored as positions in `class_names`.
    feature_names : tuple of str, optional
        By default a DataFrame's columns, or else x1, x2 and so on.
    class_names : tuple of str, optional
        By default the sorted labels. If given, the labels must be 0, 1, 2, ...
    groups_train, groups_test : array of shape (n_train,) and (n_test,), optional
        Rows that share a group are related, and belong in the same fold.

    Examples
    --------
    >>> from evidence_tutorial import Dataset
    >>> data = Dataset("mine", [[0.1], [0.9]], ["no", "yes"], [[0.7]], ["yes"])
    >>> data.y_test, data.class_names
    (array([1]), ('no', 'yes'))
    """

    name: str
    X_train: NDArray[np.float64]
    y_train: NDArray[np.int64]
    X_test: NDArray[np.float64]
    y_test: NDArray[np.int64]
    feature_names: tuple[str, ...] = ()
    class_names: tuple[str, ...] = ()
    groups_train: NDArray[Any] | None = None
    groups_test: NDArray[Any] | None = None

    def __post_init__(self) -> None:
        X_train = _inputs(self.X_train, "X_train")
        X_test = _inputs(self.X_test, "X_test")
        columns, test_columns = _columns(self.X_train), _columns(self.X_test)
        if columns and test_columns and columns != test_columns:
            raise ValueError(
                f"X_train has columns {columns}, but X_test has {test_columns}."
            )
        n_inputs = X_train.shape[1]
        if X_test.shape[1] != n_inputs:
            raise ValueError(
                f"X_train has {n_inputs} inputs, but X_test has {X_test.shape[1]}."
            )
        numbered = tuple(f"x{i + 1}" for i in range(n_inputs))
        names = tuple(self.feature_names) or columns or numbered
        if len(names) != n_inputs:
            raise ValueError(
                f"There are {len(names)} feature_names for {n_inputs} inputs."
            )

        y_train = _one_per_row(self.y_train, X_train, "y_train")
        y_test = _one_per_row(self.y_test, X_test, "y_test")
        codes, classes = self._targets(np.concatenate([y_train, y_test]))
        fields = vars(self)  # the way into a frozen record
        fields.update(X_train=X_train, y_train=codes[: len(y_train)])
        fields.update(X_test=X_test, y_test=codes[len(y_train) :])
        fields.update(feature_names=names, class_names=classes)
        for field, X in ("groups_train", X_train), ("groups_test", X_test):
            if fields[field] is not None:
                fields[field] = _one_per_row(fields[field], X, field)

    @property
    def n_inputs(self) -> int:
        """The number of columns of `X_train`."""
        return len(self.feature_names)

    @property
    def n_classes(self) -> int:
        """The number of classes. A very small training set may lack some of them."""
        return len(self.class_names)

    def _targets(self, y: NDArray[Any]) -> tuple[NDArray[Any], tuple[str, ...]]:
        """Labels as positions in a tuple of class names, and that tuple."""
        if any(label is None or str(label) in {"nan", "<NA>"} for label in set(y)):
            raise ValueError("Some labels are missing. Drop those rows.")
        if y.dtype.kind == "f" and type_of_target(y) == "continuous":
            raise ValueError(
                "The labels are continuous numbers, but a classifier needs classes."
            )
        if not (names := tuple(self.class_names)):
            classes, codes = np.unique(y, return_inverse=True)
            return codes.astype(np.int64), tuple(str(label) for label in classes)
        if not set(y) <= set(range(len(names))):
            raise ValueError(
                f"With these class_names, labels must be 0 to {len(names) - 1}."
            )
        return y.astype(np.int64), names

    def __repr__(self) -> str:
        return (
            f"Dataset({self.name!r}: {self.n_inputs} inputs, {self.n_classes} classes, "
            f"{len(self.y_train)} training and {len(self.y_test)} test rows)"
        )


def _columns(X: Any) -> tuple[str, ...]:
    return tuple(str(column) for column in getattr(X, "columns", ()))


def _inputs(X: Any, field: str) -> NDArray[np.float64]:
    try:
        array = np.array(X, dtype=np.float64, order="C")
    except (TypeError, ValueError) as error:
        raise ValueError(
            f"{field} must hold numbers only ({error}). Encode text with OneHotEncoder."
        ) from error
    if array.ndim != 2:
        raise ValueError(f"{field} must have shape (rows, inputs), not {array.shape}.")
    bad = np.flatnonzero(~np.isfinite(array).all(axis=0))
    if bad.size:
        column = repr(_columns(X)[bad[0]]) if _columns(X) else bad[0]
        raise ValueError(
            f"{field} has NaN or infinity in column {column}. "
            "Drop those rows, or fill them in with SimpleImputer."
        )
    return array


def _one_per_row(values: Any, X: NDArray[np.float64], field: str) -> NDArray[Any]:
    array = np.array(values)
    if array.shape not in {(len(X),), (len(X), 1)}:
        raise ValueError(
            f"{field} needs one entry for each of {len(X)} rows, not {array.shape}."
        )
    return array.ravel()
