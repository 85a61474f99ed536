"""What every part of a report is written with: the settings, the sentences and the number style."""

from collections.abc import Iterable, Sequence
from fractions import Fraction

from ..conventions import Conventions
from ..exact.rationals import rational
from ..settings import Settings
from ..steps import Key, Step
from .document import Block, Document, Equations, Paragraph, Text, Variable
from .mathtree import Node
from .wording import Wording
from .working import Working


class Writer:
    def __init__(self, settings: Settings, wording: Wording, unabridged: bool = False) -> None:
        self.settings, self.say = settings, wording
        self.working = Working(wording, settings.digits)
        self.full = settings.detail == "full"
        self.unabridged = unabridged
        """Whether the data and the query are printed whole, as they must be for someone to work from."""

    def number(self, value: Fraction | int) -> Node:
        return self.working.value(rational(value))

    def for_any_class(self, key: Key) -> Text:
        return self.say(f"step.{key.name}", **{**key._asdict(), "cls": Variable("c")})

    def lead(self, name: str, *sentences: Text) -> Paragraph:
        """The paragraph that opens one of a solution's numbered parts."""
        return Paragraph(self.say.run_on(*sentences), self.say(f"heading.{name}"), introduces=True)

    def equations(self, steps: Iterable[Step], worked: bool = True) -> list[Block]:
        found = {step: self.working.equation(step, worked=worked) for step in steps}
        blocks: list[Block] = [Equations(rows, may_pair=True)] if (rows := [*filter(None, found.values())]) else []
        if too_long := [self.say.step(step.key) for step, row in found.items() if row is None]:
            blocks.append(Paragraph(self.say("solution.too_long", steps=self.say.series(too_long))))
        return blocks

    def smoothing(self, conventions: Conventions, section: str = "smoothing") -> Text:
        """A short name for a heading, or from the section "convention", a sentence."""
        if conventions.symbolic:
            return self.say(f"{section}.symbolic")
        if conventions.settings.m:
            return self.say(f"{section}.m", m=self.number(conventions.settings.m))
        name = {0: "none", 1: "laplace"}.get(conventions.alpha, "additive")
        return self.say(f"{section}.{name}", alpha=self.working.value(conventions.alpha))

    def document(self, title: str, blocks: Sequence[Block], footer: str = "") -> Document:
        """`title` names the wording of the title, which is built round the problem's own if it has one."""
        settings = self.settings
        if self.working.shortened:
            blocks = [*blocks, Paragraph(self.say("solution.shortened"))]
        own = settings.title and self.say.plain(f"title.{title}_of", title=settings.title)
        byline = [line for line in (settings.course, settings.author) if line]
        return Document(own or self.say.plain(f"title.{title}"), byline, settings.lang, settings.paper, blocks, footer)
