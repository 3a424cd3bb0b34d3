#!/usr/bin/env python3
"""Follows docs/tutorial.md in an empty home folder, and checks what it says will be printed.

A `sh` block is run, and a `text` block after it is part of its output, up to any final `…`.
Any other block must name its file in a first line: `// Write a/b.cpp`, `// Add to a/b.cpp` or
`// From a/b.cpp`.
"""

import os
import re
import subprocess
import sys
import tempfile
from pathlib import Path

BLOCK = re.compile(r"^```(\w+)\n(.*?)^```", re.MULTILINE | re.DOTALL)
HEADER = re.compile(r"(?://|#) (Write|Add to|From) (\S+)\n")


def use_file(project: Path, block: str) -> None:
    header = HEADER.match(block)
    if header is None:
        sys.exit(f"This block names no file:\n{block}")
    path, text = project / header[2], block[header.end():]
    if header[1] == "Write":
        path.write_text(text, encoding="utf-8")
    elif header[1] == "Add to":
        path.write_text(path.read_text(encoding="utf-8") + "\n" + text, encoding="utf-8")
    elif text not in path.read_text(encoding="utf-8"):
        sys.exit(f"{path} does not have:\n{text}")


def follow(page: str, home: Path) -> None:
    prefix = home / "opt/warren"
    subprocess.run(["cmake", "--install", os.environ["WARREN_BUILD"], "--prefix", prefix],
                   stdout=subprocess.DEVNULL, check=True)
    environment = {
        "CCACHE_DIR": str(Path.home() / ".cache" / "ccache"), **os.environ, "HOME": str(home),
        "CCACHE_BASEDIR": str(home), "PATH": f"{prefix / 'bin'}:{os.environ['PATH']}"}
    project = home / "bounce"
    blocks = BLOCK.findall(page)
    output = ""
    for (language, block), (_, following) in zip(blocks, [*blocks[1:], ("", "")]):
        if language == "sh":
            run = subprocess.run(["bash", "-ec", block], cwd=project if project.exists() else home,
                                 env=environment, stdout=subprocess.PIPE, stderr=subprocess.STDOUT,
                                 text=True, check=False)
            output = run.stdout
            if (run.returncode != 0) != ("error:" in following):
                sys.exit(f"{block}ended with status {run.returncode}:\n{output}")
        elif language == "text":
            if block.removesuffix("…\n") not in output:
                sys.exit(f"The page promises:\n{block}but the output was:\n{output}")
        else:
            use_file(project, block)
    if not (project / "build" / "game").exists():
        sys.exit("The page built no game")


def main() -> None:
    page = Path(os.environ["WARREN_CHECKOUT"], "docs", "tutorial.md").read_text(encoding="utf-8")
    with tempfile.TemporaryDirectory() as home:
        # The first section installs Warren from a checkout, which `follow` does from this build.
        follow(page[page.index("## Start a project"):], Path(home))


if __name__ == "__main__":
    main()
