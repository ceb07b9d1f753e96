"""Seeded random programs in the subset of Python. As a script: random_programs.py FOLDER COUNT [FIRST_SEED].

Each is a game file that prints what it computes. It is well typed, never mixes kinds of number in one variable, and
keeps its numbers far below 64 bits, so CPython prints exactly the same. Some fail in play, as by a missing key.
"""

import random
import re
import sys
from pathlib import Path

PREAMBLE = '''"""A random program."""
import math
from collections import Counter, deque
from dataclasses import dataclass, field, replace
from enum import Enum
from itertools import combinations, product

class Suit(Enum):
    CUPS = 1
    COINS = 2
    WANDS = 3

@dataclass(frozen=True, order=True)
class Card:
    rank: int
    name: str

@dataclass
class Box:
    size: int
    items: list[int] = field(default_factory=list)

    @property
    def load(self):
        return self.size + len(self.items)

    def grow(self, amount):
        self.size = (self.size + amount) % 50
        return self.size

@dataclass
class Player:
    score: int = 0

trace = 0

def seen(value):
    """Leaves a mark of when it was called."""
    global trace
    trace = (trace * 31 + value) % 1009
    return value

def either(first, second, which):
    return first if which else second

def apply(function, value):
    return function(value)
'''

# In a template, <kind> is an expression of that kind and <=kind> a variable of it. <kind:other> is an expression that
# can also use a new variable of the other kind, which is written @. A template that starts with ! has a side effect,
# and one that starts with ? may fail.
LITERALS = {
    "int": ["0", "1", "2", "3", "5", "7", "12", "(-1)", "(-4)", "(-9)", "40"],
    "float": ["0.5", "(-1.25)", "2.0", "0.1", "7.5", "0.0"],
    "bool": ["True", "False"],
    "word": ['"ore"', '"wood"', '"clay"', '""'],
    "suit": ["Suit.CUPS", "Suit.COINS", "Suit.WANDS"],
    "maybe": ["{1: 2}.get(0)", "{1: 0}.get(1)"],
    "pair": ["(1, 2)", "(0, -3)"],
    "card": ['Card(2, "ore")', 'Card(2, "clay")', 'Card(-1, "wood")'],
    "box": ["Box(3)", "Box(0, [4, 1])"],
    "list": ["[3, 1, 2]", "[0]", "[5, -2, 5, 8, 1]"],
    "grid": ["[[1, 2], [3]]", "[[0]]"],
    "boxes": ["[Box(1), Box(1), Box(2, [7])]"],
    "dict": ["{1: 2, 0: 5}", "{3: 3}"],
    "set": ["{1, 2, 5}", "{0}"],
    "counter": ["Counter([1, 2, 1])"],
    "deque": ["deque([1, 2])", "deque([4, 0, 4], maxlen=4)"],
}

