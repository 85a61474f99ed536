"""The pictures of a report. Floats place their marks; no printed result comes from here."""

import math
from collections.abc import Mapping, Sequence

import numpy as np
from sympy import Rational

from .. import formulas
from ..derivation import Derivation
from ..exact.values import is_symbolic, log_float, to_float
from ..features.normal import Normal
from .canvas import SERIES, WIDTH, Canvas, clipped, text_width
from .document import Figure, plain
from .wording import Wording

_MOST_ROWS = 10
_MOST_CURVES = 6


def factor_logs(derivation: Derivation) -> dict[tuple[str, str | None], np.ndarray]:
    """For each factor, by its feature and word, its logarithm under each class."""
    logs: dict[tuple[str, str | None], np.ndarray] = {}
    for name, by_class in () if derivation.conventions.symbolic else derivation.factors.items():
        for steps in zip(*by_class.values(), strict=True):
            key = steps[0].key
            entry = (name, None if key.name == "absent" else key.value)
            logs[entry] = logs.get(entry, 0) + np.array([log_float(step.value) for step in steps])
    return logs


def most_telling(logs: Mapping[tuple[str, str | None], np.ndarray], most: int) -> list[tuple[str, str | None]]:
    """The factors that differ most between classes, in their own order."""
    spread = {entry: float(np.ptp(np.maximum(values, -1e300))) for entry, values in logs.items()}
    chosen = set(sorted(spread, key=lambda entry: -spread[entry])[:most])
    return [entry for entry in logs if entry in chosen]


def _beliefs(derivation: Derivation, shown: Sequence[tuple[str, str | None]]) -> np.ndarray:
    logs = factor_logs(derivation)
    rest = [logs[entry] for entry in logs if entry not in shown]
    priors = np.array([log_float(step.value) for step in derivation.priors.values()])
    running = np.cumsum([priors, *(logs[entry] for entry in shown), *([np.sum(rest, axis=0)] if rest else [])], axis=0)
    weights = np.exp(running - running.max(axis=1, keepdims=True))
    return formulas.posterior(weights, weights.sum(axis=1, keepdims=True))


def belief(parts: Sequence[Derivation], names: Sequence[str], say: Wording) -> Figure | None:
    """How each feature moves the belief: a line for each class, or with several parts, for each part."""
    first = parts[0]
    if len(parts) > SERIES or any(not part.defined or part.conventions.symbolic for part in parts):
        return None
    classes, logs = first.model.classes, factor_logs(first)
    if len(logs) < 2 or len(classes) < 2:
        return None
    shown = most_telling(logs, _MOST_ROWS if len(logs) > _MOST_ROWS + 1 else len(logs))
    beliefs = [_beliefs(part, shown) for part in parts]
    ranked = np.argsort(-beliefs[-1][-1], kind="stable").tolist()
    if len(parts) > 1 or len(classes) == 2:
        series = {name: values[:, ranked[0]] for name, values in zip(names, beliefs, strict=True)}
        caption = say("figure.belief_of", cls=classes[ranked[0]])
    else:
        series, caption = ({classes[i]: beliefs[0][:, i] for i in sorted(ranked[:SERIES])}, say("figure.belief"))
    labels = [say.plain("figure.prior")]
    for name, value in shown:
        is_word = not isinstance(first.query.values[name], str) and not isinstance(first.model.features[name], Normal)
        labels.append(say.plain("figure.absent_words") if value is None else value if is_word else f"{name} = {value}")
    if len(logs) > len(shown):
        labels.append(say.plain("figure.others", count=len(logs) - len(shown)))
    labels = [clipped(label, 34) for label in labels]

    canvas, top = Canvas(), 22 if len(series) > 1 else 8
    left = max(text_width(label) for label in labels) + 12
    left, size = (WIDTH - 250 + left) / 2, 250
    bottom = top + 13 * len(labels) - 6
    for percent in range(0, 101, 25):
        canvas.rule((left + size * percent / 100, top - 5), (left + size * percent / 100, bottom), faint=True)
        canvas.label((left + size * percent / 100, bottom + 7), f"{percent}%")
    for i, label in enumerate(labels):
        canvas.label((left - 10, top + 13 * i), label, "end")
    for number, values in enumerate(series.values()):
        points = [(left + size * value, top + 13 * i) for i, value in enumerate(values)]
        canvas.line(points, number)
        for point in points:
            canvas.marker(point, number)
    if len(series) > 1:
        canvas.legend(list(series), 6)
    return Figure(canvas.svg(bottom + 14), caption, WIDTH)


