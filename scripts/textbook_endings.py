#!/usr/bin/env python3
"""Show the scores that Chuhe gives to textbook endings, which Red either wins or cannot win.

Usage: textbook_endings.py CHUHE FOLDER [ANALYSE FLAG...]
FOLDER has a JSON file for each ending, with a list whose first element has a fen. A name with 和 in it is a draw.
"""

import json
import statistics
import sys
from pathlib import Path

from checking import chuhe

NODES = 100_000
CLEAR_LEAD = 100


def red_score(binary: str, fen: str, flags: tuple[str, ...]) -> tuple[int, bool]:
    """Return Red's score, and whether a table gave it."""
    found = json.loads(chuhe(binary, "analyse", "--fen", fen, "--nodes", str(NODES), "--threads", "1", "--lines", "1", "--json", *flags))
    best = found["lines"][0]
    return (-1 if fen.split()[1] == "b" else 1) * best["score"], best.get("exact", False)


def main(binary: str, folder: str, *flags: str) -> None:
    scores: dict[tuple[bool, bool], list[tuple[int, str]]] = {}
    for path in sorted(Path(folder).glob("*.json")):
        score, exact = red_score(binary, json.loads(path.read_text(encoding="utf-8-sig"))[0]["fen"], flags)
        scores.setdefault(("和" in path.stem, exact), []).append((score, path.stem))
    for (drawn, exact), found in sorted(scores.items()):
        values = sorted(score for score, _ in found)
        print(
            f"{len(values)} {'draws' if drawn else 'wins'} {'in' if exact else 'beyond'} the tables: from {values[0]} to {values[-1]},",
            f"median {statistics.median(values):.0f}, {sum(v < CLEAR_LEAD for v in values)} under {CLEAR_LEAD}",
        )
        if exact and (other := [name for score, name in found if (score == 0) != drawn]):
            print("  the tables disagree with the name of", ", ".join(other))


if __name__ == "__main__":
    if len(sys.argv) < 3:
        sys.exit(__doc__)
    main(*sys.argv[1:])
