#!/usr/bin/env python3
"""Measures hiptape's costs beside their baselines, through its command line, and prints docs/performance.md's table.

usage: run.py BUILD
"""

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

CALLS = 5_000_000
TRANSFERS = 8
TRANSFER_BYTES = 64 << 20  # As in overheads.hip.
REPEATS = 3


@dataclass
class Run:
    seconds: float  # Of the whole command.
    output: bytes
    cpu_seconds: float  # User and system, of all its processes.

    @property
    def loop_seconds(self) -> float:
        """What the program's own loop took, by the machine's clock."""
        return float(self.output)


def execute(*command: str | Path, expected: int = 0, stdout: int = subprocess.PIPE) -> Run:
    began = time.perf_counter()
    with subprocess.Popen(command, stdout=stdout, stderr=subprocess.DEVNULL) as process:
        output = process.stdout.read() if process.stdout else b""
        _, status, usage = os.wait4(process.pid, 0)
    if os.waitstatus_to_exitcode(status) != expected:
        sys.exit(f"failed: {' '.join(map(str, command))}")
    return Run(time.perf_counter() - began, output, usage.ru_utime + usage.ru_stime)


def execute_with_peak(*command: str | Path, expected: int = 0) -> tuple[Run, float]:
    """Also gives the peak memory of its largest process, in MB."""
    # A child of Python's starts with Python's peak, so `time` has to come between them.
    with tempfile.NamedTemporaryFile("r") as peak:
        run = execute("time", "-qf", "%M", "-o", peak.name, *command, expected=expected, stdout=subprocess.DEVNULL)
        return run, int(peak.read()) * 1024 / 1e6


def best(measure: Callable[[], float]) -> float:
    return min(measure() for _ in range(REPEATS))


def row(what: str, measured: str, baseline: str, ratio: str) -> None:
    print(f"| {what} | {measured} | {baseline} | {ratio} |", flush=True)


class Bench:
    def __init__(self, build: Path, folder: Path) -> None:
        self.hiptape = build / "bin/hiptape"
        self.program = build / "programs/overheads"
        self.folder = folder
        self.trace = folder / "trace.hiptape"

    def command(self, mode: str, *scenario: str | int) -> list[str | Path]:
        options: list[str | Path] = [self.trace] if mode == "replay" else []
        if mode == "record":
            self.trace.unlink(missing_ok=True)
            options = ["--backend", "mock", "-o", self.trace]
        return [self.hiptape, mode, *options, "--", self.program, *map(str, scenario)]

    def under(self, mode: str, *scenario: str | int) -> Run:
        return execute(*self.command(mode, *scenario))

    def loop(self, mode: str, *scenario: str | int) -> float:
        return best(lambda: self.under(mode, *scenario).loop_seconds)

    def yardstick(self) -> float:
        """What uftrace adds to one library call, in seconds."""
        command: list[str | Path] = [self.program, "library_calls", str(CALLS)]
        traced = best(lambda: execute("uftrace", "record", "--force", "-d", self.folder / "u", *command).loop_seconds)
        return (traced - best(lambda: execute(*command).loop_seconds)) / CALLS

    def calls(self) -> None:
        unit = self.yardstick()

        def per_call(what: str, seconds: float) -> None:
            row(what, f"{seconds / CALLS * 1e9:.0f} ns", f"U = {unit * 1e9:.0f} ns", f"{seconds / CALLS / unit:.2f} U")

        launch = self.loop("run", "launches", CALLS)
        per_call("Mock launch", launch)
        per_call("Mock hipMalloc + hipFree", self.loop("run", "allocations", CALLS))
        for what, order in (("The same", "newest"), ("Freeing the oldest", "oldest"), ("Freeing any", "random")):
            per_call(f"{what} among a million blocks", self.loop("run", "allocations", CALLS, "crowded", order))
        contended = self.loop("run", "two_threads", CALLS // 2)
        per_call("Added by recording, two threads", self.loop("record", "two_threads", CALLS // 2) - contended)
        per_call("Added by recording, one thread", self.loop("record", "launches", CALLS) - launch)
        per_call("Replayed launch", self.loop("replay", "launches", CALLS))
        row("Trace of those launches", f"{self.trace.stat().st_size / CALLS:.2f} bytes a call", "", "")

    def uploads(self) -> None:
        size = TRANSFERS * TRANSFER_BYTES / 1e9
        added = self.loop("record", "uploads", TRANSFERS) - self.loop("run", "uploads", TRANSFERS)
        copying = self.loop("run", "uploads", TRANSFERS, "memcpy")
        row("Recording uploads", f"{size / added:.1f} GB/s", f"memcpy {size / copying:.1f}", f"{copying / added:.2f}×")

    def downloads(self, kind: str) -> None:
        plain, packed = self.folder / "noise", self.folder / "noise.zst"
        plain.write_bytes(execute(self.program, "write_noise", "1", kind).output)
        packing = best(lambda: execute("zstd", "-1", "-qf", plain, "-o", packed).seconds)
        unpacking = best(lambda: execute("zstd", "-d", "-qf", packed, "-o", os.devnull).seconds)
        for what, mode, baseline in (("Recording", "record", packing), ("Replaying", "replay", unpacking)):
            seconds = self.loop(mode, "downloads", TRANSFERS, kind) / TRANSFERS
            rates = [f"{TRANSFER_BYTES / 1e9 / each:.2f} GB/s" for each in (seconds, baseline)]
            row(f"{what} {kind} downloads", rates[0], f"zstd {rates[1]}", f"{baseline / seconds:.2f}×")
        ours, theirs = self.trace.stat().st_size / TRANSFERS, packed.stat().st_size
        row("Their size", f"{ours / TRANSFER_BYTES:.3f}", f"zstd {theirs / TRANSFER_BYTES:.3f}", f"{ours / theirs:.2f}×")

    def repeated_downloads(self) -> None:
        sizes = []
        for count in (1, 1 + TRANSFERS):
            self.under("record", "downloads", count, "repeated")
            sizes.append(self.trace.stat().st_size)
        each = (sizes[1] - sizes[0]) / TRANSFERS
        row("Size of a repeated download", f"{each:.0f} bytes", f"raw {TRANSFER_BYTES >> 20} MiB", "")

    def start_up_and_memory(self) -> None:
        for mode in ("run", "record", "replay"):
            seconds = min(self.under(mode, "start_up").seconds for _ in range(20))
            row(f"Start to exit, {mode}", f"{seconds * 1e3:.1f} ms", "", "")
        for what, scenario in (
            ("10 million calls", ("launches", 10_000_000)),
            ("100 million calls", ("launches", 100_000_000)),
            ("10 GB down", ("downloads", 150)),
        ):
            peaks = [execute_with_peak(*self.command(mode, *scenario))[1] for mode in ("run", "record", "replay")]
            row(f"Peak memory, {what}: record, replay", f"{peaks[1]:.0f}, {peaks[2]:.0f} MB", f"run {peaks[0]:.0f} MB", "")


def main() -> None:
    print("| What | hiptape | Baseline | Ratio |\n|---|--:|--:|--:|")
    with tempfile.TemporaryDirectory() as folder:
        bench = Bench(Path(sys.argv[1]).resolve(), Path(folder))
        bench.calls()
        bench.start_up_and_memory()
        bench.uploads()
        for kind in ("f32", "f16", "bf16"):
            bench.downloads(kind)
        bench.repeated_downloads()


if __name__ == "__main__":
    main()
