"""What can be asked of any exact value: its sign, its digits and its text."""

import math
from collections.abc import Mapping
from decimal import ROUND_HALF_UP, Decimal
from typing import Any, TypeAlias

from sympy import Rational

from . import closed, rationals
from .closed import Closed
from .rationals import context
from .symbolic import RationalFunction

Value: TypeAlias = Any
"""A Rational, a Closed form, a RationalFunction of alpha or a Root. None stands for undefined."""

# Enough that no number a student writes can tell the stand-in from the value.
_STAND_IN_FIGURES = 80


def sign(value: Value) -> int:
    return value.sign() if isinstance(value, Closed) else (value.numerator > 0) - (value.numerator < 0)


def is_zero(value: Value) -> bool:
    return isinstance(value, Rational | int) and not value.numerator


def is_symbolic(value: Value) -> bool:
    return isinstance(value, RationalFunction)


def largest(values: Mapping[str, Value]) -> tuple[str, ...]:
    """The names of the largest value: several where they tie exactly."""
    best: list[str] = []
    for name, value in values.items():
        order = sign(value - values[best[0]]) if best else 1
        if order >= 0:
            best = [name] if order else [*best, name]
    return tuple(best)


def truncated(value: Value, figures: int) -> Decimal:
    return rationals.truncated(value, figures) if isinstance(value, Rational) else value.truncated(figures)


def rounded(value: Value, figures: int) -> Decimal:
    """Rounded half up to so many significant figures, trailing zeros included."""
    return context(figures, ROUND_HALF_UP).plus(truncated(value, figures + 1))


def ln(value: Value, figures: int) -> Decimal:
    """The natural logarithm of a positive value, to so many significant figures."""
    near_one = -truncated(value - 1, 1).adjusted()
    return context(figures, ROUND_HALF_UP).ln(truncated(value, figures + 20 + min(max(near_one, 0), 500)))


def log_float(value: Value) -> float:
    return value.log() if isinstance(value, Closed) else closed.log_rational(value)


def to_float(value: Value) -> float:
    if isinstance(value, Rational) and value.p.bit_length() < value.q.bit_length() + 1000:
        return value.p / value.q
    return math.nan if value is None else float(truncated(value, 20))


def exact_text(value: Value) -> str:
    """A reduced fraction, a whole number or an expression that sympy reads."""
    return rationals.text(value) if isinstance(value, Rational) else str(value)


def to_sympy(value: Value) -> Any:
    return value if value is None or isinstance(value, Rational) else value.to_sympy()


def _stand_in(value: Value) -> Rational:
    """A rational next to a value that has no closed form under `exp` or `sqrt`.

    A solution never needs one. A student's own working can, as when σ is put where σ² belongs.
    """
    if not isinstance(value, Rational | Closed):
        raise ArithmeticError
    digits = truncated(value, _STAND_IN_FIGURES)
    if abs(digits.adjusted()) > 1000:
        raise OverflowError
    return rationals.from_decimal(digits)


def exp(value: Value) -> Value:
    return closed.exp(value if isinstance(value, Rational) else _stand_in(value))


def sqrt(value: Value) -> Value:
    if sign(value) < 0:
        raise ArithmeticError("the square root of a negative number")
    root = closed.sqrt(value)
    return closed.sqrt(_stand_in(value)) if root is None else root
