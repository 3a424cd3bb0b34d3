"""Times the compilation of the same ten systems, written for Warren and for EnTT."""

import json
import resource
import shlex
import subprocess
import tempfile
from pathlib import Path
from statistics import median

from .tables import figure, judge, table


def seconds(entry: dict[str, str]) -> float:
    """The CPU time of one compile command, which no compiler cache may answer."""
    words = shlex.split(entry["command"])
    with tempfile.TemporaryDirectory() as folder:
        words[words.index("-o") + 1] = f"{folder}/systems.o"
        before = resource.getrusage(resource.RUSAGE_CHILDREN)
        subprocess.run(["env", "CCACHE_DISABLE=1", *words], cwd=entry["directory"], check=True)
        after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def compare(build: Path, rounds: int) -> str:
    database = json.loads((build / "compile_commands.json").read_text(encoding="utf-8"))
    entries = {Path(entry["file"]).stem: entry for entry in database
               if Path(entry["file"]).parent.name == "compile_time"}
    if "entt_systems" not in entries:
        raise ValueError("--compile-time needs EnTT, which CMake did not find")
    pairs = [(seconds(entries["warren_systems"]), seconds(entries["entt_systems"]))
             for _ in range(rounds)]
    return table(["Seconds to compile", "Warren", "EnTT", "EnTT / Warren"],
                 [["Ten systems", *(figure(median(times)) for times in zip(*pairs)),
                   judge(median(theirs / ours for ours, theirs in pairs), 1)]])
