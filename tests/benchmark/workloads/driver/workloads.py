"""The workloads and their targets."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Workload:
    # A short name, for readers.
    title: str
    description: str
    # How many steps a round times, at 100,000 entities.
    steps: int
    # The least that a peer's time may be, in multiples of Warren's.
    plain: float | None = None
    tuned: float | None = None
    # The least that one thread's time may be, in multiples of two threads'.
    threads: float = 1 / 1.05
    # Whether a step is a frame that changes no structure, and so must not allocate.
    steady: bool = False
    # The most that a step may take, in frames of W3.
    frames: float | None = None
    # The same, in percent.
    percent: float | None = None


WORKLOADS = {
    "W1": Workload("Move", "position += velocity * dt", 100, 0.95, 0.95, steady=True),
    "W2": Workload("Seven systems", "seven small systems over eight sets of components",
                   10, 0.95, 0.95, threads=1.6, steady=True),
    "W3": Workload("World matrices", "world matrices for a forest of actors, 50 entities each; "
                   "all move", 10, 1.0, 0.9, threads=1.6, steady=True),
    "W4": Workload("Read an ancestor", "each leaf reads a component of its actor's root; per leaf",
                   50, 10, 0.95, steady=True),
    "W5": Workload("Spawn and destroy", "spawn the actors one by one, then destroy them", 2, 5, 4),
    "W6": Workload("Reparent and place",
                   "reparent 1% of the nodes, add or remove a component on 1%, then W3",
                   3, 1.1, 1.1),
    "W7": Workload("Toggle at the root",
                   "remove, then add, a root component that all inherit; per frame", 20, 0.9, 0.9),
    "W8": Workload("Events", "queue and deliver events to random entities; half handle them",
                   5, 2.2, 1.05, steady=True),
    "W9": Workload("Random reads", "read a component by random handle", 10, 3, 1.0, steady=True),
    "W10": Workload("Sparse add and remove",
                    "add a sparse component to each entity in turn, then remove it", 3, 2.2, 1.3),
    "W11": Workload("Deep chain", "W3 on one chain, a tenth as many entities deep",
                    50, 0.9, 0.9, steady=True),
    "W12": Workload("Create", "create an entity and add three components, one entity at a time, "
                    "in a new world", 2, 1.0, 0.7),
    "W13": Workload("Table add and remove",
                    "add a table component to all in random order, then remove it", 2, 0.33, 0.25),
    "W14": Workload("Destroy", "destroy flat entities in random order", 2, 3, 2),
    "W15": Workload("Many component sets", "W1 over 1,024 sets of components",
                    50, 0.95, 0.95, steady=True),
    "W16": Workload("Few move", "W3 when 1% of the actors move",
                    50, 8, 0.9, steady=True, percent=8),
    "W17": Workload("Checkpoint", "keep the forest in memory, move 1% of the actors, and go back",
                    3, 5, 0.7),
    "W18": Workload("Follow a link", "each entity reads a component through its link to a random "
                    "other", 30, 3, 0.9, steady=True),
    "W19": Workload("Sum referrers", "relink 10% and replace 1%, then a tenth as many targets each "
                    "sum their referrers", 10, 1.2, 0.8),
    "refill": Workload("Create again", "W12 in a world that has been filled and emptied", 2),
    "revive": Workload("Checkpoint after losses",
                       "W17 when each of those actors also loses an entity", 3),
    "small": Workload("Small world", "a frame of 100 entities and 50 systems, against flecs",
                      500, 1.0, 1.0, steady=True),
    "still": Workload("Nothing moves", "W3 when nothing moves", 200, steady=True, percent=0.5),
    "idle": Workload("500 idle systems", "a frame of the forest with systems that match nothing",
                     200, steady=True, percent=1),
    "save": Workload("Save", "save a snapshot of the forest to memory", 2, frames=50),
    "load": Workload("Load", "replace the forest with its snapshot", 2, frames=80),
}

MAX_FOREST_BYTES = 180
MAX_DELTA_SHARE = 0.1
MIN_RATIO_KEPT = 0.8


def heading(name: str) -> str:
    """The workload's title, after its number if it has one."""
    title = WORKLOADS[name].title
    return f"{name} {title}" if name.startswith("W") else title
