"""Fields, defaults, methods, properties and equality."""

from dataclasses import dataclass, field


@dataclass
class Player:
    score: int = 0


@dataclass
class Hero:
    name: str
    health: int = 10
    speed: float = 1.5
    items: list[str] = field(default_factory=list)
    skills: dict[str, int] = field(default_factory=dict)
    dice: list[int] = field(default_factory=lambda: [6, 6])
    place: tuple[int, int] = (0, 0)
    awake: bool = field(default=True)

    @property
    def is_alive(self):
        return self.health > 0

    def hurt(self, amount=1):
        self.health -= amount
        return self

    @staticmethod
    def cost(level):
        return level * level

    @classmethod
    def weak(cls, name):
        return cls(name, health=1)


def play(players):
    ann = Hero("Ann")
    bob = Hero(speed=2.0, name="Bob")
    ann.items.append("rope")
    ann.skills["climb"] = 2
    ann.dice[0] = 8
    ann.hurt().hurt(amount=9)
    print(ann, bob, ann.is_alive, bob.is_alive, Hero.cost(3), ann.cost(2), Hero.weak("Cy"))
    twins = [Hero("Di"), Hero("Di")]
    second = twins[1]
    print(twins[0] == second, twins[0] is second, ann != bob, twins.index(second), twins.count(second))
    twins.remove(second)
    print(twins[0] is second)
    ann.health, bob.health = bob.health, ann.health
    print(ann.health, bob.health)
