#!/usr/bin/env python3
"""Runs the generator and the command for Windows under Wine, beside those of this machine.

The arguments are the folder of this machine's tools, that of those for Windows, protoc.exe, and the
build for Windows.
"""

import os
import pty
import re
import shlex
import shutil
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
OWN, WINDOWS, PROTOC, BUILD = (Path(word) for word in sys.argv[1:5])
STOCK = ROOT / "templates/entities"


def run(*words: str | Path, cwd: Path) -> str:
    done = subprocess.run(words, cwd=cwd, capture_output=True, stdin=subprocess.DEVNULL,
                          check=False)
    assert done.returncode == 0, (words, done.stderr.decode())
    return done.stdout.decode()


def contents(folder: Path) -> dict[str, bytes]:
    found = {str(file.relative_to(folder)): file.read_bytes()
             for file in folder.rglob("*") if file.is_file()}
    assert found, folder
    return found


def lettered(path: Path) -> str:
    """As a user of Windows would type it."""
    return "Z:" + str(path).replace("/", "\\")


class WindowsTools(unittest.TestCase):
    def setUp(self) -> None:
        self.scratch = Path(self.enterContext(tempfile.TemporaryDirectory()))
        # Tanks as it is, and as Git checks it out on Windows.
        self.clean, self.game = self.scratch / "clean", self.scratch / "mon jeu préféré 戦車"
        for copy in self.clean, self.game:
            for folder in "proto", "entities", "scripts":
                shutil.copytree(ROOT / "examples/tanks" / folder, copy / folder)
            (copy / "proto/note.proto").write_text(
                'syntax = "proto2";\n// 覚え書き\nmessage Note { required string text = 1; }\n',
                "utf-8")
            (copy / "proto/note.options").write_text("Note.text max_size:24\n", "utf-8")
            (copy / "entities/épée.yml").write_text(
                "Identifier:\n  name: |\n    two\n    行\n", "utf-8")
            (copy / "out").mkdir()
        for name, data in contents(self.game).items():
            (self.game / name).write_bytes(data.replace(b"\n", b"\r\n"))
        self.schemas = sorted(file.name for file in (self.clean / "proto").glob("*.proto"))

    def both(self, verb: str, *words: str) -> tuple[str, str]:
        """What each command prints. @ stands for the game's folder."""
        flags = ["--proto", "@/proto", "--templates", "@/entities", "--dependency-templates"]
        own = [word.replace("@", str(self.clean)) for word in [*words, *flags]]
        theirs = [lettered(Path(word.replace("@", str(self.game)))) if "@" in word else word
                  for word in [*words, *flags]]
        return (run(OWN / "warren", verb, *own, STOCK, cwd=self.clean),
                run("wine", WINDOWS / "warren.exe", verb, *theirs, lettered(STOCK), cwd=self.game))

    def assert_same_output(self) -> None:
        self.assertEqual(contents(self.game / "out"), contents(self.clean / "out"))

    def test_protoc_generates_the_same_code(self) -> None:
        run("protoc", f"--plugin={OWN}/protoc-gen-warren", "--warren_out=out", f"-I{ROOT}/proto",
            "-Iproto", "-I/usr/include", *self.schemas, cwd=self.clean)
        # The plugin learns of these folders from protoc's command line.
        roots = ";".join(map(lettered, [ROOT / "proto", self.game / "proto", Path("/usr/include")]))
        plugin = lettered(WINDOWS / "protoc-gen-warren.exe")
        run("wine", PROTOC, f"--plugin=protoc-gen-warren={plugin}", f"-I{roots}",
            f"--warren_out={lettered(self.game)}\\out", *self.schemas, cwd=self.scratch)
        self.assertIn("char text[24]", (self.game / "out/note.warren.h").read_text("utf-8"))
        self.assert_same_output()

    def test_templates_compile_to_the_same_bytes(self) -> None:
        for name in "Arena", "épée":
            self.both("compile", f"@/entities/{name}.yml", "-o", f"@/out/{name}.vent")
        self.assert_same_output()

    def test_a_path_in_another_letter_case_names_the_same_template(self) -> None:
        self.both("compile", "@/entities/tanks/Shell.yml", "-o", "@/out/s.vent")
        (self.game / "out/s.vent").unlink()
        run("wine", WINDOWS / "warren.exe", "compile", "entities/TANKS/shell.YML",
            "-o", "out/s.vent", "--proto", "proto", "--templates", "entities",
            "--dependency-templates", lettered(STOCK), cwd=self.game)
        self.assert_same_output()

    def test_the_same_text_is_printed(self) -> None:
        for words in ("show", "@/entities/Arena.yml"), ("show", "@/entities/épée.yml"):
            own, theirs = self.both(*words)
            self.assertEqual(theirs, own)
            self.assertIn("name:", own)

    def test_scripts_are_embedded_alike(self) -> None:
        run(OWN / "warren", "embed-scripts", "s", "out/s.cpp", "--scripts=scripts", cwd=self.clean)
        run("wine", WINDOWS / "warren.exe", "embed-scripts", "s", "out\\s.cpp",
            f"--scripts={lettered(self.game)}\\scripts", cwd=self.game)
        self.assertEqual(contents(self.game / "out")["s.cpp"],
                         contents(self.clean / "out")["s.cpp"])
        self.assertIn("Z:", (self.game / "out/s.cpp.d").read_text("utf-8"))

    def test_each_step_of_warren_add_module_writes_the_same_files(self) -> None:
        """Replays the steps that this machine's tools took to build Tanks for Windows."""
        built, copy = BUILD / "examples/tanks", self.game / "build"
        made = ["tanks_data.warren", "tanks_play.warren"]
        for folder in made:
            (copy / folder).mkdir(parents=True)
        tools = {f"{OWN}/warren": WINDOWS / "warren.exe", str(shutil.which("protoc")): PROTOC,
                 f"{OWN}/protoc-gen-warren": WINDOWS / "protoc-gen-warren.exe"}

        def moved(word: str) -> str:
            word = word.replace(f"{OWN}/protoc-gen-warren", f"{WINDOWS}/protoc-gen-warren.exe")
            if not word.endswith("linked.dll"):
                word = word.replace(str(built), str(copy))
            return re.sub(r"(^|=|^-I)/", r"\1Z:/", word)

        steps = run("ninja", "-t", "commands", "tanks_play_systems", cwd=BUILD).splitlines()
        for step in " && ".join(steps).split(" && "):
            words = shlex.split(step)
            if words[0] in tools and any(f"{built}/{folder}" in step for folder in made):
                if words[1] != "label-library":
                    run("wine", tools[words[0]], *map(moved, words[1:]), cwd=copy)
        written = {name: data for name, data in contents(copy).items() if not name.endswith(".d")}
        for name in "tank.warren.h", "templates_tanks_data.cpp", "layouts_tanks_play.txt":
            self.assertTrue(any(each.endswith(name) for each in written), name)
        for name, data in written.items():
            self.assertEqual(data, (built / name).read_bytes(), name)

    def test_an_importer_runs_in_the_shell(self) -> None:
        (self.game / "modèles").mkdir()
        shutil.copy(ROOT / "tests/reload/models/mast.gltf", self.game / "modèles/grand mât.rig")
        (self.game / "my tools").mkdir()
        (self.game / "my tools/rig.bat").write_bytes(b"@copy %1 %2\r\n")
        (self.game / "entities/Ship.yml").write_text("Model: {name: grand mât.rig}", "utf-8")
        shown = run("wine", WINDOWS / "warren.exe", "show", "entities\\Ship.yml",
                    "--models", "modèles", "--importer", 'rig="my tools\\rig.bat"', cwd=self.game)
        self.assertIn("Bone", shown)

    def test_a_console_shows_colour_and_japanese(self) -> None:
        (self.game / "戦車.yml").write_text("砲塔:\n", "utf-8")
        child, terminal = pty.fork()
        if child == 0:
            os.chdir(self.game)
            os.execvp("wine", ["wine", str(WINDOWS / "warren.exe"), "check", "戦車.yml"])
        shown = b""
        try:
            while more := os.read(terminal, 4096):
                shown += more
        except OSError:
            pass
        self.assertEqual(os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]), 1)
        for text in "戦車.yml", "砲塔", "31m":
            self.assertIn(text, shown.decode())


unittest.main(argv=sys.argv[:1])
