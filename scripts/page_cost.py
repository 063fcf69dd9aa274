#!/usr/bin/env python3
"""Measure what --serve costs a run that is watched: page_cost.py CHUHE [POSITIONS]. It needs Linux.

Two runs with one seed do the same work. They share one core, so that a drift in its speed meets both.
"""

import json
import os
import re
import subprocess
import sys
import tempfile
import time
import urllib.request
from concurrent.futures import ThreadPoolExecutor

POLL_SECONDS = 2  # as the page does


def watch(address: str) -> int:
    """Ask for news until the run ends, and return the number of generations seen."""
    opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    known = 0
    while True:
        try:
            with opener.open(f"{address}api/run?after={known}") as reply:
                known = json.load(reply)["state"]["generation"]
        except OSError:
            return known
        time.sleep(POLL_SECONDS)


def cpu_seconds(binary: str, positions: str, serve: bool) -> float:
    with tempfile.TemporaryDirectory() as folder:
        command = [binary, "run", "--dir", f"{folder}/run", "--threads", "1", "--seed", "1", "--positions", positions]
        page = ["--serve", "--addr", "127.0.0.1:0"] if serve else []
        run = subprocess.Popen(command + page, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, encoding="utf-8")
        assert run.stdout is not None
        watched = 0
        for line in run.stdout:
            if address := re.search(r"http://127\.0\.0\.1:\d+/", line):
                watched = watch(address[0])
        _, status, usage = os.wait4(run.pid, 0)
        if status != 0 or (serve and watched == 0):
            sys.exit("a run failed, or its page was never read")
        return usage.ru_utime + usage.ru_stime


def main() -> None:
    if len(sys.argv) not in (2, 3):
        sys.exit(__doc__)
    binary, positions, *_ = [*sys.argv[1:], "400000"]
    os.sched_setaffinity(0, {min(os.sched_getaffinity(0))})
    with ThreadPoolExecutor(2) as pool:
        alone, served = pool.map(lambda serve: cpu_seconds(binary, positions, serve), [False, True])
    print(f"{alone:.2f} CPU-s alone and {served:.2f} with the page: {100 * (served / alone - 1):+.1f}%")


if __name__ == "__main__":
    main()
