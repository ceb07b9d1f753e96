"""The strategy language for compiled strategies. It must agree with `src/script/evaluate.rs`."""

from collections.abc import Callable
from math import inf

from _intrinsics import Buffer, mark_cold, unchecked
from _rust import strategy_number, strategy_of
from _table import seat_count

TOLERANCE = 1e-9


def not_a_number() -> float:
    return inf - inf


def at_most(first: float, second: float) -> bool:
    return first - second <= TOLERANCE or first <= second


def at_least(first: float, second: float) -> bool:
    return at_most(second, first)


def less(first: float, second: float) -> bool:
    return second - first > TOLERANCE


def greater(first: float, second: float) -> bool:
    return first - second > TOLERANCE


def equal(first: float, second: float) -> bool:
    return at_most(first, second) and at_most(second, first)


def unequal(first: float, second: float) -> bool:
    return not equal(first, second)


def lesser_of(first: float, second: float) -> float:
    return second if second < first or first != first else first


def greater_of(first: float, second: float) -> float:
    return second if second > first or first != first else first


@unchecked
def best_position(count: int, score_of: Callable[[int], float]) -> int:
    """The first position whose score is within the tolerance of the best, or -1.

    An option that the rule does not speak of has a score that is not a number.
    """
    best = -inf
    earlier_best = -inf
    chosen = -1
    # The first pass finds the best score. A second is needed only if an earlier option comes close.
    is_second_pass = False
    has_lowest_score = False
    while True:
        for position in range(count):
            score = score_of(position)
            if is_second_pass and at_most(best, score):
                return position
            if score > best:
                chosen = position
                earlier_best = best
                best = score
            elif score == -inf:
                mark_cold()
                has_lowest_score = True
        if best - earlier_best > TOLERANCE or (chosen < 0 and not has_lowest_score):
            return chosen
        is_second_pass = True


def strategies_by_seat() -> Buffer[int]:
    strategies: Buffer[int] = Buffer(seat_count)
    for seat in range(seat_count):
        strategies[seat] = strategy_of(seat)
    return strategies


def numbers_by_seat(slots: int) -> Buffer[float]:
    """The parameters and keys that the strategies read, with `slots` of them for each seat."""
    numbers: Buffer[float] = Buffer(seat_count * slots)
    for seat in range(seat_count):
        for slot in range(slots):
            numbers[seat * slots + slot] = strategy_number(seat, slot)
    return numbers
