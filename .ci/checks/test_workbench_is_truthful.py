"""The workbench shows nothing that is not so, however late the server's answers are."""

import json
import re
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect

from workbench import assert_shows, metrics

OUTDATED = "The settings have changed since"


def keep_match(bench, game, takeover, number="0", **settings):
    """Opens Play on a game whose dice are known."""
    usual = {"players": [], "set": {}, "goals": [], "across": [], "seed": "", "games": "", "rotate": False, "files": {}}
    takeover = {"seat": 0, "after": 0, "luck": 1, "choices": [], "has_left": True, **takeover}
    match = {"settings": {"game": game, **usual, **settings}, "game": number, "takeover": takeover, "format": 2}
    page = bench.open(game)
    page.evaluate("([name, text]) => localStorage[name] = text", [f"evenodds/1/{game}/match", json.dumps(match)])
    bench.go("Play")
    return bench.shown(".decision[data-state=open]")


def test_a_goal_is_judged_at_every_table(bench, evenodds):
    rounds = {size: metrics(evenodds, f"run irps --games 20k --set players={size}")["rounds"] for size in (3, 4)}
    goal = f"rounds < {(rounds[3]['value'] + rounds[4]['value']) / 2:.2f}"
    assert rounds[4]["high"] < rounds[3]["low"]
    page = bench.open("irps", goal=goal)
    verdict = page.locator(".figures .verdict")
    bench.figure("rounds")
    expect(verdict).to_have_text("met")
    bench.click("Goals")
    page.get_by_text("They must hold at other tables too").click()
    with bench.no_answers():
        bench.click("3 to 5 players", "3 to 5 players")
        expect(verdict).to_have_text("judging")
    assert_shows(bench.figure("rounds"), rounds[4]["value"])
    expect(verdict).to_have_text("missed")
    expect(page.locator(".figures .goals")).to_contain_text("worst at players=3")
    assert_shows(page.locator(".figures .measured").inner_text(), rounds[3]["value"])
    bench.click("Sweep")
    expect(bench.shown(".task .document")).to_contain_text("every goal at every table")
    expect(bench.shown(".task .document")).to_contain_text("at each of 3 tables")


def test_a_result_is_out_of_date_exactly_while_the_settings_differ_from_its_own(bench):
    page = bench.open("pig", games="2000")
    warning, applied = page.locator(".task").get_by_text(OUTDATED), page.locator(".task .applied")
    bench.field("Its values").fill("40,50")
    with bench.no_answers():
        bench.click("Sweep")
        bench.click("Players", "Add a seat")
    expect(warning).to_be_visible()
    bench.click("Apply this point")
    expect(warning).to_be_visible()
    expect(applied).to_have_text("Your settings have these values.")
    bench.field("A point of the sweep").select_option("goal = 50")
    expect(applied).to_be_empty()
    bench.field("A point of the sweep").select_option("goal = 40")
    bench.click("Undo", "Undo")
    expect(applied).to_be_empty()
    expect(warning).to_have_count(0)

    # A strategy that does not play has no bearing on it.
    bench.go("Strategies")
    bench.click("Edit a copy")
    bench.go("Tune")
    expect(warning).to_have_count(0)


def test_a_point_of_an_adapted_sweep_is_applied_with_its_players(bench, evenodds):
    line = "raptor --games 4000 --players expert*3"
    point = json.loads(evenodds(*f"sweep {line} --vary lives=2 --adapt expert --format json".split()))["points"][0]
    bench.open("raptor", games="4000", player=["expert"] * 3)
    bench.field("Key to vary").select_option("lives")
    bench.field("Its values").fill("2")
    bench.field("The players").select_option("expert")
    bench.click("Sweep", "Apply this point")
    address = bench.address()
    assert point["adapted"]
    assert {key: json.loads(address[f"set.{key}"]) for key in point["adapted"]} == point["adapted"]
    changes = " ".join(f"--set {key}={value}" for key, value in {**point["set"], **point["adapted"]}.items())
    assert_shows(bench.figure("death_rate"), 100 * metrics(evenodds, f"run {line} {changes}")["death_rate"]["value"])


def test_nothing_of_earlier_settings_can_be_downloaded(bench):
    bench.open("pig", screen="take-away", **{"set.goal": "40"})
    bench.button("Download result.json").wait_for()
    bench.go("Tune")
    with bench.no_answers():
        bench.enter("goal", "50")
        bench.go("Take it away")
        expect(bench.shown(".download")).to_have_count(0)
    assert "goal = 50" in bench.download("scenario.toml")


def test_an_eaten_player_has_no_chance_to_win(bench):
    page = bench.open("raptor", screen="watch")
    bench.enter("Game number", "2")
    expect(page.locator(".watch .hint code")).to_contain_text("--game 2")
    bench.shown(".table[data-state=finished]").wait_for()
    eaten = page.locator(".players li").filter(has_text="eaten").locator(".end")
    bench.field("Step").fill("267")
    before = eaten.count()
    with bench.no_answers():
        bench.click("Step forward")
        assert set(eaten.all_inner_texts()) <= {"0%"}
    expect(page.locator(".players .end")).to_have_count(4)
    assert eaten.all_inner_texts() == ["0%"] * (before + 1)


def test_a_picked_game_says_what_it_was_picked_from(bench):
    bench.open("pig", screen="watch", games="")
    bench.click("The longest")
    expect(bench.shown(".watch .status")).to_contain_text("is the longest of the first 200,000 games")


