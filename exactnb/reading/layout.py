"""Find the table in a grid of cells: past titles and empty rows, to a header and rows of its width."""

import re
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import chain
from typing import NamedTuple

import numpy as np

from ..errors import InputError, flag, quote
from ..literals import label
from ..settings import Settings
from . import notation
from .columns import Origin
from .table import Table, check_names

HEAD_ROWS = 100


class Record(NamedTuple):
    line: int
    cells: Sequence[str]

    @property
    def filled(self) -> int:
        return sum(1 for cell in self.cells if label(cell))


def name_key(name: str) -> str:
    """A header with case, spaces and punctuation left out."""
    return re.sub(r"[\W_]", "", name.casefold())


@dataclass(frozen=True)
class Layout:
    names: list[str]
    positions: list[int]
    header: Record
    """Line 0 where the file has no header."""
    origin: Origin

    def table(self, records: Iterable[Record]) -> Table:
        """The data rows among some records."""
        positions, skipped = self.positions, set(self.origin.settings.skip_lines)
        width, used = len(positions), set(positions)
        plain = positions[-1] == width - 1
        lines, rows = [], []
        for line, cells in records:
            if line <= self.header.line or line in skipped or not (any(cells) and label("".join(cells))):
                continue
            # Files that were joined end to end repeat their header.
            if cells == self.header.cells:
                continue
            if not plain or len(cells) != width:
                if len(cells) <= positions[-1] or any(label(c) for i, c in enumerate(cells) if i not in used):
                    raise self._ragged(Record(line, cells))
                cells = [cells[i] for i in positions]
            lines.append(line)
            rows.append(cells)
        return Table.of_rows(self.names, rows, self.origin_of(np.array(lines, dtype=np.int64)))

    def origin_of(self, lines: np.ndarray) -> Origin:
        return replace(self.origin, numbers=lines)

    def _ragged(self, record: Record) -> InputError:
        at, short = self.origin, len(record.cells) <= self.positions[-1]
        fix = (
            "Add the cells that it lacks (? for a missing one)"
            if short
            else "Put quotes around a cell that holds the separator, such as a decimal comma, or name each column"
        )
        return InputError(
            f"{at.source}, {at.unit} {record.line}: this row has {len(record.cells)} cells, but the header names "
            f"{len(self.names)} columns. {fix}, or leave the row out with {at.flag('skip_lines', record.line)}."
        )


def find_layout(
    head: Sequence[Record], source: str, unit: str, settings: Settings, expected: Collection[str]
) -> Layout:
    """`expected` holds column names that mark the header wherever one is found."""
    head = [record for record in head if record.filled and record.line not in settings.skip_lines]
    if not head:
        raise InputError(f"{source} is empty. It needs a header and some rows.")
    commas = any(notation.shows_decimal_comma(label(c)) for r in head for c in r.cells if "," in c and len(c) < 30)
    origin = Origin(source, unit, np.empty(0, dtype=np.int64), settings, commas)
    expected = set(filter(None, map(name_key, expected)))
    first = _first_row(head, origin, expected)
    headless = bool(settings.columns) and settings.header is None
    header, body = ((Record(first.line - 1, ()) if headless else first), [r for r in head if r.line > first.line])
    place = f"{source}, {unit} {first.line}"

    titles = [label(cell) for cell in first.cells]
    positions = [
        i for i, title in enumerate(titles) if title or any(i < len(r.cells) and label(r.cells[i]) for r in body)
    ]
    names = [" ".join(titles[i].split()) or f"column {i + 1}" for i in positions]
    if settings.columns:
        names = list(settings.columns)
        if len(names) == 1 < len(positions):
            names = [label(name) for name in names[0].split(",")]
        if len(names) != len(positions):
            raise InputError(f"{place} has {len(positions)} columns, but {origin.flag('columns')} names {len(names)}.")
    else:
        for i, name in zip(positions[1:], names[1:], strict=True):
            if not titles[i] and name not in settings.ignore and not expected:
                raise InputError(
                    f"{place}: {name} holds cells but has no name in the header. Name it, or leave it out with "
                    f"{flag('ignore', name)}. If this is not the header, give its {unit} with {origin.flag('header')}."
                )
        vouched_for = settings.header or settings.as_is or _is_expected(first, expected or _named_in(settings))
        if not vouched_for and _is_data(titles, positions, body):
            raise InputError(
                f"{place} reads like data, so the table seems to have no header. Add one, or name the columns with "
                f"{origin.flag('columns', 'A,B,C')}. If it is the header, give {origin.flag('header', first.line)}."
            )
    rename = f"Rename one, or rename all with {origin.flag('header', first.line)} {origin.flag('columns', 'A,B,C')}."
    check_names(names, place, rename)
    return Layout(names, positions, header, origin)


def _named_in(settings: Settings) -> set[str]:
    """Column names that the user has used, which a header of data would not hold."""
    named = chain([settings.target or ""], settings.ignore, *settings.kinds.values(), *settings.query)
    return set(filter(None, map(name_key, named)))


def _is_expected(record: Record, expected: Collection[str]) -> bool:
    return bool(expected) and any(name_key(cell) in expected for cell in record.cells)


def _first_row(head: Sequence[Record], origin: Origin, expected: Collection[str]) -> Record:
    """The first row of the table proper, which is its header if it has one."""
    wanted = origin.settings.header or (head[0].line if origin.settings.as_is else None)
    if wanted is not None:
        for record in head:
            if record.line == wanted:
                return record
        raise InputError(
            f"{origin.source}: {origin.flag('header', wanted)} names a {origin.unit} that is empty, or not among "
            f"the first {HEAD_ROWS}. The first that holds anything is {head[0].line}: {quote(head[0].cells[0])}."
        )
    if expected and not origin.settings.columns:
        best = max(head[:20], key=lambda record: sum(name_key(cell) in expected for cell in record.cells))
        if _is_expected(best, expected) and (best.filled > 1 or best is head[0] or head[-1].filled == 1):
            return best
    filled = [record.filled for record in head]
    typical = sorted(filled)[-1 - len(filled) // 10]
    for record, count, following in zip(head, filled, head[1:], strict=False):
        narrower = count < typical and len(record.cells) < len(following.cells)
        comment = record.cells[0].startswith("# ") and count < typical
        if not (2 * count <= typical or narrower or comment):
            return record
    return head[-1]


def _is_data(titles: list[str], positions: list[int], body: list[Record]) -> bool:
    """Whether most of a header's cells come again in their columns, or are numbers above numbers."""
    again = numbers = 0
    for i in positions:
        below = {label(record.cells[i]) for record in body if i < len(record.cells) and record.cells != titles}
        if notation.looks_numeric(titles[i]):
            numbers += any(map(notation.looks_numeric, below))
        else:
            again += bool(titles[i]) and titles[i] in below
    counting = [titles[i] for i in positions[:numbers]] == [str(n) for n in range(numbers)] and numbers > 2
    return 2 * (again + numbers * (not counting)) >= len(positions) + (len(positions) > 2 and not again)
