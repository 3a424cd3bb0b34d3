#!/usr/bin/env python3
"""Fails unless the verbs, flags, scripts and targets in the manual's commands exist.

The argument is the `warren` program. The tutorial's commands are run by a test of their own.
"""

import functools
import os
import re
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
BLOCK = re.compile(r"^```(\w*)\n(.*?)^```", re.MULTILINE | re.DOTALL)


def commands(page: Path) -> Iterator[list[str]]:
    """The words of each line of a shell block, and of each span of code in the prose."""
    text = page.read_text(encoding="utf-8")
    lines = re.findall(r"`([^`]+)`", BLOCK.sub("", text))
    for language, block in BLOCK.findall(text):
        if language in ("sh", "console"):
            lines += block.splitlines()
    for line in lines:
        for part in line.removeprefix("$ ").split(" # ")[0].split("&&"):
            if words := part.split():
                yield words


@functools.cache
def flags_of(*program: str) -> set[str]:
    """Empty if there is no such program."""
    result = subprocess.run([*program, "--help"], capture_output=True, text=True, check=False)
    return set(re.findall(r"(?<![\w-])--?[a-z][\w-]*", result.stdout))


@functools.cache
def build_words() -> set[str]:
    files = [path for folder in ("examples", "runtime", "templates", "tests", "tools")
             for path in (ROOT / folder).rglob("CMakeLists.txt")]
    return {word for path in files for word in re.findall(r"\w+", path.read_text(encoding="utf-8"))}


def missing(words: list[str], warren: str) -> Iterator[str]:
    flags = [word.split("=")[0] for word in words if re.match(r"--?[a-z]", word)]
    if words[0] == "warren" and len(words) > 1 and words[1][0].islower():
        known = flags_of(warren, words[1])
        yield from (flag for flag in flags if flag not in known) if known else [words[1]]
    elif re.fullmatch(r"(tools|tests)/[a-z_/.]+", words[0]):
        if not os.access(ROOT / words[0], os.X_OK if len(words) > 1 else os.F_OK):
            yield words[0]
        elif words[0] == "tools/bench":
            yield from (flag for flag in flags if flag not in flags_of(str(ROOT / words[0])))
    elif words[0] == "cmake" and "--preset" in words and "--target" in words:
        yield from {words[words.index("--target") + 1]} - build_words()


def main() -> None:
    faults = [f"{page}: there is no {word} for: {' '.join(words)}"
              for page in (ROOT / "README.md", *(ROOT / "docs").rglob("*.md"))
              for words in commands(page) for word in missing(words, sys.argv[1])]
    if faults:
        sys.exit("\n".join(faults))


if __name__ == "__main__":
    main()
