"""Every method and operator of a set that does not depend on its order."""

from dataclasses import dataclass


@dataclass
class Player:
    score: int = 0


def play(players):
    a = {1, 2, 3, 2}
    b = set([3, 4])
    none = set()
    print(len(a), 2 in a, 4 not in a, sorted(a | b), sorted(a & b), sorted(a - b), sorted(a ^ b))
    print(sorted(a.union(b, [9])), sorted(a.intersection([1, 3])), sorted(a.difference(range(2))))
    print(
        sorted(a.symmetric_difference(b)), a.isdisjoint(b), a.isdisjoint([8]), a.issubset(range(5)), a.issuperset([1])
    )
    print(a == {3, 2, 1}, a != b, a <= a, a < a, {1} < a, a >= b, a > {2}, min(a), max(a), sum(a), any(a), all(a))
    none.add(5)
    none.add(5)
    none.discard(6)
    none.update([6, 7], {8})
    none.remove(7)
    none.discard(5)
    print(sorted(none), sorted(none, reverse=True), sorted(none, key=lambda n: -n))
    alias = a
    copy = a.copy()
    a |= {7, 8, 9}
    a &= {1, 2, 7, 8, 9}
    a -= {1}
    a ^= {2, 4}
    print(sorted(alias), sorted(copy))
    a.intersection_update([4, 7, 8])
    a.difference_update([8])
    a.symmetric_difference_update({7, 0})
    print(sorted(a), sorted({n % 3 for n in range(9)}), sorted({(1, "b"), (1, "a"), (1, "b")}))
    a.clear()
    print(len(a), a == set())
