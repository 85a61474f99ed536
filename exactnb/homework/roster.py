"""Who is in the class."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from ..errors import InputError, listed, quote
from ..literals import label
from ..reading.files import read_table
from ..reading.layout import name_key
from ..reading.table import Table
from ..settings import Settings

HEADERS: Mapping[str, Sequence[str]] = {
    "name": ("student", "student name", "name", "full name", "your name", "names", "students", "姓名", "学生", "學生"),
    "first": ("first name", "given name", "forename", "first", "名"),
    "last": ("last name", "surname", "family name", "last", "姓"),
    "id": ("SIS User ID", "student id", "student number", "student no", "ID number", "学号", "學號", "id"),
    "email": ("email", "email address", "e-mail", "SIS Login ID", "username", "login", "邮箱", "電子郵件"),
    "section": ("section",),
}
"""For each thing known about a student, the headers that it goes under, best first."""


@dataclass(frozen=True)
class Student:
    student: str
    """What the answers file calls them: the name, with the id if two share it."""
    name: str
    id: str = ""
    email: str = ""
    section: str = ""
    canvas_id: str = ""
    variant: str = ""

    def aliases(self) -> set[str]:
        return {alias(text) for text in (self.student, self.name, self.id, self.email) if text}


def alias(text: str) -> str:
    """A name or an id in a form that survives retyping: in any case and order, and without leading zeros."""
    return " ".join(sorted(label(text).removeprefix("'").casefold().replace(",", " ").split())).lstrip("0") or text


def find_column(table: Table, headers: Iterable[str]) -> list[str] | None:
    names = {name_key(name): name for name in reversed(list(table.columns))}
    found = next((names[name_key(header)] for header in headers if name_key(header) in names), None)
    return None if found is None else [label(cell) for cell in table.columns[found].as_typed.texts()]


def identities(table: Table) -> dict[str, list[str]]:
    """The columns that say who each row is, with first and last names joined."""
    found = {what: cells for what, headers in HEADERS.items() if (cells := find_column(table, headers)) is not None}
    if "name" not in found and (halves := [found[half] for half in ("first", "last") if half in found]):
        found["name"] = [" ".join(filter(None, names)) for names in zip(*halves, strict=True)]
    if "starttime" in map(name_key, table.columns) and found.get("id") == find_column(table, ["id"]):
        # In a Microsoft Forms export, ID numbers the responses.
        found.pop("id", None)
    return {what: cells for what, cells in found.items() if what not in ("first", "last")}


def read_roster(path: Path, settings: Settings) -> list[Student]:
    table = read_table(path, settings, expected=[header for headers in HEADERS.values() for header in headers])
    found = identities(table)
    if not found.keys() - {"section"}:
        raise InputError(
            f"{table.origin.source} has no column called name, student, id or email; its header is "
            f"{listed(table.columns)}. Add one, or for a bare list, give {table.origin.flag('columns', 'name')}."
        )
    if find_column(table, ["SIS User ID", "SIS Login ID"]) is not None:
        found["canvas_id"] = find_column(table, ["ID"]) or [""] * len(table)
    rows = [dict(zip(found, cells, strict=True)) for cells in zip(*found.values(), strict=True)]
    students: list[Student] = []
    lines: dict[tuple[str, ...], int] = {}
    for i, row in enumerate(rows):
        name = row.pop("name", "") or row.get("id") or row.get("email", "")
        # Canvas puts these two into its own exports.
        if not name or name in ("Points Possible", "Student, Test"):
            continue
        student = Student(name, name, **row)
        if (earlier := lines.setdefault(identity(student), i)) != i:
            raise InputError(
                f"{table.origin.place(i)}: {quote(name)} is on {table.origin.unit} {table.origin.numbers[earlier]} "
                "already. Remove one, or if they are two people, give each an id."
            )
        students.append(student)
    if not students:
        raise InputError(f"{table.origin.source} has a header but no students.")
    return students


def identity(student: Student) -> tuple[str, ...]:
    if student.id or student.email:
        return ("id", alias(student.id)) if student.id else ("email", alias(student.email))
    return "name", " ".join(student.name.casefold().split())


def same_person(a: Student, b: Student) -> bool:
    """By the surest thing that both records have."""
    for mine, theirs in ((a.id, b.id), (a.email, b.email)):
        if mine and theirs:
            return alias(mine) == alias(theirs)
    return a.name.casefold().split() == b.name.casefold().split()
