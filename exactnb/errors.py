"""The one error that users see, and the phrases that its messages share."""

import shlex
from collections.abc import Iterable


class InputError(ValueError):
    """Input that cannot be used. The message names the place and the fix."""


def quote(text: object) -> str:
    """Show a user's text in a message, short and on one line."""
    shown = "".join(c if c.isprintable() else " " for c in str(text)[:61])
    return f'"{shown}"' if len(shown) <= 60 else f'"{shown[:57]}..."'


def listed(names: Iterable[object], most: int = 12) -> str:
    every = list(names)
    rest = f" and {len(every) - most} more" if len(every) > most else ""
    return ", ".join(map(quote, every[:most])) + rest


def flag(setting: str, value: object = None) -> str:
    """A setting as it is typed on the command line. Problem files and Python use the same name."""
    name = "--" + setting.replace("_", "-")
    return name if value is None else f"{name} {shlex.quote(str(value))}"


def suggestion(name: str, known: Iterable[str]) -> str:
    """A sentence that offers the nearest known name, or failing that lists them."""
    import difflib

    choices = {choice.casefold(): choice for choice in known}
    nearest = difflib.get_close_matches(name.casefold()[:100], list(choices)[:2000], n=1)
    if nearest:
        return f"Did you mean {quote(choices[nearest[0]])}?"
    return f"The choices are {listed(choices.values())}." if choices else "There are none."
