"""Each screen of the workbench does its job, in Chromium. tests/suite/workbench.rs tests its server."""

import json
import re
import threading
from http.server import HTTPServer, SimpleHTTPRequestHandler
from pathlib import Path
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect

from layout import overflowing
from workbench import assert_shows, metrics

UNLABELLED = """() => [...document.querySelectorAll('button, input, select, textarea, [role=button]')]
    .filter(control => control.checkVisibility() && !control.ariaLabel && !control.labels?.length)
    .filter(control => control.tagName != 'BUTTON' || !/\\w/.test(control.textContent))
    .map(control => control.outerHTML)"""


@pytest.mark.parametrize("width", [1400, 768, 375])
@pytest.mark.parametrize("game", ["irps", "raptor", "pig"])
def test_every_screen_fits_and_labels_its_controls(bench, game, width):
    page = bench.open(game)
    page.set_viewport_size({"width": width, "height": 900})
    ready = {
        "Tune": ".live[data-state=finished]",
        "Draw": ".live[data-state=finished]",
        "Strategies": ".checked .hint",
        "Watch": ".chances svg",
        "Play": ".decision[data-state=open]",
        "Take it away": ".document",
    }
    if game == "pig":
        del ready["Draw"]
    expect(page.get_by_role("navigation").get_by_role("button")).to_have_text(list(ready))
    for screen, sign in ready.items():
        bench.go(screen)
        if (game, screen) == ("raptor", "Draw"):
            bench.click("Start from the sample map")
        bench.shown(sign).wait_for()
        page.evaluate("document.querySelectorAll('details').forEach(fold => fold.open = true)")
        assert (overflowing(page), page.evaluate(UNLABELLED)) == ([], []), screen


@pytest.mark.parametrize(
    ("game", "key", "value"), [("irps", "difficulty.ace", 25), ("raptor", "map.caches", 16), ("pig", "goal", 101)]
)
def test_a_slider_gives_the_command_lines_figures_and_differences(bench, evenodds, game, key, value):
    page = bench.open(game)
    before = bench.figure("rounds")
    bench.click("Pin this version")
    bench.field(f"{key} slider").press("ArrowRight")
    expect(bench.shown(".rule.changed > label")).to_have_text([key])
    run = metrics(evenodds, f"run {game} --games 20k --set {key}={value}")
    assert_shows(bench.figure("rounds"), run["rounds"]["value"])
    diff = metrics(evenodds, f"diff {game} --games 20k --with {key}={value}")
    assert_shows(page.locator(".tune .tiles [data-figure=rounds] .change").inner_text(), diff["rounds"]["value"])
    assert_shows(page.locator(".seat-changes .change").first.inner_text(), 100 * diff["win_rate.seat1"]["value"])
    expect(bench.shown("[data-chart=win_rate_by_seat] svg")).to_have_count(1)
    page.keyboard.press("Control+z")
    assert bench.figure("rounds") == before


def test_bad_input_is_explained_beside_its_control_and_the_figures_stay(bench):
    page = bench.open("raptor")
    good = bench.figure("rounds")
    bench.enter("lives", "many")
    expect(page.locator(".rule.changed .problem")).to_contain_text("lives must be a whole number from 1 to 9")
    expect(page.locator(".tune .live")).to_have_attribute("data-state", "stale")
    expect(page.locator(".tune .tiles [data-figure=rounds] strong")).to_have_text(good)
    bench.click("Reset lives")
    assert bench.figure("rounds") == good
    expect(bench.shown(".problem")).to_have_count(0)


