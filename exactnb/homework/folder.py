"""A homework folder's record of itself, and writing into a folder without losing anyone's work."""

import hashlib
import json
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from ..errors import InputError
from ..reading.files import read_text
from ..system.saving import as_bytes, save, writing
from .questions import Question
from .roster import Student

FORMAT = 1
RECORD = "homework.json"
_LEDGER = ".exactnb-files.json"


@dataclass(frozen=True)
class Record:
    settings: Mapping[str, Any]
    """Those of the reports, the points and the marking, as a problem file holds them."""
    seed: int
    questions: Sequence[Question]
    variants: Mapping[str, str]
    """Each variant's code, with a digest of its data and query."""
    students: Sequence[Student]

    def as_json(self) -> str:
        questions = [question._asdict() for question in self.questions]
        return json.dumps({"format": FORMAT, **asdict(self), "questions": questions}, ensure_ascii=False, indent=1)


def read_record(folder: Path) -> Record:
    path = folder / RECORD
    if not path.is_file():
        raise InputError(f"{folder} is not a homework folder: it has no {RECORD}. Make one with exactnb homework.")
    text = read_text(path, None)
    try:
        stored = json.loads(text)
        if stored["format"] == FORMAT and all(code[1:].isdigit() and code[0] == "v" for code in stored["variants"]):
            questions, students = (
                [Question(**q) for q in stored["questions"]],
                [Student(**s) for s in stored["students"]],
            )
            return Record(dict(stored["settings"]), stored["seed"], questions, stored["variants"], students)
    except (ValueError, KeyError, TypeError, RecursionError):
        pass
    raise InputError(f"{path} is damaged, or from a later exactnb. Restore it, or upgrade exactnb.")


def digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:24]


def _ledger(folder: Path) -> dict[str, str]:
    try:
        return dict(json.loads((folder / _LEDGER).read_bytes()))
    except (FileNotFoundError, NotADirectoryError, ValueError, TypeError):
        return {}


def write_files(folder: Path, files: Mapping[str, str | bytes]) -> list[str]:
    """Write what is new or was ours and is untouched. A file that was edited stays, and ours goes beside it."""
    notes, plan = [], {}
    with writing(folder):
        ledger = _ledger(folder)

        def is_ours(name: str, content: bytes) -> bool:
            path = folder / name
            return not path.exists() or digest(path.read_bytes()) in (ledger.get(name), digest(content))

        for name, text in files.items():
            content, stem, ending = as_bytes(text), *name.rsplit(".", 1)
            target, attempt = name, 0
            if name != RECORD and not is_ours(name, content):
                if name not in ledger:
                    raise InputError(f"{folder / name} exists and is not exactnb's. Move it, or choose another folder.")
                if ledger[name] == digest(content):
                    continue
                while not is_ours(target, content):
                    target = f"{stem}.new{attempt + 1 if attempt else ''}.{ending}"
                    attempt += 1
                notes.append(f"{folder / name} was edited, so it is kept. The new one is {folder / target}.")
            plan[target] = content
        for parent in {(folder / name).parent for name in plan}:
            parent.mkdir(parents=True, exist_ok=True)
    try:
        for name, content in plan.items():
            save(folder / name, [content])
            ledger[name] = digest(content)
    finally:
        save(folder / _LEDGER, [json.dumps(ledger, indent=0).encode()])
    return notes
