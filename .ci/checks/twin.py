"""Plays game files on CPython with the random numbers of evenodds, so that the two can be compared game by game.

It shares no code with the product. It follows the description of the random numbers in src/games/file/support/_luck.py,
and of strategies in docs/strategies.md.
"""

import ast
import contextlib
import io
import re
import sys
import tomllib
import traceback
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from enum import Enum
from functools import cache
from pathlib import Path
from types import CodeType
from typing import Any

import evenodds

GOLDEN = 0x9E3779B97F4A7C15
WORD = 2**64
HALF_WORD = 2**32
# Strategies take numbers that are this close for equal.
TOLERANCE = 1e-9


def mix(bits: int) -> int:
    bits %= WORD
    bits = (bits ^ bits >> 30) * 0xBF58476D1CE4E5B9 % WORD
    bits = (bits ^ bits >> 27) * 0x94D049BB133111EB % WORD
    return bits ^ bits >> 31


def fnv1a(text: str) -> int:
    bits = 0xCBF29CE484222325
    for byte in text.encode():
        bits = (bits ^ byte) * 0x100000001B3 % WORD
    return bits


@cache
def site_keys(source: bytes) -> dict[tuple[int | None, int | None], int]:
    """The key of each call in a file, by the line and column at which the call ends."""
    calls: list[tuple[ast.Call, str]] = []

    def visit(node: ast.AST, function: str) -> None:
        if isinstance(node, ast.FunctionDef):
            function = node.name
        if isinstance(node, ast.Call):
            callee = getattr(node.func, "id", None) or getattr(node.func, "attr", "")
            calls.append((node, f"{function}/{callee}"))
        for child in ast.iter_child_nodes(node):
            visit(child, function)

    visit(ast.parse(source), "")
    calls.sort(key=lambda call: (call[0].func.end_lineno, call[0].func.end_col_offset))
    earlier: Counter[str] = Counter()
    keys = {}
    for call, name in calls:
        keys[call.end_lineno, call.end_col_offset] = fnv1a(f"{name}/{earlier[name]}")
        earlier[name] += 1
    return keys


@cache
def ends_of_instructions(code: CodeType, file: str) -> list[tuple[int | None, int | None]]:
    """Code objects of different files can be equal, so the file is part of the cache's key."""
    return [(line, column) for _, line, _, column in code.co_positions()]


def decision_names(source: bytes) -> dict[str, str]:
    """Whether each decision of a file is an `ask` or a `choose`."""
    return {name: call for call, name in re.findall(r'\b(ask|choose)\(\s*[^,]+,\s*"(\w+)"', source.decode())}


def close_to(first: float, second: float) -> float:
    """The first number, or the second if a strategy cannot tell them apart."""
    return second if abs(first - second) <= TOLERANCE else first


@cache
def compiled(expression: str) -> CodeType:
    """An expression of the strategy language as Python."""
    tree = ast.parse(re.sub(r"\bif\(", "either(", expression), mode="eval")
    for node in ast.walk(tree):
        if isinstance(node, ast.Compare):
            node.left = ast.Call(ast.Name("close_to", ast.Load()), [node.left, node.comparators[0]], [])
    return compile(ast.fix_missing_locations(tree), "<strategy>", "eval")


FUNCTIONS = {
    "true": True,
    "false": False,
    "min": min,
    "max": max,
    "abs": abs,
    "close_to": close_to,
    "either": lambda condition, first, second: first if condition else second,
}


class Names(dict[str, object]):
    """What an expression can read, each worked out when it is read."""

    def __init__(self, read: Callable[[str], object]) -> None:
        self.read = read

    def __missing__(self, name: str) -> object:
        return FUNCTIONS[name] if name in FUNCTIONS else self.read(name)


@dataclass
class Strategy:
    """A strategy file. Each decision may read `random` once."""

    decide: dict[str, Any]
    params: dict[str, float]

    @staticmethod
    def read(path: Path) -> "Strategy":
        table = tomllib.loads(path.read_text())
        return Strategy(table.get("decide", {}), table.get("params", {}))

    @staticmethod
    def at_random(source: bytes) -> "Strategy":
        rules = {"ask": "random < 0.5", "choose": "any with highest random"}
        return Strategy({name: rules[call] for name, call in decision_names(source).items()}, {})

    def use_of_random(self, decision: str) -> int:
        return sorted(name for name, rules in self.decide.items() if "random" in str(rules)).index(decision)


def read_keyword(keyword: object, option: object) -> object:
    """A function that does not allow for a pass gives 0 for one."""
    if not callable(keyword):
        return keyword
    try:
        return keyword(option)
    except (AttributeError, TypeError):
        if option is None:
            return 0
        raise


def option_name(option: object) -> str:
    name = "pass" if option is None else getattr(option, "name", option)
    return str(name).lower().replace(" ", "_")


