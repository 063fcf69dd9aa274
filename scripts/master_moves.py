#!/usr/bin/env python3
"""Say how often a network's first choice, with no search, is the move that a master played.

Usage: master_moves.py CHUHE TABLE NET...
TABLE is tab-separated, with the columns fen and move.
"""

import csv
import math
import sys
from pathlib import Path

from checking import evaluations


def main(binary: str, table: str, *nets: str) -> None:
    with open(table, encoding="utf-8-sig", newline="") as file:
        rows = list(csv.DictReader(file, delimiter="\t"))
    if not rows or not {"fen", "move"} <= rows[0].keys():
        sys.exit(f"{table} has no rows with the columns fen and move")
    for net in nets:
        found = evaluations(binary, Path(net), [row["fen"] for row in rows])
        hits = sum(e["moves"][0]["move"] == row["move"] for e, row in zip(found, rows, strict=True))
        share = hits / len(rows)
        error = 1.96 * math.sqrt(share * (1 - share) / len(rows))
        print(f"{share:.1%} ± {error:.1%}  ({hits} of {len(rows)})  {net}")


if __name__ == "__main__":
    if len(sys.argv) < 4:
        sys.exit(__doc__)
    main(*sys.argv[1:])
