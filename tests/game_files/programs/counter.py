"""Every method and operator of a Counter, with ties in the order first seen."""

from collections import Counter
from dataclasses import dataclass


@dataclass
class Player:
    score: int = 0


def play(players):
    counts = Counter([3, 1, 2, 1, 3, 5])
    print(counts, counts[1], counts[9], 9 in counts, len(counts), counts.total(), counts.get(9))
    print(counts.most_common(), counts.most_common(1), counts.most_common(0), counts.most_common(9))
    counts[7] += 2
    counts[2] -= 1
    counts[5] = -2
    del counts[100]
    print(dict(counts), list(counts.elements()), sorted(counts.values()), dict(+counts), dict(-counts))
    counts.update([1, 8])
    counts.update({8: 3})
    counts.subtract([3, 9])
    counts.subtract(Counter({7: 5}))
    print(list(counts.items()))
    have = Counter(wood=3, ore=1)
    cost = Counter({"ore": 2, "wood": 1, "wool": 1})
    print(have + cost, have - cost, have & cost, have | cost)
    print(
        have >= cost, have <= have + cost, have < have, have > Counter(["ore"]), have == Counter(wood=3, ore=1, wool=0)
    )
    alias = have
    copy = have.copy()
    have += cost
    have -= Counter(ore=9)
    have |= Counter(tin=1)
    have &= Counter(wood=2, tin=5)
    taken = copy.pop("ore")
    empty = Counter()
    print(alias, copy, taken, empty)
    empty[1, 2] += 1
    print(empty, Counter(n % 2 for n in range(5)))
