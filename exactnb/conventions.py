"""The choices that turn counts into probabilities, and the steps that they give."""

from dataclasses import dataclass
from fractions import Fraction

import numpy as np
from numpy.typing import ArrayLike

from . import formulas
from .exact import symbolic
from .exact.rationals import rational
from .exact.sums import Floats
from .exact.values import Value, is_symbolic, is_zero
from .settings import Settings
from .steps import Key, Step, leaf, on_arrays


@dataclass(frozen=True, eq=False)
class Conventions:
    """The settings with one alpha picked from their list."""

    settings: Settings
    alpha: Value

    @classmethod
    def each(cls, settings: Settings) -> list["Conventions"]:
        alphas = [rational(a) if isinstance(a, Fraction) else symbolic.alpha() for a in settings.alpha]
        return [cls(settings, alpha) for alpha in alphas]

    @property
    def symbolic(self) -> bool:
        return is_symbolic(self.alpha)

    @property
    def smooths(self) -> bool:
        return bool(self.settings.m) or not is_zero(self.alpha)

    def estimate(self, key: Key, count: int, size: int, k: int) -> Step:
        """The conditional probability of one of K outcomes that occurred `count` times out of `size`."""
        _, cls, feature, value = key
        settings = self.settings
        n, total = leaf(Key("count", cls, feature, value), count), leaf(Key("size", cls, feature), size)
        if not self.smooths:
            if count == 0 < size and settings.zero_becomes:
                return Step(key, formulas.replaced_zero, leaf(Key("zero_becomes"), settings.zero_becomes), n)
            return Step(key, formulas.frequency, n, total)
        outcomes = leaf(Key("k", None, feature), k)
        if not settings.m:
            return Step(key, formulas.smoothed, n, total, outcomes, leaf(Key("alpha"), self.alpha))
        guess = Step(Key("p"), formulas.uniform, outcomes) if settings.p is None else leaf(Key("p"), settings.p)
        return Step(key, formulas.m_estimate, n, total, leaf(Key("m"), settings.m), guess)

    def estimates(self, counts: Floats, sizes: ArrayLike, k: ArrayLike) -> Floats:
        """The same in floats, for many counts at once."""
        arrays = {"count": counts, "size": sizes, "k": k}
        values = on_arrays(self.estimate(Key("likelihood"), 1, 1, 1), arrays)
        return np.where(values == 0, float(self.settings.zero_becomes), values)

    def prior(self, cls: str, sizes: dict[str, int]) -> Step:
        key, prior_alpha = Key("prior", cls), self.settings.prior_alpha
        size, rows = leaf(Key("class_size", cls), sizes[cls]), leaf(Key("rows"), sum(sizes.values()))
        if not prior_alpha:
            return Step(key, formulas.class_frequency, size, rows)
        classes, added = leaf(Key("classes"), len(sizes)), leaf(Key("prior_alpha"), prior_alpha)
        return Step(key, formulas.smoothed_class_frequency, size, rows, classes, added)
