"""The operators on floats, and how floats print."""

from dataclasses import dataclass


@dataclass
class Player:
    score: int = 0


def play(players):
    for a in [7.5, -7.5, 0.0, -0.0, 0.1, 6.0]:
        for b in [2.0, -2.0, 0.1, -0.3, 1e10]:
            print(a + b, a - b, a * b, a / b, a // b, a % b, divmod(a, b), a < b, a == b, a >= b)
        print(-a, +a, abs(a), a**2, a**0, a + 1, 1 - a, a * 3, a / 4, a // 2, a % 2, a == 6, a > 0)
    print(2**0.5, 2.0**-1, 0.5**3, 9.0**0.5, 7 // 2.0, 7 % -2.5)
    print(0.1 + 0.2, 1e15, 1e16, 1e-4, 1e-5, 1.5e300, 123456789.125, 1 / 3, 100.0, 5e-324)
    print(1e308 * 10, -1e308 * 10)
