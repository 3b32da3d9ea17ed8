#!/usr/bin/env python3
"""Measures each command at one size and at ten times that, and prints the tables of docs/scaling.md and faults.md.

usage: scaling.py BUILD [PATTERN]     Only the rows whose names match the regular expression.
"""

import os
import re
import sys
import tempfile
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from run import REPEATS, execute, execute_with_peak

Command = list[str | Path]

# What it is, the scenario of scaling.hip with its variants, and the smaller size.
JOBS = [
    ("Mixed calls", "mixed", 100_000),
    ("Threads at once, 2,000 calls each", "threads", 64),
    ("Threads in turn, 12 calls each", "short_threads", 500),
    ("Graph: a chain captured, updated, launched", "graph_chain", 10_000),
    ("Graph: a fan of streams with downloads", "graph_fan", 1000),
    ("Graph: a fan built and edited by node", "graph_nodes", 10_000),
    ("Graph: launches of 20 nodes", "graph_launches", 10_000),
    ("Graphs with memory nodes", "graph_memory", 2000),
    ("2D copies and sets, rows of 1 KiB", "rows", 3000),
    ("2D, rows of 8 bytes", "rows narrow", 100_000),
    ("3D, rows of 8 bytes", "rows narrow 3d", 100_000),
    ("Blocks from a pool", "pool_blocks", 20_000),
    ("Pages of virtual memory", "mappings", 1000),
    ("Pinned buffers with launches", "host_buffers", 2000),
    ("Managed buffers with launches", "host_buffers managed", 2000),
    ("Pinned buffers, and one shared on the device", "host_buffers shared", 200),
    ("Small downloads under way", "small_copies", 20_000),
    ("Small downloads and uploads under way", "small_copies both_ways", 10_000),
    ("Streams with downloads", "streams", 1000),
    ("Streams with downloads, each waited for", "streams synchronised", 1000),
    ("Streams in a chain", "streams chained", 200),
    ("Events", "events", 20_000),
    ("Callbacks", "callbacks", 5000),
    ("Fat binaries with a kernel and a variable", "kernels", 2000),
    ("Modules", "modules", 1000),
    ("Steps round eight devices", "devices", 20_000),
]
TOOL_CALLS = 100_000
RULE_CALLS = 2_000_000
RULES = {
    "for other calls": "hipEventCreate:error=OutOfMemory",
    "`launch:fault=` for another kernel": "launch:fault=trap:kernel=other",
    "`launch:error=` for another kernel": "launch:error=OutOfMemory:kernel=other",
    "`memory,set` with another size": "memory,set:error=OutOfMemory:size=1GiB+",
    "`all` on another device": "all:error=OutOfMemory:device=1",
    "`all` with a `when=` that never comes": "all:error=OutOfMemory:when=1000000000",
}
RULE_LOOPS = {
    "`hipGetDevice`": "hipGetDevice",
    "`<<<>>>`": "launch",
    "The same on a stream": "launch stream",
    "`hipMemsetAsync`": "hipMemsetAsync",
    "`hipMalloc` and `hipFree`": "hipMalloc",
}


@dataclass
class Cost:
    seconds: float
    peak_mb: float


def growth_text(small: Cost, large: Cost) -> str:
    time = f"{large.seconds * 1e3:.0f} ms ({large.seconds / small.seconds:.0f}×)"
    return f"{time}, {large.peak_mb:.0f} MB ({large.peak_mb / small.peak_mb:.0f}×)"


def print_row(*cells: str) -> None:
    print(f"| {' | '.join(cells)} |", flush=True)


