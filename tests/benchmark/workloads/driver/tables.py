"""Prints results as Markdown tables, with each target met or missed."""

import math

from .race import THREADED, Results
from .workloads import MAX_DELTA_SHARE, MAX_FOREST_BYTES, MIN_RATIO_KEPT, WORKLOADS, heading

Row = list[str]


def figure(value: float | None) -> str:
    if value is None:
        return "-"
    if 0 < value < 0.1:
        return f"{value:.{1 - math.floor(math.log10(value))}f}"
    return f"{value:.{0 if value >= 100 else 1 if value >= 10 else 2}f}"


def judge(value: float | None, least: float | None = None, most: float | None = None) -> str:
    if value is not None and least is not None:
        return f"{figure(value)} (>= {least:.3g} {'met' if value >= least else 'MISSED'})"
    if value is not None and most is not None:
        return f"{figure(value)} (<= {most:.3g} {'met' if value <= most else 'MISSED'})"
    return figure(value)


def table(header: Row, rows: list[Row]) -> str:
    if not rows:
        return ""
    widths = [max(map(len, column)) for column in zip(header, *rows)]
    lines = [header, ["-" * width for width in widths], *rows]
    return "\n".join("| " + " | ".join(map(str.ljust, line, widths)) + " |" for line in lines)


def contestants(results: Results) -> str:
    return table(["", "Contestant", "ns per entity", "/ Warren", "Bytes per entity", "Allocations"],
                 [[heading(workload), name, figure(result[name]),
                   figure(result["ratios"].get(name)), figure(result["bytes"][name]), str(count)]
                  for workload, result in results.items()
                  for name, count in result["allocations"].items()])


def targets(results: Results) -> str:
    rows = []
    for name, result in results.items():
        work, ratios = WORKLOADS[name], result["ratios"]
        if not ratios or THREADED in ratios or work.frames:
            continue
        peers = [f"{figure(result.get(kind))} {result['fastest'].get(kind, '').split('-')[0]}"
                 for kind in ("plain", "tuned")]
        rows.append([heading(name), figure(result["warren"]), figure(result.get("floor")),
                     *peers, judge(ratios.get("plain"), work.plain),
                     judge(ratios.get("tuned"), work.tuned),
                     figure(1 / ratios["floor"] if "floor" in ratios else None)])
    return table(["ns per entity", "Warren", "Floor", "Plain", "Tuned", "Plain / Warren",
                  "Tuned / Warren", "Warren / floor"], rows)


def threads(results: Results) -> str:
    return table(["ns per entity", "One thread", "Threads", "Speed-up"],
                 [[heading(name), figure(result["warren"]), figure(result[THREADED]),
                   judge(1 / result["ratios"][THREADED], WORKLOADS[name].threads)]
                  for name, result in results.items()
                  if THREADED in result["ratios"]])


def other_targets(results: Results) -> str:
    ours = {name: result for name, result in results.items() if "warren" in result}
    rows = []
    if "W3" in ours:
        rows.append(["Bytes per entity of the forest",
                     judge(ours["W3"]["bytes"]["warren"], most=MAX_FOREST_BYTES)])
    if steady := [name for name in ours if WORKLOADS[name].steady]:
        counts = {name: ours[name]["allocations"]["warren"] for name in steady}
        rows.append(["Allocations in the steady frames" + "".join(
            f"; {heading(name)} has {count}" for name, count in counts.items() if count),
            judge(sum(counts.values()), most=0)])
    for name in ours if "W3" in ours else []:
        work, frames = WORKLOADS[name], ours[name]["warren"] / ours["W3"]["warren"]
        if work.percent:
            rows.append([f"{heading(name)}, in percent of W3",
                         judge(100 * frames, most=work.percent)])
        if work.frames:
            rows.append([f"{heading(name)}, in frames of W3", judge(frames, most=work.frames)])
    if "warren-delta" in (sizes := ours.get("save", {}).get("output", {})):
        rows.append(["Bytes per entity of a snapshot", figure(sizes["warren"])])
        rows.append(["A delta's size, in percent of that",
                     judge(100 * sizes["warren-delta"] / sizes["warren"],
                           most=100 * MAX_DELTA_SHARE)])
    return table(["Measure", "Warren"], rows)


def ratios_kept(results: Results, earlier: Results) -> str:
    def kept(name: str, kind: str) -> str:
        now, before = results[name]["ratios"].get(kind), earlier[name]["ratios"].get(kind)
        return judge(now / before if now and before else None, MIN_RATIO_KEPT)

    return table(["Ratio / earlier ratio", "Plain", "Tuned"],
                 [[heading(name), kept(name, "plain"), kept(name, "tuned")]
                  for name in results if name in earlier and results[name]["fastest"]])


def report(results: Results, earlier: Results | None) -> str:
    parts = (contestants(results), targets(results), threads(results), other_targets(results),
             ratios_kept(results, earlier or {}))
    return "\n\n".join(filter(None, parts))
