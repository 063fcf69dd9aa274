#!/usr/bin/env python3
"""Draw the chart of strength by training time from the tables in docs/performance.md. It needs matplotlib."""

import re
import sys
from pathlib import Path

from matplotlib.axes import Axes
from matplotlib.figure import Figure

DOCS = Path(__file__).parent.parent / "docs"
RED, BLUE, GREY = "#b3261e", "#1f5fa8", "#666666"
TICKS = {15: "15 min", 30: "30 min", 60: "1 h", 120: "2 h", 240: "4 h", 480: "8 h", 720: "12 h"}
ROW = re.compile(r"^\| (\d+) minutes \|.*\| ([+−]?\d+) ± (\d+) \|$", re.MULTILINE)


def draw(axes: Axes, heading: str, color: str, label: str, side: int) -> None:
    """Draw the table under a heading, with its figures above the points (side 1) or below them (side -1)."""
    section = (DOCS / "performance.md").read_text(encoding="utf-8").partition(f"## {heading}\n")[2].partition("\n## ")[0]
    rows = [[int(cell.replace("−", "-")) for cell in row] for row in ROW.findall(section)]
    if not rows:
        sys.exit(f"performance.md has no table of minutes and Elo under '{heading}'")
    minutes, elo, error = zip(*rows, strict=True)
    axes.errorbar(minutes, elo, error, fmt="o-", color=color, elinewidth=0.8, capsize=2, label=label)
    for x, y, margin in rows:
        axes.annotate(f"{y:+d}", (x, y + side * margin), (0, 8 * side), textcoords="offset points", ha="center", va="center", color=color)


def main() -> None:
    figure = Figure(figsize=(7, 4), dpi=120, layout="constrained")
    axes = figure.subplots()
    draw(axes, "Strength by training time", RED, "One run from random weights", side=1)
    draw(axes, "The built-in network", BLUE, "The built-in network's line", side=-1)
    axes.axhline(0, color=GREY, linestyle="--", label="Pikafish 2024-08, small web network, 2,000 nodes")
    axes.set(xscale="log", xlabel="Training on two cores", ylabel="Elo at 5,000 nodes (95% interval)")
    axes.set_xticks(list(TICKS), list(TICKS.values()))
    axes.minorticks_off()
    axes.spines[["top", "right"]].set_visible(False)
    figure.legend(loc="outside upper center", ncols=2, frameon=False)
    figure.savefig(DOCS / "images/headline.png")


if __name__ == "__main__":
    main()
