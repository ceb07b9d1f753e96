"""A hurried user loses no work, however late the server's answers are."""

import json
import re

import pytest
from playwright.sync_api import expect

SMALL_MAP = b"* . . V\n. . . .\n. + . .\n. . . M\n"


def board_of(bench):
    cards = bench.page.locator(".draw .playing-card")
    return [label.split(",")[0] for label in cards.evaluate_all("cards => cards.map(card => card.ariaLabel)")]


def click_square(bench, column, row, *dragged_to):
    """Squares count from 0 in the north-west of a map of 20 by 20. A drag has no event between its ends."""
    box = bench.page.locator(".canvas .ground").bounding_box()
    side = box["width"] / 20
    bench.page.mouse.move(box["x"] + side * (column + 0.5), box["y"] + side * (row + 0.5))
    bench.page.mouse.down()
    for column, row in dragged_to:
        bench.page.mouse.move(box["x"] + side * (column + 0.5), box["y"] + side * (row + 0.5))
    bench.page.mouse.up()


def slow_click(bench, name):
    """The button is pressed for long enough that whatever the press sets off has been answered."""
    bench.button(name).hover()
    bench.page.mouse.down()
    bench.page.evaluate("new Promise(wake => setTimeout(wake, 500))")
    bench.page.mouse.up()


def open_question(bench):
    return bench.shown(".decision[data-state=open]")


def choices_made(bench, game):
    match = bench.page.evaluate("name => localStorage[name]", f"evenodds/1/{game}/match")
    return json.loads(match)["takeover"]["choices"]


def version_names(bench):
    return bench.page.locator("#versions .name").all_text_contents()


def test_a_real_table_of_characters_is_entered(bench):
    bench.open("irps", screen="draw")
    bench.field("Seat 1, piece of size 3").wait_for()
    wanted = ["3B 2R 1G", "3Y 2Y 1Y", "3G 2B 1R", "3R 2G 1B"]
    with bench.no_answers():
        for seat, character in enumerate(wanted, 1):
            for size, colour in character.split():
                bench.field(f"Seat {seat}, piece of size {size}").select_option(colour)
            expect(bench.field(f"Draw seat {seat}'s anew each game")).not_to_be_checked()
        bench.field("Draw seat 2's anew each game").check()
        assert json.loads(bench.address()["set.characters"]) == [wanted[0], "random", *wanted[2:]]
        bench.field("Draw seat 2's anew each game").uncheck()
    assert json.loads(bench.address()["set.characters"]) == wanted


def test_a_board_laid_by_hand_outlasts_a_new_deal_and_a_shorter_length(bench):
    page = bench.open("irps", screen="draw")
    cards = page.locator(".draw .playing-card")
    cards.first.wait_for()
    laid = board_of(bench)
    with bench.no_answers():
        for one, other in [(0, 1), (1, 20)]:
            cards.nth(one).click()
            cards.nth(other).click()
            laid[one], laid[other] = laid[other], laid[one]
        bench.click("Shorter", "Shorter")
        expect(cards).to_have_count(44)
        bench.click("Longer", "Longer")
        assert board_of(bench) == laid
    bench.click("Deal anew each game", "Deal another")
    assert "set.board" not in bench.address()
    page.reload()
    bench.click("Play on this board", "Deal another", "Back to an earlier board", "Back to an earlier board")
    assert board_of(bench) == laid


def test_a_map_keeps_its_drawing_through_other_sizes(bench):
    page = bench.open("raptor", screen="draw")
    bench.click("Start from the sample map")
    things = 15 + 5 + 6 + 3
    expect(page.locator(".canvas .thing")).to_have_count(things)
    bench.field("Width").select_text()
    bench.field("Width").press_sequentially("25", delay=200)
    page.keyboard.press("Enter")
    expect(page.locator(".draw .hint").first).to_contain_text("25 by 20, with 15 caches")
    with bench.no_answers():
        bench.enter("Width", "2")
        bench.enter("Height", "3")
        assert page.locator(".canvas .thing").count() < things
        bench.enter("Width", "20")
        bench.enter("Height", "20")
        expect(page.locator(".canvas .thing")).to_have_count(things)
    assert "set.start.x" not in bench.address()
    bench.enter("Width", "200")
    expect(bench.shown(".warning").filter(has_text="2 to 64 squares")).to_have_count(1)
    expect(bench.field("Width")).to_have_value("20")


