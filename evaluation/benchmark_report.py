"""A benchmark's figures as a table and as a chart."""

from pathlib import Path
from typing import Any

import numpy as np

from .benchmark import STAGES

_HEADINGS = ("Backend", "Mode", *(f"{stage} ms" for stage in STAGES), "Per second", "Median ms", "95% ms", "Peak MB")


def table_of(report: dict[str, Any]) -> str:
    """In Markdown, followed by what was not run and whether the runs agree."""
    rows = [(*_HEADINGS, "Same words")]
    for run in report["runs"]:
        figures = (run[name] for name in ("pictures_per_second", "median_delay_ms", "p95_delay_ms", "peak_memory_mb"))
        rows.append((run["backend"], run["mode"], *run["stage_ms"].values(), *figures, f"{run['agreement']:.0%}"))
    widths = [max(len(str(cell)) for cell in column) for column in zip(*rows, strict=True)]
    rows.insert(1, tuple("-" * width for width in widths))
    lines = [f"| {' | '.join(map(str.ljust, map(str, row), widths))} |" for row in rows]
    lines.append("")
    for run in report["runs"]:
        if share := run.get("share_of_slowest_stage"):
            lines.append(f"{run['backend']}: pipelined runs at {share:.0%} of what its slowest stage allows")
        if not run["agrees"]:
            lines.append(f"{run['backend']}, {run['mode']}: DISAGREES with the first run")
    return "\n".join([*lines, *(f"not run: {backend} ({reason})" for backend, reason in report["not_run"].items())])


def write_chart(report: dict[str, Any], path: Path) -> None:
    from matplotlib.figure import Figure  # which reading does not install

    runs = report["runs"][::-1]
    names = [f"{run['backend']}, {run['mode']}" for run in runs]
    figure = Figure((11, 1.5 + 0.4 * len(runs)), layout="constrained")
    rates, stages = figure.subplots(1, 2, sharey=True)
    rates.bar_label(rates.barh(names, [run["pictures_per_second"] for run in runs], color="grey"), padding=2)
    rates.set(xlabel="pictures a second", xmargin=0.12)
    left = np.zeros(len(runs))
    for stage in STAGES:
        times = [run["stage_ms"][stage] for run in runs]
        stages.barh(names, times, left=left, label=stage)
        left = left + times
    stages.set(xlabel="ms that a picture spends in each stage")
    figure.legend(loc="outside upper right", ncols=len(STAGES))
    figure.savefig(path)
