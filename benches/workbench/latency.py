"""How soon the workbench answers a slider, in Chromium: `python benches/workbench/latency.py EVENODDS`. Linux only."""

import argparse
import math
import re
import statistics
import subprocess
import time
from pathlib import Path

from playwright.sync_api import Page

from driver import Server, chromium, serving, wait_for

# A key of each default table, and two values beside its usual one.
SLIDERS = {"irps": ("difficulty.ace", [23, 25]), "raptor": ("map.caches", [14, 16])}

# Moves a slider. Gives the milliseconds until the page has painted new figures and charts, and until each seat's win
# rate is within 0.5 points.
MOVE = """(slider, value) => {
    const live = document.querySelector('.tune .live'), started = performance.now();
    const painted = (part, isReady = () => true) => new Promise(done => new MutationObserver((_, observer) => {
        if (live.dataset.state == 'waiting' || !isReady()) return;
        observer.disconnect();
        requestAnimationFrame(() => setTimeout(() => done(performance.now() - started)));
    }).observe(live.querySelector(part), {childList: true, characterData: true, subtree: true}));
    const margin = row => {
        const [rate, low, high] = row.querySelector('.value').textContent.match(/[\\d.]+/g).map(Number);
        return Math.max(rate - low, high - rate);
    };
    const seats = () => [...live.querySelectorAll('tr[data-figure^="win_rate.seat"]')];
    const isPrecise = () => seats().every(row => margin(row) <= 0.5);
    slider.value = value;
    slider.dispatchEvent(new Event('input'));
    return Promise.all([painted('.charts'), painted('table', isPrecise)]);
}"""

COUNT_UPDATES = """() => {
    window.updates = 0;
    const charts = document.querySelector('.tune .charts');
    new MutationObserver(() => window.updates++).observe(charts, {childList: true, subtree: true});
}"""


def finish(page: Page) -> None:
    page.locator(".tune .live[data-state=finished]").wait_for()


def command_line_ms(binary: str, game: str, change: str) -> float:
    started = time.perf_counter()
    subprocess.run([binary, "run", game, "--set", change, "--precision", "0.5%"], check=True, capture_output=True)
    return 1000 * (time.perf_counter() - started)


def spread(times: list[float]) -> str:
    """The median, the ninth decile and the slowest."""
    return f"{statistics.median(times):.0f}, {statistics.quantiles(times, n=10)[-1]:.0f}, {max(times):.0f}"


def moves(page: Page, binary: str, game: str, repeats: int) -> str:
    """Every other move interrupts the job of the one before."""
    key, values = SLIDERS[game]
    times, peer = [], []
    for _ in range(repeats):
        finish(page)
        peer.append(command_line_ms(binary, game, f"{key}={values[0]}"))
        times += [page.get_by_label(f"{key} slider").evaluate(MOVE, value) for value in values]
    first, precise = (list(column) for column in zip(*times, strict=True))
    ratio = statistics.median(precise) / statistics.median(peer)
    return f"| {game} | {spread(first)} | {spread(precise)} | {ratio:.1f} |"


def resident_mib(server: Server) -> float:
    return int(re.findall(r"VmRSS:\s*(\d+)", Path(f"/proc/{server.process.pid}/status").read_text())[0]) / 2**10


def heap_mib(page: Page) -> float:
    tools = page.context.new_cdp_session(page)
    tools.send("HeapProfiler.collectGarbage")
    return float(tools.send("Runtime.getHeapUsage")["usedSize"]) / 2**20


def drag(page: Page, server: Server, game: str, seconds: float) -> str:
    slider = page.get_by_label(f"{SLIDERS[game][0]} slider")
    box = slider.bounding_box()
    assert box
    page.evaluate(COUNT_UPDATES)
    slider.hover()
    page.mouse.down()
    started, jobs, resident, early_heap = time.perf_counter(), [0], [], 0.0
    while (elapsed := time.perf_counter() - started) < seconds:
        page.mouse.move(box["x"] + box["width"] * (0.4 + 0.3 * math.sin(3 * elapsed)), box["y"] + box["height"] / 2)
        if elapsed > len(jobs) / 4:
            jobs.append(page.request.get(f"{server.address}jobs").json()["running"])
            resident.append(resident_mib(server))
        if not early_heap and elapsed > seconds / 6:
            early_heap = heap_mib(page)
    page.mouse.up()
    released, updates = time.perf_counter(), page.evaluate("updates")
    wait_for(lambda: page.evaluate("document.querySelector('.tune .live').dataset.state != 'waiting'"))
    caught_up = 1000 * (time.perf_counter() - released)
    sixth = len(resident) // 6
    early, late = statistics.median(resident[sixth : 2 * sixth]), statistics.median(resident[-sixth:])
    memory = f"{early:.0f}, {late:.0f} | {early_heap:.1f}, {heap_mib(page):.1f}"
    return f"| {game} | {updates / seconds:.0f} | {max(jobs)} | {caught_up:.0f} | {memory} |"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("binary")
    parser.add_argument("--repeats", type=int, default=20)
    parser.add_argument("--seconds", type=float, default=60)
    options = parser.parse_args()
    moved = ["| table | first figures, ms | within ±0.5 points, ms | ratio to `run --precision 0.5%` |"]
    dragged = ["| table | updates a second | most jobs at once | ms to catch up | server MiB | page MiB |"]
    with chromium() as browser:
        for game in SLIDERS:
            with serving(options.binary, game) as server:
                page = browser.new_page(viewport={"width": 1400, "height": 900})
                page.goto(server.address)
                moved.append(moves(page, options.binary, game, options.repeats))
                dragged.append(drag(page, server, game, options.seconds))
                page.close()
    print(*moved, "", *dragged, sep="\n")


if __name__ == "__main__":
    main()
