"""Everything that the bot says goes out through here, within Telegram's rate limits."""

from bot.outbox.letters import Slot
from bot.outbox.outbox import Outbox
from bot.outbox.pace import Rates

__all__ = ["Outbox", "Rates", "Slot"]
