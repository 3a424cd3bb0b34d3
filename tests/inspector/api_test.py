"""The JSON API, against a running game."""

import math
import os
import random
import re
import struct
import subprocess
import tempfile
import unittest
from pathlib import Path
from typing import Any

from inspected_game import HERE, Game, GameTest, strict_json, wait_for, warren


def step(game: Game, frames: int) -> None:
    updates = int(game.ask("updates")) + frames
    game.call("step", frames=frames)
    wait_for(lambda: int(game.ask("updates")) == updates, "the steps")


class CargoTest(GameTest):
    def cargo(self) -> Any:
        return self.game.instance(self.crate, "Cargo")["value"]

    def edit(self, path: list[Any], value: Any) -> None:
        self.game.call("set", entity=self.crate, component="Cargo", path=path, value=value)

    def erase(self, *path: Any) -> None:
        self.game.call("erase", entity=self.crate, component="Cargo", path=path)


class Edits(CargoTest):
    def test_extreme_values_survive(self) -> None:
        for field, value in (("least", str(-2**63)), ("most", str(2**64 - 1)), ("single", "NaN"),
                             ("single", 3.4028235e38), ("real", "-Infinity"), ("real", 5e-324),
                             ("text", '"\\\n\0\x7f\u2028😀'), ("blob", {"hex": "00ff80"})):
            self.edit([field], value)
            self.assertEqual(self.cargo()[field], value)
        self.edit(["least"], 2**53 + 1)
        self.assertEqual(self.cargo()["least"], str(2**53 + 1))

    def test_what_the_game_spoilt_is_shown_and_kept_through_other_edits(self) -> None:
        self.game.ask("spoil")
        self.edit(["counts", 2], 3)
        self.erase("scores", "ann")
        self.edit(["scores", {"hex": "ff"}], 10)
        cargo = self.cargo()
        self.assertEqual((cargo["text"], cargo["single"]), ({"hex": "636166e9"}, "NaN"))
        self.assertCountEqual(cargo["scores"], [{"key": "bob", "value": 2},
                                                {"key": {"hex": "ff"}, "value": 10}])
        self.game.call("set", entity=self.hero, component="Health", path=["immune"], value="FIRE")
        self.assertEqual(self.game.instance(self.hero, "Health")["value"],
                         {"points": -5, "immune": 1})

    def test_lists_maps_optionals_and_oneofs(self) -> None:
        self.erase("counts", 0)
        self.edit(["slots", 0, "item"], "rope")
        self.edit(["slots", 1], {"charges": 0})
        self.edit(["lockers", "-4", "maker"], self.hero)
        self.edit(["scores", "a].b"], 5)
        self.edit([], {"spare": None, "pair": [1, 2], "crate": {"item": "tea"}})
        cargo = self.cargo()
        self.assertEqual(cargo["counts"], [2])
        self.assertEqual(cargo["slots"], [{"item": "rope", "maker": None},
                                          {"item": "", "charges": 0, "maker": None}])
        self.assertEqual(cargo["lockers"],
                         [{"key": "-4", "value": {"item": "", "maker": self.hero}}])
        self.assertEqual(cargo["scores"][0], {"key": "a].b", "value": 5})
        self.assertEqual((cargo["pair"], cargo["crate"]["item"]), ([1, 2], "tea"))
        self.assertEqual({"spare", "passenger", "hand"} & set(cargo), set())

    def test_a_message_nests_in_itself_up_to_the_limit(self) -> None:
        self.edit(["route", "detour", "cost"], 4)
        self.assertEqual(self.cargo()["route"], {"cost": 0, "detour": {"cost": 4}})
        self.edit(["route", *["detour"] * 100, "cost"], 1)
        for depth in (101, 50_000):
            self.assertEqual(self.game.refusal("set", entity=self.crate, component="Cargo",
                                               path=["route", *["detour"] * depth], value={}),
                             "W0309")

    def test_a_refused_edit_changes_nothing(self) -> None:
        before = self.game.ask("hash")
        cases: list[tuple[str, list[Any], Any]] = [
            ("W0307", ["most"], -1), ("W0307", ["spare"], 2.5), ("W0307", ["single"], 1e39),
            ("W0304", ["code"], "four"), ("W0305", ["text"], {"hex": "ff"}),
            ("W0303", ["counts"], [1, 2, 3, 4, 5]), ("W0811", ["least"], -2**63 - 1),
            ("W0811", ["sealed"], 1), ("W0811", ["real"], "1,5"), ("W0811", ["pair"], [1]),
            ("W0811", ["pair", 2], 1), ("W0811", ["counts", 3], 1), ("W0811", ["counts", -1], 1),
            ("W0811", ["counts", ""], 1), ("W0811", ["text", "x"], 1), ("W0811", ["hand"], 3),
            ("W0811", ["blob"], {"hex": "f"}), ("W0811", ["hand", "maker"], "999"),
            ("W0811", ["lockers", "x"], {}), ("W0811", [], {"spare": 1, "nothing": 2})]
        for code, path, value in cases:
            with self.subTest(path):
                self.assertEqual(self.game.refusal("set", entity=self.crate, component="Cargo",
                                                   path=path, value=value), code)
        for place in (["pair", 0], ["spare"], [], ["scores", "nobody"], ["counts", 2]):
            self.assertEqual(self.game.refusal("erase", entity=self.crate, component="Cargo",
                                               path=place), "W0811")
        for code, entity, component, value in (
                ("W0308", self.hero, "Health", {"points": 501}),
                ("W0306", self.hero, "Hull", {"team": 7}),
                ("W0811", self.game.find("turret"), "Gun", {"shell": {"name": "Nothing"}}),
                ("W0810", self.hero, "Cargo", {}), ("W0810", "999", "Health", {})):
            self.assertEqual(self.game.refusal("set", entity=entity, component=component,
                                               value=value), code)
        self.assertEqual(self.game.ask("hash"), before)

    def test_an_edit_runs_on_loaded_again(self) -> None:
        self.game.call("set", entity=self.crate, component="Sound", value={"file": "thud"})
        self.assertEqual(self.game.ask("playing"), "thud")

    def test_components_come_and_go(self) -> None:
        target = {"entity": self.crate, "component": "Boost"}
        self.game.call("add", **target, value={"factor": 5})
        self.game.call("set", **target, instance=1, path=["factor"], value=6)
        self.game.call("remove", **target, instance=0)
        self.assertEqual(self.game.instance(self.crate, "Boost")["value"], {"factor": 6})
        self.game.call("remove", **target)
        self.assertEqual(self.game.call("entity", entity=self.crate)["removed"],
                         ["arena.Components.Boost"])
        self.game.call("destroy", entity=self.crate)
        self.game.call("spawn", template="Crate")
        self.assertEqual(self.game.refusal("entity", entity=self.crate), "W0810")

    def test_events_reach_their_targets(self) -> None:
        self.game.call("send", entity=self.game.find("barrel"), event="Blast",
                       value={"amount": 7}, targets=["parents"])
        self.assertEqual(self.game.ask("health"), "293")
        self.assertEqual(self.game.refusal("send", entity=self.hero, event="Blast",
                                           value={"amount": -1}), "W0308")


