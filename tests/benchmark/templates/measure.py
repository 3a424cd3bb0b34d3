#!/usr/bin/env python3
"""Measures the template compiler's CPU time and peak memory, and fails when a target is missed.

Input past a limit must be refused within a second and 256 MB. Ten times the input must take at
most twelve times the time and memory. It needs GNU time, and a release build:

    tests/benchmark/templates/measure.py build/release/bin/warren
"""

import argparse
import resource
import subprocess
import sys
import tempfile
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

Files = dict[str, str]
MB = 1_000_000
CHILD = ("- Identifier: {{name: e{0:07}}}\n"
         "  Transform: {{position: [{0:07}, 1.5, -2], bInheritFromParent: no}}\n"
         "  Lifetime: {{remaining: 2}}\n")


@dataclass(frozen=True)
class Cost:
    seconds: float
    megabytes: float
    status: int
    errors: str


def repeat(pattern: str, size: int) -> str:
    return "".join(pattern.format(i) for i in range(size // len(pattern.format(0))))


def children(scale: int) -> Files:
    return {"Main.yml": "Children:\n" + repeat(CHILD, scale * MB)}


def one_line_json(scale: int) -> Files:
    child = '{{"Identifier":{{"name":"e{0:07}"}},"Transform":{{"position":[1,2,3]}}}},'
    return {"Main.json": '{"Children":[' + repeat(child, scale * MB) + "{}]}"}


def overrides(scale: int) -> Files:
    change = "- {{EntityWithID: e{0:07}, Lifetime: }}\n"
    count = scale * MB // len((CHILD + change).format(0))
    return {"Main.yml": "Children:\n" + "".join(map(CHILD.format, range(count)))
            + "Overrides:\n" + "".join(map(change.format, range(count)))}


def folder(bases: Callable[[int], list[int]]) -> Callable[[int], Files]:
    def make(scale: int) -> Files:
        return {f"T{i}.yml": f"Inherits: [{', '.join(f'T{n}' for n in bases(i) if n >= 0)}]\n"
                f"Lifetime: {{remaining: {i}}}\nChildren:\n{CHILD.format(i % 4)}"
                for i in range(scale * 1000)}
    return make


def doubling(extra: str) -> Files:
    files = {f"T{i}.yml": f"Children: [Inherits: T{i - 1}, Inherits: T{i - 1}]\n{extra}"
             for i in range(1, 40)}
    return files | {"T0.yml": "Identifier: {name: leaf}\nTransform:",
                    "Main.yml": "Inherits: T39"}


def aliases() -> Files:
    levels = [f"k{i}: &a{i} [{', '.join([f'*a{i - 1}'] * 9)}]" for i in range(1, 12)]
    return {"Main.yml": "\n".join(["k0: &a0 [x, x]", *levels])}


def after_children(text: str) -> Files:
    return {"Main.yml": children(16)["Main.yml"] + text}


SCALING: dict[str, Callable[[int], Files]] = {
    "1 and 10 MB of children": children,
    "1 and 10 MB of JSON on one line": one_line_json,
    "1 and 10 MB of children and overrides": overrides,
    "1,000 and 10,000 templates, one base": folder(lambda i: [0] if i else []),
    "1,000 and 10,000 templates, one chain": folder(lambda i: [i - 1]),
    "1,000 and 10,000 templates, diamonds":
        folder(lambda i: [i - 2, i - 1] if i % 3 == 0 else [i - i % 3]),
}
REFUSALS: dict[str, Callable[[], Files]] = {
    "a 17 MiB file": lambda: {"Main.yml": "#" * (17 << 20)},
    "16 MB of [": lambda: {"Main.yml": "[" * 16 * MB},
    "16 MB of {a:": lambda: {"Main.yml": "{a: " * 4 * MB},
    "16 MB of nested dashes": lambda: {"Main.yml": "- " * 8 * MB},
    "16 MB, then nested dashes": lambda: after_children("- " * 300),
    "aliases that multiply": aliases,
    "16 MB, then aliases that multiply": lambda: after_children(aliases()["Main.yml"]),
    "2,000,000 entities, one to a line": lambda: {"Main.yml": "- Model:\n- {}\n" * MB},
    "4,000,000 entities in brackets": lambda: {"Main.yml": "Children: [" + "{}, " * 4 * MB + "]"},
    "inheritance that doubles": lambda: doubling(""),
    "doubling, with overrides": lambda: doubling("Overrides: [{EntityWithID: leaf, Lifetime: }]"),
}


def measure(warren: Path, files: Files, operands: list[str], runs: int) -> Cost:
    """The cheapest of several runs, since other work on the machine only adds to a figure."""
    costs = []
    with tempfile.TemporaryDirectory() as project:
        (Path(project) / "templates").mkdir()
        for name, text in files.items():
            (Path(project) / "templates" / name).write_text(text, encoding="utf-8")
        for _ in range(runs):
            before = resource.getrusage(resource.RUSAGE_CHILDREN)
            # A child of this process would inherit its peak memory, so GNU time reads the figure.
            result = subprocess.run(["time", "--format=%M", warren, "check", *operands], text=True,
                                    cwd=project, capture_output=True, check=False)
            after = resource.getrusage(resource.RUSAGE_CHILDREN)
            seconds = after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime
            costs.append(Cost(seconds, int(result.stderr.split()[-1]) * 1024 / MB,
                              result.returncode, result.stderr))
    return min(costs, key=lambda cost: cost.seconds)


def report(name: str, figures: str, met: bool) -> bool:
    print(f"{name:40} {figures}{'' if met else '  MISSED'}", flush=True)
    return met


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("warren", type=Path)
    parser.add_argument("--runs", type=int, default=3)
    arguments = parser.parse_args()
    warren = arguments.warren.resolve()
    results = []
    for name, refused in REFUSALS.items():
        cost = measure(warren, refused(), ["templates/Main.yml"], arguments.runs)
        results.append(report(name, f"{cost.seconds:5.2f} s {cost.megabytes:4.0f} MB",
                              "W0226" in cost.errors and cost.seconds < 1 and cost.megabytes < 256))
    for name, make in SCALING.items():
        small, large = (measure(warren, make(scale), [], arguments.runs) for scale in (1, 10))
        time, memory = large.seconds / small.seconds, large.megabytes / small.megabytes
        results.append(report(
            name, f"{small.seconds:5.2f} to {large.seconds:5.2f} s (x{time:4.1f}), "
            f"{small.megabytes:3.0f} to {large.megabytes:4.0f} MB (x{memory:4.1f})",
            small.status == large.status == 0 and time <= 12 and memory <= 12))
    return 0 if all(results) else 1


if __name__ == "__main__":
    sys.exit(main())
