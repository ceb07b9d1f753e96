"""Game files do what CPython does with the same random numbers, and what `new` writes works in plain Python."""

import csv
import json
import math
import os
import re
import shutil
import subprocess
import sys
from enum import Enum
from pathlib import Path

import pytest

import random_programs
import short_programs
import twin

ROOT = Path(__file__).resolve().parents[2]
CASES = ROOT / "tests/game_files"
# RANDOM_PROGRAMS=1000..3000 tries other seeds.
SEEDS = range(*map(int, os.environ.get("RANDOM_PROGRAMS", "0..200").split("..")))
# Words of the compiler and of Rust, which a designer should never be shown.
INNER_WORDS = re.compile(r"\b(i64|f64|Vec<|Option<|Buffer|TypeId|cranelift|panicked|_intrinsics|_host|_luck)\b")


def command(*words):
    return subprocess.run([os.environ["EVENODDS"], *map(str, words)], capture_output=True, text=True, timeout=120)


def result_of(*words):
    done = command(*words, "--format", "json")
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)


def lines_pointed_at(error, path):
    return [int(line) for line in re.findall(rf"--> .*{re.escape(path.name)}:(\d+)", error)]


def assert_same_story(path, game=0, seats=2, strategy="random"):
    """The replay prints the lines that CPython prints, and fails at the line at which it fails, if it does."""
    expected = twin.play(path, game, seats, strategy)
    done = command("replay", path, "--game", game, "--players", f"{strategy}*{seats}", "--format", "json")
    assert done.stdout, done.stderr
    events = json.loads(done.stdout)["events"]
    assert [event["line"] for event in events if event["event"] in ("print", "private_print")] == expected.lines, (
        done.stderr
    )
    if expected.failed_at is None:
        assert done.returncode == 0, done.stderr
    else:
        assert (done.returncode, lines_pointed_at(done.stderr, path)[:1]) == (2, [expected.failed_at]), done.stderr
    return expected


def as_logged(value):
    if isinstance(value, Enum):
        return value.name.lower()
    return value if isinstance(value, str) else float(value)


def assert_same_rows(path, games, seats, strategy, log):
    result_of("run", path, "--games", games, "--players", f"{strategy}*{seats}", "--log", log)
    with log.open() as file:
        rows = list(csv.DictReader(file))
    assert len(rows) == games
    for game, row in enumerate(rows):
        played = twin.play(path, game, seats, strategy)
        assert played.failed_at is None
        expected = {"rounds": played.rounds, "unfinished": played.winners is None}
        for seat, fields in enumerate(played.fields, 1):
            expected[f"seat{seat}_won"] = seat in (played.winners or [])
            expected |= {f"seat{seat}_{name}": value for name, value in fields.items() if name != "seat"}
        expected = {column: as_logged(value) for column, value in expected.items()}
        assert {column: type(value)(row[column]) for column, value in expected.items()} == expected, f"game {game}"


def written(program, folder):
    path = folder / f"{program.name}.py"
    path.write_text(program.text)
    return path


def each_of(name):
    return pytest.mark.parametrize("program", short_programs.read(CASES / name), ids=lambda program: program.name)


# The subset of Python


@pytest.mark.parametrize("path", sorted(CASES.glob("programs/*.py")), ids=lambda path: path.stem)
def test_a_program_prints_what_cpython_prints(path):
    expected = assert_same_story(path)
    assert expected.lines and expected.failed_at is None
    # A replay and a run compile the file in different ways.
    result_of("run", path, "--games", 3)


@pytest.mark.parametrize("seed", SEEDS)
def test_a_random_program_does_what_cpython_does(seed, tmp_path):
    path = tmp_path / "program.py"
    path.write_text(random_programs.program(seed))
    if assert_same_story(path).failed_at is None:
        assert_same_rows(path, 2, 2, "random", tmp_path / "log.csv")
    else:
        assert command("run", path, "--games", 2).returncode == 2


@each_of("failing.txt")
def test_a_failure_in_play_is_at_its_line(program, tmp_path):
    path = written(program, tmp_path)
    line, remark = program.marked("# here")
    if remark != "unlike CPython":
        assert twin.play(path).failed_at == line
    done = command("run", path, "--games", 2)
    assert (done.returncode, lines_pointed_at(done.stderr, path)[:1]) == (2, [line]), done.stderr
    assert re.search(r"evenodds replay .*--game 0", done.stderr), done.stderr
    assert not INNER_WORDS.search(done.stderr), done.stderr


