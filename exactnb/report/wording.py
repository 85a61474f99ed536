"""The sentences of a language, from templates/wording, with a course's own on top."""

import re
import tomllib
from collections.abc import Iterable, Iterator, Mapping
from functools import cache
from importlib.resources import files
from pathlib import Path
from typing import Any

from ..errors import InputError, quote, suggestion
from ..reading.files import read_text
from ..reading.problem_file import parse_problem
from ..steps import Key
from .document import Text, Variable, plain
from .mathtree import Node

# {name}, {name:one/many} by the number `name`, or $K$ and $N_c$ for a variable.
_MARKUP = re.compile(r"\{(\w+)(?::([^/{}]*)/([^/{}]*))?\}|\$(\w)(?:_(\w+))?\$")


def _flat(table: Mapping[str, Any], prefix: str = "") -> Iterator[tuple[str, str]]:
    for name, value in table.items():
        if isinstance(value, Mapping):
            yield from _flat(value, f"{prefix}{name}.")
        else:
            yield prefix + name, str(value)


@cache
def bundled(name: str) -> dict[str, str]:
    return dict(_flat(tomllib.loads((files("exactnb_templates") / "wording" / f"{name}.toml").read_text("utf-8"))))


def placeholders(sentence: str) -> set[str]:
    return {match[1] for match in _MARKUP.finditer(sentence) if match[1]}


def _own_sentences(path: Path, standard: Mapping[str, str]) -> dict[str, str]:
    own = dict(_flat(parse_problem(read_text(path, None), str(path))))
    for key, sentence in own.items():
        if key not in standard:
            raise InputError(f"{path}: there is no sentence {quote(key)}. {suggestion(key, standard)}")
        known = set(Key._fields) if key.startswith("step.") else set()
        if unknown := placeholders(sentence) - placeholders(standard[key]) - known:
            name = min(unknown)
            raise InputError(f"{path}: {key} has no {{{name}}}. {suggestion(name, placeholders(standard[key]))}")
    return own


class Wording:
    def __init__(self, lang: str, templates: Path | None = None) -> None:
        self.sentences = {**bundled("notation"), **bundled(lang)}
        if templates is not None:
            for path in (templates / "wording" / "notation.toml", templates / "wording" / f"{lang}.toml"):
                if path.exists():
                    self.sentences.update(_own_sentences(path, self.sentences))
        for key, other in bundled("notation").items():
            if key.startswith("same_as."):
                self.sentences[key.removeprefix("same_as.")] = self.sentences[other]

    def __contains__(self, key: str) -> bool:
        return key in self.sentences

    def __call__(self, key: str, /, **values: Any) -> Text:
        """A sentence with its placeholders filled. What fills them is never read as markup."""
        parts: list[Any] = []
        for literal, name, one, many, variable in _parsed(self.sentences[key]):
            parts.append(literal)
            if variable:
                parts.append(variable)
            elif name and one is not None:
                parts.append(one if values[name] == 1 else many)
            elif name:
                parts += as_text(values[name])
        return tuple(part for part in parts if part != "")

    def plain(self, key: str, /, **values: Any) -> str:
        return plain(self(key, **values))

    def list(self, items: Iterable[Any], most: int = 40) -> Text:
        every = [as_text(item) for item in items]
        shown = join(every[:most], self.sentences["list.comma"])
        return shown if len(every) <= most else self("list.more", items=shown, count=len(every) - most)

    def series(self, items: Iterable[Any]) -> Text:
        """A list with "and" before its last item."""
        *most, last = items
        if not 0 < len(most) < 40:
            return self.list([*most, last])
        return join([self.list(most), as_text(last)], self.sentences["list.and"])

    def run_on(self, *sentences: Text) -> Text:
        """Sentences as one paragraph."""
        return join(filter(None, sentences), self.sentences["list.space"])

    def step(self, key: Key) -> Text:
        name = f"step.{key.name}"
        if key.cls is None and f"{name}_of_column" in self:
            name += "_of_column"
        return self(name if name in self else "step.likelihood", **key._asdict())


@cache
def _parsed(sentence: str) -> list[tuple[str, str | None, str | None, str | None, Variable | None]]:
    pieces, start = [], 0
    for match in _MARKUP.finditer(sentence):
        variable = Variable(match[4], match[5] or "") if match[4] else None
        pieces.append((sentence[start : match.start()], match[1], match[2], match[3], variable))
        start = match.end()
    return [*pieces, (sentence[start:], None, None, None, None)]


def as_text(value: Any) -> Text:
    if isinstance(value, Node) or hasattr(value, "_fields"):
        return (value,)
    return value if isinstance(value, tuple) else (f"{value:,}" if type(value) is int else str(value),)


def join(texts: Iterable[Text], separator: str) -> Text:
    parts: list[Any] = []
    for text in texts:
        parts += [separator, *text] if parts else text
    return tuple(parts)
