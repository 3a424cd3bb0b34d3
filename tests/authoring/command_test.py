"""Tests of the verbs that read templates. Usage: command_test.py WARREN [TEST...]"""

import contextlib
import importlib
import importlib.util
import json
import os
import pty
import re
import shutil
import subprocess
import sys
import tempfile
import unittest
import zlib
from pathlib import Path
from typing import Any

HERE = Path(__file__).resolve().parent
ROOT = HERE.parent.parent
CORPUS = Path(os.environ.get("WARREN_SHARED_DIR", ROOT.parent / "shared")) / "corpus"
USAGI = CORPUS / "usagi"
TERASOLOGY = CORPUS / "terasology"
WARREN = Path(sys.argv.pop(1)).resolve()
SKIPPED = 77


class ProjectTest(unittest.TestCase):
    """Runs the command in an empty folder."""

    def setUp(self) -> None:
        folder = tempfile.TemporaryDirectory(prefix="warren test ")
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)

    def write(self, name: str, text: str) -> None:
        (self.folder / name).parent.mkdir(parents=True, exist_ok=True)
        (self.folder / name).write_text(text, encoding="utf-8")

    def warren(self, *words: str | Path, status: int = 0) -> subprocess.CompletedProcess[str]:
        result = subprocess.run([WARREN, *words], cwd=self.folder, capture_output=True,
                                encoding="utf-8", check=False)
        self.assertEqual(result.returncode, status, result.stderr)
        return result

    def write_manual(self) -> str:
        """Writes each example of the manual to the file that its first line names."""
        manual = (ROOT / "docs" / "templates.md").read_text(encoding="utf-8")
        for block in re.findall(r"```(?:proto|yaml|json)\n(.*?)```", manual, re.DOTALL):
            self.write(block.split()[1], block)
        return manual


