"""Bid in secret for prizes. The highest bid that nobody else made takes the prize, and the poorest bids first."""

from dataclasses import dataclass, field
from typing import Dict, List, Optional

from evenodds import Deck, choose, game, rounds

game(seats=4, fewest=2, most=6)


@dataclass(eq=False)
class Player:
    points: int = 0
    share: float = 0.0
    last_prize: Optional[int] = None
    _bids: List[int] = field(default_factory=lambda: list(range(1, 9)))


def winner_of(bids: Dict[Player, int], lowest: bool) -> Optional[Player]:
    values = list(bids.values())
    alone = [(bid, player) for player, bid in bids.items() if values.count(bid) == 1]
    if not alone:
        return None
    alone.sort(key=lambda pair: pair[0], reverse=not lowest)
    return alone[0][1]


def play(players: List[Player]) -> Player:
    prizes = Deck([n for n in range(-3, 8) if n != 0])
    pot = 0
    for number in rounds(8):
        pot += prizes.draw()
        players.sort(key=lambda p: p.points)
        bids = {p: choose(p, "bid", p._bids, pot=pot, left=8 - number) for p in players}
        for p, bid in bids.items():
            p._bids.remove(bid)
        if taker := winner_of(bids, lowest=pot < 0):
            print(f"round {number}: {bids}, so {taker} takes {pot:+}")
            taker.points += pot
            taker.last_prize = pot
            pot = 0
    total = sum(abs(p.points) for p in players)
    for p in players:
        p.share = round(p.points / total, 3) if total else 0
    return max(players, key=lambda p: p.points)
