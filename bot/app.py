"""The bot, put together: its services, its handlers, and polling."""

import asyncio
import logging
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager
from dataclasses import dataclass, field
from typing import Any
from urllib.parse import urlsplit

from redis.asyncio import BlockingConnectionPool, Redis
from telegram import Bot
from telegram.error import InvalidToken, TelegramError
from telegram.ext import Application, ApplicationBuilder, CallbackContext
from telegram.request import HTTPXRequest

from bot import menus
from bot.background import Background
from bot.delivery import Courier
from bot.handlers.errors import on_error
from bot.handlers.routes import ALLOWED_UPDATES, handlers
from bot.ordering import InChatOrder
from bot.outbox import Outbox
from bot.services import Services
from bot.sessions.keeper import Keeper
from bot.settings import BotSettings
from bot.storage.store import Store
from lingxi_core import LingxiError
from worker.client import JobClient
from worker.connection import OPTIONS, REDIS_ERRORS, checked_url, explain

log = logging.getLogger(__name__)
App = Application[Any, Any, Any, Any, Any, Any]

REDIS_CONNECTIONS = 16
HTTP_CONNECTIONS = 48
HTTP_SECONDS = 20
POLL_SECONDS = 30
RECONNECT_SECONDS = 5
# How long poems in hand may take at shutdown. The rest are delivered after the next start.
DRAIN_SECONDS = 5


@dataclass(frozen=True)
class Account:
    """Which bot to be, on which Bot API server, and whose data in Redis is its own."""

    api_url: str
    token: str = field(repr=False)
    namespace: str


@asynccontextmanager
async def running(
    settings: BotSettings, account: Account, redis_url: str
) -> AsyncIterator[Services]:
    """The bot polls and answers until the block is left."""
    app = _application(account)
    async with AsyncExitStack() as stack:
        stack.push_async_callback(app.shutdown)
        await _connect(app)
        services = await stack.enter_async_context(_services(settings, account, redis_url, app.bot))
        await _listen(app, services)
        stack.push_async_callback(app.stop)
        assert app.updater
        await app.updater.start_polling(
            timeout=POLL_SECONDS,
            allowed_updates=ALLOWED_UPDATES,
            bootstrap_retries=-1,
            error_callback=lambda error: log.warning("Polling failed: %s", error),
        )
        stack.push_async_callback(app.updater.stop)
        yield services


def _application(account: Account) -> App:
    builder = ApplicationBuilder().token(account.token).base_url(f"{account.api_url}/bot")
    builder.request(_http(account, HTTP_CONNECTIONS)).get_updates_request(_http(account, 1))
    return builder.concurrent_updates(InChatOrder()).job_queue(None).build()


def _http(account: Account, connections: int) -> HTTPXRequest:
    # A proxy from the environment is for reaching Telegram, not this machine.
    is_local = urlsplit(account.api_url).hostname in ("127.0.0.1", "localhost", "::1")
    return HTTPXRequest(
        connections,
        read_timeout=HTTP_SECONDS,
        write_timeout=HTTP_SECONDS,
        pool_timeout=HTTP_SECONDS,
        httpx_kwargs={"trust_env": not is_local},
    )


async def _connect(app: App) -> None:
    while True:
        try:
            return await app.initialize()
        except InvalidToken:
            raise LingxiError(
                "Telegram refused TELEGRAM_BOT_TOKEN: copy it again from BotFather."
            ) from None
        except TelegramError as error:
            log.warning("Telegram cannot be reached (%s). Trying again.", error)
            await asyncio.sleep(RECONNECT_SECONDS)


@asynccontextmanager
async def _services(
    settings: BotSettings, account: Account, redis_url: str, bot: Bot
) -> AsyncIterator[Services]:
    pool = BlockingConnectionPool.from_url(
        checked_url(redis_url), max_connections=REDIS_CONNECTIONS, timeout=10, **OPTIONS
    )
    async with Redis.from_pool(pool) as redis, JobClient(redis_url) as jobs:
        store = Store(redis, account.namespace)
        outbox = Outbox(bot, settings.rates, on_migrated=store.migrate)
        sessions = Keeper(store, jobs, outbox, bot.username)
        courier = Courier(store, jobs, outbox, settings.lingxi_placeholder_after)
        services = Services(bot, store, jobs, outbox, courier, sessions, Background())
        try:
            yield services
        finally:
            await sessions.close()
            await asyncio.gather(courier.close(DRAIN_SECONDS), services.background.stop(1))
            await outbox.close(grace=1)


async def _listen(app: App, services: Services) -> None:
    async def handle_error(update: object, context: CallbackContext[Any, Any, Any, Any]) -> None:
        assert context.error
        await on_error(services, update, context.error)

    try:
        await services.courier.resume()
        await services.sessions.resume()
    except REDIS_ERRORS as error:
        raise LingxiError(explain(error)) from None
    app.add_handlers(handlers(services))
    app.add_error_handler(handle_error)
    services.background.start(menus.publish(app.bot))
    await app.start()
