"""`lingxi bench chats`, `fairness` and `workers`."""

import asyncio
from collections.abc import Awaitable
from itertools import count
from statistics import mean, median
from uuid import uuid4

import psutil

from bot.ops.benchmarks.stack import (
    PATIENCE,
    ask_poem,
    megabytes,
    queue,
    reader,
    running,
    running_bot,
    timed,
)
from bot.playground.people import typed
from lingxi_core import LingxiError, Request
from lingxi_core.benchmarks.rows import Row
from worker.client import JobClient
from worker.contract import Finished

TITLE, CROWD, JOBS = "渡口", 16, 1000
# What three heavy users ask for: long poems, many plain ones, wide ones, and large searches.
HEAVY = (
    "/compare 渡口 lines=32 rhyme=ang",
    "/compare 渡口",
    "/compare 渡口 drafts=32 guidance=1",
    "/alts 渡口 budget=10000",
)


def chats(rounds: int) -> list[Row]:
    return asyncio.run(_chats(rounds))


def fairness(rounds: int) -> list[Row]:
    return asyncio.run(_fairness(rounds))


def workers(rounds: int) -> list[Row]:
    return asyncio.run(_workers(rounds))


async def _chats(rounds: int) -> list[Row]:
    async with queue() as (url, jobs), running_bot(url) as (telegram, bot):
        users = count(1)

        def ask(seed: int) -> Awaitable[None]:
            return ask_poem(telegram, next(users), f"/poem {TITLE} guidance=0 drafts=1 seed={seed}")

        await ask(0)
        seeds = [*range(CROWD)] * rounds
        pairs = [
            (await timed([ask(s)]), await _write(jobs, s, guidance=0, drafts=1)) for s in seeds
        ]
        crowd = min([await timed(map(ask, range(CROWD))) for _ in range(rounds)])
        alone, inside = mean(pair[0] for pair in pairs), mean(pair[1] for pair in pairs)
        whole = inside * median(through / within for through, within in pairs)
        return [
            Row(f"{CROWD} chats at once", "s", crowd, "one alone", alone, "at most", 5),
            Row("A poem through the bot", "s", whole, "the engine's part", inside, "at most", 1.1),
            Row("The bot's memory", "MB", megabytes(bot), "the limit", 150, "at most", 1),
            *await _worker_memory(jobs),
        ]


async def _fairness(rounds: int) -> list[Row]:
    async with queue() as (url, jobs), running_bot(url) as (telegram, _pid):
        users, rows = count(1), []

        async def poem(seed: int, heavy: str | None = None) -> float:
            others = [reader(telegram, next(users)) for _ in range(3 if heavy else 0)]
            for person in others:
                person.send(typed(heavy or ""))
            await asyncio.sleep(bool(heavy))
            seconds = await timed([ask_poem(telegram, next(users), f"/poem {TITLE} seed={seed}")])
            for person in others:
                person.send(typed("/cancel"))
            while (await jobs.status()).running:
                await asyncio.sleep(0.5)
            return seconds

        await poem(0)
        for heavy in HEAVY:
            pairs = [(await poem(seed, heavy), await poem(seed)) for seed in range(rounds)]
            beside, alone = map(mean, zip(*pairs, strict=True))
            rows.append(
                Row(f"A poem beside 3 of {heavy}", "s", beside, "alone", alone, "at most", 3)
            )
        return rows


async def _worker_memory(jobs: JobClient) -> list[Row]:
    started = psutil.Process().children(recursive=True)
    worker = next(p for p in started if p.cmdline()[1:] == ["-P", "-m", "worker"])
    busy, idle = [], []
    for _ in range(10):
        await _rate(jobs, JOBS // 10, rhyme="auto", lines=4, drafts=1)
        busy.append(megabytes(worker.pid))
        await asyncio.sleep(1)  # an idle engine gives free memory back
        idle.append(megabytes(worker.pid))
    return [
        Row("The worker's memory", "MB", max(busy), "the limit", 1200, "at most", 1),
        Row(f"Idle after {JOBS} jobs", "MB", idle[-1], "after a tenth", idle[0], "at most", 1.1),
    ]


async def _workers(rounds: int) -> list[Row]:
    """Default poems, from one and then two workers that have a thread each."""
    rates = []
    async with queue(OMP_NUM_THREADS="1") as (url, jobs):
        rates.append(max([await _rate(jobs, CROWD) for _ in range(rounds)]))
        async with running("worker", REDIS_URL=url, OMP_NUM_THREADS="1"):
            async with asyncio.timeout(PATIENCE):
                while len((await jobs.status()).workers) < 2:
                    await asyncio.sleep(0.2)
            rates.append(max([await _rate(jobs, 2 * CROWD) for _ in range(rounds)]))
    return [Row("Two one-thread workers", "poems/s", rates[1], "one", rates[0], "at least", 1)]


async def _write(jobs: JobClient, seed: int, **options: object) -> float:
    """The seconds that a poem took inside the worker's engine."""
    request = Request.model_validate({"title": TITLE, "seed": seed} | options)
    await jobs.submit(job_id := uuid4().hex, request)
    if not isinstance(last := await jobs.outcome(job_id), Finished):
        raise LingxiError(f"A job failed: {last}")
    return last.seconds


async def _rate(jobs: JobClient, poems: int, **options: object) -> float:
    return poems / await timed(_write(jobs, seed, **options) for seed in range(poems))
