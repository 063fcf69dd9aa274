#!/usr/bin/env python3
"""Train two or more configs on an equal budget, over several seeds, and rate each against an outside engine.

A config is a preset or a file, then any changes: default,gate.enabled=false
Finished runs and matches in --dir are kept, so the same command can be resumed or given more seeds.
"""

import argparse
import json
import math
import os
import shutil
import statistics
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

from checking import chuhe

# Student's t for a 95% interval, by degrees of freedom from 1. The last serves for any more.
T95 = [12.71, 4.30, 3.18, 2.78, 2.57, 2.45, 2.36, 2.31, 2.26, 2.23, 2.20, 2.18, 2.16, 2.14, 2.13]


def arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("chuhe", help="the program")
    parser.add_argument("configs", nargs="+", metavar="CONFIG", help="the others are compared with the first")
    budget = parser.add_mutually_exclusive_group(required=True)
    budget.add_argument("--positions", help="positions for each run; use this unless the change alters their cost")
    budget.add_argument("--time", help="time for each run, such as 3m")
    parser.add_argument("--seeds", type=int, default=3, help="runs of each config (default: %(default)s)")
    parser.add_argument("--games", default="200", help="games for each run (default: %(default)s)")
    parser.add_argument("--limit", default="nodes=400", help="the networks' limit (default: %(default)s)")
    parser.add_argument("--opponent", default="engine=fairy-stockfish,nodes=1000", help="default: %(default)s")
    parser.add_argument("--jobs", type=int, default=os.cpu_count(), help="runs at a time (default: one a core)")
    parser.add_argument("--dir", type=Path, default=Path("runs/compare"), help="default: %(default)s")
    args = parser.parse_args()
    if args.seeds < 2 or len(set(args.configs)) < max(len(args.configs), 2):
        parser.error("a comparison needs at least two seeds, and two or more configs that all differ")
    return args


def train(args: argparse.Namespace, config: str, seed: int) -> Path:
    budget = ["--time", args.time] if args.time else ["--positions", args.positions]
    run: Path = args.dir / f"{config.replace(os.sep, '_')},{budget[1]},{seed}".replace(",", "+")
    if not run.exists():
        # A budget counts from the start of a call, so a run that was cut short starts again.
        unfinished = run.with_name(run.name + ".unfinished")
        shutil.rmtree(unfinished, ignore_errors=True)
        preset, *changes = config.split(",")
        settings = [word for change in changes for word in ("--set", change)]
        fixed = ["--threads", "1", "--seed", str(seed)]
        chuhe(args.chuhe, "run", "--dir", unfinished, "--config", preset, *settings, *budget, *fixed)
        unfinished.rename(run)
    return run


def rate(args: argparse.Namespace, run: Path, seed: int) -> dict[str, Any]:
    # All configs meet the same openings, which differ from seed to seed.
    journal = run / f"{args.limit},{args.opponent}.jsonl".replace(os.sep, "_")
    flags = ["--games", args.games, "--seed", str(seed), "--rules", "check-only", "--threads", "1", "--json"]
    report: dict[str, Any] = json.loads(
        chuhe(args.chuhe, "arena", f"{run},{args.limit}", args.opponent, *flags, "--resume", journal)
    )
    return report


def interval(samples: list[list[float]], errors: list[list[float]]) -> float:
    """Return the 95% error of a sum or difference of means, from the seeds' spread but never below the matches' own."""
    freedom = sum(len(elos) - 1 for elos in samples)
    spread = T95[min(freedom, len(T95)) - 1] * math.sqrt(sum(statistics.variance(e) / len(e) for e in samples))
    return max(spread, math.sqrt(sum(error**2 / len(group) ** 2 for group in errors for error in group)))


def main() -> None:
    args = arguments()
    jobs = [(config, seed) for seed in range(1, args.seeds + 1) for config in args.configs]
    with ThreadPoolExecutor(args.jobs) as pool:
        runs = list(pool.map(lambda job: train(args, *job), jobs))
        reports = list(pool.map(lambda run, job: rate(args, run, job[1]), runs, jobs))
    count = len(args.configs)
    elos = [[report["elo"] for report in reports[i::count]] for i in range(count)]
    errors = [[report["elo_error"] for report in reports[i::count]] for i in range(count)]
    print(f"Elo at {args.limit} against {args.opponent}, with 95% intervals")
    for config, own, error in zip(args.configs, elos, errors, strict=True):
        seeds = ", ".join(f"{elo:+.0f} ± {e:.0f}" for elo, e in zip(own, error, strict=True))
        print(f"{statistics.mean(own):+5.0f} ± {interval([own], [error]):3.0f}  {config}  (by seed: {seeds})")
    print(f"Less {args.configs[0]}")
    for config, own, error in zip(args.configs[1:], elos[1:], errors[1:], strict=True):
        lead = statistics.mean(own) - statistics.mean(elos[0])
        print(f"{lead:+5.0f} ± {interval([elos[0], own], [errors[0], error]):3.0f}  {config}")


if __name__ == "__main__":
    main()
