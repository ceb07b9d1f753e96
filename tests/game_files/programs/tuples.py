"""Tuples as records and as sequences."""

from dataclasses import dataclass


@dataclass
class Player:
    score: int = 0


def ends(items):
    return items[0], items[-1]


def play(players):
    record = (1, "two", 3.5, [4], None)
    print(record, record[0], record[-3], record[3][0], len(record), (1,), (), ends([1, 2, 3]), ends((1, "z")))
    faces = (3, 1, 3, 2)
    for index in range(-4, 4):
        print(faces[index])
    print(faces.count(3), faces.index(2), 2 in faces, 5 in faces, sorted(faces), sum(faces), max(faces))
    print(faces + (9,), (1, "a") + (2.5,), (1, 2) * 2, list(reversed(faces)), [n for n in faces])
    hand = tuple(sorted(faces))
    print(hand, hand == (1, 2, 3, 3), hand < faces, hand[1:], hand + hand, tuple([5]), tuple(range(0)))
    seen = {hand: 1}
    seen[tuple([1, 2, 3, 3])] += 1
    print(seen)
    path = ()
    for n in range(3):
        path += (n,)
    print(path)
    steps = [(0, 1), (1, 0), (0, -1)]
    print((1, 0) in steps, steps.index((0, -1)), sorted(steps), max(steps))
