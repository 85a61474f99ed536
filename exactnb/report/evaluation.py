"""The report on a model's test rows."""

from collections.abc import Iterator, Sequence

from ..batch import TIE, UNDEFINED
from ..derivation import Derivation
from ..evaluation import Evaluation
from . import estimates
from .document import Block, Heading, Paragraph, Strong, Table, Text
from .solution import steps_to_decision
from .statement import conventions_in_force, describe, question
from .writer import Writer

_LISTED, _LISTED_IN_FULL = 40, 2000


def evaluation_report(
    result: Evaluation, explained: Sequence[tuple[int, Derivation]], writer: Writer, with_pictures: bool
) -> list[Block]:
    say, model = writer.say, result.model
    tested, conventions = int((result.folds >= 0).sum()), model.table_conventions
    method = say(
        f"evaluation.{result.method}",
        tested=result.total,
        trained=len(result.table) - tested,
        folds=int(result.folds.max()) + 1,
        seed=str(result.seed),
    )
    counted = any(feature.kind in ("categorical", "text", "word_counts") for feature in model.features.values())
    rules = [*conventions_in_force(model, list(model.features), writer)]
    rules += [writer.smoothing(conventions, "convention")] * counted
    blocks: list[Block] = [Paragraph(say.run_on(*describe(model, writer), *rules)), Paragraph(method)]
    blocks += [writer.lead("accuracy", say("evaluation.accuracy"), *_remarks(result, writer))]
    blocks += writer.equations([result.accuracy])
    if writer.settings.detail != "brief":
        blocks += [writer.lead("confusion", say("evaluation.confusion")), *_confusion(result, writer).bands()]
        steps = [step for by_class in result.metrics.values() for step in by_class.values()]
        blocks += [writer.lead("metrics", say("evaluation.letters"), *estimates.introductions(steps, writer))]
        for by_class in result.metrics.values():
            blocks += writer.equations(by_class.values())
        blocks += _misclassified(result, writer)
    for number, part in explained:
        blocks += [Heading(say("heading.row", number=number)), Paragraph(question(part, writer))]
        blocks += estimates.priors(part.model, part.conventions, writer)
        blocks += steps_to_decision(part, writer, with_pictures, alone=True)
    return blocks


def _remarks(result: Evaluation, writer: Writer) -> Iterator[Text]:
    say = writer.say
    if result.ties or result.undefined:
        yield say("evaluation.undecided", ties=result.ties, undefined=result.undefined)
    if result.skipped:
        each = (say("data.size", cls=name, size=cells) for name, cells in result.skipped.items())
        yield say("evaluation.skipped", cells=say.list(each))
    if result.unlabelled and result.method == "test":
        yield say("evaluation.unlabelled", rows=result.unlabelled)
    if result.absent:
        yield say("evaluation.absent", features=say.list(result.absent))


def _decided(result: Evaluation, writer: Writer) -> dict[int, Text]:
    named: dict[int, Text] = {i: (label,) for i, label in enumerate(result.labels)}
    named |= {TIE: writer.say("evaluation.tie")} if result.ties else {}
    return named | ({UNDEFINED: writer.say("solution.undefined_value")} if result.undefined else {})


def _confusion(result: Evaluation, writer: Writer) -> Table:
    decided = _decided(result, writer)
    rows: list[list[Text]] = [
        [(true,), *((Strong((str(counts[j]),)),) if j == i else (str(counts[j]),) for j in decided)]
        for i, (true, counts) in enumerate(zip(result.labels, result.counts, strict=True))
    ]
    return Table([writer.say("evaluation.true"), *decided.values()], rows, "l" + "r" * len(decided))


def _misclassified(result: Evaluation, writer: Writer) -> Iterator[Block]:
    say, missed, decided = writer.say, result.misclassified, _decided(result, writer)
    if not len(missed):
        yield Paragraph(say("evaluation.none_missed"), say("heading.misclassified"))
        return
    shown = missed[: _LISTED_IN_FULL if writer.full else _LISTED]
    rows: list[list[Text]] = [
        [(str(result.numbers[row]),), (result.labels[result.truths[row]],), decided[int(result.decisions[row])]]
        for row in shown
    ]
    yield writer.lead("misclassified", say("evaluation.missed", count=len(missed), first=str(result.numbers[shown[0]])))
    yield from Table([say("data.row"), say("evaluation.true"), say("column.decision")], rows, "rll").bands()
    if len(shown) < len(missed):
        yield Paragraph(say("solution.more_rows", count=len(missed) - len(shown)))
