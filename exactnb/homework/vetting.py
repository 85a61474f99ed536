"""What makes a variant fair: one clear decision, modest numbers, and mistakes that show."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from statistics import median_low

from sympy import Rational

from ..derivation import Derivation
from ..exact.values import exact_text, is_symbolic, to_float, truncated
from ..marking.agreement import equal
from ..marking.mistakes import MISTAKES, made
from ..settings import Settings
from ..steps import Step, walk

MUST_SHOW = (
    "no-prior",
    "no-smoothing",
    "k-classes",
    "k-features",
    "k-plus-one",
    "k-within-class",
    "vocabulary-two",
    "vocabulary-per-class",
)
_MISTAKES = [mistake for mistake in MISTAKES if mistake.name in MUST_SHOW]
# A decision is clear if it is still plain from posteriors rounded to two figures.
_MARGIN = 0.02


@dataclass(frozen=True, eq=False)
class Variant:
    settings: Settings
    parts: Sequence[Derivation]

    @cached_property
    def answer(self) -> tuple[object, ...]:
        """The last part's posteriors, in a form that is equal where they are."""
        values = (step.value for _, step in sorted(self.parts[-1].posteriors.items()))
        return tuple(exact_text(x) if isinstance(x, Rational) or is_symbolic(x) else truncated(x, 12) for x in values)

    @property
    def decision(self) -> str | None:
        return next(iter(self.parts[-1].decision), None)

    @cached_property
    def is_clear(self) -> bool:
        return all(map(_is_clear, self.parts))

    @property
    def ends_clearly(self) -> bool:
        return all(part.defined for part in self.parts) and _is_clear(self.parts[-1])

    @property
    def hits_zero(self) -> bool:
        return any(part.zero_factors() for part in self.parts if not part.conventions.smooths)

    @cached_property
    def mistakes(self) -> dict[str, bool]:
        """For each mistake that changes the last part's working, whether it changes the final answer too."""
        last = self.parts[-1]
        final, found = last.posteriors[last.model.classes[0]], {}
        for mistake in _MISTAKES:
            wrongs = [wrong for wrong in made(mistake, final, last) if _changes_working(wrong, last)]
            if wrongs:
                found[mistake.name] = all(not equal(wrong.value, final.value) for wrong in wrongs)
        return found

    @property
    def denominator(self) -> int:
        values = (step.value for part in self.parts for step in part.posteriors.values())
        return max((value.q for value in values if isinstance(value, Rational)), default=1)

    @property
    def is_contested(self) -> bool:
        """Whether the runner-up is worth working out."""
        return all(part.conventions.symbolic or _margin(part) < 0.998 for part in self.parts)


def _is_clear(part: Derivation) -> bool:
    return part.defined and (part.conventions.symbolic or _margin(part) >= _MARGIN)


def _changes_working(wrong: Step, part: Derivation) -> bool:
    return any(step.key.name == "score" and not equal(step.value, part.steps[step.key].value) for step in walk([wrong]))


def _margin(part: Derivation) -> float:
    if part.risks:
        best, second, *_ = [*sorted(to_float(step.value) for step in part.risks.values()), float("inf")]
        return 1 if second == float("inf") else (second - best) / (abs(best) + abs(second) or 1)
    best, second, *_ = [*sorted((to_float(step.value) for step in part.posteriors.values()), reverse=True), 0]
    return best - second


def _shows(mistake: str, variant: Variant) -> bool:
    return variant.mistakes.get(mistake, True)


Test = Callable[[Variant], bool]


@dataclass(frozen=True)
class Standard:
    demands: Sequence[Test]
    niceties: Sequence[Test]
    """Given up where a class is too large to have variants that all meet them."""

    def is_fair(self, variant: Variant) -> bool:
        return all(test(variant) for test in self.demands)

    def is_nice(self, variant: Variant) -> bool:
        return all(test(variant) for test in self.niceties)


def standard(sample: Sequence[Variant], keeps_data: bool, avoid_zeros: bool = False) -> Standard:
    """What to ask of every variant, judged from a sample of what this problem can give.

    Balanced classes hide a dropped prior whatever the query, so a thing is asked only if enough give it.
    """
    left = list(sample)

    def attainable(tests: Iterable[Test], share: float) -> Iterator[Test]:
        for test in tests:
            passing = [variant for variant in left if test(variant)]
            if passing and len(passing) >= share * len(left):
                left[:] = passing
                yield test

    shown = [name for name in MUST_SHOW if any(variant.mistakes.get(name) for variant in sample)]
    demands = list(attainable((partial(_shows, name) for name in shown), 0))
    if keeps_data or not left:
        return Standard(demands, [])
    modest = max(10_000, median_low(variant.denominator for variant in left))
    niceties: list[Test] = [lambda v: v.denominator <= modest, lambda v: v.is_contested or v.hits_zero]
    # Unasked, a zero would wipe out the working of the unsmoothed part.
    niceties += [lambda v: not v.hits_zero] * avoid_zeros
    return Standard(demands, list(attainable(niceties, 0.1)))
