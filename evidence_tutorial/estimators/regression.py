"""The network and the committee, for a continuous target."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from ..core import Array
from ..core.likelihoods import Gaussian
from ..core.network import Examples, as_inputs
from ..core.noise import noise_features
from ..core.prediction import logit_moments, sample_outputs
from ..core.recipe import as_recipe
from ..core.student import NO_TAILS, Noise, Student
from ..core.training import ROUGH, Fit, approximate, free_noise
from . import forecasts
from .committee import EvidenceCommittee
from .forecasts import Forecast, outcomes
from .mlp import EvidenceMLP
from .regressor_base import BayesianRegressor
from .scales import Scale, possible_scales
from .settings import one_each
from .validation import TrainingTable

_FIRST_BETA = 10.0  # a tenth of the variance is taken for noise


@dataclass(eq=False, repr=False, kw_only=True)
class EvidenceMLPRegressor(BayesianRegressor, EvidenceMLP):
    """A one-hidden-layer tanh network that sets its weight decay and its noise level.

    For each output the evidence chooses the noise: its size, how that depends on the
    inputs, how heavy its tails are, and whether it is added to y, √y or ln y. A few
    wild values are set aside, and no prediction is negative if no target was. A mean
    goes at most twice the targets' range beyond it. For the textbook Gaussian of one
    size, pass ``Recipe.modern(noise="gaussian")`` or ``"paper"`` as the `recipe`. A
    network may have at most 3,000 weights.

    Parameters
    ----------
    n_hidden : int
        The number of hidden units; 0 is Bayesian linear regression.
    noise_std : float or array-like of shape (O,), optional
        The standard deviation of Gaussian noise, in the target's units, if it is known.
        Otherwise the noise is estimated, even if α is fixed.
    prior, ard_groups, alpha, update_alpha, bias_precision, standardize, tame
        As for `EvidenceMLPClassifier`. The last two concern only the inputs.
    recipe, n_restarts, max_iter, progress, random_state
        Likewise.

    Attributes
    ----------
    log_evidence_ : float
        The log density of y in its own units, so that multiplying N values of y by c
        lowers it by N ln c. It includes the Jacobian of a root or a logarithm.
    evidence_ : Evidence
        Its terms, by name, with the normaliser in ``data_error``.
    noise_std_ : float, or ndarray of shape (O,) if y has columns
        The noise's standard deviation over the rows that are not wild, in the target's
        units. It is at least a thousandth of y's spread, or 1e-5 with no hidden units.
    beta_ : float or ndarray of shape (O,)
        Its precision, in the same units.
    noises_, scales_ : list of Noise, and of Scale
        Each output's noise, and the scale on which it was fitted. `summary` reads them.
    n_wild_ : ndarray of shape (O,)
        How many rows were set aside as wild.
    target_mean_, target_scale_ : float or ndarray of shape (O,)
        How y, or its root or logarithm, was standardised.
    coefs_, intercepts_ : list of ndarray
        They lead from the output of `scaler_` to the centre of y, or of that function.
    evidence_trusted_ : bool
        Whether training converged, with fewer weights than rows.
    history_ : dict of ndarray
        As for the classifier, and ``"beta"`` too, for the standardised target.
    alpha_, gamma_, relevance_, feature_importances_, saliency_, posterior_
        As for `EvidenceMLPClassifier`.
    converged_, n_iter_, n_features_in_, feature_names_in_, encoding_, scaler_
        Likewise.

    Examples
    --------
    >>> import numpy as np
    >>> from evidence_tutorial import EvidenceMLPRegressor
    >>> rng = np.random.default_rng(0)
    >>> X = rng.uniform(-3, 3, (200, 1))
    >>> y = np.sin(X[:, 0]) + rng.normal(0, 0.1, 200)
    >>> net = EvidenceMLPRegressor().fit(X, y)
    >>> print(f"{net.noise_std_:.1f}")
    0.1
    >>> lower, upper = net.predict_interval([[2.0]])
    >>> print(lower[0] < np.sin(2.0) < upper[0])
    True
    """

    alpha: ArrayLike = 0.1
    noise_std: ArrayLike | None = None

    @property
    def beta_(self) -> Any:
        """The noise's precision, in the target's units."""
        return self.noise_std_**-2

    @property
    def evidence_trusted_(self) -> bool:
        """Whether training converged, with fewer weights than rows."""
        n_rows = np.max(self.scaler_.n_samples_seen_)
        return bool(self.converged_ and self._n_weights <= n_rows)

    @property
    def _is_flexible(self) -> bool:
        return self.noise_std is None and as_recipe(self.recipe).noise == "flexible"

    def _examples(self, table: TrainingTable) -> Examples:
        pairs = list(zip(table.scales, table.outputs, strict=True))
        z, slope = np.stack([scale.forward(y) for scale, y in pairs], axis=1)
        # A wild value that a curve does not reach counts as far below, and unscaled.
        reached = np.isfinite(z * slope)
        z, slope = np.where(reached, z, -1e3), np.where(reached, slope, 1)
        unit = np.exp(-np.log(slope) @ table.counts / table.counts.sum())  # Jacobian
        likelihood = Gaussian(np.full(len(z), _FIRST_BETA), True, unit)
        if self.noise_std is not None:
            known = one_each("noise_std", self.noise_std, len(z), "outputs")
            likelihood = Gaussian((unit / known) ** 2, False, unit)
        elif self._is_flexible:
            is_whole = ~np.any(table.outputs % 1, axis=1) & (np.ptp(z, axis=1) > 0)
            likelihood = Student(
                **vars(likelihood),
                noises=(Noise(_FIRST_BETA**-0.5),) * len(z),
                precision=_FIRST_BETA * np.array([s.is_usual(y) for s, y in pairs]),
                rounding=(is_whole[:, None] * slope) ** 2 / 12,
            )
        return Examples(as_inputs(table.inputs), z, table.counts, likelihood)

    def _train(self, table: TrainingTable, show: bool) -> Iterator[Fit]:
        for fit in super()._train(table, show):
            yield free_noise(self._problem(table), fit) if self._is_flexible else fit

    def _scalings(self, table: TrainingTable) -> list[TrainingTable]:
        """Train roughly on each scale that an output might have, to find the best."""
        recipe = as_recipe(self.recipe)
        rough = replace(recipe, alpha_search="fixed-point", tolerance=ROUGH)
        pilot = replace(self, recipe=rough, n_restarts=1)

        def evidence(y: Array, scale: Scale) -> float:
            alone = replace(table, y=y, scales=(scale,))
            (fit,) = pilot._train(alone, self.progress)
            return approximate(pilot._problem(alone), fit)[1].total

        best, plain = [], []
        for y in table.outputs:
            scales = [Scale().standardised(y, table.counts)]
            if self._is_flexible:
                scales = possible_scales(y, table.inputs, table.counts)
            plain += scales[:1]
            best += [max(scales, key=partial(evidence, y))] if scales[1:] else scales
        choices = [best] if best == plain else [best, plain]
        return [replace(table, scales=tuple(scales)) for scales in choices]

    def _complete(self, table: TrainingTable, fit: Fit) -> None:
        self.scales_, likelihood = list(table.scales), fit.examples.likelihood
        means, spreads = np.transpose([(s.mean, s.spread) for s in self.scales_])
        self.coefs_[-1] *= spreads
        self.intercepts_[-1] = means + spreads * self.intercepts_[-1]
        noise_std = spreads / np.sqrt(likelihood.beta)
        self.noises_ = [Noise(beta**-0.5) for beta in likelihood.beta]
        self.n_wild_ = np.zeros(len(means), int)
        if isinstance(likelihood, Student):
            noise_std = self._calibrate(table, likelihood)
        shaped = (v.reshape(table.y.shape[1:])[()] for v in (means, spreads, noise_std))
        self.target_mean_, self.target_scale_, self.noise_std_ = shaped

    def _calibrate(self, table: TrainingTable, likelihood: Student) -> Array:
        """Record the noises, and return their sizes in the target's units, (O,)."""
        self.noises_, sizes = list(likelihood.noises), []
        self.n_wild_ = np.sum(likelihood.precision == 0, axis=1)
        for k, (scale, noise, _, *at) in enumerate(self._outputs(table.inputs)):
            kept = likelihood.precision[k] > 0
            y, counts = table.outputs[k, kept], table.counts[kept]
            centre, sigma, unsure = np.array(at)[:, kept]
            self.noises_[k] = forecasts.with_offset(
                scale, noise, (centre, sigma, unsure), y, counts
            )
            misses = np.hypot.reduce((y - scale.back(centre)) * np.sqrt(counts))
            least = np.ptp(scale.back(np.array([0, 1e-5])))
            sizes += [max(misses / np.sqrt(noise.spare_rows), least)]
        return np.array(sizes)

    def _outputs(self, scaled: Array) -> Iterator[tuple[Any, ...]]:
        """Yield each output's scale, noise, features, centre, σ and doubt."""
        inputs, (hidden, outputs) = as_inputs(scaled), self._forward(scaled)
        variances = np.diagonal(logit_moments(self.posterior_, scaled)[1], 0, 1, 2).T
        for k, (scale, own) in enumerate(zip(self.scales_, self.noises_, strict=True)):
            features, _ = noise_features(inputs, hidden, outputs[k])
            centre, sigma = scale.bounded(outputs[k]), own.size(features)
            yield scale, own, features, centre, sigma, variances[k].clip(1e-30) ** 0.5

    def _forecast(self, scaled: Array, noise: bool) -> list[list[Forecast]]:
        mixtures = []
        for scale, own, features, centre, sigma, unsure in self._outputs(scaled):
            spread, doubt = np.hypot(sigma, unsure), own.doubt(features)
            values = outcomes(scale, own, centre, sigma, unsure)
            part = Forecast(1.0, scale, centre, spread, own.tau + doubt, values)
            if not noise:  # only the doubt about the weights, and about the mean
                centre = np.nan_to_num(scale.forward(values.mean(axis=1))[0])
                values = outcomes(scale, Noise(0), centre, 0, unsure)
                part = Forecast(1.0, scale, centre, unsure, NO_TAILS + doubt, values)
            mixtures += [[part]]
        return mixtures

    def _plain(self, scaled: Array) -> Array:
        return self._in_own_units(self._forward(scaled)[1].T)

    def _draw(self, scaled: Array, n: int, rng: np.random.Generator) -> Array:
        """Draw centres, and move them as far as skew puts the mean from the centre."""
        draws = self._in_own_units(sample_outputs(self.posterior_, scaled, n, rng).mT)
        return draws - self._plain(scaled) + self._mean(scaled)

    def _in_own_units(self, outputs: Array) -> Array:
        pairs = zip(self.scales_, np.moveaxis(outputs, -1, 0), strict=True)
        return np.stack([s.back(s.bounded(z)) for s, z in pairs], axis=-1)

    def _describe(self) -> list[str]:
        return [*super()._describe(), self._describe_noise()]

    def _describe_noise(self) -> str:
        lines, sizes = [], np.ravel(self.noise_std_)
        for k, noise in enumerate(self.noises_):
            tails = (
                f"heavy-tailed (Student's t, {1 / noise.tau:.1f} degrees of freedom)"
            )
            shape = tails if noise.tau > 1 / 20 else "Gaussian"
            varies = noise.variation > 0.12  # a quarter, two deviations either way
            size = "and its size depends on the inputs" if varies else "of one size"
            lines += [f"Output {k}:"] * (len(sizes) > 1) + [
                f"The noise has a standard deviation of {sizes[k]:.3g}.",
                f"On the scale of {self.scales_[k].curve} it is {shape}, {size}.",
                f"Rows treated as wild: {self.n_wild_[k]}.",
            ]
        return "\n".join(lines)


