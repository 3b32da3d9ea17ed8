#!/usr/bin/env python3
"""Checks that take too long for CI: many replays of each GPU trace on a busy machine, and many killed recordings.

usage: endurance.py BUILD [REPLAYS [KILLS]]
"""

import os
import random
import signal
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

TRACES = Path(__file__).resolve().parent.parent / "traces"


def failed_replays(build: Path, session: str, count: int) -> int:
    name = session.split()[0]
    program, *arguments = session.split(" -- ")[1].split()
    command = [str(build / "bin/hiptape"), "replay", str(TRACES / f"{name}.hiptape"), "--", str(build / program)]
    expected = (TRACES / f"{name}.txt").read_text()
    failures, slowest = 0, 0.0
    for _ in range(count):
        began = time.perf_counter()
        outcome = subprocess.run(command + arguments, capture_output=True, text=True, check=False)
        slowest = max(slowest, time.perf_counter() - began)
        if f"{outcome.stdout}[status {outcome.returncode}]\n" != expected:
            failures += 1
            print(outcome.stdout, outcome.stderr, file=sys.stderr)
    print(f"{name}: {failures} of {count} replays failed; the slowest took {slowest:.2f} s", flush=True)
    return failures


def kill_loses_calls(build: Path, seed: int) -> bool:
    """Kills a recorded program at a random moment. It has printed a byte for each call that it completed."""
    hiptape = str(build / "bin/hiptape")
    with tempfile.TemporaryDirectory() as folder:
        trace = f"{folder}/trace"
        command = [hiptape, "record", "--backend", "mock", "-o", trace, "--", str(build / "programs/process"), "counts"]
        with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as process:
            assert process.stdout is not None
            pid = int(process.stdout.readline())
            time.sleep(random.Random(seed).uniform(0, 0.01))
            os.kill(pid, signal.SIGKILL)
            completed = len(process.stdout.read())
        dump = subprocess.run([hiptape, "dump", trace], capture_output=True, check=True).stdout
        return dump.count(b"hipLaunchKernel") - completed not in (0, 1)


def main() -> None:
    build = Path(sys.argv[1]).resolve()
    replays = int(sys.argv[2]) if len(sys.argv) > 2 else 200
    kills = int(sys.argv[3]) if len(sys.argv) > 3 else 500
    sessions = [line for line in (TRACES / "sessions.txt").read_text().splitlines() if not line.startswith("#")]
    # Running them all at once is what keeps the machine busy.
    with ThreadPoolExecutor(len(sessions)) as pool:
        failures = sum(pool.map(lambda session: failed_replays(build, session, replays), sessions))
        lossy = sum(pool.map(lambda seed: kill_loses_calls(build, seed), range(kills)))
    print(f"{lossy} of {kills} killed recordings lost a call")
    sys.exit(1 if failures or lossy else 0)


if __name__ == "__main__":
    main()
