"""Read what is to be predicted: classes, or quantities."""

from typing import Any

import numpy as np
import pandas as pd
from pandas.api.types import infer_dtype
from sklearn.utils.validation import column_or_1d

from ..core import Array
from .cells import LARGEST, commonest_spellings

REGRESSORS = "EvidenceCommitteeRegressor or EvidenceMLPRegressor"
MANY_CLASSES = 15


def read_quantities(y: Any) -> Array:
    """Return a continuous target as finite floats, (N,) or (N, O)."""
    given = np.asarray(y)
    if given.ndim not in (1, 2) or not given.size:
        raise ValueError(f"y must have shape (N,) or (N, O), not {given.shape}.")
    if (n_gaps := np.sum(pd.isna(given))) > 0:
        raise ValueError(f"Input y contains NaN, or gaps: {n_gaps}. Drop those rows.")
    try:
        if given.dtype.kind in "cmM":
            raise TypeError(f"its type is {given.dtype}")
        values = given.astype(float)
    except (TypeError, ValueError) as error:
        raise ValueError(
            f"y must hold real numbers, not text or dates ({error}). If that marks a "
            "gap, read the file with na_values and drop those rows. To predict "
            "classes, use EvidenceCommitteeClassifier."
        ) from None
    if not np.all(np.abs(values) < LARGEST):
        raise ValueError(
            "Input y contains infinity, or values too large to square. Rescale it, or "
            "drop those rows."
        )
    return values


def read_labels(y: Any) -> Array:
    """Return labels, (N,), in their own type, and text by its commonest spelling."""
    labels = np.asarray(y)
    if labels.ndim == 2 and labels.shape[1] > 1:
        raise ValueError(
            f"y has {labels.shape[1]} columns, but should be a 1d array of labels. "
            "If it is one-hot encoded, pass y.argmax(axis=1)."
        )
    labels = column_or_1d(labels, warn=True)
    is_text = infer_dtype(labels) == "string"
    spelt = commonest_spellings(labels.astype(object)) if is_text else labels
    if np.any(pd.isna(spelt)):
        raise ValueError("Input y contains NaN or missing labels. Drop those rows.")
    if is_text:
        return spelt.astype(labels.dtype)
    if labels.dtype == object:
        if any(isinstance(label, str) for label in labels):
            raise ValueError("y mixes text and numbers. Convert it with y.astype(str).")
        labels = np.array(labels.tolist())
    if labels.dtype.kind == "f" and np.isinf(labels).any():
        raise ValueError("Input y contains infinity. Drop those rows.")
    return labels


def number_classes(labels: Array) -> tuple[Array, Array]:
    """Return the classes, (C,), of labels, (N,), and each one's place among them."""
    if labels.dtype.kind == "f" and np.any(labels % 1):
        raise ValueError(
            "Unknown label type: y is continuous, but a classifier needs classes. "
            f"To predict a quantity, use {REGRESSORS}."
        )
    if np.all(labels == labels[0]):
        raise ValueError(f"y has only one class ({labels[0]}); a classifier needs two.")
    return np.unique(labels, return_inverse=True)


def looks_continuous(y: Any) -> bool:
    """Whether a target, (N,), is a quantity, for it has fractions or many values."""
    values = np.unique(read_labels(y))
    is_numeric = values.dtype.kind in "iuf"
    return is_numeric and (len(values) > MANY_CLASSES or bool(np.any(values % 1)))
