"""Saving the designer's edits to the files of templates, through the API."""

import unittest
from typing import Any

from inspected_game import LEVEL, LevelTest, wait_for


class Saving(LevelTest):
    def save(self, template: str = "Yard", **into: str) -> None:
        self.game.call("save", plan=self.game.call("plan-save", template=template, **into)["plan"])
        self.assertEqual(self.edits(), [])

    def edits(self) -> list[str]:
        return [f"{edit['label']}: {edit['what']}"
                for each in self.game.call("unsaved")["templates"] for edit in each["edits"]]

    def set(self, entity: str, component: str, **value: Any) -> None:
        self.game.call("set", entity=entity, component=component, value=value)

    def place(self, template: str, parent: str, x: float) -> str:
        return str(self.game.call("spawn", template=template, parent=parent, stem=template.lower(),
                                  position=[x, 0, 0])["entity"])

    def changed(self, entity: str) -> list[str]:
        return [path for each in self.game.call("entity", entity=entity)["components"]
                for path in each["instances"][0]["changed"] if path != "matrix.m"]

    def test_only_the_designers_fields_are_written_and_only_after_being_shown(self) -> None:
        self.set(self.west, "Health", points=120)
        self.game.call("send", entity=self.west, event="Damage", value={"amount": 5})
        self.game.step(30)
        plan = self.game.call("plan-save", template="Yard")
        self.assertEqual((plan["destinations"], plan["files"][0]["hunks"]), (["Tank", "Yard"], [
            {"line": 6, "removed": [], "added": ["    Health: {points: 120}"]}]))
        self.assertEqual(self.read("Yard.yml"), LEVEL)
        self.game.call("save", plan=plan["plan"])
        self.assertEqual(self.read("Yard.yml"),
                         LEVEL.replace("0]}\n\n", "0]}\n    Health: {points: 120}\n\n"))
        health = self.game.instance(self.west, "Health")
        self.assertEqual((health["value"]["points"], health["template"]["points"]), (115, 120))

    def test_an_order_that_no_file_can_give_is_warned_of(self) -> None:
        crate = self.place("Crate", self.yard, 7)
        self.game.call("move", entity=crate, before=self.east)
        self.assertEqual(self.game.call("plan-save", template="Yard")["warnings"], [])
        first = self.game.call("tree", search="turret")["rows"]
        inherited = next(row["id"] for row in first if "west" in row["path"])
        self.game.call("move", entity=crate, before=inherited)
        [warning] = self.game.call("plan-save", template="Yard")["warnings"]
        self.assertIn("'crate1' will come after 'turret'", warning)

    def test_where_it_was_set_every_heir_follows(self) -> None:
        tank = self.read("Tank.yml")
        self.set(self.west, "Health", points=120)
        self.save(into="")
        self.assertEqual((self.read("Tank.yml"), self.read("Yard.yml")),
                         (tank.replace("300", "120"), LEVEL))
        self.assertEqual(self.game.ask("health"), "120")
        self.write("Tank.yml", tank.replace("300", "77"))
        wait_for(lambda: self.game.ask("health") == "77", "a later edit of the file")

    def test_a_value_of_the_games_is_saved_once_the_designer_writes_it(self) -> None:
        self.game.call("send", entity=self.west, event="Damage", value={"amount": 5})
        self.assertEqual(self.edits(), [])
        self.set(self.west, "Health", points=295)
        self.assertEqual(self.edits(), ["west: Health"])
        self.set(self.west, "Health", points=300)
        self.assertEqual(self.edits(), [])

    def test_two_hundred_placed_entities_are_not_made_twice(self) -> None:
        placed = [self.place("Tank" if i % 2 else "Crate", self.yard, i) for i in range(200)]
        self.game.call("place", entity=placed[1], rotation=[0, 0.258819, 0, 0.9659258],
                       scale=[2, 2, 2])
        self.set(placed[1], "Hull", gun=self.east)
        count = self.game.call("state")["entities"]
        self.save()
        self.assertTrue(self.read("Yard.yml").startswith(LEVEL))
        self.assertIn("""  - Inherits: Tank
    Identifier: {name: tank1}
    Hull: {gun: ../east}
    Scale: {scale: [2, 2, 2]}
    Transform: {position: [1, 0, 0], rotation: {euler: [0, 30, 0]}}
""", self.read("Yard.yml"))
        self.write("Yard.yml", self.read("Yard.yml") + "Stunned:\n")
        wait_for(lambda: bool(self.game.call("tree", query="Stunned")["total"]), "the reload")
        self.assertEqual(self.game.call("state")["entities"], count)
        self.assertEqual((self.changed(placed[0]), self.changed(placed[1])), ([], []))
        second = self.game.call("spawn", template="Yard")["entity"]
        self.assertEqual(self.game.children(second), self.game.children(self.yard))

    def test_components_names_places_and_deletions(self) -> None:
        game = self.game
        crate = self.place("Crate", self.yard, 1)
        game.call("move", entity=crate, before=self.west)
        game.call("destroy", entity=game.call("tree", search="lid")["rows"][1]["id"])
        game.call("move", entity=self.east, parent=self.west)
        game.call("add", entity=self.east, component="Stunned")
        game.call("remove", entity=self.west, component="Health")
        self.set(self.west, "Identifier", name="leader")
        self.save()
        second = game.call("spawn", template="Yard")["entity"]
        for yard in (self.yard, second):
            self.assertEqual(game.children(yard), ["crate1", "leader"])
        self.assertEqual(game.children(self.west), ["turret", "east"])
        self.assertEqual(game.call("tree", search="lid")["total"], 1)
        self.assertEqual(game.call("tree", query="Stunned, Transform.position.x == 8")["total"], 2)
        self.assertEqual(game.call("tree", query="Hull, !Health")["total"], 2)
        self.assertIn("# The first yard.", self.read("Yard.yml"))
        self.assertIn("# on the left", self.read("Yard.yml"))
        for _ in range(6):
            game.call("undo")
        self.assertIn("lid: placed", self.edits())
        self.save()
        second = game.call("spawn", template="Yard")["entity"]
        self.assertEqual(game.call("tree", search="lid")["total"], 3)
        self.assertEqual(game.children(second), ["crate1", "west", "east"])

    def test_undo_goes_past_a_save(self) -> None:
        self.set(self.east, "Health", points=1)
        self.place("Tank", self.yard, 0)
        self.game.call("destroy", entity=self.west)
        self.save()
        for _ in range(3):
            self.game.call("undo")
        self.assertEqual(self.game.children(self.yard), ["west", "east"])
        self.save()
        second = self.game.call("spawn", template="Yard")["entity"]
        for yard in (self.yard, second):
            self.assertEqual(self.game.children(yard), ["west", "east"])
        self.assertEqual(self.game.call("tree", query="Hull, Health.points == 300")["total"], 5)
        self.assertEqual(self.game.call("tree", search="barrel")["total"], 5)
        self.assertEqual(self.game.call("tree", query="Hull, Matrix")["total"], 5)

    def respawn(self, text: str) -> None:
        """Replaces the level."""
        self.game.call("destroy", entity=self.yard)
        self.write("Other.yml", text)
        wait_for(lambda: "Other" in self.game.call("schema")["templates"], "the level")
        self.yard = self.game.call("spawn", template="Other")["entity"]

    def rows(self, query: str) -> list[str]:
        return [row["id"] for row in self.game.call("tree", query=query)["rows"]]

    def test_an_added_instance_is_there_once(self) -> None:
        self.game.call("add", entity=self.west, component="Boost")
        self.save()
        boost, = (each for each in self.game.call("entity", entity=self.west)["components"]
                  if each["type"].endswith("Boost"))
        self.assertEqual(len(boost["instances"]), 1)

    def test_of_siblings_that_are_alike_the_right_one_goes(self) -> None:
        self.respawn("Children:\n" + "  - Stunned:\n" * 3)
        first, *others = self.rows("Stunned")
        self.game.call("destroy", entity=first)
        self.save("Other")
        self.assertEqual((self.rows("Stunned"), self.read("Other.yml").count("-")), (others, 2))

    def test_the_first_spawn_of_a_world_takes_back_a_saved_deletion(self) -> None:
        self.game.call("destroy", entity=self.game.find("barrel"))
        self.save("Hero")
        self.game.call("undo")
        self.assertEqual(self.edits(), ["barrel: placed"])

    def test_top_entries_and_what_follows_by_a_link_are_deleted(self) -> None:
        self.respawn("- Identifier: {name: a}\n- Leash: {holder: ../a}\n- Stunned:\n")
        self.game.call("discard", entity=self.yard)
        self.game.call("destroy", entity=self.yard)
        self.save("Other")
        self.assertEqual(self.read("Other.yml"), "- Stunned:\n")

    def test_in_a_base_go_only_the_values_that_can(self) -> None:
        tank = self.read("Tank.yml")
        self.place("Tank", self.yard, 9)
        self.set(self.west, "Health", points=120)
        self.game.call("place", entity=self.west, position=[-5, 0, 0])
        self.assertEqual(self.game.refusal("plan-save", template="Yard", into="Pair"), "W0232")
        self.save(into="Tank")
        self.assertEqual(self.read("Tank.yml"), tank.replace("300", "120"))
        self.assertRegex(self.read("Yard.yml"), r"(?s)\[-5, 0, 0\].*\[9, 0, 0\]")

    def test_unsetting_a_field_leaves_the_rest_inherited(self) -> None:
        self.respawn("Inherits: Crate\nCargo: {hand: {item: key}, text: mine}\n")
        self.set(self.yard, "Cargo", hand=None)
        self.save("Other")
        self.assertEqual(self.read("Other.yml"), "Inherits: Crate\nCargo: {text: mine}\n")

    def test_what_was_placed_is_saved_though_the_game_has_destroyed_it(self) -> None:
        self.place("warren/Temporary", self.place("Tank", self.yard, 1), 2)
        self.game.call("add", entity=self.game.find("tank1"), component="Lifetime")
        self.game.step(70)
        self.assertEqual(self.game.children(self.yard), ["west", "east"])
        self.save()
        self.assertEqual(self.game.children(self.game.find("tank1"))[0], "turret")
        self.assertRegex(self.read("Yard.yml"), "(?s)name: tank1.*Inherits: warren/Temporary")

    def test_two_spawns_that_disagree_are_saved_one_at_a_time(self) -> None:
        self.game.call("spawn", template="Yard")
        for points, west in enumerate(self.rows("Identifier.name == 'west'")):
            self.set(west, "Health", points=points)
        self.assertIn("another spawn", self.game.call("unsaved")["left_out"][0]["what"])
        self.game.call("save", plan=self.game.call("plan-save", template="Yard")["plan"])
        self.assertEqual(self.edits(), ["west: Health"])

    def test_what_undo_brings_back_has_followed_its_template(self) -> None:
        self.set(self.west, "Hull", speed=9)
        self.game.call("destroy", entity=self.west)
        self.write("Tank.yml", self.read("Tank.yml").replace("300", "77").replace("RED", "BLUE"))
        wait_for(lambda: self.game.ask("health") == "77", "the reload")
        west = self.game.call("undo")["entity"]
        hull = self.game.value(west, "Hull")
        self.assertEqual((self.game.value(west, "Health")["points"], hull["speed"], hull["team"],
                          bool(hull["gun"])), (77, 9, 2, True))

    def test_a_file_that_has_changed_is_not_overwritten(self) -> None:
        self.set(self.west, "Health", points=120)
        plan = self.game.call("plan-save", template="Yard")["plan"]
        self.write("Yard.yml", LEVEL + "# Mine.\n")
        self.assertIn(self.game.refusal("save", plan=plan), ("W0233", "W0814"))
        self.assertEqual(self.read("Yard.yml"), LEVEL + "# Mine.\n")
        self.assertEqual(self.edits(), ["west: Health"])

    def test_only_what_was_shown_is_saved(self) -> None:
        self.set(self.west, "Health", points=120)
        plan = self.game.call("plan-save", template="Yard")["plan"]
        self.set(self.west, "Health", points=121)
        self.assertEqual(self.game.refusal("save", plan=plan), "W0814")
        self.assertEqual(self.read("Yard.yml"), LEVEL)

    def test_what_no_template_can_take_is_named(self) -> None:
        self.set(self.west, "Hull", gun=self.hero)
        self.game.ask("shield")
        self.set(self.hero, "Boost", factor=9)
        self.assertEqual(self.edits(), [])
        self.assertEqual([(each["label"], each["what"][:22])
                          for each in self.game.call("unsaved")["left_out"]],
                         [("Yard", "it is not under an ent"), ("west", "its Hull refers to an ")])
        self.game.call("add", entity=self.hero, component="LastingName", value={"name": "you"})
        self.game.call("discard", entity=self.hero)
        self.assertEqual(self.game.refusal("plan-save", template="Hero"), "W0813")
        self.assertEqual(self.edits(), ["west: Hull"])
        self.assertEqual(self.game.call("unsaved")["left_out"], [])

    def test_edits_go_back_in_time_with_the_world(self) -> None:
        game = self.game
        game.step(5)
        self.place("Crate", self.yard, 0)
        game.step(5)
        self.set(self.west, "Health", points=120)
        game.call("seek", frame=7)
        self.assertEqual((self.edits(), game.call("state")["undo"]),
                         (["crate1: placed"], "Spawn Crate"))
        game.call("seek", frame=3)
        self.assertEqual(self.edits(), [])
        game.call("seek", frame=10)
        self.assertEqual(self.edits(), ["crate1: placed", "west: Health"])
        game.call("seek", frame=7)
        game.step(1)
        self.assertEqual((self.edits(), game.call("state")["undo"]),
                         (["crate1: placed"], "Spawn Crate"))

    def test_a_new_level_is_made_only_inside_the_folder(self) -> None:
        for name in ("../Out", "/tmp/Out", "warren/Out"):
            self.assertEqual(self.game.refusal("create-template", name=name), "W0232")
        self.assertNotEqual(self.game.refusal("create-template", name="Yard"), "accepted")
        self.game.call("create-template", name="levels/Moor")
        self.place("Crate", self.game.call("spawn", template="levels/Moor")["entity"], 2)
        self.save("levels/Moor")
        self.assertEqual(self.read("levels/Moor.yml"), """Children:
  - Inherits: Crate
    Identifier: {name: crate1}
    Matrix: {}
    Transform: {position: [2, 0, 0]}
""")

    def test_a_broken_file_is_shown_until_it_is_mended_and_lines_keep_up(self) -> None:
        def line() -> int:
            return next(int(each["places"][0]["line"])
                        for each in self.game.call("origins", entity=self.hero)["origins"]
                        if each["field"] == "points")

        def faults() -> Any:
            return self.game.call("state")["diagnostics"]
        tank = self.read("Tank.yml")
        self.assertEqual((line(), faults()), (3, []))
        self.write("Tank.yml", "# Two\n# more\n" + tank)
        self.assertEqual(line(), 5)
        self.write("Tank.yml", "# Two\n# more\n" + tank.replace("points: 300", "pints: 300"))
        fault, = wait_for(faults, "the fault")
        self.assertEqual((fault["file"], fault["line"], fault["blocks"], line()),
                         (str(self.folder / "Tank.yml"), 5, True, 5))
        self.game.call("dismiss")
        self.assertEqual(faults(), [fault])
        self.write("Tank.yml", tank)
        wait_for(lambda: not faults(), "the mend")
        self.assertEqual(line(), 3)


class Streaming(LevelTest):
    FLAGS = ("--paused", "--sections")

    def test_a_section_stays_loaded_until_its_edits_are_saved(self) -> None:
        self.game.call("destroy", entity=self.yard)
        self.game.call("add", entity=self.crate, component="Section",
                       value={"content": {"name": "Yard"}})

        def want(loaded: bool) -> int:
            self.game.call("set", entity=self.crate, component="Section", value={"loaded": loaded})
            self.game.step(2)
            return int(self.game.call("tree", search="crate1")["total"])

        want(True)
        top = self.game.value(self.crate, "SectionState")["top"]
        self.game.call("spawn", template="Crate", parent=top, stem="crate")
        self.assertEqual(want(False), 1)
        self.game.call("save", plan=self.game.call("plan-save", template="Yard")["plan"])
        self.game.step(2)
        self.assertEqual(self.game.children(self.crate), ["lid"])
        self.assertEqual(want(True), 1)


if __name__ == "__main__":
    unittest.main()
