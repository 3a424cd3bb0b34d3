"""Draws results as an SVG: one small bar chart per workload, each on a linear scale of its own."""

from typing import Any

from .race import Results
from .tables import figure
from .workloads import WORKLOADS, heading

COLUMNS, PANEL_WIDTH, PANEL_HEIGHT = 3, 304, 128
MARGIN, TOP, LABEL_WIDTH, BAR_WIDTH, BAR_PITCH = 24, 92, 78, 128, 21
INK, FAINT = "#1f2328", "#59636e"
COLOURS = {"warren": "#d9590c", "plain": "#54779c", "tuned": "#9db8d4", "floor": "#cfd4da"}
PEERS = {"entt": "EnTT", "flecs": "flecs"}
KEY = {"warren": "Warren, with ordinary code",
       "plain": "The faster peer, as its manual shows it",
       "tuned": "The faster peer, with caches and switches",
       "floor": "Plain arrays, with no ECS"}


def text(x: float, y: float, words: str, size: int = 12, colour: str = INK, extra: str = "") -> str:
    return f'<text x="{x:.1f}" y="{y}" font-size="{size}" fill="{colour}" {extra}>{words}</text>'


def bar(x: float, y: float, width: float, kind: str) -> str:
    return f'<rect x="{x}" y="{y}" width="{width:.1f}" height="15" rx="2" fill="{COLOURS[kind]}"/>'


def label(kind: str, result: dict[str, Any]) -> str:
    if kind in ("plain", "tuned"):
        return f"{PEERS[result['fastest'][kind].split('-')[0]]} {kind}"
    return "Warren" if kind == "warren" else "Arrays"


def panel(x: int, y: int, name: str, result: dict[str, Any]) -> list[str]:
    kinds = [kind for kind in COLOURS if kind in result]
    longest = max(result[kind] for kind in kinds)
    parts = [text(x, y, heading(name), 13, extra='font-weight="600"')]
    for row, kind in enumerate(kinds):
        top = y + 10 + row * BAR_PITCH
        width = max(1.5, BAR_WIDTH * result[kind] / longest)
        value = figure(result[kind])
        if kind in ("plain", "tuned") and kind in result["ratios"]:
            value += f' <tspan fill="{FAINT}">({figure(result["ratios"][kind])}×)</tspan>'
        parts += [text(x, top + 12, label(kind, result), colour=FAINT),
                  bar(x + LABEL_WIDTH, top, width, kind),
                  text(x + LABEL_WIDTH + width + 5, top + 12, value, 11)]
    return parts


def key(x: int, y: int) -> list[str]:
    return [part for row, (kind, words) in enumerate(KEY.items())
            for part in (bar(x, y + 10 + row * BAR_PITCH, 15, kind),
                         text(x + 22, y + 22 + row * BAR_PITCH, words, colour=FAINT))]


def corner(place: int) -> tuple[int, int]:
    return MARGIN + place % COLUMNS * PANEL_WIDTH, TOP + place // COLUMNS * PANEL_HEIGHT


def draw(results: Results) -> str:
    names = [name for name in WORKLOADS if "warren" in results.get(name, {})
             and (name.startswith("W") or "plain" in results[name])]
    if not names:
        raise ValueError("the file has no results for Warren")
    width, height = 2 * MARGIN + COLUMNS * PANEL_WIDTH, corner(len(names))[1] + PANEL_HEIGHT - 14
    parts = [f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {width} {height}" '
             f'width="{width}" height="{height}" font-family="Helvetica, Arial, sans-serif">',
             f'<rect width="{width}" height="{height}" rx="8" fill="#fff"/>',
             text(MARGIN, 36, "Nanoseconds per entity", 18, extra='font-weight="600"'),
             text(MARGIN, 57, "Shorter is faster. Each workload has its own scale. "
                  "In brackets: the peer's time in multiples of Warren's.", colour=FAINT)]
    for place, name in enumerate(names):
        parts += panel(*corner(place), name, results[name])
    return "\n".join([*parts, *key(*corner(len(names))), "</svg>"])
