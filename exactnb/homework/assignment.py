"""Make or extend a homework folder."""

import json
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import count
from pathlib import Path

from .. import limits
from ..errors import InputError
from ..formats import ENDINGS
from ..model import Model
from ..system.progress import progress_bar
from ..system.saving import as_bytes, csv_text
from ..system.workers import in_workers
from . import quizzes
from .folder import RECORD, Record, digest, read_record, write_files
from .problems import as_typed, problem_file
from .questions import Question, questions_of
from .roster import Student, alias, same_person
from .sheets import Answers, Sheet
from .spreadsheets import text_workbook
from .variants import variants
from .vetting import Variant

Files = dict[str, str | bytes]


@dataclass(frozen=True)
class Plan:
    vary: str = "data"
    zero_count: bool = False
    format: str = "pdf"
    exports: Sequence[str] = ()
    templates: Path | None = None


def variant_code(number: int) -> str:
    return f"v{number:03}"


def _assigned(earlier: Sequence[Student], roster: Sequence[Student]) -> list[Student]:
    """Everyone keeps the variant that they have, and a newcomer gets the first that is free."""
    students, taken = list(earlier), {student.variant for student in earlier}
    free = (code for code in map(variant_code, count(1)) if code not in taken)
    unclaimed = dict(enumerate(earlier))
    for new in roster:
        at = next((i for i, old in unclaimed.items() if same_person(old, new)), None)
        if at is None:
            students.append(replace(new, variant=next(free)))
        else:
            students[at] = replace(new, variant=unclaimed.pop(at).variant)
    names = [alias(student.name) for student in students]
    shared = {name for name in names if names.count(name) > 1}
    return [
        replace(s, student=f"{s.name} ({s.id or s.email or s.variant})") if alias(s.name) in shared else s
        for s in students
    ]


def _fingerprint(variant: Variant) -> str:
    return digest(json.dumps(as_typed(variant.settings, ("columns", "model", "file")), sort_keys=True).encode())


def set_homework(model: Model, plan: Plan, wanted: int | None, roster: Sequence[Student], folder: Path) -> list[str]:
    """Returns what to tell the lecturer."""
    settings = model.settings
    if settings.seed is None:
        raise InputError("Give --seed and any whole number. The same seed makes the same sheets again.")
    if wanted is not None and wanted < 1:
        raise InputError("--variants must be 1 or more.")
    if plan.exports and "symbolic" in settings.alpha:
        raise InputError("A quiz takes numbers as answers, so it cannot ask for functions of a symbolic alpha.")
    earlier = read_record(folder) if (folder / RECORD).exists() else None
    limits.check(max(wanted or 0, len(roster)), limits.VARIANTS, "Variants", "Split the class, with a seed each.")
    students = _assigned(earlier.students if earlier else (), roster)
    size = max(wanted or 0, len(students), len(earlier.variants) if earlier else 0)
    made: dict[str, Variant] = {}
    with progress_bar("Drawing", size, "variants") as bar:
        for variant in variants(model, size, settings.seed, plan.vary == "query", plan.zero_count):
            code = variant_code(len(made) + 1)
            made[code] = variant
            if earlier and earlier.variants.get(code, _fingerprint(variant)) != _fingerprint(variant):
                raise InputError(
                    f"{folder} holds other variants, made with seed {earlier.seed}, which may have been handed out. "
                    "Use the same problem, options and seed to add to it, or choose another folder."
                )
            bar.update()
    questions = questions_of(made["v001"].parts, model.classes)
    shared = as_typed(settings, ("report", "homework", "marking"))
    record = Record(shared, settings.seed, questions, {code: _fingerprint(v) for code, v in made.items()}, students)
    files = _files(made, questions, students, plan)
    for export in plan.exports:
        name, write = quizzes.EXPORTS[export]
        files[name] = write(made, questions, plan.templates)
    notes = write_files(folder, files | {RECORD: record.as_json()})
    done = f"Wrote v001 to {variant_code(size)} in {folder}."
    return [*notes, f"{done} Hand out what is in {folder / 'sheets'}; the rest holds answers."]


def _files(made: dict[str, Variant], questions: Sequence[Question], students: Sequence[Student], plan: Plan) -> Files:
    codes, names = list(made), {student.variant: student.student for student in students}
    kinds = {"sheets": Sheet, "solutions": Answers}

    def job(number: int) -> Files:
        if number == 0:
            return _keys(made, questions, students)
        code = codes[number - 1]
        about = (made[code].settings, made[code].parts, questions, code, names.get(code, ""))
        return {f"problems/{code}.toml": problem_file(made[code].settings)} | {
            f"{folder}/{code}{ENDINGS[plan.format]}": kind(*about).render(plan.format, templates=plan.templates)
            for folder, kind in kinds.items()
        }

    done = in_workers(job, len(codes) + 1, "Printing", "variants", 5 if plan.format in ("pdf", "docx") else 100)
    files = {name: content for some in done for name, content in some.items()}
    for folder in kinds if plan.format == "pdf" else ():
        from ..report.pdf import for_duplex

        files[f"{folder}.pdf"] = for_duplex(as_bytes(files[f"{folder}/{code}.pdf"]) for code in codes)
    return files


def _keys(made: dict[str, Variant], questions: Sequence[Question], students: Sequence[Student]) -> Files:
    headers = [question.header for question in questions]
    key = [["variant", *headers], *([code, *(q.answer(v.parts) for q in questions)] for code, v in made.items())]
    who = [(student.student, student.variant) for student in students] or [("", code) for code in made]
    blanks = [["student", "variant", *headers], *([*row, *[""] * len(headers)] for row in who)]
    return {"key.csv": csv_text(key), "key.xlsx": text_workbook(key, 1), "answers.xlsx": text_workbook(blanks, 2)}
