#!/usr/bin/env python3
"""Chart the curve that headline.py plays: headline_chart.py FOLDER IMAGE. It needs matplotlib."""

import json
import sys
from pathlib import Path

from matplotlib.figure import Figure

RED, GREY = "#b3261e", "#666666"


def main() -> None:
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    paths = Path(sys.argv[1]).glob("curve-*m.json")
    reports = {int(path.stem.removeprefix("curve-").removesuffix("m")): json.loads(path.read_text()) for path in paths}
    if not reports:
        sys.exit(f"{sys.argv[1]} holds no finished match")
    minutes = sorted(reports)
    elo, low, high = ([reports[m][key] for m in minutes] for key in ("elo", "elo_low", "elo_high"))
    figure = Figure(figsize=(7, 3.6), dpi=120, layout="constrained")
    axes = figure.subplots()
    axes.fill_between(minutes, low, high, color=RED, alpha=0.15, linewidth=0, label="95% interval")
    axes.plot(minutes, elo, "o-", color=RED, label="Chuhe, at 10 ms a move")
    axes.axhline(0, color=GREY, linestyle="--", label="Pikafish 2024-08 with its small web network,\nheld to 2,000 nodes a move")
    for point in zip(minutes, elo, strict=True):
        axes.annotate(f"{point[1]:+.0f}", point, xytext=(0, 7), textcoords="offset points", ha="center")
    axes.set(xscale="log", xlabel="Minutes of training on two cores", ylabel="Elo")
    axes.set_xticks(minutes, [str(m) for m in minutes])
    axes.minorticks_off()
    axes.spines[["top", "right"]].set_visible(False)
    axes.legend(loc="upper left", frameon=False)
    figure.savefig(sys.argv[2])


if __name__ == "__main__":
    main()
