"""A game's random numbers. Each is a hash, so none depends on how many were drawn elsewhere."""

from _intrinsics import (
    Buffer,
    multiply_high_unsigned,
    select,
    shift_right_unsigned,
    site_count,
    site_key,
    site_number,
    unchecked,
)

# SplitMix64's constants, as signed numbers.
GOLDEN = -0x61C8864680B583EB
FIRST_MIXER = -0x40A7B892E31B1A47
SECOND_MIXER = -0x6B2FB644ECCEEE15

LOW_HALF = 0xFFFFFFFF

game_key = 0
round_key = 0
strategy_key = 0
# The round's number times 2**32.
round_mark = 0
# For each place in the file that draws: the mark of the round in which it last drew, plus its number
# of uses in that round. So a new round needs to clear nothing.
site_uses: Buffer[int] = Buffer(site_count())
for site in range(site_count()):
    site_uses[site] = 0


@unchecked
def mix(bits: int) -> int:
    """SplitMix64's finaliser: a one-to-one scramble."""
    bits = (bits ^ shift_right_unsigned(bits, 30)) * FIRST_MIXER
    bits = (bits ^ shift_right_unsigned(bits, 27)) * SECOND_MIXER
    return bits ^ shift_right_unsigned(bits, 31)


def start_game(key_of_deal: int, key_of_game: int, key_of_strategies: int) -> None:
    """Until the first round, the numbers are the deal's."""
    global game_key, round_key, strategy_key
    round_key = key_of_deal
    game_key = key_of_game
    strategy_key = key_of_strategies


def renew(key: int) -> None:
    """Gives the rest of the game other numbers, unless the key is 0."""
    global game_key, round_key
    if key != 0:
        game_key = key
        round_key = key


def start_round(number: int) -> None:
    global round_key, round_mark
    round_key = derived(game_key, number)
    round_mark = number << 32


@unchecked
def draw() -> int:
    """The next 64 random bits of the place in the user's file that led here."""
    earlier = site_uses[site_number()]
    marked_use = select(earlier < round_mark, round_mark, earlier) + 1
    site_uses[site_number()] = marked_use
    return derived(round_key ^ site_key(), marked_use & LOW_HALF)


@unchecked
def derived(bits: int, index: int) -> int:
    """Further random bits, for a call that needs several numbers from its one draw."""
    return mix(bits + index * GOLDEN)


def below(bits: int, count: int) -> int:
    """The number from 0 up to `count` that the random bits stand for."""
    return multiply_high_unsigned(bits, count)


def fraction(bits: int) -> float:
    """The number from 0 up to 1 that the random bits stand for."""
    return shift_right_unsigned(bits, 11) * (1.0 / 9007199254740992.0)


def next_moment() -> int:
    """The number that selects the strategies' random numbers for the decision that led here."""
    return shift_right_unsigned(draw(), 32)


@unchecked
def strategy_fraction(fork: int, place: int) -> float:
    """The same number as Rust's `luck(Purpose::Strategies).fork(fork).fraction(place)`."""
    shift = mix((fork + 1) * GOLDEN)
    mask = shift_right_unsigned(strategy_key ^ shift, 32)
    bits = ((strategy_key + shift + place * 0x9E3779B9) & LOW_HALF) ^ mask
    bits = ((bits ^ (bits >> 16)) * 0x21F0AAAD) & LOW_HALF
    bits = ((bits ^ (bits >> 15)) * 0x735A2D97) & LOW_HALF
    return (bits ^ (bits >> 15)) * (1.0 / 4294967296.0)


@unchecked
def random_feature(moment: int, usage: int, position: int) -> float:
    """The same number as Rust's `GameId::random`."""
    fork = usage << 3 | position if position < 7 else (position << 18 | usage) << 3 | 7
    return strategy_fraction(fork, moment)


def temper_feature(seat: int) -> float:
    """The same number as Rust's `GameId::temper`."""
    return strategy_fraction(7, seat)
