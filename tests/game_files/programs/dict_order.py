"""A dict keeps the order of insertion, through deletions and growth."""

from dataclasses import dataclass


@dataclass
class Player:
    score: int = 0


def play(players):
    table = {}
    for n in range(40):
        table[n * 37 % 41 - 20] = n
    for key in list(table):
        if key % 3:
            del table[key]
    table[1] = -1
    table[0] = -2
    print(table)
    for n in range(500):
        table[n << 32] = n
        if n % 50:
            table.pop(n << 32)
    for key in table:
        table[key] += 1
    print(table, list(reversed(table.items()))[:2])
    while len(table) > 2:
        table.popitem()
    table[99] = 0
    print(table)
