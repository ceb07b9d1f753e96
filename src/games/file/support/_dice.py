"""Tables for six-sided dice. They have a module to themselves, so that no game copies them."""

from _declared import TABLED_DICE
from _intrinsics import Buffer, cold, is_below, mark_cold, unchecked
from _luck import below, derived
from _rust import dice_chance

# Each row of the table has the totals from 0 to 127, which is more than its dice can reach.
TABLED_TOTALS = 128

# The chances of six-sided dice, with a row for each number of dice below TABLED_DICE.
chances: Buffer[float] = Buffer(TABLED_DICE * TABLED_TOTALS)
for entry in range(TABLED_DICE * TABLED_TOTALS):
    chances[entry] = dice_chance(entry // TABLED_TOTALS, entry % TABLED_TOTALS, 6)

# One draw settles up to this many dice, as the first digits of its fraction in base 6. Each roll
# of them then has a chance that is within 2**-64 of exact.
DICE_IN_A_DRAW = 12

# The sum of the digits of each number of four digits in base 6.
digit_sums: Buffer[int] = Buffer(6**4)
digit_sums[0] = 0
for number in range(1, 6**4):
    digit_sums[number] = digit_sums[number // 6] + number % 6

# The digits are taken in three groups of up to four. For each number of dice, this has 6 to the
# power of each group's size.
group_ranges: Buffer[int] = Buffer(3 * (DICE_IN_A_DRAW + 1))
for entry in range(3 * (DICE_IN_A_DRAW + 1)):
    group_ranges[entry] = 6 ** min(max(entry // 3 - 4 * (entry % 3), 0), 4)


def total_of(bits: int, dice: int, sides: int) -> int:
    """The total of the dice that one draw stands for."""
    if dice == 1:
        return 1 + below(bits, sides)
    if sides == 6 and dice <= DICE_IN_A_DRAW:
        return total_of_few(bits, dice)
    total = dice
    for die in range(dice):
        total += below(derived(bits, die) if die > 0 else bits, sides)
    return total


@unchecked
def total_of_few(bits: int, dice: int) -> int:
    """It has no loop, since a processor would often guess wrongly where one ends."""
    first = group_ranges[3 * dice]
    second = group_ranges[3 * dice + 1]
    third = group_ranges[3 * dice + 2]
    total = dice + digit_sums[below(bits, first)]
    total += digit_sums[below(bits * first, second)]
    return total + digit_sums[below(bits * (first * second), third)]


@unchecked
def chance_of_at_least(dice: int, total: int, sides: int) -> float:
    if sides == 6 and is_below(dice, TABLED_DICE) and is_below(total, TABLED_TOTALS):
        return chances[dice * TABLED_TOTALS + total]
    mark_cold()
    return untabled_chance(dice, total, sides)


@cold
def untabled_chance(dice: int, total: int, sides: int) -> float:
    return dice_chance(dice, total, sides)
