"""`min`, `max`, `sum`, `any` and `all`, with their keywords."""

from dataclasses import dataclass


@dataclass
class Player:
    score: int = 0


def seen(log, n):
    log.append(n)
    return n


def play(players):
    items = [3, -7, 7, 1, -1]
    none = items[:0]
    print(
        min(items), max(items), min(3, 2), max(1, 5, 2), min(items, key=abs), max(items, key=abs), max(-2, 2, key=abs)
    )
    print(max(none, default=-1), min(none, default=None), min(items, default=0), max(none, key=abs, default=4))
    print(max((n % 2, n) for n in items), min([1.5, 0.5]), max([True, False]), max([[1, 2], [1, 3]]), max(0.0, -0.0))
    print(max(range(len(items)), key=lambda at: items[at]), max(enumerate(items), key=lambda pair: pair[1]))
    print(sum(items), sum(none), sum(items, 10), sum(items, start=0.5), sum([0.1] * 10), sum([[1], [2, 3]], []))
    print(any(items), all(items), any(none), all(none), any(n > 6 for n in items), all(n > 0 for n in items))
    log = []
    found = any(seen(log, n) < 0 for n in items)
    every = all(seen(log, n) < 5 for n in items)
    print(found, every, log)
