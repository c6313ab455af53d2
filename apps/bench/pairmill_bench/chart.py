"""Draws docs/performance.svg from the train suite's results: `python -m pairmill_bench.chart`."""

import json
import re
from typing import Any

from .peers import install
from .places import REPOSITORY, RESULTS

MATPLOTLIB = "3.11.2"
OURS, THEIRS, UNFINISHED = "#1f6feb", "#8c959f", "#d0d7de"
MEASURES = {"Seconds": "Whole run, seconds", "Peak MB": "Peak memory, MB"}


def draw_bars(axes: Any, rows: list[dict[str, Any]], measure: str) -> None:  # noqa: ANN401
    """A bar for each trainer's median, with a line from its lowest run to its highest."""
    for place, row in enumerate(rows):
        if spread := row.get(measure):
            colour = OURS if row["Trainer"] == "pairmill" else THEIRS
            axes.barh(place, spread["median"], color=colour)
            axes.plot([spread["low"], spread["high"]], [place, place], color="black", linewidth=1)
            digits = 1 if measure == "Seconds" else 0
            axes.text(spread["high"], place, f" {spread['median']:,.{digits}f}", va="center")
        elif (limit := re.search(r"finish in (\d+)", row["Result"])) and measure == "Seconds":
            axes.barh(place, int(limit[1]), color=UNFINISHED)
            axes.text(0, place, f" {row['Result']}", va="center")
    axes.set_yticks(range(len(rows)), [row["Trainer"] for row in rows])
    axes.set_ylim(len(rows) - 0.4, -0.6)
    axes.margins(x=0.15)
    axes.spines[["top", "right"]].set_visible(False)


def main() -> None:
    if not install("matplotlib", MATPLOTLIB):
        raise SystemExit("error: matplotlib did not install")
    from matplotlib import figure, rcParams

    results = json.loads((RESULTS / "train.json").read_text())
    tables = [table for table in results["tables"] if "Trainer" in table["rows"][0]]
    # Text stays text, and the same results give the same file.
    rcParams.update({"svg.fonttype": "none", "svg.hashsalt": "pairmill", "font.size": 9})
    chart = figure.Figure(figsize=(9, 1.8 * len(tables)), layout="constrained")
    grid = chart.subplots(len(tables), len(MEASURES), sharey="row", squeeze=False)
    for table, line in zip(tables, grid, strict=True):
        for (measure, label), axes in zip(MEASURES.items(), line, strict=True):
            draw_bars(axes, table["rows"], measure)
            title = f"{label}: {table['corpus']}, {table['vocabSize']:,} tokens"
            axes.set_title(title, loc="left", fontsize=9, fontweight="bold")
    chart.savefig(REPOSITORY / "docs/performance.svg", metadata={"Date": None, "Creator": None})


if __name__ == "__main__":
    main()
