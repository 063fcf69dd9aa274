#!/usr/bin/env python3
"""Say how often a review marks a planted loss of a piece, and how often it calls a master's own move a blunder.

Usage: review_marks.py CHUHE ENGINE RECORDS...
ENGINE is a UCI engine with ranks 0 to 9, such as Pikafish. It only decides which moves clearly lose a piece.
"""

import json
import math
import random
import subprocess
import sys
from collections import Counter
from typing import Any

from checking import chuhe

PLANTED_PER_GAME = 3
# In the engine's hundredths of a pawn: a game within UNDECIDED is still open, and a clear loss costs CLEAR.
UNDECIDED, CLEAR = 200, 200
PIECES = "rncRNC"


class Engine:
    def __init__(self, path: str) -> None:
        self.process = subprocess.Popen([path], stdin=subprocess.PIPE, stdout=subprocess.PIPE, encoding="utf-8")

    def search(self, fen: str, moves: list[str]) -> tuple[int, str]:
        """Return the mover's score and its best move."""
        assert self.process.stdin and self.process.stdout
        print(f"position fen {fen} moves {' '.join(moves)}\ngo nodes 10000", file=self.process.stdin, flush=True)
        score = 0
        for line in self.process.stdout:
            words = line.split()
            if "score" in words:
                kind, size = words[words.index("score") + 1 :][:2]
                score = int(size) if kind == "cp" else 9999 if int(size) > 0 else -9999
            if words[:1] == ["bestmove"]:
                return score, words[1]
        sys.exit("the engine has stopped")


def piece_on(fen: str, square: str) -> str:
    row = fen.split()[0].split("/")[9 - int(square[1])]
    return "".join("." * int(sign) if sign.isdigit() else sign for sign in row)[ord(square[0]) - ord("a")]


def as_pgn(games: list[tuple[str, list[str]]]) -> str:
    return "".join(f'[FEN "{fen}"]\n{" ".join(moves)} *\n' for fen, moves in games)


def objects(binary: str, *args: str, stdin: str = "") -> list[dict[str, Any]]:
    return [json.loads(line) for line in chuhe(binary, *args, stdin=stdin).splitlines()]


def losing_move(engine: Engine, fen: str, moves: list[str], before: int) -> str | None:
    """Find a quiet move of a rook, horse or cannon that the engine answers by taking that piece, with a clear gain."""
    for move in moves:
        if piece_on(fen, move[:2]) in PIECES and piece_on(fen, move[2:]) == ".":
            after, reply = engine.search(fen, [move])
            if reply[2:] == move[2:] and before + after >= CLEAR:
                return move
    return None


def share(hits: int, total: int) -> str:
    p = hits / max(total, 1)
    return f"{p:.1%} ± {1.96 * math.sqrt(p * (1 - p) / max(total, 1)):.1%} ({hits} of {total})"


def main(binary: str, engine_path: str, *records: str) -> None:
    engine, rng = Engine(engine_path), random.Random(1)
    games = [g for g in objects(binary, "convert", *records, "--to", "json") if len(g["moves"]) >= 20]
    cuts = [(g["fen"], g["moves"][:ply]) for g in games for ply in rng.sample(range(len(g["moves"])), PLANTED_PER_GAME)]
    fens = [g["final_fen"] for g in objects(binary, "convert", "-", "--to", "json", stdin=as_pgn(cuts))]
    planted: list[tuple[str, list[str]]] = []
    undecided: list[bool] = []
    for position in objects(binary, "eval", "builtin", "--fens", "-", "--json", stdin="\n".join(fens)):
        fen, moves = position["fen"], sorted(m["move"] for m in position["moves"])
        before, _ = engine.search(fen, [])
        if move := losing_move(engine, fen, rng.sample(moves, len(moves)), before):
            planted.append((fen, [move]))
            undecided.append(abs(before) <= UNDECIDED)
    marked = ["mark" in g["plies"][0] for g in objects(binary, "review", "-", "--to", "json", stdin=as_pgn(planted))]
    print("Planted losses that are marked:", share(sum(marked), len(marked)))
    print("The same, while the game was undecided:", share(sum(m and u for m, u in zip(marked, undecided, strict=True)), sum(undecided)))

    whole = as_pgn([(g["fen"], g["moves"]) for g in rng.sample(games, min(len(games), 20))])
    marks = Counter(ply.get("mark") for g in objects(binary, "review", "-", "--to", "json", stdin=whole) for ply in g["plies"])
    for mark in ("blunder", "mistake", "inaccuracy"):
        print(f"The masters' own moves with the mark {mark}:", share(marks[mark], marks.total()))


if __name__ == "__main__":
    if len(sys.argv) < 4:
        sys.exit(__doc__)
    main(*sys.argv[1:])
