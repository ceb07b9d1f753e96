"""Chains work out each operand once, and stop at the first that fails."""

from dataclasses import dataclass


@dataclass
class Player:
    score: int = 0


def seen(log, n):
    log.append(n)
    return n


def play(players):
    log = []
    print(1 < 2 < 3, 1 < 3 < 2, 3 > 2 == 2 >= 1 != 0, 1 <= 1.5 < 2, 1 < 2 in [2, 3])
    first = seen(log, 1) < seen(log, 2) < seen(log, 3)
    second = seen(log, 5) < seen(log, 4) < seen(log, 6)
    print(first, second, log)
    print((1, 2) < (1, 3), (2, 0.5) > (2, 0.25), (1, "b") < (1, "a"), (1, 2) == (1, 2), (1, 2) <= (1, 2))
    print([1, 2] < [1, 2, 0], [2] > [1, 9], [1, 2] != [1, 2], [[1], [2]] < [[1], [3]], [1] >= [1], [1] == [])
    print((1, 2) < (1, 2, 3), (1, 2) == (1, 2, 3), {1: 2, 3: 4} == {3: 4, 1: 2}, {1: 2} != {1: 3})
