"""The normal density as a feature, whether its mean and variance were learnt or given."""

import math
from abc import abstractmethod
from collections.abc import Sequence
from fractions import Fraction
from functools import cached_property

import numpy as np

from . import formulas, limits
from .conventions import Conventions
from .errors import InputError, flag, quote
from .exact.closed import PI
from .exact.rationals import rational
from .exact.sums import Floats, typed
from .exact.values import Value, sqrt, to_float
from .feature import EPSILON, Distinct, Feature, Logs
from .literals import label, number
from .reading.columns import Coded
from .reading.notation import NOT_AVAILABLE, to_plain
from .reading.table import Table
from .settings import Settings
from .steps import Key, Step, leaf

# Past this ratio of mean to deviation, the rounding of x itself would blur a float posterior.
_ILL_CONDITIONED = 1e4


class Measurement(Fraction):
    """A query's number, which remembers how it was typed."""

    __slots__ = ("text",)
    text: str


class Normal(Feature):
    @abstractmethod
    def estimate(self, cls: str, conventions: Conventions) -> tuple[Step, Step]:
        """The class's mean and variance."""

    def scaled(self, x: Step, conventions: Conventions) -> Step:
        """A value in the unit of the mean and the variance."""
        return x

    def scale(self, conventions: Conventions) -> tuple[Step, Step] | None:
        """The mean and the variance behind the z-scores, where the feature is standardized."""
        return None

    @cached_property
    def _estimates(self) -> dict[tuple[str, Conventions], tuple[Step, Step]]:
        return {}

    def parameters(self, cls: str, conventions: Conventions) -> list[Step]:
        if (cls, conventions) not in self._estimates:
            self._estimates[cls, conventions] = self.estimate(cls, conventions)
        return list(self._estimates[cls, conventions])

    def observe(self, text: str, settings: Settings) -> Measurement | None:
        if text.casefold() in NOT_AVAILABLE:
            return None
        (plain,) = to_plain([text], settings.decimal, False) if settings.decimal or text.startswith("0,") else [text]
        x = Measurement(number(plain, f"The value of {quote(self.name)}"))
        x.text = text
        return x

    def factors(self, observation: Measurement, cls: str, conventions: Conventions) -> list[Step]:
        if conventions.symbolic:
            raise InputError(
                f"Symbolic alpha needs counted features, and {quote(self.name)} is Gaussian. Leave it out of the "
                "query, or give alpha a number."
            )
        x = self.scaled(leaf(Key("x", None, self.name, observation.text), rational(observation), True), conventions)
        key = Key("density", cls, self.name, observation.text)
        return [Step(key, formulas.density, x, *self.parameters(cls, conventions), leaf(Key("pi"), PI))]

    def check_reach(self, density: Step) -> None:
        """A decimal's exponent has a limit, which matters only where the density is written out."""
        x, mean, variance, _ = (step.value for step in density.inputs)
        if -2 * formulas.exponent(x, mean, variance) > limits.DEVIATIONS**2:
            raise InputError(
                f"{self.name} = {density.key.value} is over {limits.DEVIATIONS:,} standard deviations from the mean "
                f"of {quote(density.key.cls)}, which is the limit. Check its unit, or raise {flag('var_smoothing')}."
            )

    def curve(self, cls: str, conventions: Conventions) -> tuple[Value, Value]:
        """The class's mean and variance in the unit of the column."""
        mean, variance = (step.value for step in self.parameters(cls, conventions))
        if scale := self.scale(conventions):
            return mean * sqrt(scale[1].value) + scale[0].value, variance * scale[1].value
        return mean, variance

    def distinct(self, table: Table, settings: Settings) -> Distinct:
        numbers = table.columns[self.name].numbers
        texts = ("" if math.isnan(x) else label(numbers.exact.get(i, x)) for i, x in enumerate(numbers.floats.tolist()))
        codes, labels = Coded.of(texts)
        return Distinct(codes, [*(self.observe(x, _PLAIN) if x else None for x in labels), None], 0)

    def logs(self, table: Table, classes: Sequence[str], conventions: Conventions) -> Logs:
        # Standardizing scales every class's density alike, so the column's own unit gives the same posterior.
        curves = [self.curve(cls, conventions) for cls in classes]
        means, variances = np.array([[to_float(value) for value in curve] for curve in curves]).T[:, :, None]
        if not 1e-100 < variances.min() <= variances.max() < 1e100:
            return super().logs(table, classes, conventions)
        numbers = table.columns[self.name].numbers
        x = numbers.floats
        if np.abs(means).min() > _ILL_CONDITIONED * math.sqrt(variances.min()):
            centre = typed(means[0, 0])
            values, codes = np.unique(x, return_inverse=True)
            x = np.array([v if math.isnan(v) else float(typed(v) - centre) for v in values.tolist()])[codes]
            for row, exact in numbers.exact.items():
                x[row] = float(exact - centre)
            means = np.array([[to_float(mean - rational(centre))] for mean, _ in curves])
        return normal_logs(x, means, variances)


_PLAIN = Settings()


def normal_logs(x: Floats, means: Floats, variances: Floats, lost_bits: int = 0) -> Logs:
    """Log densities. The parameters have a line for each class, and one column or one for each row.

    Rounding x and μ moves the exponent by at most ε(1 + |μ|/σ)(1 + z²), which is the relative error here.
    """
    constants = -np.log(formulas.normalizer(variances, math.pi)) / 2

    def of_rows(rows: slice) -> Floats:
        columns = rows if means.shape[1] > 1 else slice(None)
        logs = formulas.exponent(x[rows], means[:, columns], variances[:, columns])
        logs += constants[:, columns]
        if np.isnan(x[rows].sum()):
            logs[:, np.isnan(x[rows])] = 0
        return logs

    condition = 1 + float(np.fmax.reduce(np.abs(means) / np.sqrt(variances), axis=None, initial=0))
    offset = 2 * float(np.fmax.reduce(np.abs(constants), axis=None, initial=0)) + 1
    return Logs(of_rows, 2.0 ** (3 + lost_bits) * EPSILON * condition, offset)
