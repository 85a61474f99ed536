"""Numbers as people write them in a column: 1,5 and 1,234.5 and 1.234,5."""

import re
from collections.abc import Sequence

from ..literals import is_number

NOT_AVAILABLE = frozenset({"na", "n/a", "nan", "null", "#n/a"})
"""Missing in a column of numbers, and ambiguous among labels."""

_GAPS = " \xa0\u2009\u202f'’"
_TAIL = r"(?:[eE][+-]?\d+)? ?%?"
_STYLES = {
    "point": re.compile(rf"[+−-]?(?:\d*|[1-9]\d{{0,2}}(?:[,{_GAPS}]\d{{2,3}})*[,{_GAPS}]\d{{3}})(?:\.\d+)?{_TAIL}"),
    "comma": re.compile(rf"[+−-]?(?:\d*|[1-9]\d{{0,2}}(?:[.{_GAPS}]\d{{3}})+)(?:,\d+)?{_TAIL}"),
}
_TO_PLAIN = {"point": str.maketrans("", "", "," + _GAPS), "comma": str.maketrans(",", ".", "." + _GAPS)}
_GROUPED = re.compile(rf"\d[,{_GAPS}]\d|\.\d{{3}}\.")
_DOTTED_THOUSANDS = re.compile(r"[+−-]?[1-9]\d{0,2}\.\d{3}")


class AmbiguousNumber(Exception):
    def __init__(self, text: str) -> None:
        self.text = text


def shows_decimal_comma(text: str) -> bool:
    return "," in text and bool(_STYLES["comma"].fullmatch(text)) and not _STYLES["point"].fullmatch(text)


def looks_numeric(text: str) -> bool:
    if is_number(text):
        return True
    return bool(_GROUPED.search(text)) and any(style.fullmatch(text) for style in _STYLES.values())


def to_plain(texts: Sequence[str], mark: str | None, commas_nearby: bool) -> Sequence[str]:
    """One column's numbers with a decimal point and no grouping. Other texts are left as they are.

    `mark` is the declared decimal mark; `commas_nearby` says that the file has plain decimal commas.
    """
    mark = mark or _decimal_mark(texts, commas_nearby)
    if mark is None:
        return texts
    return [text.translate(_TO_PLAIN[mark]) if _STYLES[mark].fullmatch(text) else text for text in texts]


def _decimal_mark(texts: Sequence[str], commas_nearby: bool) -> str | None:
    grouped = [text for text in texts if _GROUPED.search(text) and looks_numeric(text)]
    if not grouped:
        dotted = [text for text in texts if "." in text]
        if dotted and all(map(_DOTTED_THOUSANDS.fullmatch, dotted)):
            # 950 beside 1.200 is more likely to be 1,200 than 1.2.
            hundreds = any(len(text) == 3 and text.isdigit() for text in texts)
            if commas_nearby or (hundreds and all(text.index(".") < 3 for text in dotted)):
                raise AmbiguousNumber(dotted[0])
        return None
    marked = [text for text in texts if ("," in text or "." in text) and looks_numeric(text)]
    fitting = [mark for mark, style in _STYLES.items() if all(map(style.fullmatch, marked))]
    if len(fitting) == 1 or not marked:
        return fitting[0]
    if fitting and commas_nearby:
        return "comma"
    raise AmbiguousNumber(grouped[0])
