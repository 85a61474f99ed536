"""The output formats and their file endings."""

from pathlib import Path

from .errors import InputError, listed, quote

ENDINGS = {"text": ".txt", "markdown": ".md", "latex": ".tex", "html": ".html", "pdf": ".pdf", "docx": ".docx"}
ENDINGS["json"] = ".json"
WITH_PICTURES = ("html", "pdf")


def choose_format(format: str | None, path: Path | None = None) -> str:
    """The format that is named, or else the one that a file's ending stands for, or else text."""
    if format is not None:
        if format not in ENDINGS:
            raise InputError(f"The format must be one of {listed(ENDINGS)}, not {quote(format)}.")
        return format
    by_ending = {"": "text", ".htm": "html", **{ending: name for name, ending in ENDINGS.items()}}
    ending = path.suffix.lower() if path else ""
    if ending not in by_ending:
        raise InputError(f"The ending of {path} names no format. Use one of {listed(ENDINGS.values())}, or --format.")
    return by_ending[ending]
