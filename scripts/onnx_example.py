#!/usr/bin/env python3
"""From a xiangqi FEN to a best move, with only onnxruntime and numpy.

Usage: onnx_example.py MODEL.onnx [FEN]
"""

import sys
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import onnxruntime

START = "rnbakabnr/9/1c5c1/p1p1p1p1p/9/9/P1P1P1P1P/1C5C1/9/RNBAKABNR w"

# The rules. The board is flipped for Black, so the mover is always at rank 0.

ROOK, CANNON, HORSE, ELEPHANT, ADVISOR, PAWN, KING = range(7)
MOVER, OPPONENT = range(2)
STRAIGHT = [(1, 0), (-1, 0), (0, 1), (0, -1)]
DIAGONAL = [(1, 1), (1, -1), (-1, 1), (-1, -1)]

Square = tuple[int, int]  # file, rank
Board = dict[Square, tuple[int, int]]  # side, kind
Move = tuple[Square, Square]


def parse(fen: str) -> tuple[Board, bool]:
    """Return the board as the mover sees it, and whether Black is to move."""
    rows, *rest = fen.split()
    black = rest[:1] == ["b"]
    board: Board = {}
    for i, row in enumerate(rows.split("/")):
        file = 0
        for letter in row:
            if not letter.isdigit():
                kind = "rcnbapk".index({"h": "n", "e": "b"}.get(letter.lower(), letter.lower()))
                board[file, i if black else 9 - i] = (int(letter.islower() != black), kind)
            file += int(letter) if letter.isdigit() else 1
    return board, black


def ray(file: int, rank: int, dx: int, dy: int) -> Iterator[Square]:
    while 0 <= (file := file + dx) < 9 and 0 <= (rank := rank + dy) < 10:
        yield file, rank


def reach(board: Board, origin: Square, capturing: bool = True) -> list[Square]:
    """List where a piece could capture, or else where it could go if the square were empty."""
    (x, y), (side, kind) = origin, board[origin]
    squares: list[Square] = []

    def depth(rank: int) -> int:
        return rank if side == MOVER else 9 - rank

    if kind in (ROOK, CANNON):
        for step in STRAIGHT:
            screens = int(kind == CANNON and capturing)
            for square in ray(x, y, *step):
                if screens == 0:
                    squares.append(square)
                if (screens := screens - (square in board)) < 0:
                    break
    elif kind == HORSE:
        legs = [(dx, dy) for dx, dy in STRAIGHT if (x + dx, y + dy) not in board]
        squares = [(x + 2 * dx + turn * dy, y + 2 * dy + turn * dx) for dx, dy in legs for turn in (1, -1)]
    elif kind == ELEPHANT:
        eyes = [(dx, dy) for dx, dy in DIAGONAL if (x + dx, y + dy) not in board]
        squares = [(x + 2 * dx, y + 2 * dy) for dx, dy in eyes if depth(y + 2 * dy) < 5]
    elif kind == PAWN:
        squares = [(x, y + 1 - 2 * side)] + ([(x - 1, y), (x + 1, y)] if depth(y) >= 5 else [])
    else:
        steps = DIAGONAL if kind == ADVISOR else STRAIGHT
        squares = [(x + dx, y + dy) for dx, dy in steps if 3 <= x + dx <= 5 and depth(y + dy) < 3]
    return [(file, rank) for file, rank in squares if 0 <= file < 9 and 0 <= rank < 10]


def targets(board: Board, origin: Square) -> list[Square]:
    """List a piece's moves, pins aside."""
    captures = [s for s in reach(board, origin) if s in board and board[s][0] != board[origin][0]]
    return captures + [s for s in reach(board, origin, capturing=False) if s not in board]


def played(board: Board, move: Move) -> Board:
    after = dict(board)
    after[move[1]] = after.pop(move[0])
    return after


def in_check(board: Board, side: int) -> bool:
    king = next(square for square, piece in board.items() if piece == (side, KING))
    ahead = next((board[s] for s in ray(*king, 0, 1 - 2 * side) if s in board), None)
    return ahead == (1 - side, KING) or any(king in reach(board, s) for s in board if board[s][0] != side)


def legal_moves(board: Board) -> list[Move]:
    moves = [(origin, target) for origin in board if board[origin][0] == MOVER for target in targets(board, origin)]
    return [move for move in moves if not in_check(played(board, move), MOVER)]


# The encoding. The model's "encoding_description" says the same in words.

ENCODING = "tactics-1"


def line_features(board: Board, origin: Square) -> Iterator[int]:
    """Yield what a rook, cannon or king meets along its lines."""
    side, kind = board[origin]
    for step in STRAIGHT:
        met = [board[s] for s in ray(*origin, *step) if s in board][:3]
        pieces = [7 * owner + other for owner, other in met] + [14] * 3
        enemy = [owner != side for owner, _ in met] + [False] * 3
        ahead = kind == KING and step == (0, 1 - 2 * side)
        looker = 4 * side + min(kind, 2) + ahead
        if ahead or (enemy[1] if kind == ROOK else any(enemy)):
            yield 1634 + 15 * (15 * looker + pieces[0]) + pieces[1]
        if kind != ROOK and enemy[2]:
            yield 3434 + 7 * (4 * looker + 2 * enemy[0] + enemy[1]) + met[2][1]


