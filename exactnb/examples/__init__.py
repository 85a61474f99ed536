"""The bundled problems. The first line of each file says what it shows."""

from pathlib import Path

from ..literals import require

_FOLDER = Path(__file__).parent


def example_names() -> list[str]:
    return sorted(file.stem for file in _FOLDER.glob("*.toml"))


def example_text(name: str) -> str:
    return (_FOLDER / f"{require(name, example_names(), 'example')}.toml").read_text("utf-8")


def example_summary(name: str) -> str:
    return example_text(name).partition("\n")[0].removeprefix("# ")
