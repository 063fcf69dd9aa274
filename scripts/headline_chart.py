#!/usr/bin/env python3
"""Chart the 40 ms matches of headline.py: headline_chart.py FOLDER IMAGE. It needs matplotlib."""

import json
import sys
from pathlib import Path

from matplotlib.figure import Figure

RED, GREY = "#b3261e", "#666666"


def main() -> None:
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    reports = {int(p.name.split("m-")[0]): json.loads(p.read_text()) for p in Path(sys.argv[1]).glob("*m-40ms.json")}
    if not reports:
        sys.exit(f"{sys.argv[1]} holds no finished match")
    minutes = sorted(reports)
    elo, low, high = ([reports[m][key] for m in minutes] for key in ("elo", "elo_low", "elo_high"))
    figure = Figure(figsize=(7, 3.6), dpi=120, layout="constrained")
    axes = figure.subplots()
    axes.fill_between(minutes, low, high, color=RED, alpha=0.15, linewidth=0, label="95% interval")
    axes.plot(minutes, elo, "o-", color=RED, label="Chuhe")
    axes.axhline(0, color=GREY, linestyle="--", label="Fairy-Stockfish 11.1")
    for point in zip(minutes, elo, strict=True):
        axes.annotate(f"{point[1]:+.0f}", point, xytext=(0, 7), textcoords="offset points", ha="center")
    axes.set(xscale="log", xlabel="Minutes of training on two cores", ylabel="Elo at 40 ms a move")
    axes.set_xticks(minutes, [str(m) for m in minutes])
    axes.minorticks_off()
    axes.spines[["top", "right"]].set_visible(False)
    axes.legend(loc="center right", frameon=False)
    figure.savefig(sys.argv[2])


if __name__ == "__main__":
    main()
