"""Undo and redo, through the API."""

import random
import unittest
from typing import Any

from inspected_game import GameTest


class Undo(GameTest):
    def test_random_edits_are_undone_and_redone_to_the_same_hashes(self) -> None:
        game = self.game
        for seed in range(4):
            chance = random.Random(seed)
            hashes = [game.ask("hash")]
            while len(hashes) < 40:
                if self.edit(chance) and game.ask("hash") != hashes[-1]:
                    hashes.append(game.ask("hash"))
            shapes = []
            for _ in hashes[1:]:
                shapes.append(self.shape())
                self.assertTrue(self.until_changed("undo"), seed)
            self.assertEqual(self.shape(), self.first, seed)
            for shape in reversed(shapes):
                self.assertTrue(self.until_changed("redo"), seed)
                self.assertEqual(self.shape(), shape, seed)
            while game.call("state")["undo"]:
                game.call("undo")
            self.assertEqual((self.shape(), game.call("state")["unsaved"]), (self.first, 0), seed)

    def setUp(self) -> None:
        super().setUp()
        self.first = self.shape()

    def everything(self) -> list[Any]:
        rows = self.game.call("tree", query="?Health", count=999)["rows"]
        return [self.game.call("entity", entity=row["id"]) for row in rows]

    def shape(self) -> list[Any]:
        """The whole world, with places in the tree for ids."""
        entities = self.everything()
        places = {entity["id"]: place for place, entity in enumerate(entities)}

        def spelled(value: dict[str, Any]) -> Any:
            return {key: places.get(each) if key in ("gun", "owner", "holder", "quarry") else each
                    for key, each in value.items()}
        return [(len(entity["ancestors"]), entity["origin"],
                 [(each["type"], each["enabled"], [spelled(i["value"]) for i in each["instances"]])
                  for each in entity["components"]]) for entity in entities]

    def until_changed(self, way: str) -> bool:
        before = self.game.ask("hash")
        while self.game.ask("hash") == before:
            if self.game.refusal(way) != "accepted":
                return False
        return True

    def edit(self, chance: random.Random) -> bool:
        ids = [entity["id"] for entity in self.everything()]
        entity, other, third = (chance.choice(ids) for _ in range(3))
        component = chance.choice(["Health", "Boost", "Stunned", "Leash", "Hull"])
        edits: list[tuple[str, dict[str, Any]]] = [
            ("spawn", {"template": chance.choice(["Tank", "Pair", "Crate"]), "parent": entity}),
            ("destroy", {"entity": entity}),
            ("move", {"entity": entity, "parent": other}),
            ("move", {"entity": entity, "before": other}),
            ("place", {"entity": entity, "position": [chance.randint(-9, 9), 0, 1]}),
            ("add", {"entity": entity, "component": component}),
            ("add", {"entity": entity, "component": "Leash",
                     "value": {"holder": other, "quarry": third}}),
            ("remove", {"entity": entity, "component": component}),
            ("enable", {"entity": entity, "component": component, "enabled": False}),
            ("set", {"entity": entity, "component": "Health",
                     "value": {"points": chance.randint(0, 500)}}),
        ]
        name, arguments = chance.choice(edits)
        return self.game.refusal(name, **arguments) == "accepted"

    def test_a_destroy_brings_back_what_followed_it_and_what_pointed_at_it(self) -> None:
        game = self.game
        lid = game.find("lid")
        game.ask("shield")
        game.call("add", entity=lid, component="Leash", value={"holder": self.hero})
        game.call("add", entity=self.crate, component="Leash", value={"quarry": self.hero})
        game.call("destroy", entity=self.hero)
        self.assertEqual(game.refusal("entity", entity=lid), "W0810")
        self.assertEqual(game.call("state")["undo"], "Destroy hero")
        hero = game.call("undo")["entity"]
        self.assertEqual(game.value(game.find("lid"), "Leash")["holder"], hero)
        self.assertEqual(game.value(self.crate, "Leash")["quarry"], hero)
        self.assertEqual(game.children(game.call("state")["root"]), ["hero", "Crate"])
        game.step(305)
        self.assertEqual(game.call("tree", query="Boost, Hull")["total"], 0)

    def test_what_the_game_has_changed_since_stays(self) -> None:
        game = self.game
        game.call("set", entity=self.hero, component="Health", value={"immune": 1})
        game.ask("hurt 7")
        game.step(1)
        game.call("undo")
        self.assertEqual(game.value(self.hero, "Health"), {"points": 293, "immune": 2})
        self.assertEqual(game.call("state")["unsaved"], 0)

    def test_a_gesture_is_one_step_and_a_new_edit_ends_redo(self) -> None:
        game = self.game
        for points in (1, 2, 3):
            game.call("set", entity=self.hero, component="Health", value={"points": points},
                      gesture="drag")
        game.call("undo")
        self.assertEqual((game.ask("health"), game.refusal("undo")), ("300", "W0813"))
        game.call("redo")
        self.assertEqual(game.ask("health"), "3")
        game.call("undo")
        game.call("enable-system", system="Drive", enabled=False)
        self.assertEqual(game.refusal("redo"), "W0813")
        game.call("undo")
        self.assertTrue(all(system["enabled"] for system in game.call("systems")["systems"]))

    def test_a_step_whose_entity_has_gone_is_refused_and_dropped(self) -> None:
        game = self.game
        game.call("add", entity=self.crate, component="Lifetime", value={"remaining": 0.01})
        game.step(2)
        self.assertEqual([game.refusal("undo"), game.refusal("undo")], ["W0810", "W0813"])

    def test_a_spawn_takes_a_scale_without_a_position(self) -> None:
        tank = self.game.call("spawn", template="Tank", scale=[2, 3, 4])["entity"]
        self.assertEqual(self.game.call("entity", entity=tank)["pose"]["scale"], [2, 3, 4])

    def test_a_place_must_be_finite(self) -> None:
        for value in ("NaN", "Infinity"):
            self.assertEqual(self.game.refusal("set", entity=self.hero, component="Transform",
                                               path=["position", "x"], value=value), "W0811")
            self.assertEqual(self.game.refusal("place", entity=self.hero,
                                               position=[value, 0, 0]), "W0807")


if __name__ == "__main__":
    unittest.main()
