#!/usr/bin/env python3
"""Plays the page of Tanks in Chromium. The argument is the folder that the build put it in."""

import functools
import http.server
import re
import sys
import threading
from pathlib import Path

from inspected_game import wait_for
from web_driver import Browser

COLOURS = """
    const done = arguments[0], copy = new OffscreenCanvas(320, 180).getContext('2d');
    requestAnimationFrame(() => {
      copy.drawImage(document.getElementById('field'), 0, 0, 320, 180);
      done(new Set(new Uint32Array(copy.getImageData(0, 0, 320, 180).data.buffer)).size);
    });"""


def place(browser: Browser) -> complex | None:
    found = re.search(r"at (-?\d+), (-?\d+)", browser.texts("#status")[0])
    return complex(int(found[1]), int(found[2])) if found else None


def keys(browser: Browser, *actions: tuple[str, str]) -> None:
    browser.send("/actions", actions=[{"type": "key", "id": "keys", "actions": [
        {"type": f"key{way}", "value": key} for way, key in actions]}])


def play(browser: Browser, folder: Path) -> None:
    f5, f9 = "\ue035", "\ue039"
    wait_for(lambda: place(browser) is not None, "the player's tank")
    start = place(browser) or 0
    keys(browser, ("Down", f5), ("Up", f5), ("Down", "w"))
    wait_for(lambda: abs((place(browser) or start) - start) >= 3, "the tank to drive off")
    keys(browser, ("Up", "w"), ("Down", " "), ("Up", " "))
    colours = browser.send("/execute/async", script=COLOURS, args=[])
    assert colours > 100, f"the picture has only {colours} colours"
    browser.screenshot(folder / "tanks.png")
    keys(browser, ("Down", f9), ("Up", f9))
    wait_for(lambda: place(browser) == start, "the save to bring the tank back")
    faults = browser.script_faults()
    assert not faults, faults


def main(folder: Path) -> None:
    handler = functools.partial(http.server.SimpleHTTPRequestHandler, directory=folder)
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        browser = Browser("--enable-unsafe-swiftshader")
        try:
            browser.open(f"http://127.0.0.1:{server.server_port}/")
            play(browser, folder)
        finally:
            browser.close()
            server.shutdown()


main(Path(sys.argv[1]))
