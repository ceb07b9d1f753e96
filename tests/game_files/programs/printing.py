"""`print`, its keywords, and f-strings with their formats."""

from dataclasses import dataclass


@dataclass
class Player:
    score: int = 0


def play(players):
    n, x, word = 42, 3.14159, "ore"
    print("a", 1, 2.0, True, None, sep=", ")
    print("no break", end=" ")
    print("here")
    print(f"{n} {x} {word} {n > 1} {None} {[n]} {(n, word)} {{braces}} {n + 1} {word!r} {n=}")
    print(f"[{n:5}] [{n:<5}] [{n:^6}] [{n:05}] [{n:+}] [{-n:+d}] [{n * 100000:,}] [{word:>6}] [{word:*<6}] [{word:6}]")
    print(f"[{x:.2f}] [{x:8.3f}] [{x:.0f}] [{2.5:.0f}] [{x / 10:.1%}] [{n:.1f}] [{-x:+.1f}] [{x * 1000:,.1f}]")
    print("has " + str(n) + " " + word, ", ".join(["a", word]), "-".join(str(item) for item in range(3)))
    print(f"{n} point{'s' if n != 1 else ''}", f"{f'{n}'}")
    assert n == 42
    assert n, f"never {1 // (n - 42)}"
