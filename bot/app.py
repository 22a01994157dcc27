"""The bot's life: its parts start in order, and stop in the other."""

import asyncio
import logging
import zlib
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager

from telegram import Bot

from bot.delivery.manager import DeliveryManager
from bot.delivery.scheduled import ScheduledJobs
from bot.games.jobs import GameJobs
from bot.games.manager import GameManager
from bot.handlers import menus
from bot.handlers.routes import ALLOWED_UPDATES
from bot.ops.monitor import Monitor
from bot.outbox.outbox import Outbox
from bot.runtime import web
from bot.runtime.background import Background, cancel
from bot.runtime.clock import Clock
from bot.runtime.connections import Account, open_bot, open_redis, persistently
from bot.runtime.single_instance import single_instance
from bot.settings import BotSettings
from bot.storage.bans import Bans
from bot.storage.refusals import Refusals
from bot.storage.store import Store
from bot.updates.admission import Admission
from bot.updates.inbox import Inbox
from bot.updates.link import Link
from bot.updates.polling import Poller
from bot.updates.webhook import Webhook, WebhookWatch
from bot.wiring import build_router, build_scheduler
from lingxi_core import LingxiError, understand
from worker.client import JobClient
from worker.connection import REDIS_ERRORS, explain

log = logging.getLogger(__name__)
# How long poems in hand may take at shutdown. The rest are delivered after the next start.
DRAIN_SECONDS = 5
STORING_SECONDS = 0.1


@asynccontextmanager
async def running(
    settings: BotSettings, account: Account, redis_url: str, clock: Clock
) -> AsyncIterator[tuple[Bot, Link]]:
    """The bot takes updates and answers them until the block is left."""
    bot = open_bot(account, settings.lingxi_telegram_timeout)
    async with AsyncExitStack() as stack:
        enter = stack.enter_async_context
        stack.push_async_callback(bot.shutdown)
        await persistently(bot.initialize)
        store = Store(await enter(open_redis(redis_url)), account.namespace)
        jobs = await enter(JobClient(redis_url, max_waiting=settings.lingxi_queue_limit))
        try:
            channel = store.keys.of("running", zlib.crc32(account.api_url.encode()))
            await enter(single_instance(store.redis, channel))
            inbox, deliveries = await enter(_answering(settings, bot, store, jobs, clock))
        except REDIS_ERRORS as error:
            raise LingxiError(explain(error)) from None
        has_webhook = settings.telegram_bot_token and settings.lingxi_webhook_url
        link = await enter((_webhook if has_webhook else _polling)(settings, bot, inbox))
        stack.push_async_callback(cancel, asyncio.create_task(link.run()))
        if port := settings.lingxi_metrics_port:
            routes = Monitor(store.redis, jobs, deliveries, link).routes()
            await enter(web.serving(routes, settings.lingxi_listen, port, "LINGXI_METRICS_PORT"))
        yield bot, link


@asynccontextmanager
async def _answering(
    settings: BotSettings, bot: Bot, store: Store, jobs: JobClient, clock: Clock
) -> AsyncIterator[tuple[Inbox, DeliveryManager]]:
    """Takes up whatever an earlier process left unfinished, and leaves its own for the next."""
    outbox = Outbox(bot, store, settings.rates, settings.lingxi_admins)
    deliveries = DeliveryManager(store, jobs, outbox, settings)
    scheduled, bans, tasks = ScheduledJobs(jobs), Bans(store), Background()
    game_jobs = GameJobs(jobs, scheduled, store.keys.namespace)
    games = GameManager(store, game_jobs, outbox, clock, bot.username)
    scheduler = build_scheduler(settings, store, scheduled, outbox, games, bans)
    refusals = Refusals(settings.lingxi_data_dir / f"answered-{store.keys.namespace}")
    router = build_router(
        settings, bot, store, jobs, outbox, deliveries, games, bans, refusals, tasks
    )
    commands, buttons = router.messages.commands, router.presses.routes
    admission = Admission(
        settings, bot.username, bans, outbox, games, commands.table, buttons, await store.entrants()
    )
    inbox = Inbox(
        bot, store.updates, refusals, admission.lets_in, router.handle, outbox.is_backed_up
    )
    timers = Background()
    understand("写一首诗")  # its models load now, and not while a chat waits
    try:
        for resume in (bans.load, deliveries.resume, games.resume, inbox.resume):
            await resume()
        tasks.start(menus.publish(bot, commands))
        timers.start(router.retention.run())
        timers.start(scheduler.run())
        yield inbox, deliveries
    finally:
        await timers.stop()
        await inbox.close(grace=1)
        if deliveries.load:
            log.info("Draining %d deliveries, for up to %d s.", deliveries.load, DRAIN_SECONDS)
        await asyncio.gather(deliveries.drain(DRAIN_SECONDS), tasks.stop(1))
        await outbox.close(grace=1)
        # Only now, so that what was sent meanwhile is stored as sent.
        await asyncio.sleep(STORING_SECONDS)
        await asyncio.gather(scheduler.close(), games.close(), deliveries.close())


@asynccontextmanager
async def _polling(settings: BotSettings, bot: Bot, inbox: Inbox) -> AsyncIterator[Link]:
    await persistently(bot.delete_webhook)
    yield Poller(bot, inbox, ALLOWED_UPDATES, settings.lingxi_telegram_timeout)


@asynccontextmanager
async def _webhook(settings: BotSettings, bot: Bot, inbox: Inbox) -> AsyncIterator[Link]:
    """It stays set at a stop, so that Telegram keeps updates and posts them after the restart."""
    url, port = settings.lingxi_webhook_url or "", settings.lingxi_webhook_port
    secret = settings.webhook_secret(bot.token)
    # Any path, since a reverse proxy may or may not pass on that of the public address.
    routes = [("/.*", Webhook, {"inbox": inbox, "secret": secret})]
    async with web.serving(routes, settings.lingxi_listen, port, "LINGXI_WEBHOOK_PORT"):
        await persistently(
            lambda: bot.set_webhook(url, allowed_updates=ALLOWED_UPDATES, secret_token=secret)
        )
        yield WebhookWatch(bot)