class Templates(CargoTest):
    def values(self, entity: str) -> Any:
        """The entity's components, with references by name so that instances compare equal."""
        reply = self.game.call("entity", entity=entity)

        def named(value: Any, key: str = "") -> Any:
            if isinstance(value, dict):
                return {name: named(inner, name) for name, inner in value.items()}
            if isinstance(value, list):
                return [named(inner) for inner in value]
            if key in ("maker", "gun", "owner") and value is not None:
                return "self" if value == entity else reply["references"][value]["name"]
            return value
        return {each["type"]: [named(instance["value"]) for instance in each["instances"]]
                for each in reply["components"]}

    def respawn(self, entity: str) -> str:
        """Compiles the entity's YAML with the command, and spawns it."""
        yaml = self.game.call("yaml", entity=entity)["yaml"]
        with tempfile.TemporaryDirectory() as name:
            folder = Path(name)
            (folder / "Copy.yml").write_text(yaml, encoding="utf-8")
            result = warren("compile", folder / "Copy.yml", "-o", folder / "Copy.vent")
            self.assertEqual((result.returncode, result.stderr), (0, ""), yaml)
            self.assertEqual(self.game.ask(f"load {folder / 'Copy.vent'}"), "done")
        return str(self.game.call("spawn", template="Copy")["entity"])

    def test_changes_are_marked_with_the_lines_that_set_them(self) -> None:
        self.assertEqual(self.game.instance(self.hero, "Hull")["changed"], [])
        other_turret = self.game.instance(self.game.call("spawn", template="Tank")["entity"],
                                          "Hull")["value"]["gun"]
        self.game.call("set", entity=self.hero, component="Hull",
                       value={"speed": 1, "paint": {"g": 1}, "gun": other_turret})
        hull = self.game.instance(self.hero, "Hull")
        self.assertEqual(hull["changed"], ["speed", "paint.g", "gun"])
        self.assertEqual((hull["template"]["speed"], hull["template"]["gun"]),
                         (6, self.game.find("turret")))
        places = {each["field"]: each["places"]
                  for each in self.game.call("origins", entity=self.hero)["origins"]
                  if each["component"] == "arena.Components.Hull"}
        self.assertEqual(places["speed"], [{"file": str(HERE / "entities/Hero.yml"), "line": 4}])
        self.assertEqual(places["paint.g"], [{"file": str(HERE / "entities/Tank.yml"), "line": 8}])

    def test_the_schema_has_limits_and_every_spawnable_template(self) -> None:
        self.respawn(self.crate)
        schema = self.game.call("schema")
        self.assertEqual([name for name in schema["templates"] if not name.startswith("warren/")],
                         ["Copy", "Crate", "Hero", "Pair", "Tank"])
        points = schema["types"]["arena.Components.Health"]["fields"][0]
        self.assertEqual((points["name"], points["min"], points["max"]), ("points", 0, 500))
        blast = schema["types"]["arena.Components.Blast"]
        self.assertEqual(blast["defaults"], {"amount": 0, "radii": []})

    def test_a_reference_between_a_templates_tops_is_not_a_change(self) -> None:
        for first in [self.game.call("spawn", template="Pair")["entity"] for _ in range(3)]:
            gun = self.game.instance(first, "Gun")
            self.assertEqual((gun["changed"], bool(gun["value"]["owner"])), ([], True))

    def test_yaml_has_only_the_changes(self) -> None:
        barrel = self.game.find("barrel")
        self.assertEqual(self.game.call("yaml", entity=barrel)["yaml"], "Inherits: Hero\n")
        self.game.call("set", entity=barrel, component="Health", value={"points": 9})
        self.game.call("add", entity=barrel, component="Gun", value={"owner": self.hero})
        self.assertEqual(self.game.call("yaml", entity=barrel)["yaml"], """\
Inherits: Hero
Overrides:
  - EntityWithID: turret/barrel
    Gun: {shell: "", owner: ../..}
    Health: {points: 9}
""")
        self.respawn(barrel)
        copy = self.game.call("tree", search="barrel")["rows"][1]["id"]
        self.assertEqual(self.values(copy), self.values(barrel))

    def test_yaml_names_what_a_template_cannot_hold(self) -> None:
        self.game.ask("spoil")
        self.edit(["hand", "maker"], self.hero)
        self.game.call("remove", entity=self.crate, component="Identifier")
        yaml = self.game.call("yaml", entity=self.crate)["yaml"]
        self.assertEqual([line.split()[1] for line in yaml.splitlines() if line.startswith("#")],
                         ["Cargo.text", "Cargo.hand.maker", "Cargo.scores"])
        self.assertEqual(self.game.instance(self.respawn(self.crate), "Cargo")["value"]["single"],
                         "NaN")

    def test_yaml_compiles_back_to_the_same_values(self) -> None:
        rng = random.Random(9)
        texts = ["", "no", "null", "~", "-", "007", "a: b", "# c", " x ", "<%= 1 %>", "<%", "%>",
                 "'\"\\", "\n\t\r", "\x01\x7f", "\x85\u2028\ufeff", "日本😀", "<<", "append", "---",
                 "[", "*a", "!!binary", ".", "..."]

        def text() -> str:
            return rng.choice(texts)

        def real(code: str) -> Any:
            value = struct.unpack(code, rng.randbytes(struct.calcsize(code)))[0]
            return rng.choice([value if math.isfinite(value) else 0.1, "NaN", "-Infinity", 1e-45])

        def slot() -> Any:
            return {"item": text(), "charges": rng.choice([None, 0, 3]),
                    "maker": rng.choice([None, self.crate, lid])}

        for _ in range(30):
            self.crate = self.game.call("spawn", template="Crate")["entity"]
            lid = self.game.call("tree", search="lid")["rows"][-1]["id"]
            fields = {
                "least": rng.randrange(-2**63, 2**63), "most": rng.randrange(2**64),
                "single": real("f"), "real": real("d"), "text": text(), "sealed": True,
                "blob": {"hex": rng.randbytes(rng.randrange(9)).hex()},
                "spare": rng.choice([None, 0]), "hand": slot(), "pair": [real("f"), real("f")],
                "counts": list(range(rng.randrange(5))),
                "slots": [slot() for _ in range(rng.randrange(3))],
                "scores": [{"key": text(), "value": 1} for _ in range(rng.randrange(4))],
                "lockers": [{"key": -i, "value": slot()} for i in range(rng.randrange(3))],
                "passenger": rng.choice([None, text()]), "crate": slot()}
            self.edit([], dict(rng.sample(list(fields.items()), rng.randrange(1, len(fields)))))
            verb, component = rng.choice([("add", "Boost"), ("remove", "Boost"), ("add", "Hull"),
                                          ("remove", "Sound"), ("add", "Stunned")])
            self.game.call(verb, entity=self.crate, component=component)
            self.assertEqual(self.values(self.respawn(self.crate)), self.values(self.crate))

    def test_yaml_keeps_every_odd_text_and_the_sign_of_zero(self) -> None:
        texts = [chr(point) for point in (*range(1, 0xA1), 0x2028, 0xFEFF, 0xFFFF)]
        self.edit([], {"slots": [{"item": text} for text in texts], "single": "-0", "real": "-0",
                       "scores": [{"key": text, "value": 1} for text in [*texts, "<<", "null"]]})
        copy = self.respawn(self.crate)
        self.assertEqual(self.values(copy), self.values(self.crate))
        self.assertIn(b'"single": -0, "real": -0', self.game.request(
            "GET", f"{self.game.url.path}api/entity?entity={copy}")[1])


