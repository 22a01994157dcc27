"""The `lingxi-bot` command."""

import argparse
import asyncio
import logging
import os
import signal
import sys
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager, suppress
from functools import partial
from importlib.metadata import version
from typing import TYPE_CHECKING, NoReturn

from telegram.error import TelegramError

from bot.app import running
from bot.ops.backup import backup, restore
from bot.ops.check import check
from bot.ops.embedded.services import embedded_services
from bot.ops.monitor import ask_health
from bot.playground.errors import Unusable
from bot.runtime.clock import Clock
from bot.runtime.connections import Account, open_bot
from bot.settings import PLAYGROUND_PORT, BotSettings
from bot.updates.link import Link
from lingxi_core import LingxiError
from worker import logs

if TYPE_CHECKING:
    from bot.playground.server import Playground

log = logging.getLogger(__name__)

TOKEN_SECONDS = 3
DESCRIPTION = f"""\
Run Lingxi's Telegram bot until Ctrl-C or SIGTERM.

settings, from the environment or from .env in this folder:
  TELEGRAM_BOT_TOKEN      from @BotFather; without it, chat in a browser instead
  TELEGRAM_API_URL        the Bot API server (https://api.telegram.org)
  REDIS_URL               a Redis shared with lingxi-worker; without it, a private
                          Redis and one worker start and stop with the bot
  LINGXI_DATA_DIR         where the private Redis and the browser chat keep data
  LINGXI_PLAYGROUND_PORT  the browser chat's port ({PLAYGROUND_PORT}, or a free one)
  LINGXI_PROXY            http://host:port or socks5://host:port, to reach Telegram
  LINGXI_ADMINS           ids of those who may use /stats, /ban and /unban
  LINGXI_ALLOWED          ids of the only people and groups that may use the bot
  LINGXI_WEBHOOK_URL      a public address for updates, in place of polling
  LINGXI_METRICS_PORT     a port for /healthz and /metrics
  LINGXI_LOG_LEVEL        debug, info, warning or error

docs/operations.md has the rest."""


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        # The usual complaints repeat the argument, which may be a token.
        is_safe = message.startswith("the following arguments are required")
        super().error(message if is_safe else "no such command or option; --help lists them")


def main(clock: Clock | None = None) -> None:
    arguments = _parse_arguments()
    # Opts in to python-telegram-bot's coming type for retry_after, which it otherwise warns of.
    os.environ.setdefault("PTB_TIMEDELTA", "1")
    try:
        settings = BotSettings.load()
        logs.configure(settings)
        _run(settings, arguments, clock or Clock())
    except (LingxiError, Unusable) as error:
        sys.exit(f"lingxi-bot: {error}")


def _parse_arguments() -> argparse.Namespace:
    parser = _Parser(
        "lingxi-bot", description=DESCRIPTION, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--version", action="version", version=version("lingxi"))
    commands = parser.add_subparsers(dest="command", title="instead of running the bot")
    commands.add_parser("check", help="test the settings, the token, Redis and the workers")
    commands.add_parser("health", help="exit with 0 if the running bot is well")
    saving = commands.add_parser("backup", help="write everyone's settings and poems to a file")
    saving.add_argument("file", metavar="FILE", help="- for standard output")
    loading = commands.add_parser("restore", help="read them back, with the bot stopped")
    loading.add_argument("file", metavar="FILE", help="- for standard input")
    loading.add_argument("--replace", action="store_true", help="erase what is there first")
    return parser.parse_args()


def _run(settings: BotSettings, arguments: argparse.Namespace, clock: Clock) -> None:
    match arguments.command:
        case "check":
            sys.exit(0 if asyncio.run(check(settings)) else 1)
        case "health":
            print(ask_health(settings))
        case "backup":
            count = asyncio.run(backup(settings, arguments.file))
            print(f"Saved {count:,} keys.", file=sys.stderr)
        case "restore":
            count = asyncio.run(restore(settings, arguments.file, arguments.replace))
            print(f"Restored {count:,} keys.", file=sys.stderr)
        case _:
            asyncio.run(_until_signalled(settings, clock))


async def _until_signalled(settings: BotSettings, clock: Clock) -> None:
    serving = asyncio.create_task(_serve(settings, clock))

    def stop() -> None:
        # A second signal must not cut the orderly stop short.
        if not serving.cancelling():
            serving.cancel()

    for number in (signal.SIGINT, signal.SIGTERM):
        asyncio.get_running_loop().add_signal_handler(number, stop)
    with suppress(asyncio.CancelledError):
        await serving


async def _serve(settings: BotSettings, clock: Clock) -> None:
    async with AsyncExitStack() as stack:
        playground = None
        if (account := Account.of(settings)) is None:
            playground = await stack.enter_async_context(_playground(settings))
            account = Account(playground.url, playground.token, namespace="playground")
            clock = Clock(partial(getattr, playground.world, "ahead"))
        if settings.redis_url:
            redis_url = settings.redis_url.get_secret_value()
        else:
            _announce(settings, "Starting Redis and the poet…")
            redis_url = await stack.enter_async_context(embedded_services(settings))
        while True:
            async with running(settings, account, redis_url, clock) as (bot, link):
                _announce_running(settings, playground, bot.username)
                account = await _next_account(account, link)


async def _next_account(account: Account, link: Link) -> Account:
    """Returns once the token has been revoked and .env has another that works."""
    while True:
        await asyncio.sleep(TOKEN_SECONDS)
        with suppress(LingxiError, TelegramError):
            new = Account.of(BotSettings.load()) if link.is_revoked else None
            if new and new.token != account.token:
                async with open_bot(new, TOKEN_SECONDS):
                    return new


def _announce_running(
    settings: BotSettings, playground: "Playground | None", username: str
) -> None:
    if playground:
        # Never through the log: the address holds a secret.
        page = playground.page_url
        print(f"No TELEGRAM_BOT_TOKEN is set, so chat with Lingxi at {page}", flush=True)
    else:
        _announce(settings, f"Lingxi is running as @{username}. Ctrl-C stops it.")


def _announce(settings: BotSettings, text: str) -> None:
    if settings.lingxi_log_format == "json":
        log.info("%s", text)
    else:
        print(text, flush=True)


@asynccontextmanager
async def _playground(settings: BotSettings) -> AsyncIterator["Playground"]:
    # A bot on Telegram is spared its memory.
    from bot.playground.server import Playground

    playground = Playground()
    with playground.kept_in(settings.lingxi_data_dir / "playground"):
        await _listen(playground, settings.lingxi_playground_port)
        try:
            yield playground
        finally:
            await playground.stop()


async def _listen(playground: "Playground", wanted: int | None) -> None:
    for port in (PLAYGROUND_PORT, 0) if wanted is None else (wanted,):
        playground.port = port
        with suppress(OSError):
            await playground.start()
            return
    raise LingxiError(f"Port {port} cannot be used: set LINGXI_PLAYGROUND_PORT to another.")
