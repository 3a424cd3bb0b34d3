"""Edits, saves, undoes, drags and scrubs in headless Chromium."""

import math
from typing import Any

from inspected_game import LEVEL, LevelTest, wait_for
from web_driver import CONTROL, DELETE, ENTER, ESCAPE, PageTest, main

POINTS = "[data-component=Health] [data-field=points]"


class EditorPage(PageTest, LevelTest):
    def value(self, component: str) -> Any:
        return self.game.value(self.west, component)

    def number(self, field: str, part: str) -> float:
        return float(self.value("TransformComponent")[field][part])

    def save(self, shown: str) -> None:
        self.browser.wait_for_text("dialog .diff", shown)
        self.browser.click("dialog .primary:enabled")
        self.browser.wait_for_text("#toast", "Saved")

    def open_scene(self) -> tuple[float, float]:
        """Looks at the western tank, and gives its place on the screen."""
        self.browser.open(f"{self.game.address}#view=scene&entity={self.west}")
        self.browser.wait_for_text("#scene-tools", "3 drawn")
        self.browser.wait_for_text("#palette strong", "Yard")
        self.browser.wait_for_text("h1", "west")
        self.browser.press("f")
        self.settle()
        return self.browser.middle("#viewport canvas")

    def settle(self) -> None:
        self.browser.run("return new Promise(done => setTimeout(requestAnimationFrame, 300, done))")

    def drag(self, start: tuple[float, float], right: float, down: float) -> None:
        x, y = start
        way = [(x + right * step / 4, y + down * step / 4) for step in range(1, 5)]
        self.browser.mouse(start, "Down", *way, "Up")

    def test_editing_undoing_and_saving_where_the_designer_picks(self) -> None:
        browser = self.browser
        browser.open(f"{self.game.address}#entity={self.west}")
        self.enter(POINTS, "250")
        browser.wait_for_text("#save", "Save 1")
        browser.press(CONTROL, "z")
        browser.wait_for_text(f"{POINTS} input", "300")
        browser.click("#redo:enabled")
        browser.wait_for_text(f"{POINTS}.unsaved input", "250")
        browser.press(CONTROL, "s")
        browser.wait_for_text("dialog .diff", "+     Health: {points: 250}")
        browser.type("[aria-label=Destination]", "where")
        self.save("-   points: 300")
        self.assertIn("  points: 250\n", self.read("Tank.yml"))
        self.assertEqual((self.read("Yard.yml"), self.game.ask("health")), (LEVEL, "250"))

    def test_the_save_dialog_warns_of_an_order_that_no_file_can_give(self) -> None:
        crate = self.game.call("spawn", template="Crate", parent=self.yard)["entity"]
        rows = self.game.call("tree", search="turret")["rows"]
        self.game.call("move", entity=crate,
                       before=next(row["id"] for row in rows if "west" in row["path"]))
        self.browser.open(f"{self.game.address}#entity={self.west}")
        self.browser.wait_for_text("#save", "Save 1")
        self.browser.click("#save")
        self.browser.wait_for_text("dialog .faults", "will come after 'turret'")

    def test_deleting_undoing_renaming_and_moving(self) -> None:
        browser = self.browser
        browser.open(f"{self.game.address}#entity={self.west}")
        browser.wait_for_text("h1", "west")
        browser.press(DELETE)
        browser.wait_for_text("h1", "Yard")
        browser.click("#undo:enabled")
        browser.wait_for_text("h1", "west")
        browser.click("button", "Rename")
        self.enter("dialog", "leader")
        browser.wait_for_text(".row .name", "leader")
        x, y = browser.middle(".row .name", "east")
        self.drag((x, y), 0, -24 - 9)
        wait_for(lambda: self.game.children(self.yard) == ["east", "leader"], "the move")
        browser.click("#save")
        self.save("RenamedFrom: west")
        self.assertRegex(self.read("Yard.yml"), "(?s)east.*leader")

    def test_dragging_moves_turns_and_scales_in_steps(self) -> None:
        browser = self.browser
        x, y = self.open_scene()
        self.drag((x, y - 60), 0, -90)
        wait_for(lambda: self.number("position", "y") > 0, "the move")
        position = self.value("TransformComponent")["position"]
        self.assertEqual((position["x"], position["y"] % 0.5, position["z"]), (-4, 0, 0))
        self.settle()
        browser.press(CONTROL, "z")
        wait_for(lambda: self.number("position", "y") == 0, "the undo")
        self.assertEqual(self.game.call("state")["undo"], "Spawn Yard")

        browser.press("r")
        self.settle()
        self.drag((x, y - 60), 0, -60)
        browser.wait_for_text("[data-component=ScaleComponent]", "scale")
        self.settle()
        scale = self.value("ScaleComponent")["scale"]
        self.assertEqual((scale["x"], scale["y"] > 1, scale["y"] % 0.25), (1, True, 0))

        browser.press("e")
        self.settle()
        self.drag((x + 20, y + 54), 120, 0)
        wait_for(lambda: self.number("rotation", "w") != 1, "the turn")
        self.settle()
        degrees = math.degrees(2 * math.acos(self.number("rotation", "w")))
        self.assertAlmostEqual(degrees, round(degrees / 15) * 15, 2)

    def test_templates_are_dropped_and_stamped_and_then_saved(self) -> None:
        browser = self.browser
        x, y = self.open_scene()
        start = browser.middle(".templates button", "Crate")
        self.drag(start, x + 150 - start[0], y - start[1])
        browser.wait_for_text("h1", "crate1")
        browser.click(".templates button", "Tank")
        for step in range(5):
            browser.mouse((x - 200 + 80 * step, y + 150), "Down", "Up")
        browser.wait_for_text("h1", "tank5")
        browser.press(ESCAPE)
        self.settle()
        browser.mouse((x, y), "Down", "Up")
        browser.wait_for_text("h1", "west")
        browser.click("#save")
        self.save("name: tank5")
        self.assertEqual(self.read("Yard.yml").count("Inherits"), 8)
        self.assertEqual(len(self.game.children(self.yard)), 8)

    def test_scrubbing_back_asking_who_and_resuming(self) -> None:
        browser = self.browser
        self.game.step(60)
        self.game.ask("hurt 40")
        self.game.step(40)
        browser.open(f"{self.game.address}#entity={self.hero}")
        browser.wait_for_text(f"{POINTS} input", "260")
        browser.mouse(browser.middle(f"{POINTS} .blame"), "Down", "Up")
        browser.wait_for_text(".changes", "frame 61arena::TakeDamage::OnEvent(Damage)300 → 260")
        browser.click("dialog .primary")
        browser.wait_for_text("#watch", "Pauses when Health.points of hero changes")

        self.drag(browser.middle("#scrub"), -100, 0)
        browser.wait_for_text(f"{POINTS} input", "300")
        browser.wait_for_text("#scrub-note", "frames back")
        browser.click("#pause")
        browser.wait_for_text("#scrub-note", "now")
        self.game.ask("hurt 1")
        browser.wait_for_text("#watch", "300 → 299")
        browser.wait_for_text("#status", "Paused")
        browser.click("#determinism")
        browser.wait_for_text("dialog", "The two runs agree")

    def test_a_broken_file_is_shown_and_an_exact_name_is_spawned(self) -> None:
        browser = self.browser
        browser.open(f"{self.game.address}#entity={self.hero}")
        self.write("BigTank.yml", "Inherits: Tank\nHealth: {pints: 1}\n")
        browser.wait_for_text("#notices", "BigTank.yml:2")
        self.write("BigTank.yml", "Inherits: Tank\n")
        wait_for(lambda: not browser.texts("#notices"), "the mend")
        wait_for(lambda: "BigTank" in browser.run("return templates.textContent"), "the list")
        browser.click("#spawn")
        browser.type("dialog input", "tank" + ENTER)
        wait_for(lambda: browser.texts("h1") == ["Tank"], "the tank")


if __name__ == "__main__":
    main()