class Twin(evenodds._Table):
    """One game of a file, by its number, with the same strategy in every seat."""

    def __init__(self, path: Path, game: int = 0, seats: int | None = None, strategy: str = "random") -> None:
        super().__init__(path.parent, seats)
        self.path = path
        source = path.read_bytes()
        self.site_keys = site_keys(source)
        is_random = strategy == "random"
        self.strategy = Strategy.at_random(source) if is_random else Strategy.read(path.parent / f"{strategy}.toml")
        salt = mix(1 + GOLDEN)
        self.deal_key, self.game_key, self.strategy_key = (
            mix((purpose << 56 | game) * GOLDEN ^ salt) for purpose in (0, 2, 5)
        )
        self.uses: Counter[tuple[int, int]] = Counter()

    def draw(self) -> int:
        """The next random bits of the innermost call in the game file."""
        frame = sys._getframe()
        while frame.f_code.co_filename != str(self.path):
            assert frame.f_back
            frame = frame.f_back
        site = self.site_keys[ends_of_instructions(frame.f_code, frame.f_code.co_filename)[frame.f_lasti // 2]]
        self.uses[self.round, site] += 1
        round_key = mix(self.game_key + self.round * GOLDEN) if self.round else self.deal_key
        return mix((round_key ^ site) + self.uses[self.round, site] * GOLDEN)

    def fraction(self) -> float:
        return (self.draw() >> 11) / 2**53

    def below(self, count: int) -> int:
        return self.draw() * count // WORD

    def roll(self, dice: int, sides: int) -> int:
        bits = self.draw()
        if sides == 6 and dice <= 12:
            return sum(1 + bits * 6**die % WORD * 6 // WORD for die in range(dice))
        return sum(1 + (mix(bits + die * GOLDEN) if die else bits) * sides // WORD for die in range(dice))

    def shuffle(self, items: list[Any]) -> None:
        bits = self.draw()
        for at in range(1, len(items)):
            other = mix(bits + at * GOLDEN) * (at + 1) // WORD
            items[at], items[other] = items[other], items[at]

    def random_feature(self, moment: int, use: int, position: int) -> float:
        fork = use << 3 | position if position < 7 else (position << 18 | use) << 3 | 7
        shift = mix((fork + 1) * GOLDEN)
        bits = (self.strategy_key + shift + moment * 0x9E3779B9) % HALF_WORD ^ (self.strategy_key ^ shift) >> 32
        bits = (bits ^ bits >> 16) * 0x21F0AAAD % HALF_WORD
        bits = (bits ^ bits >> 15) * 0x735A2D97 % HALF_WORD
        return (bits ^ bits >> 15) / HALF_WORD

    def names(
        self, player: object, decision: str, features: dict[str, object], moment: int, option: object, position: int
    ) -> Names:
        def read(name: str) -> object:
            if name in self.strategy.params:
                return self.strategy.params[name]
            if name in features:
                return read_keyword(features[name], option)
            if name == "random":
                return self.random_feature(moment, self.strategy.use_of_random(decision), position)
            if name == "value":
                return option
            if option is None and name in self.option_fields:
                return 0
            return getattr(option, name) if hasattr(option, name) else getattr(player, name.removeprefix("my_"))

        return Names(read)

    def answer(self, player: object, decision: str, features: dict[str, object]) -> bool:
        self.option_fields: set[str] = set()
        names = self.names(player, decision, features, self.draw() >> 32, None, 0)
        condition = self.strategy.decide.get(decision, True)
        return bool(condition if isinstance(condition, bool) else eval(compiled(condition), {}, names))

    def option(self, player: object, decision: str, options: Sequence[object], features: dict[str, object]) -> int:
        moment = self.draw() >> 32
        if len(options) == 1:
            return 0
        self.option_fields = {name for option in options if option is not None for name in dir(option)}
        names = [self.names(player, decision, features, moment, option, at) for at, option in enumerate(options)]
        rules = self.strategy.decide.get(decision, [])
        for rule in [rules] if isinstance(rules, str) else rules:
            parts = re.fullmatch(r"(\w+)(?: with (highest|lowest) (.+?))?(?: if (.+))?", rule)
            assert parts, rule
            wanted, direction, score, condition = parts.groups()
            scores = {}
            for at, option in enumerate(options):
                if wanted in ("any", option_name(option)) and eval(compiled(condition or "true"), {}, names[at]):
                    scores[at] = eval(compiled(score or "0"), {}, names[at]) * (-1 if direction == "lowest" else 1)
            for at in scores:
                if scores[at] >= max(scores.values()) - TOLERANCE:
                    return at
        return 0


@dataclass
class Played:
    lines: list[str]
    rounds: int
    winners: list[int] | None
    # By seat, the fields of the player that are facts.
    fields: list[dict[str, object]]
    # The innermost line of the game file at which an exception was raised.
    failed_at: int | None


def facts_of(player: object) -> dict[str, object]:
    """The public fields that hold a number, a truth, a word or an enum's member, and do not start as None."""
    facts: dict[str, object] = {}
    for name, value in vars(player).items():
        starts_as_none = getattr(type(player), name, 0) is None
        if isinstance(value, int | float | str | Enum) and name[0] != "_" and not starts_as_none:
            facts[name] = value
    return facts


def play(path: Path, game: int = 0, seats: int | None = None, strategy: str = "random") -> Played:
    twin = Twin(path, game, seats, strategy)
    printed = io.StringIO()
    winners = None
    failed_at = None
    try:
        with contextlib.redirect_stdout(printed):
            winners = twin.play(path)
    except Exception as error:
        frames = traceback.extract_tb(error.__traceback__)
        if frames[-1].filename in (__file__, "<strategy>"):
            raise
        failed_at = [frame.lineno for frame in frames if frame.filename == str(path)][-1]
    fields = [facts_of(player) for player in twin.players]
    # A replay leaves out blank lines, and spaces at the end of a line.
    lines = [line.rstrip() for line in printed.getvalue().splitlines() if line.strip()]
    return Played(lines, twin.round, winners, fields, failed_at)


if __name__ == "__main__":
    print(*play(Path(sys.argv[1]), int(sys.argv[2]) if len(sys.argv) > 2 else 0).lines, sep="\n")
