"""The names that a game file can import, in plain Python.

evenodds itself never reads this file. It is here so that editors and type checkers know the names, and so that
`python GAME.py` plays one game, in which every choice is made at random. That works under a debugger too.
`python GAME.py 7` plays the same game each time, though not the game 7 of `evenodds replay`.
"""

import csv
import random
import re
import runpy
import sys
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import fields
from enum import Enum
from functools import cache
from inspect import signature
from pathlib import Path
from typing import Any, Generic, Literal, TypeVar, get_args, get_type_hints, overload

T = TypeVar("T")
Value = TypeVar("Value", bool, int, float, str)


def game(
    seats: int | None = None, fewest: int = 2, most: int = 8, hidden: bool = True, strategies: Sequence[str] = ()
) -> None:
    """Says how many play: usually, at the fewest and at the most.

    `hidden=False` says that all can see whatever has been drawn or decided so far. `strategies` names strategy files
    beside the game, and the first is the default.
    """
    _table.seats = _table.seats or seats or min(max(2, fewest), most)
    for values in _table.rules_by_seat:
        values[:] = values[:1] * _table.seats


@overload
def rule(
    default: Value,
    meaning: str,
    *,
    low: float = ...,
    high: float = ...,
    choices: Sequence[str] = ...,
    by_seat: Literal[False] = ...,
) -> Value: ...
@overload
def rule(
    default: Value,
    meaning: str,
    *,
    low: float = ...,
    high: float = ...,
    choices: Sequence[str] = ...,
    by_seat: Literal[True],
) -> list[Value]: ...
def rule(default: Any, meaning: str, *, by_seat: bool = False, **limits: Any) -> Any:
    """A key, which `--set`, `sweep` and `tune` can change. With `by_seat` it is a list, in the order of the players."""
    if not by_seat:
        return default
    values = [default] * (_table.seats or 2)
    _table.rules_by_seat.append(values)
    return values


def sheet(file: str, kind: type[T]) -> list[T]:
    """One object of a dataclass for each row of a CSV file. Each number in it is a key."""
    data = (_table.folder / file).read_bytes()
    try:
        text = data.decode("utf-16" if data[:2] in (b"\xff\xfe", b"\xfe\xff") else "utf-8-sig")
    except UnicodeDecodeError:
        text = data.decode("cp1252")
    lines = [line for line in text.splitlines(keepends=True) if line.strip(",; \t\r\n")]
    kinds = get_type_hints(kind)
    # The headings are the first line that has the name of a field as a cell.
    while not set(map(_as_key, re.split('[,;\t"]', lines[0]))) & set(map(_as_key, kinds)):
        del lines[0]
    separator = max(",;\t", key=lines[0].count)
    # An empty cell is None where its field has no default.
    required = [name for name, field in signature(kind).parameters.items() if field.default is field.empty]
    empty: dict[str, object] = dict.fromkeys(required)
    objects = []
    for row in csv.DictReader(lines, delimiter=separator, restval=""):
        cells = {_as_key(heading): cell.strip() for heading, cell in row.items() if heading}
        given = {name: _read_cell(cells[name.lower()], kinds[name]) for name in kinds if cells.get(name.lower())}
        objects.append(kind(**empty | given))
    return objects


def rounds(count: int | None = None) -> Iterator[int]:
    """1, 2, 3 and on, counting the game's length. With `count`, the loop ends after that many rounds."""
    last = None if count is None else _table.round + count
    while last is None or _table.round < last:
        if _table.round == _table.max_rounds:
            raise _Unfinished
        _table.round += 1
        yield _table.round


def roll(dice: int = 1, sides: int = 6) -> int:
    """The total of the dice."""
    if dice < 0 or sides < 1:
        raise ValueError(f"cannot roll {dice} dice of {sides} sides")
    return _table.roll(dice, sides)


def chance(dice: int, total: int, sides: int = 6) -> float:
    """The exact chance of rolling that total or more."""
    ways = _ways_by_total(dice, sides)
    return sum(ways[max(total, 0) :]) / sum(ways)


def happens(probability: float) -> bool:
    """True that often."""
    return _table.fraction() < probability


def pick(items: Iterable[T]) -> T:
    """One of the items, each as likely as any other."""
    candidates = list(items)
    return candidates[_table.below(len(candidates))]


def shuffled(items: Iterable[T]) -> list[T]:
    """A new list of the items, in a random order."""
    result = list(items)
    _table.shuffle(result)
    return result


class Deck(Generic[T]):
    """A face-down pile. Each draw is at random from what is left, so nobody can know its order."""

    def __init__(self, items: Iterable[T] = ()) -> None:
        self._cards = list(items)

    def __len__(self) -> int:
        return len(self._cards)

    def add(self, item: T) -> None:
        self._cards.append(item)

    def draw(self) -> T:
        if not self._cards:
            raise IndexError("the deck is empty")
        at = _table.below(len(self._cards))
        self._cards[at], self._cards[-1] = self._cards[-1], self._cards[at]
        return self._cards.pop()


