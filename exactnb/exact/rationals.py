"""Rationals of any size, in and out."""

from collections import Counter
from collections.abc import Iterable
from decimal import MAX_EMAX, MIN_EMIN, ROUND_DOWN, ROUND_HALF_EVEN, Context, Decimal
from fractions import Fraction
from functools import cache
from math import prod

from sympy import Rational

ZERO, ONE = Rational(0), Rational(1)


def rational(value: Fraction | int) -> Rational:
    return Rational.from_coprime_ints(value.numerator, value.denominator)


@cache
def context(figures: int, rounding: str = ROUND_HALF_EVEN) -> Context:
    """Decimal arithmetic with room for the exponents of a long product. The caller's own is left alone."""
    return Context(figures, rounding, MIN_EMIN, MAX_EMAX)


def from_decimal(value: Decimal) -> Rational:
    return Rational.from_coprime_ints(*value.as_integer_ratio())


def integer_text(n: int) -> str:
    # str() refuses integers of over 4,300 digits, and a library must not lift that limit for its process.
    return str(n) if n.bit_length() < 2000 else str(Decimal(n))


def text(value: Rational) -> str:
    return integer_text(value.p) if value.q == 1 else f"{integer_text(value.p)}/{integer_text(value.q)}"


def truncated(value: Rational, figures: int) -> Decimal:
    """The first significant figures, cut off toward zero."""
    top, bottom = abs(value.p), value.q
    if not top:
        return Decimal(0)
    shift = figures + 2 - (top.bit_length() - bottom.bit_length()) * 30103 // 100000
    digits = top * 10**shift // bottom if shift >= 0 else top // (bottom * 10**-shift)
    return context(figures, ROUND_DOWN).scaleb(digits if value.p > 0 else -digits, -shift)


def terminating(value: Rational, most_figures: int) -> Decimal | None:
    """The value as a short decimal, if one equals it."""
    if max(abs(value.p), value.q).bit_length() > 200:
        return None
    short = context(most_figures).normalize(truncated(value, most_figures))
    return short if short.as_integer_ratio() == (value.p, value.q) else None


def product(factors: Iterable[Rational]) -> Rational:
    """Multiply, then reduce once: reducing after each factor of a long document takes cubic time."""
    pairs = [(factor.p, factor.q) for factor in factors]
    if len(pairs) > 50:
        pairs = [(p**times, q**times) for (p, q), times in Counter(pairs).items()]
    return Rational(prod([p for p, _ in pairs]), prod([q for _, q in pairs]))
