"""Words compare, sort, serve as keys, and can be looked into."""

from dataclasses import dataclass


@dataclass
class Player:
    score: int = 0


SUITS = ["spades", "hearts", "clubs", "Diamonds", "épées", ""]


def colour(suit):
    return "red" if suit in ("hearts", "Diamonds") else "black"


def play(players):
    for suit in SUITS:
        print(
            suit, colour(suit), len(suit), suit == "clubs", suit < "hearts", suit.startswith("s"), suit.endswith("es")
        )
    print(sorted(SUITS), max(SUITS), min(SUITS, key=len), SUITS.index("clubs"), "cups" in SUITS)
    print({suit: colour(suit) for suit in SUITS}, sorted({colour(suit) for suit in SUITS}))
    print(["it's", 'say "so"', "both ' and \"", "tab\tand\\"], "two parts")
    rows = ["#.", ".é"]
    print([[letter == "#" for letter in row] for row in rows], rows[1][1], rows[0][-1], list("abc"))
    print("a" in "cat", "at" in "cat", "x" not in "cat", [letter in "#x" for letter in rows[0]])
