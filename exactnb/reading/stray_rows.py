"""Rows that sit in a table but are not data: units under the header, totals and notes at the foot."""

import re

from ..errors import InputError, quote
from .notation import NOT_AVAILABLE, looks_numeric
from .table import Table

_TOTAL = re.compile(
    r"(?:(?:grand |sub-?)?totals?|sums?|[Σ∑]|overall|summe|gesamt|means?|averages?"
    r"|[合总總小共][计計]|[总總]和|平均值?)\s*[:：]?",
    re.IGNORECASE,
)
_UNIT = re.compile(r"[(\[（].*[)\]）]")
_NEAR = 200


def _refuse(table: Table, row: int, what: str, cell: str) -> InputError:
    origin = table.origin
    return InputError(
        f"{origin.place(row)} looks like {what} ({quote(cell)}), not data. Delete it, or leave it out with "
        f"{origin.flag('skip_lines', origin.numbers[row])}. If it is data, give {origin.flag('as_is')}."
    )


def _near(table: Table, rows: slice) -> list[tuple[str, ...]]:
    return (table if len(table) <= _NEAR else table.take(rows)).rows()


def _is_checked(table: Table) -> bool:
    return len(table) >= 3 and table.origin.has_layout and not table.origin.settings.as_is


def check_top(table: Table) -> None:
    if not _is_checked(table):
        return
    first, *rest = _near(table, slice(_NEAR))
    cells = [(cell, [x for x in below if x and x != "?"]) for cell, *below in zip(first, *rest, strict=True)]
    if not (said := [cell for cell, _ in cells if cell and cell != "?"]):
        return
    if any(cell in below for cell, below in cells) or any(map(looks_numeric, said)):
        return
    above_numbers = [
        cell
        for cell, below in cells
        if below
        and cell in said
        and all(map(looks_numeric, below))
        and cell.casefold() not in NOT_AVAILABLE
        and cell not in table.origin.settings.missing
    ]
    repeating = sum(cell in said and 2 * len(set(below)) < len(below) for cell, below in cells)
    if above_numbers or all(map(_UNIT.fullmatch, said)) or (repeating >= 2 and len(rest) >= 6):
        raise _refuse(table, 0, "units or a second header", (above_numbers or said)[0])


def check_foot(table: Table, notes: bool) -> None:
    """`notes` also refuses a last row with just one cell, which test rows may have but training rows do not."""
    if not _is_checked(table):
        return
    rows = _near(table, slice(-_NEAR, None))
    for back, row in enumerate(rows[:-4:-1], 1):
        filled = [(i, cell) for i, cell in enumerate(row) if cell]
        alone = [cell for i, cell in filled if sum(other[i] == cell for other in rows) == 1]
        for cell in alone:
            if _TOTAL.fullmatch(cell):
                raise _refuse(table, len(table) - back, "a totals row", cell)
        if notes and len(row) > 2 and len(filled) == len(alone) == 1 and not looks_numeric(alone[0]):
            raise _refuse(table, len(table) - back, "a note", alone[0])
