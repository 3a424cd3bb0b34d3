"""Runs the benchmark's program, and reduces its rounds to figures."""

import json
import subprocess
import sys
from dataclasses import dataclass, field
from pathlib import Path
from statistics import median
from typing import Any

from .workloads import WORKLOADS

# By workload: its "title"; ns per entity for "warren", "floor", "plain", "tuned" and each
# contestant; and the tables "ratios" (time over Warren's), "fastest" (who stands for a kind),
# "bytes", "output" and "allocations".
Results = dict[str, dict[str, Any]]
THREADED = "warren-threads"


@dataclass
class Record:
    rounds: list[float] = field(default_factory=list)
    bytes: float = 0
    output: float = 0
    allocations: int = 0
    checksum: int = 0


def kinds_of(contestant: str) -> list[str]:
    """The columns that the contestant competes for. Tuning may leave a peer's plain code as is."""
    words = contestant.split("-")
    if "plain" in words:
        return ["plain", "tuned"]
    return [kind for kind in ("floor", "tuned") if kind in words]


def summarise(records: dict[str, Record]) -> dict[str, Any]:
    rounds = {name: record.rounds for name, record in records.items()}
    fastest: dict[str, str] = {}
    for name in sorted(records, key=lambda name: median(rounds[name])):
        for kind in kinds_of(name):
            fastest.setdefault(kind, name)
    rounds |= {kind: records[name].rounds for kind, name in fastest.items()}
    ratios = {name: median(theirs / ours for theirs, ours in zip(times, rounds["warren"]))
              for name, times in rounds.items() if "warren" in rounds and name != "warren"}
    return {name: median(times) for name, times in rounds.items()} | {
        "ratios": ratios,
        "fastest": fastest,
        "bytes": {name: record.bytes for name, record in records.items()},
        "output": {name: record.output for name, record in records.items()},
        "allocations": {name: record.allocations for name, record in records.items()},
    }


@dataclass(frozen=True)
class Program:
    path: Path
    wrapper: list[str]

    def choose(self, workloads: list[str], wanted: list[str] | None) -> dict[str, list[str]]:
        """Each workload's contestants that are wanted. "warren" has no variants."""
        listing = subprocess.check_output([self.path, "--list"], text=True)
        entries = [line.split() for line in listing.splitlines()]
        chosen: dict[str, list[str]] = {workload: [] for workload in workloads}
        unused = set(wanted or [])
        for workload, name in entries:
            asked = {word for word in wanted or [name]
                     if name == word or (word != "warren" and name.startswith(word + "-"))}
            if asked and workload in chosen:
                chosen[workload].append(name)
                unused -= asked
        if unused:
            raise ValueError(f"these workloads have no contestant {', '.join(sorted(unused))}; "
                             "is its library installed?")
        return {workload: names for workload, names in chosen.items() if names}

    def race(self, workload: str, contestants: list[str], entities: int, rounds: int, steps: int,
             threads: int) -> dict[str, Record]:
        """Runs one workload in a process of its own, and fails unless the checksums agree."""
        counts = map(str, (entities, rounds, steps, threads))
        output = subprocess.check_output(
            [*self.wrapper, str(self.path), workload, *counts, *contestants], text=True)
        records = {name: Record() for name in contestants}
        for line in output.splitlines():
            values = json.loads(line)
            name = values.pop("contestant")
            if "ns" in values:
                records[name].rounds.append(values["ns"])
            else:
                records[name] = Record(records[name].rounds, **values)
        if len({record.checksum for record in records.values()}) > 1:
            raise ValueError(f"{workload}: the checksums differ" + "".join(
                f"\n  {record.checksum:016x} {name}" for name, record in records.items()))
        return records

    def measure(self, workloads: list[str], wanted: list[str] | None, entities: int, rounds: int,
                threads: int) -> Results:
        if threads > 1:
            wanted = ["warren", THREADED]
        results = {}
        for name, contestants in self.choose(workloads, wanted).items():
            if wanted is None and THREADED in contestants:
                contestants.remove(THREADED)
            print(f"bench: running {name}", file=sys.stderr)
            steps = max(1, WORKLOADS[name].steps * 100_000 // max(entities, 100_000))
            records = self.race(name, contestants, entities, rounds, steps, threads)
            results[name] = {"title": WORKLOADS[name].title} | summarise(records)
        return results
