"""What every estimator shares: how it takes a table, and how it explains itself."""

import warnings
from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import KW_ONLY, dataclass
from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, is_classifier
from sklearn.exceptions import ConvergenceWarning
from sklearn.utils import Tags
from sklearn.utils.validation import check_is_fitted, validate_data

from ..core import Array
from ..core.priors import Prior
from . import effects
from .encoding import Encoding
from .migrations import upgrade
from .running import limit_threads
from .settings import as_generator, check_setting, interval_ends, is_positive
from .tables import TableWarning, as_frame, as_table, take_rows
from .validation import TrainingTable, check_training_table

# Predictions take a few rows at a time, so that no array is much larger than this.
_BATCH_ELEMENTS = 1_000_000


@dataclass(eq=False, repr=False, kw_only=True)
class TableEstimator(BaseEstimator, ABC):
    """An estimator that takes a table as it comes. Its private methods take inputs."""

    standardize: bool = True
    tame: bool = True
    max_iter: int = 1000
    progress: bool = True
    random_state: Any = 0

    def __setstate__(self, state: dict[str, Any]) -> None:
        super().__setstate__(upgrade(self, state))

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = tags.input_tags.sparse = True
        tags.input_tags.string = tags.input_tags.categorical = True
        return tags

    @property
    def encoding_(self) -> Encoding:
        """What is done to each column."""
        check_is_fitted(self, "scaler_")
        return self.scaler_.encoding_

    def fit(self, X: ArrayLike, y: ArrayLike, sample_weight: Any = None) -> Self:
        """Learn from a table, and return this estimator.

        Parameters
        ----------
        X : array-like of shape (N, D)
        y : array-like of shape (N,), or (N, O) for a regressor
        sample_weight : array-like of shape (N,), optional
            How many times each row counts. If any has a fraction, they are relative.
        """
        table = self._read(X, y, sample_weight)
        self._fit(table)
        self._record_importances(table)
        if not self.converged_:
            warnings.warn(self._warning(), stacklevel=2)
        return self

    def effects(self, X: ArrayLike, level: float = 0.9) -> pd.DataFrame:
        """Say which way each column moves the prediction, and how far.

        A number goes from its lower to its upper quartile in X or, if those are equal,
        in its distinct values. A category replaces the commonest. The change is the
        mean over at most 2,000 rows. It describes the model, and need not be a cause.

        Parameters
        ----------
        X : array-like of shape (N, D)
            Usually the training rows.
        level : float
            The posterior probability that the interval holds.

        Returns
        -------
        DataFrame
            By column name, or ``"name=category"``: the ``effect``, with its ``lower``
            and ``upper`` end, and the values ``from`` and ``to`` which the column goes.
            They are in the target's units, or the probability of the second class. More
            classes or outputs make a second level of the index.
        """
        frame = as_frame(self._checked(X)).set_axis(self.encoding_.names, axis=1)
        with limit_threads(self._n_weights):
            return effects.effects(self, frame, interval_ends(level))

    def summary(self) -> str:
        """Describe the fit, and what was done to each column, for ``print``."""
        encoding, parts = self.encoding_, self._describe()
        if not getattr(self, "evidence_trusted_", True):
            parts += ["The evidence may be far out: see evidence_trusted_."]
        if hasattr(self, "feature_importances_"):
            shares = pd.Series(self.feature_importances_, encoding.names)
            ranked = shares.nlargest(10).to_string(float_format="{:.2f}".format)
            parts += [f"Shares of the effect on the predictions:\n{ranked}"]
        return "\n\n".join([*parts, encoding.summary()])

    @abstractmethod
    def _fit(self, table: TrainingTable) -> None:
        """Train, `_adopt` the table, and record what was found."""

    @abstractmethod
    def _describe(self) -> list[str]:
        """Return the opening paragraphs of the summary."""

    @abstractmethod
    def _plain(self, scaled: Array) -> Array:
        """Predict quickly, (N, C or O), with no allowance for uncertainty."""

    @abstractmethod
    def _draw(self, scaled: Array, n: int, rng: np.random.Generator) -> Array:
        """Draw the class probabilities or the means from the posterior, (n, N, ...)."""

    @abstractmethod
    def _evidence_and_error(self) -> tuple[float, float]:
        """Return the log evidence with any fitted α integrated out, and its error."""

    @property
    @abstractmethod
    def _n_weights(self) -> int:
        """The number of weights in the largest fitted network."""

    def _warning(self) -> Warning:
        return ConvergenceWarning(
            f"Training stopped before it converged (max_iter={self.max_iter}), so the "
            "evidence is unreliable. Raise max_iter or n_restarts, or use fewer units."
        )

    def _seed(self) -> int:
        return int(as_generator(self.random_state).integers(2**32))

    def _read(self, X: ArrayLike, y: ArrayLike, sample_weight: Any) -> TrainingTable:
        for name, value in self.get_params().items():
            if value is not getattr(type(self), name, None):  # a default may be None
                check_setting(name, value)
        table = check_training_table(self, X, y, sample_weight)
        for doubt in table.doubts:
            warnings.warn(doubt, TableWarning, stacklevel=3)
        return table

    def _adopt(self, table: TrainingTable) -> None:
        """Forget any earlier fit, and record the columns of this training set."""
        for name in ("feature_names_in_", "relevance_", "feature_importances_"):
            self.__dict__.pop(name, None)
        self.scaler_, self.n_features_in_ = table.scaler, len(table.columns)
        self._columns, self._marks = table.columns, table.marks
        if is_classifier(self):
            self.classes_ = table.classes
        if table.encoding.has_text_names:
            self.feature_names_in_ = np.array(table.encoding.names, dtype=object)

    def _record_importances(self, table: TrainingTable) -> None:
        with limit_threads(self._n_weights):
            self.feature_importances_ = effects.importances(table, self._plain)

    def _checked(self, X: ArrayLike) -> Any:
        """Return X as a table whose columns are those of the training set."""
        table = self.encoding_.aligned(as_table(X))
        # scikit-learn refuses names of mixed types, which `aligned` has checked.
        has_text = all(type(name) is str for name in getattr(table, "columns", ()))
        shown = table if has_text else table.set_axis(range(table.shape[1]), axis=1)
        validate_data(self, shown, reset=False, skip_check_array=True)
        return table

    def _by_batch(
        self, X: ArrayLike, function: Callable[[Array, Array], Array], width: int = 1
    ) -> Array:
        """Collect, rows first, what a function says of a few rows at a time.

        It needs `width` numbers a row. It is given their positions, (n,), and their
        scaled `Encoding.versions`, (M, n, D'), which are all equally likely.
        """
        table, places, answers = self._checked(X), [], []
        size = max(16, _BATCH_ELEMENTS // max(width, self._n_weights))
        with limit_threads(self._n_weights):
            for start in range(0, table.shape[0], size):
                batch = take_rows(table, slice(start, start + size))
                for rows, versions in self.encoding_.versions(batch):
                    places += [start + rows]
                    answers += [function(places[-1], self.scaler_.scaled(versions))]
        return np.concatenate(answers)[np.argsort(np.concatenate(places))]


@dataclass(eq=False, repr=False)
class OneNetwork(TableEstimator):
    """An estimator with one size and one prior. Subclasses describe the settings."""

    n_hidden: int = 3
    _: KW_ONLY
    prior: str = "layer"
    ard_groups: ArrayLike | None = None
    bias_precision: float = 1 / 9

    def _smallest_size(self) -> int:
        return self.n_hidden

    def _groups(self, table: TrainingTable) -> Array:
        """Number each column's ARD group, (D,)."""
        labels = table.columns if self.ard_groups is None else self.ard_groups
        if np.shape(labels) != table.columns.shape:
            raise ValueError(
                f"ard_groups needs {len(table.columns)} entries, as X has."
            )
        return np.unique(labels, return_inverse=True)[1]

    def _prior(self, table: TrainingTable, free_biases: bool = False) -> Prior:
        if not (free_biases or is_positive(self.bias_precision)):
            raise ValueError("bias_precision must be positive and finite.")
        precision = 0.0 if free_biases else self.bias_precision
        sources = self._groups(table)[table.encoding.sources]
        return Prior.named(self.prior, table.network(self.n_hidden), precision, sources)

    def _record_alpha(self, table: TrainingTable, alpha: Array) -> None:
        """Record α and, under ARD, 1 / √α for each column, or 0 for a constant one."""
        self.alpha_ = alpha
        if self.prior == "ard":
            ranges = np.bincount(table.encoding.sources, np.ptp(table.inputs, axis=0))
            self.relevance_ = (ranges > 0) / np.sqrt(alpha[self._groups(table)])
