"""A defaultdict makes what is missing when it is indexed, and only then."""

from collections import Counter, defaultdict
from dataclasses import dataclass


@dataclass
class Player:
    score: int = 0


@dataclass
class Town:
    size: int = 1


def play(players):
    totals = defaultdict(int)
    groups = defaultdict(list)
    members = defaultdict(set)
    shares = defaultdict(float)
    towns = defaultdict(Town)
    tallies = defaultdict(Counter)
    nested = defaultdict(lambda: defaultdict(lambda: 10))
    for n in [5, 2, 7, 2]:
        totals[n % 2] += n
        groups[n > 4].append(n)
        members["all"].add(n)
        shares[n] += 0.5
        towns[n].size += 1
        tallies[n % 2][n] += 1
        nested[n % 2][n] -= 1
    print(totals.get(8), 8 in totals, len(totals))
    made = totals[8]
    print(made, dict(totals), dict(groups), sorted(members.get("all", {0})), dict(shares))
    print(dict(towns), dict(tallies), {key: dict(inner) for key, inner in nested.items()})
    copy = totals.copy()
    copy[9] += 1
    print(dict(copy), dict(defaultdict(int, {1: 2})))