class Verbs(ProjectTest):
    def test_the_manuals_examples_compile_and_print_what_it_says(self) -> None:
        manual = self.write_manual()
        checked = self.warren("check", "--defaults", "defaults.yml")
        self.assertEqual(checked.stderr, "")
        self.assertEqual(checked.stdout, "Checked the schemas and 7 templates.\n")
        [(command, output)] = re.findall(r"\$ warren (.*?)\n\.\.\.\n(.*?)\.\.\.", manual, re.DOTALL)
        self.assertIn(output, self.warren(*command.split()).stdout)

    def test_json_has_full_names_defaults_and_enum_names(self) -> None:
        self.write_manual()
        self.write("Two.yml", "- Health: {team: 1}\n  Buff: {kind: a}\n"
                              "  InitializerEvents: [Paint]\n  Children: [Gun: {owner: ..}]\n- {}")
        gun = {"rate": 1, "sound": 0, "shell": "", "owner": ".."}
        self.assertEqual(json.loads(self.warren("show", "Two.yml", "--json").stdout), [
            {"components": {"game.Health": {"max": 100, "team": "RED", "immunities": []},
                            "game.Buff": [{"kind": "a"}]},
             "events": [{"game.Paint": {"colour": ""}}],
             "children": [
                 {"components": {"game.GunComponent": gun}, "events": [], "children": []}]},
            {"components": {}, "events": [], "children": []}])

    def test_origins_name_the_layer_that_won(self) -> None:
        self.write_manual()
        flags = ["--json", "--origins", "--defaults", "defaults.yml"]
        [scout] = json.loads(self.warren("show", "templates/units/scout.prefab", *flags).stdout)
        self.assertEqual(scout["origins"]["game.Health.max"], "templates/units/scout.prefab:6")
        self.assertEqual(scout["origins"]["game.Health.team"], "defaults.yml:2")
        self.assertEqual(scout["origins"]["events[0].colour"], "templates/Tank.yml:5")
        [heavy] = json.loads(self.warren("show", "templates/HeavyTank.yml", *flags).stdout)
        turret = heavy["children"][0]["origins"]
        self.assertEqual(turret["game.GunComponent.rate"], "templates/HeavyTank.yml:9")
        self.assertEqual(turret["game.GunComponent.sound"], "default")
        self.assertEqual(turret["warren.TransformComponent.position.y"], "templates/Tank.yml:8")

    def test_a_merge_shows_only_what_it_writes(self) -> None:
        self.write_manual()
        shown = json.loads(self.warren("show", "templates/Veteran.yml", "--json").stdout)
        self.assertEqual([(entry["merge"], entry["components"]) for entry in shown],
                         [({}, {"game.Health": {"max": 400}}),
                          ({"entityWithID": "turret"}, {"game.GunComponent": {"rate": 1}})])
        self.write("Strip.yml", "~Merge:\nRemoveComponents: Gun\nRemoveChildren: turret")
        [strip] = json.loads(self.warren("show", "Strip.yml", "--json").stdout)
        self.assertEqual(strip["remove_components"], ["game.GunComponent"])
        self.assertEqual([(child["merge"], child["remove"]) for child in strip["children"]],
                         [({"entityWithID": "turret"}, True)])

    def test_a_fault_is_shown_with_its_line_and_leaves_the_output_alone(self) -> None:
        self.write("templates/Spark.yml", "Lifetime:\n")
        self.warren("compile", "templates/Spark.yml", "-o", "out/Spark.vent")
        compiled = (self.folder / "out/Spark.vent").read_bytes()
        self.assertIn(b"VENT", compiled[:8])
        self.write("templates/Spark.yml", "Lifetime:\n  remaning: 2\n")
        failed = self.warren("compile", "templates/Spark.yml", "-o", "out/Spark.vent", status=1)
        self.assertEqual(failed.stderr.splitlines(), [
            "templates/Spark.yml:2:3: error: Lifetime has no field 'remaning'; "
            "did you mean 'remaining'? [W0203]",
            "    2 |   remaning: 2",
            "      |   ^~~~~~~~"])
        self.assertEqual((self.folder / "out/Spark.vent").read_bytes(), compiled)
        self.assertIn("warning", self.warren("check", "--allow-unknown").stderr)

    def test_compile_never_overwrites_a_source(self) -> None:
        self.write("templates/Base.yml", "Lifetime:\n")
        self.write("templates/Heir.yml", "Inherits: Base\n")
        for output in ("templates/Heir.yml", "./templates/Base.yml"):
            before = (self.folder / output).read_bytes()
            refused = self.warren("compile", "templates/Heir.yml", "-o", output, status=2)
            self.assertIn("would overwrite", refused.stderr)
            self.assertEqual((self.folder / output).read_bytes(), before)

    def test_a_folder_operand_is_a_template_folder(self) -> None:
        self.write("units/Base.yml", "Inherits: warren/Spatial")
        self.write("units/air/Jet.yml", "Inherits: Base\nChildren: [{}]")
        self.assertIn("2 templates", self.warren("check", "units").stdout)
        limited = self.warren("check", "units", "--limit", "max_entities=1", status=1)
        self.assertIn("W0226", limited.stderr)

    def test_check_takes_the_schemas_of_its_import_roots_beside_templates(self) -> None:
        self.write_manual()
        self.write("templates/Bad.yml", "Helth:")
        self.write("other/a.proto", "message A { A }")
        self.assertEqual(self.warren("check", "proto/game.proto").stdout, "Checked the schemas.\n")
        self.assertEqual(self.warren("check", "./proto/game.proto", "templates/Tank.yml").stdout,
                         "Checked the schemas and 1 template.\n")
        for outside in ("other/a.proto", "proto/absent.proto"):
            self.assertIn("--proto DIR", self.warren("check", outside, status=2).stderr)
        self.warren("check", "other/a.proto", "--proto", "other", status=1)

    def test_a_dependencys_templates_are_inherited_but_not_checked(self) -> None:
        self.write("library/Spark.yml", "Lifetime: {remaining: 7}")
        self.write("library/Bad.yml", "Lifetme:")
        self.write("templates/Spark.yml", "Inherits: Spark")
        flags = ["--dependency-templates", "library"]
        self.assertIn("1 template.", self.warren("check", *flags).stdout)
        self.assertIn("remaining: 7", self.warren("show", "templates/Spark.yml", *flags).stdout)

    def test_an_importer_has_neither_the_commands_input_nor_its_output(self) -> None:
        self.write("templates/A.yml", "Model: {name: a.rig}")
        self.write("models/a.rig", "")
        importer = 'rig=read -r answer; echo "got [$answer]"; false'
        result = subprocess.run([WARREN, "check", "--models", "models", "--importer", importer],
                                cwd=self.folder, input="yes\n", capture_output=True,
                                encoding="utf-8", check=False)
        self.assertEqual(result.stdout, "")
        self.assertIn("said 'got []'", result.stderr)

    def test_a_defaults_file_that_no_flag_names_gets_one_warning(self) -> None:
        self.write("templates/A.yml", "Lifetime:")
        self.write("templates/B.yml", "{}")
        self.write("defaults.yml/a folder", "")
        self.assertEqual(self.warren("check").stderr, "")
        shutil.rmtree(self.folder / "defaults.yml")
        for name in ("defaults.yml", "Defaults.yaml", "DEFAULTS.JSON"):
            self.write(name, '{"Lifetime": {"remaining": 77}}')
            for words in (["check"], ["show", "templates/A.yml"],
                          ["compile", "templates/A.yml", "-o", "A.vent"]):
                result = self.warren(*words)
                self.assertEqual(result.stderr, f"warning: {name} is not read; if the game uses "
                                                f"it, give --defaults {name} [W0908]\n")
                self.assertNotIn("77", result.stdout)
                self.assertEqual(self.warren(*words, "--defaults", name).stderr, "")
                self.assertEqual(self.warren(*words, "--templates", "templates").stderr, "")

    def test_wrong_use_and_missing_files_differ_in_status(self) -> None:
        self.write("one/A.yml", "{}")
        for words in (["check", "--limit", "depth=3"], ["check", "--importer", "fbx"],
                      ["compile", "one/A.yml"], ["compile", "one/A.yml", "-o", "-"],
                      ["compile", "one", "-o", "x"]):
            self.warren(*words, status=2)
        self.assertIn("W0201", self.warren("show", "Absent.yml", status=1).stderr)
        self.assertIn("W0201", self.warren("check", "--templates", "absent", status=1).stderr)


