"""Naive Bayes worked step by step, in exact fractions."""

import importlib
from typing import TYPE_CHECKING, Any

from .errors import InputError

if TYPE_CHECKING:
    from .api import Problem, explain, fit, load
    from .results import Check, Scores, Solution

__all__ = ["Check", "InputError", "Problem", "Scores", "Solution", "explain", "fit", "load"]


def __getattr__(name: str) -> Any:
    # Imported on first use, so that `exactnb --help` does not wait for sympy.
    if name not in __all__:
        raise AttributeError(f"module 'exactnb' has no attribute {name!r}")
    return getattr(
        importlib.import_module(".results" if name in ("Check", "Scores", "Solution") else ".api", __name__), name
    )
