"""A problem as a self-contained file, which `solve` and `check` read anywhere."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from fractions import Fraction
from typing import Any

from .. import limits
from ..errors import InputError
from ..exact.rationals import rational, terminating
from ..model import Model
from ..reading.inference import CODES
from ..settings import Settings, in_group, read_settings
from ..system.saving import quoted


def number_text(value: Fraction) -> str:
    short = terminating(rational(value), 30)
    return str(value) if short is None else f"{short:f}"


def table_text(columns: Mapping[str, Sequence[str]]) -> str:
    rows: Iterable[Iterable[str]] = (columns, *zip(*columns.values(), strict=True))
    return "".join(",".join(quoted(cell or "?") for cell in row) + "\n" for row in rows)


def clean_columns(model: Model) -> dict[str, list[str]]:
    """The training rows with plain numbers and one spelling of missing, and without the unused columns."""
    training = model.training
    assert training is not None
    if training.rows is None or len(training.rows) > limits.HOMEWORK_ROWS:
        raise InputError(f"A sheet prints its table, so the limit is {limits.HOMEWORK_ROWS} rows. Use a smaller table.")
    roles = training.roles
    table, _, _ = roles.labelled(training.rows)
    columns = {}
    for name, column in table.columns.items():
        kind = None if name in model.doubts else roles.kinds.get(name)
        if name == roles.count or kind in ("gaussian", "word_counts"):
            numbers = column.numbers
            columns[name] = [number_text(numbers.at(i)) if x == x else "" for i, x in enumerate(numbers.floats)]
        elif name == roles.target or kind:
            columns[name] = (roles.labels_of(table, name) if kind else roles.classes_of(table)).coded.texts()
    return columns


def self_contained(model: Model) -> Settings:
    """The model's settings with its table inside them, and nothing left to inference."""
    plain = Settings()
    reset = {name: getattr(plain, name) for group in ("file", "evaluation", "seed") for name in in_group(group)}
    settings = replace(model.settings, **reset, query=(), ignore=())
    if model.training is None:
        return settings
    roles, columns = model.training.roles, clean_columns(model)
    kinds: dict[str, tuple[str, ...]] = {
        "text": tuple(n for n in settings.kinds.get("text", ()) if n in settings.likelihoods)
    }
    for name in columns:
        kind = "categorical" if name == roles.target or roles.kinds.get(name) == CODES else roles.kinds.get(name)
        if kind:
            kinds[kind] = (*kinds.get(kind, ()), name)
    kinds = {kind: names for kind, names in kinds.items() if names}
    return replace(
        settings,
        table=table_text(columns),
        separator=",",
        as_is=True,
        target=roles.target,
        count=roles.count,
        kinds=kinds,
    )


def _plain(value: Any) -> Any:
    if isinstance(value, Fraction):
        return int(value) if value.denominator == 1 and abs(value) < 2**63 else number_text(value)
    if isinstance(value, Mapping):
        return {name: _plain(inner) for name, inner in value.items()}
    return [_plain(inner) for inner in value] if isinstance(value, tuple) else value


def as_typed(settings: Settings, groups: Sequence[str]) -> dict[str, Any]:
    """The settings of some groups that differ from their defaults, as a problem file holds them."""
    default = read_settings({"like": settings.like})
    names = [name for group in groups for name in in_group(group)]
    typed = {name: _plain(x) for name in names if (x := getattr(settings, name)) != getattr(default, name)}
    if "model" in groups:
        typed |= {**_plain(settings.kinds), **({"like": settings.like} if settings.like else {})}
        if settings.m is not None:
            typed.pop("alpha", None)
            typed |= {"alpha": 0} if settings.like else {}
        if len(settings.query) == 1:
            typed["query"] = typed["query"][0]
    return typed


def problem_file(settings: Settings) -> str:
    import tomli_w

    typed = as_typed(settings, ("report", "homework", "marking", "columns", "model", "file"))
    return tomli_w.dumps(typed, multiline_strings=True)
