"""Climb a mountain with dice, and make camp before you slip.

On your turn roll {dice} dice, and climb as many steps as the highest shows. Then make camp, or roll again. If a roll
totals {slip} or less, you slip back to your last camp and your turn is over. The first to climb {summit} steps wins.
"""

# The text above is the rulebook that `evenodds rules` prints, with the keys in braces filled in.

from dataclasses import dataclass

from evenodds import ask, chance, game, roll, rounds, rule

# Four play, unless you ask for another number. Each plays by the first strategy, unless you name others.
game(seats=4, fewest=2, most=6, hidden=False, strategies=["careful.toml"])

# Each rule is a key, which `--set`, `diff`, `sweep` and `tune` can change.
summit = rule(60, "the steps to the top", low=10, high=200)
dice = rule(2, "the dice in a roll", low=1, high=5)
slip = rule(4, "a roll that totals this or less is a slip", low=0, high=15)
head_start = rule(0, "the steps that a player starts with", low=0, high=9, by_seat=True)


# Each field is measured at the end of every game, and strategies can read the fields and the properties.
@dataclass
class Player:
    camp: int = 0  # the height of its last camp
    slips: int = 0  # the times that it slipped

    @property
    def to_go(self) -> int:
        """The steps from its camp to the top."""
        return summit - self.camp


def take_turn(me: Player, players: list[Player]) -> None:
    climbed = 0
    while True:
        faces = [roll() for _ in range(dice)]
        # What is printed is the story that `evenodds replay` tells. It costs nothing in other games.
        print(me, "rolls", faces)
        if sum(faces) <= slip:
            me.slips += 1
            print(f"{me} slips back to {me.camp}")
            return
        climbed += max(faces)
        # A decision has a name, and keywords that tell a strategy what it needs to know.
        if climbed >= me.to_go or ask(
            me,
            "make_camp",
            climbed=climbed,
            risk=1 - chance(dice, slip + 1),
            lead=me.camp - max(rival.camp for rival in players if rival is not me),
        ):
            me.camp += climbed
            print(f"{me} makes camp at {me.camp}")
            return


# This plays one game. It returns the winner, a list of winners, or None.
def play(players: list[Player]) -> Player | None:
    for seat, me in enumerate(players):
        me.camp = head_start[seat]
    for _ in rounds():
        for me in players:
            take_turn(me, players)
            if me.camp >= summit:
                return me
    return None
