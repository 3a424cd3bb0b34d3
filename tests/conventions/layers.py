#!/usr/bin/env python3
"""Checks the rules of docs/architecture.md that include paths alone cannot keep."""

import re
import sys
from collections.abc import Iterator
from pathlib import Path

MODULES = ("scene", "parallel", "reload", "physics", "lua", "net", "inspector")


def includes(folder: Path) -> Iterator[tuple[Path, str]]:
    files = sorted([*folder.rglob("*.h"), *folder.rglob("*.cpp")])
    assert files, f"{folder} has no sources"
    for file in files:
        for name in re.findall(r'^#include ["<](.*)[">]', file.read_text("utf-8"), re.MULTILINE):
            yield file, name


def faults(root: Path) -> Iterator[str]:
    section = (root / "docs/architecture.md").read_text("utf-8").split("## Core")[1].split("## ")[0]
    order = re.findall(r"^\| `(\w+)` \|", section, re.MULTILINE)
    core = root / "runtime/core/src"
    if sorted(order) != sorted(folder.name for folder in core.iterdir()):
        yield f"the folders of {core} are not {order}"
    for place, folder in enumerate(order):
        for file, name in includes(core / folder):
            if name.split("/")[0] in order[place + 1:]:
                yield f"{file} includes {name}, which comes later"
    for module in MODULES:
        own = root / "runtime" / module
        for file, name in includes(own):
            is_own = (own / "include" / name).exists() or name == f"warren/detail/{module}.module.h"
            if name.startswith("warren/detail/") and not is_own:
                yield f"{file} includes {name}, which is not public"


sys.exit("\n".join(faults(Path(sys.argv[1]))) or None)