def test_the_chance_of_a_roll_counts_opening_dice(bench):
    # Without pips in spades, two dice and the opening die make 11 or more in half of all throws.
    board = '["7S 7C AS", "2C 3C AC", "2H 3H AH", "2D 3D AD"]'
    rules = {"set.board": board, "set.characters.seat1": "3R 2R 1R", "set.opening_dice": "1"}
    page = bench.open("irps", screen="play", **rules)
    for option in ["lane1", "forward"]:
        expect(page.locator(f"[data-option={option}]")).to_contain_text("needs 11, which you roll 50% of the time")
        page.locator(f".decision[data-state=open] [data-option={option}]").click()


@pytest.mark.parametrize(
    ("rules", "heading"),
    [
        ({"squares": "1", "odds.base": "100", "odds.better": "100", "odds.best": "100"}, "You passed, in place 2"),
        ({"max_rounds": "1", "odds.base": "100", "odds.better": "100", "odds.best": "100"}, "The game was cut short"),
    ],
)
def test_the_ending_says_what_became_of_the_player(bench, rules, heading):
    decision = keep_match(bench, "raptor", {"seat": 1}, players=["rusher"] * 3, set=rules)
    expect(decision.locator("h2")).to_have_text(heading)


def test_the_roll_that_killed_you_stays_within_reach(bench):
    rules = {"odds.base": "0", "odds.triple": "0", "odds.double": "0"}
    decision = keep_match(bench, "raptor", {}, players=["rusher", "cautious", "cautious"], set=rules)
    expect(decision.locator("h2")).to_have_text("You were eaten")
    expect(decision).to_contain_text("too high")
    assert "Setting up" not in bench.shown(".story").text_content()
    while bench.button("Show earlier moves").count():
        bench.click("Show earlier moves")
    expect(bench.shown(".story")).to_contain_text("Setting up")


def test_your_seat_is_the_one_that_you_hold(bench):
    keep_match(bench, "pig", {"seat": 4}, players=["hold20"] * 5).wait_for()
    expect(bench.field("Your seat")).to_have_value("4")
    # The game is over, which is known even before the server has replayed it.
    bench.page.reload()
    with bench.no_answers():
        bench.click("New game")
    expect(bench.field("Your seat")).to_have_value("1")
    expect(bench.shown(".players b")).to_have_text(["hold20", "you"])
    assert bench.questions == []


def test_a_new_version_under_a_deleted_ones_name_is_not_pinned(bench):
    bench.open("pig")
    bench.agrees = True
    bench.click("Versions")
    bench.enter("Name of this version", "short")
    bench.click("Pin short", "Delete short")
    bench.enter("Name of this version", "short")
    expect(bench.button("Pin short")).to_have_attribute("aria-pressed", "false")


def test_the_editor_says_what_tune_overrides_and_a_new_name_keeps_that(bench):
    text = "game = 'pig'\n[params]\ntarget = 20\n[decide]\nhold = 'turn_total >= target'\n"
    fields = {"file.mine.toml": text, "set.mine.target": "7"}
    page = bench.open("pig", player=["mine.toml", "pacer"], goal="win_rate.mine > 1%", **fields)
    before = bench.figure("rounds")
    bench.go("Strategies")
    bench.enter("Its name", "bold")
    expect(bench.shown(".overrides")).to_contain_text("bold.target = 7")
    bench.go("Tune")
    assert bench.figure("rounds") == before
    expect(page.locator(".figures .goals code")).to_have_text("win_rate.bold > 1%")
    bench.go("Strategies")
    bench.click("Use the file's values")
    assert "set.bold.target" not in bench.address()


def test_results_and_ranges_go_with_their_strategy(bench):
    bench.open("pig", screen="strategies", games="2000")
    with bench.no_answers():
        bench.click("Edit a copy", "Train it")
    bench.button("Keep it as a strategy").wait_for()
    bench.field("Ranges").fill("target=5-30")
    bench.enter("Its name", "bold")
    bench.click("Undo")
    expect(bench.button("Keep it as a strategy")).to_be_visible()
    for names in [["pacer"], ["my-hold20.toml", "Delete"], ["hold20 plays", "Edit a copy"]]:
        bench.click(*names)
        expect(bench.shown(".task .document")).to_have_count(0)
        expect(bench.field("Ranges")).to_have_value("")


def test_the_workbench_goes_on_when_a_tunnel_comes_back(bench):
    page = bench.open("pig")
    before = bench.figure("rounds")
    bench.context.set_offline(True)
    bench.enter("goal", "40")
    expect(page.locator(".notice")).to_contain_text("The workbench has stopped")
    bench.context.set_offline(False)
    expect(page.locator(".notice")).to_be_empty()
    assert bench.figure("rounds") != before
    bench.forgive("ERR_INTERNET_DISCONNECTED")

    bench.server.stop()
    bench.serve(port=urlsplit(bench.server.address).port)
    expect(page.locator(".notice")).to_contain_text("started again, under a new address")
    bench.forgive("ERR_CONNECTION")
    bench.forgive("403")


def test_a_further_tab_works_beside_six_long_jobs(bench):
    tabs = []
    for _ in range(6):
        tabs.append(bench.open("pig", screen="strategies", games="4000M"))
        bench.click("Compare it")
    expect(bench.shown(".task .status")).to_contain_text("Waiting for other jobs")
    bench.open("pig", games="100")
    assert re.search(r"\d", bench.figure("rounds"))
    for tab in tabs[:2]:
        tab.close()
    expect(tabs[-1].locator(".task .status")).to_contain_text(re.compile(r"\d games"))
    bench.forgive("429")
