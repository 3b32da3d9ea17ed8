#!/usr/bin/env python3
"""Measures what recording adds on a real GPU.

usage: gpu.py BUILD
"""

import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

ROUNDS = 35
WORKLOADS = {
    "200,000 empty launches": ["launches", "200000"],
    "the same beside 1 GiB of idle pinned memory": ["launches", "200000", "idle-pinned"],
    "200 kernels, timed by events": ["event_timed", "200"],
}


def seconds(build: Path, mode: list[str], workload: list[str]) -> float:
    program = build / "programs/overheads"
    backend = ["--backend", "hip"] if Path("/dev/kfd").exists() else ["--kernels", f"{program}.fatbin"]
    command = [str(build / "bin/hiptape"), *mode, *backend, "--", str(program), *workload]
    return float(subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout)


def main() -> None:
    build = Path(sys.argv[1])
    with tempfile.TemporaryDirectory() as folder:
        record = ["record", "-o", f"{folder}/trace.hiptape"]
        for title, workload in WORKLOADS.items():
            pairs = [(seconds(build, ["run"], workload), seconds(build, record, workload)) for _ in range(ROUNDS)]
            plain, recorded = (statistics.median(times) for times in zip(*pairs))
            spread = max(pair[0] for pair in pairs) / min(pair[0] for pair in pairs) - 1
            print(
                f"{title}: {plain * 1e3:.3f} ms run, {recorded * 1e3:.3f} ms recorded, {recorded / plain - 1:+.2%}"
                f" (runs spread over {spread:.1%})",
                flush=True,
            )


if __name__ == "__main__":
    main()
