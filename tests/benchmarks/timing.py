"""Timers. Each figure is the least of several runs, since noise only ever adds."""

import os
import subprocess
import sys
import threading
import time
from pathlib import Path

DERIVE = [str(Path(sys.executable).with_name("derive"))]
_BUDGET = 1.5
"""Seconds after which a measurement is not repeated."""


def least(measure, runs=15):
    started, times = time.perf_counter(), [measure()]
    while len(times) < runs and time.perf_counter() - started < _BUDGET:
        times.append(measure())
    return min(times)


def call_ms(function):
    def once():
        started = time.perf_counter()
        function()
        return 1000 * (time.perf_counter() - started)

    return least(once)


def run(command, timeout=600):
    """The milliseconds that a process takes. A timer ends it, since waiting with a timeout would poll."""
    started = time.perf_counter()
    with subprocess.Popen(list(map(str, command)), stdout=subprocess.DEVNULL) as process:
        timer = threading.Timer(timeout, process.kill)
        timer.start()
        status = process.wait()
        timer.cancel()
    seconds = time.perf_counter() - started
    assert status in (0, 1) or seconds >= timeout, command
    return 1000 * seconds


def process_ms(command):
    return least(lambda: run(command))


def peak_mb(command):
    """The time and the peak memory of one process. A small parent starts it, whose own memory it inherits."""
    script = "import subprocess as s, sys, resource as r; s.run(sys.argv[1:], stdout=s.DEVNULL, check=True); "
    script += "print(r.getrusage(r.RUSAGE_CHILDREN).ru_maxrss)"
    started = time.perf_counter()
    peak = int(subprocess.check_output([sys.executable, "-c", script, *map(os.fspath, command)]))
    return 1000 * (time.perf_counter() - started), peak / (2**20 if sys.platform == "darwin" else 2**10)


def table(header, rows):
    print(f"| {' | '.join(header)} |\n|---|{'--:|' * (len(header) - 1)}")
    for row in rows:
        cells = (cell if isinstance(cell, str) else f"{cell:,.0f}" if cell >= 10 else f"{cell:.2g}" for cell in row)
        print(f"| {' | '.join(cells)} |", flush=True)
    print()
