"""The kinds of feature, one file each. A file's name is the setting that lists the columns of its kind."""

import importlib
import os
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from ..features.base import Feature


def kind_names() -> list[str]:
    """Found without importing them, so that `--help` stays quick."""
    files = sorted(file for folder in __path__ for file in os.listdir(folder))
    return [file.removesuffix(".py") for file in files if file.endswith(".py") and file[0] != "_"]


def kind(name: str) -> "type[Feature]":
    """The class in a kind's file: `WordCounts` in word_counts.py."""
    return getattr(importlib.import_module(f"{__name__}.{name}"), name.title().replace("_", ""))
