#!/usr/bin/env python3
"""Uses the manual's protoc lines, and the inspector page's CMake, in a new starter project."""

import json
import os
import re
import subprocess
import tempfile
import unittest
from pathlib import Path

DOCS = Path(os.environ["WARREN_CHECKOUT"], "docs")


def examples(page: str, language: str) -> list[str]:
    text = (DOCS / page).read_text(encoding="utf-8")
    return re.findall(rf"^```{language}\n(.*?)^```", text, re.MULTILINE | re.DOTALL)


class ManualCommands(unittest.TestCase):
    def setUp(self) -> None:
        self.project = Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.prefix = self.project / "prefix"
        self.shell('cmake --install "$WARREN_BUILD" --prefix PREFIX && warren new game')
        self.project /= "game"

    def shell(self, script: str) -> str:
        environment = {**os.environ, "CCACHE_BASEDIR": str(self.prefix.parent),
                       "PATH": f"{self.prefix / 'bin'}:{os.environ['PATH']}"}
        result = subprocess.run(["bash", "-ec", re.sub(r"\bPREFIX\b", str(self.prefix), script)],
                                cwd=self.project, env=environment, capture_output=True, text=True,
                                check=False)
        self.assertEqual(result.returncode, 0, script + result.stdout + result.stderr)
        return result.stdout

    def assert_the_editors_files_exist(self) -> None:
        settings = json.loads(self.shell("cat .vscode/settings.json"))
        for schema in (*settings["yaml.schemas"], settings["json.schemas"][0]["url"]):
            self.assertIn("game.Components.Ball", self.shell(f"cat {schema}"))
        [library] = json.loads(self.shell("cat .luarc.json"))["workspace.library"]
        self.assertIn("---@meta", self.shell(f"cat {library}/*.lua"))

    def test_protoc_runs_the_generator(self) -> None:
        (self.project / "proto/game").mkdir()
        (self.project / "proto/game/tank.proto").write_text(examples("schemas.md", "proto")[0],
                                                            encoding="utf-8")
        [commands] = examples("schemas.md", "sh")
        self.shell(commands)
        self.assertIn("struct Tank", self.shell("cat generated/game/tank.warren.h"))

    def test_protoc_shows_a_compiled_template(self) -> None:
        self.shell("warren compile templates/Level.yml -o Tank.vent")
        [commands] = examples("reflection.md", "sh")
        self.assertIn('name: "rubber"', self.shell(commands))

    def test_the_inspector_links_and_explain_prints_what_the_page_says(self) -> None:
        link, manifest = examples("inspector.md", "cmake")
        lists = self.project / "CMakeLists.txt"
        text = lists.read_text(encoding="utf-8")
        self.assertIn(manifest, text)
        lists.write_text(text + link, encoding="utf-8")
        self.shell("cmake -B build -DCMAKE_PREFIX_PATH=PREFIX && cmake --build build --parallel 2")
        self.assert_the_editors_files_exist()
        [transcript] = examples("inspector.md", "console")
        command, output = transcript.removeprefix("$ ").removesuffix("...\n").split("\n", 1)
        self.assertEqual(self.shell(command)[:len(output)], output)


if __name__ == "__main__":
    unittest.main()
