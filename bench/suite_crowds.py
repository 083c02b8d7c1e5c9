"""Crowd steps beside RVO2 and DetourCrowd: four mixed flows that cross, at one agent a square metre."""

import ctypes
import importlib
import math
import random
import statistics
import tempfile
import time
from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from itertools import product
from pathlib import Path

from harness import Context, Row, Table

# crowd.cpp has the same numbers. The agents' are Byway's defaults.
DT, RADIUS, SPEED, NEIGHBOUR_DISTANCE, NEIGHBOURS, HORIZON = 0.05, 0.3, 1.4, 3.4, 10, 1.0
WARM_STEPS, TIMED_STEPS, PILLAR_PITCH, PILLAR_HALF_WIDTH = 80, 21, 10, 0.8
JOURNEY = 30
ROUNDS = 5

Point = tuple[float, float]


@dataclass
class Walker:
    start: Point
    direction: Point


def lay_out(count: int) -> list[Walker]:
    """Loose rows round the origin, clear of the pillars, in no order. Goals fall at the same offset from a pillar."""
    rng = random.Random(count)
    half = math.ceil(math.sqrt(count) * 0.53)
    cells = sorted(product(range(-half, half + 1), repeat=2), key=lambda cell: max(map(abs, cell)))
    starts = [(x + rng.uniform(-0.19, 0.19), z + rng.uniform(-0.19, 0.19)) for x, z in cells]
    starts = [p for p in starts if max(abs(math.remainder(c, PILLAR_PITCH)) for c in p) > PILLAR_HALF_WIDTH][:count]
    rng.shuffle(starts)
    return [Walker(start, rng.choice([(1, 0), (-1, 0), (0, 1), (0, -1)])) for start in starts]


def judged(row: Row, walkers: list[Walker], ends: list[Point]) -> Row:
    """Adds the worst overlap, as a share of the summed radii, and the mean speed towards the goals."""
    cells: dict[tuple[int, int], list[Point]] = defaultdict(list)
    nearest = 2 * RADIUS
    for end in ends:
        x, z = math.floor(end[0]), math.floor(end[1])
        for cell in product((x - 1, x, x + 1), (z - 1, z, z + 1)):
            nearest = min([nearest, *(math.dist(end, other) for other in cells.get(cell, ()))])
        cells[x, z].append(end)
    progress = statistics.fmean(
        (end[0] - w.start[0]) * w.direction[0] + (end[1] - w.start[1]) * w.direction[1]
        for w, end in zip(walkers, ends, strict=True)
    ) / (DT * (WARM_STEPS + TIMED_STEPS))
    quality = {"worst overlap": 1 - nearest / (2 * RADIUS), "speed made good": progress, **row.quality}
    return replace(row, workload=f"{len(walkers):,} agents", valid=progress > 0, quality=quality)


def heap_in_use() -> int:
    """The bytes that glibc's malloc has handed out, from its arenas and by mapping."""

    class Statistics(ctypes.Structure):
        _fields_ = (("numbers", ctypes.c_size_t * 10),)

    mallinfo = ctypes.CDLL(None).mallinfo2
    mallinfo.restype = Statistics
    numbers = mallinfo().numbers
    return int(numbers[7] + numbers[4])


def run_rvo2(walkers: list[Walker]) -> Row:
    before = heap_in_use()
    simulator = importlib.import_module("pyrvo").RVOSimulator(
        DT, NEIGHBOUR_DISTANCE, NEIGHBOURS, HORIZON, HORIZON, RADIUS, SPEED
    )
    for w in walkers:
        simulator.set_agent_pref_velocity(simulator.add_agent(w.start), tuple(SPEED * c for c in w.direction))
    seconds = []
    for _ in range(WARM_STEPS + TIMED_STEPS):
        began = time.perf_counter()
        simulator.do_step()
        seconds.append(time.perf_counter() - began)
    row = Row("", "RVO2", statistics.median(seconds[WARM_STEPS:]), heap_in_use() - before)
    positions = map(simulator.get_agent_position, range(len(walkers)))
    return judged(row, walkers, [(p.x, p.y) for p in positions])


def run_program(context: Context, engine: str, mode: str, walkers: list[Walker], threads: int = 1) -> Row:
    with tempfile.TemporaryDirectory() as folder:
        agents, positions = Path(folder, "agents"), Path(folder, "positions")
        with agents.open("w") as file:
            for w in walkers:
                print(*w.start, *(s + JOURNEY * d for s, d in zip(w.start, w.direction, strict=True)), file=file)
        [row] = context.program("crowd", mode, threads, agents, positions)
        ends = [(float(x), float(z)) for x, z in map(str.split, positions.read_text().splitlines())]
    return judged(replace(row, engine=engine), walkers, ends)


def medians(*contenders: Callable[[], Row]) -> list[Row]:
    """Runs them in turns, so that a busy spell of the machine does not fall on one alone."""
    rounds = [[contender() for contender in contenders] for _ in range(ROUNDS)]
    return [sorted(rows, key=lambda row: row.seconds)[ROUNDS // 2] for rows in zip(*rounds, strict=True)]


def run(context: Context) -> Iterator[Table]:
    walkers = lay_out(10_000)
    many = lay_out(100_000)
    rvo2, plain, detour, whole, *larger = medians(
        lambda: run_rvo2(walkers),
        lambda: run_program(context, "Byway", "plain", walkers),
        lambda: run_program(context, "DetourCrowd", "detour", walkers),
        lambda: run_program(context, "Byway", "whole", walkers),
        lambda: run_program(context, "Byway, 2 threads", "whole", walkers, 2),
        lambda: run_program(context, "Byway", "whole", many),
        lambda: run_program(context, "Byway, 2 threads", "whole", many, 2),
    )
    yield Table("Avoidance alone: a step of plain ORCA on an open plane", "RVO2", [rvo2, plain])
    yield Table("The whole step among pillars, beside RVO2's bare step", "RVO2", [rvo2, whole])
    yield Table("The whole step among pillars", "DetourCrowd", [detour, whole])
    yield Table("The whole step, with more agents and threads", "Byway", [whole, *larger])