def test_the_start_area_comes_back_when_a_small_map_goes(bench):
    page = bench.open("raptor", screen="draw", **{"set.start.x": "12"})
    bench.drop({"small.txt": SMALL_MAP})
    expect(bench.field("start.x")).to_have_value("4")
    bench.figure("rounds")
    page.reload()
    bench.click("Remove this map")
    expect(bench.field("start.x")).to_have_value("12")
    assert "set.start.y" not in bench.address()
    bench.click("Undo")
    bench.go("Tune")
    bench.click("Take back map.files")
    expect(page.locator(".chips code")).to_have_text(["start.x = 12"])


def test_a_corrected_file_takes_the_place_of_the_old_one(bench):
    page = bench.open("raptor", screen="draw")
    bench.drop({"island.txt": SMALL_MAP})
    expect(page.locator(".canvas .thing")).to_have_count(4)
    bench.drop_on(".canvas", {"island.txt": "* . . .\n" * 5})
    expect(page.locator(".canvas .thing")).to_have_count(5)
    assert bench.address()["set.map.files"] == '["island.txt"]'

    bench.go("Strategies")
    for action in ["explore", "wander"]:
        bench.drop({"mine.toml": f"game = 'raptor'\n[decide]\naction = '{action}'\nroll = 'true'".encode()})
        expect(bench.field("Strategy file")).to_have_value(re.compile(action))
    bench.drop({"mine.txt": b"notes on my strategy"})
    expect(bench.shown(".problem")).to_contain_text("it is no strategy")
    expect(bench.shown(".choices button").filter(has_text="mine")).to_have_count(1)


def test_an_error_hides_no_good_map_and_is_shown_on_its_own_map(bench):
    files = {"file.good.csv": ";*;\n+;;\n", "file.ragged.txt": "* . .\n. .\n. . .\n"}
    page = bench.open("raptor", screen="draw", **files, **{"set.map.files": '["good.csv", "ragged.txt"]'})
    expect(page.locator(".canvas .thing")).to_have_count(2)
    bench.field("Map").select_option(label="ragged.txt (has an error)")
    expect(bench.shown(".draw .problem").first).to_contain_text("ragged.txt, line 2")
    bench.click("Remove this map")
    bench.figure("rounds")
    bench.drop({"bad.txt": b"* . .\n. .\n. . .\n"})
    expect(bench.shown(".problem")).to_contain_text("bad.txt, line 2")
    bench.enter("start.x", "many")
    expect(bench.shown(".rule .problem")).to_have_count(1)
    expect(page.locator(".canvas .thing")).to_have_count(2)
    expect(bench.field("Map").locator("option")).to_have_text(["good.csv"])


def test_a_quick_drag_paints_every_square_and_each_stroke_is_one_undo(bench):
    page = bench.open("raptor", screen="draw")
    bench.click("Start from the sample map")
    bench.drop({"blank.csv": (".;" * 19 + ".\n").encode() * 20})
    expect(bench.field("Map")).to_have_value("blank.csv")
    things = page.locator(".canvas .thing")
    with bench.no_answers():
        click_square(bench, 0, 0, (9, 0), (9, 4))
        click_square(bench, 3, 3)
        click_square(bench, 5, 5)
        expect(things).to_have_count(16)
        for left in [15, 14, 0]:
            bench.click("Undo")
            expect(things).to_have_count(left)
        expect(bench.field("Map")).to_have_value("blank.csv")
    bench.click("Redo", "Redo")
    bench.field("Map").select_option("map.txt")
    bench.click("Undo")
    expect(bench.shown(".draw .warning").filter(has_text="That changed blank.txt")).to_have_count(1)


