"""Configures and builds the benchmark's program."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[4]
TOOLS = ("warren", "protoc-gen-warren")
FLAGS = {
    "native": ("-DCMAKE_BUILD_TYPE=Release", "-DCMAKE_CXX_FLAGS=-march=native"),
    "release": ("-DCMAKE_BUILD_TYPE=Release",),
}
CHECK_FLAGS = ("-DCMAKE_BUILD_TYPE=None", "-DWARREN_WERROR=ON")


def cmake(*words: str | Path) -> None:
    subprocess.run(["cmake", *words], stdout=sys.stderr, check=True)


def configure(folder: Path, *options: str) -> None:
    launcher = ["-DCMAKE_CXX_COMPILER_LAUNCHER=ccache"] if shutil.which("ccache") else []
    cmake("-S", ROOT, "-B", folder, "-G", "Ninja", "--log-level=NOTICE", "-DBUILD_TESTING=OFF",
          "-DWARREN_INSTALL=OFF", "-DCMAKE_EXPORT_COMPILE_COMMANDS=ON", *launcher, *options)


def host_tools() -> Path:
    """The folder of an up-to-date generator, from an ordinary build if there is one."""
    built = [folder for folder in ROOT.glob("build/*")
             if all((folder / "bin" / tool).exists() for tool in TOOLS)
             and "-fsanitize" not in (folder / "CMakeCache.txt").read_text(encoding="utf-8")]
    folder = min(built, default=ROOT / "build/bench/tools")
    if not built:
        configure(folder, "-DCMAKE_BUILD_TYPE=None")
    cmake("--build", folder, "--target", *TOOLS)
    return folder / "bin"


def build(flags: str, folder: Path | None) -> Path:
    """Builds in `folder`, or else in one named after the flags and the compiler, and returns it."""
    if folder is None:
        folder = ROOT / "build/bench" / f"{flags}-{Path(os.environ.get('CXX', 'c++')).name}"
        configure(folder, "-DWARREN_BENCHMARKS=ON", f"-DWARREN_HOST_TOOLS={host_tools()}",
                  *FLAGS.get(flags, CHECK_FLAGS))
    elif (folder / "CMakeCache.txt").exists():
        cmake("--log-level=NOTICE", "-DWARREN_BENCHMARKS=ON", "-DCMAKE_EXPORT_COMPILE_COMMANDS=ON",
              folder)
    else:
        raise ValueError(f"{folder} is not a configured build folder")
    jobs = os.environ.get("CMAKE_BUILD_PARALLEL_LEVEL") or str(os.cpu_count() or 1)
    cmake("--build", folder, "--target", "warren_bench", "--parallel", jobs)
    return folder.resolve()
