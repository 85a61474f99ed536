"""Find the known mistakes that give a student's number, where that is more than chance."""

from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from ..derivation import Derivation
from ..errors import InputError
from ..exact.values import Value, is_symbolic, truncated
from ..steps import Step, leaf, rewrite, walk
from .agreement import Agreement, agreement, equal, figures, sets_up
from .expressions import Written
from .mistakes import CELLS, MISTAKES, OTHER_TOOLS, Mistake, made
from .names import ORDER

# The share of arbitrary numbers that the explanations tried so far may fit. A slip in a step that was not
# written could be any of dozens, so it needs more figures.
_CHANCE, _CHANCE_OF_UNSEEN_SLIP = 0.07, 0.04
# Nobody works more steps than this by hand.
_MOST_SITES, _MOST_STEPS = 130, 5000


class Finding(NamedTuple):
    mistake: Mistake
    right: Step
    wrong: Step

    def site(self) -> tuple[Step, Step]:
        """The first step that the mistake changes: as it should be, and as it was made."""
        wrong = {step.key: step for step in walk([self.wrong])}
        for right in walk([self.right]):
            made = wrong.get(right.key, right)
            if right.key.name in ORDER and right.key.name != "joint" and not equal(made.value, right.value):
                return right, made
        return self.right, self.wrong


def diagnose(written: Written, step: Step, of: Derivation, as_written: Callable[[Step], Step]) -> list[Finding]:
    """`step` rests on what the student meant in earlier lines; `as_written` puts their rounded numbers in."""
    earlier = list(walk([step]))
    if len(earlier) > _MOST_STEPS:
        return []
    names = {each.key.name for each in earlier}
    sites = [each for each in earlier[:-1] if each.key.name in {*CELLS, "prior"}]
    seen: set[object] = set()
    findings: dict[str, Finding] = {}

    def outcomes(mistakes: Iterable[Mistake], where: list[Step]) -> Iterator[tuple[Mistake, Step]]:
        for mistake in mistakes:
            if not names.isdisjoint(mistake.steps):
                yield from ((mistake, wrong) for wrong in made(mistake, step, of, where))

    def search(mistakes: Iterable[Mistake], where: list[Step], chance: float) -> None:
        for mistake, wrong in outcomes(mistakes, where):
            try:
                if mistake.name not in findings and not equal(wrong.value, step.value) and fits(wrong, chance):
                    findings[mistake.name] = Finding(mistake, step, wrong)
            except InputError:
                # The mistake leads past a limit, so it did not lead to a number that a student wrote.
                continue

    def fits(wrong: Step, chance: float) -> bool:
        if not written.decimal or wrong.value is None or is_symbolic(wrong.value):
            return equal(written.value, wrong.value) or sets_up(written, wrong)
        count = figures(written.decimal)
        seen.add(truncated(wrong.value, count))
        close = agreement(written, wrong.value, 2)
        if close is None and (carried := as_written(wrong)) is not wrong:
            close = agreement(written, carried.value, 2)
        near = close is Agreement.ROUNDED or (close is Agreement.TRUNCATED and count > 2)
        return close is Agreement.EXACT or (near and len(seen) * 0.1**count <= chance)

    search(MISTAKES, [step], _CHANCE if sites else 2 * _CHANCE)
    if len(sites) <= _MOST_SITES and (not findings or written.decimal is None or figures(written.decimal) > 3):
        search((mistake for mistake in MISTAKES if mistake.is_slip), sites, _CHANCE_OF_UNSEEN_SLIP)
    if not findings:
        search(OTHER_TOOLS, [], _CHANCE)
    # 4/8 and 3/6 are one value, but they come from different mistakes.
    return sorted(findings.values(), key=lambda found: not _divides_by(found.wrong, written.divisor))


def _divides_by(conditional: Step, divisor: Value) -> bool:
    """Whatever its formula, a conditional rises by one over its denominator when its count rises by one."""
    count = conditional.input("count")
    if count is None or divisor is None or is_symbolic(conditional.value):
        return False
    raised = rewrite(conditional, lambda step: leaf(step.key, step.value + 1) if step is count else None)
    return (raised.value - conditional.value) * divisor == 1
