"""Recruit three fighters, then fight until one band is left."""

from __future__ import annotations

import math
from dataclasses import dataclass, field, replace

from evenodds import chance, choose, game, pick, roll, rounds, rule

game(seats=2, most=4, hidden=False)
budget = rule(10, "the gold to recruit with", low=3, high=20)
critical = rule(1.5, "what a roll of 20 multiplies damage by", low=1, high=3)


@dataclass
class Fighter:
    name: str
    cost: int
    health: int
    armour: int
    damage: tuple[int, int]
    speed: float = 1
    owner: Player | None = None
    effects: dict[str, int] = field(default_factory=dict)

    def attack(self, target: Fighter) -> None:
        die = roll(sides=20)
        if die < target.armour or "stunned" in self.effects:
            return
        damage = roll(*self.damage)
        if die == 20:
            damage = math.ceil(damage * critical)
            target.effects["stunned"] = 2
        target.health -= damage
        print(f"{self.owner}'s {self.name} hits {target.name} for {damage}")

    def recover(self):
        self.effects = {name: turns - 1 for name, turns in self.effects.items() if turns > 1}


@dataclass(eq=False)
class Player:
    gold: int = 0
    kills: int = 0
    band: list[Fighter] = field(default_factory=list)

    @property
    def alive(self) -> bool:
        return any(fighter.health > 0 for fighter in self.band)


ROSTER = [
    Fighter("Peasant", 0, 4, 5, (1, 4)),
    Fighter("Archer", 3, 7, 8, (1, 8), speed=2.5),
    Fighter("Black Knight", 5, 14, 13, (2, 6), 0.5),
]


def play(players):
    for p in players:
        p.gold = budget
        while len(p.band) < 3:
            hired = choose(p, "recruit", [f for f in ROSTER if f.cost <= p.gold])
            p.gold -= hired.cost
            p.band.append(replace(hired, owner=p, effects={}))
    everyone = sorted((f for p in players for f in p.band), key=lambda f: (-f.speed, roll(sides=100)))
    for _ in rounds(30):
        for fighter in everyone:
            foes = [f for f in everyone if f.owner is not fighter.owner and f.health > 0]
            if fighter.health <= 0 or not foes:
                continue
            target = choose(fighter.owner, "target", foes, hit=lambda f: chance(1, f.armour, sides=20))
            fighter.attack(target)
            fighter.owner.kills += target.health <= 0
            fighter.recover()
        standing = [p for p in players if p.alive]
        if len(standing) == 1:
            return standing[0]
    return pick(standing)
