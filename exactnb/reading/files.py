"""The one reader of tables: data, test rows, rosters and class answers."""

import io
import sys
from collections.abc import Callable, Collection, Iterable, Iterator
from contextlib import contextmanager
from itertools import chain, islice
from pathlib import Path

from .. import limits
from ..errors import InputError, flag
from ..settings import Settings
from ..system.progress import progress_bar
from ..system.threads import one_ahead
from . import delimited
from .excel import excel_records
from .layout import HEAD_ROWS, Layout, Record, find_layout
from .table import Table, joined

# Below this, importing Arrow costs more than it saves.
_LARGE_BYTES = 2**20
_CHUNK_CELLS = 2_000_000


def source_name(path: Path) -> str:
    return "standard input" if str(path) == "-" else str(path)


@contextmanager
def _reading(path: Path, settings: Settings | None) -> Iterator[None]:
    try:
        if str(path) != "-" and path.is_char_device() and not str(path).endswith("stdin"):
            raise InputError(f"{path} is a device, not a file.")
        yield
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}. Check the name and the folder.") from None
    except UnicodeError:
        if settings is None:
            raise InputError(f"{path} is not UTF-8 text. Save it as UTF-8; --encoding is for tables.") from None
        own = f" ({flag(settings.flag_prefix + 'encoding')} for this file alone)" * bool(settings.flag_prefix)
        raise InputError(
            f"{source_name(path)} is not {settings.encoding.upper()} text. Save it as UTF-8, or name its encoding "
            f"with --encoding{own}: gbk or big5 for Chinese, cp1252 for Western Windows, or utf-16."
        ) from None


def _codec(settings: Settings | None) -> str:
    return "utf-8-sig" if settings is None or settings.encoding == "utf-8" else settings.encoding


def read_text(path: Path, settings: Settings | None) -> str:
    """A whole small file. Without settings it is a problem file, which is always UTF-8."""
    with _reading(path, settings):
        with open(sys.stdin.fileno() if str(path) == "-" else path, "rb", closefd=str(path) != "-") as file:
            content = b"".join(islice(iter(lambda: file.read(2**16), b""), limits.WHOLE_FILE_BYTES // 2**16 + 1))
        limits.check(len(content), limits.WHOLE_FILE_BYTES, f"{path}: bytes", "Keep a large table in its own file.")
        return content.decode(_codec(settings))


def read_table(path: Path, settings: Settings, expected: Collection[str] = (), answers: bool = False) -> Table:
    return joined(read_chunks(path, settings, expected, answers))


def read_chunks(
    path: Path, settings: Settings, expected: Collection[str] = (), answers: bool = False
) -> Iterator[Table]:
    """A file's table, in one chunk unless it is large. There is always a first chunk, if only of no rows."""
    source = source_name(path)
    with _reading(path, settings):
        on_disk = str(path) != "-" and path.is_file()
        content = None if on_disk else sys.stdin.buffer.read() if str(path) == "-" else path.read_bytes()
        with open(path, "rb") if content is None else io.BytesIO(content) as file:
            start = file.read(8)
            size = file.seek(0, io.SEEK_END)
            file.seek(0)
            if start.startswith(b"\xd0\xcf\x11\xe0"):
                raise InputError(f"{source} is an old or encrypted Excel file. Save it as xlsx or CSV.")
            if start.startswith(b"PK\x03\x04"):
                limits.check(size, limits.XLSX_UNPACKED_BYTES, f"{source}: bytes", "Save the sheet as CSV.")
                records = excel_records(file.read(), source, settings, formulas_as_text=answers)
                yield find_layout(records[:HEAD_ROWS], source, "row", settings, expected).table(records)
                return
            lines = io.TextIOWrapper(file, _codec(settings), newline="")
            large = path if on_disk and size > _LARGE_BYTES else None
            yield from _text_chunks(lines, source, settings, expected, large, size)


def table_from_text(text: str, settings: Settings) -> Table:
    return joined(_text_chunks(io.StringIO(text, newline=""), "the table", settings, (), None, len(text)))


def _text_chunks(
    lines: Iterator[str], source: str, settings: Settings, expected: Collection[str], large: Path | None, size: int
) -> Iterator[Table]:
    top = list(islice(lines, HEAD_ROWS))
    if any("\0" in line for line in top):
        raise InputError(f"{source} is not plain text. Save it as CSV or xlsx, or try --encoding utf-16-le.")
    if delimited.is_markdown(top):
        delimiter, large, records = "", None, delimited.markdown_records(chain(top, lines), source)
    else:
        delimiter = delimited.separator(top, settings)
        if top and top[0].startswith("```"):
            # Pasted with the fence of a Markdown code block around it.
            top, lines, large = [], ("\n" if line.startswith("```") else line for line in chain(top, lines)), None
        records = delimited.csv_records(chain(top, lines), delimiter, source)
        # Arrow would keep the quotes of a cell that has a space before it.
        large = None if any(f'{delimiter} "' in line for line in top) or delimiter == " " else large
    head = list(islice(records, HEAD_ROWS))
    layout = find_layout(head, source, "line", settings, expected)
    rest = (record for record in chain(head, records) if record.line > layout.header.line)
    if size <= _LARGE_BYTES:
        yield layout.table(rest)
        return
    with progress_bar(
        f"Reading {source}", size * len(head) // sum(1 + len(",".join(cells).encode()) for _, cells in head), "rows"
    ) as bar:
        yield from _large_chunks(rest, layout, large, delimiter, bar.update)


def _large_chunks(
    records: Iterable[Record], layout: Layout, path: Path | None, delimiter: str, advance: Callable[[int], object]
) -> Iterator[Table]:
    done = 0
    if path is not None:
        try:
            for table, count in one_ahead(delimited.regular_blocks(path, delimiter, layout)):
                yield table
                done += count
                advance(count)
            return
        except delimited.Irregular:
            pass
    remaining = islice(records, done, None)
    while block := list(islice(remaining, 1 + _CHUNK_CELLS // len(layout.names))):
        yield layout.table(block)
        advance(len(block))
        done += len(block)
    if not done:
        yield layout.table([])