class Terminal(ProjectTest):
    def test_a_long_check_shows_progress_only_on_a_terminal_and_erases_it(self) -> None:
        self.write("templates/A.yml", "Model: {name: a.rig}")
        self.write("templates/B.yml", "{}")
        self.write("models/a.rig", "")
        words = ["check", "--models", "models", "--importer", "rig=sleep 0.6; false"]
        self.assertNotIn("Checking", self.warren(*words, status=1).stderr)

        screen, terminal = pty.openpty()
        self.addCleanup(os.close, screen)
        subprocess.run([WARREN, *words], cwd=self.folder, stderr=terminal, check=False,
                       env=os.environ | {"NO_COLOR": "1"})
        os.close(terminal)
        shown = b""
        # Linux ends a closed terminal's output with an error.
        with contextlib.suppress(OSError):
            while chunk := os.read(screen, 4096):
                shown += chunk
        self.assertRegex(shown, rb"^(\rChecking [12] of 2)+\r {15}\rtemplates/A.yml:1:15: error")


@unittest.skipUnless(shutil.which("ninja"), "needs Ninja")
class Importers(ProjectTest):
    """Builds only a module's templates, against a core that has nothing but its schema."""

    def build(self, modules: str) -> str:
        self.write("CMakeLists.txt", f"""cmake_minimum_required(VERSION 3.25)
            project(Game CXX)
            set(WARREN_HOST_TOOLS "{WARREN.parent}" CACHE PATH "")
            include("{ROOT}/tools/cmake/WarrenAddModule.cmake")
            add_library(warren::core INTERFACE IMPORTED)
            set_target_properties(warren::core PROPERTIES
              WARREN_MODULE core WARREN_PROTOS warren/components.proto
              INTERFACE_INCLUDE_DIRECTORIES
              "{ROOT}/runtime/core/include;{ROOT}/runtime/schema/include")
            {modules}""")
        cmake = os.environ.get("WARREN_CMAKE", "cmake")
        for words in ([cmake, "-GNinja", "-S.", "-Bbuild"],
                      ["ninja", "-Cbuild", "game.warren/warren_module_templates_game.cpp"]):
            result = subprocess.run(words, cwd=self.folder, capture_output=True, encoding="utf-8",
                                    check=False)
            if result.returncode != 0:
                break
        return result.stdout + result.stderr

    def test_a_module_runs_its_own_importer_or_else_its_dependencys(self) -> None:
        self.write("entities/A.yml", "Model: {name: a.rig}")
        self.write("models/a.rig", "")
        modules = """warren_add_module(base MODELS models IMPORTERS "rig=sh -c 'echo by base'")
                     warren_add_module(game TEMPLATES entities DEPENDS base {})"""
        self.assertIn("said 'by base'", self.build(modules.format("")))
        own = """IMPORTERS "rig=sh -c 'echo by game'" fbx=false"""
        self.assertIn("said 'by game'", self.build(modules.format(own)))
        self.assertIn("takes EXT=COMMAND", self.build(modules.format("IMPORTERS rig=sh -c")))


