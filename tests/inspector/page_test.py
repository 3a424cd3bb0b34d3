"""Drives the page in headless Chromium, against a running game."""

import sys
import unittest

from inspected_game import GameTest, wait_for
from web_driver import ARROW_DOWN, CHROMIUM, DRIVER, ENTER, ESCAPE, SELECT_ALL, Browser

POINTS = "[data-component=Health] [data-field=points]"


class Page(GameTest):
    FLAGS = ()
    browser: Browser

    @classmethod
    def setUpClass(cls) -> None:
        cls.browser = Browser()
        cls.addClassCleanup(cls.browser.close)

    def tearDown(self) -> None:
        self.browser.open("about:blank")
        self.assertEqual(self.browser.script_faults(), [])

    def enter(self, field: str, text: str) -> None:
        self.browser.type(f"{field} input", SELECT_ALL + text + ENTER)

    def wait_for_health(self, points: int) -> None:
        wait_for(lambda: self.game.ask("health") == str(points), f"a health of {points}")

    def test_selecting_and_editing_changes_the_game(self) -> None:
        browser = self.browser
        browser.open(self.game.address)
        browser.click(".row .name", "hero")
        browser.wait_for_text(f"{POINTS} input", "300")
        self.assertEqual(browser.run("return location.hash"), f"#entity={self.hero}")

        self.enter(POINTS, "250")
        self.wait_for_health(250)
        browser.wait_for_text(f"{POINTS}.changed .template-note", "300Tank.yml:3")

        self.enter(POINTS, "501")
        browser.wait_for_text(f"{POINTS} .error", "must be at most 500")
        self.assertEqual(self.game.ask("health"), "250")
        browser.type(f"{POINTS} input", ESCAPE)
        browser.wait_for_text(f"{POINTS} input", "250")
        browser.click(f"{POINTS} button", "Revert")
        self.wait_for_health(300)

        browser.click("button", "Send event")
        browser.type("dialog input", "blast" + ENTER)
        self.enter(".draft [data-field=amount]", "40")
        browser.click(".draft button", "Send")
        self.wait_for_health(260)
        browser.wait_for_text(f"{POINTS} input", "260")

        browser.click("[data-component=Hull] [aria-label=Enabled]")
        browser.wait_for_text("#verdicts .idle", "Required<Hull> is disabled")
        browser.click("[data-field=gun] a")
        browser.wait_for_text("h1", "turret")

    def test_nothing_is_served_without_the_token(self) -> None:
        self.browser.open(f"http://{self.game.url.netloc}/")
        self.browser.wait_for_text("body", "W0804")
        self.browser.open(self.game.address)
        status = self.browser.run("""return fetch('/api/set', {method: 'POST', body: JSON.stringify(
            {entity: arguments[0], component: 'Health', value: {points: 1}})})
            .then(response => response.status)""", self.hero)
        self.assertEqual((status, self.game.ask("health")), (403, "300"))

    def test_pausing_stepping_and_the_systems(self) -> None:
        browser = self.browser
        browser.open(self.game.address + "#view=systems")
        browser.wait_for_text("[data-system='arena::TakeDamage'] .figure", "3")
        browser.wait_for_text("[data-system='arena::Drive'] .figure", "s")
        browser.wait_for_text("#ambiguities", "arena::Aim runs before arena::Drive")
        browser.click("#pause")
        browser.wait_for_text("#status", "Paused")
        updates = int(self.game.ask("updates"))
        browser.click("#step")
        browser.wait_for_text("#frame", f"{updates + 1:,}")
        self.assertEqual(int(self.game.ask("updates")), updates + 1)

    def test_odd_values_and_markup_are_shown_as_text(self) -> None:
        browser = self.browser
        self.game.ask("spoil")
        browser.open(f"{self.game.address}#entity={self.crate}")
        browser.wait_for_text("h1", "<img src=x>\ufffd")
        browser.wait_for_text(".row .name", "<img src=x>\ufffd")
        self.assertEqual(browser.texts("main img"), [])
        browser.wait_for_text("[data-field=single] input", "NaN")
        browser.wait_for_text("[data-field=text] input", "636166e9")
        self.enter("[data-field=most]", str(2**64 - 1))
        browser.click("[data-field=counts] button", "×")
        browser.click("[data-field=crate] button", "Set")
        browser.wait_for_text("[data-field=passenger]", "unset")
        browser.click("[data-field=crate] button", "Pick")
        browser.click(".row .name", "hero")
        browser.wait_for_text("[data-field=maker] a", "hero")
        cargo = self.game.instance(self.crate, "Cargo")["value"]
        self.assertEqual((cargo["most"], cargo["counts"], cargo["crate"]["maker"]),
                         (str(2**64 - 1), [2], self.hero))

    def test_a_message_that_contains_itself_grows_a_level_at_a_time(self) -> None:
        self.browser.open(f"{self.game.address}#entity={self.crate}")
        self.browser.click("[data-field=route] button", "Set")
        self.browser.click("[data-field=detour] button", "Set")
        wait_for(lambda: bool(self.game.instance(self.crate, "Cargo")["value"]["route"]
                              == {"cost": 0, "detour": {"cost": 0}}), "a detour")

    def test_spawning_adding_and_copying_in_japanese(self) -> None:
        browser = self.browser
        browser.open(self.game.address + "#lang=ja")
        browser.wait_for_text("h1", "root")
        browser.click("#spawn")
        browser.click("dialog button", "Tank")
        browser.wait_for_text("[data-component=Health] .doc", "無効にするダメージの種類")
        browser.click("button", "Add component")
        browser.type("dialog input", "stun" + ENTER)
        browser.wait_for_text("#verdicts .idle", "excluded by IfHas<Stunned, FromSelfOrParents>")
        browser.click(".chip", "FIRE")
        browser.wait_for_text("[data-field=immune] .template-note", "GAS")
        browser.click("button", "Copy as YAML")
        browser.wait_for_text(".yaml", 'Inherits: Tank\nHealth: {immune: "FIRE | GAS"}\nStunned')

    def test_a_hundred_thousand_siblings_need_only_the_rows_in_view(self) -> None:
        browser = self.browser
        self.game.ask("siblings 100000")
        browser.open(self.game.address + "#entity=unit77777")
        browser.wait_for_text(".row[aria-selected=true]", "unit77777")
        browser.type("#tree", ARROW_DOWN)
        browser.wait_for_text("h1", "unit77778")
        browser.run("document.getElementById('tree').scrollTop = 1e9")
        browser.wait_for_text(".row", "unit99999")
        self.assertLess(len(browser.texts(".row")), 60)
        browser.type("#search", "unit1234")
        browser.wait_for_text("#tree-note", "11 found")


if __name__ == "__main__":
    if not (CHROMIUM and DRIVER):
        print("Skipped: the page's test needs chromium and chromedriver on the PATH")
        sys.exit(77)
    unittest.main()
