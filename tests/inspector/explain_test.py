"""`warren explain`, and the manifest that the build writes for it."""

import os
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path

from inspected_game import HERE, Game, warren

MANIFEST = Path(os.environ["WARREN_MANIFEST"])
TANK = HERE / "entities/Tank.yml"
RULES = HERE / "entities/Rules.yml"


def verdicts(output: str) -> dict[str, dict[str, str]]:
    """By entity and by system."""
    blocks = [block.splitlines() for block in output.split("\n\n")]
    return {path: dict(line.split(maxsplit=1) for line in lines) for path, *lines in blocks}


class Explain(unittest.TestCase):
    def setUp(self) -> None:
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))

    def assert_fails(self, text: str, *words: str | Path) -> None:
        result = warren("explain", *words, cwd=self.folder)
        self.assertEqual((result.returncode, result.stdout), (1, ""))
        self.assertIn(text, result.stderr)

    def test_it_gives_the_first_term_that_fails(self) -> None:
        self.assert_explains_the_tank(MANIFEST)

    def test_it_reads_a_manifest_of_each_released_version(self) -> None:
        self.assert_explains_the_tank(HERE / "data/version1.systems")
        self.assert_explains_the_tank(HERE / "data/version2.systems")

    def assert_explains_the_tank(self, manifest: Path) -> None:
        found = verdicts(warren("explain", TANK, "--manifest", manifest).stdout)
        self.assertEqual({path: each["arena::Aim"] for path, each in found.items()}, {
            "Tank": "no: Required<TransformComponent, FromParentWith<Hull>> finds nothing",
            "Tank/turret": "runs",
            "Tank/turret/barrel": "no: excluded by IfHas<Gun, FromParents>"})
        self.assertEqual(found["Tank"]["arena::Drive"],
                         "no: Required<Match, FromRoot> finds nothing")

    def test_it_tests_children_and_names_links(self) -> None:
        text = MANIFEST.read_text(encoding="utf-8") + """system {
          name: "Carry" linked_condition: "Required<Gun, FromLink<&Hull::gun>>"
          condition { component: "arena.Components.Gun" lookup: FROM_CHILDREN } }"""
        (self.folder / "more.systems").write_text(text, encoding="utf-8")
        found = verdicts(warren("explain", TANK, "--manifest", self.folder / "more.systems").stdout)
        self.assertEqual(found["Tank"]["Carry"],
                         "runs, subject to Required<Gun, FromLink<&Hull::gun>>")
        self.assertEqual(found["Tank/turret/barrel"]["Carry"],
                         "no: Required<Gun, FromChildren> finds nothing")

    def test_it_agrees_with_the_running_game(self) -> None:
        game = Game("--paused")
        self.addCleanup(game.close)
        for template, entities in (("Hero", ["hero", "turret", "barrel"]),
                                   ("Crate", ["Crate", "lid"])):
            offline = verdicts(warren("explain", HERE / f"entities/{template}.yml",
                                      "--manifest", MANIFEST, "--root", RULES).stdout)
            live = [{each["name"]: ("" if each["runs"] else "no: ") + each["reason"]
                     for each in game.call("entity", entity=game.find(name))["systems"]}
                    for name in entities]
            self.assertEqual(list(offline.values()), live)

    def test_it_lists_only_the_systems_that_are_named(self) -> None:
        every = verdicts(warren("explain", TANK, "--manifest", MANIFEST).stdout)
        some = verdicts(warren("explain", TANK, "--manifest", MANIFEST, "--system", "Aim",
                               "--system", "arena::Drive").stdout)
        self.assertEqual(some, {path: {name: each[name] for name in ("arena::Aim", "arena::Drive")}
                                for path, each in every.items()})
        misspelt = warren("explain", TANK, "--manifest", MANIFEST, "--system", "Driv")
        self.assertEqual(misspelt.returncode, 2)
        self.assertIn("did you mean 'Drive'?", misspelt.stderr)

    def test_it_finds_the_only_manifest_below_build(self) -> None:
        self.assert_fails("W0820", TANK)
        (self.folder / "build/debug").mkdir(parents=True)
        shutil.copy(MANIFEST, self.folder / "build/debug")
        self.assertIn("arena::Aim", warren("explain", TANK, cwd=self.folder).stdout)
        shutil.copy(MANIFEST, self.folder / "build/other.systems")
        self.assert_fails("build/other.systems [W0820]", TANK)

    def test_a_damaged_manifest_is_refused(self) -> None:
        text = MANIFEST.read_text(encoding="utf-8")
        for old, new, fault in ((text, "", "W0821"), ("version: 2", "version: 3", "of version 3"),
                                ("system {", "system [", "bad.systems:4:3:"),
                                (' marker: "arena.Components.Hull"', "", "W0821"),
                                ("arena::Aim", "arena::Drive", "W0411")):
            (self.folder / "bad.systems").write_text(text.replace(old, new), encoding="utf-8")
            self.assert_fails(fault, TANK, "--manifest", "bad.systems")

    def test_a_merge_or_a_folder_is_refused(self) -> None:
        self.assert_fails("W0822", RULES, "--manifest", MANIFEST)
        self.assert_fails("W0822", HERE / "entities", "--manifest", MANIFEST)

    def test_a_cross_build_runs_nothing_of_the_targets(self) -> None:
        (self.folder / "CMakeLists.txt").write_text(f"""
            cmake_minimum_required(VERSION 3.25)
            project(Cross LANGUAGES NONE)
            include("{HERE}/../../tools/cmake/WarrenManifest.cmake")
            add_library(game INTERFACE)
            set_target_properties(game PROPERTIES WARREN_MODULE game)
            warren_add_manifest(game)""", encoding="utf-8")
        output = subprocess.check_output(
            [os.environ["WARREN_CMAKE"], "-B", "build", "-DCMAKE_SYSTEM_NAME=Generic"],
            cwd=self.folder, text=True)
        self.assertIn("game.systems is not written", output)


if __name__ == "__main__":
    unittest.main()
