#!/usr/bin/env python3
"""Measure the levels of play: levels.py CHUHE [--check].

Each rung in levels.tsv plays the one below it, and the first plays the random player. Their ratings go back into the file,
from which the next build spaces its levels evenly. Run it when the built-in network or the search has changed.
With --check it changes nothing: the lower levels of that build play each other, and the weakest play opponents that count material.
"""

import csv
import itertools
import json
import sys
from pathlib import Path
from typing import Any

from checking import chuhe

LADDER = Path(__file__).parent.parent / "internal/play/search/levels.tsv"
# Below this many nodes a lead is often thrown away, so those games are played out.
SURE_NODES = 1500
ADJUDICATION = ["--resign-moves", "3", "--resign-score", "500", "--draw-moves", "10", "--draw-score", "20"]


def match(binary: str, first: str, second: str, games: int | str, *flags: str) -> dict[str, Any]:
    report: dict[str, Any] = json.loads(chuhe(binary, "arena", first, second, "--games", str(games), "--json", *flags))
    forfeits = sum(count for ending, count in report["endings"].items() if ending.startswith("perpetual"))
    score = f"+{report['wins']} ={report['draws']} -{report['losses']}"
    print(f"{first} against {second}: {report['elo']:+.0f} ± {report['elo_error']:.0f}, {score}, {forfeits} by repetition", flush=True)
    return report


def measure(binary: str) -> None:
    rungs = list(csv.DictReader(LADDER.read_text().splitlines(), delimiter="\t"))
    below, elo = "random", 0.0
    for rung in rungs:
        player = f"builtin,oversight={rung['oversight']},nodes={rung['nodes']}"
        report = match(binary, player, below, rung["games"], *(ADJUDICATION if int(rung["nodes"]) >= SURE_NODES else []))
        if report["elo"] < 1 or report.get("elo_bound"):
            sys.exit("That rung is too near the one below, or too far from it: change it in levels.tsv.")
        below, elo = player, elo + report["elo"]
        rung["elo"] = f"{elo:.0f}"
    LADDER.write_text("".join("\t".join(row) + "\n" for row in [list(rungs[0]), *(list(rung.values()) for rung in rungs)]))


def check(binary: str) -> None:
    for level, plies in [(0, 1), (2, 1), (3, 1), (4, 2)]:
        match(binary, f"builtin,level={level}", f"baseline,plies={plies}", 100, "--seed", "2")
    for weaker, stronger in itertools.pairwise(range(14)):
        match(binary, f"builtin,level={stronger}", f"builtin,level={weaker}", 100, "--seed", "2")


if __name__ == "__main__":
    if len(sys.argv) < 2 or sys.argv[2:] not in ([], ["--check"]):
        sys.exit(__doc__)
    (check if sys.argv[2:] else measure)(sys.argv[1])
