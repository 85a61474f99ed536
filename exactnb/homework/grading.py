"""Mark every submission of a class."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from pathlib import Path
from typing import Any

from ..api import load
from ..derivation import Derivation
from ..errors import InputError
from ..literals import require
from ..marking.expressions import Unreadable
from ..marking.lines import Entry, read_answer
from ..marking.marks import CREDIT, Mark, mark_all
from ..marking.names import DECISION, Names
from ..report.as_json import mark_json
from ..report.document import Document, Paragraph, plain
from ..report.feedback import feedback, step_name
from ..report.wording import Wording
from ..report.writer import Writer
from ..results import Report
from ..setting_types import PROBABILITY
from ..settings import Settings, overlay, read_settings
from ..system.workers import in_workers
from .folder import read_record
from .questions import Question
from .sheets import points_text
from .submissions import Submission, read_submissions
from .summary import Grade, Grades, Loss

_MONTH = r"(?:jan|feb|m[aä]r|apr|ma[iy]|jun|jul|aug|sep|o[ck]t|nov|de[cz])[a-z]*\.?"
_DATE = re.compile(
    rf"\d{{4}}([-/.])\d\d?\1\d\d?(?:[ T][\d:]+)?|\d\d?([-/.])\d\d?\2(?:19|20)\d\d(?: [\d:]+)?|\d\d/\d\d/\d\d"
    rf"|\d\d?[-. /]+{_MONTH}(?:[-. /]+\d+)?|{_MONTH}[-. /]+\d+(?:,? \d+)?|(?:\d+年)?\d+月(?:\d+日)?",
    re.IGNORECASE,
)
# As day numbers: 3/45 becomes March 1945, and 3/8 a day of the year in which it was typed.
_ANY_DAY, _RECENT_DAY = range(10_000, 60_000), range(43_000, 55_000)


@dataclass(frozen=True)
class Marking:
    credit: Mapping[str, str]
    feedback: str | None
    """The format of each student's feedback."""
    hints: bool
    templates: Path | None


def _is_date(text: str, question: Question, parts: Sequence[Derivation]) -> bool:
    if question.name == DECISION.name:
        return False
    if re.fullmatch(r"[0-9]{5}", text):
        days = _RECENT_DAY if question.name in ("mean", "variance", "risk") else _ANY_DAY
        right = parts[question.part].step(question.key(parts)).value
        return int(text) in days and not (hasattr(right, "q") and abs(right - int(text)) < int(text) // 10)
    return len(text) < 30 and _DATE.fullmatch(text) is not None


@dataclass(frozen=True, repr=False)
class _Feedback(Report):
    settings: Settings
    parts: Sequence[Derivation]
    marks: Sequence[Mark]
    blanks: Sequence[Question]
    grade: Grade
    hints: bool

    def document(self, writer: Writer, with_pictures: bool) -> Document:
        say, grade = writer.say, self.grade
        points, total = points_text(grade.points or Fraction(0)), points_text(self.settings.points)
        opening = [
            say("grades.earned", student=grade.student.student, code=grade.student.variant, points=points, total=total)
        ]
        opening += [say("grades.provisional")] * bool(grade.review)
        if self.blanks:
            names = (step_name(q.key(self.parts), q.part, len(self.parts), writer) for q in self.blanks)
            opening.append(say("grades.unanswered", steps=say.list(names)))
        return writer.document(
            "check", [Paragraph(say.run_on(*opening)), *feedback(self.marks, self.parts, writer, self.hints)]
        )

    def to_dict(self) -> dict[str, Any]:
        return self.grade.to_dict(self.settings.points)


class _Grader:
    def __init__(self, folder: Path, flags: Mapping[str, Any], marking: Marking) -> None:
        self.folder, self.marking, self.record = folder, marking, read_record(folder)
        self.settings = read_settings(overlay(self.record.settings, flags))
        self.say = Wording(self.settings.lang, marking.templates)
        own = {
            require(name, CREDIT, "verdict"): PROBABILITY.parse(x, f"The credit for {name}")
            for name, x in marking.credit.items()
        }
        self.credit = {**CREDIT, **own}
        self._solved: dict[str, Sequence[Derivation]] = {}

    def parts(self, code: str) -> Sequence[Derivation]:
        if code not in self._solved:
            path = self.folder / "problems" / f"{code}.toml"
            self._solved[code] = parts = load(path).solve().parts
            try:
                for question in self.record.questions:
                    if question.name != DECISION.name:
                        parts[question.part].step(question.key(parts))
            except (LookupError, AssertionError):
                raise InputError(f"{path} no longer has the steps of this homework. Undo the edit.") from None
        return self._solved[code]

    def _entries(self, submission: Submission, asked: Sequence[Question], parts: Sequence[Derivation]) -> list[Entry]:
        names, entries = [Names(part) for part in parts], []
        for number, question in enumerate(asked, 1):
            if (text := submission.answers.get(question)) is not None:
                place = (number, f"{question.header} = {text}", question.part, question.key(parts))
                if _is_date(text, question, parts):
                    entries.append(Entry(*place, trouble=Unreadable("date", text)))
                else:
                    entries.append(read_answer(*place, text, names[question.part]))
        return entries

    def grade(self, submission: Submission, asked: Sequence[Question]) -> Grade:
        say, student = self.say, submission.student
        review = [say.plain(f"review.{reason}", **values) for reason, values in submission.doubts]
        if student.variant not in self.record.variants or not submission.answers:
            return Grade(student, submission.line, None, [], [], review)
        parts, worth = self.parts(student.variant), self.settings.points / len(asked)
        marks = mark_all(self._entries(submission, asked, parts), parts, self.settings.figures)
        blanks = [question for question in asked if question not in submission.answers]
        losses = [Loss(question.header, "blank", worth) for question in blanks]
        described = []
        for mark in marks:
            header, credit = asked[mark.line - 1].header, mark.credit(self.credit)
            described.append({**mark_json(mark, self.marking.hints), "step": header, "credit": float(credit)})
            if trouble := mark.entry.trouble:
                reason = say(f"unreadable.{trouble.reason}", text=trouble.text)
                review.append(plain(say("review.unreadable", step=header, reason=reason)))
            if credit < 1:
                losses.append(Loss(header, (mark.mistakes or [mark.verdict])[0], worth * (1 - credit)))
        points = self.settings.points - sum(loss.points for loss in losses)
        grade = Grade(student, submission.line, points, described, losses, review)
        if self.marking.feedback is None:
            return grade
        report = _Feedback(self.settings, parts, marks, blanks, grade, self.marking.hints)
        return replace(grade, feedback=report.render(self.marking.feedback, templates=self.marking.templates))


def grade_class(folder: Path, answers: Path, flags: Mapping[str, Any], marking: Marking) -> Grades:
    grader = _Grader(folder, flags, marking)
    asked, submissions = read_submissions(answers, grader.settings, grader.record, grader.parts("v001"))
    slow = marking.feedback in ("pdf", "docx")
    grades = in_workers(
        lambda i: grader.grade(submissions[i], asked), len(submissions), "Grading", "students", 8 if slow else 60
    )
    return Grades(
        grader.settings, grades, asked, [question for question in grader.record.questions if question not in asked]
    )
