"""Settings of the bot, from the environment or a .env file in the working folder."""

import re
from typing import Annotated

from pydantic import AfterValidator, Field, SecretStr

from bot.outbox import Rates
from lingxi_core.settings import Settings
from worker.settings import LogLevel

PLAYGROUND_PORT = 8750


def _checked_token(token: SecretStr) -> SecretStr:
    text = token.get_secret_value().strip().removeprefix("bot")
    if not re.fullmatch(r"\d+:[\w-]+", text, re.ASCII):
        raise ValueError("a token from BotFather looks like 123456789:AAE…")
    return SecretStr(text)


def _checked_root(url: str) -> str:
    root = url.strip().rstrip("/")
    if not re.fullmatch(r"https?://[^\s/?#]+[^\s?#]*", root):
        raise ValueError("it is a server's root, such as https://api.telegram.org")
    return root


class BotSettings(Settings):
    telegram_bot_token: Annotated[SecretStr, AfterValidator(_checked_token)] | None = None
    telegram_api_url: Annotated[str, AfterValidator(_checked_root)] = "https://api.telegram.org"
    redis_url: SecretStr | None = None
    # 0 takes a free port. Unset, it is PLAYGROUND_PORT, or a free one if that is taken.
    lingxi_playground_port: int | None = Field(default=None, ge=0, le=65535)
    # Seconds that a result may take before a placeholder shows its progress.
    lingxi_placeholder_after: float = Field(default=1, ge=0, le=600)
    # Messages and edits: a second in one chat, a minute in one group, a second in all.
    lingxi_chat_rate: float = Field(default=Rates.chat_per_second, gt=0, le=10_000)
    lingxi_group_rate: int = Field(default=Rates.group_per_minute, ge=2, le=100_000)
    lingxi_total_rate: int = Field(default=Rates.total_per_second, ge=1, le=100_000)
    lingxi_log_level: LogLevel = "info"

    @property
    def rates(self) -> Rates:
        return Rates(self.lingxi_chat_rate, self.lingxi_group_rate, self.lingxi_total_rate)
