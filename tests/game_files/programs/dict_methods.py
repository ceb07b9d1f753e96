"""Every method and operator of a dict."""

from dataclasses import dataclass


@dataclass
class Player:
    score: int = 0


def play(players):
    prices = {"ore": 3, "wood": 1, "ore": 4}
    prices["wool"] = 2
    prices["wood"] += 5
    print(prices, len(prices), "ore" in prices, "gold" not in prices, prices["ore"])
    print(prices.get("ore"), prices.get("gold"), prices.get("gold", 0))
    print(list(prices), list(prices.keys()), list(prices.values()), list(prices.items()), list(reversed(prices)))
    print(6 in prices.values(), "ore" in prices.keys(), ("ore", 4) in prices.items(), len(prices.values()))
    got = [prices.setdefault("ore", 9), prices.setdefault("clay", 7), prices.pop("wood"), prices.pop("gold", -1)]
    missing = prices.pop("gold", None)
    last = prices.popitem()
    print(got, missing, last, prices)
    copy = prices.copy()
    copy.update({"ore": 0, "salt": 8})
    copy.update([("fish", 1)])
    print(prices, copy, prices | {"ore": 1, "tin": 2}, {**prices, "tin": 3})
    prices |= {"tin": 5}
    del prices["ore"]
    print(prices, dict(prices), dict(zip([1, 2], [0.5, 1.5])), dict.fromkeys([3, 1, 3], 0), dict(ore=1, tin=2))
    print(max(copy, key=copy.get), min(copy, key=lambda name: copy[name]), sorted(copy.items()), sum(copy.values()))
    prices.clear()
    print(prices)
