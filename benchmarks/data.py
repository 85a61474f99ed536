"""Seeded tables for the benchmarks."""

import numpy as np
import pandas as pd

CLASSES = np.array([f"class{i}" for i in range(20)])


def labels(rows, columns, values=5, classes=3, dtype="str"):
    rng = np.random.default_rng(rows + columns)
    y = rng.integers(classes, size=rows)
    names = np.array([f"value{i}" for i in range(values)], dtype=object)
    cells = {}
    for i in range(columns):
        leaning = rng.integers(values, size=classes)[y]
        cells[f"f{i}"] = names[np.where(rng.random(rows) < 0.15, leaning, rng.integers(values, size=rows))]
    return pd.DataFrame({**cells, "y": CLASSES[y]}, dtype=dtype)


def measurements(rows, columns, decimals=(2, 3), classes=3):
    rng = np.random.default_rng(rows + columns)
    y = rng.integers(classes, size=rows)
    cells = {}
    for i in range(columns):
        x = rng.normal(rng.uniform(5, 50) + rng.uniform(0, 4, classes)[y], rng.uniform(1, 4, classes)[y])
        cells[f"f{i}"] = x.round(decimals[i % len(decimals)]) if decimals else x
    # Numbers for classes, since scikit-learn would spend most of its time sorting names.
    return pd.DataFrame({**cells, "y": y})


def documents(rows, length=12, vocabulary=20_000, classes=3):
    rng = np.random.default_rng(rows + length)
    y = rng.integers(classes, size=rows)
    words = np.array([f"w{i}" for i in range(vocabulary)], dtype=object)
    ranks = (rng.zipf(1.2, size=(rows, length)) + y[:, None] * (rng.random((rows, length)) < 0.3)) % vocabulary
    return pd.DataFrame({"text": [" ".join(row).capitalize() + "." for row in words[ranks]], "y": CLASSES[y]})
