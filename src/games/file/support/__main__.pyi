"""What the support modules use of a game file."""

from typing import Any

class Player: ...

def play(players: list[Any]) -> Any: ...
