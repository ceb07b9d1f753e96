"""`enumerate`, `zip`, `reversed`, `next`, `map` and `filter`."""

from dataclasses import dataclass


@dataclass
class Player:
    score: int = 0


def double(n):
    return n * 2


def play(players):
    items = [5, 6, 7]
    names = ["a", "b"]
    print(list(enumerate(names)), list(enumerate(items, 1)), list(enumerate(range(2), start=-1)))
    print(list(zip(items, names)), list(zip(items, items[1:], range(9))), list(zip(items, items, strict=True)))
    print(list(reversed(items)), list(zip(reversed(items), enumerate(names))), list(zip(items, (n * n for n in items))))
    print(
        next(n for n in items if n > 5), next((n for n in items if n > 9), -1), next((n for n in items if n > 9), None)
    )
    print(next(iter(names)), next(iter({3: 4})), pow(2, 5), pow(4.0, 0.5), repr(names[0]))
    print(next(reversed(items)), next(enumerate(names)), 12 in (n * 2 for n in items))
    print(list(map(double, items)), sum(map(lambda n: n % 2, items)), list(filter(lambda n: n != 6, items)))
    print(list(filter(None, [0, 1, 2])), list(map(abs, [-1, 1])), max(map(len, [items, []])))
    for n in (item + 1 for item in items if item != 6):
        print(n)
