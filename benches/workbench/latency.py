"""How soon the workbench answers a slider, in Chromium: `python benches/workbench/latency.py EVENODDS`. Linux only."""

import argparse
import math
import re
import statistics
import subprocess
import time
from pathlib import Path

from playwright.sync_api import Page

from driver import Server, chromium, serving

# A key of each default table, and two values beside its usual one.
SLIDERS = {"irps": ("difficulty.ace", [23, 25]), "raptor": ("map.caches", [14, 16])}

# Moves a slider. Gives the milliseconds until new figures are painted, and until each seat's win rate is within 0.5.
MOVE = """async (slider, value) => {
    const live = document.querySelector('.tune .live'), started = performance.now(), times = [];
    const painted = () => new Promise(done => requestAnimationFrame(() => setTimeout(done)));
    const answered = () => new Promise(done => new MutationObserver((_, observer) => {
        observer.disconnect();
        done();
    }).observe(live.querySelector('table'), {childList: true}));
    const margin = row => {
        const [rate, low, high] = row.querySelector('.value').textContent.match(/[\\d.]+/g).map(Number);
        return Math.max(rate - low, high - rate);
    };
    slider.value = value;
    slider.dispatchEvent(new Event('input'));
    for (let isPrecise = false; !isPrecise; ) {
        await answered();
        if (live.dataset.state == 'waiting') continue;
        isPrecise = [...live.querySelectorAll('tr[data-figure^="win_rate.seat"]')].every(row => margin(row) <= 0.5);
        times.push(painted().then(() => performance.now() - started));
    }
    return Promise.all([times[0], times.at(-1)]);
}"""

COUNT_UPDATES = """() => {
    window.updates = 0;
    new MutationObserver(() => window.updates++).observe(document.querySelector('.tune table'), {childList: true});
}"""


def finish(page: Page) -> None:
    page.locator(".tune .live[data-state=finished]").wait_for()


def command_line_ms(binary: str, game: str, change: str) -> float:
    started = time.perf_counter()
    subprocess.run([binary, "run", game, "--set", change, "--precision", "0.5%"], check=True, capture_output=True)
    return 1000 * (time.perf_counter() - started)


def spread(times: list[float]) -> str:
    return f"{statistics.median(times):.0f} ({max(times):.0f})"


def moves(page: Page, binary: str, game: str, repeats: int) -> str:
    """Every other move interrupts the job of the one before."""
    key, values = SLIDERS[game]
    first, precise, peer = [], [], []
    for _ in range(repeats):
        finish(page)
        peer.append(command_line_ms(binary, game, f"{key}={values[0]}"))
        for value in values:
            times = page.get_by_label(f"{key} slider").evaluate(MOVE, value)
            first.append(times[0])
            precise.append(times[1])
    ratio = statistics.median(precise) / statistics.median(peer)
    return f"| {game} | {spread(first)} | {spread(precise)} | {ratio:.1f} |"


def mebibytes(page: Page, server: Server) -> tuple[float, float]:
    """The server's resident memory, and the page's heap after a collection."""
    resident = re.findall(r"VmRSS:\s*(\d+)", Path(f"/proc/{server.process.pid}/status").read_text())[0]
    tools = page.context.new_cdp_session(page)
    tools.send("HeapProfiler.collectGarbage")
    return int(resident) / 2**10, tools.send("Runtime.getHeapUsage")["usedSize"] / 2**20


def drag(page: Page, server: Server, game: str, seconds: float) -> str:
    slider = page.get_by_label(f"{SLIDERS[game][0]} slider")
    box = slider.bounding_box()
    assert box
    page.evaluate(COUNT_UPDATES)
    slider.hover()
    page.mouse.down()
    started, jobs, early = time.perf_counter(), [0], None
    while (elapsed := time.perf_counter() - started) < seconds:
        page.mouse.move(box["x"] + box["width"] * (0.4 + 0.3 * math.sin(3 * elapsed)), box["y"] + box["height"] / 2)
        if elapsed > len(jobs) / 4:
            jobs.append(page.request.get(f"{server.address}jobs").json()["running"])
        if not early and elapsed > seconds / 6:
            early = mebibytes(page, server)
    page.mouse.up()
    released, updates = time.perf_counter(), page.evaluate("updates")
    page.wait_for_function("() => document.querySelector('.tune .live').dataset.state != 'waiting'")
    caught_up = 1000 * (time.perf_counter() - released)
    assert early
    memory = " | ".join(f"{a:.1f}, {b:.1f}" for a, b in zip(early, mebibytes(page, server), strict=True))
    return f"| {game} | {updates / seconds:.0f} | {max(jobs)} | {caught_up:.0f} | {memory} |"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("binary")
    parser.add_argument("--repeats", type=int, default=10)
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
