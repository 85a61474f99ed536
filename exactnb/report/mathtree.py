"""A small tree for showing math. Its operators build what a formula says and simplify nothing.

sympy cannot do this: it reduces 5/10, reorders 3 + 1 and merges repeated factors, even unevaluated.
"""

from dataclasses import dataclass, field
from typing import Any

from sympy import Rational


@dataclass(frozen=True, slots=True)
class Node:
    kind: str
    """A key of the dialects in mathprint."""
    parts: tuple["Node", ...] = ()
    text: str = ""
    value: Any = field(default=None, compare=False)
    """The exact value of a rational number, or of a sum or product of them."""

    def __add__(self, other: Any) -> "Node":
        return _joined("sum", "+", self, lift(other))

    def __sub__(self, other: Any) -> "Node":
        return _joined("sum", "−", self, lift(other))

    def __mul__(self, other: Any) -> "Node":
        other = lift(other)
        if other.kind == "number" and other.text == "1":
            return self
        if (other.parts[0] if other.kind == "power" else other).kind in ("symbol", "subscript", "call"):
            return other if self.kind == "number" and self.text == "1" else Node("adjacent", (self, other))
        return self.times(other)

    def __truediv__(self, other: Any) -> "Node":
        return Node("fraction", (self, lift(other)))

    def __pow__(self, other: Any) -> "Node":
        return Node("power", (self, lift(other)))

    def __neg__(self) -> "Node":
        return Node("negative", (self,), value=None if self.value is None else -self.value)

    def __rsub__(self, other: Any) -> "Node":
        return lift(other) - self

    def __rmul__(self, other: Any) -> "Node":
        return lift(other) * self

    def __rtruediv__(self, other: Any) -> "Node":
        return lift(other) / self

    @property
    def is_tall(self) -> bool:
        return self.kind == "fraction" or any(part.is_tall for part in self.parts)

    def times(self, *others: "Node") -> "Node":
        """A product that keeps every factor, 1 too."""
        return _joined("product", "×", self, *others) if others else self

    def apply(self, function: str) -> "Node":
        return Node("root", (self,)) if function == "sqrt" else Node("call", (self,), function)


def _joined(kind: str, sign: str, first: Node, *others: Node) -> Node:
    """Sums and products are flat rows of terms and signs, so that a long one can be broken."""
    parts = list(first.parts) if first.kind == kind else [first]
    value = first.value
    for other in others:
        flat = other.kind == kind and sign != "−"
        parts += [operator(sign), *(other.parts if flat else [other])]
        if value is None or other.value is None or len(others) > 1:
            value = None
        else:
            value = {"+": value.__add__, "−": value.__sub__, "×": value.__mul__}[sign](other.value)
    return Node(kind, tuple(parts), value=value)


def lift(value: Node | int) -> Node:
    return value if isinstance(value, Node) else number(str(value), Rational(value))


def number(text: str, value: Any = None) -> Node:
    if text.startswith("-"):
        return Node("negative", (Node("number", text=text[1:]),), value=value)
    return Node("number", text=text, value=value)


def operator(sign: str) -> Node:
    return Node("operator", text=sign)


def symbol(name: str) -> Node:
    """`K`, `α`, `N_c`, or `σ^2`."""
    base, _, exponent = name.partition("^")
    letter, _, index = base.partition("_")
    node = Node("symbol", text=letter)
    if index:
        node = Node(
            "subscript",
            (node, Node("number" if index.isdigit() else "name" if len(index) > 1 else "symbol", text=index)),
        )
    return node ** int(exponent) if exponent else node


def row(*parts: Node) -> Node:
    """Terms and relations side by side."""
    return Node("row", parts)
