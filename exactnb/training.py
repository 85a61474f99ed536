"""From rows to statistics: give each column its role, then count, a chunk at a time."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field

import numpy as np

from . import limits
from .errors import InputError, flag, quote
from .features.base import Examples, Feature
from .kinds import kind
from .reading import inference, stray_rows
from .reading.columns import MISSING, Column
from .reading.inference import CODES
from .reading.table import Table
from .settings import Settings
from .system.threads import spread

# A table up to this size is kept, to be printed and to say which rows were counted.
KEPT_ROWS = 1000


@dataclass(frozen=True)
class Roles:
    target: str
    count: str | None
    kinds: Mapping[str, str]
    """The kind of each column that is a feature."""
    declared: frozenset[str]
    ignored: tuple[str, ...]
    doubts: Mapping[str, InputError]
    """Columns that cannot be used as they stand. Each error waits until its column is needed."""

    def labelled(self, table: Table) -> tuple[Table, Examples, Table]:
        """The rows that have a class, their classes, and the rows that have none."""
        target = self.classes_of(table)
        rest = table.take(np.flatnonzero(target.coded.codes == MISSING)) if MISSING in target.coded.codes else None
        if rest is not None:
            table = table.take(np.flatnonzero(target.coded.codes != MISSING))
            target = self.classes_of(table)
        codes, classes = target.coded
        fix = f"Name the class column with {flag('target')}."
        limits.check(len(classes), limits.CLASSES, f"Classes in the column {quote(self.target)}", fix)
        weights = table.columns[self.count].counts() if self.count else None
        return (
            table,
            Examples(classes, codes, weights),
            Table({}, table.origin.take(slice(0))) if rest is None else rest,
        )

    def labels_of(self, table: Table, name: str) -> Column:
        return inference.as_codes(table.columns[name]) if self.kinds[name] == CODES else table.columns[name]

    def classes_of(self, table: Table) -> Column:
        target = table.columns[self.target]
        recode = self.target not in self.declared and inference.holds_codes(target)
        return inference.as_codes(target) if recode else target


def _default_target(table: Table, free: list[str]) -> str:
    target = next((name for name in reversed(free) if not inference.is_empty(table.columns[name])), None)
    if target is None:
        raise InputError(f"{table.origin.source} has no column left for the class. Name it with {flag('target')}.")
    codes, classes = table.columns[target].coded
    if len(classes) < 2 or np.count_nonzero(codes == MISSING) > 0.75 * len(table):
        raise InputError(
            f"{table.origin.source}: the last column, {quote(target)}, holds one value or is mostly empty, so it may "
            f"not be the class. Name the class column with {flag('target')}."
        )
    return target


def assign_roles(table: Table, settings: Settings) -> Roles:
    if not len(table):
        raise InputError(f"{table.origin.source} has a header but no rows. Add the training rows below it.")
    if len(table.columns) < 2:
        raise InputError(
            f"{table.origin.source} has one column. Separate the cells with commas, semicolons or tabs, or name "
            f"the separator with {flag('separator')}."
        )
    stated = {*settings.counts, *settings.likelihoods, *settings.means}
    roles: dict[str, str] = {}
    named = {"ignore": settings.ignore, "count": [settings.count] if settings.count else [], **settings.kinds}
    for role, wanted in named.items():
        for name in map(table.name, (w for w in wanted if w not in stated or w in table.columns)):
            if roles.setdefault(name, role) != role:
                raise InputError(f"The column {quote(name)} is under both {roles[name]} and {role}. Choose one.")
    free = [name for name in table.columns if name not in roles]
    target = _default_target(table, free) if settings.target is None else table.name(settings.target)
    if roles.get(target, "categorical") != "categorical":
        raise InputError(f"The column {quote(target)} is both the target and under {roles[target]}. Choose one.")
    count = table.name(settings.count) if settings.count else None
    kinds = {name: role for name, role in roles.items() if role not in ("ignore", "count") and name != target}
    ignored, doubts = [name for name, role in roles.items() if role == "ignore"], {}
    rows, _, _ = Roles(target, None, {}, frozenset(roles), (), {}).labelled(table)
    for name in free:
        if name == target:
            continue
        if inference.counts_rows(table.columns[name]) or inference.is_empty(table.columns[name]):
            ignored.append(name)
            continue
        try:
            kinds[name] = inference.infer(rows.columns[name], weighted=count is not None)
        except InputError as error:
            doubts[name] = error
    in_order = {name: kinds[name] for name in table.columns if name in kinds}
    return Roles(target, count, in_order, frozenset(roles), tuple(ignored), doubts)


@dataclass
class Training:
    """What the rows say, gathered so far."""

    roles: Roles
    settings: Settings
    sizes: dict[str, int] = field(default_factory=dict)
    features: dict[str, Feature] = field(default_factory=dict)
    doubts: dict[str, InputError] = field(default_factory=dict)
    rows: Table | None = None
    unlabelled: list[Table] = field(default_factory=list)
    left_out: int = 0
    _spellings: dict[str, dict[str, str]] = field(default_factory=lambda: defaultdict(dict))

    def add(self, chunk: Table) -> None:
        roles = self.roles
        self.rows = chunk if not self.sizes and len(chunk) <= KEPT_ROWS else None
        table, examples, rest = roles.labelled(chunk)
        if roles.target not in roles.declared:
            inference.check_labels(roles.classes_of(table), self._spellings[roles.target], is_target=True)
        if len(rest) and self.left_out <= limits.PARTS:
            self.unlabelled.append(rest)
        self.left_out += len(rest)
        sizes = np.bincount(examples.codes, examples.weights, len(examples.classes))
        for cls, size in zip(examples.classes, sizes.tolist(), strict=True):
            self.sizes[cls] = self.sizes.get(cls, 0) + int(size)
        limits.check(len(self.sizes), limits.CLASSES, "Classes", f"Name the class column with {flag('target')}.")
        groups: dict[str, list[Column]] = {}
        for name, role in roles.kinds.items():
            if name not in self.doubts:
                together = role != CODES and kind(role).spans_columns
                groups.setdefault(f"\0{role}" if together else name, []).append(table.columns[name])
        for learnt in spread(lambda columns: self._learn(columns, examples), groups.values(), len(table)):
            if learnt is not None:
                earlier = self.features.get(learnt.name)
                self.features[learnt.name] = learnt if earlier is None else earlier + learnt

    def _learn(self, columns: list[Column], examples: Examples) -> Feature | None:
        name = columns[0].name
        role = self.roles.kinds[name]
        if name in self.roles.declared:
            return kind(role).learn(columns, examples, self.settings)
        try:
            if role == CODES:
                columns = [inference.as_codes(columns[0])]
            if role != "gaussian":
                inference.check_labels(columns[0], self._spellings[name], codes=role == CODES)
            return kind("categorical" if role == CODES else role).learn(columns, examples, self.settings)
        except InputError as error:
            self.doubts[name] = error
            self.features.pop(name, None)
            return None


def train(chunks: Iterable[Table], settings: Settings, roles: Roles | None = None) -> Training:
    """`roles` is given when some rows of a table that was read whole are trained on."""
    training = None
    for chunk in chunks:
        if roles is None:
            if training is None:
                stray_rows.check_top(chunk)
            stray_rows.check_foot(chunk, notes=True)
        if training is None:
            found = roles or assign_roles(chunk, settings)
            training = Training(found, settings, doubts=dict(found.doubts))
        training.add(chunk)
    assert training is not None
    if not any(training.sizes.values()):
        raise InputError(f"{chunk.origin.source} has no row with a class in {quote(training.roles.target)}.")
    return training
