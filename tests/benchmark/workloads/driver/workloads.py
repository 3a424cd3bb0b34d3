"""The workloads and their targets."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Workload:
    title: str
    description: str
    # How many steps a round times, at 100,000 entities.
    steps: int
    # The least that a peer's time may be, in multiples of Warren's.
    plain: float | None = None
    tuned: float | None = None
    # The most that Warren's time may be, in multiples of the floor's.
    floor: float | None = None
    # The least that one thread's time may be, in multiples of two threads'.
    threads: float = 1 / 1.05
    # Whether a step is a frame that changes no structure, and so must not allocate.
    steady: bool = False
    # The most that a step may take, in frames of W3.
    frames: float | None = None


WORKLOADS = {
    "W1": Workload("Move", "position += velocity * dt", 100, 0.95, 0.95, 1.1, steady=True),
    "W2": Workload("Seven systems", "seven small systems over eight sets of components",
                   10, 0.95, 0.95, steady=True),
    "W3": Workload("World matrices", "world matrices for a forest of actors, 50 entities each",
                   10, 1.2, 0.95, 1.4, threads=1.6, steady=True),
    "W4": Workload("Read an ancestor", "each leaf reads a component of its actor's root; per leaf",
                   50, 20, 1.2, 1.5, steady=True),
    "W5": Workload("Spawn and destroy", "spawn the actors one by one, then destroy them",
                   2, 2.5, 2.5),
    "W6": Workload("Reparent and place",
                   "move 1% of the nodes to other actors, add or remove a component on 1%, then W3",
                   3, 2.5, 1.3),
    "W7": Workload("Toggle at the root",
                   "remove, then add, a root component that all read from ancestors; per frame",
                   5, 100, 15),
    "W8": Workload("Events", "queue and deliver events to random entities; half handle them",
                   5, 1.8, 0.9, steady=True),
    "W9": Workload("Random reads", "read a component by random handle", 10, 1.5, 0.9, steady=True),
    "W10": Workload("Sparse add and remove",
                    "add a sparse component to each entity in turn, then remove it", 3, 1.3, 1.3),
    "W11": Workload("Deep chain", "W3 on one chain, a tenth as many entities deep",
                    50, 0.7, 0.7, steady=True),
    "idle": Workload("Idle systems", "a frame of the forest with 500 systems that match nothing",
                     200, steady=True),
    "save": Workload("Save", "save the forest to memory", 2, frames=50),
    "load": Workload("Load", "replace the forest with its save", 2, frames=80),
}

MAX_FOREST_BYTES = 180
MAX_IDLE_SHARE = 0.01
MAX_DELTA_SHARE = 0.1
MIN_RATIO_KEPT = 0.8
