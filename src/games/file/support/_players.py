"""The players, as they are while a file is loaded: they only note the types that they meet.

For play, `players_code/` writes a module with the same four functions in its place.
"""

from typing import Any

from _intrinsics import note, note_keywords


def answer(name: str, me: Any, seat: int, moment: int, features: Any) -> bool:
    """Whether the player says yes."""
    note_keywords(features, None, name, me)
    return moment > seat


def select(name: str, me: Any, seat: int, moment: int, options: list[Any], features: Any) -> int:
    """The position of the option that the player takes."""
    note_keywords(features, options[0], name, me, options[0])
    return moment - seat


def report_fields(me: Any, seat: int) -> None:
    """Gives Rust the player's facts, at the end of the game."""
    note(me)


def between_rounds() -> None:
    """Runs when a round is over and another follows."""
