"""Choosing texts that are good and unlike each other."""

from collections.abc import Callable, Iterable, Sequence
from itertools import pairwise
from typing import TypeVar

from lingxi_core.decoding.guards import bare

T = TypeVar("T")
Pairs = frozenset[tuple[str, str]]
# What sharing a first line costs: more than any difference in quality.
_SAME_OPENING = 100.0


def pairs(lines: Iterable[str]) -> Pairs:
    """The pairs of neighbouring characters."""
    return frozenset(pair for line in lines for pair in pairwise(bare(line)))


def overlap(first: Pairs, second: Pairs) -> float:
    """Jaccard's index."""
    return len(first & second) / (len(first | second) or 1)


def spread(
    items: Sequence[T],
    count: int,
    score: Callable[[T], float],
    lines: Callable[[T], Sequence[str]],
    weight: float,
) -> list[T]:
    """Pick the best item, mark the rest down by their overlap with it, and pick again."""
    scores = {index: score(item) for index, item in enumerate(items)}
    texts = [[line for line in lines(item) if line] for item in items]
    grams = [pairs(text) for text in texts]
    chosen: list[T] = []
    while scores and len(chosen) < count:
        best = max(scores, key=lambda index: scores[index])
        del scores[best]
        chosen.append(items[best])
        for index in scores:
            scores[index] -= weight * overlap(grams[index], grams[best])
            scores[index] -= _SAME_OPENING * (bare(texts[index][0]) == bare(texts[best][0]))
    return chosen
