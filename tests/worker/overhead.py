"""What the queue adds to a poem: `python -m tests.worker.overhead`. A benchmark, not a test.

Each round writes the same seeded poems in this process, then through a real Redis and worker.
"""

import asyncio
import time
from statistics import median
from uuid import uuid4

from lingxi_core import Poet, Request
from tests.services import RedisServer, Worker
from tests.worker.helpers import outcome_of
from worker.client import JobClient


def direct(poet, requests):
    started = time.perf_counter()
    for job in [poet.submit(request) for request in requests]:
        job.result()
    return time.perf_counter() - started


async def queued(jobs, requests):
    """The seconds in all, and those of the slowest job inside the worker's poet."""

    async def write(request):
        await jobs.submit(job_id := uuid4().hex, request)
        return (await outcome_of(jobs, job_id)).seconds

    started = time.perf_counter()
    inside = max(await asyncio.gather(*map(write, requests)))
    return time.perf_counter() - started, inside


async def compare(poet, jobs, at_once, rounds):
    rows = []
    for turn in range(rounds):
        requests = [Request(title="渡口", seed=turn * at_once + n) for n in range(at_once)]
        alone = direct(poet, requests)
        # Lets the idle engine's threads stop spinning.
        await asyncio.sleep(0.1)
        total, inside = await queued(jobs, requests)
        await asyncio.sleep(0.1)
        rows.append((alone * 1000, total / alone, (total - inside) * 1000))
    alone, ratio, outside = map(median, zip(*rows, strict=True))
    print(
        f"{at_once} at once: {alone:.0f} ms directly, {ratio:.2f} x through the queue, "
        f"{outside:.1f} ms outside the poet (medians of {rounds})"
    )


async def main():
    with RedisServer() as server, Worker(server.url), Poet.load() as poet:
        poet.write("渡口")
        async with JobClient(server.url) as jobs:
            await compare(poet, jobs, at_once=1, rounds=21)
            await compare(poet, jobs, at_once=16, rounds=5)


if __name__ == "__main__":
    asyncio.run(main())
