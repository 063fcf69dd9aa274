#!/usr/bin/env python3
"""Train the built-in network, keep its champions on the way, and match them against Fairy-Stockfish.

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


class Match(NamedTuple):
    minutes: int
    movetime: str
    games: int


MATCHES = [
    Match(10, "40ms", 400),
    Match(60, "100ms", 400),
    Match(5, "40ms", 400),
    Match(20, "40ms", 400),
    Match(40, "40ms", 400),
    Match(80, "40ms", 400),
    Match(120, "1s", 20),
]


def champion(folder: Path, minutes: int) -> Path:
    return folder / f"{minutes}m.safetensors"


def train(binary: str, folder: Path) -> None:
    *earlier, last = sorted({match.minutes for match in MATCHES})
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
    names = [str(champion(folder, match.minutes)), "engine=fairy-stockfish"]
    players = [f"{name},movetime={match.movetime}" for name in names]
    flags = ["--rules", "check-only", "--games", str(match.games), "--threads", "2", "--seed", "1", "--json"]
    journal = folder / f"{match.minutes}m-{match.movetime}.jsonl"
    printed = chuhe(binary, "arena", *players, *flags, "--resume", journal)
    report: dict[str, Any] = json.loads(printed)
    if report["interrupted"]:
        sys.exit("interrupted")
    journal.with_suffix(".json").write_text(printed)
    return report


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("chuhe", help="the program")
    parser.add_argument("--dir", type=Path, default=Path("runs/headline"), help="default: %(default)s")
    parser.add_argument("--only", type=int, nargs="*", metavar="MINUTES", help="play these rows' matches and no others")
    args = parser.parse_args()
    train(args.chuhe, args.dir)
    for match in MATCHES:
        if args.only is None or match.minutes in args.only:
            r = play(args.chuhe, args.dir, match)
            cells = [f"{match.minutes} minutes", match.movetime, f"{r['wins']}, {r['draws']}, {r['losses']}"]
            print("|", " | ".join(cells), f"| {r['elo']:+.0f} ± {r['elo_error']:.0f} |", flush=True)


if __name__ == "__main__":
    main()
