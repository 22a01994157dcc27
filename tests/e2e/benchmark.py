"""What the bot adds to a poem, and its memory: python -m tests.e2e.benchmark

Each poem is asked for twice with one seed: through the bot, and straight from the queue.
"""

import asyncio
import time
from statistics import median

import psutil

from lingxi_core import Request
from tests.e2e.stack import UNHURRIED, BotProcess, ask
from tests.services import RedisServer, Worker
from tests.standin import StandIn
from worker.client import JobClient

POEMS = 60
LINES = 4


def through_the_bot(telegram, seed):
    chat = telegram.private_chat()
    start = time.monotonic()
    ask(chat, f"渡口 lines={LINES} seed={seed}")
    return telegram.calls("sendMessage", chat)[0].time - start


async def from_the_queue(jobs, seed):
    start = time.monotonic()
    await jobs.submit(f"benchmark:{seed}", Request(title="渡口", lines=LINES, seed=seed))
    async for _event in jobs.follow(f"benchmark:{seed}"):
        pass
    return time.monotonic() - start


async def measure(telegram, url):
    async with JobClient(url) as jobs:
        return [
            (await asyncio.to_thread(through_the_bot, telegram, n), await from_the_queue(jobs, n))
            for n in range(POEMS)
        ]


def main():
    with (
        RedisServer() as redis,
        Worker(redis.url),
        StandIn(rates=None) as telegram,
        BotProcess(REDIS_URL=redis.url, **telegram.env, **UNHURRIED) as bot,
    ):
        times = asyncio.run(measure(telegram, redis.url))
        print(f"from the queue: {median(queue for _, queue in times) * 1000:.0f} ms")
        print(f"the bot adds: {median(full - queue for full, queue in times) * 1000:.0f} ms")
        print(f"ratio: {median(full / queue for full, queue in times):.2f}")
        memory = psutil.Process(bot.process.pid).memory_info
        print(f"memory: {memory().rss / 1e6:.0f} MB")
        ask(telegram.private_chat(), "故鄉")
        print(f"with traditional characters: {memory().rss / 1e6:.0f} MB")


if __name__ == "__main__":
    main()
