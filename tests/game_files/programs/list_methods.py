"""Every method and operator of a list."""

from dataclasses import dataclass


@dataclass
class Player:
    score: int = 0


def play(players):
    items = []
    items.append(3)
    items.extend([1, 4, 1])
    items.extend(range(2))
    items.extend(n * n for n in (2, 3))
    for at in [0, 2, -1, 100, -100]:
        items.insert(at, at)
    print(items, len(items), items[0], items[-1], items[-len(items)], 4 in items, 7 not in items)
    print(items.count(1), items.count(77), items.index(1), items.index(1, 5), items.index(4, -6, 100))
    taken = [items.pop(), items.pop(0), items.pop(-2), items.pop(3)]
    items.remove(1)
    del items[1]
    del items[-1]
    print(taken, items)
    copy = items.copy()
    items.reverse()
    copy.sort()
    print(items, copy, items + copy, [1, 2] * 2, 2 * [0], items * 0, items * -1, list(items), list((1, 2)))
    items.clear()
    print(items, copy)
    for n in range(1000):
        items.append(n)
    print(sum(items), items[999])
