"""A line of the benchmark's table."""

from collections.abc import Callable
from typing import Literal, NamedTuple


class Row(NamedTuple):
    work: str
    unit: str
    ours: float
    # What it is compared with. The figure is None where that could not be run.
    peer: str
    theirs: float | None
    # The target for ours / theirs.
    bound: Literal["at least", "at most"]
    target: float

    @property
    def ratio(self) -> float | None:
        return self.ours / self.theirs if self.theirs else None

    @property
    def met(self) -> bool | None:
        if self.ratio is None:
            return None
        return self.ratio >= self.target if self.bound == "at least" else self.ratio <= self.target


def best_rates(rivals: dict[str, Callable[[], float]], rounds: int) -> dict[str, float]:
    """Each one's best figure. They take turns, so that a busy spell slows them all alike."""
    rates = [{name: measure() for name, measure in rivals.items()} for _ in range(rounds)]
    return {name: max(rate[name] for rate in rates) for name in rivals}
