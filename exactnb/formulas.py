"""All the probability arithmetic, each formula once.

A formula is a plain function. Called on exact values it gives the result, on the nodes of a math tree it
gives the printed working, and on numpy arrays it scores a whole table. A report finds its sentence by the
function's name and its symbols by the parameters' names, in templates/wording.
"""

import operator
from functools import reduce
from typing import Any

from sympy import Rational

from .exact import rationals, values


def _function(name: str, x: Any) -> Any:
    return x.apply(name) if hasattr(x, "apply") else getattr(values, name)(x)


def exp(x: Any) -> Any:
    return _function("exp", x)


def sqrt(x: Any) -> Any:
    return _function("sqrt", x)


def power(base: Any, times: Any) -> Any:
    return rationals.power(base, int(times)) if isinstance(base, Rational) else base**times


def square(x: Any) -> Any:
    return power(x, 2)


def share(part: Any, whole: Any) -> Any:
    both_rational = isinstance(part, Rational) and isinstance(whole, Rational)
    return rationals.quotient(part, whole) if both_rational else part / whole


def total(*terms: Any) -> Any:
    return reduce(operator.add, terms)


def product(*factors: Any) -> Any:
    plain = [factor for factor in factors if isinstance(factor, Rational)]
    others = [factor for factor in factors if not isinstance(factor, Rational)]
    if not others:
        return rationals.product(plain)
    if hasattr(others[0], "times"):
        return others[0].times(*others[1:])
    return reduce(operator.mul, others) * rationals.product(plain)


def frequency(count: Any, size: Any) -> Any:
    return count / size


def smoothed(count: Any, size: Any, k: Any, alpha: Any) -> Any:
    return frequency(count + alpha, size + k * alpha)


def m_estimate(count: Any, size: Any, m: Any, p: Any) -> Any:
    return frequency(count + m * p, size + m)


def replaced_zero(zero_becomes: Any, count: Any) -> Any:
    return zero_becomes


def class_frequency(size: Any, rows: Any) -> Any:
    return frequency(size, rows)


def smoothed_class_frequency(size: Any, rows: Any, classes: Any, prior_alpha: Any) -> Any:
    return smoothed(size, rows, classes, prior_alpha)


def uniform(classes: Any) -> Any:
    return 1 / classes


def complement(*others: Any) -> Any:
    return reduce(operator.sub, others, 1)


def mean(sum: Any, size: Any) -> Any:
    return sum / size


def squared_deviations(mean: Any, *measurements: Any) -> Any:
    return total(*(square(x - mean) for x in measurements))


def squared_deviations_from_sums(mean: Any, squares: Any, sum: Any, size: Any) -> Any:
    return squares - 2 * mean * sum + size * square(mean)


def sample_variance(deviations: Any, size: Any) -> Any:
    return deviations / (size - 1)


def population_variance(deviations: Any, size: Any) -> Any:
    return deviations / size


def smoothed_variance(variance: Any, var_smoothing: Any, largest_variance: Any) -> Any:
    return variance + var_smoothing * largest_variance


def z_score(x: Any, column_mean: Any, column_variance: Any) -> Any:
    return (x - column_mean) / sqrt(column_variance)


def z_variance(variance: Any, column_variance: Any) -> Any:
    return variance / column_variance


def exponent(x: Any, mean: Any, variance: Any) -> Any:
    return -(square(x - mean) / (2 * variance))


def normalizer(variance: Any, pi: Any) -> Any:
    return 2 * pi * variance


def bell(normalizer: Any, exponent: Any) -> Any:
    return 1 / sqrt(normalizer) * exp(exponent)


def density(x: Any, mean: Any, variance: Any, pi: Any) -> Any:
    return bell(normalizer(variance, pi), exponent(x, mean, variance))


def score(prior: Any, joint: Any) -> Any:
    return product(prior, joint)


def posterior(score: Any, evidence: Any) -> Any:
    return share(score, evidence)


def adjustment(joint: Any, evidence: Any) -> Any:
    return share(joint, evidence)


def expectation(*pairs: Any) -> Any:
    """Σ value × probability, over values and probabilities in turn."""
    return total(*(product(a, b) for a, b in zip(pairs[::2], pairs[1::2], strict=True)))


def precision(hits: Any, false_alarms: Any) -> Any:
    return share(hits, hits + false_alarms)


def recall(hits: Any, misses: Any) -> Any:
    return share(hits, hits + misses)


def f1(hits: Any, false_alarms: Any, misses: Any) -> Any:
    return share(2 * hits, 2 * hits + false_alarms + misses)
