"""The module that `declared_code.rs` writes for each game file."""

from typing import Any

# `chance` has a table for fewer six-sided dice than this.
TABLED_DICE: int

def new_player(seat: int) -> Any:
    """A `Player` with its defaults, for a seat from 1."""
