"""Tables in text: CSV with any usual separator, a pasted selection, or Markdown."""

import csv
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from pathlib import Path

import numpy as np

from ..errors import InputError
from ..settings import Settings
from .columns import from_arrow
from .layout import Layout, Record
from .table import Table

_SEPARATORS = "\t;,|，"
_BLOCK_BYTES = 2**22


def is_markdown(lines: Sequence[str]) -> bool:
    return any(map(_is_rule, lines))


def _is_rule(line: str) -> bool:
    return "|" in line and "-" in line and not line.strip("|:- \t\r\n")


def markdown_records(lines: Iterable[str], source: str) -> Iterator[Record]:
    """The rows of a pipe table. The prose around it is not part of it."""
    previous, rules, inside = None, 0, False
    for number, line in enumerate(lines, 1):
        if "|" not in line:
            inside = inside and not line.strip()
            continue
        cells = re.split(r"(?<!\\)\|", re.sub(r"^\||(?<!\\)\|$", "", line.strip()))
        record = Record(number, [cell.strip().replace(r"\|", "|") for cell in cells])
        if _is_rule(line) and previous and (not inside or "---" in line):
            if (rules := rules + 1) > 1:
                raise InputError(f"{source}, line {number}: a second table starts here. Keep one to a file.")
            inside = True
            yield previous
        elif inside:
            yield record
        previous = record


def separator(lines: Sequence[str], settings: Settings) -> str:
    """The one that cuts most lines into the same number of cells."""
    if settings.separator:
        return settings.separator
    if lines and (declared := re.fullmatch(r'"?sep=(.)"?\s*', lines[0])):
        return declared[1]
    text = "".join(lines)
    present = [candidate for candidate in _SEPARATORS if candidate in text] or [","]

    def agreement(candidate: str) -> int:
        rows = csv.reader((line[:50_000] for line in lines), delimiter=candidate, skipinitialspace=True)
        try:
            widths = Counter(len(row) for row in rows if len(row) > 1)
        except csv.Error:
            return 0
        return max(widths.values(), default=0)

    if len(present) == 1 and present != ["|"]:
        return present[0]
    best = max(present, key=agreement)
    return best if agreement(best) else ","


def csv_records(lines: Iterable[str], delimiter: str, source: str) -> Iterator[Record]:
    # The extra blank line is swallowed only if a quote is still open at the end.
    reader = csv.reader(chain(lines, ["\n"]), delimiter=delimiter, skipinitialspace=True)
    line, held = 1, None
    try:
        for cells in reader:
            if held:
                yield held
            held = Record(line, [] if line == 1 and cells[:1] and cells[0].startswith("sep=") else cells)
            line = reader.line_num + 1
    except csv.Error as error:
        raise InputError(f"{source}, line {line}: {error}. Check for a quote that is never closed.") from None
    if held and held.cells:
        raise InputError(f"{source}, line {held.line}: a quote opens here and is never closed. Close or remove it.")


class Irregular(Exception):
    """A ragged row or a bad byte. The caller goes on row by row, which names the place."""


def regular_blocks(path: Path, delimiter: str, layout: Layout) -> Iterator[tuple[Table, int]]:
    """A large file's blocks through Arrow, each with its count of records, while its rows are regular."""
    import pyarrow as pa
    import pyarrow.compute as pc
    import pyarrow.csv

    settings, width = layout.origin.settings, len(layout.names)
    names = [str(i) for i in range(width)]
    line = layout.header.line + 1
    if layout.positions[-1] != width - 1 or not delimiter.isascii() or "\n" in "".join(layout.header.cells):
        raise Irregular
    try:
        with open(path, "rb") as file:
            for batch in pyarrow.csv.open_csv(
                file,
                pyarrow.csv.ReadOptions(
                    column_names=names, skip_rows=line - 1, block_size=_BLOCK_BYTES, encoding=settings.encoding
                ),
                pyarrow.csv.ParseOptions(delimiter=delimiter, newlines_in_values=True, ignore_empty_lines=False),
                pyarrow.csv.ConvertOptions(column_types=dict.fromkeys(names, pa.string())),
            ):
                lines = np.arange(line, line + len(batch))
                table = Table.of(layout.names, batch.columns, layout.origin_of(lines))
                empty = header = np.arange(len(batch))
                for cells, title in zip(batch.columns, [*layout.header.cells, *[""] * width], strict=False):
                    lengths = from_arrow(pc.binary_length(cells), np.int32)
                    empty, header = empty[lengths[empty] == 0], header[lengths[header] == len(title.encode())]
                    if len(header):
                        header = header[pc.equal(cells.take(header), title).to_numpy(zero_copy_only=False)]
                    if not len(empty) and not len(header):
                        break
                dropped = np.isin(lines, [*lines[empty], *lines[header], *settings.skip_lines])
                yield table.take(np.flatnonzero(~dropped)) if dropped.any() else table, len(batch)
                line += len(batch)
    except (pa.ArrowInvalid, UnicodeError):
        raise Irregular from None