@unittest.skipUnless(all(map(importlib.util.find_spec, ("jsonschema", "yaml"))),
                     "needs the jsonschema and yaml modules")
class JsonSchema(ProjectTest):
    def validator(self, *flags: str | Path) -> Any:
        draft = importlib.import_module("jsonschema").Draft7Validator
        schema = json.loads(self.warren("json-schema", *flags).stdout)
        draft.check_schema(schema)
        return draft(schema)

    @staticmethod
    def load(text: str) -> Any:
        # Going through JSON makes every key a string, as an editor does.
        return json.loads(json.dumps(importlib.import_module("yaml").safe_load(text)))

    def test_it_agrees_with_the_compiler_on_the_cases(self) -> None:
        validator = self.validator("--proto", HERE / "proto")
        verdicts = []
        for file in (HERE / "cases").glob("*.txt"):
            for case in re.split("^== ", file.read_text(encoding="utf-8"), flags=re.M)[1:]:
                title, body = case.split("\n", 1)
                clean = not re.search("^(error|warning) ", body, re.M)
                if "invalid" in title.split() or (clean and "no-validator" not in title):
                    with self.subTest(title):
                        verdicts.append(validator.is_valid(self.load(body.split("\n-- ")[0])))
                        self.assertEqual(verdicts[-1], clean)
        self.assertEqual(set(verdicts), {True, False})

    def test_it_rejects_each_mistake_on_its_own(self) -> None:
        validator = self.validator("--proto", HERE / "proto")
        for text in ("Helth:", "Gun: {rote: 1}", "Body: {surface: {gripp: 1}}", "Health: {max: 0}",
                     "Children: [Children: [Gun: {rote: 1}]]", "Overrides: [Flag: ]", "[]",
                     "InitializerEvents: [Siren: {volum: 1}]", "Scalars: {blend: MAXX}",
                     "Scalars: {f: fast}", "Scalars: {brief: abcdefgh}", "Scalars: {u32: -1}",
                     "Lists: {tags: {apend: [a]}}", "Buff: [knd: a]", "RemoveComponents: [Gnu]",
                     "Body: {layers: AIR | SEA}", "Body: {extents: [1, 2, 3, 4]}"):
            self.assertFalse(validator.is_valid(self.load(text)), text)

    def test_it_accepts_the_manuals_and_the_stock_templates(self) -> None:
        self.write_manual()
        validator = self.validator()
        for file in (*self.folder.glob("templates/**/*.*"), *ROOT.glob("templates/entities/*/*")):
            validator.validate(self.load(re.sub("^//.*", "", file.read_text(encoding="utf-8"))))

    def test_hover_text_comes_from_the_schema_in_either_language(self) -> None:
        for language, text in (("en", "How much damage an entity can take."), ("ja", "耐久力")):
            schema = self.validator("--proto", HERE / "proto", "--language", language).schema
            health = schema["definitions"]["an-entity"]["properties"]["Health"]
            self.assertEqual(health["description"], text)


