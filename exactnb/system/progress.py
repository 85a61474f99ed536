"""A progress bar for long runs, on a terminal only."""

from typing import Any


def progress_bar(what: str, total: int, unit: str) -> Any:
    from tqdm import tqdm

    # The monitor is a thread, which would make it unsafe to fork workers.
    bar = type("Bar", (tqdm,), {"monitor_interval": 0})
    return bar(desc=what, total=total, unit=f" {unit}", unit_scale=total > 9999, delay=1, disable=None, leave=False)
