#!/usr/bin/env python3
"""Fails unless each link of the README and the manual leads to a file, and to a heading in it."""

import re
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]


def prose(page: Path) -> str:
    return re.sub(r"^```.*?^```", "", page.read_text(encoding="utf-8"),
                  flags=re.MULTILINE | re.DOTALL)


def anchors(page: Path) -> set[str]:
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-")
            for heading in re.findall(r"^#+ (.*)", prose(page), re.MULTILINE)}


def main() -> None:
    faults = []
    pages = [ROOT / "README.md", *(ROOT / "docs").rglob("*.md")]
    reached = {pages[0]}
    for page in pages:
        for name, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose(page)):
            target = (page.parent / name).resolve() if name else page
            if not target.exists() or (anchor and anchor not in anchors(target)):
                faults.append(f"{page}: there is no {name}#{anchor}")
            elif target != page:
                reached.add(target)
    faults += [f"{page}: nothing links to it" for page in pages if page not in reached]
    if faults:
        sys.exit("\n".join(faults))


if __name__ == "__main__":
    main()