def test_a_list_by_seat_outlasts_a_smaller_table_and_has_a_control_for_each_seat(bench):
    page = bench.open("irps", player=["greedy"] * 5, across="players=3..5")
    bench.field("Find a rule").fill("opening")
    bench.enter("opening_dice", "0,0,1,1,2")
    expect(bench.field("opening_dice slider")).to_have_count(0)
    with bench.no_answers():
        bench.field("opening_dice, seat 2 slider").press("ArrowRight")
        bench.enter("opening_dice, seat 5", "3 dice")
        bench.click("Players", "Remove seat 5", "Remove seat 1")
    expect(page.locator(".chips code")).to_have_text("opening_dice = [0, 1, 1, 1, 3]")
    bench.figure("rounds")


def test_a_double_click_on_same_for_all_seats_sets_nothing_else_and_the_list_comes_back(bench):
    page = bench.open("raptor")
    bench.field("Find a rule").fill("start_points")
    bench.enter("start_points", "0,1,2,3")
    bench.button("Same for all seats: start_points").dblclick(delay=50)
    expect(bench.field("start_points")).to_have_value("0")
    bench.click("Set by seat: start_points")
    expect(page.locator(".chips code")).to_have_text("start_points = [0, 1, 2, 3]")


def test_another_game_ends_no_result_without_asking(bench):
    bench.open("pig", games="500")
    bench.click("Sweep")
    bench.field("Game").select_option("irps")
    expect(bench.shown(".task .document")).to_contain_text("pig sweep")
    assert len(bench.questions) == 1


def test_a_goal_even_with_an_error_changes_nothing_in_watch_or_play(bench):
    bench.open("pig", screen="play")
    open_question(bench).locator(".option").first.click()
    bench.go("Watch")
    bench.shown(".table[data-state=finished]").wait_for()
    bench.click("Step forward")
    bench.go("Tune")
    bench.click("Goals")
    bench.enter("Value of the new goal", "many")
    bench.go("Watch")
    expect(bench.shown(".table[data-state=finished] .transport")).to_contain_text("step 1 of")
    bench.go("Play")
    open_question(bench).wait_for()
    expect(bench.shown(".play .warning")).to_have_count(0)


def test_a_word_that_was_inserted_can_be_undone(bench):
    page = bench.open("pig", screen="strategies")
    bench.click("Edit a copy")
    text = bench.field("Strategy file").input_value()
    bench.click("Insert turn_total")
    expect(bench.field("Strategy file")).not_to_have_value(text)
    page.keyboard.press("Control+z")
    expect(bench.field("Strategy file")).to_have_value(text)


def test_a_strategy_gets_its_parameters_back_when_it_returns(bench):
    page = bench.open("pig", **{"set.hold20.target": "9"})
    bench.click("Players")
    bench.field("Everyone plays").select_option("pacer")
    expect(page.locator(".chips code")).to_have_count(0)
    bench.field("Seat 2").select_option("hold20")
    expect(page.locator(".chips code")).to_have_text("hold20.target = 9")


def test_no_game_is_discarded_without_asking(bench):
    older = bench.open("irps", screen="play")
    open_question(bench).wait_for()
    page = bench.open("irps", screen="play")
    open_question(bench).locator(".option").first.click()
    expect(open_question(bench)).to_contain_text("Forward")
    story = bench.shown(".story").inner_text()

    bench.field("Your seat").select_option("seat 3")
    expect(bench.field("Your seat")).to_have_value("0")
    bench.click("New game")
    bench.go("Tune")
    bench.enter("base_dice", "5")
    bench.go("Watch")
    bench.click("Play from here")
    assert len(bench.questions) == 3
    bench.go("Play")
    expect(bench.shown(".warning")).to_contain_text("began under other settings")
    assert bench.shown(".story").inner_text() == story

    bench.page = older
    bench.go("Tune")
    bench.go("Play")
    expect(bench.shown(".story")).to_have_text(story, use_inner_text=True)
    bench.page = page
    bench.agrees = True
    bench.field("Your seat").select_option("seat 3")
    expect(open_question(bench)).to_contain_text("Lane 1")
    expect(bench.shown(".players li").nth(2)).to_contain_text("you")


