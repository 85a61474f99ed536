"""A variant's sheet and its solution, as documents."""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import groupby
from typing import Any

from ..derivation import Derivation
from ..report.as_json import solutions_json
from ..report.document import LINE, Block, Document, Heading, Paragraph, Room, Table, Text, width
from ..report.feedback import step_name
from ..report.solution import part_titles, setting, share_a_query, worked_solution
from ..report.statement import question, statement
from ..report.writer import Writer
from ..results import Report
from ..settings import Settings
from .questions import Question

_ANSWER_ROW, _ROOM = 8, 75
"""Millimetres."""


def points_text(points: Fraction) -> str:
    """Rounded half up to hundredths, as a gradebook keeps them."""
    whole, cents = divmod(int(points * 100 + Fraction(1, 2)), 100)
    return f"{whole}.{cents:02}".rstrip("0").rstrip(".")


def as_posed(parts: Sequence[Derivation], writer: Writer) -> list[Block]:
    """The problem, with nothing marked that would help to count."""
    return [*statement(parts[0].model, writer), Paragraph(setting(parts, writer))]


def own_question(index: int, parts: Sequence[Derivation], writer: Writer) -> Text:
    """A part's own query, where the parts do not share one."""
    return () if share_a_query(parts) else question(parts[index], writer)


@dataclass(frozen=True, repr=False)
class _Handout(Report):
    settings: Settings
    parts: Sequence[Derivation]
    questions: Sequence[Question]
    code: str
    student: str

    def _label(self, writer: Writer, blank: str) -> Paragraph:
        name = writer.say("sheet.name", name=self.student or blank) if self.student or blank else ()
        return Paragraph((*name, *["\u2003\u2003"] * bool(name), *writer.say("sheet.variant", code=self.code)))

    @property
    def footer(self) -> str:
        return " · ".join(filter(None, (self.student, self.code)))


class Sheet(_Handout):
    def document(self, writer: Writer, with_pictures: bool) -> Document:
        writer = Writer(writer.settings, writer.say, unabridged=True)
        say, points = writer.say, self.settings.points
        blocks: list[Block] = [self._label(writer, "_" * 28), *as_posed(self.parts, writer)]
        blocks.append(Paragraph(say("sheet.rule", figures=self.settings.figures, points=_number(points))))
        titles = part_titles(self.parts, writer) if len(self.parts) > 1 else [say("sheet.answers")]
        for index, group in groupby(self.questions, lambda question: question.part):
            alike = groupby(group, lambda question: (question.name, question.feature))
            names = [[step_name(q.key(self.parts), 0, 1, writer) for q in questions] for _, questions in alike]
            share = _number(points * sum(map(len, names)) / len(self.questions))
            blocks.append(Heading(say("sheet.points", title=titles[index], points=share)))
            blocks += [Paragraph(own, introduces=True)] if (own := own_question(index, self.parts, writer)) else []
            blocks += [_blanks(names, writer), Paragraph(say("sheet.working")), Room(_ROOM)]
        return writer.document("sheet", blocks, self.footer)

    def to_dict(self) -> dict[str, Any]:
        queries = [dict(part.query.cells) for part in self.parts]
        steps = [question.header for question in self.questions]
        return {
            "variant": self.code,
            "student": self.student,
            "table": self.settings.table,
            "queries": queries,
            "steps": steps,
        }


class Answers(_Handout):
    def document(self, writer: Writer, with_pictures: bool) -> Document:
        blocks = worked_solution(self.parts, writer, with_pictures and writer.full)
        return writer.document("answers", [self._label(writer, ""), *blocks], self.footer)

    def to_dict(self) -> dict[str, Any]:
        return {"variant": self.code, "student": self.student, **solutions_json(self.parts[0].model, self.parts)}


def _number(points: Fraction) -> int | str:
    return int(points) if points.denominator == 1 else points_text(points)


def _blanks(groups: list[list[Text]], writer: Writer) -> Table:
    """A row starts afresh for each kind of step, so that the classes stand side by side."""
    across = 2 if max(width(name) for names in groups for name in names) < LINE * 0.36 else 1
    cells = [cell for names in groups for name in names + [()] * (len(names) % across) for cell in (name, ())]
    rows = [cells[start : start + 2 * across] for start in range(0, len(cells), 2 * across)]
    return Table([writer.say("sheet.step"), writer.say("sheet.answer")] * across, rows, "ll" * across, _ANSWER_ROW)