def test_a_sweep_and_the_smallest_change_are_applied_with_a_click(bench):
    page = bench.open("raptor", games="4000", player="expert")
    bench.click("Players", "Add a seat")
    bench.field("Key to vary").select_option("lives")
    bench.field("Its values").fill("1..3")
    bench.click("Sweep")
    bench.field("A point of the sweep").select_option("lives = 3")
    bench.enter("Seed", "5")
    bench.click("Apply this point")
    expect(page.locator(".chips code")).to_have_text(["lives = 3"])
    expect(bench.field("Seed")).to_have_value("5")

    bench.click("Undo", "Goals")
    bench.field("Figure of the new goal").select_option("death_rate")
    bench.enter("Value of the new goal", "30%")
    expect(page.locator(".figures .verdict")).to_have_text("missed")
    page.get_by_text("They must hold at other tables too").click()
    bench.enter("Other tables", "players=2,3")
    bench.field("The players").select_option("expert")
    bench.click("Find the smallest change", "Apply this change")
    expect(bench.shown(".task .document")).to_contain_text("players=3")
    expect(bench.shown(".task .document .subtitle")).to_contain_text("expert trained for each set of rules")
    expect(page.locator(".chips code").filter(has_text="lives")).to_have_count(1)


def test_work_outlasts_a_reload_and_a_restart(bench):
    page = bench.open("pig")
    bench.enter("goal", "40")
    bench.click("Versions")
    bench.enter("Name of this version", "<b>short</b>")
    page.keyboard.press("Escape")
    bench.enter("goal", "60")
    figure = bench.figure("rounds")
    page.wait_for_url(re.compile("set.goal=60"))
    page.reload()
    assert bench.figure("rounds") == figure

    port = urlsplit(bench.server.address).port
    bench.server.stop()
    expect(page.locator(".notice")).to_contain_text("The workbench has stopped")
    page.close()
    bench.forgive("ERR_CONNECTION")
    bench.serve("pig", port=port)
    bench.open()
    assert bench.figure("rounds") == figure
    bench.click("Versions", "<b>short</b>")
    expect(bench.field("goal")).to_have_value("40")


def test_work_that_another_tab_or_version_replaces_is_set_aside(bench):
    first = bench.open("pig")
    bench.figure("rounds")
    bench.open("pig")
    bench.enter("goal", "40")
    bench.page.wait_for_url(re.compile("set.goal=40"))
    bench.page.close()
    bench.page = first
    bench.enter("goal", "60")
    bench.click("Versions", "Earlier work")
    expect(bench.field("goal")).to_have_value("40")
    bench.click("Earlier work 2")
    expect(bench.field("goal")).to_have_value("60")


def test_lists_by_seat_follow_their_seats(bench):
    page = bench.open("irps", **{"set.characters": '["random", "3B 2B 1B", "3R 2R 1R", "random"]'})
    bench.click("Players", "Remove seat 2", "Add a seat", "Add a seat")
    expect(page.locator(".chips code")).to_have_text(
        'characters = ["random", "3R 2R 1R", "random", "random", "random"]'
    )
    bench.figure("rounds")


def test_a_busy_server_is_asked_again(bench):
    page = bench.open("pig")
    before = bench.figure("rounds")
    page.route("**/ask", lambda route: route.fulfill(status=429, body="busy"), times=2)
    bench.enter("goal", "40")
    assert bench.figure("rounds") != before
    bench.forgive("429")


def test_a_closed_tab_cancels_its_jobs(bench):
    page = bench.open("pig", games="4000M")
    bench.click("Sweep")
    bench.wait_for_jobs(lambda running: running >= 2)
    page.close()
    bench.wait_for_jobs(lambda running: running == 0)