class Bench:
    def __init__(self, build: Path, folder: Path, pattern: str) -> None:
        self.hiptape = build / "bin/hiptape"
        self.program = build / "programs/scaling"
        self.library_caller = build / "programs/overheads"
        self.folder = folder
        self.pattern = re.compile(pattern)

    def cost(self, command: Command, expected: int = 0) -> Cost:
        seconds: list[float] = []
        while len(seconds) < REPEATS and sum(seconds) < 3:
            run, peak_mb = execute_with_peak(*command, expected=expected)
            seconds.append(run.cpu_seconds)
        return Cost(min(seconds), peak_mb)

    def table(self, *headings: str) -> None:
        print(f"\n| {' | '.join(headings)} |\n|---|{'--:|' * (len(headings) - 1)}")

    def row(self, name: str, cells: Callable[[], list[str]]) -> None:
        if self.pattern.search(name):
            print_row(name, *cells())

    def job(self, scenario: str, size: int) -> Command:
        name, *variants = scenario.split()
        return ["--", self.program, name, str(size), *variants]

    def trace(self, scenario: str, size: int) -> Path:
        path = self.folder / f"{scenario}-{size}.hiptape"
        if not path.exists():
            execute(self.hiptape, "record", "--backend", "mock", "-o", path, *self.job(scenario, size))
        return path

    def modes(self, scenario: str, size: int) -> list[Cost]:
        trace = self.folder / "job.hiptape"
        devices: Command = ["--device-count", "8" if scenario == "devices" else "1"]
        modes: list[Command] = [
            ["run", *devices],
            ["run", "--check", *devices],
            ["record", "--backend", "mock", "-o", trace, *devices],
            ["replay", trace],
        ]
        return [self.cost([self.hiptape, *mode, *self.job(scenario, size)]) for mode in modes]

    def jobs(self) -> None:
        self.table("Job", "10 N", "run", "run --check", "record", "replay")
        for name, scenario, size in JOBS:

            def cells() -> list[str]:
                small, large = self.modes(scenario, size), self.modes(scenario, 10 * size)
                return [f"{10 * size:,}", *map(growth_text, small, large)]

            self.row(name, cells)

    def peer(self, *command: str) -> float:
        """What a command of uftrace takes for as many calls as the larger trace has."""
        data = self.folder / "uftrace"
        if not data.exists():
            calls = str(10 * TOOL_CALLS)
            execute("uftrace", "record", "--force", "-d", data, self.library_caller, "library_calls", calls)
        return self.cost(["uftrace", *command, "--no-pager", "-d", data]).seconds

    def tool(self, name: str, command: Callable[[int], Command], size: int, peer: str = "", expected: int = 0) -> None:
        def cells() -> list[str]:
            small, large = (self.cost([self.hiptape, *command(each)], expected) for each in (size, 10 * size))
            theirs = self.peer(*peer.split()) if peer else 0
            comparison = [f"`uftrace {peer}` {theirs * 1e3:.0f} ms", f"{theirs / large.seconds:.1f}×"]
            return [f"{10 * size:,}", growth_text(small, large), *(comparison if peer else ["", ""])]

        self.row(name, cells)

    def tools(self) -> None:
        self.table("Command", "10 N", "hiptape", "Peer", "Speed")
        for name, words, peer in (
            ("info", ["info"], "report"),
            ("dump", ["dump"], "replay"),
            ("dump --json", ["dump", "--json"], "dump --chrome"),
            ("export", ["export", "-o", os.devnull], "dump --chrome"),
        ):
            self.tool(f"`{name}`, calls", lambda size: [*words, self.trace("mixed", size)], TOOL_CALLS, peer)
        self.tool("`dump`, threads at once", lambda size: ["dump", self.trace("threads", size)], 64)
        for name, other in (("equal", "mixed"), ("one more, early", "mixed early"), ("a tenth differ", "mixed often")):
            self.tool(
                f"`diff`, calls: {name}",
                lambda size: ["diff", self.trace("mixed", size), self.trace(other, size)],
                TOOL_CALLS,
                expected=0 if other == "mixed" else 1,
            )
        self.tool("`sweep`, sites", lambda size: ["sweep", *self.job("sites", size)], 10)
        for name in ("apis", "devices"):
            self.row(f"`{name}`", lambda: ["", f"{self.cost([self.hiptape, name]).seconds * 1e3:.0f} ms", "", ""])

    def rows_beside_memcpy(self) -> None:
        self.table("2D copies and sets", "Mock", "`memcpy` by rows", "Speed")
        for name, variant, size in (("Rows of 1 KiB", "", 30_000), ("Rows of 8 bytes", "narrow", 1_000_000)):

            def cells() -> list[str]:
                ours, theirs = (
                    self.cost([self.hiptape, "run", *self.job(f"{scenario} {variant}", size)]).seconds
                    for scenario in ("rows", "host_rows")
                )
                return [f"{ours * 1e3:.0f} ms", f"{theirs * 1e3:.0f} ms", f"{theirs / ours:.1f}×"]

            self.row(name, cells)

    def call_costs(self, loop: str) -> dict[str, float]:
        """Seconds a call, by rule. The rules take turns, so that all meet the same machine."""

        def seconds(rule: str, calls: int) -> float:
            options = ["--inject", rule] if rule else []
            job = self.job(f"one_call {loop}", calls)
            return execute(self.hiptape, "run", *options, *job, expected=123 if rule else 0).cpu_seconds

        rules = ["", *RULES.values()]
        rounds = [[(seconds(rule, RULE_CALLS), seconds(rule, 0)) for rule in rules] for _ in range(3 * REPEATS)]
        best = [[min(times) for times in zip(*runs)] for runs in zip(*rounds)]
        return {rule: (busy - idle) / RULE_CALLS for rule, (busy, idle) in zip(rules, best)}

    def rules(self) -> None:
        if not self.pattern.search("Rule"):
            return
        self.table("Rule", *RULE_LOOPS)
        costs = [self.call_costs(loop) for loop in RULE_LOOPS.values()]
        print_row("none", *(f"{cost[''] * 1e9:.0f} ns" for cost in costs))
        for name, rule in RULES.items():
            print_row(name, *(f"{cost[rule] / cost[''] - 1:+.0%}" for cost in costs))


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        bench = Bench(Path(sys.argv[1]).resolve(), Path(folder), sys.argv[2] if len(sys.argv) > 2 else "")
        bench.tools()
        bench.jobs()
        bench.rows_beside_memcpy()
        bench.rules()


if __name__ == "__main__":
    main()
