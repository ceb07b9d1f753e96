"""What a game file can call. `game`, `rule` and `sheet` are declarations, and are not here."""

from collections.abc import Iterator
from typing import Any

from _dice import chance_of_at_least, total_of
from _intrinsics import effect, present, refuse, stop
from _luck import below, derived, draw, fraction, next_moment, start_round
from _players import answer, between_rounds, select
from _rust import max_rounds
from _table import advance_round, count_decision, current_round, seat_of

MAX_OPTIONS = 1024
# Sums of floats can stray this far outside 0 to 1 by rounding alone.
CHANCE_TOLERANCE = 1e-9

last_round = max_rounds()


def whole(value: Any) -> int:
    if isinstance(value, int):
        return present(value)
    elif isinstance(value, bool):
        return int(present(value))
    else:
        refuse(
            "a whole number is needed here, but this is {}",
            value,
            help="`int(x)`, `round(x)` and `x // y` give whole numbers",
        )


def as_list(items: Any) -> list[Any]:
    if isinstance(items, list):
        return present(items)
    else:
        return list(items)


@effect("count rounds")
def rounds(count: Any = None) -> Iterator[int]:
    played = 0
    while count is None or played < whole(count):
        if current_round() == last_round:
            stop()
        between_rounds()
        number = advance_round()
        start_round(number)
        played += 1
        yield number
        if current_round() != number:
            raise RuntimeError("another loop over `rounds()` ran inside this one\nhelp: use `range` for one of the two")


@effect("draw or roll")
def roll(dice: Any = 1, sides: Any = 6) -> int:
    count = whole(dice)
    faces = whole(sides)
    if count < 0:
        raise ValueError(f"cannot roll {count} dice")
    if faces < 1:
        raise ValueError(f"a die cannot have {faces} sides")
    return total_of(draw(), count, faces)


def chance(dice: Any, total: Any, sides: Any = 6) -> float:
    return chance_of_at_least(whole(dice), whole(total), whole(sides))


@effect("draw or roll")
def happens(probability: float) -> bool:
    if not -CHANCE_TOLERANCE <= probability <= 1.0 + CHANCE_TOLERANCE:
        raise ValueError(f"`happens` takes a chance from 0 to 1, but this is {probability}")
    return fraction(draw()) < probability


@effect("draw or roll")
def pick(items: Any) -> Any:
    listed = as_list(items)
    if len(listed) == 0:
        raise IndexError("there is nothing to pick from")
    return listed[below(draw(), len(listed))]


@effect("draw or roll")
def shuffled(items: Any) -> list[Any]:
    result = list(items)
    bits = draw()
    for position in range(1, len(result)):
        other = below(derived(bits, position), position + 1)
        result[position], result[other] = result[other], result[position]
    return result


class Deck:
    def __init__(self, items: Any = None) -> None:
        self._cards: list[Any] = [] if items is None else list(items)

    def __len__(self) -> int:
        return len(self._cards)

    def add(self, item: Any) -> None:
        self._cards.append(item)

    @effect("draw or roll")
    def draw(self) -> Any:
        cards = self._cards
        if len(cards) == 0:
            raise IndexError("the deck is empty\nhelp: `if deck:` tells whether a card is left")
        position = below(draw(), len(cards))
        card = cards[position]
        cards[position] = cards[-1]
        cards.pop()
        return card


def check_name(name: Any) -> None:
    if not isinstance(name, str):
        refuse(
            "the name of a decision must be a word, but this is {}",
            name,
            help='the player comes first and the name second, as in `ask(me, "hold")`',
        )


@effect("decide")
def ask(me: Any, name: str, /, **features: Any) -> bool:
    seat = seat_of(me)
    check_name(name)
    count_decision()
    return answer(present(name), present(me), seat, next_moment(), features)


@effect("decide")
def choose(me: Any, name: str, options: Any, /, **features: Any) -> Any:
    seat = seat_of(me)
    check_name(name)
    offered = as_list(options)
    moment = next_moment()
    count = len(offered)
    if count == 0:
        raise ValueError(f"`{name}` has no options\nhelp: test for that first, or add None for a pass")
    if count > MAX_OPTIONS:
        raise ValueError(f"`{name}` has {count} options, and the limit is 1,024")
    position = 0
    if count > 1:
        count_decision()
        position = select(present(name), present(me), seat, moment, offered, features)
    return offered[position]