EXPRESSIONS = {
    "int": """
        (<int> + <int>) ; (<int> - <int>) ; (<int> * <int> % 101) ; (<int> // (<int> or 3)) ; (<int> % (<int> or -5))
        (<int> & <int>) ; (<int> | <int>) ; (<int> ^ <int>) ; (<int> >> <int> % 5) ; (<int> % 9 << 2) ; (-<int>)
        (~<int>) ; ((<int> % 7) ** 2) ; abs(<int>) ; min(<int>, <int>) ; max(<int>, <int>, <int>) ; (<int> and <int>)
        (<int> or <int>) ; (<int> + <bool>) ; int(<float>) ; round(<float>) ; math.floor(<float>) ; len(<list>)
        len(<dict>) ; len(<set>) ; len(<word>) ; sum(<list>) ; sum(<int:int> for @ in <list>) ; <pair>[0] ; <pair>[-1]
        max(<list>, default=<int>) ; min(<list>, key=lambda @: <int:int>, default=0) ; <list>.count(<int>)
        (<list> or [4])[-1] ; <dict>.get(<int>, <int>) ; <counter>[<int>] ; <counter>.total() ; <card>.rank
        <box>.size ; <box>.load ; <suit>.value ; (<maybe> or <int>) ; next((@ for @ in <list> if <bool:int>), <int>)
        apply(lambda @: <int:int>, <int>) ; sum(<int:box> for @ in <boxes>) ; sum(<deque>) ; sum(<dict>.values())
        !seen(<int>) ; !seen(<int>) ; !<box>.grow(<int>) ; !<dict>.pop(<int>, 0) ; !<dict>.setdefault(<int> % 9, 1)
        ?<list>[<int>] ; ?<dict>[<int>] ; ?(<int> // <int>) ; ?max(<list>) ; ?<list>.index(<int>) ; ?(<maybe> + 1)
    """,
    "float": """
        (<float> + <float>) ; (<float> - <int>) ; (<float> * <float> % 64) ; (<int> / (<int> or 7)) ; (-<float>)
        (<float> // 0.75) ; (<float> % -2.5) ; abs(<float>) ; float(<int>) ; math.sqrt(abs(<float>))
        round(<float>, 1) ; max(<float>, <float>) ; sum((<float:int> for @ in <list>), 0.0) ; ?(<float> / <int>)
    """,
    "bool": """
        (<int> < <int>) ; (<int> == <int>) ; (<int> <= <int> < <int>) ; (<float> >= <int>) ; (<float> != <float>)
        (not <bool>) ; (not <list>) ; (<bool> and <bool>) ; (<bool> or <bool>) ; (<bool> ^ <bool>) ; bool(<maybe>)
        (<int> in <list>) ; (<int> not in <dict>) ; (<int> in <set>) ; (<int> in range(<int>, <int>, 2))
        (<word> < <word>) ; (<word> == <word>) ; (<suit> is <suit>) ; (<maybe> is None) ; (<maybe> == <int>)
        (<pair> < <pair>) ; (<card> >= <card>) ; (<box> == <box>) ; (<box> is <box>) ; (<box> in <boxes>)
        (<list> <= <list>) ; (<list> is <list>) ; (<grid> == <grid>) ; (<set> <= <set>) ; (<dict> == <dict>)
        any(<bool:int> for @ in <list>) ; all(<bool:pair> for @ in <dict>.copy().items())
    """,
    "word": "<card>.name ; <suit>.name ; max(<word>, <word>) ; (<word> or <word>)",
    "suit": "Suit(<int> % 3 + 1) ; list(Suit)[<int> % 3] ; max(Suit, key=lambda @: <int:suit>) ; ?Suit(<int>)",
    "maybe": "<dict>.get(<int>) ; (<int> if <bool> else None) ; max(<list>, default=None)",
    "pair": """
        (<int>, <int>) ; divmod(<int>, <int> or 2) ; max(<pair>, <pair>) ; max(enumerate(<list>), default=<pair>)
        min(zip(<list>, <list>), default=<pair>) ; (<counter>.most_common(1) or [(0, 0)])[0]
    """,
    "card": "Card(<int>, <word>) ; replace(<card>, rank=<int>) ; min(<card>, <card>)",
    "box": """
        Box(<int>, <list>) ; Box(size=<int>) ; replace(<box>, size=<int>) ; (<boxes> or [Box(9)])[0]
        max(<boxes>[:], key=lambda @: <int:box>, default=<box>)
    """,
    "list": """
        [<int>, <int>] ; (<list> + <list>)[:9] ; (<list> * (<int> % 3))[-9:] ; <list>[<int>:<int>] ; <list>[::-1]
        <list>[<int>::<int> or 2] ; [<int:int> for @ in <list> if <bool:int>] ; [*<list>, <int>, *<pair>][:9]
        sorted(<list>) ; sorted(<list>, key=lambda @: <int:int>, reverse=<bool>) ; sorted(<set>) ; list(<dict>)
        list(range(<int> % 7)) ; list(reversed(<list>)) ; list(<deque>) ; <box>.items ; (<grid> or [[1]])[-1]
        [<int:pair> for @ in zip(<list>, <list>)] ; [sum(@) for @ in combinations(<list>[:4], <int> % 4)]
        [<int:pair> for @ in product(<list>[:2], <list>[:3])] ; list(<counter>.keys()) ; <list>.copy()
    """,
    "grid": "[<list>, <list>] ; [<list:int> for @ in <list>[:3]] ; sorted(<grid>) ; ([<list>] * 2) ; <grid>[1:]",
    "boxes": """
        [<box>, <box>] ; [<box:int> for @ in <list>[:4]] ; [@ for @ in <boxes> if <bool:box>]
        sorted(<boxes>, key=lambda @: <pair:box>)
    """,
    "dict": """
        {<int>: <int>, <int>: <int>} ; {<int:int>: <int:int> for @ in <list>} ; dict(zip(<list>, <list>))
        (<dict> | <dict>) ; <dict>.copy() ; dict(<counter>)
    """,
    "set": "set(<list>) ; {<int:int> for @ in <list>} ; (<set> | <set>) ; (<set> & <set>) ; (<set> - <set>)",
    "counter": "Counter(<list>) ; (<counter> - <counter>) ; (<counter> | <counter>) ; (<counter> & <counter>)",
    "deque": "deque(<list>) ; deque(<list>, maxlen=<int> % 5) ; <deque>.copy()",
}
ANY_KIND = ["(<KIND> if <bool> else <KIND>)", "either(<KIND>, <KIND>, <bool>)"]

