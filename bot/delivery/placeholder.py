"""The message that shows a slow delivery's progress. Nothing that fails here fails the poem."""

import asyncio
from contextlib import suppress
from dataclasses import dataclass, field

from bot.i18n import Texts
from bot.outbox import Outbox, Slot
from bot.script import lines_in_traditional
from bot.storage.records import Delivery, Purpose
from bot.storage.store import Store
from bot.views.view import View
from bot.views.waiting import Status, waiting_view
from worker.client import JobClient
from worker.connection import REDIS_ERRORS
from worker.contract import Event, Finished, Progressed, Requeued, Unavailable

# A job's place in the queue changes with no event of its own, so it is looked up this often.
QUEUE_SECONDS = 2


@dataclass
class Placeholder:
    store: Store
    jobs: JobClient
    outbox: Outbox
    delivery: Delivery
    slot: Slot
    job_ids: list[str]
    _latest: dict[str, Event] = field(default_factory=dict)
    _news: asyncio.Event = field(default_factory=asyncio.Event)

    def note(self, job_id: str, event: Event) -> None:
        self._latest[job_id] = event
        self._news.set()

    async def show_after(self, patience: float) -> None:
        """Runs until it is cancelled, or finds that the chat cannot be written to."""
        await asyncio.sleep(patience)
        shown = await self._view()
        if not await self.outbox.show_progress(self.slot, shown):
            return
        with suppress(*REDIS_ERRORS):
            await self.store.put_delivery(
                self.delivery.model_copy(update={"message": self.slot.id})
            )
        while True:
            with suppress(TimeoutError):
                async with asyncio.timeout(QUEUE_SECONDS):
                    await self._news.wait()
            self._news.clear()
            if (view := await self._view()) != shown:
                self.outbox.show_progress(self.slot, shown := view)

    def _is_queued(self) -> bool:
        return all(isinstance(event, Requeued) for event in self._latest.values())

    async def _view(self) -> View:
        status = await self._queue_status() if self._is_queued() else self._progress()
        return waiting_view(Texts(self.delivery.language), self.delivery, status)

    async def _queue_status(self) -> Status:
        try:
            place = await self.jobs.place(self.job_ids[0])
            return Status(place=place, no_workers=not await self.jobs.has_workers())
        except Unavailable:
            return Status()

    def _progress(self) -> Status:
        event = self._latest.get(self.job_ids[0])
        lines = event.lines if isinstance(event, Progressed) else ()
        if self.delivery.purpose is not Purpose.POEM:
            lines = ()
        elif self.delivery.traditional:
            lines = lines_in_traditional(lines, self.delivery.requests[0])
        return Status(lines, sum(map(_share_done, self._latest.values())) / len(self.job_ids))


def _share_done(event: Event) -> float:
    return event.done if isinstance(event, Progressed) else float(isinstance(event, Finished))
