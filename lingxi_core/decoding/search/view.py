"""The part of a lattice that is worth drawing: its best poems, and other lines that they allow."""

from collections.abc import Sequence
from itertools import islice

from lingxi_core.decoding.search.graph import START, Arc, Graph
from lingxi_core.result import Edge

_POEMS, _A_ROW = 2, 5
_LINES_TRIED = 200
# A line of a poem: the states at its two ends, and its text.
_Line = tuple[int, int, str]


def view(graph: Graph, ranked: Sequence[Sequence[int]]) -> tuple[Edge, ...]:
    """`ranked` holds the tokens of the chosen poems, best first."""
    poems = [_lines(graph.trace(tokens)) for tokens in ranked]
    rows = [_row(graph, shown) for shown in zip(*poems[:_POEMS], strict=True)]
    if all(len(row) <= _POEMS for row in rows):  # nothing rejoins them, so show more poems
        rows = [list(dict.fromkeys(shown)) for shown in zip(*poems[:_A_ROW], strict=True)]
    return tuple(
        Edge(source=line[0], target=line[1], text=line[2], best=line in poems[0])
        for row in rows
        for line in row
    )


def _lines(arcs: Sequence[Arc]) -> list[_Line]:
    lines, source, text = [], START, ""
    for arc in arcs:
        if arc.text == "\n":
            lines.append((source, arc.target, text))
            source, text = arc.target, ""
        else:
            text += arc.text
    return lines


def _row(graph: Graph, shown: Sequence[_Line]) -> list[_Line]:
    """The lines shown, and the best others that run between the same states."""
    targets = {target for _, target, _ in shown}
    others = {
        (source, way[-1].target, "".join(arc.text for arc in way[:-1])): way
        for source, _, _ in shown
        for way in islice(graph.lines_from(source), _LINES_TRIED)
        if way[-1].target in targets
    }
    best = sorted(others, key=lambda line: -sum(a.score for a in others[line]) / len(others[line]))
    row = list(dict.fromkeys([*shown, *best]))[:_A_ROW]
    ends = [line[:2] for line in shown]
    return sorted(row, key=lambda line: ends.index(line[:2]) if line[:2] in ends else len(ends))
