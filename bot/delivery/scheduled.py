"""Jobs for posts that nobody has just asked for. They give way to everyone who is waiting."""

import asyncio
import math
import time
from collections import deque
from contextlib import nullcontext
from functools import partial
from weakref import WeakValueDictionary

from bot import limits
from bot.runtime.outages import through_outage
from lingxi_core import Request
from worker.client import JobClient
from worker.contract import Failed, Finished, QueueFull

_FULL_SECONDS, _TRY_SECONDS = 5, 60
_REMEMBERED = 100


class ScheduledJobs:
    def __init__(self, client: JobClient) -> None:
        self._client, self._room = client, asyncio.Semaphore(limits.SCHEDULED_JOBS)
        # Those who share an id wait for each other, and not behind every other job.
        self._locks: WeakValueDictionary[str, asyncio.Lock] = WeakValueDictionary()
        self._finished: deque[str] = deque(maxlen=_REMEMBERED)

    async def run(self, job_id: str, request: Request, patience: float) -> Finished | Failed:
        """It waits for as long as the workers are busy, but only `patience` seconds for none.

        The queue keeps a result for a day, so a second run under one id writes nothing.
        """
        run = partial(self._run, job_id, request, time.monotonic() + patience)
        async with self._locks.setdefault(job_id, asyncio.Lock()):
            async with nullcontext() if job_id in self._finished else self._room:
                last = await through_outage(run, math.inf)
            if isinstance(last, Finished):
                self._finished.append(job_id)
            return last

    async def _run(self, job_id: str, request: Request, give_up_at: float) -> Finished | Failed:
        while time.monotonic() < give_up_at or await self._client.has_workers():
            try:
                await self._client.submit(job_id, request, wait=_TRY_SECONDS, bulk=True)
            except QueueFull:
                await asyncio.sleep(_FULL_SECONDS)
                continue
            last = await self._client.outcome(job_id)
            if isinstance(last, Failed):
                # Or the next to ask under this id would get the same failure.
                await self._client.forget(job_id)
            if isinstance(last, Finished) or last.reason not in ("expired", "unknown"):
                return last
        return Failed(reason="expired")
