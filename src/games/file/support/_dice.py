"""The chances of dice. The table has a module to itself, so that it is not copied for each game."""

from _declared import TABLED_DICE
from _intrinsics import Buffer, is_below, mark_cold
from _rust import dice_chance

# Each row of the table has the totals from 0 to 127, which is more than its dice can reach.
TABLED_TOTALS = 128

# The chances of six-sided dice, with a row for each number of dice below TABLED_DICE.
chances: Buffer[float] = Buffer(TABLED_DICE * TABLED_TOTALS)
for entry in range(TABLED_DICE * TABLED_TOTALS):
    chances[entry] = dice_chance(entry // TABLED_TOTALS, entry % TABLED_TOTALS, 6)


def chance_of_at_least(dice: int, total: int, sides: int) -> float:
    if sides == 6 and is_below(dice, TABLED_DICE) and is_below(total, TABLED_TOTALS):
        return chances[dice * TABLED_TOTALS + total]
    mark_cold()
    return dice_chance(dice, total, sides)
