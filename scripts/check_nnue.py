#!/usr/bin/env python3
"""Check that Fairy-Stockfish uses an exported network, and evaluates as `chuhe eval` does.

Usage: check_nnue.py CHUHE UCI_JS [FILE.nnue]

UCI_JS is uci.js of the npm package fairy-stockfish-nnue.wasm, which needs node.
With no FILE it trains one for a moment.
"""

import os
import subprocess
import sys
import tempfile
import threading
from pathlib import Path

import checking

POSITIONS = 200
TIMEOUT_SECONDS = 300
# The engine prints two decimals.
TOLERANCE = 0.005 + 1e-9
# Self-play seldom gets down to the smallest buckets.
ENDINGS = ["3k5/9/9/9/9/9/9/9/4K4/8R w", "9/5k3/4a4/9/2p6/9/9/3KB4/9/1C7 b", "2b1k4/9/9/4n4/9/P8/9/4BA3/9/c4K2R w"]


class Engine:
    def __init__(self, uci_js: str, nnue: Path) -> None:
        self.process = subprocess.Popen(
            ["node", "--no-experimental-fetch", uci_js],
            env={**os.environ, "UCI_NNUE_FILE": str(nnue)},
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            encoding="utf-8",
        )
        self.watchdog = threading.Timer(TIMEOUT_SECONDS, self.process.kill)
        self.watchdog.start()

    def ask(self, commands: list[str], last: str) -> list[str]:
        """Return the answer, up to the line that begins with last."""
        assert self.process.stdin and self.process.stdout
        print(*commands, sep="\n", file=self.process.stdin, flush=True)
        lines = []
        for line in self.process.stdout:
            # After refusing a network, the engine hangs.
            if line.startswith("info string ERROR"):
                sys.exit(f"The engine refused the network: {line}")
            lines.append(line)
            if line.startswith(last):
                return lines
        sys.exit(f"The engine ended or hung after {commands}.")

    def close(self) -> None:
        self.watchdog.cancel()
        self.process.kill()
        self.process.wait()


def compare(engine: Engine, expected: dict[str, float]) -> None:
    engine.ask(["uci", "setoption name UCI_Variant value xiangqi", "isready"], "readyok")
    search = engine.ask(["position startpos", "go nodes 1000"], "bestmove")
    if not any("NNUE evaluation using" in line for line in search):
        sys.exit("The engine does not use the network:\n" + "".join(search))
    compared = []
    for fen, want in expected.items():
        answer = engine.ask([f"position fen {fen}", "eval"], "Final evaluation")
        if "in check" not in answer[-1]:
            got = float(next(line for line in answer if line.startswith("NNUE evaluation")).split()[2])
            if abs(got - want) > TOLERANCE:
                sys.exit(f"{fen}: the engine has {got}, and chuhe {want:.4f}")
            compared.append(got)
    if len(set(compared)) < POSITIONS // 10:
        sys.exit(f"Too few scores differ to show anything: {compared}")
    print(f"The engine uses the network, and agrees in {len(compared)} positions.")


def check(binary: str, uci_js: str, files: list[str], folder: Path) -> None:
    run = checking.brief_run(binary, folder)
    nnue = Path(files[0]) if files else folder / "xiangqi-check.nnue"
    if not files:
        checking.chuhe(binary, "export", run, "--format", "nnue", "--time", "3s", "--out", nnue)
    fens = ENDINGS + checking.sample_fens(binary, run, folder, POSITIONS)
    expected = {e["fen"]: e["red_pawns"] for e in checking.evaluations(binary, nnue, fens)}
    engine = Engine(uci_js, nnue)
    try:
        compare(engine, expected)
    finally:
        engine.close()


if __name__ == "__main__":
    if len(sys.argv) not in (3, 4):
        sys.exit(__doc__)
    with tempfile.TemporaryDirectory() as temporary:
        check(sys.argv[1], sys.argv[2], sys.argv[3:], Path(temporary))