def ask(player: object, decision: str, /, **features: object) -> bool:
    """A yes or a no from the player. Strategies can read the keywords, and the player's fields."""
    return _table.answer(player, decision, features)


def choose(player: object, decision: str, options: Iterable[T], /, **features: object) -> T:
    """The option that the player takes. Strategies can read the keywords, and the player's and the option's fields.

    A keyword may be a `lambda` of the option.
    """
    offered = list(options)
    if not 1 <= len(offered) <= 1024:
        raise ValueError(f"a choice needs 1 to 1,024 options, and `{decision}` has {len(offered)}")
    return offered[_table.option(player, decision, offered, features)]


# The rest of this file plays one game. A game file uses none of it.


class _Unfinished(Exception):
    """The game has gone past its last round."""


class _Table:
    """The state of one game, its luck, and its players' choices."""

    def __init__(self, folder: Path, seats: int | None = None) -> None:
        self.folder = folder
        self.seats = seats
        self.rules_by_seat: list[list[Any]] = []
        self.players: list[Any] = []
        self.round = 0
        self.max_rounds = 1000

    def fraction(self) -> float:
        return random.random()

    def below(self, count: int) -> int:
        return random.randrange(count)

    def roll(self, dice: int, sides: int) -> int:
        total = dice
        for _ in range(dice):
            total += random.randrange(sides)
        return total

    def shuffle(self, items: list[Any]) -> None:
        random.shuffle(items)

    def answer(self, player: object, decision: str, features: dict[str, object]) -> bool:
        return random.random() < 0.5

    def option(self, player: object, decision: str, options: Sequence[object], features: dict[str, object]) -> int:
        return random.randrange(len(options))

    def seat_of(self, player: object) -> int:
        """The player's seat from 1, or 0 for an object that has none."""
        return next((seat for seat, other in enumerate(self.players, 1) if other is player), 0)

    def seat_players(self, player_class: Any) -> None:  # noqa: ANN401
        has_seat = any(field.name == "seat" for field in fields(player_class))
        seats = range(1, (self.seats or 2) + 1)
        self.players = [player_class(seat=seat) if has_seat else player_class() for seat in seats]
        # `print(..., file=me)` writes to the player.
        player_class.write = lambda player, text: sys.stdout.write(text)
        # The `__repr__` that `dataclass` writes is a wrapper, and a class's own is not.
        usual = player_class.__repr__
        if hasattr(usual, "__wrapped__"):
            player_class.__repr__ = lambda player: (
                f"seat {self.seat_of(player)}" if self.seat_of(player) else usual(player)
            )

    def play(self, path: Path) -> list[int] | None:
        """Plays the game in a file. It gives the winners' seats, or None if the game is unfinished."""
        global _table
        _table = self
        names = runpy.run_path(str(path))
        self.seat_players(names["Player"])
        try:
            result = names["play"](list(self.players))
        except _Unfinished:
            return None
        winners = result if isinstance(result, list | tuple) else [result]
        return sorted({self.seat_of(winner) for winner in winners if winner is not None})


@cache
def _ways_by_total(dice: int, sides: int) -> list[int]:
    ways = [1]
    for _ in range(dice):
        ways = [sum(ways[max(total - sides, 0) : total]) for total in range(len(ways) + sides)]
    return ways


def _as_key(text: str) -> str:
    return "_".join(text.lower().replace("-", " ").split())


def _read_cell(cell: str, kind: type[Any]) -> object:
    # A field that may be None has its other type among the arguments of its annotation.
    kind = next((other for other in get_args(kind) if other is not type(None)), kind)
    if kind is bool:
        return cell.lower() in ("true", "yes", "y", "x", "1")
    if kind in (int, float):
        number = float(cell.rstrip("%").replace(",", "."))
        return kind(number / 100 if cell.endswith("%") else number)
    if issubclass(kind, Enum):
        return next(member for member in kind if _as_key(cell) in (member.name.lower(), _as_key(str(member.value))))
    return cell


def _play_the_script() -> None:
    """If Python was started on a game file, plays it once and exits.

    A game file has no code that starts a game, so this happens while it imports this module. A file with an
    `if __name__ == "__main__":` of its own is left to run that.
    """
    script = Path(getattr(sys.modules["__main__"], "__file__", ""))
    text = script.read_bytes() if script.is_file() else b""
    if b"\ndef play(" not in text or b"__main__" in text:
        return
    random.seed(sys.argv[1] if len(sys.argv) > 1 else None)
    table = _Table(script.parent)
    winners = table.play(script)
    if winners is None:
        print(f"The game is unfinished after {table.round} rounds.")
    else:
        names = " and ".join(f"seat {seat}" for seat in winners)
        print(f"The game ends in round {table.round}, won by {names or 'nobody'}.")
    sys.exit()


_table = _Table(Path(__file__).parent)
_play_the_script()