STATEMENTS = """
    <=int> += <int> % 9 ; <=int> //= <int> or 2 ; <=float> -= <int> % 5 ; <=int>, <=int> = <pair>
    <=int>, *<=list> = [<int>, *<list>][:9] ; <=box>.size = <int> ; <=box>.size -= <int> % 9 ; <=box>.items = <list>
    <=list>.sort() ; <=list>.reverse() ; del <=list>[<int>:<int>] ; <=list>[:<int>] = <list>[:2]
    if len(<=list>) < 12: <=list>.append(<int>) ; <=list>.insert(<int>, <int>) ; <=list> += <list>[:2]
    <=dict>[<int> % 11] = <int> ; <=dict>.update(<dict>) ; <=set>.add(<int>) ; <=set>.discard(<int>) ; <=set> ^= <set>
    <=counter>[<int> % 5] += 1 ; <=counter>.subtract(<list>) ; <=deque>.appendleft(<int>) ; <=deque>.rotate(<int>)
    <=grid>.append(<list>) ; <=boxes>.append(<box>) ; <box>.grow(<int>) ; <=box>, <=box> = <box>, <box>
    ?<=list>[<int> % 3] += 1 ; ?<=list>.pop() ; ?<=list>.remove(<int>) ; ?del <=dict>[<int>] ; ?<=deque>.popleft()
    ?assert <bool> ; ?<=int>, <=int> = <list>
"""

PLACEHOLDER = re.compile(r"<(=?)([a-z]+)(?::([a-z]+))?>")
KINDS = list(LITERALS)
# The chance that a template which may fail is kept when it is drawn. About a fifth of the programs then fail.
RISK = 0.06

Scope = dict[str, list[str]]


def split(templates: str) -> list[str]:
    return [template.strip() for template in re.split(r" ; |\n", templates) if template.strip()]


