"""A table as a picture: trade-off curves, or a dot and an interval for each row."""

import io
import math
from collections.abc import Sequence
from typing import Any

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import LogLocator, NullFormatter, StrMethodFormatter

from lingxi_core.evaluation.intervals import Estimate
from lingxi_core.evaluation.plan import HUMAN
from lingxi_core.evaluation.tables import Table

_LOGARITHMIC = {"perplexity", "found"}
_MARKERS = "osD^vP<X"
_ACROSS = 3


def as_png(table: Table) -> bytes:
    names = [name for name in table.plotted if name in table.columns]
    across = min(len(names), _ACROSS)
    down = math.ceil(len(names) / across)
    height = 3.8 if table.against else 0.9 + 0.24 * len(table.rows)
    figure = Figure((1.5 + 3.7 * across, 0.5 + height * down), 90, layout="constrained")
    figure.suptitle(table.caption)
    for place, name in enumerate(names):
        axes = figure.add_subplot(down, across, place + 1)
        axes.grid(alpha=0.25)
        if table.against:
            _curves(axes, table, table.against, name)
        else:
            _dots(axes, table, name, labelled=place % across == 0)
    if table.against:
        figure.legend(*axes.get_legend_handles_labels(), loc="outside lower center", ncols=5)
    picture = io.BytesIO()
    figure.savefig(picture, format="png")
    return picture.getvalue()


def _methods(table: Table) -> dict[str, list[int]]:
    places: dict[str, list[int]] = {}
    for place, row in enumerate(table.rows):
        places.setdefault(row.method, []).append(place)
    return places


def _style(table: Table, method: str) -> dict[str, Any]:
    if method == HUMAN:
        return {"color": "black", "marker": "*", "markersize": 13, "zorder": 5}
    number = [name for name in _methods(table) if name != HUMAN].index(method)
    return {"color": f"C{number}", "marker": _MARKERS[number % len(_MARKERS)], "markersize": 4}


def _curves(axes: Axes, table: Table, across: str, name: str) -> None:
    xs, ys = table.column(across), table.column(name)
    for method, places in _methods(table).items():
        (x, x_reach), (y, y_reach) = (_spread([c[n] for n in places]) for c in (xs, ys))
        style = _style(table, method)
        faint = 1 if method == HUMAN else 0.25
        axes.errorbar(x, y, y_reach, x_reach, "none", ecolor=style["color"], alpha=faint, lw=0.8)
        axes.plot(x, y, label=method, lw=1.2, **style)
    axes.set_ylabel(name)
    _label(axes, across, xs)


def _dots(axes: Axes, table: Table, name: str, labelled: bool) -> None:
    column = table.column(name)
    for method, places in _methods(table).items():
        x, reach = _spread([column[n] for n in places])
        axes.errorbar(x, places, xerr=reach, ls="", **_style(table, method))
    labels = [f"{row.method}: {row.setting}".strip(": ") if labelled else "" for row in table.rows]
    axes.set_yticks(range(len(labels)), labels)
    axes.set_ylim(len(labels) - 0.4, -0.6)
    _label(axes, name, column)


def _spread(estimates: Sequence[Estimate]) -> tuple[list[float], list[list[float]]]:
    """Their values, and how far each interval reaches down and up."""
    reaches = [[e.value - e.low for e in estimates], [e.high - e.value for e in estimates]]
    return [e.value for e in estimates], reaches


def _label(axes: Axes, name: str, column: Sequence[Estimate]) -> None:
    axes.set_xlabel(name)
    axes.locator_params(axis="x", nbins=5)
    positive = [estimate.value for estimate in column if estimate.value > 0]
    if name in _LOGARITHMIC and positive and max(positive) > 5 * min(positive):
        axes.set_xscale("log")
        if max(positive) < 1000:
            axes.xaxis.set_major_locator(LogLocator(subs=(1, 2, 5)))
            axes.xaxis.set_major_formatter(StrMethodFormatter("{x:g}"))
            axes.xaxis.set_minor_formatter(NullFormatter())
