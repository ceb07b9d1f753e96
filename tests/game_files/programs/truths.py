"""Truths as numbers, `and`, `or`, `not`, and what counts as true."""

from collections import Counter, deque
from dataclasses import dataclass


@dataclass
class Player:
    score: int = 0


@dataclass
class Token:
    size: int


def play(players):
    for a in [False, True]:
        for b in [False, True]:
            print(a and b, a or b, not a, a & b, a | b, a ^ b, a + b, a - b, a * b, a < b, a == b, a is b)
        print(-a, a + 1, a * 2.5, a == 1, [10, 20][a], abs(a), a is True, a is not False)
    for n in [0, 3, -1]:
        print(n or 6, n and 6, not n, bool(n), 1 if n else 2, n and n - 3 or 9)
    print(bool(0.0), bool(-0.0), bool(0.1), bool(""), bool("a"), bool(None), bool(Token(0)), "" or "none")
    items = [1]
    table = {1: 2}
    seen = {1}
    queue = deque([1])
    counts = Counter([1])
    for _ in range(2):
        print(bool(items), bool(table), bool(seen), bool(queue), bool(counts), items or [5], bool(range(len(items))))
        items.clear()
        table.clear()
        seen.clear()
        queue.clear()
        counts.clear()
    if items or "word" and 3:
        print("a test may mix types")
    print(sum([True, True, False]), sum(n > 1 for n in range(5)), bool((0,)), bool(tuple(items)))