def test_a_map_is_dropped_in_and_painted(bench, evenodds):
    page = bench.open("raptor", screen="draw")
    bench.drop({"island.csv": "*;;;V\r\n;;;\r\n;+;;\r\n;;;M\r\n".encode("utf-16")})
    expect(page.locator(".canvas .thing")).to_have_count(4)
    page.locator(".canvas .ground").click(position={"x": 70, "y": 20}, force=True)
    for key in ["ArrowDown", "m"]:
        page.keyboard.press(key)
    expect(page.locator(".canvas .thing")).to_have_count(6)
    assert bench.download("island.txt") == "* * . V\n. M . .\n. + . .\n. . . M\n"
    run = metrics(evenodds, "run raptor --games 20k --set map.files=island.txt --set start.x=4 --set start.y=4")
    assert_shows(bench.figure("start_gap"), 100 * run["start_gap"]["value"])
    expect(bench.shown("[data-chart=start_squares]")).to_contain_text("island.txt")
    bench.drop({"coast.txt": b". . . *\n" * 4})
    expect(bench.field("Map").locator("option")).to_have_text(["island.txt", "coast.txt"])
    bench.click("Pin this version")
    expect(bench.shown("[data-figure=death_rate] .change")).to_have_text(re.compile(r"^0(\.0+)? points"))
    bench.drop({"ragged.txt": b"* . .\n. .\n. . .\n"})
    expect(bench.shown(".problem")).to_contain_text("ragged.txt, line 2")


def test_a_board_and_its_characters_are_laid_out(bench, evenodds):
    page = bench.open("irps", screen="draw")
    cards = page.locator(".draw .playing-card")
    first, second = (cards.nth(index).get_attribute("aria-label").split(",")[0] for index in (0, 1))
    cards.nth(0).click()
    cards.nth(1).press("Enter")
    page.wait_for_url(re.compile(rf"set.board=%5B%22{second}\+{first}"))
    bench.field("Seat 1, piece of size 3").select_option("R")
    page.wait_for_url(re.compile("set.characters=%5B%223R"))
    bench.go("Take it away")
    expect(bench.shown(".command").first).to_contain_text("characters")
    bench.download("scenario.toml")
    turns = json.loads(evenodds("solve", "scenario.toml", "--format", "json"))["tables"]["turns"][0]
    bench.go("Draw")
    expect(page.locator(".lane-turns")).to_have_text([f"{turns[f'lane{lane}']:.1f}" for lane in (1, 2, 3, 4)])
    expect(page.locator(".playing-card .arrow")).to_have_count(52)


def test_a_strategy_is_edited_explained_compared_and_trained(bench):
    page = bench.open("pig", screen="strategies", games="2000")
    bench.click("Edit a copy")
    editor = bench.field("Strategy file")
    text = editor.input_value().replace("Holds once", "<img src=x onerror=alert(1)>")
    editor.fill(text.replace("turn_total >= target", "turn_totl >= target"))
    expect(page.locator(".code mark")).to_have_text("turn_totl")
    expect(bench.shown(".problem")).to_contain_text("Did you mean turn_total")
    editor.fill(text.replace("target = 20", "target = 4"))
    for action, words in [
        ("Which rules fire?", "turn_total >= target"),
        ("Compare it", "pacer"),
        ("Train it", "train"),
    ]:
        bench.click(action)
        expect(bench.shown(".task .document")).to_contain_text(words)
    bench.click("Keep it as a strategy", "Put it in seat 1")
    bench.enter("Its name", "bold")
    page.wait_for_url(re.compile("player=bold.toml"))
    expect(editor).to_have_value(re.compile(r"target = (1[5-9]|2\d|[5-8])\b"))
    expect(page.locator("img")).to_have_count(0)


@pytest.mark.parametrize("game", ["irps", "raptor", "pig"])
def test_a_game_is_watched_and_then_played_to_its_end(bench, evenodds, game):
    page = bench.open(game, screen="watch", games="2000")
    bench.shown(".table[data-state=finished]").wait_for()
    bench.click("The longest")
    told = evenodds("replay", game, "--game", "longest", "--games", "2000", "--format", "json")
    expect(bench.field("Game number")).to_have_value(str(json.loads(told)["game_number"]))
    bench.click("Step forward")
    expect(bench.shown(".transport .count")).to_contain_text("step 1 of")
    bench.click("Run")
    expect(bench.shown(".transport .count")).to_contain_text(re.compile(r"step ([3-9]|\d\d+) of"))
    bench.field("Step").press("End")
    expect(bench.shown(".story .ending")).to_have_count(1)
    expect(bench.shown(".players .end").filter(has_text="100%")).to_have_count(1)

    bench.field("Step").fill("1")
    bench.click("Play from here")
    options = page.locator(".decision[data-state=open] .option")
    options.first.wait_for()
    bench.field("Show the odds").check()
    expect(page.locator(".option .odds").first).to_contain_text("wins")
    options.last.press("Enter")
    bench.click("Take back")
    expect(bench.button("Take back")).to_be_disabled()
    bench.click("Let it finish")
    expect(page.locator(".decision h2")).to_have_text(re.compile("^You (won|did not win|passed|were eaten|conceded)"))


