"""The choices that turn the equations into an algorithm."""

from dataclasses import dataclass, replace
from typing import Any

from .curvature import CURVATURES
from .optimizers import OPTIMIZERS
from .schedules import SCHEDULES
from .symmetry import SYMMETRIES

_OPTIONS = {
    "optimizer": tuple(OPTIMIZERS),
    "schedule": tuple(SCHEDULES),
    "alpha_search": ("fixed-point", "peak", "quick-peak"),
    "correct_skew": (False, True),
    "tame": (False, True),
    "free_biases": (False, True),
    "gamma_curvature": tuple(CURVATURES),
    "evidence_curvature": tuple(CURVATURES),
    "symmetry": tuple(SYMMETRIES),
}


@dataclass(frozen=True, kw_only=True)
class Recipe:
    """How to train a network and evaluate its evidence.

    Start from `Recipe.paper` or `Recipe.modern` and change one choice at a time. The
    defaults of the fields are the paper's.

    Parameters
    ----------
    optimizer : {"conjugate-gradients", "newton"}
        Polak-Ribière conjugate gradients, or damped Newton steps.
    schedule : {"rounds", "agreement"}
        ``"rounds"`` trains to a tolerance of 1e-3, applies Eqs. 7-9 ten times, halves
        the tolerance and repeats. ``"agreement"`` applies them once at a time, until α
        and the weights agree.
    tolerance : float
        The last minimisation ends when a step gains less than this share of the cost.
    free_biases : bool
        If true, biases have no prior, and their rows and columns are left out of A.
    gamma_curvature : {"clipped", "gauss-newton", "exact", "halfway", "positive"}
        How A is made for γ and for error bars. ``"clipped"`` sets the negative
        eigenvalues of ∇∇G to zero, and ``"gauss-newton"`` replaces ∇∇G; both keep
        0 ≤ γ_k ≤ W_k. ``"exact"`` is Eq. 7 as it stands, and falls back on
        ``"clipped"`` where that is not positive definite. ``"positive"`` is the paper's
        literal rule: it drops the eigenvalues of A below `eigenvalue_threshold`.
    evidence_curvature : {"clipped", "gauss-newton", "exact", "halfway", "positive"}
        The same choice for ln |A|. Here ``"exact"`` tends to put the evidence too low,
        and so does ``"halfway"`` if there are many inputs. ``"gauss-newton"`` puts it
        too high unless ``symmetry="overlap"``.
        ``"halfway"`` takes the mean of the exact and Gauss-Newton matrices,
        with the same fallback as ``"exact"``; at a minimum it is never needed, and no
        direction of the Gaussian has more than twice the prior's variance.
    eigenvalue_threshold : float
        Used by ``"positive"``. Above zero, it is Thodberg's threshold.
    symmetry : {"full", "distinct", "overlap", "none"}
        Count all N_h! 2^N_h arrangements of the hidden units; only those that differ,
        given dead and duplicate units; each in so far as its Gaussian does not overlap
        the others'; or just one.
    omega : float
        Ω of Eq. 6, the ratio of the largest to the smallest plausible α.
    alpha_bounds : (float, float)
        Re-estimation keeps α in this range. A group at a bound counts as converged.
    min_output_alpha : float
        A higher lower bound, for the output layer's own α under the two-layer and ARD
        priors. Small hidden weights and large output weights give nearly the same
        function as the reverse, and Eq. 9 can slide along that ridge without end.
    alpha_search : {"fixed-point", "peak", "quick-peak"}
        ``"fixed-point"`` stops where Eq. 9 comes to rest, which on noisy data is at too
        small an α. ``"peak"`` goes on from there, scaling every α together to the peak
        of the evidence, and tries a sharp network too if a fine pattern may have been
        missed. It starts each α within 0.01 to 1, and switches off fading groups.
        ``"quick-peak"`` leaves Eq. 9 sooner, only raises α, and stops at any fall.
    correct_skew : bool
        What a network's ``correct_skew`` is, unless that is given.
    tame : bool
        Whether an estimator may tame wild values in its table.

    Examples
    --------
    >>> from evidence_tutorial import Recipe
    >>> Recipe.paper(symmetry="distinct").optimizer
    'conjugate-gradients'
    """

    optimizer: str = "conjugate-gradients"
    schedule: str = "rounds"
    tolerance: float = 1e-6
    free_biases: bool = True
    gamma_curvature: str = "clipped"
    evidence_curvature: str = "clipped"
    eigenvalue_threshold: float = 0.0
    symmetry: str = "full"
    omega: float = 1e3
    alpha_bounds: tuple[float, float] = (1e-6, 1e6)
    min_output_alpha: float = 0.0
    alpha_search: str = "fixed-point"
    correct_skew: bool = False
    tame: bool = False

    def __post_init__(self) -> None:
        for name, options in _OPTIONS.items():
            if (value := getattr(self, name)) not in options:
                raise ValueError(f"{name} must be one of {options}, not {value!r}.")
        low, high = self.alpha_bounds
        for name, rule, holds in [
            ("tolerance", "between 0 and 1", 0 < self.tolerance < 1),
            ("eigenvalue_threshold", "at least 0", self.eigenvalue_threshold >= 0),
            ("omega", "finite and above 1", 1 < self.omega < float("inf")),
            ("alpha_bounds", "finite, with 0 < low < high", 0 < low < high < 1e300),
            ("min_output_alpha", "in [0, high)", 0 <= self.min_output_alpha < high),
        ]:
            if not holds:
                raise ValueError(f"{name} must be {rule}, not {getattr(self, name)!r}.")

    @property
    def seeks_peak(self) -> bool:
        """Whether α goes on from Eq. 9's to the peak of the evidence."""
        return self.alpha_search != "fixed-point"

    @classmethod
    def paper(cls, **changes: Any) -> "Recipe":
        """Return the recipe of Penny and Roberts, with any `changes`."""
        return cls(**changes)

    @classmethod
    def modern(cls, **changes: Any) -> "Recipe":
        """Return the recommended recipe, with any `changes`.

        Print it to see its choices. For release 0.1.0's, pass
        ``alpha_search="fixed-point"``, ``evidence_curvature="halfway"``,
        ``symmetry="distinct"``, ``correct_skew=False`` and ``tame=False``.
        """
        modern = cls(
            optimizer="newton",
            schedule="agreement",
            tolerance=1e-8,
            free_biases=False,
            tame=True,
            gamma_curvature="gauss-newton",
            evidence_curvature="gauss-newton",
            symmetry="overlap",
            min_output_alpha=0.1,
            alpha_search="peak",
            correct_skew=True,
        )
        return replace(modern, **changes)


def as_recipe(recipe: str | Recipe) -> Recipe:
    """Return the recipe that ``"paper"`` or ``"modern"`` names, or the one given."""
    if isinstance(recipe, Recipe):
        return recipe
    if recipe not in ("paper", "modern"):
        raise ValueError(
            f"recipe must be 'paper', 'modern' or a Recipe, not {recipe!r}."
        )
    return Recipe.paper() if recipe == "paper" else Recipe.modern()
