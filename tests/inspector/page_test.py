"""Drives the page in headless Chromium, against a running game."""

import signal

from inspected_game import GameTest, wait_for
from web_driver import ARROW_DOWN, ENTER, ESCAPE, PageTest, main

POINTS = "[data-component=Health] [data-field=points]"


class Page(PageTest, GameTest):
    FLAGS = ()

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

    def test_a_double_click_removes_one_thing(self) -> None:
        browser = self.browser
        browser.open(f"{self.game.address}#entity=barrel")
        for selector, text, done in (("[data-component=Health] h2 > button", "×", "removed"),
                                     ("button", "Destroy", "turret")):
            place = browser.middle(selector, text)
            browser.mouse(place, "Down", "Up")
            browser.wait_for_text("h1, .removed", done)
            # As a second click comes, however slow the machine has been.
            browser.run("""for (const each of document.querySelectorAll('#entity button'))
                each.dispatchEvent(new MouseEvent('click', {detail: 2}))""")
        self.game.call("undo")
        self.game.call("undo")
        self.assertIsNone(self.game.call("state")["undo"])

    def test_a_focused_box_follows_the_game(self) -> None:
        self.browser.open(f"{self.game.address}#entity={self.hero}")
        self.browser.click(f"{POINTS} input")
        self.browser.run("document.activeElement.select()")
        self.game.ask("hurt 10")
        self.browser.wait_for_text(f"{POINTS} input", "290")

    def test_entities_that_have_gone_or_never_were(self) -> None:
        browser = self.browser
        browser.open(f"{self.game.address}#entity={self.hero}")
        browser.wait_for_text("#verdicts .runs", "Drive")
        self.game.call("destroy", entity=self.hero)
        browser.wait_for_text(".absence", "does not exist any more")
        self.assertEqual(browser.texts("#verdicts li"), [])
        for mistyped in ("999", "99999999999999999999", "3v0"):
            browser.open(f"{self.game.address}#entity={mistyped}")
            browser.wait_for_text(".absence", f"There is no entity #{mistyped}")
            self.assertEqual(browser.texts("#status, #verdicts li"), ["Running"])

    def test_a_game_that_a_debugger_has_stopped_is_not_running(self) -> None:
        self.browser.open(self.game.address)
        self.browser.wait_for_text("#status", "Running")
        self.game.process.send_signal(signal.SIGSTOP)
        try:
            self.browser.wait_for_text("#status", "Not answering")
        finally:
            self.game.process.send_signal(signal.SIGCONT)
        self.browser.wait_for_text("#status", "Running")

    def test_search_results_differ_and_the_keyboard_reaches_them(self) -> None:
        browser = self.browser
        self.game.ask("tanks 2")
        browser.open(self.game.address)
        browser.wait_for_text("h1", "root")
        browser.type("#search", "Health.points < 10" + ARROW_DOWN)
        browser.wait_for_text("h1", "barrel")
        self.assertEqual(len(set(browser.texts(".row"))), 3)
        browser.press(ARROW_DOWN)
        browser.wait_for_text(".crumbs", "Tank")

    def test_every_button_is_on_a_narrow_screen(self) -> None:
        browser = self.browser
        browser.send("/window/rect", width=800, height=700)
        self.addCleanup(browser.send, "/window/rect", width=1440, height=1000)
        for view, awaited in (("entities", "h1"), ("scene", "#palette *"), ("systems", "td")):
            browser.open(f"{self.game.address}#entity={self.hero}&view={view}")
            browser.element(awaited)
            self.assertEqual(browser.run("""return [...document.querySelectorAll('button, select')]
                .filter(each => each.getBoundingClientRect().right > innerWidth)
                .map(each => each.textContent)"""), [], view)


if __name__ == "__main__":
    main()
