"""Exact values and decimals as nodes of the math tree."""

from dataclasses import replace
from decimal import Decimal

from sympy import Rational

from ..exact import rationals
from ..exact.closed import Closed
from ..exact.rationals import context
from ..exact.values import Value
from .mathtree import Node, lift, number, operator, symbol


def decimal_node(value: Decimal, exact: Value = None) -> Node:
    power = value.adjusted()
    # Zeros that only stand for digits that were rounded off would look exact.
    if not value or -5 < power < (5 if exact is None and int(value.as_tuple().exponent) > 0 else 12):
        return number(f"{value:f}", exact)
    digits = number(f"{context(len(value.as_tuple().digits)).scaleb(value, -power):f}")
    return Node("scientific", (digits, operator("×"), lift(10) ** power))


def fraction_node(value: Rational) -> Node:
    top, bottom = (number(rationals.integer_text(n)) for n in (abs(value.p), value.q))
    size = replace(top if value.q == 1 else top / bottom, value=-value if value.p < 0 else value)
    return -size if value.p < 0 else size


def function_node(value: Value) -> Node:
    """A function of alpha, in its factors."""

    def polynomial(base: Value) -> Node:
        node = None
        for (degree,), coefficient in base.terms():
            size, letter = fraction_node(Rational(abs(int(coefficient)))), symbol("α")
            term = size if not degree else size * (letter**degree if degree > 1 else letter)
            node = term if node is None else node + term if coefficient > 0 else node - term
        assert node is not None
        return node

    def side(whole: int, sign: int) -> Node:
        factors = [polynomial(base) ** n if n > 1 else polynomial(base) for base, n in value.side(sign)]
        factors = [fraction_node(Rational(whole))] * (whole != 1 or not factors) + factors
        return factors[0] if len(factors) == 1 else Node("adjacent", tuple(factors))

    top, bottom = side(abs(value.coefficient.p), 1), side(value.coefficient.q, -1)
    size = top if bottom == lift(1) else top / bottom
    return -size if value.coefficient < 0 else size


def surd_node(value: Closed) -> Node:
    """a + b√s, the root of a quadratic."""
    node = None
    for r, s, _, _ in sorted(value.top, key=lambda term: term.s):
        root = lift(s).apply("sqrt")
        size = (
            fraction_node(abs(r))
            if s == 1
            else root
            if abs(r) == 1
            else Node("adjacent", (fraction_node(abs(r)), root))
        )
        node = (size if r > 0 else -size) if node is None else node + size if r > 0 else node - size
    assert node is not None
    return node