def test_a_game_that_was_taken_over_outlasts_a_change_of_rule(bench):
    bench.open("raptor", screen="watch")
    bench.shown(".chances svg").wait_for()
    bench.field("Step").fill("30")
    bench.click("Play from here")
    open_question(bench).wait_for()
    story = bench.shown(".story").inner_text()
    bench.go("Tune")
    bench.enter("lives", "2")
    bench.go("Play")
    open_question(bench).wait_for()
    assert bench.shown(".story").inner_text() == story


def test_a_double_click_and_a_further_enter_answer_only_one_question(bench):
    page = bench.open("raptor", screen="play")
    open_question(bench).locator("[data-option=wait]").hover()
    for count in [1, 2]:
        # The second click comes after the next question, on whatever is there now.
        page.mouse.down(click_count=count)
        page.mouse.up(click_count=count)
        open_question(bench).locator("[data-option=yes]").hover()
    assert choices_made(bench, "raptor") == ["wait"]

    bench.click("Take back")
    open_question(bench).locator("[data-option=wait]").focus()
    for _ in range(3):
        page.keyboard.press("Enter")
        open_question(bench).locator("[data-option=yes]").wait_for()
    assert choices_made(bench, "raptor") == ["wait"]
    page.keyboard.press("Tab")
    expect(page.locator(".option").first).to_be_focused()


def test_the_first_click_after_typing_counts(bench):
    page = bench.open("pig", goal=["rounds < 5", "seat_gap < 1%"])
    bench.figure("rounds")
    bench.field("goal").fill("50")
    slow_click(bench, "Sweep")
    expect(bench.shown(".task .document")).to_contain_text("goal=62")  # The suggested values lie around the new one.
    bench.click("Goals")
    bench.field("Goal 1").fill("rounds < 7")
    slow_click(bench, "Remove seat_gap < 1%")
    expect(page.locator(".figures .goals code")).to_have_text(["rounds < 7"])
    bench.enter("Value of the new goal", "9")
    bench.field("Goal 1").fill("")
    slow_click(bench, "Remove rounds < 7")
    expect(page.locator(".figures .goals code")).to_have_text(["rounds < 9"])

    bench.go("Watch")
    bench.shown(".table[data-state=finished]").wait_for()
    bench.field("Game number").fill("7")
    slow_click(bench, "Play from here")
    assert json.loads(page.evaluate("localStorage['evenodds/1/pig/match']"))["game"] == "7"

    bench.go("Strategies")
    bench.click("Edit a copy")
    bench.field("Its name").fill("bold")
    slow_click(bench, "Put it in seat 1")
    expect(bench.shown(".choices [aria-current=true]")).to_have_text("bold.toml plays")


def test_typing_outlasts_the_answers_that_arrive_meanwhile(bench):
    bench.open("irps")
    bench.field("Find a rule").fill("difficulty")
    with bench.no_answers():
        bench.enter("difficulty.offset", "6")
        bench.field("difficulty.2").fill("1")
    bench.figure("rounds")
    expect(bench.field("difficulty.3")).to_have_value("9")
    expect(bench.field("difficulty.2")).to_have_value("1")
    expect(bench.field("difficulty.2")).to_be_focused()


def test_an_unnamed_pinned_version_can_be_returned_to(bench):
    bench.open("pig")
    bench.enter("goal", "40")
    bench.click("Pin this version")
    bench.enter("goal", "60")
    bench.click("Go back to it")
    expect(bench.field("goal")).to_have_value("40")
    bench.click("Unpin")
    assert [name[:9] for name in version_names(bench)] == ["As writte", "Pinned at", "Earlier w"]


def test_a_reload_keeps_the_last_change_and_the_undo_list(bench):
    page = bench.open("pig")
    for goal in ["40", "50", "60"]:
        bench.enter("goal", goal)
    bench.click("Undo")
    page.reload()
    expect(bench.field("goal")).to_have_value("50")
    bench.click("Undo")
    expect(bench.field("goal")).to_have_value("40")
    bench.click("Redo", "Redo")
    expect(bench.field("goal")).to_have_value("60")
    assert version_names(bench) == ["As written"]


