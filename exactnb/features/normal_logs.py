"""Normal log densities of many rows in floats, each with a bound on its error."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property

import numpy as np

from .. import formulas
from ..exact.rationals import rational
from ..exact.sums import Floats, typed
from ..exact.values import Value, to_float
from ..reading.columns import Numbers
from .base import EPSILON, Logs

# Past this ratio of mean to deviation, the rounding of x itself would blur a float posterior.
_ILL_CONDITIONED = 1e4
# Past this squared distance between means, in deviations, too much cancels in the expanded square.
_FAR_APART = 1e3
_BLOCK_CELLS = 2**16


@dataclass(frozen=True)
class Curves:
    """A line for each class, and one column or one for each row."""

    means: Floats
    variances: Floats
    origin: Fraction | None = None
    """Where given, this is taken off each value exactly, and the means are measured from it."""
    lost_bits: int = 0

    @classmethod
    def of(cls, exact: Sequence[tuple[Value, Value]]) -> "Curves | None":
        """None where floats could overflow."""
        means, variances = np.array([[to_float(value) for value in curve] for curve in exact]).T[:, :, None]
        if not 1e-100 < variances.min() <= variances.max() < 1e100:
            return None
        if np.abs(means).min() <= _ILL_CONDITIONED * math.sqrt(variances.min()):
            return cls(means, variances)
        origin = typed(means[0, 0])
        return cls(np.array([[to_float(mean - rational(origin))] for mean, _ in exact]), variances, origin)

    @cached_property
    def constants(self) -> Floats:
        return -np.log(formulas.normalizer(self.variances, math.pi)) / 2

    @cached_property
    def error(self) -> tuple[float, float]:
        """Rounding x and μ moves the exponent by at most ε(1 + |μ|/σ)(1 + z²), which is a relative error."""
        ratio, constant = (
            float(np.fmax.reduce(np.abs(x), axis=None, initial=0))
            for x in (self.means / np.sqrt(self.variances), self.constants)
        )
        return 2.0 ** (3 + self.lost_bits) * EPSILON * (1 + ratio), 2 * constant + 1

    @cached_property
    def expanded(self) -> tuple[float, Floats, float]:
        """A centre; each class's coefficients of (x − centre)², x − centre and 1; and how far apart they lie."""
        centre = float(self.means.mean())
        gaps, bend = self.means - centre, formulas.exponent(1, 0, self.variances)
        at_centre = formulas.exponent(0, gaps, self.variances)
        return centre, np.hstack([bend, -2 * bend * gaps, at_centre + self.constants]), -2 * float(at_centre.min())

    def logs(self, numbers: Numbers) -> "NormalLogs":
        x = numbers.floats
        if self.origin is not None:
            values, codes = np.unique(x, return_inverse=True)
            x = np.array([float(typed(v) - self.origin) if math.isfinite(v) else v for v in values.tolist()])[codes]
            for row, exact in numbers.exact.items():
                x[row] = float(exact - self.origin)

        def of_rows(rows: slice) -> Floats:
            columns = rows if self.means.shape[1] > 1 else slice(None)
            logs = formulas.exponent(x[rows], self.means[:, columns], self.variances[:, columns])
            logs += self.constants[:, columns]
            logs[:, np.isnan(x[rows])] = 0
            return logs

        return NormalLogs(of_rows, *self.error, x=x, curves=self)


@dataclass(frozen=True, kw_only=True)
class NormalLogs(Logs):
    x: Floats
    curves: Curves


def joined(logs: Sequence[Logs]) -> list[Logs]:
    """The same sum, with the Gaussian features as one matrix product, whose cost hardly grows with the classes."""
    normals = [own for own in logs if isinstance(own, NormalLogs) and own.curves.means.shape[1] == 1]
    normals = [own for own in normals if own.curves.expanded[2] < _FAR_APART]
    if len(normals) < 2:
        return list(logs)
    centres, coefficients, distances = zip(*(own.curves.expanded for own in normals), strict=True)
    bends, slopes, constants = np.array(coefficients).T
    weights, constant, size = np.hstack([slopes, bends]), constants.sum(axis=1, keepdims=True), len(normals)
    step = max(2048, _BLOCK_CELLS // size)

    def of_rows(rows: slice) -> Floats:
        columns = [own.x[rows] for own in normals]
        found, powers = np.empty((len(weights), len(columns[0]))), np.empty((2 * size, min(step, len(columns[0]))))
        for start in range(0, len(columns[0]), step):
            part = found[:, start : start + step]
            gaps = powers[:, : part.shape[1]]
            for x, centre, gap in zip(columns, centres, gaps, strict=False):
                np.subtract(x[start : start + step], centre, out=gap)
            np.square(gaps[:size], out=gaps[size:])
            np.matmul(weights, gaps, out=part)
            if np.isnan(part[0].sum()):
                missing = np.isnan(gaps[:size])
                gaps[np.vstack([missing, missing])] = 0
                part[:] = weights @ gaps - constants @ missing
        found += constant
        return found

    # The expanded terms add up to at most twice the exponent, plus four times that squared distance.
    relative = max(own.relative_error for own in normals) + (4 * size + 16) * EPSILON
    offset = sum(own.offset for own in normals) + 4 * sum(distances)
    taken = set(map(id, normals))
    return [Logs(of_rows, relative, offset), *(own for own in logs if id(own) not in taken)]
