"""What the scripts share."""

import json
import random
import subprocess
import sys
from pathlib import Path
from typing import Any


def chuhe(binary: str, *args: str | Path, stdin: str = "") -> str:
    """Run a command that must succeed, and return its standard output."""
    done = subprocess.run([binary, *args], input=stdin, capture_output=True, encoding="utf-8", check=False)
    if done.returncode != 0:
        sys.exit(f"chuhe {args[0]} ended with status {done.returncode}:\n{done.stderr}")
    return done.stdout


def brief_run(binary: str, folder: Path) -> Path:
    """Train for a moment, so that no weight keeps its tame first value."""
    run = folder / "run"
    chuhe(binary, "run", "--dir", run, "--config", "smoke", "--threads", "1", "--seed", "1", "--positions", "10000")
    return run


def sample_fens(binary: str, run: Path, folder: Path, count: int) -> list[str]:
    """Pick different positions of a run, checks and captures included."""
    plain = folder / "positions.plain"
    chuhe(binary, "export", run, "--format", "plain", "--tactical", "--out", plain)
    fens = sorted({line.removeprefix("fen ") for line in plain.read_text().splitlines() if line.startswith("fen ")})
    return random.Random(1).sample(fens, count)


def evaluations(binary: str, net: Path, fens: list[str]) -> list[dict[str, Any]]:
    lines = chuhe(binary, "eval", net, "--fens", "-", "--json", stdin="\n".join(fens)).splitlines()
    return [json.loads(line) for line in lines]
