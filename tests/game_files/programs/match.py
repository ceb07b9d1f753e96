"""`match` on words, numbers and enums."""

from dataclasses import dataclass
from enum import Enum


@dataclass
class Player:
    score: int = 0


class Move(Enum):
    ROCK = 1
    PAPER = 2
    SCISSORS = 3


def size(n):
    match n:
        case 0:
            return "none"
        case 1 | 2 | -1:
            return "few"
        case big if big > 9:
            return "many"
        case _:
            return "some"


def play(players):
    print([size(n) for n in [0, 1, 2, -1, 5, 10]])
    for move in Move:
        match move:
            case Move.ROCK | Move.PAPER if move.value > 1:
                print("paper")
            case Move.ROCK:
                continue
        print("after", move)
    for word in ["go", None, "stay", "stop", "go"]:
        match word:
            case "go":
                print(1)
            case None:
                print(2)
            case "stop":
                break
            case other:
                print(other)
    for pair in [(1, "go"), (2, "go"), (2, "stay")]:
        match pair:
            case (1, _):
                print("first")
            case (number, "go" as verb):
                print(number, verb)
    match len(players) > 0:
        case True:
            print("yes")
        case False:
            print("no")