class Tree(GameTest):
    def labels(self, **arguments: Any) -> list[str]:
        return [row["label"] for row in self.game.call("tree", **arguments)["rows"]]

    def test_rows_follow_what_is_expanded(self) -> None:
        self.assertEqual(self.labels(), ["root", "hero", "Crate"])
        self.assertEqual(self.labels(expanded=[]), ["root"])
        barrel = self.game.find("barrel")
        self.assertEqual(self.labels(reveal=barrel, offset=2, count=2), ["turret", "barrel"])
        self.assertEqual(self.game.call("tree", reveal=barrel)["index"], 3)

    def test_search_takes_names_templates_components_and_ids(self) -> None:
        self.assertEqual(self.labels(search="RRE"), ["turret", "barrel"])
        self.assertEqual(self.labels(search="crate"), ["Crate"])
        self.assertEqual(self.labels(search="rre has:gun"), ["turret"])
        self.assertEqual(self.labels(search=f"#{self.hero}"), ["hero"])
        self.assertEqual(self.labels(search="has:Nothing"), [])

    def test_depth_has_no_limit(self) -> None:
        self.game.ask("chain 100000")
        reply = self.game.call("tree", reveal=self.game.find("unit99999"), offset=100_002)
        self.assertEqual([row["depth"] for row in reply["rows"]], [100_000])


