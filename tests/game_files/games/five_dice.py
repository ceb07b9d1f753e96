"""Roll five dice up to three times, and fill one box of your sheet in each round."""

from collections import Counter
from dataclasses import dataclass, field

from evenodds import ask, choose, roll, rounds, rule

BOXES = ["ones", "sixes", "three of a kind", "full house", "straight", "chance"]
straight_points = rule(30, "the score of a straight", low=0, high=60)


@dataclass
class Player:
    boxes: dict[str, int] = field(default_factory=dict)
    total: int = 0
    average: float = 0
    zeroed: bool = False
    best_box: str = "none"


def score(box, dice):
    counts = sorted(Counter(dice).values(), reverse=True)
    match box:
        case "ones":
            return dice.count(1)
        case "sixes":
            return 6 * dice.count(6)
        case "three of a kind":
            return sum(dice) if counts[0] >= 3 else 0
        case "full house":
            return 25 if counts == [3, 2] else 0
        case "straight":
            runs = [set(range(low, low + 4)) for low in (1, 2, 3)]
            return straight_points * any(run <= set(dice) for run in runs)
    return sum(dice)


def play(players):
    for _ in rounds(len(BOXES)):
        for p in players:
            dice = sorted(roll() for _ in range(5))
            for rolls_left in (2, 1):
                keep = [d for d in dice if ask(p, "keep", face=d, copies=dice.count(d), rolls_left=rolls_left)]
                if len(keep) == 5:
                    break
                dice = keep + [roll() for _ in range(5 - len(keep))]
            box = choose(p, "box", [b for b in BOXES if b not in p.boxes], points=lambda b: score(b, dice))
            p.boxes[box] = score(box, dice)
            print(p, dice, "->", box, p.boxes[box])
    for p in players:
        p.total = sum(p.boxes.values())
        p.average = p.total / len(BOXES)
        p.zeroed = 0 in p.boxes.values()
        p.best_box = max(p.boxes, key=p.boxes.get)
    top = max(p.total for p in players)
    return [p for p in players if p.total == top]
