#!/usr/bin/env python3
"""Measures the inspector on a world of 100,000 siblings. Give it a finished release build's folder.

A call's stall is the processor time that it took on the game's thread. The page's times run from an
action in headless Chromium until the row that it asks for is in the document.
"""

import importlib
import os
import statistics
import sys
from pathlib import Path
from typing import Any

SIBLINGS = 100_000
RUNS = 21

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


def main() -> None:
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    os.environ["WARREN_INSPECTED_GAME"] = str(Path(sys.argv[1], "tests/inspector/inspected_game"))
    sys.dont_write_bytecode = True
    sys.path.append(str(Path(__file__).resolve().parents[2] / "inspector"))
    game = importlib.import_module("inspected_game").Game()
    game.ask(f"siblings {SIBLINGS}")
    measure_calls(game)
    browser = importlib.import_module("web_driver").Browser()
    try:
        measure_page(game, browser)
    finally:
        browser.close()
        game.close()


if __name__ == "__main__":
    main()