class Systems(GameTest):
    def test_systems_come_in_order_with_their_matches_and_ambiguities(self) -> None:
        stunned = self.game.call("spawn", template="Tank")["entity"]
        self.game.call("add", entity=stunned, component="Stunned")
        self.game.call("destroy", entity=self.game.find("barrel"))
        reply = self.game.call("systems")
        self.assertEqual([(each["name"], each["matched"]) for each in reply["systems"]], [
            ("arena::TakeDamage", 5), ("arena::Aim", 2), ("arena::Drive", 1),
            ("arena::Referee", None), ("arena::Score", None), ("warren::CountDownLifetime", 0),
            ("warren::UpdateWorldMatrix", 2)])
        self.assertEqual(reply["ambiguities"], [{"first": "arena::Aim", "second": "arena::Drive",
                                                 "components": ["warren.TransformComponent"]}])

    def test_the_latest_frames_are_timed_and_a_disabled_system_is_not(self) -> None:
        self.game.call("enable-system", system="Aim", enabled=False)
        step(self.game, 243)
        reply = self.game.call("systems")
        self.assertEqual(reply["frames"], list(range(4, 244)))
        times = {each["name"]: each["nanoseconds"] for each in reply["systems"]}
        self.assertEqual(times["arena::Aim"], [0] * 240)
        for name in ("arena::Drive", "arena::Referee", "arena::Score"):
            self.assertGreater(sum(times[name]), 0)

    def test_a_trace_has_each_threads_work_inside_its_frame(self) -> None:
        game = Game("--paused", "--threads")
        self.addCleanup(game.close)
        game.ask("tanks 600")
        step(game, 2)
        events = [each for each in game.call("trace")["traceEvents"] if each["ph"] == "X"]
        frames = [each for each in events if each["name"] == "Frame"]
        self.assertEqual([each["args"]["frame"] for each in frames], [1, 2])
        threads = {each["tid"] for each in events if each["name"] == "arena::Drive"}
        self.assertGreater(len(threads), 1)
        for event in events:
            self.assertTrue(any(frame["ts"] <= event["ts"] and event["ts"] + event["dur"]
                                <= frame["ts"] + frame["dur"] + 1e-3 for frame in frames))

    def test_looking_does_not_change_the_game(self) -> None:
        unwatched = Game("--paused")
        self.addCleanup(unwatched.close)
        for _ in range(3):
            for call in ("schema", "tree", "systems", "trace"):
                self.game.call(call)
            for call in ("entity", "origins", "yaml"):
                self.game.call(call, entity=self.hero)
            step(self.game, 1)
        step(unwatched, 3)
        self.assertEqual(self.game.ask("hash"), unwatched.ask("hash"))


class Manual(GameTest):
    def test_the_curl_lines_search_and_edit(self) -> None:
        page = (HERE / "../../docs/inspector-api.md").read_text(encoding="utf-8")
        environment = {**os.environ, "ADDRESS": self.game.address, "no_proxy": "127.0.0.1"}
        found, edited = (
            strict_json(subprocess.run(line, shell=True, env=environment, capture_output=True,
                                       check=True).stdout)
            for line in re.findall(r"^curl .*", page, re.MULTILINE))
        self.assertEqual(found["rows"][0]["name"], "turret")
        self.assertNotIn("errors", edited)
        self.assertEqual(self.game.instance("2", "Health")["value"]["points"], 50)


if __name__ == "__main__":
    unittest.main()
