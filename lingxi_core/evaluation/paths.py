"""A fair sample of a lattice that holds too many paths to list."""

import random
from collections.abc import Iterator
from graphlib import TopologicalSorter

from lingxi_core.decoding.search.graph import FINISH, START, Arc, Graph


def random_paths(graph: Graph, luck: random.Random, count: int) -> Iterator[list[Arc]]:
    """Drawn with replacement, each path from start to finish as likely as any other."""
    arcs = _reachable(graph)
    targets = {state: [arc.target for arc in out] for state, out in arcs.items()}
    ways: dict[int, int] = {}
    for state in TopologicalSorter(targets).static_order():
        ways[state] = 1 if state == FINISH else sum(ways[target] for target in targets[state])
    for _ in range(count if ways[START] else 0):
        path, state = [], START
        while state != FINISH:
            path += luck.choices(arcs[state], [ways[target] for target in targets[state]])
            state = path[-1].target
        yield path


def _reachable(graph: Graph) -> dict[int, list[Arc]]:
    arcs: dict[int, list[Arc]] = {}
    stack = [START]
    while stack:
        if (state := stack.pop()) not in arcs:
            arcs[state] = graph.arcs(state)
            stack += [arc.target for arc in arcs[state]]
    return arcs
