"""Sorts are stable, also in reverse, and work out each key once."""

from dataclasses import dataclass


@dataclass
class Player:
    score: int = 0


calls = []


def last_digit(n):
    calls.append(n)
    return n % 10


def play(players):
    items = [21, 13, 11, 42, 33, 1, 2]
    print(sorted(items), sorted(items, reverse=True), sorted(items, key=lambda n: n % 10, reverse=True))
    print(
        sorted(items, key=lambda n: (-(n % 10), n)), sorted(items, key=lambda n: n > 12), sorted([-3, 2, -1], key=abs)
    )
    items.sort(key=last_digit)
    print(items, calls)
    for backwards in [False, True]:
        many = [(n * 7919 % 13, n) for n in range(150)]
        many.sort(key=lambda pair: pair[0], reverse=backwards)
        print(many)
    print(sorted([2.5, -1.0, 0.0, -0.0]), sorted([[2], [1, 5], [1]]), sorted([True, False]), sorted(range(0)))
    print(sorted({3: 0, 1: 0}), sorted(n % 4 for n in items), sorted(items, key=None))