@each_of("refused.txt")
def test_a_refusal_is_at_its_line_and_in_plain_words(program, tmp_path):
    path = tmp_path / "game.py"
    path.write_text(re.sub(r"  # (and )?here.*", "", program.text))
    line, words = program.marked("# here")
    done = command("list", path)
    assert (done.returncode, lines_pointed_at(done.stderr, path)[:1]) == (2, [line]), done.stderr
    assert not INNER_WORDS.search(done.stderr), done.stderr
    said = done.stderr
    for source_line in path.read_text().splitlines():
        said = said.replace(f"| {source_line}\n", "\n")
    assert words in said, done.stderr
    if other := program.marked("# and here"):
        assert re.search(rf"^ *{other[0]} \|", done.stderr, re.MULTILINE), done.stderr


# The examples

TABLES = [
    ("examples/pig.py", 2, "random"),
    ("examples/farkle.py", 4, "random"),
    ("examples/market.py", 3, "random"),
    ("examples/market.py", 5, "random"),
    ("dice/dice.py", 4, "random"),
    ("dice/dice.py", 6, "careful"),
    ("cards/cards.py", 3, "random"),
    ("cards/cards.py", 5, "thrifty"),
    ("irps/irps.py", 4, "random"),
    ("irps/irps.py", 4, "greedy"),
    ("irps/irps.py", 7, "straight"),
    ("raptor/raptor.py", 4, "random"),
    ("raptor/raptor.py", 4, "balanced"),
    ("raptor/raptor.py", 3, "chaser"),
    ("raptor/raptor.py", 1, "racer"),
]


@pytest.mark.parametrize(("file", "seats", "strategy"), TABLES)
def test_an_example_leaves_the_rows_and_the_story_that_cpython_does(file, seats, strategy, tmp_path):
    assert_same_rows(ROOT / "games" / file, 60, seats, strategy, tmp_path / "log.csv")
    assert assert_same_story(ROOT / "games" / file, 7, seats, strategy).lines


@pytest.mark.parametrize("path", sorted(CASES.glob("games/*.py")), ids=lambda path: path.stem)
def test_a_game_in_another_style_does_too(path, tmp_path):
    assert_same_rows(path, 60, 3, "random", tmp_path / "log.csv")
    assert assert_same_story(path, 7).lines


def standard_error(metric):
    return (metric["high"] - metric["low"]) / 3.92


# For each game, the built-in game's metrics that the file has as a field, and whether they count a whole table.
FIELDS = {
    "irps": (
        {"duels": "duels_lost", "sidesteps": "sidesteps", "leaps": "leaps_made", "auto_advances": "free_steps"},
        True,
    ),
    "raptor": ({"death_rate": "eaten", "pass_rate": "passed", "points": "points"}, False),
}


@pytest.mark.parametrize(
    ("game", "strategy", "seats", "changes"),
    [
        ("irps", "greedy", 4, ""),
        ("irps", "straight", 4, ""),
        ("irps", "random", 3, ""),
        ("irps", "greedy", 6, "difficulty.offset=2 base_dice=1 retry_dice=2 path_length=7 auto_advance=2"),
        ("irps", "greedy", 4, "leaps=false sideways=false duels=false"),
        ("raptor", "balanced", 4, ""),
        ("raptor", "cautious", 4, ""),
        ("raptor", "chaser", 4, ""),
        ("raptor", "racer", 4, ""),
        ("raptor", "rusher", 4, ""),
        ("raptor", "balanced", 2, "sight=1 squares=7 odds.better=93 tier2.from=3 map.width=14 monster_delay=4"),
        ("raptor", "cautious", 6, "site.reward=0.2 site.continues=0.7 site.free_move=0.9 tier3.best=9"),
    ],
)
def test_the_file_of_a_built_in_game_agrees_with_it(game, strategy, seats, changes):
    table = ["--players", f"{strategy}*{seats}", "--games", "100k" if game == "irps" else "40k"]
    built_in = result_of("run", game, *table, *(f"--set={change}" for change in changes.split()))["metrics"]
    renamed = [f"--set={re.sub(r'[.](?=.*=)', '_', change)}" for change in changes.split()]
    file = result_of("run", ROOT / f"games/{game}/{game}.py", *table, *renamed)["metrics"]
    fields, count_the_table = FIELDS[game]
    names = {name: name for name in ["rounds", *(f"win_rate.seat{seat + 1}" for seat in range(seats))]} | fields
    if game == "irps":
        shapes = {"5_1": "five_one", "4_2": "four_two", "3_3": "three_three", "3_2_1": "three_two_one", "6": "six"}
        names |= {f"win_rate.shape.{theirs}": f"win_rate.shape.{ours}" for theirs, ours in shapes.items()}
    for theirs, ours in names.items():
        scale = seats if count_the_table and theirs in fields else 1
        error = math.hypot(standard_error(built_in[theirs]), standard_error(file[ours]) * scale)
        assert abs(built_in[theirs]["value"] - file[ours]["value"] * scale) <= 4.5 * error, theirs


