"""The history, the profile, queries and the scene, through the API."""

import base64
import os
import struct
import tempfile
import unittest
from pathlib import Path

from inspected_game import GameTest, wait_for


class History(GameTest):
    def test_seeking_gives_each_frame_back_and_play_resumes_from_it(self) -> None:
        game = self.game
        hashes = {}
        for frame in range(10, 101, 10):
            game.ask("hurt 3")
            game.call("spawn", template="Tank")
            game.step(10)
            hashes[frame] = game.ask("hash")
        for frame in (50, 10, 100, 90, 30):
            game.call("seek", frame=frame)
            self.assertEqual(game.call("state")["frame"], frame)
            self.assertEqual(game.ask("hash"), hashes[frame])
        game.step(1)
        self.assertEqual((game.ask("health"), game.call("state")["history"]["last"]), ("291", 31))

    def test_an_edit_in_the_past_is_not_lost_to_a_seek(self) -> None:
        self.game.step(20)
        self.game.call("seek", frame=5)
        self.game.call("set", entity=self.hero, component="Health", value={"points": 1})
        self.assertEqual((self.game.call("seek", frame=20)["frame"], self.game.ask("health")),
                         (5, "1"))

    def test_who_changed_a_field_and_a_pause_when_it_next_does(self) -> None:
        game = self.game
        field = {"entity": self.hero, "component": "Health", "field": "points"}
        game.step(4)
        game.ask("hurt 7")
        game.step(4)
        game.call("watch", **field)
        self.assertEqual(game.call("who-changed", **field, count=5)["changes"], [
            {"frame": 5, "author": "arena::TakeDamage::OnEvent(Damage)", "sender": "",
             "before": "300", "after": "293"}])
        self.assertIsNone(game.call("state")["watch"]["caught"])
        game.call("pause", paused=False)
        game.ask("hurt 1")
        wait_for(lambda: bool(game.call("state")["watch"]["caught"]), "the change")
        state = game.call("state")
        caught = state["watch"]["caught"]
        self.assertEqual((state["paused"], state["frame"], caught["after"]),
                         (True, caught["frame"], "292"))
        game.call("watch")
        self.assertIsNone(game.call("state")["watch"])

    def test_the_check_of_determinism_names_the_system(self) -> None:
        game = self.game
        self.assertIsNone(game.call("check-determinism", frames=5)["divergence"])
        root = game.call("state")["root"]
        game.call("add", entity=root, component="Dice")
        before = game.ask("hash")
        found = game.call("check-determinism")["divergence"]
        self.assertEqual((found["system"], found["entity"], found["field"], game.ask("hash")),
                         ("arena::Referee", root, "Dice.face", before))

    def test_an_exported_recording_plays_in_another_world(self) -> None:
        self.game.step(10)
        self.game.call("destroy", entity=self.crate)
        self.game.step(1)
        self.game.call("undo")
        self.game.call("move", entity=self.game.find("Crate"), parent=self.hero)
        self.game.call("place", entity=self.hero, position=[1, 2, 3])
        self.game.step(10)
        file = Path(self.enterContext(tempfile.TemporaryDirectory())) / "game.wrec"
        file.write_bytes(base64.b64decode(self.game.call("recording")["bytes"]))
        self.assertEqual(self.game.ask(f"play {file}"), self.game.ask("hash"))


class NoHistory(GameTest):
    FLAGS = ("--paused", "--no-history")

    def test_nothing_is_recorded(self) -> None:
        self.assertEqual((self.game.call("state")["history"], self.game.refusal("seek", frame=0)),
                         (None, "W0815"))


