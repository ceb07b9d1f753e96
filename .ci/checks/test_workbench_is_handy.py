"""The workbench takes what a designer gives it, and fits the screen that they have."""

import json
from pathlib import Path

import pytest
from playwright.sync_api import expect

from driver import wait_for
from layout import overflowing
from workbench import assert_shows, metrics

STRATEGY = "game = 'raptor'\n[decide]\naction = 'collect'\nroll = 'round > 5'\n"
SMALLEST_TEXT = """texts => Math.min(...texts.filter(text => text.checkVisibility())
    .map(text => parseFloat(getComputedStyle(text).fontSize) * text.ownerSVGElement.getScreenCTM().a))"""


def write_project():
    """Returns its files by their bare names."""
    scenario = "game = 'raptor'\ngames = 2000\nplayers = ['../bots/late.toml', 'rusher']\n"
    files = {
        "mine/tables/first.toml": scenario + "[rules]\nmap.files = ['maps/coast.txt']\n",
        "mine/tables/maps/coast.txt": "* . . . . . . . . . . .\n" * 20,
        "mine/bots/late.toml": STRATEGY,
    }
    for path, text in files.items():
        Path(path).parent.mkdir(parents=True, exist_ok=True)
        Path(path).write_text(text)
    return {Path(path).name: text for path, text in files.items()}


def drop_folder(page, folder):
    """A script in the page cannot make such a drop, so the browser is asked to."""
    tools = page.context.new_cdp_session(page)
    data = {"items": [], "files": [str(folder.resolve())], "dragOperationsMask": 1}
    for kind in ["dragEnter", "dragOver", "drop"]:
        tools.send("Input.dispatchDragEvent", {"type": kind, "x": 600, "y": 400, "data": data})


@pytest.mark.parametrize("way", ["chosen folder", "dropped folder", "files"])
def test_a_scenario_opens_with_files_in_other_folders(bench, evenodds, way):
    files = write_project()
    page = bench.open("raptor")
    if way == "files":
        bench.drop_on(".tune", files)
    else:
        Path("mine/tables/second.toml").write_text("game = 'raptor'")
        Path("mine/coast.txt").write_text("+ +\n+ +\n")
        Path("mine/picture.png").write_bytes(bytes(range(256)))
        if way == "chosen folder":
            bench.go("Take it away")
            page.locator("input[webkitdirectory]").set_input_files("mine")
        else:
            drop_folder(page, Path("mine"))
        bench.click("mine/tables/first.toml")
    bench.button("Download coast.txt").wait_for()
    bench.go("Tune")
    assert_shows(bench.figure("rounds"), metrics(evenodds, "run mine/tables/first.toml")["rounds"]["value"])


def test_a_scenario_and_its_files_may_come_one_by_one_and_it_may_be_corrected_alone(bench):
    files = {name: text.encode() for name, text in write_project().items()}
    page = bench.open("raptor", screen="take-away", games="")
    for name, lacking in [("first.toml", "late.toml"), ("late.toml", "coast.txt")]:
        bench.drop({name: files[name]})
        expect(bench.shown(".problem")).to_contain_text(lacking)
    bench.drop({"coast.txt": files["coast.txt"]})
    expect(page.get_by_text("first.toml is open.")).to_be_visible()
    bench.drop({"first.toml": files["first.toml"] + b"lives = 2\n"})
    expect(page.get_by_text("first.toml is open, with the page's own late.toml, coast.txt.")).to_be_visible()
    assert "lives = 2" in bench.download("scenario.toml")
    expect(page.locator("#versions .name")).to_have_text(["As written"])


def test_the_reports_edition_is_offered_with_its_files_and_opens(bench, evenodds):
    files = write_project()
    bench.open("raptor", screen="take-away")
    bench.drop({name: text.encode() for name, text in files.items()})
    bench.button("Download coast.txt").wait_for()
    bench.click("Write the report", "Apply the proposed edition")
    expect(bench.shown(".task .warning").first).to_contain_text("The settings have changed since")
    assert "[rules]" in bench.download("scenario.toml")
    for button in bench.shown(".task .download").all():
        with bench.page.expect_download() as download:
            button.click()
        download.value.save_as(download.value.suggested_filename)
    assert metrics(evenodds, "run edition.toml --games 2000") == metrics(evenodds, "run scenario.toml")


def test_errors_speak_of_no_terminal(bench):
    page = bench.open("irps", **{"set.lives": "2"})
    expect(bench.shown(".problem")).to_have_text("Irps has no key lives. It is a key of raptor.", ignore_case=True)
    bench.click("Take back lives")
    bench.enter("base_dice", "many")
    expect(bench.shown(".problem")).to_have_text('base_dice must be a whole number from 0 to 50, not the text "many".')
    # It is told once, wherever the user goes.
    for move in [lambda: bench.click("Goals"), lambda: bench.go("Watch"), lambda: bench.go("Strategies")]:
        move()
        page.evaluate("new Promise(wake => setTimeout(wake, 400))")
        expect(bench.shown(".problem")).to_have_count(1)


