"""The `lingxi-bot` command."""

import argparse
import asyncio
import importlib
import os
import signal
import sys
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager, suppress
from importlib.metadata import version

from bot import logs
from bot.app import Account, running
from bot.embedded import embedded_services
from bot.playground import Playground
from bot.settings import PLAYGROUND_PORT, BotSettings
from lingxi_core import LingxiError

DESCRIPTION = f"""\
Run Lingxi's Telegram bot until Ctrl-C or SIGTERM.

settings, from the environment or from .env in this folder:
  TELEGRAM_BOT_TOKEN      from @BotFather; without it, chat in a browser instead
  TELEGRAM_API_URL        the Bot API server (https://api.telegram.org)
  REDIS_URL               a Redis shared with lingxi-worker; without it, a private
                          Redis and one worker start and stop with the bot
  LINGXI_DATA_DIR         where the private Redis keeps its data
  LINGXI_PLAYGROUND_PORT  the browser chat's port ({PLAYGROUND_PORT}, or a free one)
  LINGXI_LOG_LEVEL        debug, info, warning or error"""


def main() -> None:
    parser = argparse.ArgumentParser(
        "lingxi-bot", description=DESCRIPTION, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--version", action="version", version=version("lingxi"))
    parser.parse_args()
    # Opts in to python-telegram-bot's coming type for retry_after, which it otherwise warns of.
    os.environ.setdefault("PTB_TIMEDELTA", "1")
    try:
        settings = BotSettings.load()
        token = settings.telegram_bot_token
        logs.configure(settings.lingxi_log_level.upper(), token.get_secret_value() if token else "")
        _load_pinyin_without_phrases()
        asyncio.run(_until_signalled(settings))
    except LingxiError as error:
        sys.exit(f"lingxi-bot: {error}")


def _load_pinyin_without_phrases() -> None:
    """The bot reads single characters only (/rhyme 光), and the phrases would cost it 45 MB."""
    os.environ["PYPINYIN_NO_PHRASES"] = "1"
    importlib.import_module("pypinyin")
    # The worker needs them, and would inherit this.
    del os.environ["PYPINYIN_NO_PHRASES"]


async def _until_signalled(settings: BotSettings) -> None:
    serving = asyncio.create_task(_serve(settings))

    def stop() -> None:
        # A second signal must not cut the orderly stop short.
        if not serving.cancelling():
            serving.cancel()

    for number in (signal.SIGINT, signal.SIGTERM):
        asyncio.get_running_loop().add_signal_handler(number, stop)
    with suppress(asyncio.CancelledError):
        await serving


async def _serve(settings: BotSettings) -> None:
    async with AsyncExitStack() as stack:
        account = await stack.enter_async_context(_account(settings))
        if settings.redis_url:
            redis_url = settings.redis_url.get_secret_value()
        else:
            print("Starting Redis and the poet…", flush=True)
            redis_url = await stack.enter_async_context(embedded_services(settings))
        services = await stack.enter_async_context(running(settings, account, redis_url))
        if settings.telegram_bot_token:
            print(f"Lingxi is running as @{services.bot.username}. Ctrl-C stops it.", flush=True)
        else:
            print(
                f"No TELEGRAM_BOT_TOKEN is set, so chat with Lingxi at {account.api_url}",
                flush=True,
            )
        await asyncio.Event().wait()


@asynccontextmanager
async def _account(settings: BotSettings) -> AsyncIterator[Account]:
    if settings.telegram_bot_token:
        token = settings.telegram_bot_token.get_secret_value()
        yield Account(settings.telegram_api_url, token, namespace=token.partition(":")[0])
        return
    playground = await _open_playground(settings.lingxi_playground_port)
    try:
        yield Account(playground.url, playground.token, namespace="playground")
    finally:
        await playground.stop()


async def _open_playground(wanted: int | None) -> Playground:
    for port in (PLAYGROUND_PORT, 0) if wanted is None else (wanted,):
        playground = Playground(port)
        with suppress(OSError):
            await playground.start()
            return playground
    raise LingxiError(f"Port {port} cannot be used: set LINGXI_PLAYGROUND_PORT to another.")
