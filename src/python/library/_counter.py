"""The dicts that have a value for a missing key: `Counter` and `defaultdict`."""

from collections.abc import Iterator
from typing import Any

from _intrinsics import (
    NOT_GIVEN,
    add_text,
    captures_variables,
    changes,
    has_method,
    is_code,
    is_given,
    keyword_pairs,
    present,
    refuse,
)
from _tables import _Dict, _Table, add_pairs_repr


class defaultdict(_Dict):
    def __init__(self, factory: Any, other: Any = NOT_GIVEN, /, **keywords: Any) -> None:
        _Table.__init__(self)
        if not is_code(factory):
            refuse("`defaultdict` needs a function, but this is {}", factory, help="write `int`, `list` or a `lambda`")
        if captures_variables(factory):
            refuse(
                "the function of a `defaultdict` cannot use the variables of the function around it",
                help="use a plain dict, and `.get(key, default)` or `.setdefault(key, default)`",
            )
        self._factory = factory
        self._put_all(other, keyword_pairs(keywords))

    @changes
    def __getitem__(self, key: Any) -> Any:
        position = self._find(key)
        if position < 0:
            self._put(key, self._factory())
            position = self._find(key)
        return self._values[position]

    def copy(self) -> Any:
        return defaultdict(self._factory, self)

    def _add_repr(self) -> None:
        """Python also shows the function, with its address in memory."""
        add_text("defaultdict(..., ")
        add_pairs_repr(self.items())
        add_text(")")


class Counter(_Dict):
    def __init__(self, iterable: Any = NOT_GIVEN, /, **keywords: Any) -> None:
        _Table.__init__(self)
        self._count_all(iterable, keyword_pairs(keywords), 1)

    def _count(self, key: Any, amount: Any) -> None:
        position = self._find(key)
        if position < 0:
            self._add_entry(key, amount)
        else:
            self._values[position] += amount

    def _count_all(self, iterable: Any, keywords: Any, sign: int) -> None:
        if has_method(iterable, "items"):
            for key, amount in iterable.items():
                self._count(key, sign * amount)
        elif is_given(iterable):
            for item in iterable:
                self._count(item, sign)
        if len(keywords) > 0:
            self._count_all(dict(keywords), (), sign)

    def __getitem__(self, key: Any) -> Any:
        return self.get(key, 0)

    @changes
    def __delitem__(self, key: Any) -> None:
        self.pop(key, None)

    @changes
    def update(self, iterable: Any = NOT_GIVEN, /, **keywords: Any) -> None:
        self._count_all(iterable, keyword_pairs(keywords), 1)

    @changes
    def subtract(self, iterable: Any = NOT_GIVEN, /, **keywords: Any) -> None:
        self._count_all(iterable, keyword_pairs(keywords), -1)

    def copy(self) -> Any:
        return Counter(self)

    def total(self) -> Any:
        return sum(self.values())

    def elements(self) -> Iterator[Any]:
        for key, amount in self.items():
            for _ in range(amount):
                yield key

    def most_common(self, n: Any = None) -> Any:
        pairs = sorted(self.items(), key=lambda pair: pair[1], reverse=True)
        return pairs if n is None else pairs[: max(0, n)]

    def _add_repr(self) -> None:
        add_text("Counter(")
        if self._length > 0:
            add_pairs_repr(self.most_common())
        add_text(")")

    def _keys_with(self, other: Any) -> list[Any]:
        """Its own keys, and then those that only the other has."""
        if not isinstance(other, Counter):
            refuse("a `Counter` is needed here, but this is {}", other, help="write `Counter(...)` around it")
        return [*self, *(key for key in present(other) if key not in self)]

    def _combined(self, other: Any, combine: Any) -> Any:
        """The operators keep only the counts that come out above zero."""
        result = Counter()
        for key in self._keys_with(other):
            amount = combine(self[key], other[key])
            if amount > 0:
                result._add_entry(key, amount)
        return result

    def _become(self, other: Any) -> Any:
        self.clear()
        self._put_all(other, ())
        return self

    def __add__(self, other: Any) -> Any:
        return self._combined(other, lambda own, others: own + others)

    def __sub__(self, other: Any) -> Any:
        return self._combined(other, lambda own, others: own - others)

    def __or__(self, other: Any) -> Any:
        return self._combined(other, max)

    def __and__(self, other: Any) -> Any:
        return self._combined(other, min)

    def __pos__(self) -> Any:
        return self + Counter()

    def __neg__(self) -> Any:
        return Counter() - self

    @changes
    def __iadd__(self, other: Any) -> Any:
        return self._become(self + other)

    @changes
    def __isub__(self, other: Any) -> Any:
        return self._become(self - other)

    @changes
    def __ior__(self, other: Any) -> Any:
        return self._become(self | other)

    @changes
    def __iand__(self, other: Any) -> Any:
        return self._become(self & other)

    def __eq__(self, other: Any) -> bool:
        if not isinstance(other, Counter):
            return self._has_same_items(other)
        return all(self[key] == other[key] for key in self._keys_with(other))

    def __le__(self, other: Any) -> bool:
        return all(self[key] <= other[key] for key in self._keys_with(other))

    def __lt__(self, other: Any) -> bool:
        return bool(self <= other and self != other)
