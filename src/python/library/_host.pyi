"""What the library needs from the embedding program, which gives it as the support module `_host`."""

from typing import Any

def output(text: str, file: Any) -> None:
    """Takes the text of one `print`, with its `file` or None."""

def text_of(value: Any) -> str | None:
    """How an object prints, or None if it prints as in Python."""
