"""All win together if they hold back a fire that spreads from room to room."""

from collections import defaultdict, deque
from dataclasses import dataclass
from enum import Enum, auto

from evenodds import Deck, choose, game, happens, rounds, rule, shuffled

game(seats=2, fewest=1, most=4)
spread = rule(0.4, "the chance that a second fire starts", low=0.0, high=1.0)
mode = rule("normal", "how many outbreaks lose the game", choices=["easy", "normal"])

DOORS = [("hall", "kitchen"), ("hall", "study"), ("kitchen", "cellar"), ("study", "attic"), ("attic", "roof")]
NEXT_TO = defaultdict(list)
for a, b in DOORS:
    NEXT_TO[a].append(b)
    NEXT_TO[b].append(a)
ROOMS = sorted(NEXT_TO)


class Job(Enum):
    CHIEF = auto()
    RUNNER = auto()
    MEDIC = auto()
    ROOKIE = auto()


@dataclass
class Player:
    job: Job = Job.ROOKIE
    room: str = "hall"
    put_out: int = 0


fires = {room: 0 for room in ROOMS}
outbreaks = 0


def distance(start, goal):
    queue = deque([(start, 0)])
    seen = {start}
    while queue:
        room, steps = queue.popleft()
        if room == goal:
            return steps
        for other in NEXT_TO.get(room, []):
            if other not in seen:
                seen.add(other)
                queue.append((other, steps + 1))
    return 99


def burn(room, done=None):
    global outbreaks
    if done is None:
        done = set()
    if room in done:
        return
    if fires[room] < 2:
        fires[room] += 1
        return
    done.add(room)
    outbreaks += 1
    print("outbreak in the", room)
    for other in NEXT_TO[room]:
        burn(other, done)


def play(players):
    for player, job in zip(players, shuffled(list(Job))):
        player.job = job
    deck = Deck(ROOMS * 2)
    for _ in rounds(8):
        for me in players:
            for _action in range(3 if me.job == Job.RUNNER else 2):
                me.room = choose(
                    me,
                    "go",
                    [me.room] + NEXT_TO[me.room],
                    fire=lambda room: fires[room],
                    to_worst=lambda room: distance(room, max(fires, key=fires.get)),
                )
            amount = min(fires[me.room], 2 if me.job is Job.CHIEF else 1)
            fires[me.room] -= amount
            me.put_out += amount
            for _ in range(1 + happens(spread)):
                if not deck:
                    deck = Deck(ROOMS * 2)
                burn(deck.draw())
            print(me, fires)
            if outbreaks >= {"easy": 8, "normal": 5}[mode]:
                return []
    return players