@pytest.mark.parametrize("like", ["dice", "cards", "irps", "raptor"])
def test_what_new_writes_plays_in_plain_python_and_passes_mypy(like, tmp_path):
    assert command("new", tmp_path / "mine", "--like", like).returncode == 0
    game = tmp_path / "mine" / f"{like}.py"
    plain = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
    story = subprocess.run([sys.executable, game, "1"], capture_output=True, text=True, check=True, env=plain).stdout
    assert "seat 2" in story and story.splitlines()[-1].startswith("The game ends in round")
    checker = [sys.executable, "-m", "mypy", "--strict", "--cache-dir", tmp_path.parent / "mypy", game]
    subprocess.run(checker, check=True, cwd=tmp_path, env=plain)


def test_a_debugger_stops_in_a_game_that_has_no_main_block(tmp_path):
    for file in ("evenodds.py", "examples/market.py", "examples/market.csv"):
        shutil.copy(ROOT / "games" / file, tmp_path)
    line = (tmp_path / "market.py").read_text().splitlines().index("            me.coins += me.income") + 1
    orders = f"break {line}\ncontinue\np me, len(market)\nquit\n"
    debugger = [sys.executable, "-m", "pdb", "market.py"]
    done = subprocess.run(debugger, input=orders, capture_output=True, text=True, cwd=tmp_path)
    assert "(seat 1, 4)" in done.stdout


# Changes to the rules


def changed_game(name, folder):
    """Copies a game into the folder, and applies a diff. It gives the old file, the new one and the lines changed."""
    head, *hunks = re.split(r"^@@.*\n", (CASES / f"changes/{name}.diff").read_text(), flags=re.MULTILINE)
    game = re.findall(r"^--- (\w+)\.py", head, re.MULTILINE)[0]
    shutil.copytree(ROOT / "games" / game, folder, dirs_exist_ok=True)
    text = (folder / f"{game}.py").read_text()
    lines_changed = 0
    for hunk in hunks:
        lines = hunk.splitlines(keepends=True)
        before = "".join(line[1:] for line in lines if line[0] != "+")
        assert text.count(before) == 1, before
        text = text.replace(before, "".join(line[1:] for line in lines if line[0] != "-"))
        lines_changed += sum(line[0] in "+-" for line in lines)
    (folder / f"{name}.py").write_text(text)
    return folder / f"{game}.py", folder / f"{name}.py", lines_changed


@pytest.mark.parametrize(
    ("name", "strategy", "metric", "direction"),
    [
        ("exploding_sixes", "greedy", "rounds", -1),
        ("catch_up_die", "greedy", "duels_lost", 1),
        ("slow_hills", "balanced", "rounds", 1),
        ("stealing", "balanced", "rounds", 1),
        ("moving_raptors", "balanced", "eaten", 1),
    ],
)
def test_a_small_change_of_the_rules_plays_and_moves_a_figure(name, strategy, metric, direction, tmp_path):
    old, new, lines_changed = changed_game(name, tmp_path)
    assert lines_changed <= 15
    assert_same_rows(new, 30, 4, strategy, tmp_path / "log.csv")
    assert_same_rows(new, 10, 4, "random", tmp_path / "random.csv")
    change = result_of("diff", old, new, "--games", "30k")["metrics"][metric]
    assert min(change["low"] * direction, change["high"] * direction) > 0


def test_a_draft_lets_each_player_collect_one_suit(tmp_path):
    old, new, lines_changed = changed_game("draft", tmp_path)
    assert lines_changed <= 15
    hoarder = tmp_path / "hoarder.toml"
    hoarder.write_text(
        (tmp_path / "greedy.toml").read_text().replace("irps", "draft") + 'piece = "any with highest pips"'
    )
    assert_same_rows(new, 30, 4, "random", tmp_path / "log.csv")
    drawn = result_of("run", old, "--games", "30k")["metrics"]
    drafted = result_of("run", new, "--games", "30k", "--players", f"{hoarder}*4")["metrics"]
    # Everybody then has the strongest shape, so that shape wins its even share of shorter games.
    assert drawn["win_rate.shape.six"]["low"] > drafted["win_rate.shape.six"]["value"] == 0.25
    assert drafted["rounds"]["high"] < drawn["rounds"]["low"]
