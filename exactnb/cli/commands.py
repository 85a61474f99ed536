"""Each command: hand the arguments to the library, and its result to a file or standard output."""

import sys
import tempfile
from argparse import Namespace
from collections.abc import Iterable
from pathlib import Path

from ..api import Problem, load
from ..errors import InputError, quote
from ..examples import example_names, example_summary, example_text
from ..formats import choose_format
from ..predictions import predictions_csv
from ..reading.files import read_text
from ..results import Report
from ..settings import for_second_file
from ..system.saving import as_bytes, save
from .arguments import given
from .streams import emit, note, show


def _pairs(words: Iterable[str], option: str, form: str) -> dict[str, str]:
    pairs: dict[str, str] = {}
    for word in words:
        name, equals, value = word.partition("=") if "=" in word else word.partition("＝")
        if not equals or name in pairs:
            raise InputError(f"{option} takes {form}, once for each name, not {quote(word)}.")
        pairs[name] = value
    return pairs


def _problem(arguments: Namespace) -> Problem:
    words = getattr(arguments, "query", None)
    problem = load(arguments.source, **given(arguments), query=_pairs(words, "-q", "FEATURE=VALUE") if words else None)
    _guard_inputs(arguments, problem.settings.data, problem.settings.test)
    return problem


def _guard_inputs(arguments: Namespace, *tables: str | None) -> None:
    named = [getattr(arguments, name, None) for name in ("rows", "answers", "roster")]
    inputs = [Path(path) for path in (*named, *tables) if path]
    if inputs.count(Path("-")) > 1:
        raise InputError("Only one input can come from standard input. Save the other as a file.")
    inputs.append(Path(getattr(arguments, "source", "")))
    output = arguments.output
    if output and output.is_file() and any(path.is_file() and output.samefile(path) for path in inputs):
        raise InputError(f"{output} is also an input, and would be overwritten. Choose another name after -o.")


def _format(arguments: Namespace) -> str:
    format = choose_format(arguments.format, arguments.output)
    if format in ("pdf", "docx") and arguments.output is None and sys.stdout.isatty():
        raise InputError(f"A {format} file cannot be shown in a terminal. Give -o FILE.{format}.")
    return format


def _write(content: str | bytes, output: Path | None, is_plain: bool = True) -> None:
    if output is not None and str(output) != "-":
        save(output, [as_bytes(content)])
    elif is_plain and isinstance(content, str):
        show(content)
    else:
        emit([as_bytes(content)])


def _deliver(report: Report, arguments: Namespace) -> None:
    format = _format(arguments)
    content = report.render(format, fragment=arguments.fragment, templates=arguments.templates)
    _write(content, arguments.output, is_plain=format == "text")


def solve(arguments: Namespace) -> int:
    _deliver(_problem(arguments).solve(), arguments)
    return 0


def check(arguments: Namespace) -> int:
    if arguments.answers is None and not arguments.blank:
        if sys.stdin.isatty():
            raise InputError("Name a file of answers, or - to type them. --blank prints the steps to fill in.")
        arguments.answers = Path("-")
    problem = _problem(arguments)
    solution = problem.solve()
    if arguments.blank:
        _write(solution.blank(), arguments.output)
        return 0
    reading = for_second_file(problem.settings, "answers", given(arguments, "answers"))
    marked = solution.check(read_text(arguments.answers, reading), hints=arguments.hints)
    _deliver(marked, arguments)
    return 0 if marked.passed else 1


def predict(arguments: Namespace) -> int:
    problem = _problem(arguments)
    if arguments.output and arguments.output.suffix.lower() in (".xlsx", ".pdf", ".docx", ".json", ".html"):
        raise InputError(f"predict writes CSV. Give -o {arguments.output.with_suffix('.csv')}.")
    chunks = problem.rows(arguments.rows, "rows", given(arguments, "rows"))
    pieces = predictions_csv(problem.model, chunks, arguments.exact, note)
    if arguments.output:
        save(arguments.output, pieces)
        return 0
    # Held back until the last row is read, so that a bad row leaves no half-written table behind a redirect.
    with tempfile.SpooledTemporaryFile(2**26) as spool:
        for piece in pieces:
            spool.write(piece)
        spool.seek(0)
        emit(iter(lambda: spool.read(2**20), b""))
    return 0


def evaluate(arguments: Namespace) -> int:
    _deliver(_problem(arguments).evaluate(explain=arguments.explain, reading=given(arguments, "test")), arguments)
    return 0


def homework(arguments: Namespace) -> int:
    from ..homework.assignment import Plan, set_homework
    from ..homework.roster import read_roster

    problem = _problem(arguments)
    reading = for_second_file(problem.settings, "roster", given(arguments, "roster"))
    plan = Plan(arguments.vary, arguments.zero_count, arguments.format or "pdf", arguments.export, arguments.templates)
    students = read_roster(arguments.roster, reading) if arguments.roster else []
    for message in set_homework(problem.model, plan, arguments.variants, students, arguments.output):
        note(message)
    return 0


def grade(arguments: Namespace) -> int:
    from ..homework.gradebook import write_grades
    from ..homework.grading import Marking, grade_class

    _guard_inputs(arguments)
    _format(arguments)
    feedback = None if arguments.feedback == "none" else arguments.feedback
    marking = Marking(_pairs(arguments.credit, "--credit", "VERDICT=X"), feedback, arguments.hints, arguments.templates)
    grades = grade_class(arguments.folder, arguments.answers, given(arguments), marking)
    for message in write_grades(grades, arguments.into or arguments.folder / "grades", marking):
        note(message)
    _deliver(grades, arguments)
    return 0


def examples(arguments: Namespace) -> int:
    if arguments.name:
        _write(example_text(arguments.name.removeprefix("example:")), arguments.output, is_plain=False)
    else:
        _write("".join(f"{name:14}{example_summary(name)}\n" for name in example_names()), arguments.output)
    return 0
