"""The front end's side of the queue, for asyncio. It loads neither Celery nor torch.

    async with JobClient(url) as jobs:
        await jobs.submit("42:7", Request(title="渡口"))
        async for event in jobs.follow("42:7"):
            ...

Every method but `follow` raises Unavailable while Redis is away, and is safe to call again.
"""

import asyncio
import re
from collections.abc import AsyncGenerator
from contextlib import suppress
from typing import Any, Self

from redis.asyncio import BlockingConnectionPool, Redis
from redis.asyncio.retry import Retry
from redis.backoff import NoBackoff
from redis.exceptions import ConnectionError as RedisConnectionError

from lingxi_core import Request
from worker import layout
from worker.connection import OPTIONS, REDIS_ERRORS, checked_url, explain
from worker.contract import (
    MAX_SECONDS,
    TIMEOUT,
    WAIT,
    Event,
    Failed,
    Finished,
    Job,
    QueueFull,
    QueueStatus,
    Unavailable,
    WorkerInfo,
    decode_event,
)
from worker.news import News

CONNECTIONS = 8
SWEEP_SECONDS = 1.0
_JOB_ID = re.compile(r"[!-~]{1,128}")


class JobClient:
    """One serves a whole process, on at most CONNECTIONS connections."""

    def __init__(self, url: str, *, max_waiting: int = 1000) -> None:
        # An idle connection may have died unnoticed, so a call gets one more try on a new one.
        retry = Retry(NoBackoff(), 1, (RedisConnectionError,))
        pool = BlockingConnectionPool.from_url(
            checked_url(url), max_connections=CONNECTIONS, timeout=10, retry=retry, **OPTIONS
        )
        self._redis = Redis.from_pool(pool)
        self._script = self._redis.register_script(layout.SCRIPT)
        self._news = News(self._redis)
        self._max_waiting = max_waiting
        self._tasks: list[asyncio.Task[None]] = []

    async def __aenter__(self) -> Self:
        """Succeeds even while Redis is away."""
        self._tasks = [asyncio.create_task(work) for work in (self._news.listen(), self._sweep())]
        return self

    async def __aexit__(self, *_: object) -> None:
        # On Python 3.11, redis-py swallows a cancellation that comes just as a write ends.
        while running := [task for task in self._tasks if task.cancel()]:
            await asyncio.wait(running, timeout=0.1)
        await self._redis.aclose()

    async def submit(
        self, job_id: str, request: Request, *, wait: float = WAIT, timeout: float = TIMEOUT
    ) -> bool:
        """Queue a job. If this id was used in the last day, do nothing and return False.

        The id is 1 to 128 ASCII characters without spaces. The job may wait `wait` seconds for a
        worker, then run for `timeout`. Raises QueueFull when `max_waiting` jobs are waiting.
        """
        if not _JOB_ID.fullmatch(job_id):
            raise ValueError("A job id is 1 to 128 ASCII characters without spaces.")
        if not 0 < wait <= MAX_SECONDS:
            raise ValueError(f"wait must be above 0 and at most {MAX_SECONDS} seconds.")
        message = layout.celery_message(job_id, Job(request=request, timeout=timeout).payload())
        outcome = await self._call("submit", job_id, request.task, message, wait, self._max_waiting)
        if outcome == "full":
            raise QueueFull("Too many jobs are waiting: try again in a moment.")
        return bool(outcome == "new")

    async def follow(self, job_id: str) -> AsyncGenerator[Event, None]:
        """A submitted job's events from its first, ending with one Finished or Failed.

        It works from any process until a day after the job's end, and waits out an outage of
        Redis. Leaving early does not cancel the job.
        """
        last = "0-0"
        with self._news.about(job_id) as news:
            while True:
                news.clear()
                for entry, event in await self._read(job_id, last):
                    last = entry
                    yield event
                    if isinstance(event, Finished | Failed):
                        return
                await news.wait()

    async def cancel(self, job_id: str) -> bool:
        """End a waiting or running job with Failed("cancelled"). False if it had ended."""
        return bool(await self._call("cancel", job_id))

    async def forget(self, job_id: str) -> None:
        """Cancel a job and erase it with its events. Its id can then be used again."""
        await self._call("forget", job_id)

    async def place(self, job_id: str) -> int | None:
        """1 for the job that is next in the queue; None for one that is not waiting."""
        place: int | None = await self._call("place", job_id)
        return place

    async def status(self) -> QueueStatus:
        waiting, running, infos = await self._call("status")
        workers = tuple(WorkerInfo.model_validate_json(info) for info in infos)
        return QueueStatus(waiting=waiting, running=running, workers=workers)

    async def has_workers(self) -> bool:
        return bool((await self.status()).workers)

    async def _read(self, job_id: str, after: str) -> list[tuple[str, Event]]:
        while True:
            try:
                state, entries = await self._call("read", job_id, after)
            except Unavailable:
                await asyncio.sleep(SWEEP_SECONDS)
                continue
            if not entries and state in (None, "ended"):
                return [(after, Failed(reason="unknown"))]
            return [(entry, decode_event(fields[1])) for entry, fields in entries]

    async def _sweep(self) -> None:
        """Workers sweep too, but a job must also expire when there is none."""
        while True:
            await asyncio.sleep(SWEEP_SECONDS)
            if self._news.wanted:
                with suppress(Unavailable):
                    await self._call("sweep")

    async def _call(self, *arguments: str | float) -> Any:
        try:
            # Shielded, so that a cancellation always reaches the caller, and not redis-py.
            return await asyncio.shield(self._script(args=arguments))
        except REDIS_ERRORS as error:
            raise Unavailable(explain(error)) from None
