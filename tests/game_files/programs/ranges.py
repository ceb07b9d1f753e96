"""Ranges in loops, in tests and as values."""

from dataclasses import dataclass


@dataclass
class Player:
    score: int = 0


def play(players):
    for start, stop, step in [(0, 5, 1), (5, 0, -2), (1, 10, 4), (3, 3, 1), (5, 0, 1), (-3, 4, 3), (0, -1, -5)]:
        span = range(start, stop, step)
        print(list(span), len(span), list(reversed(span)), 3 in span, 0 not in span, sum(span))
    print(list(range(3)), list(range(2, 4)), list(range(-2)), range(2, 20, 3)[2], range(5)[-1])
    largest = 2**62 - 1 + 2**62
    print(list(range(largest - 3, largest, 2)))
