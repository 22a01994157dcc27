"""Figures with their 95% confidence intervals."""

import math
from collections.abc import Callable, Iterable, Sequence
from statistics import fmean, pstdev, stdev
from typing import NamedTuple, TypeVar

T = TypeVar("T")
_Z = 1.959964
_T_FOR_FEW = (12.706, 4.303, 3.182, 2.776)
_GROUPS = 10


class Estimate(NamedTuple):
    """NaN stands for what could not be measured."""

    value: float = math.nan
    low: float = math.nan
    high: float = math.nan

    def exp(self) -> "Estimate":
        return Estimate(*map(math.exp, self))

    def within(self, least: float, most: float = math.inf) -> "Estimate":
        """With its interval cut to the values that the figure can take."""
        return Estimate(self.value, max(self.low, least), min(self.high, most))


def student(freedom: int) -> float:
    """The 97.5th percentile of Student's t, to within 0.005."""
    if freedom <= len(_T_FOR_FEW):
        return _T_FOR_FEW[freedom - 1]
    return _Z + 2.3723 / freedom + 2.8225 / freedom**2 + 2.5558 / freedom**3


def _around(value: float, error: float, count: int) -> Estimate:
    reach = student(count - 1) * error
    return Estimate(value, value - reach, value + reach)


def mean(values: Iterable[float | None]) -> Estimate:
    """Of those that are known."""
    known = [value for value in values if value is not None and not math.isnan(value)]
    if len(known) < 2:
        return Estimate(*known)
    return _around(fmean(known), stdev(known) / math.sqrt(len(known)), len(known))


def share(outcomes: Iterable[bool | None]) -> Estimate:
    """Wilson's interval, which still has a width when all of them agree."""
    known = [outcome for outcome in outcomes if outcome is not None]
    if not known:
        return Estimate()
    count, hits = len(known), sum(known)
    centre, total = hits + _Z**2 / 2, count + _Z**2
    reach = _Z * math.sqrt(hits * (count - hits) / count + _Z**2 / 4)
    low = (centre - reach) / total if hits else 0.0
    return Estimate(hits / count, low, (centre + reach) / total if hits < count else 1.0)


def replicates(statistic: Callable[[Sequence[T]], float], items: Sequence[T]) -> list[float]:
    """The statistic of all the items, and then of all but each tenth in turn."""
    groups = min(_GROUPS, len(items))
    subsets = ([x for n, x in enumerate(items) if n % groups != out] for out in range(groups))
    return [statistic(items), *map(statistic, subsets)]


def jackknife(values: Sequence[float]) -> Estimate:
    """From `replicates`. A bootstrap would not do: its duplicate poems inflate self-BLEU."""
    whole, *parts = values
    if len(parts) < 2 or any(map(math.isnan, parts)):
        return Estimate(whole)
    return _around(whole, pstdev(parts) * math.sqrt(len(parts) - 1), len(parts))