@unittest.skipUnless(USAGI.is_dir(), "needs the shared corpus")
class UsagiCorpus(ProjectTest):
    FLAGS = ("--proto", str(USAGI), "--templates", str(USAGI / "Data/Entities"),
             "--defaults", str(USAGI / "Data/Components/Defaults.yml"))

    def faults(self, *words: str | Path, status: int) -> list[tuple[str, ...]]:
        errors = self.warren("check", *self.FLAGS, *words, status=status).stderr
        return re.findall(r"(\w+\.yml:\d+):\d+: (\w+): .*\[(W\d+)\]", errors)

    def test_only_the_known_mistakes_are_reported(self) -> None:
        defaults = [(f"Defaults.yml:{line}", "warning", code) for line, code in
                    ((1, "W0204"), (4, "W0214"), (18, "W0214"), (22, "W0204"))]
        self.assertEqual(self.faults(status=1), [*defaults, ("Laser.yml:33", "error", "W0203")])
        self.assertEqual(self.faults("--allow-unknown", status=0),
                         [*defaults, ("Laser.yml:33", "warning", "W0203")])
        others = [file for file in USAGI.glob("Data/Entities/*") if file.stem != "Laser"]
        self.assertEqual(len(others), 7)
        self.assertEqual(self.faults(*others, status=0), defaults)

    def test_values_constants_and_defaults_arrive(self) -> None:
        shown = self.warren("show", USAGI / "Data/Entities/Player.yml", "--json", *self.FLAGS)
        [player] = json.loads(shown.stdout)
        body = player["components"]["usg.Components.RigidBody"]
        self.assertEqual(body["vInertiaTensor"], {"x": 1, "y": 1, "z": 1})
        collider = player["components"]["usg.Components.SphereCollider"]
        self.assertEqual(collider["material"]["eRestitutionCombineMode"], "MAX")
        camera = player["children"][0]["components"]["usg.Components.CameraComponent"]
        self.assertEqual(camera["uCamId"], zlib.crc32(b"ExternalCam"))


@unittest.skipUnless(TERASOLOGY.is_dir(), "needs the shared corpus")
class TerasologyCorpus(ProjectTest):
    def test_every_prefab_is_read_and_only_letter_case_warns(self) -> None:
        self.folder = TERASOLOGY
        checked = self.warren("check")
        self.assertEqual(checked.stdout, "Checked the schemas and 42 templates.\n")
        self.assertLessEqual(set(re.findall(r"\[(W\d+)\]", checked.stderr)), {"W0208"})

    def test_a_parent_is_found_by_its_module_and_file(self) -> None:
        self.folder = TERASOLOGY
        shown = self.warren("show", "templates/engine/iconItem.prefab", "--origins").stdout
        self.assertIn("itemBase.prefab", shown)


if __name__ == "__main__":
    outcome = unittest.main(exit=False, verbosity=2).result
    sys.exit(1 if not outcome.wasSuccessful() else SKIPPED if outcome.skipped else 0)
