#!/usr/bin/env python3
"""Check onnx_example.py and an exported model against `chuhe eval`.

Usage: check_onnx.py CHUHE [NET]

It needs onnxruntime and numpy. With no NET it trains one for a moment.
"""

import sys
import tempfile
from pathlib import Path
from typing import Any

import onnxruntime

import checking
import onnx_example

POSITIONS = 1000
TOLERANCE = 1e-4
MATED = "R3k4/R8/9/9/9/9/9/9/9/3K5 b"


def largest_gap(got: onnx_example.Evaluation, want: dict[str, Any]) -> float:
    moves = {move["move"]: move["probability"] for move in want["moves"]}
    if sorted(got.features) != want["inputs"]:
        sys.exit(f"{want['fen']}: the features are {sorted(got.features)}, not {want['inputs']}")
    if got.moves.keys() != moves.keys():
        sys.exit(f"{want['fen']}: the moves are {sorted(got.moves)}, not {sorted(moves)}")
    pairs = {name: (x, want[name]) for name, x in zip(["value", "win", "draw", "loss"], [got.value, *got.wdl])}
    pairs |= {move: (got.moves[move], probability) for move, probability in moves.items()}
    for name, (x, y) in pairs.items():
        if not abs(x - y) <= TOLERANCE:
            sys.exit(f"{want['fen']}: {name} is {x}, not {y}")
    return float(max(abs(x - y) for x, y in pairs.values()))


def check(binary: str, nets: list[str], folder: Path) -> None:
    run = checking.brief_run(binary, folder)
    net, path = Path(nets[0]) if nets else run, folder / "model.onnx"
    checking.chuhe(binary, "export", net, "--format", "onnx", "--out", path)
    fens = [onnx_example.START, MATED, *checking.sample_fens(binary, run, folder, POSITIONS - 2)]
    model = onnxruntime.InferenceSession(path)
    if "encoding_description" not in model.get_modelmeta().custom_metadata_map:
        sys.exit("The model does not describe its encoding.")
    # Two sizes of batch show that the size is free.
    results = [*onnx_example.evaluate(model, fens[:1]), *onnx_example.evaluate(model, fens[1:])]
    gap = max(largest_gap(*pair) for pair in zip(results, checking.evaluations(binary, net, fens), strict=True))
    print(f"{len(fens)} positions agree; the largest gap is {gap:.1e}.")


if __name__ == "__main__":
    if len(sys.argv) not in (2, 3):
        sys.exit(__doc__)
    with tempfile.TemporaryDirectory() as temporary:
        check(sys.argv[1], sys.argv[2:], Path(temporary))
