#!/usr/bin/env python3
"""Measures the inspector on a world of 100,000 siblings, and on one of 10,000 moving tanks.
Give it a finished release build's folder.

A call's stall is the processor time that it took on the game's thread. The page's times run from an
action in headless Chromium until the row that it asks for is in the document.
"""

import importlib
import os
import statistics
import sys
import time
from pathlib import Path
from typing import Any

SIBLINGS = 100_000
RUNS = 21
TANKS = 10_000

TIME_UNTIL_SHOWN = """
    const [action, value, name] = arguments;
    const start = performance.now();
    const tree = document.getElementById('tree');
    const search = document.getElementById('search');
    if (action === 'scroll') tree.scrollTop = value * 24;
    if (action === 'search') Object.assign(search, {value}).dispatchEvent(new Event('input'));
    return new Promise(resolve => new MutationObserver((_, observer) => {
      const shown = each => each.textContent === name && !each.parentElement.style.visibility;
      if (![...tree.querySelectorAll('.name')].some(shown)) return;
      observer.disconnect();
      resolve(performance.now() - start);
    }).observe(tree, {subtree: true, childList: true, attributes: true}));"""


# Turns the camera in each frame for three seconds. It gives the time of each frame's script.
TIME_WHILE_TURNING = """
    const canvas = document.querySelector('#viewport canvas');
    const request = requestAnimationFrame;
    const times = [];
    window.requestAnimationFrame = work => request(() => {
      const start = performance.now();
      work();
      times.push([start, performance.now() - start]);
    });
    const mouse = (type, x) => canvas.dispatchEvent(
        new MouseEvent(type, {clientX: x, clientY: 200, bubbles: true}));
    mouse('mousedown', 300);
    const end = performance.now() + 3000;
    let x = 300;
    return new Promise(resolve => (function turn() {
      mouse('mousemove', ++x);
      if (performance.now() < end) request(turn);
      else resolve(times);
    })());"""


def report(label: str, milliseconds: list[float]) -> None:
    print(f"{label:42} median {statistics.median(milliseconds):8.3f} ms"
          f"   least {min(milliseconds):8.3f} ms")


def measure_calls(game: Any) -> None:
    last = game.find(f"unit{SIBLINGS - 1}")
    for label, call, arguments in (
            ("100 rows from the middle", "tree", {"offset": SIBLINGS // 2}),
            ("a search by name", "tree", {"search": "unit5000"}),
            ("a search by component", "tree", {"search": "has:Gun"}),
            ("one entity", "entity", {"entity": last}),
            ("the systems", "systems", {})):
        stalls = []
        for _ in range(RUNS):
            game.ask("longest-poll")
            game.call(call, **arguments)
            stalls.append(int(game.ask("longest-poll")) / 1e6)
        report(f"Stall: {label}", stalls)


def measure_page(game: Any, browser: Any) -> None:
    browser.open(game.address)
    browser.wait_for_text(".row", "unit0")
    targets = [SIBLINGS * (run + 1) // (RUNS + 1) for run in range(RUNS)]
    report("Page: a jump of the scroll bar",
           [browser.run(TIME_UNTIL_SHOWN, "scroll", row, f"unit{row}") for row in targets])
    report("Page: a search",
           [browser.run(TIME_UNTIL_SHOWN, "search", f"unit{row}", f"unit{row}") for row in targets])


def measure_scene(game: Any, browser: Any) -> None:
    game.ask(f"tanks {TANKS}")
    game.step(600)
    for label, call in (("the scene", "scene"), ("going back", "seek")):
        stalls = []
        for run in range(RUNS):
            game.ask("longest-poll")
            game.call(call, **({"frame": 599 - 23 * run} if call == "seek" else {}))
            stalls.append(int(game.ask("longest-poll")) / 1e6)
        report(f"Stall: {label}", stalls)
    print(f"History: {game.call('state')['history']}")
    browser.open(game.address + "#view=scene")
    browser.wait_for_text("#scene-tools", "drawn")
    time.sleep(1)
    frames = browser.run(TIME_WHILE_TURNING)
    report("Page: the script of a frame", [script for _, script in frames])
    report("Page: from frame to frame", [b[0] - a[0] for a, b in zip(frames, frames[1:])])


def measure_history(games: Any) -> None:
    for flags in (["--no-history"], []):
        game = games.Game("--paused", *flags)
        game.ask(f"tanks {TANKS}")
        game.step(10)
        means = []
        for _ in range(5):
            game.ask("updating")
            game.step(120)
            means.append(int(game.ask("updating")) / 120e6)
        report(f"An update {'without' if flags else 'with'} history", means)
        game.close()


def main() -> None:
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    os.environ["WARREN_INSPECTED_GAME"] = str(Path(sys.argv[1], "tests/inspector/inspected_game"))
    sys.dont_write_bytecode = True
    sys.path.append(str(Path(__file__).resolve().parents[2] / "inspector"))
    games = importlib.import_module("inspected_game")
    measure_history(games)
    game, tanks = games.Game(), games.Game("--paused")
    browser = importlib.import_module("web_driver").Browser()
    try:
        game.ask(f"siblings {SIBLINGS}")
        measure_calls(game)
        measure_page(game, browser)
        game.call("pause", paused=True)
        measure_scene(tanks, browser)
    finally:
        browser.close()
        game.close()
        tanks.close()


if __name__ == "__main__":
    main()