def material_features(board: Board) -> Iterator[int]:
    count = Counter(board.values())
    armies = [9 * count[side, ROOK] + 3 * count[side, CANNON] + count[side, HORSE] for side in (MOVER, OPPONENT)]
    yield 4144 + 27 * armies[MOVER] + armies[OPPONENT]
    for side in (MOVER, OPPONENT):
        yield 3658 + 9 * (27 * side + armies[side]) + 3 * count[1 - side, ELEPHANT] + count[1 - side, ADVISOR]
        for kind, full in enumerate([2, 2, 2, 2, 2, 5]):
            if count[side, kind] < full:
                yield 1260 + 5 * (7 * side + kind) + count[side, kind]


def effect(board: Board, square: Square) -> int:
    """Say what emptying or filling a square does to the attacks among the other officers."""
    after = {s: piece for s, piece in board.items() if s != square} if square in board else {**board, square: (0, PAWN)}
    officers = [{s for s, (owner, kind) in after.items() if owner == side and kind <= HORSE} for side in range(2)]

    def attacks(on: Board, side: int) -> set[Move]:
        return {(hunter, prey) for hunter in officers[side] for prey in reach(on, hunter) if prey in officers[1 - side]}

    was, now = attacks(board, OPPONENT), attacks(after, OPPONENT)
    return bool(attacks(after, MOVER) - attacks(board, MOVER)) + 2 * bool(now - was) + 4 * bool(was - now)


def encode(board: Board, moves: list[Move]) -> tuple[list[int], list[list[int]]]:
    """Return the position's features, and those of each move."""
    reaches = {origin: reach(board, origin) for origin in board}
    effects = {square: effect(board, square) for square in {s for move in moves for s in move}}

    def bearing(side: int, square: Square, but: Square | None = None) -> set[int]:
        return {kind for s, (owner, kind) in board.items() if owner == side and s != but and square in reaches[s]}

    def safety(square: Square, but: Square | None = None) -> int:
        return 0 if not bearing(OPPONENT, square) else 1 if bearing(MOVER, square, but) else 2

    def number(square: Square) -> int:
        return 9 * square[1] + square[0]

    def interest(square: Square) -> int:
        side, kind = board[square]
        if side == MOVER:
            return [64, 64, 64, 128, 128, 128, 0][kind] if safety(square) == 2 else 0
        return ([1, 2, 2, 0, 0, 0, 0] if bearing(OPPONENT, square) else [1, 4, 8, 32, 32, 16, 0])[kind]

    position = [*material_features(board), *([4873] if in_check(board, MOVER) else [])]
    for square, (side, kind) in board.items():
        piece = 7 * side + kind
        position.append(90 * piece + number(square))
        if kind != KING:
            defended = bool(bearing(side, square))
            position += [1330 + 2 * (7 * piece + attacker) + defended for attacker in bearing(1 - side, square)]
        if kind in (ROOK, CANNON, HORSE):
            position.append(1526 + 18 * (3 * side + kind) + len(targets(board, square)))
        if kind in (ROOK, CANNON, KING):
            position += line_features(board, square)

    def move_features(origin: Square, target: Square) -> list[int]:
        kind, victim = board[origin][1], board[target][1] if target in board else KING
        after = played(board, (origin, target))
        tactic = 3 * (3 * (7 * kind + victim) + safety(target, origin)) + safety(origin)
        attackers = sum(1 << attacker for attacker in bearing(OPPONENT, target))
        return [
            90 * kind + number(origin),
            630 + 90 * kind + number(target),
            1260 + 2 * tactic + in_check(after, OPPONENT),
            2142 + 128 * (2 * kind + bool(bearing(MOVER, target, origin))) + attackers,
            3934 + 256 * kind + sum({interest(s) for s in reach(after, target) if s in after}),
            5726 + 8 * (8 * kind + effects[origin]) + (0 if target in board else effects[target]),
        ]

    return position, [move_features(*move) for move in moves]


# The model.


class Evaluation(NamedTuple):
    features: list[int]
    value: float
    wdl: list[float]
    moves: dict[str, float]  # probabilities, by ICCS text


def evaluate(model: onnxruntime.InferenceSession, fens: list[str]) -> Iterator[Evaluation]:
    """Evaluate positions in one batch, each for its side to move."""
    metadata = model.get_modelmeta().custom_metadata_map
    if (metadata.get("game"), metadata.get("encoding")) != ("xiangqi", ENCODING):
        sys.exit(f"The model is for {metadata.get('game')} {metadata.get('encoding')}, not xiangqi {ENCODING}.")
    positions = []
    for board, black in map(parse, fens):
        moves = legal_moves(board)
        names = ["".join(f"{'abcdefghi'[x]}{9 - y if black else y}" for x, y in move) for move in moves]
        positions.append((names, *encode(board, moves)))
    counts = np.array([np.bincount(f, minlength=int(metadata["inputs"])) for _, f, _ in positions], np.float32)
    wdl, value, scores = model.run(["wdl", "value", "move_scores"], {"features": counts})
    for i, (names, features, move_features) in enumerate(positions):
        logits = np.array([scores[i, rows].sum() for rows in move_features])
        odds = np.exp(logits - logits.max(initial=-np.inf))
        yield Evaluation(features, float(value[i, 0]), wdl[i].tolist(), dict(zip(names, (odds / odds.sum()).tolist())))


if __name__ == "__main__":
    if len(sys.argv) not in (2, 3):
        sys.exit(__doc__)
    (result,) = evaluate(onnxruntime.InferenceSession(sys.argv[1]), sys.argv[2:] or [START])
    print(f"value {result.value:+.4f}")
    print("bestmove", max(result.moves, key=lambda move: result.moves[move], default="(none)"))
