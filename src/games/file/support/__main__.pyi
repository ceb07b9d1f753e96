"""What the support modules use of a game file."""

# ruff: noqa: ANN401

from typing import Any

class Player: ...

def play(players: list[Any]) -> Any: ...
