"""The choices that turn the equations into an algorithm."""

from dataclasses import dataclass, replace
from typing import Any, Literal, get_args, get_origin

Curvature = Literal["clipped", "gauss-newton", "exact", "halfway", "positive"]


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
        The same choice for ln |A|. ``"exact"`` tends to put the evidence too low, and
        ``"gauss-newton"`` too high unless ``symmetry="overlap"``. ``"halfway"`` takes
        the mean of those two matrices.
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
    alpha_search : {"fixed-point", "peak"}
        ``"fixed-point"`` stops where Eq. 9 comes to rest, which on noisy data is at too
        small an α. ``"peak"`` goes on from there, scaling every α together to the peak
        of the evidence. It starts each α within 0.01 to 1, switches off fading groups,
        and tries a sharp start too if there are four hidden units per input.
    correct_skew : bool
        Whether a classifier's moderated outputs, draws and intervals allow for the skew
        of the posterior. Otherwise they are MacKay's, and timid if the classes barely
        overlap. The evidence and the most probable weights do not change.
    widen_intervals : bool
        Whether a classifier's draws and intervals allow for effects of the inputs that
        are too weak for the evidence to keep, as they are when a class is rare.
    noise : {"gaussian", "flexible"}
        A regressor's noise is the textbook Gaussian of one size; or the evidence also
        chooses its tails, how its size varies, and whether to fit y, √y or ln y.

    Examples
    --------
    >>> from evidence_tutorial import Recipe
    >>> Recipe.paper(symmetry="distinct").optimizer
    'conjugate-gradients'
    """

    optimizer: Literal["conjugate-gradients", "newton"] = "conjugate-gradients"
    schedule: Literal["rounds", "agreement"] = "rounds"
    tolerance: float = 1e-6
    free_biases: bool = True
    gamma_curvature: Curvature = "clipped"
    evidence_curvature: Curvature = "clipped"
    eigenvalue_threshold: float = 0.0
    symmetry: Literal["full", "distinct", "overlap", "none"] = "full"
    omega: float = 1e3
    alpha_bounds: tuple[float, float] = (1e-6, 1e6)
    min_output_alpha: float = 0.0
    alpha_search: Literal["fixed-point", "peak"] = "fixed-point"
    correct_skew: bool = False
    widen_intervals: bool = False
    noise: Literal["gaussian", "flexible"] = "gaussian"

    def __post_init__(self) -> None:
        for name, kind in Recipe.__annotations__.items():
            options = (False, True) if kind is bool else get_args(kind)
            is_choice = kind is bool or get_origin(kind) is Literal
            if is_choice and (value := getattr(self, name)) not in options:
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

    def threshold(self, rule: str) -> float | None:
        """Return the eigenvalue below which a curvature rule drops a direction."""
        return self.eigenvalue_threshold if rule == "positive" else None

    @classmethod
    def paper(cls, **changes: Any) -> "Recipe":
        """Return the recipe of Penny and Roberts, with any `changes`."""
        return cls(**changes)

    @classmethod
    def modern(cls, **changes: Any) -> "Recipe":
        """Return the recommended recipe, with any `changes`. Print it to see it."""
        modern = cls(
            optimizer="newton",
            schedule="agreement",
            tolerance=1e-5,
            free_biases=False,
            gamma_curvature="gauss-newton",
            evidence_curvature="gauss-newton",
            symmetry="overlap",
            min_output_alpha=0.1,
            alpha_search="peak",
            correct_skew=True,
            widen_intervals=True,
            noise="flexible",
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
