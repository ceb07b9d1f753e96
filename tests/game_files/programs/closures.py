"""Nested functions see variables as they are when called; `nonlocal` and `global` change them."""

from dataclasses import dataclass


@dataclass
class Player:
    score: int = 0


turns = 0
history = []


def tick():
    global turns
    turns += 1
    history.append(turns)


def apply(function, value, times=1):
    for _ in range(times):
        value = function(value)
    return value


def play(players):
    step = 1
    count = 0

    def add(n):
        return n + step

    def bump(by=step):
        nonlocal count
        count += by

        def again():
            nonlocal count
            count *= 2

        again()
        return count

    step = 5
    total = count + bump() + count + bump(3)
    print(add(1), total, count, apply(add, 0, 3), apply(lambda x: x * step, 1.5), apply(abs, -2))
    for step in range(2):
        tick()
        print(apply(lambda n: apply(add, n) + step, 10))
    print(turns, history, (lambda a, b=2: a * b)(4))