def test_a_match_that_was_saved_before_scouting_was_asked_goes_on_and_then_asks(bench, root):
    stored = root / "tests/stored/2-browser"
    page = bench.open()
    page.evaluate("kept => Object.assign(localStorage, kept)", json.loads((stored / "storage.json").read_text()))
    page = bench.open("raptor", screen="play", games="2000")
    bench.shown(".decision[data-state=open]").wait_for()
    assert bench.shown(".story").inner_text().startswith((stored / "story.txt").read_text())
    # The steps that the strategy chose unasked are now choices that can be taken back.
    for _ in range(60):
        if "reveals most" in bench.shown(".decision[data-state=open] h2").inner_text():
            break
        bench.click("Take back")
    expect(page.locator(".decision h2")).to_contain_text("reveals most")


def test_what_is_taken_away_gives_the_same_figures(bench, evenodds):
    evenodds("init", "raptor", "mine")
    files = {path.name: path.read_bytes() for path in Path("mine").iterdir()}
    files["scenario.toml"] = b"game = 'raptor'\ngames = 3000\n[rules]\nlives = 2\nmap.files = ['map.txt']\n"
    bench.open("pig", screen="take-away")
    bench.drop(files)
    expect(bench.field("lives")).to_have_value("2")
    bench.go("Take it away")
    result = json.loads(bench.download("result.json"))
    for name in ["scenario.toml", "map.txt"]:
        bench.download(name)
    command = bench.shown(".command").first.inner_text().removeprefix("evenodds ")
    assert result["metrics"] == metrics(evenodds, command) == metrics(evenodds, "run scenario.toml")
    evenodds("run", "scenario.toml", "--out", "out")
    assert bench.download("length.svg") == Path("out/length.svg").read_text()
    evenodds("rules", "scenario.toml", "--out", "rules")
    assert bench.download("rules.md") == Path("rules/rules.md").read_text()
    bench.click("Write the report")
    assert "<svg" in bench.download("raptor-report.html")
    assert overflowing(bench.page) == []


def test_another_site_can_do_nothing_even_with_the_address(bench, browser):
    Path("index.html").write_text("<title>another site</title>")
    with HTTPServer(("127.0.0.1", 0), SimpleHTTPRequestHandler) as site, browser.new_page() as page:
        threading.Thread(target=site.serve_forever, daemon=True).start()
        page.goto(f"http://127.0.0.1:{site.server_port}/")
        question = json.dumps({"settings": {"game": "pig", "games": "4000M"}, "ask": {"live": {"pinned": None}}})
        ask = "([url, body, mode]) => fetch(url, {method: 'POST', body, mode}).then(() => 'read', () => 'refused')"
        for mode in ["cors", "no-cors"]:
            assert page.evaluate(ask, [f"{bench.server.address}ask", question, mode]) == "refused"
        assert page.request.get(f"{bench.server.address}jobs").json() == {"running": 0}
        with page.expect_console_message(lambda message: "frame-ancestors" in message.text):
            page.set_content(f'<iframe src="{bench.server.address}"></iframe>')
        site.shutdown()


def test_a_console_error_is_noticed_and_the_page_runs_no_inline_script(bench):
    page = bench.open("pig")
    with page.expect_console_message():
        page.evaluate("document.body.append(Object.assign(document.createElement('script'), {text: 'ran = 1'}))")
    assert page.evaluate("window.ran") is None
    assert "Content Security Policy" in bench.faults.pop()
