"""`for`, `while`, `break`, `continue` and `else`."""

from dataclasses import dataclass


@dataclass
class Player:
    score: int = 0


def find(items, wanted):
    for index, item in enumerate(items):
        if item == wanted:
            break
    else:
        return -1
    return index


def play(players):
    print(find([4, 5], 5), find([4, 5], 6))
    n = 0
    while n < 10:
        n += 1
        if n % 2:
            continue
        elif n > 6:
            break
        print(n)
    else:
        print("not reached")
    while n:
        n -= 4
    else:
        print("ran out at", n)
    for a in range(3):
        for b in range(3):
            if b > a:
                break
        else:
            continue
        print(a, b)
    limit = 3
    for a in range(limit):
        limit += 1
        a += 10
    print(a, limit)
    while True:
        limit -= 1
        if limit < 2:
            return
