"""Bounds on everything that can blow up. Each is set above real use; docs/reference.md lists them."""

from .errors import InputError

DIGITS = 100
EXPONENT = 200
FIGURES = 50
COUNT = 10**12
CLASSES = 200
COLUMNS = 20_000
PARTS = 200
DOCUMENT_WORDS = 20_000
DEVIATIONS = 10**7
SYMBOLIC_FACTORS = 60
SYMBOLIC_FACTORS_OF_ALL_CLASSES = 240
WHOLE_FILE_BYTES = 20 * 2**20
XLSX_UNPACKED_BYTES = 200 * 2**20
XLSX_CELLS = 5_000_000
ANSWER_LINES = 2_000
ANSWER_CHARACTERS = 20_000
VARIANTS = 2_000
HOMEWORK_ROWS = 200


def check(size: int, limit: int, what: str, fix: str) -> None:
    if size > limit:
        raise InputError(f"{what}: {size:,} is over the limit of {limit:,}. {fix}")
