"""The functions that Rust implements. `calls.rs` lists the same names. Seats count from 0."""

# mypy: disable-error-code="empty-body"

from collections.abc import Callable

from _intrinsics import host


@host
def player_count() -> int: ...


@host
def max_rounds() -> int: ...


@host
def whole_setting(key: int, seat: int) -> int:
    """The value of a key. A switch is 0 or 1, and a word is its position among the choices."""


@host
def float_setting(key: int, seat: int) -> float: ...


@host
def strategy_of(seat: int) -> int:
    """Which of the compiled strategies plays this seat."""


@host
def strategy_number(seat: int, slot: int) -> float:
    """A parameter or a key that the seat's compiled strategy reads."""


@host
def dice_chance(dice: int, total: int, sides: int) -> float: ...


@host
def observed_round() -> int:
    """The round after which the players' features are recorded."""


@host
def report_feature(seat: int, feature: int, value: float) -> None: ...


@host
def report_whole(seat: int, field: int, value: int) -> None: ...


@host
def report_float(seat: int, field: int, value: float) -> None: ...


@host
def report_word(seat: int, field: int, value: str) -> None: ...


@host
def report_none(seat: int, field: int) -> None: ...


@host
def report_text(seat: int, field: int, text: str) -> None:
    """Gives a field that is no fact, such as a list, as it prints."""


@host
def report_print(text: str, round_number: int, reader: int) -> None:
    """Gives printed text. `reader` is the one seat that may see it, or -1 for all."""


@host
def offer_named(decision: int, word: str) -> None:
    """Adds an option to the coming choice."""


@host
def offer_pass(decision: int) -> None: ...


@host
def offer_unnamed(decision: int) -> None: ...


@host
def describe_offer(text: str) -> None:
    """Gives the words in which a replay tells of the option that was last added."""


@host
def decide(decision: int, seat: int, round_number: int, moment: int, read: Callable[[int, int], float]) -> int:
    """The position of the option that the seat takes. `read` gives a feature of a position."""


@host
def earlier_choice() -> int:
    """In a play-out: the position of the option to take again, or -1 once the game has been repeated."""


@host
def new_luck() -> int:
    """The key of the random numbers from now on, or 0 if they stay as they are."""
