#!/usr/bin/env python3
"""Train from random weights, and match the champions on the way against outside engines.

The built-in network plays too, and so do its earlier stages, which come from this repository's history.
Training takes two hours and the matches about as long, on two cores with nothing else to do.
The same command goes on with matches that were cut short.
"""

import argparse
import json
import shutil
import subprocess
import sys
import time
from pathlib import Path
from typing import Any, NamedTuple

from checking import chuhe

MINUTES = [10, 15, 20, 30, 60, 120]
CURVE_MINUTES = [15, 30, 60, 120]
# The commits that built in a stage of the long line, by the line's minutes on two cores.
STAGES = {117: "5ce9e29", 186: "4841f13", 294: "7100e26"}
BUILTIN_MINUTES = 507
BUILTIN_PATH = "internal/store/builtin/xiangqi.safetensors"
# Nodes, not time, so that the curves are the same on any machine.
CURVE_LIMIT = "nodes=5000"
CURVE_GAMES = 1000
ADJUDICATION = ["--resign-moves", "3", "--draw-moves", "10", "--draw-score", "20", "--max-moves", "120"]


class Match(NamedTuple):
    series: str
    minutes: int
    player: str
    opponent: str
    games: int = 400
    flags: list[str] = ADJUDICATION


def matches(folder: Path, pikafish: str) -> list[Match]:
    pika = f"engine={pikafish},timeout=20s"
    yardstick, fairy = f"{pika},nodes=2000", "engine=fairy-stockfish,movetime=20ms"
    first_stage = f"{stage(folder, min(STAGES))},movetime=40ms"
    return [
        *(Match("curve", m, f"{champion(folder, m)},{CURVE_LIMIT}", yardstick, CURVE_GAMES) for m in CURVE_MINUTES),
        *(Match("line", m, f"{stage(folder, m)},{CURVE_LIMIT}", yardstick, CURVE_GAMES) for m in STAGES),
        Match("line", BUILTIN_MINUTES, f"builtin,{CURVE_LIMIT}", yardstick, CURVE_GAMES),
        Match("fairy", 10, f"{champion(folder, 10)},movetime=20ms", fairy, flags=[*ADJUDICATION, "--rules", "check-only"]),
        Match("first", 120, f"{champion(folder, 120)},movetime=40ms", first_stage),
        Match("first", BUILTIN_MINUTES, "builtin,movetime=40ms", first_stage),
        Match("equal", BUILTIN_MINUTES, "builtin,movetime=100ms", f"{pika},movetime=100ms"),
    ]


def champion(folder: Path, minutes: int) -> Path:
    return folder / f"{minutes}m.safetensors"


def stage(folder: Path, minutes: int) -> Path:
    return folder / f"{STAGES[minutes]}.safetensors"


def copy_stages(folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    for minutes, commit in STAGES.items():
        network = subprocess.check_output(["git", "show", f"{commit}:{BUILTIN_PATH}"], cwd=Path(__file__).parent)
        stage(folder, minutes).write_bytes(network)


def train(binary: str, folder: Path) -> None:
    *earlier, last = MINUTES
    run = folder / "run"
    if champion(folder, last).exists():
        return
    if run.exists():
        sys.exit(f"{run} was cut short, so its times would be wrong: remove it, or give another --dir")
    started = time.monotonic()
    command = [binary, "run", "--dir", str(run), "--threads", "2", "--seed", "1", "--time", f"{last}m"]
    with subprocess.Popen(command) as training:
        for minutes in earlier:
            try:
                status = training.wait(started + 60 * minutes - time.monotonic())
                sys.exit(f"training ended early, with status {status}")
            except subprocess.TimeoutExpired:
                shutil.copy(run / "champion.safetensors", champion(folder, minutes))
    if training.returncode != 0:
        sys.exit(training.returncode)
    shutil.copy(run / "champion.safetensors", champion(folder, last))


def play(binary: str, folder: Path, match: Match) -> dict[str, Any]:
    flags = [*match.flags, "--games", str(match.games), "--threads", "2", "--seed", "1", "--json"]
    journal = folder / f"{match.series}-{match.minutes}m.jsonl"
    printed = chuhe(binary, "arena", match.player, match.opponent, *flags, "--resume", journal)
    report: dict[str, Any] = json.loads(printed)
    if report["interrupted"]:
        sys.exit("interrupted")
    return report


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("chuhe", help="the program")
    parser.add_argument("--pikafish", default="pikafish", metavar="COMMAND", help="default: %(default)s")
    parser.add_argument("--dir", type=Path, default=Path("runs/headline"), help="default: %(default)s")
    series = sorted({match.series for match in matches(Path(), "")})
    parser.add_argument("--only", nargs="*", choices=series, default=series, help="play these matches; with none, only train")
    args = parser.parse_args()
    copy_stages(args.dir)
    chosen = [match for match in matches(args.dir, args.pikafish) if match.series in args.only]
    if not chosen or any(match.minutes in MINUTES for match in chosen):
        train(args.chuhe, args.dir)
    for match in chosen:
        r = play(args.chuhe, args.dir, match)
        cells = [match.series, f"{match.minutes} minutes", f"{r['wins']}, {r['draws']}, {r['losses']}"]
        print("|", " | ".join(cells), f"| {r['elo']:+.0f} ± {r['elo_error']:.0f} |", flush=True)


if __name__ == "__main__":
    main()