class EvidenceCommitteeRegressor(BayesianRegressor, EvidenceCommittee):
    """Train regression networks of several sizes and priors, and weigh them.

    The smallest is Bayesian linear regression. Every row is used for training, and the
    table may have text, categories and gaps. The noise is as for one network. One of
    two units chooses the scale and, where a larger one is clearly better, y is tried
    again. With ``noise="gaussian"`` the prediction is one Gaussian, not a mixture.

    Parameters
    ----------
    sizes, priors, n_restarts, rule, temperature, n_members, hard_ard, max_weights
        As for `EvidenceCommitteeClassifier`.
    recipe, alpha, standardize, tame, max_iter, progress, n_jobs, random_state
        Likewise.

    Attributes
    ----------
    networks_ : list of EvidenceMLPRegressor
        Every network, from the highest evidence down.
    results_ : DataFrame
        As for the classifier, and ``noise_std`` too.
    noise_std_ : float, or ndarray of shape (O,) if y has columns
        The root of the members' weighted mean noise variance, in the target's units.
    target_mean_, target_scale_ : float or ndarray of shape (O,)
        Those of the top network.
    log_evidence_, evidence_trusted_, feature_importances_, relevance_, weights_
        As for `EvidenceCommitteeClassifier`.
    inputs_, skipped_sizes_
        Likewise.
    converged_, n_iter_, n_features_in_, feature_names_in_, encoding_, scaler_
        Likewise.

    Examples
    --------
    >>> import numpy as np
    >>> import pandas as pd
    >>> from evidence_tutorial import EvidenceCommitteeRegressor
    >>> rng = np.random.default_rng(0)
    >>> X = pd.DataFrame({"dose": rng.random(100), "ward": rng.choice([*"AB"], 100)})
    >>> y = np.sin(6 * X.dose) + rng.normal(0, 0.1, 100)
    >>> model = EvidenceCommitteeRegressor([0, 2]).fit(X, y)
    >>> model.feature_importances_.round(1)
    array([1., 0.])
    >>> model.predict_quantiles(X, [0.1, 0.5, 0.9]).shape
    (100, 3)
    """

    _member = EvidenceMLPRegressor

    @property
    def noise_std_(self) -> Any:  # type: ignore[override]
        """The root of the members' weighted mean noise variance."""
        each = np.array([net.noise_std_ for net in self.networks_])
        return np.hypot.reduce(each.T * np.sqrt(self.weights_), axis=-1)

    @property
    def target_mean_(self) -> Any:
        """That of the top network."""
        return self.networks_[0].target_mean_

    @property
    def target_scale_(self) -> Any:
        """That of the top network."""
        return self.networks_[0].target_scale_

    @property
    def results_(self) -> pd.DataFrame:
        """A table with a row for each of `networks_`, as for the classifier."""
        return super().results_.assign(noise_std=[n.noise_std_ for n in self.networks_])

    def _forecast(self, scaled: Array, noise: bool) -> list[list[Forecast]]:
        each = [
            [part._replace(share=share) for (part,) in net._forecast(rows, noise)]
            for share, net, rows in self._voters(scaled)
        ]
        mixtures = [list(parts) for parts in zip(*each, strict=True)]
        is_textbook = np.isinf(self.networks_[0].noises_[0].spare_rows)
        return [*map(forecasts.as_gaussian, mixtures)] if is_textbook else mixtures

    def _describe(self) -> list[str]:
        return [*super()._describe(), self.networks_[0]._describe_noise()]
