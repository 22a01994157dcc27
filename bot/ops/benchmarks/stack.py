"""What the benchmarks share: the real bot, Redis and worker, on loopback."""

import asyncio
import os
import sys
import tempfile
import time
from collections.abc import AsyncIterator, Awaitable, Iterable
from contextlib import AsyncExitStack, asynccontextmanager
from pathlib import Path
from unittest.mock import patch

import psutil

from bot.ops.embedded.services import embedded_services
from bot.playground.chats import Post
from bot.playground.people import Person, new_user, typed
from bot.playground.rates import RateLimiter
from bot.playground.server import Playground
from lingxi_core.settings import Settings
from worker.client import JobClient

PATIENCE = 120
# Telegram's rate limits aside: they would be all that was measured.
_UNHURRIED = {
    "LINGXI_CHAT_RATE": "1000",
    "LINGXI_TOTAL_RATE": "10000",
    "LINGXI_LOG_LEVEL": "error",
}


def reader(telegram: Playground, user_id: int) -> Person:
    user = new_user(user_id, "读者", "zh")
    return Person(telegram.world, telegram.world.private_chat(user), user)


async def ask_poem(telegram: Playground, user_id: int, text: str) -> None:
    world, person, changed = telegram.world, reader(telegram, user_id), asyncio.Event()
    person.send(typed(text))
    world.watchers.add(changed.set)
    async with asyncio.timeout(PATIENCE):
        while not any(map(_is_poem, person.chat.posts.values())):
            await changed.wait()
            changed.clear()
    world.watchers.remove(changed.set)


def _is_poem(post: Post) -> bool:
    """A poem has rows of buttons, and its placeholder only Cancel."""
    return len(post.message.get("reply_markup", {}).get("inline_keyboard", ())) > 1


async def timed(work: Iterable[Awaitable[object]]) -> float:
    began = time.perf_counter()
    await asyncio.gather(*work)
    return time.perf_counter() - began


def megabytes(pid: int) -> float:
    return float(psutil.Process(pid).memory_info().rss / 1e6)


@asynccontextmanager
async def queue(**environment: str) -> AsyncIterator[tuple[str, JobClient]]:
    async with AsyncExitStack() as stack:
        stack.enter_context(patch.dict(os.environ, environment))  # for the embedded worker
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        settings = Settings.load().model_copy(update={"lingxi_data_dir": folder})
        url = await stack.enter_async_context(embedded_services(settings))
        yield url, await stack.enter_async_context(JobClient(url))


@asynccontextmanager
async def running_bot(
    redis_url: str, with_rates: bool = False
) -> AsyncIterator[tuple[Playground, int]]:
    telegram = Playground()
    if not with_rates:
        telegram.world.limiter = RateLimiter(None)
    await telegram.start()
    account = {"TELEGRAM_API_URL": telegram.url, "TELEGRAM_BOT_TOKEN": telegram.token}
    try:
        async with running(
            "bot", REDIS_URL=redis_url, **account, **({} if with_rates else _UNHURRIED)
        ) as pid:
            yield telegram, pid
    finally:
        await telegram.stop()


@asynccontextmanager
async def running(module: str, **settings: str) -> AsyncIterator[int]:
    """With none of the operator's settings but the model's: no webhook, no allow-list, no .env."""
    model = Settings.load().model_dump(
        include={"lingxi_model", "lingxi_device", "lingxi_precision"}
    )
    if model["lingxi_model"]:
        model["lingxi_model"] = model["lingxi_model"].resolve()
    kept = {k: v for k, v in os.environ.items() if not k.startswith(("LINGXI_", "TELEGRAM_"))}
    kept |= {name.upper(): str(value) for name, value in model.items() if value}
    with tempfile.TemporaryDirectory() as folder:
        env = kept | {"LINGXI_DATA_DIR": folder, "LINGXI_LOG_LEVEL": "error"} | settings
        process = await asyncio.create_subprocess_exec(
            sys.executable, "-m", module, cwd=folder, env=env, stdout=asyncio.subprocess.DEVNULL
        )
        try:
            yield process.pid
        finally:
            if process.returncode is None:
                process.terminate()
            await process.wait()
