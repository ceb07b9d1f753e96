"""Operands, arguments and targets are worked out in Python's order."""

from dataclasses import dataclass


@dataclass
class Player:
    score: int = 0


log = []


def seen(n):
    log.append(n)
    return n


def three(a, b, c):
    return a * 100 + b * 10 + c


@dataclass
class Box:
    value: int


def bump(box):
    box.value += 10
    return 1


def play(players):
    total = seen(1) + seen(2) * seen(3)
    total += three(seen(4), c=seen(5), b=seen(6))
    total += seen(7) if seen(0) else seen(8)
    total += seen(0) and seen(9)
    total += seen(10) or seen(11)
    print(total, log)
    log.clear()
    items = [0, 0, 0]
    items[seen(0)] = seen(1)
    items[seen(1)] += seen(2)
    items[seen(2)], items[seen(0)] = seen(3), seen(4)
    table = {seen(5): seen(6), seen(7): seen(8)}
    squares = {seen(n): seen(n * n) for n in [3]}
    fallback = table.get(seen(5), seen(9))
    print(items, table, squares, fallback, log)
    box = Box(1)
    box.value += bump(box)
    print(box.value)
    total = box.value + bump(box) + box.value
    print(total)
    at = 0
    at, items[at] = 2, 7
    print(at, items)
    total = at + (at := 5) + at
    print(total)
