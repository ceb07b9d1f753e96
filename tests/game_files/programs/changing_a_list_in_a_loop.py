"""A loop over a list sees what is added and removed."""

from dataclasses import dataclass


@dataclass
class Player:
    score: int = 0


def play(players):
    items = [1, 2, 3]
    for item in items:
        if item < 4:
            items.append(item * 3)
    print(items)
    for item in items:
        items.remove(item)
    print(items)
    for item in items:
        items = [0]
        print(item)
    items = [1, 2, 3, 4]
    for item in reversed(items):
        print(item)
        items.pop(0)
    items = [1, 2, 3, 4]
    for index, item in enumerate(items):
        items[-1] = index
        print(item)
    items.extend(items)
    print(items)
