#!/usr/bin/env python3
"""Train the built-in network, keep its champions on the way, and match them against outside engines.

Training takes two hours and the matches about one, on two cores with nothing else to do.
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

MINUTES = [10, 15, 30, 60, 120]
ADJUDICATION = ["--resign-moves", "3", "--draw-moves", "10", "--draw-score", "20", "--max-moves", "120"]


class Match(NamedTuple):
    series: str
    minutes: int
    limit: str
    opponent: str
    flags: list[str]


def matches(pikafish: str) -> list[Match]:
    pika, fairy = f"engine={pikafish},timeout=20s", "engine=fairy-stockfish,movetime=20ms"
    return [
        *(Match("curve", m, "movetime=10ms", f"{pika},nodes=2000", ADJUDICATION) for m in MINUTES[1:]),
        Match("fairy", MINUTES[0], "movetime=20ms", fairy, [*ADJUDICATION, "--rules", "check-only"]),
        Match("equal", MINUTES[-1], "movetime=100ms", f"{pika},movetime=100ms", ADJUDICATION),
    ]


def champion(folder: Path, minutes: int) -> Path:
    return folder / f"{minutes}m.safetensors"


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


def play(binary: str, folder: Path, match: Match, games: int) -> dict[str, Any]:
    players = [f"{champion(folder, match.minutes)},{match.limit}", match.opponent]
    flags = [*match.flags, "--games", str(games), "--threads", "2", "--seed", "1", "--json"]
    journal = folder / f"{match.series}-{match.minutes}m.jsonl"
    printed = chuhe(binary, "arena", *players, *flags, "--resume", journal)
    report: dict[str, Any] = json.loads(printed)
    if report["interrupted"]:
        sys.exit("interrupted")
    journal.with_suffix(".json").write_text(printed)
    return report


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("chuhe", help="the program")
    parser.add_argument("--pikafish", default="pikafish", metavar="COMMAND", help="default: %(default)s")
    parser.add_argument("--dir", type=Path, default=Path("runs/headline"), help="default: %(default)s")
    parser.add_argument("--games", type=int, default=400, help="in each match; default: %(default)s")
    series = sorted({match.series for match in matches("")})
    parser.add_argument("--only", nargs="*", choices=series, default=series, help="play these matches and no others")
    args = parser.parse_args()
    train(args.chuhe, args.dir)
    for match in matches(args.pikafish):
        if match.series in args.only:
            r = play(args.chuhe, args.dir, match, args.games)
            cells = [match.series, f"{match.minutes} minutes", f"{r['wins']}, {r['draws']}, {r['losses']}"]
            print("|", " | ".join(cells), f"| {r['elo']:+.0f} ± {r['elo_error']:.0f} |", flush=True)


if __name__ == "__main__":
    main()