def test_a_reload_of_an_address_that_lags_keeps_the_work_and_an_entered_address_opens(bench):
    page = bench.open("pig", **{"set.goal": "40"})
    bench.enter("goal", "50")
    bench.address()
    page.evaluate("history.replaceState(null, '', location.hash.replace('goal=50', 'goal=40'))")
    page.reload()
    expect(bench.field("goal")).to_have_value("50")
    bench.address()
    page.evaluate("location.hash = '#game=pig&set.goal=70'")
    expect(bench.field("goal")).to_have_value("70")
    bench.click("Undo")
    expect(bench.field("goal")).to_have_value("50")


def test_two_tabs_keep_one_version_each(bench):
    tabs = [bench.open("pig"), bench.open("pig")]
    for goal in range(40, 50):
        bench.page = tabs[goal % 2]
        bench.enter("goal", str(goal))
        if goal == 45:
            bench.page.reload()
        if goal in (42, 44):
            for game in ["irps", "pig"]:
                bench.field("Game").select_option(game)
                expect(bench.page).to_have_title(re.compile(game))
    assert version_names(bench) == ["As written", "Earlier work", "Earlier work 2"]
    bench.click("Versions", "Earlier work")
    expect(bench.field("goal")).to_have_value("48")


def large_strategy(target):
    return f"game = 'pig'\n[decide]\nhold = 'turn_total >= {target}'\n".encode() + b"# remark\n" * 20_000


def test_files_too_large_for_the_address_are_never_mixed_up(bench):
    tabs = []
    for target in [11, 22]:
        tabs.append(bench.open("pig", screen="strategies"))
        bench.drop({"mine.toml": large_strategy(target)})
        expect(bench.shown(".notice")).to_contain_text("too large for the address")
        assert "kept-files" in bench.address()
    address = tabs[0].url
    bench.page = tabs[0]
    tabs[0].reload()
    bench.click("mine.toml")
    assert "turn_total >= 11" in bench.field("Strategy file").input_value()

    bench.page = tabs[1]
    bench.click("Put it in seat 1")
    bench.page = bench.context.new_page()
    bench.page.goto(address)
    bench.click("mine.toml")
    assert "turn_total >= 11" in bench.field("Strategy file").input_value()

    bench.page = bench.context.new_page()
    bench.page.goto(re.sub("kept-files=.*", "kept-files=1-0", address))
    expect(bench.shown(".notice")).to_contain_text("this browser does not have them")
    expect(bench.button("mine.toml")).to_have_count(0)


def test_a_large_scenario_of_another_game_opens_whole(bench):
    bench.open("irps", screen="take-away")
    bench.drop({"big.toml": b"game = 'pig'\nplayers = ['mine.toml', 'pacer']", "mine.toml": large_strategy(11)})
    expect(bench.page).to_have_title(re.compile("pig"))
    bench.figure("rounds")


@pytest.mark.parametrize("way", ["address", "storage"])
def test_what_release_0_2_0_kept_opens_whole(bench, root, way):
    stored = root / "tests/stored/2-browser-versions"
    page = bench.context.new_page()
    page.goto(f"{bench.server.address}jobs")
    page.evaluate("kept => Object.assign(localStorage, kept)", json.loads((stored / "storage.json").read_text()))
    bench.forgive("403")
    page.goto(bench.server.address + ((stored / "address.txt").read_text().strip() if way == "address" else ""))
    bench.page = page
    bench.figure("rounds")
    expect(page.locator(".chips code")).to_have_count(4)
    assert [name[:9] for name in version_names(bench)] == ["As writte", "two lives", "pinned at"]
    bench.click("Go back to it")
    expect(bench.field("lives")).to_have_value("3")
    bench.click("Unpin")
    assert version_names(bench)[2].startswith("pinned at")
    bench.go("Take it away")
    assert bench.download("island.txt") == SMALL_MAP.decode()