def curves(derivation: Derivation, say: Wording) -> Figure | None:
    """Each class's normal curve, with the query marked."""
    model, classes = derivation.model, derivation.model.classes
    logs = {e: x for e, x in factor_logs(derivation).items() if isinstance(model.features[e[0]], Normal)}
    if not logs or len(classes) > SERIES:
        return None
    shown, canvas = most_telling(logs, _MOST_CURVES), Canvas()
    across = 2 if len(shown) == 4 else min(3, len(shown))
    size = min(240, WIDTH / across - 20)
    for i, (name, typed) in enumerate(shown):
        feature, query = model.features[name], float(derivation.query.values[name])
        assert isinstance(feature, Normal)
        left, base = ((WIDTH - across * (size + 20)) / 2 + 10 + (size + 20) * (i % across), 84 + 88 * (i // across))
        means, variances = np.array([[*map(to_float, feature.curve(c, derivation.conventions))] for c in classes]).T
        sds = np.sqrt(variances)
        low, high = min(query, (means - 3.2 * sds).min()), max(query, (means + 3.2 * sds).max())
        if not (sds.min() > 0 and 0 < high - low < math.inf):
            return None
        scale = size / (high - low)
        for series, (mean, sd) in enumerate(zip(means, sds, strict=True)):
            xs = np.clip(np.append(mean + sd * np.linspace(-4, 4, 65), query), low, high)
            heights = base - 52 * sds.min() / sd * np.exp(formulas.exponent(xs, mean, sd**2))
            points = list(zip(left + (xs - low) * scale, heights, strict=True))
            canvas.line(points[:-1], series)
            canvas.marker(points[-1], series)
        canvas.rule((left, base), (left + size, base))
        canvas.rule((left + (query - low) * scale, base), (left + (query - low) * scale, base - 56))
        canvas.label((left + size / 2, base - 63), clipped(f"{name} = {typed}", int(size / 4.4)))
        for tick in _ticks(low, high):
            canvas.rule((left + (tick - low) * scale, base), (left + (tick - low) * scale, base + 2))
            canvas.label((left + (tick - low) * scale, base + 8), f"{tick + 0:.10g}".replace("-", "−"))
    canvas.legend(classes, 6)
    caption = say("figure.curves" if len(shown) == len(logs) else "figure.some_curves", count=len(shown))
    return Figure(canvas.svg(base + 15), caption, WIDTH)


def _ticks(low: float, high: float) -> list[float]:
    power = 10.0 ** math.floor(math.log10((high - low) / 4))
    step = next(power * m for m in (1, 2, 5, 10) if (high - low) / (power * m) <= 4.5)
    return [step * i for i in range(math.ceil(low / step), math.floor(high / step) + 1)]


def against_alpha(derivation: Derivation, say: Wording) -> Figure | None:
    posteriors = {cls: step.value for cls, step in derivation.posteriors.items()}
    if not derivation.defined or not any(map(is_symbolic, posteriors.values())) or len(posteriors) > SERIES:
        return None
    flips = [math.log10(to_float(flip)) for flip in derivation.regimes.flips]
    low, high = math.floor(min([-1, *flips])) - 1, math.ceil(max([1, *flips])) + 1
    canvas, left, size, base, height = Canvas(), 90, 280, 120, 100

    def place(power: float) -> float:
        return left + size * (power - low) / (high - low)

    for percent in (0, 50, 100):
        canvas.rule((left, base - percent), (left + size, base - percent), faint=bool(percent))
        canvas.label((left - 6, base - percent), f"{percent}%", "end")
    for power in range(low, high + 1, 1 + (high - low) // 9):
        canvas.rule((place(power), base), (place(power), base + 2))
        canvas.label((place(power), base + 8), f"{10.0**power:g}")
    canvas.label((left + size + 22, base + 8), "α")
    for flip in flips:
        canvas.rule((place(flip), base), (place(flip), base - height))
    powers = np.linspace(low, high, 61).tolist()
    for series, posterior in enumerate(posteriors.values()):
        at = [posterior.at(Rational(f"{10**x:.3e}")) if is_symbolic(posterior) else posterior for x in powers]
        points = [(place(x), base - height * to_float(y)) for x, y in zip(powers, at, strict=True)]
        canvas.line(points, series)
        canvas.marker(points[0], series)
    canvas.legend([plain(say.step(step.key)) for step in derivation.posteriors.values()], 6)
    return Figure(canvas.svg(base + 15), say("figure.alpha_flips" if flips else "figure.alpha"), WIDTH)


def bars(lengths: Mapping[str, float], say: Wording, caption: str) -> Figure:
    canvas, labels = Canvas(), [clipped(label, 46) for label in lengths]
    left = max(map(text_width, labels)) + 14
    scale = (WIDTH - left - 40) / max(lengths.values())
    for i, (label, length) in enumerate(zip(labels, lengths.values(), strict=True)):
        canvas.label((left - 6, 8 + 13 * i), label, "end")
        canvas.bar((left, 3.5 + 13 * i), length * scale, 9)
        canvas.label((left + length * scale + 4, 8 + 13 * i), f"{length:.1f}", "start")
    return Figure(canvas.svg(13 * len(labels) + 4), say(caption), WIDTH)