class Writer:
    def __init__(self, seed: int) -> None:
        self.random = random.Random(seed)
        self.lines: list[str] = []
        self.names_made = 0
        # For each kind, the templates of calls of the functions that have been written.
        self.calls: dict[str, list[str]] = {kind: [] for kind in KINDS}

    def new_name(self, stem: str) -> str:
        self.names_made += 1
        return f"{stem}_{self.names_made}"

    def template(self, templates: list[str], is_pure: bool) -> str:
        while True:
            template = self.random.choice(templates)
            if template[0] == "!" and is_pure:
                continue
            if template[0] == "?" and (is_pure or self.random.random() > RISK):
                continue
            return template.lstrip("!?")

    def fill(self, template: str, scope: Scope, depth: int, is_pure: bool) -> str:
        bound = self.new_name("item")
        # What a loop or a key works out must not change the collection that is being read.
        is_pure = is_pure or " for " in template or "key=" in template

        def part(placeholder: re.Match[str]) -> str:
            is_variable, kind, bound_kind = placeholder.groups()
            if is_variable:
                return self.random.choice(scope[kind])
            inner = scope
            if bound_kind:
                inner = scope | {bound_kind: [*scope[bound_kind], bound, bound, bound]}
            return self.expression(kind, inner, depth - 1, is_pure)

        return PLACEHOLDER.sub(part, template.replace("@", bound))

    def expression(self, kind: str, scope: Scope, depth: int, is_pure: bool = False) -> str:
        if depth <= 0 or self.random.random() < 0.2:
            use_variable = scope[kind] and self.random.random() < 0.75
            return self.random.choice(scope[kind] if use_variable else LITERALS[kind])
        templates = split(EXPRESSIONS[kind]) + self.calls[kind]
        templates += [template.replace("KIND", kind) for template in ANY_KIND]
        return self.fill(self.template(templates, is_pure), scope, depth, is_pure)

    def write(self, indent: int, line: str) -> None:
        self.lines.append("    " * indent + line)

    def show(self, indent: int, kind: str, text: str) -> None:
        self.write(indent, f"print(sorted({text}))" if kind == "set" else f"print({text})")

    def assign(self, indent: int, name: str, kind: str, scope: Scope) -> None:
        value = self.expression(kind, scope, 3)
        if kind in ("int", "float"):
            value += " % 199 - 60"
        self.write(indent, f"{name} = {value}")

    def block(self, indent: int, scope: Scope, length: int, in_loop: bool) -> None:
        for _ in range(length):
            self.statement(indent, scope, in_loop)

    def statement(self, indent: int, scope: Scope, in_loop: bool) -> None:
        kind = self.random.choice([kind for kind in KINDS if scope[kind]])
        luck = self.random.random()
        if luck < 0.25:
            self.assign(indent, self.random.choice(scope[kind]), kind, scope)
        elif luck < 0.4:
            self.show(indent, kind, self.expression(kind, scope, 3, is_pure=True))
        elif luck < 0.45 and in_loop:
            self.write(indent, f"if {self.expression('bool', scope, 2)}: {self.random.choice(['break', 'continue'])}")
        elif luck < 0.75 or indent > 2:
            possible = [text for text in split(STATEMENTS) if all(scope[k] for k in re.findall(r"<=(\w+)>", text))]
            self.write(indent, self.fill(self.template(possible, is_pure=False), scope, 3, is_pure=False))
        elif luck < 0.87:
            self.branch(indent, scope, in_loop)
        else:
            self.loop(indent, scope)

    def branch(self, indent: int, scope: Scope, in_loop: bool) -> None:
        if self.random.random() < 0.25:
            self.write(indent, f"match {self.expression('int', scope, 2)} % 4:")
            indent += 1
            heads = ["case 0 | 3:", f"case 1 if {self.expression('bool', scope, 1)}:", "case _:"]
        else:
            heads = [f"{word} {self.expression('bool', scope, 2)}:" for word in ("if", "elif")] + ["else:"]
        for head in heads[: self.random.randint(1, 3)]:
            self.write(indent, head)
            self.block(indent + 1, scope, 2, in_loop)

    def loop(self, indent: int, scope: Scope) -> None:
        name = self.new_name("each")
        if self.random.random() < 0.3:
            self.write(indent, f"{name} = 0")
            self.write(indent, f"while ({name} := {name} + 1) < 4 and {self.expression('bool', scope, 2)}:")
            inner = scope
        else:
            kind, source = self.random.choice([("int", "list"), ("list", "grid"), ("box", "boxes")])
            self.write(indent, f"for {name} in {self.expression(source, scope, 2)}[:4]:")
            inner = scope | {kind: [*scope[kind], name]}
        self.block(indent + 1, inner, 3, in_loop=True)
        if self.random.random() < 0.2:
            self.write(indent, "else:")
            self.block(indent + 1, scope, 1, in_loop=False)

    def function(self, indent: int, outer: Scope) -> None:
        """Writes a function that may change the variables around it, and offers it to later expressions."""
        name = self.new_name("function")
        result, *kinds = self.random.choices(["int", "int", "list", "box", *KINDS], k=3)
        parameters = [self.new_name(kind) for kind in ["int", *kinds]]
        self.write(indent, f"def {name}({', '.join(parameters)}):")
        shared = [variable for variables in outer.values() for variable in variables]
        if shared:
            self.write(indent + 1, f"nonlocal {', '.join(shared)}")
        scope = {kind: list(outer[kind]) for kind in KINDS}
        for kind, parameter in zip(["int", *kinds], parameters, strict=True):
            scope[kind].append(parameter)
        # Functions do not call each other, which keeps the work that a program does small.
        calls, self.calls = self.calls, {kind: [] for kind in KINDS}
        self.block(indent + 1, scope, 3, in_loop=False)
        self.write(indent + 1, f"return {self.expression(result, scope, 2)}")
        self.calls = calls
        self.calls[result] += [f"!{name}(<int>, <{kinds[0]}>, {parameters[2]}=<{kinds[1]}>)"] * 3

    def program(self) -> str:
        scope: Scope = {kind: [] for kind in KINDS}
        for _ in range(2):
            self.function(0, scope)
        self.write(0, "def play(players):")
        for kind in ["int", "int", "list", "list", "box", *self.random.sample(KINDS, 6)]:
            name = self.new_name(kind)
            self.assign(1, name, kind, scope)
            scope[kind].append(name)
        self.function(1, scope)
        self.block(1, scope, 12, in_loop=False)
        for kind, names in scope.items():
            for name in names:
                self.show(1, kind, name)
        # Only a replay prints, so the score carries a digest of the variables into the rows of a run.
        numbers = ", ".join(["trace", *scope["int"], *(f"*{name}" for name in scope["list"])])
        self.write(1, f"for number in [{numbers}, {scope['box'][0]}.load]:")
        self.write(2, "players[0].score = (players[0].score * 31 + number) % 1000003")
        self.show(1, "int", "trace")
        return PREAMBLE + "\n" + "\n".join(self.lines) + "\n"


def program(seed: int) -> str:
    return Writer(seed).program()


if __name__ == "__main__":
    folder = Path(sys.argv[1])
    folder.mkdir(parents=True, exist_ok=True)
    first = int(sys.argv[3]) if len(sys.argv) > 3 else 0
    for seed in range(first, first + int(sys.argv[2])):
        (folder / f"random_{seed}.py").write_text(program(seed))
