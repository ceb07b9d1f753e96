"""The operators on whole numbers, with every mix of signs."""

from dataclasses import dataclass


@dataclass
class Player:
    score: int = 0


def play(players):
    for a in [7, -7, 0, 6, -6, 1]:
        for b in [2, -2, 3, -3, 1, -1, 100]:
            print(a, b, a + b, a - b, a * b, a // b, a % b, a / b, divmod(a, b))
            print(a & b, a | b, a ^ b, a < b, a <= b, a == b, a != b, a >= b, a > b)
        print(-a, +a, ~a, abs(a), a // 4, a % 4, a // -4, a % -4, a // 3, a % 3)
        for count in [0, 1, 5, 20]:
            print(a << count, a >> count, a**count)
        print(a >> 63, a >> 64, a >> 200)
    print(0 << 200, 1**1000, (-1) ** 1001, 0**0, -(2**2), 2**3**2)
    print(0x1F, 0o17, 0b101, 1_000_000)
