"""A class's answers: whose each row is, and which question each column answers."""

import re
import unicodedata
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from ..derivation import Derivation
from ..errors import InputError, listed, quote
from ..literals import label
from ..marking.lines import read_name
from ..reading.files import read_table
from ..reading.table import Table
from ..settings import Settings
from .folder import Record
from .questions import Question
from .roster import HEADERS, Student, alias, find_column, identities

_VARIANT_HEADERS = ("variant", "variant code", "version", "code", "试卷编号", "試卷編號")
_LIKE_A_STEP = re.compile(r"\b(?:P|score|mean|variance|risk)\s*\(")

Doubt = tuple[str, dict[str, Any]]
"""A sentence under [review] in the wording, and what fills it."""


@dataclass
class Submission:
    student: Student
    line: int | None
    """None for a student of the roster who is not in the file."""
    answers: Mapping[Question, str]
    doubts: list[Doubt] = field(default_factory=list)


def _squeezed(text: str) -> str:
    return "".join(unicodedata.normalize("NFKC", text).split())


def _question_for(title: str, questions: Sequence[Question], parts: Sequence[Derivation]) -> Question | None:
    """A header is a step's name, or else a form's whole question, in which the longest name decides."""
    if same := [question for question in questions if _squeezed(question.header) == _squeezed(title)]:
        return same[0]
    part, key = read_name(title, parts)
    if key is not None:
        return next((q for q in questions if q.part == part and q.key(parts) == key), None)
    for plain in (_squeezed, lambda text: _squeezed(text).casefold()):
        if inside := [question for question in questions if plain(question.header) in plain(title)]:
            return max(inside, key=lambda question: len(question.header))
    return None


def _answer_columns(table: Table, questions: Sequence[Question], parts: Sequence[Derivation]) -> dict[Question, str]:
    columns: dict[Question, str] = {}
    source, unknown = table.origin.source, []
    for title in table.columns:
        question = _question_for(title, questions, parts)
        # Microsoft Forms adds these beside each question of a quiz.
        if re.match(r"(?:Points|Feedback) - ", title) or title.endswith(("[Score]", "[Feedback]")):
            continue
        if question is None:
            unknown += [title] if _LIKE_A_STEP.search(title) else []
        elif columns.setdefault(question, title) != title:
            raise InputError(f"{source}: {listed([columns[question], title])} both answer {question.header}. Keep one.")
    if not columns or (unknown and len(columns) < len(questions)):
        what = f"the column {quote(unknown[0])} is not a step" if unknown else "no column is a step"
        absent = listed((question.header for question in questions if question not in columns), most=3)
        raise InputError(f"{source}: {what} of this homework. Head the columns as answers.xlsx does: {absent}.")
    return {question: columns[question] for question in questions if question in columns}


def _code(text: str) -> str:
    number = re.fullmatch(r"(?:variant)?\s*v?\s*(\d{1,6})(?:\.0)?", unicodedata.normalize("NFKC", text).casefold())
    return f"v{int(number[1]):03}" if number else text


def read_submissions(
    path: Path, settings: Settings, record: Record, parts: Sequence[Derivation]
) -> tuple[list[Question], list[Submission]]:
    """The questions that the file answers, and a submission for each row and each absent student."""
    expected = [
        *_VARIANT_HEADERS,
        *(h for headers in HEADERS.values() for h in headers),
        *(q.header for q in record.questions),
    ]
    table = read_table(path, settings, expected, answers=True)
    columns = _answer_columns(table, record.questions, parts)
    cells = {question: table.columns[title].as_typed.texts() for question, title in columns.items()}
    titled = [title for title in table.columns if "variant" in title.casefold() and title not in columns.values()]
    codes, who = find_column(table, [*_VARIANT_HEADERS, *titled]), identities(table)
    who.pop("section", None)
    if codes is None and not (who and record.students):
        raise InputError(f"{table.origin.source} needs a column called variant, with codes such as v001.")
    known: dict[str, list[Student]] = {}
    for student in record.students:
        for name in student.aliases():
            known.setdefault(name, []).append(student)
    holders = {student.variant: student for student in record.students}

    submissions = []
    for i, line in enumerate(table.origin.numbers.tolist()):
        answers = {question: text for question, column in cells.items() if (text := label(column[i])) not in ("", "?")}
        own = {what: column[i] for what, column in who.items() if column[i]}
        typed = codes[i] if codes else ""
        if own or answers:
            student, doubts = _identify(own, typed, known, holders, record)
            submissions.append(Submission(student, line, answers, doubts + [("no_answers", {})] * (not answers)))
    _flag_repeats(submissions)
    present = {submission.student.student for submission in submissions}
    absent = [Submission(s, None, {}, [("no_answers", {})]) for s in record.students if s.student not in present]
    return list(columns), submissions + absent


def _identify(
    own: dict[str, str], typed: str, known: Mapping[str, list[Student]], holders: Mapping[str, Student], record: Record
) -> tuple[Student, list[Doubt]]:
    code = _code(typed)
    fits = next((found for what in ("id", "email", "name") if (found := known.get(alias(own.get(what, ""))))), [])
    fits = [student for student in fits if student.variant == code] or fits if len(fits) > 1 else fits
    listed_as = fits[0] if len(fits) == 1 else holders.get(code) if not own else None
    name = own.get("name") or own.get("email") or own.get("id") or typed
    student = listed_as or Student(name, name, own.get("id", ""), own.get("email", ""))
    doubts: list[Doubt] = [("stranger", {})] if record.students and own and not listed_as else []
    if not typed and listed_as:
        return student, doubts
    if code not in record.variants:
        doubts.append(("unknown_variant", {"text": typed}))
    elif listed_as and code != listed_as.variant:
        doubts.append(("other_variant", {"text": code, "code": listed_as.variant}))
    return replace(student, variant=code), doubts


def _flag_repeats(submissions: list[Submission]) -> None:
    """A blank row beside a filled one is not a second attempt, and is dropped."""

    def who(submission: Submission) -> str:
        student = submission.student
        return alias(student.id or student.email or student.student)

    answered = Counter(who(submission) for submission in submissions if submission.answers)
    submissions[:] = [submission for submission in submissions if submission.answers or not answered[who(submission)]]
    for submission in submissions:
        if answered[who(submission)] > 1:
            lines = ", ".join(str(other.line) for other in submissions if who(other) == who(submission))
            submission.doubts.append(("repeated", {"lines": lines}))
