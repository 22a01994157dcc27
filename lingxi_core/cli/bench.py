"""The benchmark command."""

from collections.abc import Callable, Iterable
from importlib.metadata import entry_points
from typing import Annotated

import typer
from rich.console import Console
from rich.table import Table

from lingxi_core.benchmarks.rows import Row
from lingxi_core.cli.common import Json, print_json
from lingxi_core.errors import LingxiError
from lingxi_core.settings import Settings

_OWN_PARTS = ("poems", "steps", "search", "cold-start")


def bench(
    parts: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="PART",
            help="poems, steps, search, cold-start, chats, clubs, fairness or workers.",
        ),
    ] = None,
    rounds: Annotated[
        int, typer.Option(min=1, max=100, help="Each figure is the best of these.")
    ] = 3,
    json: Json = False,
) -> None:
    """Measure speed and memory against transformers, llama.cpp and the targets."""
    # The bot measures itself, through an entry point: this package knows nothing of it.
    others = {point.name: point for point in entry_points(group="lingxi.benchmarks")}
    known = [*_OWN_PARTS, *others]
    if not set(parts or ()) <= set(known):
        raise LingxiError(f"The benchmark's parts are {', '.join(known)}.")
    from lingxi_core.benchmarks.speed import Bench, hardware

    own, rows = Bench(Settings.load(), rounds), list[Row]()
    measures: dict[str, Callable[[], Iterable[Row]]] = dict(
        zip(_OWN_PARTS, (own.poems, own.steps, own.search, own.cold_start), strict=True)
    )
    for part in parts or known:
        with Console(stderr=True).status(f"Measuring {part}"):
            rows += measures[part]() if part in measures else others[part].load()(rounds)
    if not json:
        Console().print(_table(rows, hardware(own.network)))
        return
    for row in rows:
        print_json(**row._asdict(), ratio=row.ratio, met=row.met, hardware=hardware(own.network))


def _table(rows: list[Row], caption: str) -> Table:
    table = Table("Work", "Lingxi", "Against", "Ratio", "Target", "Met", caption=caption)
    for row in rows:
        against = f"{row.theirs:.4g} ({row.peer})" if row.theirs else row.peer
        ratio = "" if row.ratio is None else f"{row.ratio:.2f}"
        met = {True: "yes", False: "NO", None: "skipped"}[row.met]
        ours = f"{row.ours:.4g} {row.unit}"
        table.add_row(row.work, ours, against, ratio, f"{row.bound} {row.target:g}", met)
    return table
