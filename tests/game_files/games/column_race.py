"""Pair four dice, climb the columns of their sums, and stop before no pair fits."""

from dataclasses import dataclass, field

from evenodds import ask, choose, game, roll, rounds

game(seats=3, fewest=2, most=4, hidden=False)
HEIGHT = {column: 7 - abs(7 - column) for column in range(2, 13)}


@dataclass
class Player:
    heights: dict[int, int] = field(default_factory=dict)
    claimed: int = 0


def take_turn(me):
    runners = {}
    while True:
        a, b, c, d = (roll() for _ in range(4))
        pairs = [(a + b, c + d), (a + c, b + d), (a + d, b + c)]
        moves = [pair for pair in pairs if len(runners.keys() | set(pair)) <= 3]
        if not moves:
            return
        move = choose(me, "pair", moves, spread=lambda pair: abs(pair[0] - pair[1]))
        print(me, "climbs", move)
        for column in move:
            runners[column] = runners.get(column, me.heights.get(column, 0)) + 1
        if ask(me, "stop", runners=len(runners)):
            me.heights.update(runners)
            me.claimed = sum(height >= HEIGHT[column] for column, height in me.heights.items())
            return


def play(players):
    for _ in rounds():
        for me in players:
            take_turn(me)
            if me.claimed >= 3:
                return me
