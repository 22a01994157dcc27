"""Sees every delivery through, also those that an earlier process left unfinished."""

import asyncio
import logging
import time
from collections.abc import Awaitable, Callable
from contextlib import aclosing, suppress
from typing import TypeVar

from bot.background import Background, cancel
from bot.delivery.outcomes import OUTCOMES
from bot.delivery.placeholder import Placeholder
from bot.i18n import Texts
from bot.outbox import Outbox, Slot
from bot.storage.records import Delivery
from bot.storage.store import Store
from bot.views import problems
from bot.views.view import View
from lingxi_core import Result
from worker.client import JobClient
from worker.connection import REDIS_ERRORS
from worker.contract import WAIT, Failed, Finished, QueueFull, Unavailable

T = TypeVar("T")
log = logging.getLogger(__name__)
OUTAGES = (Unavailable, *REDIS_ERRORS)
RETRY_SECONDS = 1


class JobFailed(Exception):
    def __init__(self, failure: Failed) -> None:
        self.failure = failure


class Courier:
    def __init__(self, store: Store, jobs: JobClient, outbox: Outbox, patience: float) -> None:
        """`patience` is how many seconds a result may take before a placeholder is shown."""
        self._store, self._jobs, self._outbox, self._patience = store, jobs, outbox, patience
        # A mirror of the stored deliveries, by chat and id, each with the task that fetches it.
        self._pending: dict[int, dict[int, tuple[Delivery, asyncio.Task[View]]]] = {}
        self._tasks = Background()

    async def accept(self, delivery: Delivery) -> None:
        await self._store.put_delivery(delivery)
        self._start(delivery)

    async def resume(self) -> None:
        for delivery in await self._store.deliveries():
            self._start(delivery)

    def pending(self, chat: int | None = None) -> list[Delivery]:
        """In one chat, or in all."""
        chats = self._pending.values() if chat is None else [self._pending.get(chat, {})]
        return [delivery for errands in chats for delivery, _task in errands.values()]

    async def cancel(self, delivery: Delivery) -> bool:
        """False if its result is already on the way. Otherwise the chat is told."""
        errand = self._pending.get(delivery.place.chat, {}).get(delivery.id)
        if errand:
            await cancel(errand[1])
        return bool(errand and errand[1].cancelled())

    async def close(self, grace: float) -> None:
        """What is not delivered within `grace` seconds stays stored, for `resume`."""
        await self._tasks.stop(grace)

    def job_ids(self, delivery: Delivery) -> list[str]:
        prefix = f"{self._store.keys.namespace}:{delivery.id}"
        return [f"{prefix}:{index}" for index in range(len(delivery.requests))]

    def _start(self, delivery: Delivery) -> None:
        slot = Slot(delivery.place, delivery.message, delivery.reply_to)
        fetching = asyncio.create_task(self._fetch(delivery, slot))
        self._pending.setdefault(delivery.place.chat, {})[delivery.id] = (delivery, fetching)
        self._tasks.start(self._deliver(delivery, slot, fetching))

    async def _deliver(self, delivery: Delivery, slot: Slot, fetching: asyncio.Task[View]) -> None:
        try:
            await asyncio.wait([fetching])
            await self._outbox.show(slot, _view_of(fetching, Texts(delivery.language)))
        finally:
            await cancel(fetching)
            errands = self._pending[delivery.place.chat]
            del errands[delivery.id]
            if not errands:
                del self._pending[delivery.place.chat]
        await _through_outage(lambda: self._store.drop_delivery(delivery.id))
        with suppress(Unavailable):
            for job_id in self.job_ids(delivery):
                await self._jobs.forget(job_id)

    async def _fetch(self, delivery: Delivery, slot: Slot) -> View:
        # Only a new message ends the typing action; after an edit it would linger.
        if slot.id is None:
            self._outbox.typing(delivery.place)
        ids = self.job_ids(delivery)
        placeholder = Placeholder(self._store, self._jobs, self._outbox, delivery, slot, ids)
        showing = asyncio.create_task(placeholder.show_after(self._patience))
        try:
            await _through_outage(lambda: self._submit(delivery))
            results = [await self._follow(job_id, placeholder) for job_id in ids]
        finally:
            await cancel(showing)
        # The group may have become a supergroup while the placeholder was showing.
        delivery = delivery.model_copy(update={"place": slot.place})
        return await _through_outage(
            lambda: OUTCOMES[delivery.purpose](self._store, delivery, results)
        )

    async def _submit(self, delivery: Delivery) -> None:
        """The queue ignores an id that it knows, so a resumed delivery is not written twice."""
        for job_id, request in zip(self.job_ids(delivery), delivery.requests, strict=True):
            await self._jobs.submit(job_id, request)

    async def _follow(self, job_id: str, placeholder: Placeholder) -> Result:
        async with aclosing(self._jobs.follow(job_id)) as events:
            async for event in events:
                placeholder.note(job_id, event)
                if isinstance(event, Finished):
                    return event.result
        raise JobFailed(event if isinstance(event, Failed) else Failed(reason="error"))


def _view_of(fetching: asyncio.Task[View], _: Texts) -> View:
    if fetching.cancelled():
        return problems.failure_view(_, Failed(reason="cancelled"))
    error = fetching.exception()
    if error is None:
        return fetching.result()
    if isinstance(error, JobFailed):
        log.log(_level(error.failure), "A job failed: %s", error.failure.reason)
        return problems.failure_view(_, error.failure)
    if isinstance(error, QueueFull):
        return View(_(problems.BUSY))
    log.error("A delivery failed", exc_info=error)
    return View(_(problems.UNAVAILABLE if isinstance(error, OUTAGES) else problems.BROKEN))


def _level(failure: Failed) -> int:
    return logging.DEBUG if failure.reason in ("input", "cancelled") else logging.WARNING


async def _through_outage(step: Callable[[], Awaitable[T]]) -> T:
    """Repeat a step while Redis is away, for as long as a job would wait."""
    deadline = time.monotonic() + WAIT
    while True:
        try:
            return await step()
        except OUTAGES:
            if time.monotonic() > deadline:
                raise
            await asyncio.sleep(RETRY_SECONDS)
