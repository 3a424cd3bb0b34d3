"""Headless Chromium, through chromedriver's WebDriver protocol."""

import base64
import http.client
import json
import os
import re
import shutil
import subprocess
import sys
import unittest
from pathlib import Path
from typing import Any

from inspected_game import wait_for

ENTER = "\ue007"
ESCAPE = "\ue00c"
ARROW_DOWN = "\ue015"
DELETE = "\ue017"
CONTROL = "\ue009"
SELECT_ALL = "\ue009a\ue000"

CHROMIUM = shutil.which(os.environ.get("WARREN_CHROMIUM", "chromium"))
DRIVER = shutil.which(os.environ.get("WARREN_CHROMEDRIVER", "chromedriver"))
FLAGS = ["--headless", "--enable-unsafe-swiftshader", "--use-angle=swiftshader",
         "--disable-quic", "--no-first-run", "--disable-sync",
         "--disable-background-networking", "--disable-component-update", "--no-proxy-server",
         "--disable-dev-shm-usage", "--window-size=1440,1000"]


class DriverError(Exception):
    pass


class Browser:
    def __init__(self, *flags: str) -> None:
        assert DRIVER
        self.driver = subprocess.Popen([DRIVER, "--port=0"], stdout=subprocess.PIPE, text=True)
        assert self.driver.stdout
        self.port = next(int(found[1]) for line in self.driver.stdout
                         if (found := re.search(r"successfully on port (\d+)", line)))
        self.session = ""
        # Chromium's sandbox refuses to run as root.
        as_root = ["--no-sandbox"] if os.geteuid() == 0 else []
        try:
            self.session = "/" + self.send("", capabilities={"alwaysMatch": {
                "goog:chromeOptions": {"binary": CHROMIUM, "args": [*FLAGS, *flags, *as_root]},
                "goog:loggingPrefs": {"browser": "SEVERE"}}})["sessionId"]
        except DriverError:
            self.close()
            raise

    def close(self) -> None:
        try:
            if self.session:
                self.send("", method="DELETE")
        finally:
            self.driver.terminate()
            self.driver.wait()

    def send(self, path: str, method: str = "POST", **body: Any) -> Any:
        connection = http.client.HTTPConnection("127.0.0.1", self.port, timeout=300)
        connection.request(method, f"/session{self.session}{path}",
                           json.dumps(body) if method == "POST" else None)
        response = connection.getresponse()
        value = json.load(response)["value"]
        connection.close()
        if response.status != 200:
            raise DriverError(value["message"])
        return value

    def open(self, address: str) -> None:
        self.send("/url", url=address)

    def run(self, script: str, *arguments: Any) -> Any:
        return self.send("/execute/sync", script=script, args=arguments)

    def texts(self, selector: str) -> list[str]:
        """The text or value of each visible element that matches."""
        return list(self.run("""return [...document.querySelectorAll(arguments[0])]
            .filter(each => each.checkVisibility({visibilityProperty: true}))
            .map(each => each.matches('input') ? each.value : each.textContent)""", selector))

    def wait_for_text(self, selector: str, text: str) -> None:
        wait_for(lambda: any(text in each for each in self.texts(selector)),
                 f"{text!r} in {selector}")

    def element(self, selector: str, text: str = "") -> str:
        def look() -> Any:
            return self.run("""return [...document.querySelectorAll(arguments[0])]
                .find(each => each.checkVisibility({visibilityProperty: true}) &&
                              each.textContent.startsWith(arguments[1]))""", selector, text)
        found = wait_for(look, f"{selector} {text}")
        return f"/element/{next(iter(found.values()))}"

    def click(self, selector: str, text: str = "") -> None:
        self.send(self.element(selector, text) + "/click")

    def type(self, selector: str, keys: str) -> None:
        self.send(self.element(selector) + "/value", text=keys)

    def middle(self, selector: str, text: str = "") -> tuple[float, float]:
        box = self.send(self.element(selector, text) + "/rect", method="GET")
        return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2

    def mouse(self, *steps: tuple[float, float] | str) -> None:
        """Each step is a place to move to, "Down" or "Up"."""
        actions = [{"type": f"pointer{step}", "button": 0} if isinstance(step, str) else
                   {"type": "pointerMove", "x": round(step[0]), "y": round(step[1]), "duration": 0}
                   for step in steps]
        self.send("/actions", actions=[{"type": "pointer", "id": "mouse", "actions": actions}])

    def press(self, *keys: str) -> None:
        """Holds the keys down together, wherever the focus is."""
        actions = [{"type": kind, "value": key} for kind in ("keyDown", "keyUp") for key in keys]
        self.send("/actions", actions=[{"type": "key", "id": "keys", "actions": actions}])

    def script_faults(self) -> list[str]:
        """What the page has logged, apart from requests that failed."""
        return [entry["message"] for entry in self.send("/se/log", type="browser")
                if entry["source"] != "network"]

    def screenshot(self, file: Path) -> None:
        file.write_bytes(base64.b64decode(self.send("/screenshot", method="GET")))


class PageTest(unittest.TestCase):
    """The tests of a class share a browser, and fail if the page logs a fault."""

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


def main() -> None:
    if not (CHROMIUM and DRIVER):
        print("Skipped: the page's tests need chromium and chromedriver on the PATH")
        sys.exit(77)
    unittest.main()
