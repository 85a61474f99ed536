"""The operators that follow from addition, multiplication and the inverse."""

from abc import ABC, abstractmethod
from typing import Any

from sympy import Rational


class FieldElement(ABC):
    """A number that mixes with ints and Rationals. A result that is rational comes back as a Rational."""

    __slots__ = ()

    @abstractmethod
    def __add__(self, other: Any) -> Any: ...

    @abstractmethod
    def __mul__(self, other: Any) -> Any: ...

    @abstractmethod
    def __pow__(self, exponent: int) -> Any: ...

    def __radd__(self, other: Any) -> Any:
        return self + other

    def __rmul__(self, other: Any) -> Any:
        return self * other

    def __neg__(self) -> Any:
        return self * -1

    def __sub__(self, other: Any) -> Any:
        return self + -other

    def __rsub__(self, other: Any) -> Any:
        return -self + other

    def __truediv__(self, other: Any) -> Any:
        if isinstance(other, FieldElement):
            return self * other**-1
        if not other:
            raise ZeroDivisionError
        return self * Rational(other.denominator, other.numerator)

    def __rtruediv__(self, other: Any) -> Any:
        return self**-1 * other