class Looking(GameTest):
    FLAGS = ("--paused", "--quiet", "--physics")

    def test_a_slow_handler_of_the_hosts_event_is_timed_under_its_name(self) -> None:
        self.game.ask("hurt 0")
        self.game.step(1)
        zone, = (each for each in self.game.call("systems")["zones"] if each["kind"] == "handler")
        self.assertEqual((zone["name"], zone["calls"]), ("arena::TakeDamage::OnEvent(Damage)", [1]))
        self.assertGreaterEqual(zone["nanoseconds"][0], 20e6)
        self.assertGreaterEqual(self.game.call("state")["nanoseconds"], zone["nanoseconds"][0])

    def test_queries_in_a_search_and_by_themselves(self) -> None:
        def labels(**arguments: str) -> list[str]:
            return [row["label"] for row in self.game.call("tree", **arguments)["rows"]]
        self.assertEqual(labels(search="Health.points < 200"), ["turret", "barrel"])
        self.assertEqual(labels(query="Health, Hull(parents), !Gun"), ["barrel"])
        self.assertEqual(labels(query="Health", search="tur"), ["turret"])
        self.assertIn("points", self.game.call("tree", search="Health.pints < 5")["fault"])
        self.assertEqual(self.game.refusal("tree", query="Health <"), "W0427")

    def test_diagnostics_are_counted_until_they_are_dismissed(self) -> None:
        for _ in range(3):
            self.game.ask("complain out of cheese")
        self.assertEqual(self.game.call("state")["diagnostics"],
                         [{"code": "G1", "message": "out of cheese", "count": 3, "blocks": False}])
        self.game.call("dismiss")
        self.assertEqual(self.game.call("state")["diagnostics"], [])

    def test_yaml_leaves_out_what_is_timed_state_or_computed(self) -> None:
        game = self.game
        game.ask("shield")
        game.call("add", entity=self.hero, component="Leash", value={"slack": 2})
        game.call("set", entity=self.hero, component="Health", value={"points": 9})
        game.step(3)
        yaml = game.call("yaml", entity=self.hero)["yaml"]
        self.assertRegex(yaml, "#.*Boost.*lifetime")
        for absent in ("Boost:", "slack: 2", "Matrix"):
            self.assertNotIn(absent, yaml)
        self.assertIn("position", yaml)
        self.assertEqual(game.call("yaml", entity=self.hero, edits=True)["yaml"],
                         "Inherits: Hero\nHealth: {points: 9}\n"
                         "Leash: {holder: null, quarry: null, slack: 2}\n")

    @unittest.skipUnless(os.environ.get("WARREN_HAS_PHYSICS") == "1", "needs warren::physics")
    def test_the_scene_has_colliders_and_links_where_transforms_put_them(self) -> None:
        def rows(name: str, size: int) -> list[tuple[float, ...]]:
            return list(struct.iter_unpack(f"<{size}f", base64.b64decode(scene[name])))
        game = self.game
        turret = game.find("turret")
        game.call("place", entity=self.hero, position=[10, 0, 0], scale=[2, 2, 2])
        game.call("place", entity=turret, position=[10, 4, 0])
        game.call("add", entity=turret, component="BoxCollider",
                  value={"vCenter": {"x": 1}, "bIsTrigger": True})
        game.call("add", entity=turret, component="Leash", value={"quarry": self.hero})
        game.call("add", entity=self.crate, component="HeightFieldCollider",
                  value={"heights": [0, 1, 2, 3]})
        self.assertEqual(game.value(turret, "TransformComponent")["position"]["y"], 2)
        scene = game.call("scene")
        self.assertEqual(scene["entities"], [self.hero, turret, self.crate])
        self.assertEqual(rows("solids", 15)[1], (2, 1, 1, 1, 0, 0, 0, 1, 0, 0, 0, 1, 12, 4, 0))
        self.assertEqual(rows("lines", 7), [(1, 10, 4, 0, 10, 0, 0)])
        self.assertEqual(game.call("scene", digest=scene["digest"]), {"digest": scene["digest"]})
        scene = game.call("mesh", entity=scene["meshes"][0]["entity"])
        self.assertEqual(rows("triangles", 3)[:3],
                         [(-0.5, 0, -0.5), (-0.5, 2, 0.5), (0.5, 1, -0.5)])


if __name__ == "__main__":
    unittest.main()
