"""The variants of a problem, in an order that the seed alone decides.

Each is chosen by looking only at those before it, so asking for more changes none of the first.
"""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import chain, count, islice, product
from random import Random

from ..derivation import derive_all
from ..errors import InputError, flag
from ..model import Model, build_model, data_chunks
from ..settings import Query
from .drawing import Drawer
from .problems import self_contained
from .vetting import Variant, standard

_SAMPLE = 40
_QUERIES_A_TABLE = 4
_TAME_TABLES = 400
_MOST_ENUMERATED = 2000
# After so many draws in a row with nothing new, the niceties are given up; after so many, the search is.
_FUSSY, _PATIENCE = 100, 1500


def _pattern(model: Model) -> Sequence[Query]:
    """The queries whose features each variant asks about. With none, that is every feature."""
    if queries := model.queries():
        return [model.observe(query, model.settings).cells for query in queries]
    model.usable([*model.doubts, *model.features])
    return [dict.fromkeys(model.features, "")]


def _variant(model: Model, queries: Sequence[Query]) -> Variant | None:
    if any(queries.count(query) > 1 for query in queries):
        return None
    try:
        return Variant(replace(model.settings, query=tuple(queries)), derive_all(model, queries))
    except InputError:
        # A draw may leave a class with no spread, or pick a value that has no given probability.
        return None


def _every_query(model: Model, pattern: Sequence[Query], rng: Random) -> list[Query] | None:
    domains = [list(model.owners()[name].labels) for name in pattern[0]]
    if len(pattern) > 1 or not 0 < math.prod(map(len, domains)) <= _MOST_ENUMERATED:
        return None
    queries: list[Query] = [dict(zip(pattern[0], values, strict=True)) for values in product(*domains)]
    rng.shuffle(queries)
    return queries


def _draws(
    model: Model, pattern: Sequence[Query], keeps_data: bool, rng: Random
) -> Iterator[tuple[int, Variant | None]]:
    """Candidates, each with the number of its table."""
    drawer, drawn = Drawer(model), model
    for table in count():
        if not keeps_data and (settings := drawer.data(rng, bold=table > _TAME_TABLES)) != drawn.settings:
            drawn = build_model(settings, data_chunks(settings))
        for query in range(_QUERIES_A_TABLE):
            number = table if drawn is not model else table * _QUERIES_A_TABLE + query
            try:
                yield number, _variant(drawn, [drawer.query(drawn, like, rng) for like in pattern])
            except InputError:
                yield number, None


def variants(source: Model, wanted: int, seed: int, keeps_data: bool, zero_count: bool) -> Iterator[Variant]:
    pattern, settings = _pattern(source), self_contained(source)
    # A fault in the problem itself is reported here, and not taken for an unlucky draw.
    derive_all(source, source.queries())
    if zero_count and not (0 in settings.alpha and len(settings.alpha) > 1):
        raise InputError("--zero-count needs an unsmoothed part and a smoothed one. Give --alpha 0 --alpha 1.")
    model, rng = build_model(settings, data_chunks(settings)), Random(seed)
    outcomes = list(source.loss or source.classes)
    every = _every_query(model, pattern, rng) if keeps_data else None
    if every is None:
        found = _spread(_sampled(_draws(model, pattern, keeps_data, rng), model, zero_count), outcomes)
    else:
        fair = _all_fair([_variant(model, [query]) for query in every], zero_count)
        # With few to choose from, an earlier part may end in a tie, but only once the others are used up.
        ranks = ([v for v in fair if v.is_clear], [v for v in fair if not v.is_clear])
        found = chain.from_iterable(_spread(iter(rank), outcomes) for rank in ranks)
    for made in range(wanted):
        if (variant := next(found, None)) is None:
            raise InputError(_too_few(made, wanted, every is not None, keeps_data, zero_count))
        yield variant


def _all_fair(candidates: Sequence[Variant | None], zero_count: bool) -> list[Variant]:
    usable = [v for v in candidates if v and v.ends_clearly and (v.hits_zero or not zero_count)]
    is_fair = standard(usable, keeps_data=True).is_fair
    by_answer: dict[object, Variant] = {}
    for variant in sorted(filter(is_fair, usable), key=lambda variant: not variant.is_clear):
        by_answer.setdefault(variant.answer, variant)
    return list(by_answer.values())


def _sampled(draws: Iterator[tuple[int, Variant | None]], model: Model, zero_count: bool) -> Iterator[Variant]:
    """Fair variants with new answers, one at most from each table, by a standard that the first draws set."""
    idle = 0

    def usable() -> Iterator[tuple[int, Variant]]:
        nonlocal idle
        for number, variant in draws:
            if (idle := idle + 1) > _PATIENCE:
                return
            if variant and variant.is_clear and (variant.hits_zero or not zero_count):
                yield number, variant

    candidates = usable()
    first = list(islice(candidates, _SAMPLE))
    sample = [variant for _, variant in first]
    asked = standard(sample, all(variant.parts[0].model is model for variant in sample), avoid_zeros=not zero_count)
    answers: set[object] = set()
    used, fussy = -1, True
    for number, variant in chain(first, candidates):
        fussy = fussy and idle < _FUSSY + 10 * _SAMPLE * (not answers)
        is_new = number != used and variant.answer not in answers
        if is_new and (not fussy or asked.is_nice(variant)) and asked.is_fair(variant):
            answers.add(variant.answer)
            used, idle = number, 0
            yield variant


def _spread(stream: Iterator[Variant], outcomes: Sequence[str]) -> Iterator[Variant]:
    """Each decision about equally often, in no pattern that the variant's number gives away."""
    waiting: list[Variant] = []
    given = dict.fromkeys([*outcomes, None], 0)
    for n in count():
        fewest = min(given[outcome] for outcome in outcomes)
        due = (v for v in _topped_up(waiting, stream, 20 + n) if v.decision is None or given[v.decision] <= fewest + 1)
        chosen = next(due, None) or min(waiting, key=lambda v: given[v.decision], default=None)
        if chosen is None:
            return
        waiting.remove(chosen)
        given[chosen.decision] += 1
        yield chosen


def _topped_up(waiting: list[Variant], stream: Iterator[Variant], most: int) -> Iterator[Variant]:
    yield from list(waiting)
    for variant in islice(stream, max(0, most - len(waiting))):
        waiting.append(variant)
        yield variant


def _too_few(found: int, wanted: int, counted: bool, keeps_data: bool, zero_count: bool) -> str:
    fixes = [f"{flag('vary', 'data')} changes the data too, and gives more"] if keeps_data else []
    fixes += ["leaving out --zero-count allows more"] * zero_count
    fixes += ["more rows, more features in the query or a longer document give more"] * (not keeps_data)
    return (
        f"This problem {'has' if counted else 'gave'} only {found} of the {wanted} fair variants with different "
        f"answers that are needed. Ask for fewer; {'; '.join(fixes)}."
    )
