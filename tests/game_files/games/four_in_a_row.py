"""Drop discs into columns. The first with a line of {line} wins."""

from dataclasses import dataclass

import evenodds
from evenodds import game, rule

game(seats=2, fewest=2, most=3, hidden=False)
line = rule(4, "the discs in a winning line", low=3, high=5)
WIDTH, HEIGHT = 7, 6
DIRECTIONS = ((1, 0), (0, 1), (1, 1), (1, -1))
board = [[None] * WIDTH for _ in range(HEIGHT)]


@dataclass
class Player:
    seat: int = 0
    longest: int = 0


def free_row(column):
    return next((row for row in range(HEIGHT) if board[row][column] is None), None)


def longest_line(player, column, row):
    def run(dx, dy):
        x, y, count = column + dx, row + dy, 0
        while 0 <= x < WIDTH and 0 <= y < HEIGHT and board[y][x] is player:
            x, y, count = x + dx, y + dy, count + 1
        return count

    return max(1 + run(dx, dy) + run(-dx, -dy) for dx, dy in DIRECTIONS)


def play(players):
    for _ in evenodds.rounds():
        for player in players:
            columns = [column for column in range(WIDTH) if free_row(column) is not None]
            if len(columns) == 0:
                return None
            column = evenodds.choose(player, "drop", columns, makes=lambda c: longest_line(player, c, free_row(c)))
            row = free_row(column)
            board[row][column] = player
            print(player, "drops at", (column, row))
            player.longest = max(player.longest, longest_line(player, column, row))
            if player.longest >= line:
                return player
