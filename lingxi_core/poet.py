"""The poet: a loaded model, and the engine that all of its jobs share."""

import atexit
import secrets
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from itertools import islice
from os import PathLike
from pathlib import Path
from typing import Any, Self

from lingxi_core import limits
from lingxi_core.decoding import scoring, tasks
from lingxi_core.decoding.defaults import resolve
from lingxi_core.decoding.layout import Assets
from lingxi_core.editing.edits import Edit, Offer
from lingxi_core.editing.manuscript import Manuscript
from lingxi_core.engine.engine import Stats, start_engine
from lingxi_core.engine.job import Job
from lingxi_core.errors import InputError
from lingxi_core.model.device import AnyNetwork, load_network
from lingxi_core.model.folder import Folder
from lingxi_core.request import Request
from lingxi_core.result import Poem, Progress, Result, Score

# Requests that `run_all` hands to the engine at a time.
_BATCH = 64
_POEMS_A_JOB = 8


class Poet:
    """Safe to share between threads: their jobs are batched together."""

    def __init__(self, folder: Folder, network: AnyNetwork, blocked: Iterable[str] = ()) -> None:
        self._folder = folder
        self.device, self.precision = network.device, network.precision
        self.backend = network.backend
        self._assets = Assets.of(folder, blocked)
        self._engine = start_engine(network)
        # A thread that is still inside torch when Python exits aborts the process.
        atexit.register(self._engine.close)

    @classmethod
    def load(
        cls,
        folder: str | PathLike[str] | None = None,
        device: str = "auto",
        precision: str = "auto",
        blocked: Iterable[str] = (),
    ) -> Self:
        """The shipped model, or the one in `folder`. Raises ModelError if it cannot be used.

        It never writes the `blocked` words, nor those on the default list.
        """
        opened = Folder.open(None if folder is None else Path(folder))
        return cls(opened, load_network(opened, device, precision), blocked)

    def write(self, title: str = "", **options: Any) -> Poem:
        return self.run(Request(title=title, **options)).poems[0]

    def search(self, title: str = "", **options: Any) -> Result:
        return self.run(Request(title=title, **options | {"task": "search"}))

    def song(self, title: str = "", **options: Any) -> Poem:
        """Verse and chorus, or with `lyric`, new words to its shape."""
        return self.write(title, **options | {"task": "song"})

    def gift(self, to: str, occasion: str = "", detail: str = "", **options: Any) -> list[Result]:
        """Three poems to choose from."""
        from lingxi_core.intents import gift

        request = Request(
            **{"seed": secrets.randbelow(2**32)} | gift(to, occasion, detail) | options
        )
        return list(self.run_all(request.in_a_row(limits.GIFT_POEMS)))

    def rhymes(self, word: str, **options: Any) -> tuple[str, ...]:
        """The commonest first, or with `given`, those that fit its next line best."""
        return self.run(Request(**options | {"task": "rhymes", "word": word})).words

    def offer(self, poem: Manuscript, edit: Edit, seed: int | None = None) -> list[Offer]:
        return edit.offers(poem, self.run(edit.request(poem).changed(seed=seed)))

    def run(self, request: Request) -> Result:
        return next(self.run_all([request]))

    def run_all(self, requests: Iterable[Request]) -> Iterator[Result]:
        """Batched, and in their order."""
        remaining = iter(requests)
        while jobs := [self._job(request, None, None) for request in islice(remaining, _BATCH)]:
            self._engine.submit(*jobs)
            try:
                yield from (job.result() for job in jobs)
            finally:
                for job in jobs:
                    job.cancel()

    def submit(
        self,
        request: Request,
        on_progress: Callable[[Progress], None] | None = None,
        timeout: float | None = None,
        bulk: bool = False,
    ) -> Job[Result]:
        """Start a job. `on_progress` is called on the engine's thread, and must not block.

        A `bulk` job gives way to single poems, as a search does.
        """
        job = self._job(request, on_progress, timeout)
        job.heavy, job.bulk = job.heavy or bulk, bulk
        self._engine.submit(job)
        return job

    def score(self, poems: Iterable[scoring.TitledPoem], style: str = "any") -> Score:
        """Bits per character over pairs of a title and its text or lines, read as needed."""
        total, running = scoring.Tally(), deque[Job[scoring.Tally]]()
        remaining, style = iter(poems), self._folder.card.style_named(style)
        while chunk := list(islice(remaining, _POEMS_A_JOB)):
            running.append(self._score(chunk, style))
            if len(running) > 1:
                total = total.plus(running.popleft().result())
        for job in running:
            total = total.plus(job.result())
        if not total.characters:
            raise InputError("There is no Chinese poem here with a title and at least two lines.")
        return total.score()

    def stats(self) -> Stats:
        return self._engine.stats()

    def close(self) -> None:
        """Cancel the running jobs, and stop the engine."""
        atexit.unregister(self._engine.close)
        self._engine.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _job(
        self, request: Request, report: tasks.OnProgress | None, timeout: float | None
    ) -> Job[Result]:
        card = self._folder.card
        request = resolve(request, card)
        ladder = card.for_style(request.style).ladders[request.knob]
        task = tasks.plan(request, self._assets, ladder, report or (lambda _: None))
        return Job(task.decoder, task.slots, task.heavy, timeout)

    def _score(self, poems: list[scoring.TitledPoem], style: str) -> Job[scoring.Tally]:
        vocabulary, context = self._folder.vocabulary, self._folder.context
        passages = [scoring.scorable(vocabulary, context, *poem, style) for poem in poems]
        job = Job(scoring.tally(vocabulary, passages), len(poems) * context, heavy=True)
        self._engine.submit(job)
        return job