def test_numbers_are_taken_as_the_page_writes_them(bench):
    page = bench.open("raptor")
    bench.field("Find a rule").fill("points")
    bench.enter("tier3.best", "9 points")
    bench.enter("start_points", "0,0,1,1,2")
    bench.click("Players")
    bench.enter("Games to play", "1,000")
    bench.click("Goals")
    bench.field("Figure of the new goal").select_option("seat_gap")
    bench.enter("Value of the new goal", "8 points")
    page.get_by_text("They must hold at other tables too").click()
    bench.enter("Other tables", "3-5")
    bench.field("Key to vary").select_option("lives")
    bench.enter("Its values", "1-2")
    expect(bench.field("A point of the sweep").locator("option")).to_have_text(["lives = 1", "lives = 2"])
    bench.figure("rounds")
    address = bench.address()
    assert json.loads(address["set.start_points"]) == [0, 0, 1, 1, 2]
    wanted = {"set.tier3.best": "9", "games": "1000", "goal": "seat_gap < 8%", "across": "players=3..5"}
    assert {name: address[name] for name in wanted} == wanted


@pytest.mark.parametrize(
    ("game", "words", "key"),
    [("irps", "aces", "difficulty.ace"), ("raptor", "seat", "start_points"), ("raptor", "death", "odds.base")],
)
def test_a_rule_is_found_by_everyday_words(bench, game, words, key):
    bench.open(game)
    bench.field("Find a rule").fill(words)
    expect(bench.field(key)).to_be_visible()
    assert bench.shown(".rule").count() < 10


def test_a_slider_recovers_from_a_mistyped_value_and_reads_per_cent(bench):
    bench.open("raptor")
    slider = bench.field("map.caches slider")
    top = slider.get_attribute("max")
    bench.enter("map.caches", "1500")
    expect(slider).to_have_attribute("max", "1500")
    bench.enter("map.caches", "16")
    expect(slider).to_have_attribute("max", top)
    bench.field("Find a rule").fill("reward")
    bench.enter("site.reward", "50%")
    expect(bench.field("site.reward slider")).to_have_value("0.5")


def test_the_editors_error_covers_no_line_and_stays_in_sight(bench):
    text = "game = 'pig'\n" + "# remark\n" * 80 + "[decide]\nhold = 'turn_total > 9"
    page = bench.open("pig", screen="strategies", player=["long.toml", "pacer"], **{"file.long.toml": text})
    bench.field("Strategy file").press("Control+End")
    page.keyboard.type(" ")
    expect(bench.shown(".problem")).to_be_in_viewport(ratio=1)
    line = page.locator(".code .wrong")
    expect(line).to_be_in_viewport(ratio=0.9)
    assert line.bounding_box()["y"] + line.bounding_box()["height"] <= bench.shown(".problem").bounding_box()["y"]


def test_a_phone_shows_figures_beside_a_rule_and_all_of_versions(bench):
    page = bench.open("raptor")
    page.set_viewport_size({"width": 360, "height": 640})
    before = bench.figure("rounds")
    bench.field("lives slider").press("ArrowRight")
    after = bench.figure("rounds")
    assert after != before
    expect(page.locator(".glance").get_by_text(after)).to_be_in_viewport(ratio=1)
    expect(bench.field("lives slider")).to_be_in_viewport()
    bench.click("Versions")
    expect(page.locator("#versions")).to_be_in_viewport(ratio=1)
    page.keyboard.press("Escape")
    bench.go("Play")
    bench.shown(".decision[data-state=open]").wait_for()
    page.locator(".play .track").evaluate("track => scrollBy(0, track.getBoundingClientRect().bottom)")
    expect(page.locator(".play .map")).to_be_in_viewport(ratio=0.9)
    expect(page.locator(".option").first).to_be_in_viewport(ratio=1)


@pytest.mark.parametrize("width", [768, 1024])
def test_a_tablets_charts_can_be_read(bench, width):
    page = bench.open("raptor", games="2000")
    page.set_viewport_size({"width": width, "height": 1000})
    bench.click("Sweep")
    bench.shown(".task svg").first.wait_for()
    assert page.locator(".task svg text").evaluate_all(SMALLEST_TEXT) >= 9
    assert overflowing(page) == []


def test_a_large_map_is_enlarged_and_painted(bench):
    page = bench.open("raptor", screen="draw")
    bench.drop({"large.txt": (". " * 63 + ".\n").encode() * 64})
    ground = page.locator(".canvas .ground")
    small = ground.bounding_box()["width"]
    bench.click("Zoom in", "Zoom in")
    side = ground.bounding_box()["width"] / 64
    assert side == pytest.approx(4 * small / 64, rel=0.02)
    # The middle of the map stays in the middle of its window.
    wait_for(lambda: page.evaluate("document.querySelector('.map-window').scrollTop > 500"))
    page.locator(".map-window").evaluate("window => window.scrollTo(1e5, 1e5)")
    box = ground.bounding_box()
    page.mouse.click(box["x"] + 60.5 * side, box["y"] + 61.5 * side)
    assert bench.download("large.txt").splitlines()[61].split().index("*") == 60
    assert overflowing(page) == []
