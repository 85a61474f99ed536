"""The normal density as a feature, whether its mean and variance were learnt or given."""

import math
from abc import abstractmethod
from collections.abc import Sequence
from fractions import Fraction
from functools import cached_property
from typing import Any
from weakref import WeakKeyDictionary

from .. import formulas, limits
from ..conventions import Conventions
from ..errors import InputError, flag, quote
from ..exact.closed import PI
from ..exact.rationals import rational
from ..exact.values import Value, sqrt
from ..literals import label, number
from ..reading.columns import Coded
from ..reading.notation import NOT_AVAILABLE, shows_decimal_comma, to_plain
from ..reading.table import Table
from ..settings import Settings
from ..steps import Key, Step, leaf
from .base import Distinct, Feature, Logs
from .normal_logs import Curves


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
    def _worked(self) -> WeakKeyDictionary[Conventions, dict[Any, Any]]:
        """What has been worked out under each set of conventions that is still in use."""
        return WeakKeyDictionary()

    def parameters(self, cls: str, conventions: Conventions) -> list[Step]:
        worked = self._worked.setdefault(conventions, {})
        if cls not in worked:
            worked[cls] = self.estimate(cls, conventions)
        return list(worked[cls])

    def observe(self, text: str, settings: Settings) -> Measurement | None:
        if text.casefold() in NOT_AVAILABLE:
            return None
        # In a query a point is always the decimal mark, since a problem file's own numbers have one.
        has_comma = shows_decimal_comma(text) or (settings.decimal == "comma" and "," in text)
        (plain,) = to_plain([text], "comma", False) if has_comma else [text]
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
        return Distinct(codes, [*(self.observe(x, settings) if x else None for x in labels), None], 0)

    def logs(self, table: Table, classes: Sequence[str], conventions: Conventions) -> Logs:
        worked = self._worked.setdefault(conventions, {})
        if Curves not in worked:
            # Standardizing scales every class's density alike, so the column's own unit gives the same posterior.
            worked[Curves] = Curves.of([self.curve(cls, conventions) for cls in classes])
        curves = worked[Curves]
        return curves.logs(table.columns[self.name].numbers) if curves else super().logs(table, classes, conventions)
